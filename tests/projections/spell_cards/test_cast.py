"""Retiring, revising and renaming duelists. Each has 8 hit, 8 evade, 8 fate and 6 spirit."""

from tests.projections.spell_cards.test_duels import attack, card, duel, play, seat, totals, turns
from tests.support.driver import War
from tests.support.recasting import retire, revise, seen, unrevisable

STATS = {"hit": 8, "evade": 8, "fate": 8, "spirit": 6}


def grown():
    """After a session: 160 SP, and 9 hit."""
    sheet = {"type": "add_duelist", "id": "pc", "stats": STATS, "cards": [card(hp=5)]}
    war = War(sheet, {"type": "start_scene"}, rules="gensou-engi")
    war.do("end_session", success=True)
    war.do("raise_stat", actor="pc", stat="hit")
    war.do("add_card", actor="pc", card=card(hp=5) | {"name": "new"})
    return war


def test_growth_stays_on_top_of_a_revised_sheet():
    war = grown()
    revise(war, "pc", {"stats": {"命中": 10}, "max_sp": 200, "name": "灯里"})
    sheet = war.sheet("pc")
    assert (sheet["stats"]["hit"], sheet["max_sp"], len(sheet["cards"])) == (10 + 1, 200 + 10, 2)
    assert (war["pc"]["name"], war["pc"]["hp"], war["pc"]["max_hp"]) == ("灯里", 31, 33)
    assert revise(war, "pc", {"stats": {"fate": 4}}).changes("hp") == {"pc": 29 - 31}


def test_cards_replace_the_whole_deck_and_are_checked():
    war = grown()
    assert revise(war, "pc", {"cards": [card(hp=5)]}).told("deck_revised")[0]["cards"] == ["a"]
    refusal = unrevisable(war, "pc", {"cards": [card(hp=30, hit=30)]})
    assert (refusal.code, refusal.pointer) == ("card_too_dear", "/patch/cards/0")


def test_in_mid_duel_a_revision_counts_at_once_and_leaves_the_active_card():
    war = duel([card(hit=5, hp=9), card(hp=9) | {"name": "b"}])
    play(war, "pc")
    result = revise(war, "pc", {"stats": {"hit": 10}, "cards": []})
    assert seen(war, result, "npc") is None
    assert (seat(war, "pc")["card"], seat(war, "pc")["cards_left"]) == ("a", 0)
    assert totals(war.do(attack("pc")))[0] == 10 + 5 + 12


def test_who_retires_in_mid_duel_is_beaten_and_its_card_hinders_nobody():
    war = duel([], [card("restriction", hit_penalty=4, hp=9)], other=[])
    turns(war, "npc")
    play(war, "npc")
    retire(war, "npc")
    assert (war["npc"]["status"], war["npc"]["spell_hp"]) == ("fallen", 0)
    assert war.state["scene"]["duel"]["next"] == "other"
    turns(war, "other", "pc")
    assert totals(war.do(attack("pc", {"target": "other"})))[0] == 8 + 12
    retire(war, "other")
    assert war.do("end_duel").told("duel_won")[0]["winners"] == ["pc"]
