"""The ready-made house rules. `test_ID` plays the item of that id, with its usual numbers."""

import re
from random import Random

import pytest

from domain.rules import gallery
from domain.wording import Words
from replays.journal.decoding import read_action
from replays.journal.drafts import Draft
from tests.support.driver import STAMP, Result, War, battle, blow

ITEMS = gallery.items()
EDITIONS = {"grail": ("grail-cards", "grail-dice"), "spell_cards": ("gensou-engi",)}
LANGUAGES = {"en", "ko", "ja"}
NUMBER = re.compile(r"\$\{(\w+)\}")


def rules_with(*keys, extends=None, **numbers):
    rules = {"extends": extends or EDITIONS[ITEMS[keys[0]].game][0]}
    for key in keys:
        for table, entries in ITEMS[key].overlay(numbers).items():
            rules[table] = rules.get(table, {}) | entries
    return rules


def adopted(rules):
    return War(rules=rules).journal.present.rules.as_data()


def night(*keys, **cast):
    return War.at("night", rules=rules_with(*keys), **cast)


def perform(war, actor, activity, **fields):
    return war.do("perform", actor=actor, activity=activity, **fields)


def with_seeded_draws(war, **action):
    draft = Draft(war.journal, STAMP, Random)
    receipt = draft.add(read_action(action, war.journal.game))
    draft.commit()
    return Result(receipt.view(Words()).as_json())


def refusal(war, actor, activity, **fields):
    return war.refused("perform", actor=actor, activity=activity, **fields).code


def told(result):
    return [(notice["character"], notice["message"]) for notice in result.told("told")]


def sanction(war, region="bridge"):
    """100 turns in the front row cost azure 40 secrecy, and violet the same."""
    return war.fight("azure", "violet", turns=100, region=region)


def parts(data, key=""):
    """Each wording and each other value, with the key that it stands under."""
    if key in ("title", "label", "name", "text", "tell") or not isinstance(data, dict | list):
        yield key, data
    else:
        for inner_key, inner in (
            data.items() if isinstance(data, dict) else ((key, d) for d in data)
        ):
            yield from parts(inner, inner_key)


# What holds for every item.


def test_every_item_has_a_test_of_its_own():
    assert [key for key in ITEMS if f"test_{key}" not in globals()] == []


@pytest.mark.parametrize("key", ITEMS)
def test_an_item_adopts_alone_at_its_limits_and_its_numbers_read_back(key):
    item = ITEMS[key]
    assert all(0 <= n.min <= n.value <= n.max for n in item.numbers.values())
    for extends in EDITIONS[item.game]:
        for limit in ("min", "value", "max"):
            numbers = {name: getattr(number, limit) for name, number in item.numbers.items()}
            assert item.numbers_in(adopted(rules_with(key, extends=extends, **numbers))) == numbers


@pytest.mark.parametrize(("game", "extends"), [(g, e) for g in EDITIONS for e in EDITIONS[g]])
def test_all_items_of_a_game_adopt_together(game, extends):
    keys = [key for key, item in ITEMS.items() if item.game == game]
    held = adopted(rules_with(*keys, extends=extends))
    for item in map(ITEMS.get, keys):
        assert item.numbers_in(held) == {name: n.value for name, n in item.numbers.items()}


def test_an_entry_that_items_share_is_the_same_in_both_and_has_no_numbers():
    first = {}
    for item in ITEMS.values():
        for table, entries in item.entries.items():
            for key, entry in entries.items():
                earlier = first.setdefault((item.game, table, key), entry)
                assert earlier is entry or (earlier == entry and not NUMBER.search(str(entry)))


@pytest.mark.parametrize("key", ITEMS)
def test_an_item_says_the_same_in_three_languages(key):
    item = ITEMS[key]
    wordings = [item.title, *(number.label for number in item.numbers.values())]
    wordings += [part for at, part in parts(item.entries) if at in ("name", "text", "tell")]
    for wording in wordings:
        assert isinstance(wording, dict) and wording.keys() == LANGUAGES, wording
        places = {frozenset(re.findall(r"\$?\{\w+\}", text)) for text in wording.values()}
        assert len(places) == 1, wording
        for text in wording.values():
            # A written digit would go on standing after a GM changed the number.
            assert not re.search(r"\d", re.sub(r"(1/)?\$\{\w+\}", "", text)), text
        assert not re.search(r"\}[은는이가을를과와로]", wording["ko"]), (
            "its form depends on the value"
        )
    for table, entries in item.entries.items():
        for entry in entries.values():
            assert "name" in entry
            assert "text" in entry or table in ("accounts", "marks")
            assert all("text" in need for need in entry.get("needs", ()))


@pytest.mark.parametrize("key", ITEMS)
def test_each_number_is_both_played_and_stated(key):
    played, stated = set(), set()
    for at, part in parts(ITEMS[key].entries):
        (stated if at in ("name", "text", "tell") else played).update(NUMBER.findall(str(part)))
    assert played == stated == set(ITEMS[key].numbers)


@pytest.mark.parametrize("key", ITEMS)
def test_no_allowed_divisor_is_zero(key):
    divisors = re.findall(r"[/%] *\$\{(\w+)\}", str(ITEMS[key].entries))
    assert [name for name in divisors if ITEMS[key].numbers[name].min < 1] == []


def test_only_the_churchs_announcements_are_public():
    public = {key for key, item in ITEMS.items() if ("audience", "public") in parts(item.entries)}
    assert public == {"wanted", "execution"}


# The Holy Grail War.


def test_recovery():
    war = night("recovery", seoyeon={"max_hp": 49, "max_mana": 20})
    war.give("seoyeon", hp=-10, mana=-10)
    war.give("minjun", hp=-1)
    war.give("azure", hp=-10)
    morning = war.scene("day")
    assert morning.changes("hp") == {"seoyeon": 4, "minjun": 1}
    assert morning.change("seoyeon", "mana") == 2


def test_supply():
    war = night("supply")
    war.give("azure", mana=-20)
    war.do("daily_life", actor="seoyeon", activity="work")
    assert perform(war, "seoyeon", "supply", amount=12).changes("mana") == {
        "seoyeon": -12,
        "azure": 12,
    }
    assert refusal(war, "seoyeon", "supply", amount=19) == "not_enough"
    assert refusal(war, "seoyeon", "supply", amount=-1) == "house_rule"
    assert refusal(war, "azure", "supply", amount=1) == "wrong_role"
    assert perform(war, "seoyeon", "supply", amount=18).changes("mana") == {
        "seoyeon": -18,
        "azure": 8,
    }
    war.do("dissolve_contract", actor="crimson")
    assert refusal(war, "minjun", "supply", amount=1) == "house_rule"


def test_bases():
    war = night("bases")
    assert perform(war, "seoyeon", "build_base", region="market").changes("mana") == {"seoyeon": -5}
    assert refusal(war, "seoyeon", "build_base", region="market") == "house_rule"
    assert perform(war, "seoyeon", "build_base", region="school").change("seoyeon", "mana") == -15
    assert war["seoyeon"]["marks"] == {"base": "school"}
    war.give("azure", hp=-50, mana=-50)
    rest = war.do("rest", actor="azure", region="school")
    assert (rest.change("azure", "hp"), rest.change("azure", "mana")) == (30, 30)
    assert told(war.do("scout", actor="minjun", region="school")) == [
        ("minjun", "seoyeon has a base in school.")
    ]
    raid = perform(war, "crimson", "destroy_base", target="seoyeon", region="school")
    assert (raid.changes("experience"), war["seoyeon"]["marks"]) == ({"crimson": 2}, {})


def test_rest_at_base():
    war = night("rest_at_base")
    assert war.refused("rest", actor="seoyeon", region="school").rule == "house.rest_at_base"
    war.do("mark", character="seoyeon", mark="base", region="school")
    assert war.refused("rest", actor="seoyeon", region="market").rule == "house.rest_at_base"
    assert war.refused("rest", actor="seoyeon").rule == "house.rest_at_base"
    for actor, region, heals in (("seoyeon", "school", 5), ("azure", "market", 20)):
        war.give(actor, hp=-25)
        assert war.do("rest", actor=actor, region=region).change(actor, "hp") == heals


def test_starving():
    war = night("starving")
    war.give("azure", mana=-78)
    war.give("crimson", mana=-80, hp=-75)
    assert war.scene("day").changes("hp") == {"azure": -3, "crimson": -5}
    assert (war["azure"]["status"], war["crimson"]["status"]) == ("active", "fallen")


def test_wanted():
    war = night("wanted")
    assert told(sanction(war)) == [
        ("azure", "The Church has set a bounty on azure."),
        ("violet", "The Church has set a bounty on violet."),
    ]
    assert war["azure"]["marks"] == {"wanted": ""}
    hunt = war.fight("crimson", "azure", region="forest", blows=[blow("crimson", "azure", 80)])
    assert hunt.changes("merit") == {"crimson": 1 + 2}


def test_missions():
    war = night("missions", seoyeon={"groups": ["church"]})
    mission = war.do("daily_life", actor="seoyeon", activity="mission")
    assert (mission.changes("funds"), mission.changes("experience")) == ({"seoyeon": 1},) * 2
    assert war.do("daily_life", actor="minjun", activity="work").changes("experience") == {}


@pytest.mark.parametrize(
    ("activity", "events"),
    [
        ("outing", {("funds", 1), ("experience", 1), ("secrecy", -5)}),
        ("romance", {("funds", 1), ("mana", 5), ("secrecy", -5)}),
    ],
)
def test_chance_events(activity, events):
    war, seen = War.at("day", rules=rules_with("chance_events", blanks=0)), set()
    war.give("seoyeon", funds=20)
    for _ in range(20):
        war.give("seoyeon", mana=-5)
        day = with_seeded_draws(
            war, type="daily_life", actor="seoyeon", activity=activity, companions=["florist"]
        )
        (event,) = [p for p in day.postings if p["rule"] == f"house.{activity}_event"]
        seen.add((event["account"], event["amount"]))
        assert [character for character, _ in told(day)] == ["seoyeon"]
        war.scene("day")
    assert seen == events


def test_growth():
    war = night("growth")
    war.give("azure", experience=60)
    for stat, maxima in (("strength", (80, 80)), ("endurance", (90, 80)), ("mana", (90, 90))):
        war.do("spend_experience", actor="azure", upgrade="stat_rank", target=stat)
        assert (war["azure"]["max_hp"], war["azure"]["max_mana"]) == maxima
        assert (war["azure"]["hp"], war["azure"]["mana"]) == maxima


def test_berserker():
    war = night("berserker", crimson={"class": "berserker"})
    upkeep = {"azure": -5, "crimson": -5, "violet": -5}
    assert war.scene("day").changes("mana") == upkeep | {"minjun": -5}


def test_territory():
    war = night("territory", azure={"skills": {"territory_creation": "C"}})
    assert war.scene("day").changes("mana") == {"azure": -5 + 3, "crimson": -5, "violet": -5}


def test_crafting():
    war = night("crafting", azure={"skills": {"item_construction": "D"}})
    assert perform(war, "azure", "craft").changes("items") == {"seoyeon": 2}
    assert refusal(war, "azure", "craft") == "already_acted"
    assert refusal(war, "crimson", "craft") == "house_rule"
    war.scene("day")
    war.do("dissolve_contract", actor="seoyeon")
    assert perform(war, "azure", "craft").changes("items") == {"azure": 2}


def test_dark_nights():
    war = night("dark_nights")
    assert sanction(war).changes("secrecy") == {}
    assert war.do("feed", actor="crimson", region="school", victims=3).changes("secrecy") == {}
    assert war["azure"]["sanctions"] == 0
    war.scene("day")
    assert war.fight(region="temple", turns=5).changes("secrecy") == {"azure": -2, "crimson": -2}


@pytest.mark.parametrize(
    ("extends", "track"), [("grail-cards", "encounter"), ("grail-dice", "general")]
)
def test_assassin_intel(extends, track):
    rules = rules_with("assassin_intel", extends=extends)
    war = War.at("night", rules=rules, azure={"class": "assassin"})
    war.do("scout", actor="azure", region="bridge", found=["crimson"])
    war.do("scout", actor="seoyeon", region="harbor", found=["violet"])
    for member in ("azure", "seoyeon"):
        assert war[member]["intel"] == {"crimson": {track: 2}, "violet": {track: 1}}


def test_corruption():
    war = night("corruption")
    war.do("feed", actor="azure", region="bridge", victims=3)
    war.do("feed", actor="crimson", region="bridge", victims=11)
    assert [war[key]["accounts"] for key in ("azure", "crimson")] == [
        {"corruption": 3},
        {"corruption": 10},
    ]
    assert war.scene("day").changes("mana") == {"azure": -8, "crimson": -15, "violet": -5}


def test_spirit_form():
    war = night("spirit_form", violet={"upkeep": 2})
    assert refusal(war, "azure", "materialize") == "house_rule"
    for actor in ("azure", "violet"):
        perform(war, actor, "dematerialize")
    assert refusal(war, "azure", "dematerialize") == "house_rule"
    assert war.refused(battle()).rule == "house.spirit_no_battle"
    assert war.scene("night").changes("mana") == {"azure": -2, "crimson": -5}
    assert perform(war, "azure", "materialize").changes("mana") == {"azure": -4}
    assert war.fight(turns=5).change("azure", "secrecy") == -2


def test_loud_battles():
    war = night("loud_battles")
    for actor, region in (("seoyeon", "school"), ("elise", "harbor"), ("violet", "bridge")):
        war.do("rest", actor=actor, region=region)
    fight = war.fight()  # seoyeon is two regions away, and minjun is nowhere
    assert told(fight) == [
        ("elise", "elise senses a battle in bridge."),
        ("violet", "violet senses a battle in bridge."),
    ]


def test_no_day_battles():
    war = night("no_day_battles")
    war.fight()
    war.scene("day")
    assert war.refused(battle()).rule == "house.no_day_battles"


def test_truce():
    war = War.at("day", rules=rules_with("truce"))
    for next_phase in ("night", "day"):
        assert war.refused(battle()).rule == "house.truce"
        war.scene(next_phase)
    assert war.fight().changes("experience").keys() == {"azure", "crimson"}


@pytest.mark.parametrize("tag", ["sanctuary", "중립", "中立"])
def test_sanctuary(tag):
    war = night("sanctuary", temple={"tags": [tag]})
    war.fight(region="bridge")
    assert war.refused(battle(region="temple")).rule == "house.sanctuary"


@pytest.mark.parametrize("tag", ["leyline", "영맥", "霊脈"])
def test_leylines(tag):
    war = night("leylines", temple={"tags": [tag]})
    for actor, region, gain in (("azure", "temple", 20 + 10), ("crimson", "bridge", 20)):
        war.give(actor, mana=-50)
        assert war.do("rest", actor=actor, region=region).changes("mana") == {actor: gain}


def test_training():
    war = night("training")
    drill = perform(war, "azure", "train")
    assert (drill.changes("mana"), drill.changes("experience")) == ({"azure": -5}, {"azure": 2})
    assert war.refused("rest", actor="azure").code == "already_acted"
    war.give("seoyeon", mana=-26)
    assert refusal(war, "seoyeon", "train") == "not_enough"


def test_execution():
    war = night("execution", "wanted")
    for region in ("school", "market"):
        sanction(war, region)
    assert (war["azure"]["sanctions"], war["azure"]["status"]) == (2, "active")
    third = war.fight("azure", "crimson", turns=100)
    assert (war["azure"]["status"], war["crimson"]["status"]) == ("fallen", "active")
    assert told(third) == [
        ("azure", "The Church has executed azure."),
        ("crimson", "The Church has set a bounty on crimson."),
    ]


def test_discount():
    war = night("discount", violet={"class": "caster"})
    war.give("elise", merit=5, funds=1)
    war.give("minjun", merit=5)
    assert war.do("buy_item", actor="minjun", item="cat_claw").changes("merit") == {"minjun": -5}
    cheapest = war.do("buy_item", actor="elise", item="box_tape", funds=1)
    assert cheapest.changes("merit") == {"elise": -1}
    assert war.do("buy_item", actor="elise", item="cat_claw").changes("merit") == {"elise": -4}


def test_allowance():
    war = night("allowance")
    assert war.scene("day").changes("funds") == {"seoyeon": 1, "minjun": 1, "elise": 1}
    assert war.scene("night").changes("funds") == {}


def test_cover_up():
    war = night("cover_up")
    war.give("seoyeon", funds=3, secrecy=-4)
    war.give("azure", secrecy=-30)
    assert perform(war, "seoyeon", "cover_up").changes("secrecy") == {"seoyeon": 4, "azure": 10}
    assert war["seoyeon"]["funds"] == 1
    assert refusal(war, "seoyeon", "cover_up") == "not_enough"


def test_comrades():
    war = night("comrades")
    assert war.fight("azure", "crimson", winner="azure").changes("trust") == {}
    war.fight("azure / seoyeon", "crimson / minjun", winner="azure")
    assert (war["azure"]["trust"], war["crimson"]["trust"]) == ({"seoyeon": 5 + 1}, {})


def test_last_gift():
    war = night("last_gift")
    war.give("seoyeon", mana=-7)
    war.give("azure", mana=-50)
    war.give("minjun", mana=-20)
    fight = war.fight("seoyeon", "crimson", fallen=["seoyeon", "crimson"])
    assert fight.changes("mana") == {"azure": 23}


def test_wounds():
    war = night("wounds")
    war.fight(blows=[blow("crimson", "azure", 60), blow("azure", "crimson", 59)])
    assert war.do("rest", actor="crimson").changes("hp") == {"crimson": 20}
    for heals in (10, 10, 10, 20):
        assert war.do("rest", actor="azure").changes("hp") == {"azure": heals}
        war.scene()


# Gensou Engi.


def session(key, **numbers):
    """Of the player characters `akari` and `shizuku`, and the NPC `fairy`. Each has 5 tokens."""
    stats = {"hit": 8, "evade": 8, "fate": 8, "spirit": 6}
    duelists = [
        {"type": "add_duelist", "id": name, "npc": name == "fairy", "stats": stats}
        for name in ("akari", "shizuku", "fairy")
    ]
    return War(*duelists, {"type": "start_scene"}, rules=rules_with(key, **numbers))


def start_duel(story, *duelists):
    story.do("start_duel", sides=[{"duelists": [name]} for name in duelists])


def duel(story, winner, *losers):
    start_duel(story, winner, *losers)
    return story.do("end_duel", winner=winner)


def test_victors_tokens():
    assert duel(session("victors_tokens"), "akari", "fairy").changes("tokens") == {"akari": 2}


def test_lessons():
    assert duel(session("lessons"), "akari", "shizuku", "fairy").changes("sp") == {"shizuku": 2}


def test_tea_break():
    story = session("tea_break")
    assert perform(story, "akari", "tea_break").changes("tokens") == {"akari": 2}
    assert refusal(story, "akari", "tea_break") == "already_acted"
    start_duel(story, "shizuku", "fairy")
    assert refusal(story, "shizuku", "tea_break") == "house_rule"


def test_fame():
    story = session("fame")
    for winner in ("akari", "akari", "akari", "shizuku", "shizuku"):
        assert duel(story, winner, "fairy").changes("fame") == {winner: 1}
    story.do("start_scene")
    assert (story["akari"]["tokens"], story["shizuku"]["tokens"]) == (5 + 1, 5)


def test_fortunes():
    story, seen = session("fortunes", blanks=0), set()
    for _ in range(8):
        with_seeded_draws(story, type="start_scene")
        seen |= {story["akari"]["tokens"], story["shizuku"]["tokens"]}
        assert story["fairy"]["tokens"] == 5
    assert seen == {5 + 3, 5 - 1}
