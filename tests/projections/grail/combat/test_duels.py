"""Azure against crimson, turn by turn, with C in every stat and a melee weapon unless stated.

A turn is azure's play, crimson's play, what crimson takes and what azure takes.
"""

import pytest

from tests.support.arena import Fight, armed, armed_war, owning, skilled
from tests.support.driver import phantasm, stats

N, S, C, O, M, X = "normal", "smash", "counter", "onslaught", "magic", "critical"  # noqa: E741
NP, GAZE = {"phantasm": "np"}, {"gaze": True}
BOW = armed("ranged")


def ranked(**ranks):
    return {"stats": stats(**ranks)}


def np(form="attack", rank="C", **build):
    return owning(phantasm("np", form, rank, **build))


def field(rank, trait, count, **details):
    return np("field", rank, traits=[{"trait": trait, "rank": count, **details}])


def plus(card):
    return {"card": card, "plus": True}


def deals(*turns):
    """Azure's unanswered plays, each with what it deals."""
    return [(play, None, damage, 0) for play, damage in turns]


def takes(*turns):
    """Crimson's unanswered plays, each with what it deals."""
    return [(None, play, 0, damage) for play, damage in turns]


def stared(*turns):
    return [(GAZE, play, 0, damage) for play, damage in turns]


# fmt: off
DUELS = {
    "bases": (ranked(strength="A", endurance="B", agility="D", mana="E"), {}, deals(
        (N, 5), (S, 5 + 2), (C, 4 + 2), (O, 2 + 2), (M, (0, 1 + 2)), (X, 3 * 2))),
    "techniques": ({}, {}, [(C, S, 5, 0), (O, C, 5, 0), (S, O, 5, 0), (S, C, 0, 5)]),
    "kinds": ({}, {}, [(S, N, 5, 0), (M, S, (0, 5), 0), (N, M, 3, 0)]),
    "critical beats stronger cards": (ranked(luck="E"), {}, [(X, S, 1 * 2, 0)]),
    "critical beats the rest": ({}, {}, [(X, N, 6, 0), (X, M, 6, 0)]),
    "ties": ({}, {}, [(card, card, 0, 0) for card in (N, S, M, X)]),
    "higher damage": (ranked(strength="B"), {}, [(N, N, 4, 0), (S, S, 4 + 2, 0)]),
    "magic spills onto HP": ({}, {"max_mana": 2}, deals((M, (5 - 2, 2)), (M, 5))),

    "plus lasts": (ranked(strength="C+"), {}, deals(
        (N, 3), (plus(N), 3 * 2), (S, 5 * 2), (C, 5))),
    "plus without a +": ({}, {}, deals((plus(S), 5 * 2), (S, 5))),
    "plus two ranks up": (ranked(strength="A+"), {}, [(plus(S), C, 7 * 2, 0)]),
    "plus one rank up": (ranked(strength="B+"), {}, [(plus(S), C, 0, 5)]),
    "plus on a Phantasm": (np(rank="C+"), {}, deals((NP | {"plus": True}, 12), (None, 6 * 2))),

    "unarmed": (armed(), {}, deals((N, 3 - 2), (S, 5 - 2), (M, (0, 5)), (X, 6))),
    "unarmed floor": (armed() | ranked(strength="E"), {}, deals((N, 1))),
    "ranged takes more in melee": (BOW, {}, [(N, S, 0, 5 + 2), (S, M, 0, (0, 5))]),
    "secondary": (armed("melee", "ranged"), {}, deals(({"card": S, "arm": "secondary"}, 5 - 1))),
    "paired": (armed("melee", "melee"), {}, deals((S, 5 + 1))),
    "armor": (armed("melee", "armor"), ranked(strength="E"), takes(
        (N, 1), (C, 5 - 1), (M, (0, 5)), (X, 6))),
    "magic_armor": (armed("melee", "magic_armor"), {}, takes((M, (0, 5 - 1)), (N, 3))),

    "monstrous_strength": (skilled(monstrous_strength="E"), {}, deals(
        (N, 4 + 2), (N, 4), (S, 4 + 2 + 3), (S, 4 + 2))),
    "monstrous_strength at A": (skilled(monstrous_strength="E") | ranked(strength="A"), {}, deals(
        (S, 7 + 2 + 3), (S, 7 + 2), (N, 5 + 2))),
    "military_tactics leads": (skilled(military_tactics="E") | np("army"), {}, deals(
        (NP, 5 * 3 + 2 * 2))),
    "military_tactics defends": (skilled(military_tactics="E"), np("army"), takes(
        (NP, 5 * (3 - 2)), (None, 5 * 3))),
    "military_tactics, once a unit": (skilled(military_tactics="E"),
        np("army", "B", units=[{"hp_damage": 2, "mana_damage": 2}]),
        takes((NP, (5 * (2 - 2), 5 * 2)))),
    "rune_magic adds": (skilled(rune_magic="E"), {}, deals((N, (3, 2)), (N, 3), (S, (5, 2)))),
    "rune_magic absorbs": (skilled(rune_magic="C"), np(), takes(
        (M, 0), (M, (0, 5 + 5 - 6)), (NP, 6 - 6), (None, 6))),
    "mana_burst": (skilled(mana_burst="E"), {}, deals((N, (3, 4)), (N, 3), (S, (5, 4)))),
    "a held skill": (skilled(mana_burst="E"), {}, deals(
        ({"card": N, "hold": ["mana_burst"]}, 3), (N, (3, 4)))),
    "mystic_eyes, slow": (skilled(mystic_eyes="A"), {}, stared(
        (X, 6 - 3), (S, 0), (S, 0), (C, 5 - 3), (C, 5 - 3))),
    "mystic_eyes, even": (skilled(mystic_eyes="C"), {}, stared(
        (N, 0), *[(N, 3 - 2)] * 3, (N, 3 - 1))),
    "mystic_eyes, quick": (skilled(mystic_eyes="D"), {}, stared(
        (X, 6), *[(N, 3 - 1)] * 5, (N, 3))),
    "mystic_eyes, less resistance": (skilled(mystic_eyes="A"), skilled(magic_resistance="B"),
        stared((N, 0), (N, 3 - 2))),
    "mystic_eyes, equal resistance": (skilled(mystic_eyes="A"), skilled(magic_resistance="A"),
        stared((N, 3 - 1))),
    "mystic_eyes, more resistance": (skilled(mystic_eyes="B"), skilled(magic_resistance="A"),
        stared((N, 3))),
    "divinity": (skilled(divinity="E"), {}, takes(
        (N, 3 - 2), (N, 3), (S, 5 - 2), (C, 5), (M, (0, 5 - 2)), (X, 6))),
    "minds_eye wins": (skilled(minds_eye="D"), {}, [
        *deals((N, 3), (N, 3 + 1), (N, 3 + 2), (N, 3 + 2)), (N, S, 0, 5), (N, None, 3, 0)]),
    "minds_eye losses": (skilled(minds_eye="C"), {}, takes(
        (N, 3), (N, 3 - 1), (N, 3 - 2), (N, 1), (S, 5 - 3))),
    "bravery": (skilled(bravery="C"), {}, [
        (N, None, 3 + 1, 0), (N, S, 1, 5), ("flurry", N, 3 + 1 + 2, 0)]),
    "battle_continuation": (skilled(battle_continuation="D"), {}, [
        *takes((N, 3), (N, 3), (N, 3)), (N, None, 3 + 2, 0), (N, N, 0, 0), (X, None, 6, 0)]),
    "battle_continuation at half": (skilled(battle_continuation="D") | {"max_hp": 12}, {}, [
        (None, X, 0, 6), (N, None, 3 + 5, 0), (None, S, 0, 5 - 2)]),
    "instinct": (skilled(instinct="E"), np(), takes((N, 3 - 2), (S, 5), (NP, 6 - 3), (None, 6))),
    "clairvoyance": (skilled(clairvoyance="B") | BOW, {}, deals(("snipe", 4))),
    "charisma": (skilled(charisma="D"), {}, [
        *deals((N, 3 + 1), (S, 5 + 1), (N, 3)), (None, S, 0, 5 - 2 * 2)]),
    "charisma contested": (skilled(charisma="D"), skilled(charisma="E"), [
        *deals((N, 3 + 1), (N, 3)), (None, S, 0, 5 - 2 * (2 - 1))]),
    "throwing": (skilled(throwing="A"), {}, [
        ({"card": "throw", "more_targets": ["crimson"] * 2}, M, (5 - 1) + (5 - 2), (0, 5))]),
    "throwing at a critical": (skilled(throwing="A"), {}, [
        ({"card": "throw", "more_targets": ["crimson"]}, X, 0, 6)]),
    "vitrification": (skilled(vitrification="D"), {}, [
        *takes((M, 0), (M, (0, 5 + 5 - 3 * 2))), *deals((N, 5), (N, 3 + 2), (N, 3), (S, 5 + 2))]),
    "arrow_protection": (skilled(arrow_protection="D"), BOW | np(), takes(
        (S, 5 - 2), (X, 6 - 2), (M, (0, 5)), (NP, 6))),
    "arrow_protection in melee": (skilled(arrow_protection="D"), {}, takes((S, 5))),
    "EX additions are special": (skilled(vitrification="EX"), skilled(divinity="A"), [
        (N, None, 3 - 2 + 2, 0), (N, N, 0, 0)]),
    "EX special grows": (skilled(bravery="EX"), {}, deals((N, 3 + 1 + 2))),
    "EX cards hit on a loss": (skilled(throwing="EX"), {}, [("throw", X, 7, 6)]),

    "attack": (np(rank="B", mana_damage=16), {}, [
        (NP, X, (8, 16), 0), (None, S, (8, 16), 0), (None, N, (8, 16), 0), (None, N, 0, 3)]),
    "two attacks": (np(rank="B"), np(), [(NP, NP, 8, 0)]),
    "EX attack": (np(rank="EX"), skilled(instinct="A") | np("defense", "A"), [
        (NP, NP, 10 * 7 // 5, 0)]),
    "defense": (np("defense"), ranked(luck="B"), [
        (NP, S, 5, 0), (None, X, 0, 8 - 6), (None, M, (0, 5), 0), (None, N, 0, 3)]),
    "defense against its rank": (np("defense"), np(), [(NP, NP, 6, 0)]),
    "defense outranked": (np("defense"), np(rank="B", hp_damage=6, mana_damage=16), [
        (NP, NP, 0, (0, 16))]),
    "EX defense, whole": (np("defense", "EX"), {}, [(NP, S, 5 * 2 + 14, 0)]),
    "EX defense, in part": (np("defense", "EX"), np(rank="EX", scale="anti_unit", mana_damage=20), [
        (NP, NP, 14, (0, 20 * 7 // 5))]),
    "passive_attack": (np("passive_attack"), {}, deals((N, 3 + 3), (S, 5))),
    "passive_defense": (np("passive_defense", hp_blocked=3), np(), takes(
        (N, 3 - 3), (S, 5), (NP, 6 - 3))),
    "special, always on": (
        np("special", "E", abilities=[{"rank": 1, "stat": "strength", "always_on": True}]), {},
        deals((N, 3 + 1))),
    "special, released": (np("special", "E", abilities=[{"rank": 1, "extra_hp": True}]), {}, [
        (NP, None, 0, 0), (None, X, 0, 6 - 5)]),
    "field attack": (np("field"), {}, deals(
        (NP, 0), (N, (3, 3)), (None, (0, 3)), ({"end_field": True}, 0))),
    "field defense": (field("D", "defense", 2, kind="technique"), {}, [
        (NP, S, 0, 5), *takes((S, 5 - 2), (N, 3))]),
    "field against Phantasms": (field("D", "phantasm_defense", 2), np(), [
        (NP, None, 0, 0), (None, NP, 0, 6 - 2)]),
    "field boost": (field("D", "boost", 2, kind="normal"), {}, deals((NP, 0), (N, 3 + 2), (S, 5))),
    "field HP": (field("E", "boost", 1, boost="hp"), {}, [(NP, None, 0, 0), (None, X, 0, 6 - 5)]),
    "field stat": (field("E", "boost", 1, boost="stat", stat="luck"), {}, deals(
        (NP, 0), (X, (3 + 1) * 2))),
    "field skill": (field("E", "boost", 1, boost="skill", skill="throwing") | skilled(throwing="C"),
        {}, deals((NP, 0), ("throw", 3 + 1))),
    "EX field": (np("field", "EX"), {}, [
        (NP, None, 0, 0), (None, X, (0, 7), 0), ({"end_field": True}, None, (0, (7 + 1) // 2), 0)]),
    "army": (np("army"), {}, [
        (NP, None, 5 * 3, 0), (None, N, 2 * 3 + 3 * (3 // 2), 0), (None, S, 2 * (3 // 2), 5 - 2),
        (None, None, 0, 0)]),
    "army of two kinds": (np("army", units=[{"hp_damage": 3}, {"mana_damage": 3}]), {}, deals(
        ({"army": {"phantasm": "np", "kinds": [2, 3]}}, (2 * 3, 3 * 3)))),
    "army without its owner's modifiers": (np("army") | skilled(vitrification="A"), {}, deals(
        (NP, 5 * 3))),
    "EX army": (np("army", "EX", units=[{"hp_damage": 8}]), {}, deals((NP, 7 * (5 + 3)))),
    "army against anti_army": (np("army"), np(scale="anti_army"), [
        (NP, NP, 3 + 2 * 2 * (3 // 2), 0)]),
}

# Azure's sheet, its plays, and the mana that they cost in all.
COSTS = {
    "unarmed": (armed(), [N], 0),
    "melee": ({}, [N, S, X], 3 * 2),
    "ranged": (BOW, [N], 2),
    "secondary": (armed("melee", "ranged"), [{"card": N, "arm": "secondary"}], 3),
    "paired": (armed("melee", "melee"), [{"card": N, "arm": "secondary"}], 2),
    "armor": (armed("melee", "armor"), [N, N], 5 + 2 * 2),
    "magic_armor": (armed("melee", "magic_armor"), [N], 5 + 2),
    "mana_burst": (skilled(mana_burst="E"), [N, N], 2 + 1 + 2),
    "mystic_eyes": (skilled(mystic_eyes="E"), [GAZE | {"card": N}], 5 + 2),
    "three throws": (skilled(throwing="A"), [{"card": "throw", "more_targets": ["crimson"] * 2}],
        2 + 0 + 1 + 2),
    "repeated use": (np(rank="E"), [NP, None, None] * 3, 3 + (3 + 3) * 2 + (3 + 3) * 4),
    "field": (np("field"), [NP, *[None] * 7], 3 * 3 + 3 * (1 + 2 + 3)),
    "second field": (np("field"), [NP, None, {"end_field": True}, NP, None],
        3 * 3 + 3 + 3 * 5 + 3 * 2),
    "army": (np("army"), [{"army": {"phantasm": "np", "units": 7}}], 3 * 5 + 2 * 3 * 2),
    "passive": (np("passive_attack"), [N], 2),
}

# Azure's sheet, the plays that pass, the one that does not, and why.
REFUSALS = {
    "two at C": ({}, [S, S], S, "card_used_up"),
    "three at A": (ranked(strength="A"), [S, S, S], S, "card_used_up"),
    "one at E": (ranked(luck="E"), [X], X, "card_used_up"),
    "weapon": ({"max_mana": 3}, [N], N, "not_enough"),
    "Phantasm": (np() | {"max_mana": 3 * 3 - 1}, [], NP, "not_enough"),
    "merit": ({}, [plus(N)], plus(N), "not_enough"),
    "plus on luck": ({}, [], plus(X), "needs_a_plus"),
    "plus on a Phantasm": (np(), [], NP | {"plus": True}, "needs_a_plus"),
    "unknown card": ({}, [], "smosh", "choose_one"),
    "own side": ({}, [], {"card": N, "target": "azure"}, "choose_one"),
    "no skill": ({}, [], "flurry", "lacks_skill"),
    "no eyes": ({}, [], GAZE, "lacks_skill"),
    "snipe by sword": (skilled(clairvoyance="C"), [], "snipe", "needs_arm"),
    "no weapon": (np(needs_weapon=True) | armed(), [], NP, "needs_weapon"),
    "madness": (np() | skilled(madness="B"), [], NP, "too_mad"),
    "mid-release": (np(), [NP], N, "still_releasing"),
    "passive": (np("passive_attack"), [], NP, "passive_needs_no_card"),
    "two fields": (np("field"), [NP], NP, "one_field_at_a_time"),
    "third field": (np("field"), [NP, {"end_field": True}] * 2, NP, "too_many_fields"),
    "runes": (skilled(rune_magic="E"), [{"support_spells": 1}], {"support_spells": 1},
        "cannot_cast"),
}
# fmt: on


def duel(azure, crimson=None):
    war = armed_war(azure=azure, crimson=crimson or {})
    war.give("azure", merit=2)
    return Fight(war)


@pytest.mark.parametrize(("azure", "crimson", "turns"), DUELS.values(), ids=DUELS)
def test_damage(azure, crimson, turns):
    fight = duel(azure, crimson)
    taken = [fight.turn(azure=one, crimson=other) for one, other, *_ in turns]
    assert [(t.get("crimson", 0), t.get("azure", 0)) for t in taken] == [t[2:] for t in turns]
    fight.close()


@pytest.mark.parametrize(("azure", "plays", "cost"), COSTS.values(), ids=COSTS)
def test_mana_cost(azure, plays, cost):
    fight = duel(azure)
    for play in plays:
        fight.turn(azure=play)
    assert fight.close().change("azure", "mana") == -cost


@pytest.mark.parametrize(("azure", "plays", "last", "code"), REFUSALS.values(), ids=REFUSALS)
def test_refusal(azure, plays, last, code):
    fight = duel(azure)
    for play in plays:
        fight.turn(azure=play)
    assert fight.refused(azure=last) == code
    fight.close()
