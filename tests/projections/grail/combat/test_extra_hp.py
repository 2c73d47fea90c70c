"""Extra HP lasts as long as what gives it."""

from tests.support.arena import Fight, armed_war, owning, skilled
from tests.support.driver import phantasm

SUMMON = {"spells": ["summon"]}
SHELTER = phantasm("np", "field", "D", traits=[{"trait": "boost", "boost": "hp", "rank": 2}])
CHANT = {"phantasm": "np"}


def extra(fight, *fighters):
    return [fight[key]["extra_hp"] for key in fighters]


def test_a_summoned_charisma_serves_those_present_and_contests_the_enemys():
    war = armed_war(azure=skilled(charisma="C"), crimson=skilled(charisma="D"))
    fight = Fight(war, "seoyeon", "crimson")
    assert extra(fight, "seoyeon", "crimson") == [0, 2 * 2]
    fight.turn(seoyeon=SUMMON)
    assert extra(fight, "seoyeon", "azure", "crimson") == [2 * (3 - 2), 2 * (3 - 2), 0]
    fight.close()


def test_a_card_with_no_target_is_not_upset_by_an_enemys_summons():
    fight = Fight(armed_war(), "seoyeon", "crimson")
    assert fight.turn(seoyeon=SUMMON, crimson="normal") == {"seoyeon": 3}


def test_charisma_goes_with_its_owner():
    fight = Fight(armed_war(azure=skilled(charisma="C")), "azure violet", "crimson")
    assert extra(fight, "violet") == [2 * 3]
    fight.turn(azure={"flee": True})
    assert fight.turn(crimson="normal") == {"violet": 3}


def test_what_was_lost_is_not_lent_again():
    fight = Fight(armed_war(azure=skilled(charisma="C")))
    fight.turn(crimson="smash")
    fight.join("violet", beside="azure")
    assert extra(fight, "azure", "violet") == [2 * 3 - 5, 2 * 3]


def test_a_fields_hp_ends_with_it():
    fight = Fight(armed_war(azure=owning(SHELTER)), "azure / seoyeon", "crimson")
    fight.turn(azure=CHANT)
    assert fight.turn(crimson="normal") == {}
    assert extra(fight, "azure", "seoyeon") == [2 * 5 - 3, 2 * 5]
    assert fight.turn(azure={"end_field": True}, crimson="normal") == {"azure": 3}
    assert extra(fight, "azure", "seoyeon") == [0, 0]
    fight.close()


def test_so_does_an_ex_fields_own():
    fight = Fight(armed_war(azure=owning(phantasm("np", "field", "EX"))))
    fight.turn(azure=CHANT)
    fight.turn()
    assert extra(fight, "azure") == [25]
    fight.turn(azure={"end_field": True})
    assert extra(fight, "azure") == [0]


def test_a_field_covers_a_newcomer():
    fight = Fight(armed_war(azure=owning(SHELTER)))
    fight.turn(azure=CHANT)
    fight.turn()
    fight.join("violet", beside="azure")
    assert extra(fight, "violet") == [2 * 5]


def test_a_field_that_raises_charisma_raises_its_hp():
    boost = {"trait": "boost", "boost": "skill", "skill": "charisma", "rank": 1}
    sheet = skilled(charisma="D") | owning(phantasm("np", "field", "E", traits=[boost]))
    fight = Fight(armed_war(azure=sheet))
    fight.turn(azure=CHANT)
    fight.turn()
    assert extra(fight, "azure") == [2 * (2 + 1)]


def test_a_stored_battle_keeps_the_hp_that_it_was_fought_with():
    fight = Fight(armed_war(azure=owning(SHELTER)))
    played, rules = fight.played, fight.war.journal.present.rules
    del played.lineup["lends_hp"]
    fight.played = type(played)(rules, played.lineup, played.opened_at)
    fight.turn(azure=CHANT)
    fight.turn()
    assert fight.turn(azure={"end_field": True}, crimson="normal") == {}
    fight.close()
