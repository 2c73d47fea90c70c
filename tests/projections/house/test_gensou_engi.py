"""The same five tables in a game that has sessions and duels."""

import pytest

from domain.refusals import MalformedError
from tests.projections.house.writing import altering, pay, perform, post, rule
from tests.support.driver import War

STATS = {"hit": 9, "evade": 8, "fate": 7, "spirit": 6}
CARD = {"name": "a", "type": "normal", "hp": 5, "beauty": 3}
SESSION = {"type": "start_scene"}
DUEL = {"type": "start_duel", "sides": [{"duelists": ["reimu"]}, {"duelists": ["rumia"]}]}
ATTACK = {
    "type": "attack",
    "actor": "reimu",
    "roll": [6, 6],
    "targets": [{"target": "rumia", "roll": [1, 1], "damage": 4}],
}


def story(**tables):
    sheets = [
        {"type": "add_duelist", "id": key, "npc": key == "rumia", "stats": STATS, "cards": [CARD]}
        for key in ("reimu", "marisa", "rumia")
    ]
    return War(*sheets, SESSION, rules={"extends": "gensou-engi", "accounts": {"n": {}}} | tables)


def dueling(**tables):
    war = story(**tables)
    war.do(DUEL)
    for key, roll in (("reimu", 6), ("rumia", 1)):
        war.do("declare_cards", actor=key, count=1)
        war.do("roll_order", actor=key, roll=[roll, roll])
    war.do("take_turn", actor="reimu")
    return war


def test_all_five_tables_work_together():
    pray = {
        "needs": [{"when": '!("blessed" in who.marks)'}],
        "do": [pay("faith", 2), {"draw": "omikuji"}],
    }
    war = story(
        accounts={"faith": {"start": 3, "max": 4}},
        marks={"blessed": {"scenes": 1}},
        activities={"a": pray},
        tables={"omikuji": {"rows": [{"do": [{"mark": "blessed"}, post("tokens", 2)]}]}},
        house={"r": rule("scene_end", post("faith", 9), when='"blessed" in who.marks')},
    )
    war.do(perform("reimu"))
    assert (war["reimu"]["tokens"], war["reimu"]["marks"]) == (7, {"blessed": ""})
    assert [r.code for r in war.refusals(perform("reimu"))] == ["house_rule", "not_enough"]
    war.do("end_session", success=True)
    war.do(SESSION)  # which has no session left to end
    assert [war[key]["accounts"]["faith"] for key in ("reimu", "marisa")] == [4, 3]
    assert war["reimu"]["marks"] == {}


def test_main_means_once_a_session_and_is_not_the_default():
    war = story(activities={"a": {"do": [post()]}, "b": {"main": True}})
    for activity in "aab":
        war.do(perform("reimu", activity))
    assert war.refused(perform("reimu", "b")).code == "already_acted"
    war.do(SESSION)
    war.do(perform("reimu", "b"))
    assert war["reimu"]["accounts"] == {"n": 2}


def test_a_mark_from_between_sessions_counts_from_the_next():
    war = story(marks={"m": {"scenes": 2}})
    war.do("end_session", success=True)
    war.do("mark", character="reimu", mark="m")
    assert [bool(war.do(SESSION) and war["reimu"]["marks"]) for _ in range(3)] == [
        True,
        True,
        False,
    ]


def test_a_duels_facts_and_others():
    claims = [
        'who.role == "character" && other.role == "npc" && other.npc && partner.id == ""',
        "who.stats.hit == 9 && who.max_hp == 30 && other.hp == 26 && who.sp == 150",
        'who.card == "a" && who.card_type == "normal" && other.card == "" && who.spell_hp == 5',
        "battle.sides == 2 && scene.number == 1 && !action.feint",
    ]
    house = {
        about: rule("attack", post(to="other"), about=about, when=claims)
        for about in ("found", "opponents", "fighters")
    }
    war = dueling(
        house=house | {"won": rule("end_duel", post(amount=10), when="who.won", about="opponents")}
    )
    war.do("activate_card", actor="reimu", card="a")
    assert war.do(ATTACK).changes("n") == {"rumia": 3}
    assert war.do("end_duel", winner="reimu").changes("n") == {"reimu": 10}


def test_change_and_forbid():
    ban = {"on": "start_duel", "when": 'who.id == "marisa"', "forbid": True}
    war = dueling(house={"a": altering("hp", "amount * 2"), "b": ban})
    assert war.do(ATTACK).changes("hp") == {"rumia": -8}
    war.do("end_duel", winner="reimu")
    assert war["rumia"]["hp"] <= 30
    assert (
        war.refused(DUEL, sides=[{"duelists": ["reimu"]}, {"duelists": ["marisa"]}]).rule
        == "house.b"
    )


def test_doubled_tokens_are_discarded_down_to_none():
    war = story(house={"r": altering("tokens", "amount * 2")})
    assert war["reimu"]["tokens"] == 10
    war.do("end_session", success=True)
    assert war["reimu"]["tokens"] == 0


def test_each_use_of_tokens_is_checked_at_its_own_altered_price():
    war = dueling(house={"r": altering("tokens", -3, on="attack")})
    assert war.refused(ATTACK, boost=1, spirit_strike=True).params["needs"] == 6


def test_raise_and_fall():
    effects = [{"raise": "max_hp", "amount": 5}, {"fall": True, "to": "other"}]
    war = dueling(
        house={"a": rule("attack", *effects, about="found"), "b": rule("fall", for_="everyone")}
    )
    assert war.do(ATTACK).changes("n") == {"reimu": 1, "marisa": 1}
    assert (war["reimu"]["hp"], war["reimu"]["max_hp"], war["rumia"]["status"]) == (
        35,
        35,
        "fallen",
    )
    assert war.do("end_duel").told("duel_won")


@pytest.mark.parametrize(
    ("tables", "pointer"),
    [
        ({"house": {"r": rule("sanction")}}, "house/r/on"),
        ({"house": {"r": rule("attack", when="who.mana > 0")}}, "house/r/when"),
        ({"house": {"r": rule("attack", post("secrecy"))}}, "house/r/do/0/post"),
        ({"activities": {"a": {"who": "master"}}}, "activities/a/who"),
        ({"activities": {"a": {"asks": ["region"]}}}, "activities/a/asks/0"),
        ({"accounts": {"tokens": {}}}, "accounts/tokens"),
    ],
)
def test_what_only_the_other_game_has_is_refused(tables, pointer):
    with pytest.raises(MalformedError) as caught:
        story(**tables)
    assert [refusal.pointer for refusal in caught.value.refusals] == [f"/rules/{pointer}"]
