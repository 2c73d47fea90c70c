"""Fighters who come late or leave early: what they earn, and what they are told."""

import pytest
from msgspec.structs import replace

from domain.refusals import RefusedError
from domain.wording import Words
from projections.views import viewers
from projections.views.viewers import Viewer
from replays.journal.journal import Journal
from replays.scenes.battle_logs import recorded_log
from tests.support.arena import Fight, armed_war, owning
from tests.support.driver import STAMP, battle, cast, phantasm

FLEE = {"flee": True}


def at(target, card="normal"):
    return {"card": card, "target": target}


def wait(fight, turns):
    for _ in range(turns):
        fight.turn()


def told(war, seq, character):
    """The log, and the event with its postings."""
    now, viewer = war.journal.present, Viewer(frozenset([character]))
    log = recorded_log(war.journal, now, seq, viewer, Words())
    return log.as_json(), viewers.event(now.outcome(seq), viewer, Words()).as_json()


def test_who_flees_answers_nothing_and_loses_the_battle():
    fight = Fight(armed_war())
    assert fight.turn(azure=FLEE, crimson="smash") == {"azure": 5}
    assert fight["azure"]["fled"] and fight.document["decided"]
    result = fight.close()
    assert result.changes("experience") == {"azure": 1 + 1, "crimson": 1 + 1 + 1}
    assert result.changes("merit") == {"crimson": 1}


def test_who_is_felled_as_it_turns_does_not_get_away():
    (war := armed_war()).give("azure", hp=-78)
    fight = Fight(war)
    fight.turn(azure=FLEE, crimson="normal")
    assert fight.close().change("crimson", "experience") == 1 + 1 + 1 + 3
    assert war["azure"]["status"] == "fallen"


def test_who_fled_has_no_share_in_the_victory_and_pays_for_its_own_turns():
    fight = Fight(armed_war(), "azure violet", "crimson")
    wait(fight, 4)
    fight.turn(violet=FLEE)
    assert fight.refused(crimson=at("violet")) == fight.refused(violet="normal") == "has_fled"
    assert fight.refused(elise={"spells": ["guard"]}) == "has_fled"
    wait(fight, 5)
    result = fight.close(winner="azure")
    assert result.changes("merit") == {"azure": 1}
    assert result.change("violet", "experience") == 1 + 1
    # 2 for each 5 turns in front, times three heads over 2.
    assert result.changes("secrecy") == {"azure": -6, "violet": -3, "crimson": -6}


def test_a_field_and_an_army_leave_with_their_owner():
    war = armed_war(azure=owning(phantasm("mist", "field"), phantasm("host", "army")))
    fight = Fight(war, "azure violet", "crimson")
    fight.turn(azure={"phantasm": "mist", "army": {"phantasm": "host"}})
    fight.turn(azure=FLEE)
    assert fight.turn() == {}
    fight.close()


def test_fleeing_takes_the_whole_turn():
    fight = Fight(armed_war(azure=owning(phantasm("np"))))
    assert fight.refused(azure=FLEE | {"card": "normal"}) == "flees_without_a_card"
    fight.turn(azure={"phantasm": "np"})
    assert fight.refused(azure=FLEE) == "flees_while_releasing"


def test_a_newcomer_enters_as_it_is_now_and_is_scored_for_its_turns():
    fight = Fight(war := armed_war())
    wait(fight, 5)
    war.give("violet", hp=-30)
    fight.join("violet / elise", beside="azure")
    assert fight.turn(violet="smash", crimson=at("violet")) == {"crimson": 5}
    assert fight["violet"]["hp"] == 80 - 30
    wait(fight, 4)
    result = fight.close(winner="azure")
    assert result.changes("merit") == {"azure": 1, "violet": 1}
    assert result.change("crimson", "experience") == 1 + (3 - 1) + 1  # against an alliance
    assert result.changes("secrecy") == {"azure": -8, "crimson": -8, "violet": -4, "elise": -2}


def test_a_master_who_joins_has_paid_for_its_spells_and_can_cast_no_retreat():
    (war := armed_war()).give("azure", hp=-78)
    fight = Fight(war)
    fight.turn(seoyeon={"spells": ["force_attack", "retreat"]})
    fight.join("/ seoyeon", beside="azure")
    fight.turn(crimson="normal")
    fight.close()
    assert (war["seoyeon"]["command_spells"], war["azure"]["status"]) == (3 - 1, "fallen")


@pytest.mark.parametrize(
    ("who", "more", "code"),
    [
        ("azure", {}, "fights_twice"),
        ("/ violet", {}, "nobody_in_front"),
        ("violet", {"beside": "seoyeon"}, "not_fighting"),
        ("elise", {}, "away"),
        ("nobody", {}, "unknown_id"),
    ],
)
def test_who_cannot_join(who, more, code):
    fight = Fight(war := armed_war())
    war.do("daily_life", actor="elise", activity="outing")
    with pytest.raises(RefusedError) as caught:
        fight.join(who, **more)
    assert caught.value.refusals[0].code == code


def test_a_waiver_for_a_newcomer_holds_for_the_report():
    fight = Fight(war := armed_war())
    war.do("daily_life", actor="elise", activity="outing")
    fight.join("elise", waive=["scenes.away"])
    assert fight.close().change("elise", "experience") == 1 + 1 + 2


def test_a_rule_set_that_was_stored_without_these_rules_allows_both():
    rules = (war := armed_war()).journal.present.rules
    basis = {k: v for k, v in rules.basis.items() if k not in ("combat.joining", "combat.fleeing")}
    war.journal, _ = Journal.begin("Stored", replace(rules, basis=basis), STAMP)
    for action in (*cast(), {"type": "start_scene", "phase": "night"}):
        war.do(action)
    fight = Fight(war)
    fight.join("violet", beside="azure")
    assert fight.refused(azure=FLEE | {"card": "normal"}) == "flees_without_a_card"
    fight.turn(azure=FLEE)
    assert fight.close(winner="violet").changes("merit") == {"violet": 1}


@pytest.mark.parametrize(
    "stays", [{"fled": {"azure": 9}}, {"joined": {"azure": 3}, "fled": {"azure": 2}}]
)
def test_a_report_keeps_a_stay_within_the_battle(stays):
    assert armed_war().refused(battle(turns=5, **stays)).code == "turn_outside_battle"


def test_a_phantasm_is_marked_as_unseen_by_one_who_had_fled():
    fight = Fight(armed_war(crimson=owning(phantasm("np"))), "azure violet", "crimson")
    fight.turn(violet=FLEE)
    fight.turn(crimson={"phantasm": "np"})
    assert [use.unseen_by for use in fight.played.close({}).phantasms] == [("violet",)]


def test_who_fled_learns_nothing_of_the_rest():
    def azure_is_told(*, eventful):
        fight = Fight(war := armed_war(), "azure minjun", "crimson")
        wait(fight, 4)
        fight.turn(azure=FLEE, crimson=at("azure"))
        if eventful:
            fight.join("violet elise", beside="crimson")
            fight.turn(violet="smash")
        fight.turn()
        return told(war, fight.close(winner="crimson" if eventful else "minjun").seq, "azure")

    assert azure_is_told(eventful=True) == azure_is_told(eventful=False)


def test_a_newcomer_learns_nothing_of_what_went_before():
    def violet_is_told(*first_side):
        fight = Fight(war := armed_war(), " ".join(first_side), "crimson")
        fight.turn(**dict.fromkeys(first_side[1:], FLEE), azure="magic" if first_side[1:] else None)
        fight.join("violet")
        fight.turn(violet=at("crimson"))
        return told(war, fight.close().seq, "violet")

    assert violet_is_told("azure") == violet_is_told("azure", "minjun")
