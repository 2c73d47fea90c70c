"""The player character `pc` against `npc`. Each has 8 hit, 8 evade, 8 fate and 6 spirit."""

import pytest

from tests.support.driver import War

RULES = {"extends": "gensou-engi", "last_spell": {"enabled": True}}
STATS = {"hit": 8, "evade": 8, "fate": 8, "spirit": 6}


def card(kind="normal", name="a", **traits):
    return {"name": name, "type": kind, "beauty": 1, **traits}


SPARE = card(name="spare", hp=5)


def seated(pc=(), npc=(), **others):
    war, decks = War({"type": "start_scene"}, rules=RULES), {"pc": pc, "npc": npc, **others}
    for key, cards in decks.items():
        war.do("add_duelist", id=key, npc=key != "pc", max_sp=400, stats=STATS, cards=list(cards))
    war.do("start_duel", sides=[{"duelists": ["npc", *others]}, {"duelists": ["pc"]}])
    return war


def duel(pc=(), npc=(), **others):
    """At the first turn, which is that of `pc`."""
    war = seated(pc, npc, **others)
    for key, cards in {"pc": pc, "npc": npc, **others}.items():
        war.do("declare_cards", actor=key, count=len(cards))
        war.do("roll_order", actor=key, roll=[3, 3])
    turns(war, "pc")
    return war


def turns(war, *actors):
    return [war.do("take_turn", actor=actor) for actor in actors][-1]


def play(war, actor, name="a", **fields):
    return war.do("activate_card", actor=actor, card=name, **fields)


def attack(actor, evasion=(), **fields):
    """A roll of 12 against one of 2."""
    target = {"target": "npc" if actor == "pc" else "pc", "roll": [1, 1], **dict(evasion)}
    return {"type": "attack", "actor": actor, "roll": [6, 6], "targets": [target], **fields}


def totals(result):
    return [notice["total"] for notice in result.told("check_made")]


def seat(war, key):
    return war.state["scene"]["duel"]["duelists"][key]


def test_a_duel_starts_with_declaring_and_rolling():
    war = seated([SPARE])
    assert [r.code for r in war.refusals("take_turn", actor="pc")] == ["not_declared", "not_rolled"]
    assert war.refused("declare_cards", actor="pc", count=2).code == "out_of_range"
    assert war.refused("roll_order", actor="pc", roll=[7, 1]).code == "wrong_rolls"
    assert war.refused("end_session", success=True).code == "duel_running"
    assert duel().refused("declare_cards", actor="pc", count=0).code == "declared_too_late"


@pytest.mark.parametrize(("roll", "boost", "first"), [(3, 0, "pc"), (2, 0, "npc"), (2, 1, "pc")])
def test_the_highest_goes_first_and_a_player_wins_a_tie(roll, boost, first):
    war = seated()
    war.do("roll_order", actor="npc", roll=[3, 3])
    war.do("roll_order", actor="pc", roll=[3, roll], boost=boost)
    assert (war.state["scene"]["duel"]["next"], war["pc"]["tokens"]) == (first, 5 - 3 * boost)


def test_a_duelist_acts_in_its_turn_and_attacks_once():
    war = duel()
    assert war.refused(attack("npc")).code == "take_turn_first"
    war.do(attack("pc"))
    assert war.refused(attack("pc")).code == "attacked_already"
    assert war.refused("take_turn", actor="pc").code == "not_its_turn"


def test_a_physical_card_adds_its_initiative():
    war = duel([card("physical", initiative=2)])
    play(war, "pc")
    war.do("roll_order", actor="pc", roll=[1, 4])
    assert seat(war, "pc")["order"] == 1 + 4 + 2


@pytest.mark.parametrize(("beauty", "gain"), [(1, 1), (3, 1), (4, 2), (6, 2), (7, 3)])
def test_beauty_earns_tokens_on_each_of_the_owners_turns(beauty, gain):
    war = duel([card(beauty=beauty)])
    assert play(war, "pc").changes("tokens") == {"pc": gain}
    assert turns(war, "npc").changes("tokens") == {}
    assert turns(war, "pc").changes("tokens") == {"pc": gain}


@pytest.mark.parametrize(("roll", "hp"), [([3, 4], 30), ([3, 3], 30 - 9)])
def test_an_evasion_succeeds_at_the_attack_value(roll, hp):
    war = duel()
    war.do(attack("pc", {"roll": roll, "damage": 9}, roll=[3, 4]))
    assert war["npc"]["hp"] == hp


def test_the_service_makes_a_roll_that_is_left_out():
    result = duel().do("attack", actor="pc", targets=[{"target": "npc"}])
    assert [8 + 2 <= total <= 8 + 12 for total in totals(result)] == [True, True]


def test_a_card_stands_in_until_it_breaks_and_its_owner_recovers():
    war = duel([card(hit=5, evade=3, hp=10), SPARE])
    war.adjust("pc", "hp", -7)
    play(war, "pc")
    assert war.refused("activate_card", actor="pc", card="spare").code == "card_active"
    assert totals(war.do(attack("pc"))) == [8 + 5 + 12, 8 + 2]
    turns(war, "npc")
    assert totals(war.do(attack("npc", {"damage": 9}))) == [8 + 12, 8 + 3 + 2]
    assert (war["pc"]["spell_hp"], war["pc"]["hp"]) == (10 - 9, 30 - 7)
    turns(war, "pc", "npc")
    assert war.do(attack("npc", {"damage": 99})).told("card_breaks")
    assert (war["pc"]["spell_hp"], war["pc"]["hp"]) == (0, 30)
    turns(war, "pc")
    assert war.refused("activate_card", actor="pc", card="a").code == "card_played"


def test_losing_the_last_card_loses_the_duel():
    war = duel([card(hp=10)])
    play(war, "pc")
    turns(war, "npc")
    assert war.do(attack("npc", {"damage": 10})).told("duelist_beaten")
    assert war.do("end_duel").told("duel_won")[0]["winners"] == ["npc"]
    assert duel().do("end_duel").told("duel_drawn")


def test_a_card_without_hp_ends_after_one_attack():
    war = duel([card(), SPARE])
    play(war, "pc")
    assert war.do(attack("pc")).told("card_breaks")


@pytest.mark.parametrize(("cards", "most"), [([card(hp=1), SPARE], 6), ([card(hp=1)], 8 + 6)])
def test_a_boost_stops_at_spirit_and_on_the_last_card_at_fate_and_spirit(cards, most):
    war = duel(cards)
    war.give("pc", tokens=20)
    play(war, "pc")
    assert war.refused(attack("pc", boost=most + 1)).code == "out_of_range"
    result = war.do(attack("pc", boost=most))
    assert (totals(result)[0], result.change("pc", "tokens")) == (8 + 12 + most, -most)


def test_a_reroll_costs_five_and_stands():
    war = duel()
    assert war.refused(attack("pc", reroll=True, boost=1)).code == "not_enough"
    assert totals(war.do(attack("pc", reroll=True, second_roll=[1, 2])))[0] == 8 + 3
    assert war["pc"]["tokens"] == 5 - 5


def test_a_last_barrier_activates_a_card_instead_of_losing():
    war, barrier = duel([], [card(hp=9)]), {"actor": "npc", "card": "a", "last_barrier": True}
    assert war.refused("activate_card", **barrier).code == "no_barrier_now"
    war.do(attack("pc", {"damage": 30}))
    assert seat(war, "npc")["beaten"]
    war.do("activate_card", **barrier)
    assert (war["npc"]["tokens"], war["npc"]["spell_hp"]) == (5 - 5, 9)
    assert not seat(war, "npc")["beaten"]


def test_a_focus_card_halves_the_attack_on_other_targets():
    war = duel([card("focus", hit=11, hp=1)], other=[])
    play(war, "pc")
    targets = [{"target": key, "roll": [3, 4], "damage": 4} for key in ("npc", "other")]
    result = war.do(attack("pc", targets=targets))
    assert result.changes("hp") == {"npc": -4}
    assert result.told("evaded")[0]["attack"] == (8 + 11 + 12) // 2


def test_a_spirit_strike_cancels_a_restriction_for_one_roll():
    war = duel([card("restriction", hp=9, hit_penalty=4, evade_penalty=2)])
    play(war, "pc")
    assert totals(war.do(attack("pc")))[1] == 8 + 2 - 2
    turns(war, "npc")
    assert totals(war.do(attack("npc", spirit_strike=True)))[0] == 8 + 12
    turns(war, "pc", "npc")
    assert (totals(war.do(attack("npc")))[0], war["npc"]["tokens"]) == (8 + 12 - 4, 5 - 5)


@pytest.mark.parametrize(("feint", "penalty"), [(4, 14), (5, 15), (6, 30 // 2)])
def test_cards_and_feints_together_stop_at_half_the_stat_total(feint, penalty):
    war = duel([card("restriction", hp=9, hit_penalty=10)])
    play(war, "pc")
    assert war.refused(attack("pc", {"damage": 1}, feint=True)).code == "feint_or_damage"
    war.do(attack("pc", {"hit_penalty": feint}, feint=True))
    turns(war, "npc")
    assert totals(war.do(attack("npc")))[0] == 8 + 12 - penalty


def test_a_survival_card_is_unhurt_until_its_turns_have_passed():
    war = duel([], [card("survival", turns=2), SPARE])
    turns(war, "npc")
    play(war, "npc")
    turns(war, "pc")
    assert war.do(attack("pc", {"damage": 99})).told("unhurt")
    assert not turns(war, "npc").told("card_breaks")
    turns(war, "pc")
    war.do(attack("pc", {"hit_penalty": 5}, feint=True))
    assert turns(war, "npc").told("card_breaks")
    assert totals(war.do(attack("npc")))[0] == 8 + 12


def test_a_players_last_spell_is_played_last_and_breaks_on_its_second_turn():
    last = card(hp=9, last_spell=True)
    assert (
        duel([last, SPARE]).refused("activate_card", actor="pc", card="a").code == "last_spell_last"
    )
    war = duel([last])
    play(war, "pc")
    assert turns(war, "npc", "pc").told("card_breaks")


@pytest.mark.parametrize(("damage", "experience"), [(8, 1), (9, 1 + 2)])
def test_an_npcs_last_spell_concedes_and_breaks_by_its_third_turn(damage, experience):
    war = duel([], [card(hp=9, last_spell=True)])
    turns(war, "npc")
    assert play(war, "npc").told("conceded")
    assert not turns(war, "pc", "npc").told("card_breaks")
    turns(war, "pc")
    if not war.do(attack("pc", {"damage": damage})).told("card_breaks"):
        assert turns(war, "npc").told("card_breaks")
    assert war["pc"]["experience"] == experience
    assert war.do("end_duel").told("duel_won")[0]["winners"] == ["pc"]


@pytest.mark.parametrize(("success", "points", "sp"), [(True, 3, 10), (False, 1, 5)])
@pytest.mark.parametrize(("spent", "fifth"), [(0, 0), (1, 1), (5, 1), (6, 2)])
def test_a_sessions_awards(success, points, sp, spent, fifth):
    war = duel()
    war.give("npc", tokens=1)
    war.do(attack("pc", {"boost": spent}, boost=2))
    war.do("end_duel")
    result = war.do("end_session", success=success)
    assert result.changes("sp") == {"pc": sp + fifth}
    assert result.changes("stat_points") == {"pc": points}
    assert war["pc"]["tokens"] == 0
    assert war.refused("end_session", success=True).code == "no_session"
    war.do("start_scene")
    assert war["pc"]["tokens"] == 5
    assert war.do("end_session", success=success).changes("sp") == {"pc": sp}


def test_what_belongs_in_a_duel_is_refused_outside_it_and_the_reverse():
    war = seated([SPARE])
    war.do("add_duelist", id="onlooker", max_sp=400, stats=STATS)
    assert war.refused("roll_order", actor="onlooker", roll=[3, 3]).code == "not_dueling"
    assert war.refused("add_card", actor="pc", card=card()).code == "in_a_duel"
    assert War({"type": "start_scene"}, rules=RULES).refused("end_duel").code == "no_duel"


def test_no_more_cards_are_played_than_were_declared():
    war = seated([SPARE], [SPARE])
    for key, count in (("pc", 0), ("npc", 1)):
        war.do("declare_cards", actor=key, count=count)
        war.do("roll_order", actor=key, roll=[3, 3])
    turns(war, "pc")
    assert war.refused("activate_card", actor="pc", card="spare").code == "no_cards_left"
