"""A played battle in sentences, and the log that a recorded one gives each reader."""

import re

import pytest

from api.texts import markup
from api.texts.battles import turn_by_turn
from domain.wording import LANGUAGES, Words
from projections.views.viewers import Viewer
from replays.files.journals import play_script
from replays.files.source import open_source
from replays.scenes.battle_logs import recorded_log
from tests.support.arena import Fight, armed_war
from tests.support.server import ROOT


def log_for(journal, seq, character, language="en"):
    viewer = Viewer(frozenset([character]))
    return recorded_log(journal, journal.present, seq, viewer, Words(language))


def text_for(journal, seq, character, language="en"):
    words = journal.present.speaking(Words(language))
    return markup.split(turn_by_turn(log_for(journal, seq, character, language), words), "text")[0]


@pytest.fixture
def fought():
    fight = Fight(armed_war(azure={"name": "Saber"}, crimson={"name": "Archer"}))
    fight.turn(azure="normal", crimson="smash")
    fight.turn(azure="normal", crimson="normal")
    fight.turn(azure={"flee": True}, crimson="magic")
    return fight.war, fight.close().seq


def test_a_battle_is_told_to_a_fighters_team(fought):
    war, seq = fought
    assert text_for(war.journal, seq, "minjun").splitlines() == [
        "■ Turn 1",
        "· Archer's smash card beats Saber's normal card.",
        "· Saber takes 5 damage from Archer's smash card.",
        "Archer: HP 80, mana 78",
        "",
        "■ Turn 2",
        "· Saber's normal card meets Archer's normal card, and neither gives way.",
        "Archer: HP 80, mana 76",
        "",
        "■ Turn 3",
        "· Saber turns to flee.",
        "· Archer's magic card goes for Saber, who does not answer it.",
        "· Saber takes 5 magic damage from Archer's magic card.",
        "· Saber gets away.",
        "Archer: HP 80, mana 76",
    ]


@pytest.mark.parametrize("language", LANGUAGES)
def test_no_id_and_no_key_is_in_the_text(language):
    journal, _ = play_script(open_source(ROOT / "api/demo/bridge-battle.yaml"))
    text = text_for(journal, journal.present.seq, "crimson", language)
    assert text.count("■") == 6
    assert Words(language).say("tale.shield.combat.units") in text
    assert not re.search(r"crimson|violet|minjun|elise|\b(host|isle|bow)\b|[_{}]|None", text)


def test_there_is_no_log_for_a_bystander_or_without_evidence(fought):
    war, seq = fought
    assert log_for(war.journal, seq, "violet") is None
    assert log_for(war.journal, war.fight().seq, "azure") is None
    assert log_for(war.journal, war.fight(evidence={"lineup": 1}).seq, "azure") is None


def test_nor_once_the_action_says_something_else(fought):
    war, seq = fought
    war.do("amend", target=seq, patch={"public_note": "Thunder."}, reason="prose")
    assert log_for(war.journal, seq, "azure")
    amended = war.do("amend", target=seq, patch={"blows": []}, reason="a miss")
    assert log_for(war.journal, seq, "azure") is None
    war.do("void", target=amended.seq, reason="a hit")
    assert log_for(war.journal, seq, "azure")
    war.do("void", target=seq, reason="a dream")
    assert log_for(war.journal, seq, "azure") is None
