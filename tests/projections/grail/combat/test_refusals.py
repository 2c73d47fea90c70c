"""What cannot be played, by its code."""

import pytest

from domain.input.reading import read
from domain.refusals import RefusedError
from replays.scenes.battles import PlayedBattle
from tests.support.arena import Fight, armed_war, owning, skilled
from tests.support.driver import War, phantasm, side


def code_of(attempt, *arguments, **fields):
    with pytest.raises(RefusedError) as caught:
        attempt(*arguments, **fields)
    return caught.value.refusals[0].code


@pytest.fixture
def fight():
    war = armed_war(azure=owning(phantasm("sword"), phantasm("host", "army")))
    return Fight(war, "azure / seoyeon", "crimson")


@pytest.mark.parametrize(
    ("plays", "code"),
    [
        ({"azure": {"card": "normal", "phantasm": "sword"}}, "card_or_phantasm"),
        ({"azure": {"army": {"phantasm": "sword"}}}, "not_an_army"),
        ({"azure": {"army": {"phantasm": "host", "units": 3, "kinds": [2]}}}, "wrong_unit_kinds"),
        ({"azure": {"army": {"phantasm": "host", "kinds": [1, 1]}}}, "wrong_unit_kinds"),
        ({"seoyeon": {"spells": ["summon"]}}, "already_fighting"),
        ({"seoyeon": {"spells": ["bind"]}}, "spell_not_in_battle"),
    ],
)
def test_a_play_is_refused(fight, plays, code):
    assert fight.refused(**plays) == code


def test_a_fighter_has_one_play_a_turn(fight):
    twice = read(
        {"plays": [{"actor": "azure", "card": "normal"}] * 2}, fight.played.system.turn_type
    )
    assert code_of(fight.played.play, twice, None) == "plays_twice"


def test_the_felled_cannot_disengage():
    war = armed_war(azure=skilled(disengage="E"))
    war.give("azure", hp=-79)
    fight = Fight(war)
    fight.turn(crimson="normal")
    uses = [{"actor": "azure", "skill": "disengage"}]
    assert code_of(fight.close, skill_uses=uses) == "cannot_disengage"


def test_gensou_engi_has_no_played_battles():
    opening = {"region": "lake", "sides": [side("a"), side("b")]}
    assert (
        code_of(PlayedBattle.open, War(rules="gensou-engi").journal.present, opening)
        == "no_played_battles"
    )
