"""`grail-complete`, line by line. A rank counts from E = 1 to A = 5."""

import json
from contextlib import suppress
from hashlib import sha256
from itertools import chain
from random import Random

import pytest

from domain.refusals import RefusedError
from domain.rules import gallery, house
from replays.journal.decoding import read_action
from replays.journal.drafts import Draft
from tests.support.arena import Fight, armed_war, skilled
from tests.support.driver import STAMP, War, battle, blow, cast, stats
from tests.support.generator import WarMaker

RULES = "grail-complete"
RANKS = [(rank, count) for count, rank in enumerate("EDCBA", 1)]
MECHANICS = "e7d7a57743a57511"


def night(**changes):
    return War.at("night", rules=RULES, **changes)


def perform(war, actor, activity, **fields):
    return war.do("perform", actor=actor, activity=activity, **fields)


def data(name):
    return War(rules=name).journal.present.rules.as_data()


def mechanics(part, of_cards=None):
    """Without wordings, and without what `grail-cards` has too."""
    if isinstance(part, list | tuple):
        return [mechanics(each) for each in part]
    if not isinstance(part, dict):
        return part
    base = of_cards or {}
    return {
        key: True if key == "tell" else mechanics(inner, base.get(key))
        for key, inner in part.items()
        if key not in ("name", "text") and inner != base.get(key)
    }


def test_its_mechanics_are_those_that_were_released():
    held = json.dumps(mechanics(data(RULES), data("grail-cards")), sort_keys=True)
    assert sha256(held.encode()).hexdigest()[:16] == MECHANICS, (
        "grail-complete plays differently, perhaps through an edit in domain/rules/ready/. "
        "A released rule set keeps its meaning: make the edit a new gallery item, or copy the old "
        "entries into grail-complete.toml. Names and texts may change freely."
    )


def test_all_that_it_adds_is_marked_as_ours_and_is_in_no_other_rule_set():
    complete, cards = data(RULES), data("grail-cards")
    added = mechanics(complete, cards)
    assert added.keys() == {"basis", "skills", "marks", "activities", "house", "tables"}
    for table in added.keys() - {"basis"}:
        assert {complete["basis"][f"{table}.{key}"] for key in added[table]} == {"house"}
    for other in (cards, data("grail-dice")):
        assert not any(other.get(table) for table in house.TABLES)
        assert not any(other["skills"][skill]["effects"] for skill in added["skills"])


def test_each_class_skill_says_what_it_does_in_three_languages():
    complete, cards = data(RULES)["skills"], data("grail-cards")["skills"]
    texts = {key: skill["text"] for key, skill in complete.items() if skill != cards[key]}
    assert texts.keys() == {
        *("magic_resistance", "presence_concealment", "madness"),
        *("riding", "territory_creation", "item_construction"),
    }
    assert all(text.keys() == {"en", "ko", "ja"} for text in texts.values())
    for skill, entry in (
        ("territory_creation", gallery.items()["territory"].entries["house"]["territory"]),
        ("item_construction", gallery.items()["crafting"].entries["activities"]["craft"]),
    ):
        assert all(name in texts[skill][language] for language, name in entry["name"].items())


def test_a_master_supplies_its_servant_and_recovers_a_tenth():
    war = night()
    war.give("seoyeon", hp=-10)
    war.give("azure", mana=-40)
    war.do("daily_life", actor="seoyeon", activity="work")
    perform(war, "seoyeon", "supply", amount=30)
    war.scene("day")
    assert (war["seoyeon"]["hp"], war["seoyeon"]["mana"]) == (20 + 3, 0 + 3)
    assert war["azure"]["mana"] == 40 + 30 - 5


# Bases.


@pytest.fixture
def based():
    """seoyeon has had a base at the school since the scene before."""
    war = night()
    perform(war, "seoyeon", "build_base", region="school")
    war.scene("night")
    return war


def test_a_base_costs_5_mana_and_moving_it_15():
    war = night()
    for region, left in (("school", 25), ("market", 10)):
        perform(war, "seoyeon", "build_base", region=region)
        assert (war["seoyeon"]["mana"], war["seoyeon"]["marks"]) == (left, {"base": region})
    again = war.refused("perform", actor="seoyeon", activity="build_base", region="school")
    assert again.code == "not_enough"


@pytest.mark.parametrize(
    ("actor", "region", "heals"),
    [
        ("seoyeon", "school", 7),
        ("seoyeon", "market", 5),
        ("seoyeon", None, 5),
        ("azure", "school", 30),
        ("azure", "market", 20),
        ("crimson", "school", 20),
    ],
)
def test_a_rest_at_the_teams_base_heals_half_as_much_again(based, actor, region, heals):
    based.give(actor, **{account: 1 - based[actor][account] for account in ("hp", "mana")})
    rest = based.do("rest", actor=actor, region=region)
    assert rest.changes("hp") == rest.changes("mana") == {actor: heals}


def test_a_base_does_not_add_to_what_an_item_heals_in_a_rest(based):
    based.give("azure", hp=-79)
    based.give_item("seoyeon", "box_tape")
    based.do("use_item", actor="seoyeon", item="box_tape")
    assert based.do("rest", actor="azure", region="school").change("azure", "hp") == 30 + 20


@pytest.mark.parametrize(
    ("actor", "region", "method", "finds"),
    [
        ("minjun", "school", "direct", True),
        ("minjun", "market", "direct", False),
        ("minjun", "school", "search", False),
        ("crimson", "school", "direct", False),
        ("seoyeon", "school", "direct", False),
    ],
)
def test_a_masters_direct_scouting_finds_the_bases_of_others(based, actor, region, method, finds):
    notices = based.do("scout", actor=actor, region=region, method=method).told("told")
    assert [(n["character"], n["message"]) for n in notices] == [
        (actor, "seoyeon has a base in school.")
    ] * finds


def test_destroying_a_base_is_a_main_action_against_another_team(based):
    raid = {"type": "perform", "activity": "destroy_base", "target": "seoyeon", "region": "school"}
    for wrong in (
        {"actor": "seoyeon"},
        {"actor": "azure"},
        {"actor": "minjun", "region": "market"},
        {"actor": "minjun", "target": "elise"},
    ):
        assert based.refused(raid | wrong).code == "house_rule"
    assert based.do(raid, actor="minjun").changes("experience") == {"minjun": 2}
    assert based["seoyeon"]["marks"] == {}
    assert based.refused("rest", actor="minjun").code == "already_acted"
    assert perform(based, "seoyeon", "build_base", region="market").change("seoyeon", "mana") == -5


def campaign(server, *actions, **changes):
    start = {"type": "start_scene", "phase": "night"}
    return server.create(
        {"name": "w", "rules": RULES, "actions": [*cast(**changes), *actions, start]}
    )


def test_the_owner_learns_that_its_base_is_gone_and_not_by_whom(server):
    gm = campaign(server)
    owner, bystander = gm.seat("seoyeon"), gm.seat("elise")
    gm.act("perform", actor="seoyeon", activity="build_base", region="school")
    gm.act("publish")
    before = len(owner.events()), len(bystander.events())
    gm.act("perform", actor="crimson", activity="destroy_base", target="seoyeon", region="school")
    gm.act("publish")
    news = json.dumps(owner.events()[before[0] :])
    assert "Your base in school has been destroyed." in news
    assert "crimson" not in news and "minjun" not in news
    assert "school" not in json.dumps(bystander.events()[before[1] :])


# Starving, sanctions, daily life and upgrades.


def test_a_servant_without_a_master_starves_and_falls():
    war = night()
    war.do("dissolve_contract", actor="azure")
    for mana, hp, status in (
        (80 - 55, 80, "active"),
        (0, 80 - 30, "active"),
        (0, 50 - 55, "fallen"),
    ):
        war.scene()
        assert (war["azure"]["mana"], war["azure"]["hp"], war["azure"]["status"]) == (
            mana,
            hp,
            status,
        )


def sanctioned(**changes):
    """azure and violet are, for 100 turns in the front row."""
    war = night(**changes)
    war.fight("azure", "violet", turns=100)
    return war


def test_the_church_names_the_sanctioned_to_all_and_not_where_they_fought(server):
    gm = campaign(server)
    bystander = gm.seat("minjun")
    before = len(bystander.events())
    gm.post("/actions", battle("azure", "violet", turns=100))
    gm.act("publish")
    news = [event for event in bystander.events()[before:] if "bounty" in json.dumps(event)]
    assert "The Church has set a bounty on azure." in json.dumps(news)
    assert "bridge" not in json.dumps(news)


@pytest.mark.parametrize(("scenes_later", "bounty"), [(0, 2), (3, 2), (4, 0)])
def test_the_sanctioned_are_wanted_for_4_scenes(scenes_later, bounty):
    war = sanctioned()
    for _ in range(scenes_later):
        war.scene()
    hunt = war.fight(
        "crimson elise", "azure", region="forest", blows=[blow("crimson", "azure", 80)]
    )
    assert hunt.changes("merit") == {"crimson": 1 + bounty}


def test_no_bounty_is_paid_for_one_who_survives_or_is_not_wanted():
    war = sanctioned()
    blows = [blow("crimson", "azure", 79), blow("crimson", "seoyeon", 30)]
    hunt = war.fight("crimson", "azure seoyeon", region="forest", blows=blows)
    assert hunt.changes("merit") == {"crimson": 1}


@pytest.mark.parametrize(("hp", "merit"), [(3, {"crimson": 2}), (4, {})])
def test_a_shot_from_afar_earns_the_bounty_too(hp, merit):
    war = sanctioned(crimson=skilled(clairvoyance="C"))
    war.give("azure", hp=hp - 80)
    shot = {"actor": "crimson", "skill": "clairvoyance", "target": "azure"}
    scout = {"type": "scout", "region": "bridge", "found": ["azure"]}
    result = war.do(scout, actor="crimson", method="clairvoyance", skill_uses=[shot])
    assert result.changes("merit") == merit
    if merit:  # nobody can claim it again
        assert war.refused(scout, actor="minjun").rule == "cast.fallen"


def test_a_mission_pays_1_fund_and_1_experience():
    war = night(seoyeon={"groups": ["church"]})
    war.do("daily_life", actor="seoyeon", activity="mission")
    assert (war["seoyeon"]["funds"], war["seoyeon"]["experience"]) == (1, 1)


@pytest.mark.parametrize("activity", ["outing", "romance"])
def test_outings_and_romances_draw_from_a_table_that_is_mostly_nothing(activity):
    rows = War(rules=RULES).journal.present.rules.tables[activity].rows
    assert sum(row.weight for row in rows if not row.do) > sum(row.weight for row in rows if row.do)
    war = night()
    war.give("seoyeon", funds=1)
    day = war.do("daily_life", actor="seoyeon", activity=activity, companions=["azure"])
    assert [(n["character"], n["table"]) for n in day.told("drew")] == [("seoyeon", activity)]
    assert war.do("daily_life", actor="minjun", activity="work").told("drew") == []


@pytest.mark.parametrize(
    ("sheet", "upgrade", "stat", "maxima"),
    [
        ({}, "stat_rank", "endurance", (90, 80)),
        ({}, "stat_rank", "mana", (80, 90)),
        ({}, "stat_plus", "endurance", (80, 80)),
        ({"max_hp": 70}, "stat_rank", "endurance", (70, 80)),
        ({"max_hp": 70}, "stat_rank", "mana", (70, 90)),
        ({"max_mana": 70}, "stat_rank", "mana", (80, 70)),
    ],
)
def test_a_stat_that_rises_raises_what_was_derived_from_it(sheet, upgrade, stat, maxima):
    war = night(azure=sheet)
    war.give("azure", experience=20)
    war.do("spend_experience", actor="azure", upgrade=upgrade, target=stat)
    assert (war["azure"]["max_hp"], war["azure"]["max_mana"]) == maxima


def test_a_grafted_stat_does_so_too():
    war = night(
        azure=skilled(self_modification="C"), crimson={"stats": stats(endurance="A", luck="E")}
    )
    graft = {"actor": "azure", "skill": "self_modification", "choice": "endurance"}
    war.fight(blows=[blow("azure", "crimson", 100)], skill_uses=[graft | {"target": "crimson"}])
    assert (war["azure"]["hp"], war["azure"]["max_hp"]) == (100, 100)


# Class skills. A normal card deals 3, a technique 5, and magic 5, which comes off mana.


def duel(**skills):
    return Fight(armed_war(RULES, azure=skilled(**skills)))


@pytest.mark.parametrize(("rank", "r"), RANKS)
def test_magic_resistance_takes_its_rank_off_each_magic_hit_and_leaves_1(rank, r):
    fight = duel(magic_resistance=rank)
    for _ in range(2):
        assert fight.turn(crimson="magic") == {"azure": (0, max(1, 5 - r))}
    assert fight.turn(crimson="normal") == {"azure": 3}


@pytest.mark.parametrize(("rank", "r"), RANKS)
def test_madness_adds_its_rank_to_normal_cards(rank, r):
    fight = duel(madness=rank)
    for _ in range(6):
        assert fight.turn(azure="normal") == {"crimson": 3 + r}
    assert fight.turn(azure="smash") == {"crimson": 5}


def test_a_berserkers_master_pays_5_mana_a_scene_and_then_recovers():
    war = night(crimson={"class": "berserker"})
    war.scene()
    assert (war["minjun"]["mana"], war["seoyeon"]["mana"]) == (30 - 5 + 3, 30)


@pytest.mark.parametrize(("rank", "r"), RANKS)
def test_riding_charges_as_often_as_its_rank_and_the_mount_takes_hits(rank, r):
    fight = duel(riding=rank)
    cards = [("smash", 5), *[("normal", 3)] * 5]
    for n, (card, base) in enumerate(cards):
        assert fight.turn(azure=card) == {"crimson": base + 3 * (n < r)}
    for _ in range(6):
        fight.turn(crimson="normal")
    fight.close()
    assert fight.war["azure"]["hp"] == 80 - 6 * 3 + 3 * r


@pytest.mark.parametrize(("rank", "r"), RANKS)
def test_territory_creation_gathers_mana_and_wards_off_damage(rank, r):
    war = armed_war(RULES, azure=skilled(territory_creation=rank))
    assert war.scene().change("azure", "mana") == -5 + r
    fight = Fight(war)
    assert sum(fight.turn(crimson="normal").get("azure", 0) for _ in range(6)) == 6 * 3 - 3 * r


@pytest.mark.parametrize(("rank", "r"), RANKS)
def test_item_construction_makes_a_box_tape_for_each_rank(rank, r):
    war = night(azure=skilled(item_construction=rank))
    perform(war, "azure", "craft")
    assert war["seoyeon"]["items"] == {"box_tape": r}


@pytest.mark.parametrize(
    ("intel", "stance", "noticed"),
    [
        ({}, None, False),
        ({}, "avoid", False),
        ({"encounter": 2, "combat": 2}, "watch", False),
        ({"combat": 3}, "avoid", True),
        ({}, "fight", True),
    ],
)
def test_presence_concealment_hides_a_servant_in_the_draft(server, intel, stance, noticed):
    known = [
        {"type": "adjust", "character": "seoyeon", "account": "intel", "subject": "crimson"}
        | {"track": track, "amount": amount, "reason": "a test"}
        for track, amount in intel.items()
    ]
    gm = campaign(server, *known, crimson=skilled(presence_concealment="C"))
    for actor, kind, region, more in (
        ("seoyeon", "scout", "bridge", {}),
        ("azure", "scout", "market", {}),
        ("minjun", "rest", "bridge", {}),
        ("crimson", "rest", "bridge", {"stance": stance} if stance else {}),
    ):
        orders = {"actions": [{"type": kind, "actor": actor, "region": region}], **more}
        gm.put(f"/scenes/1/declarations/{actor}", orders)
    drafted = gm.get("/scenes/1/draft")["actions"]
    (found,) = [a["found"] for a in drafted if a.get("actor") == "seoyeon"]
    assert found == ["minjun", "crimson"][: 1 + noticed]
    (sensed,) = [a["sensed"] for a in drafted if a.get("actor") == "azure"]
    assert [each["character"] for each in sensed] == found


# A whole war.


class _Maker(WarMaker):
    """Its Servants have class skills, and its characters also perform the activities."""

    def set_up(self):
        for action in super().set_up():
            if action["type"] == "add_servant":
                action["skills"] = {"territory_creation": "D", "item_construction": "D"}
            yield action

    def propose(self):
        pick = self.random
        if pick.random() < 0.7:
            return super().propose()
        target = self.war.characters[self.someone("master")]
        base, region = target.marks.get("base"), f"r{pick.randrange(6)}"
        return {"type": "perform", "actor": self.someone()} | pick.choice(
            (
                {"activity": "supply", "amount": pick.randint(1, 10)},
                {"activity": "build_base", "region": region},
                {"activity": "craft"},
                {
                    "activity": "destroy_base",
                    "target": target.id,
                    "region": base.region if base else region,
                },
            )
        )


@pytest.mark.parametrize("seed", [1, 2])
def test_no_rule_fails_in_a_random_war(seed):
    maker, outcomes = _Maker(seed, rules=RULES, deadly=True, story=False), []
    # With seeded draws, since what a chance event gives can decide whether an action is accepted.
    maker.draft = Draft(War(rules=RULES).journal, STAMP, Random)
    for action in chain(maker.set_up(), (maker.propose() for _ in range(700))):
        with suppress(RefusedError):
            outcomes.append(maker.draft.add(read_action(action, maker.game)).outcome)
    codes = {notice.code for outcome in outcomes for notice in outcome.notices}
    assert codes.isdisjoint(("house_failed", "house_exhausted"))
    ran = {each.rule for outcome in outcomes for each in (*outcome.postings, *outcome.notices)}
    assert ran >= {
        *(f"activities.{key}" for key in ("supply", "build_base", "destroy_base", "craft")),
        *(f"house.{key}" for key in ("recovery", "berserker", "territory", "wanted", "missions")),
        *(f"house.{key}" for key in ("starving", "outing_event", "romance_event", "base_found")),
    }
