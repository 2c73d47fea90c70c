"""Whatever is played, the ledger accepts the battle and ends where its log does."""

from contextlib import suppress
from random import Random

import pytest
from msgspec import to_builtins

from domain.input.reading import read
from domain.refusals import RefusedError
from tests.support.arena import Fight, armed, armed_war, skilled
from tests.support.driver import TEAMS, phantasm, stats

SKILLS = """monstrous_strength military_tactics rune_magic mana_reactor mana_burst magecraft
mystic_eyes divinity minds_eye bravery self_modification disengage battle_continuation instinct
clairvoyance charisma throwing vitrification arrow_protection golden_rule magic_resistance"""
FORMS = ("attack", "defense", "passive_attack", "passive_defense", "field", "army", "special")
SCALES = ("anti_unit", "anti_army", "anti_fortress", "anti_country")
CARDS = ("normal", "smash", "counter", "onslaught", "magic", "critical")
OWN_CARDS = {"bravery": "flurry", "clairvoyance": "snipe", "throwing": "throw"}
SPELLS = ("summon", "retreat", "empower", "guard", "force_attack", "absolute_defense")
SIDES = (
    ("azure", "crimson"),
    ("azure / seoyeon", "crimson / minjun"),
    ("azure violet / elise", "crimson minjun"),
    ("seoyeon", "crimson / violet"),
    ("azure / seoyeon", "crimson", "elise / violet"),
)


def any_phantasm(random, name):
    form, build = random.choice(FORMS), {}
    rank = random.choice([*"EDCBA", *(["EX", "B+"] if form in (*FORMS[:2], *FORMS[4:6]) else [])])
    if form == "attack":
        scale = random.choice([*SCALES, *["anti_world"] * 4 * (rank == "EX")])
        build = {"scale": scale, "mana_damage": random.choice([0, 4])}
    elif form == "special":
        does = random.choice([{"extra_hp": True}, {"stat": "strength"}])
        build = {"abilities": [{"rank": rank, "always_on": random.random() < 0.5, **does}]}
    return phantasm(name, form, rank, **build)


def any_sheet(random):
    skills = {s: random.choice([*"EDCBA", "EX"]) for s in random.sample(SKILLS.split(), 4)}
    if "mana_reactor" in skills:  # each needs its own lineage
        skills.pop("self_modification", None)
    weapons = (None, "melee", "ranged")
    return {
        **skilled(**skills),
        **armed(random.choice(weapons), random.choice([*weapons, "armor", "magic_armor"])),
        "stats": {stat: random.choice([*"EDCBA", "B+"]) for stat in stats()},
        "phantasms": [any_phantasm(random, f"np{n}") for n in range(3)],
        "max_hp": random.choice([15, 40, 90]),
        "max_mana": random.choice([10, 60, 300]),
    }


def any_play(random, skills, foes):
    """`skills` is None for a Master."""
    if random.random() < 0.02:
        return {"flee": True}
    play = {"target": random.choice(foes)}
    if skills is not None and random.random() < 0.3:
        play["phantasm"] = f"np{random.randrange(3)}"
    elif random.random() < 0.8:
        play["card"] = random.choice(
            [*CARDS, *(OWN_CARDS[s] for s in OWN_CARDS if s in (skills or ()))]
        )
    extras = {"cover": True, "end_field": True, "plus": True, "more_targets": [random.choice(foes)]}
    play |= {key: value for key, value in extras.items() if random.random() < 0.08}
    if skills is None and random.random() < 0.3:
        return {"spells": [random.choice(SPELLS)]}
    return play | {"gaze": "mystic_eyes" in (skills or ()) and random.random() < 0.5}


def play_at_random(random, fight, sheets):
    """Each turn keeps as many of its plays as are accepted together."""
    for _ in range(random.randrange(4, 14)):
        if random.random() < 0.15:
            newcomer, ally = random.choices([*TEAMS, *TEAMS.values()], k=2)
            with suppress(RefusedError):
                fight.join(newcomer, beside=random.choice([ally, None]))
        fighters, plays = to_builtins(fight.played.calculator.battle.balances()), {}
        sides = {key: f.entrant.side for key, f in fight.played.calculator.battle.fighters.items()}
        up = [key for key, held in fighters.items() if held["row"] and not held["down"]]
        for key in random.sample(list(fighters), len(fighters)):
            foes = [other for other in up if sides[other] != sides[key]] or [key]
            play = any_play(random, sheets[key]["skills"] if key in sheets else None, foes)
            if accepted(fight, plays | {key: play}):
                plays[key] = play
        with suppress(RefusedError):
            fight.turn(**plays)


def accepted(fight, plays):
    calculator, kind = fight.played.calculator, fight.played.system.play_type
    try:
        calculator.check([read({"actor": key} | play, kind) for key, play in plays.items()])
    except RefusedError:
        return False
    return True


@pytest.mark.parametrize("seed", range(60))
def test_the_ledger_agrees_with_the_log(seed):
    random = Random(seed)
    sheets = {name: any_sheet(random) for name in TEAMS.values()}
    war = armed_war(**sheets)
    for master, servant in TEAMS.items():
        war.give(servant, merit=random.randrange(1, 6))
        if random.random() < 0.3:
            war.do("command_spell", actor=master, kind=random.choice(["assault", "guard"]))
    fight = Fight(war, *random.choice(SIDES))
    play_at_random(random, fight, sheets)
    with suppress(RefusedError):  # so that no field's end comes between this and a disengage
        fight.turn(**{k: {"end_field": True} for k in sheets if able(fight, k)})
    leavers = [k for k in sheets if "disengage" in sheets[k]["skills"] and able(fight, k)]
    fight.close(skill_uses=[{"actor": key, "skill": "disengage"} for key in leavers])


def able(fight, key):
    held = to_builtins(fight.played.calculator.battle.balances()).get(key)
    return held and held["row"] and held["hp"] > 0 and held["mana"] > 0
