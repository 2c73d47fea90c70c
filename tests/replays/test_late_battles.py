"""A battle that is ended after its scene comes out as if it had been ended in time."""

import pytest

from domain.refusals import ConflictError, RefusedError
from replays.journal.drafts import Draft
from replays.scenes import late_battles
from replays.scenes.battles import from_evidence
from tests.support.arena import Fight, armed_war
from tests.support.driver import STAMP, overlay, phantasm

AT_NIGHT = {
    "text": "Night battles teach.",
    "on": "battle",
    "when": 'scene.phase == "night"',
    "do": [{"post": "experience", "amount": 7}],
}


def end(fight, on_conflict=None, **closing):
    journal, played = fight.war.journal, fight.played
    scene, draft = late_battles.scene_number(journal, played.opened_at), Draft(journal, STAMP)
    receipt = late_battles.record(journal, draft, scene, played.close(closing), "late", on_conflict)
    draft.commit()
    return receipt


def fought():
    horn = phantasm("horn", rank="B", scale="anti_army")
    war = armed_war(overlay(house={"night": AT_NIGHT}), azure={"phantasms": [horn]})
    war.do("command_spell", actor="minjun", kind="guard")
    fight = Fight(war)
    fight.turn(azure={"phantasm": "horn"})
    fight.turn()
    fight.turn()
    return fight


def the_next_day(war):
    war.scene("day")
    war.do("daily_life", actor="seoyeon", activity="outing", companions=["azure"])
    war.do("rest", actor="crimson")
    war.give("azure", mana=-70)


def test_it_is_charged_by_its_own_scene():
    late, in_time = fought(), fought()
    end(in_time)
    for fight in (late, in_time):
        the_next_day(fight.war)
    receipt = end(late)
    losses = [p.amount for p in receipt.outcome.postings if p.account == "secrecy"]
    assert min(losses) == -3 * 4 * 3  # three cards of a B anti-army Phantasm, at night
    assert late.war["azure"]["sanctions"] == 0
    assert late.war.state["characters"] == in_time.war.state["characters"]
    assert from_evidence(late.war.journal, receipt.record.seq).turns == late.played.turns


def test_it_is_voided_like_any_entry():
    fight = fought()
    the_next_day(fight.war)
    before = fight.war.state["characters"]
    fight.war.do("void", target=end(fight).record.seq, reason="a dream")
    assert fight.war.state["characters"] == before


def test_what_the_fallen_did_since_stands_unless_the_gm_says_otherwise():
    (war := armed_war()).give("azure", hp=-79)
    fight = Fight(war)
    fight.turn(crimson="normal")
    war.scene("day")
    rest = war.do("rest", actor="azure").seq
    with pytest.raises(ConflictError):
        end(fight, "refuse")
    end(fight)
    assert war["azure"]["status"] == "fallen"
    assert [(c.seq, c.skipped) for c in war.journal.present.conflicts] == [(rest, False)]


def test_it_goes_before_a_scene_that_was_inserted():
    fight = fought()
    last = fight.war.do("publish").seq
    fight.war.do("insert", after=last, action={"type": "start_scene", "phase": "day"}, reason="x")
    assert end(fight).outcome.scene == 1


def test_a_fault_points_into_the_closing():
    fight = fought()
    fight.war.scene("day")
    with pytest.raises(RefusedError) as caught:
        end(fight, winner="violet")
    assert caught.value.refusals[0].pointer == "/winner"
