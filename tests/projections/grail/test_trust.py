"""Trust between a pair, and the command spell that binds it."""

import pytest

from tests.support.driver import War, overlay


@pytest.fixture
def war():
    return War.at("night")


def outing(change, companion="azure"):
    fields = {"activity": "outing", "companions": [companion], "trust_change": change}
    return {"type": "daily_life", "actor": "seoyeon", **fields}


def bind(war, to):
    war.do("command_spell", actor="seoyeon", kind="bind", trust_to=to)


def trust(war):
    (value,) = {war["seoyeon"]["trust"]["azure"], war["azure"]["trust"]["seoyeon"]}
    return value


@pytest.mark.parametrize("change", [-2, -1, 1, 2])
def test_trust_is_one_number_for_the_pair_and_starts_at_five(war, change):
    postings = war.do(outing(change)).posted("azure", "trust")
    assert [posting["amount"] for posting in postings] == [5, change]
    assert trust(war) == 5 + change


@pytest.mark.parametrize("change", [-3, 3])
def test_a_move_of_more_than_two_is_refused(war, change):
    refusal = war.refused(outing(change))
    assert (refusal.rule, refusal.params["low"], refusal.params["high"]) == ("trust.move", -2, 2)


@pytest.mark.parametrize(("change", "bound"), [(2, 10), (-2, 0)])
def test_trust_stays_between_zero_and_ten(war, change, bound):
    for _ in range(3):
        war.do(outing(change))
        war.scene()
    assert trust(war) == bound


def test_an_outing_moves_trust_only_with_the_contract_partner(war):
    war.do(outing(2, "minjun"))
    assert war["seoyeon"]["trust"] == war["minjun"]["trust"] == {}


def test_an_overlay_sets_the_start_and_the_bounds():
    war = War.at("night", rules=overlay(trust={"min": -10, "max": 100, "start": 50}))
    war.do(outing(2))
    assert trust(war) == 50 + 2
    for to, bound in (("max", 100), ("min", -10)):
        bind(war, to)
        assert trust(war) == bound


@pytest.mark.parametrize(
    ("cast_at", "then", "holds"),
    [
        ("day", "", True),
        ("day", "night day night day night", True),
        ("day", "night day night day night day", False),
        ("night", "day night day night day", True),
        ("night", "day night day night day night", False),
        ("night", "night night night night night night night", True),
        ("night", "day day day day", False),
    ],
)
@pytest.mark.parametrize(("to", "fixed", "move"), [("max", 10, -2), ("min", 0, 2)])
def test_a_bind_holds_until_the_same_phase_three_days_on(cast_at, then, holds, to, fixed, move):
    war = War.at(cast_at)
    bind(war, to)
    for phase in then.split():
        war.scene(phase)
    assert trust(war) == fixed
    war.do(outing(move))
    assert trust(war) == (fixed if holds else fixed + move)


def test_a_new_bind_replaces_the_value_and_the_term(war):
    bind(war, "max")
    war.scene("day")
    war.scene("day")
    bind(war, "min")
    war.scene("day")
    war.scene("day")
    war.do(outing(2))
    assert trust(war) == 0


def test_a_bind_outlasts_the_contract_and_holds_only_that_pair(war):
    bind(war, "max")
    war.do("dissolve_contract", actor="azure")
    war.scene()
    war.give("seoyeon", funds=1)
    war.do(outing(-2), activity="romance", companions=["azure", "minjun"])
    assert war["seoyeon"]["trust"] == {"azure": 10, "minjun": 5 - 2}


def test_a_bind_must_say_which_way(war):
    refusal = war.refused("command_spell", actor="seoyeon", kind="bind")
    assert (refusal.rule, refusal.pointer) == ("command_spells.bind", "/trust_to")
