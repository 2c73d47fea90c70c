"""What players read. The golden files hold the wording, and the other tests what it must say."""

import json
import re

import pytest

from domain.wording import LANGUAGES
from projections.games import GAMES
from tests.messages import write
from tests.support.driver import War, battle, blow, phantasm, spell
from tests.support.ordering import finish, message, war
from tests.support.receiver import Receiver
from tests.support.server import ROOT, Server, grail

SMALL_WAR = ROOT / "tests/scenarios/small-war.yaml"


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_kind_of_message_reads_as_it_did(language):
    for path, text in write.golden(language).items():
        assert text == path.read_text(encoding="utf-8"), "Run `python -m tests.messages.write`."
        assert not re.search(r"\b[cpr]_[a-z]|\d{4}-\d\d-\d\d|[{}`]|None", text), path
        assert not re.search(r"이\(가\)|을\(를\)|은\(는\)|과\(와\)|\(으\)로", text), path
        if language != "en" and path.stem != "battle":  # whose cast has Latin names
            assert set(re.findall("[A-Za-z]{2,}", text)) <= {"GM", "KST", "HP", "SP"}, path


def test_the_golden_stories_have_every_action():
    journals = [write.journal_of(story, "en", write.END) for story in ("war", "duel")]
    played = {outcome.action.type for journal in journals for outcome in journal.present.outcomes()}
    assert played == {kind for game in GAMES.values() for kind in game.action_types}


def small_war(scene, reader):
    return grail("report", SMALL_WAR, "--scene", scene, "--for", reader, "--lang", "ko").stdout


def test_a_message_has_what_intel_opened_and_says_it_once():
    told = small_war(1, "태오")
    assert "1일째 밤" in told.splitlines()[0] and "기병이 학교를 정찰했습니다" in told
    assert all(
        told.count(part) == 1
        for part in ("세이버", "찰갑을 입은 거한", "북방의 말씨", "+1 → 1\n· 기병")
    )
    assert "척준경" not in told


def test_a_first_move_of_trust_is_told_without_its_opening_value():
    assert re.findall(r"신뢰도 \S+ → \d", small_war(2, "하람")) == ["신뢰도 −2 → 3"]


def test_a_feed_and_a_webhook_have_what_was_opened(tmp_path):
    sheet = {"appearance": "A red cloak", "dossier": {"encounter": ["Squints.", "Hums."]}}
    with (
        Server(tmp_path / "grail.db", "--allow-private-webhooks") as server,
        Receiver() as receiver,
    ):
        gm = server.create(war(crimson=sheet))
        player = gm.seat("seoyeon")
        gm.post("/webhooks", {"url": receiver.url, "audience": "seoyeon", "format": "discord"})
        gm.act("scout", actor="azure", region="bridge", found=["crimson"])
        gm.act("start_scene", phase="day", deadline="2999-12-26T12:00Z")
        scouted, started = (json.loads(receiver.next().body)["content"] for _ in range(2))
        event = player.events()[-2]
    for text in (scouted, event["text"], str(event["notices"])):
        assert "A red cloak" in text and "Squints." in text and "Hums" not in text
    assert started.startswith("## Scene 2 · Day 2, day") and "mana 75/80" in started
    assert started.endswith("Thu 26 Dec 2999, 21:00 (KST).")


def test_a_reveal_brings_the_ending_and_announces_no_correction(server):
    gm = server.create(war(crimson={"secret": "Afraid of eggs"}))
    player = gm.seat("seoyeon")
    gm.post("/actions", battle("violet", "crimson", blows=[blow("violet", "crimson", 80)]))
    gm.act("publish")
    assert player.get("/ending", 404)["code"] == "not_revealed"
    assert "Do not post" in gm.get("/ending")["parts"][0]
    gm.act("end_campaign", reveal=True, note="The GM's own")
    [post], last = player.get("/scenes/1/report")["public"], player.events()[-1]
    assert last["history_changed"] and "corrected" not in post + json.dumps(last)
    for text in (post, player.get("/ending")["parts"][0], player.get("/chronicle")["parts"][0]):
        assert "crimson, the Saber, was Jumong." in text and "Afraid of eggs" in text
        assert "violet felled crimson at bridge" in text and "GM's own" not in text


def test_a_battle_that_outlasts_its_scene_is_told_in_the_next_and_as_no_correction(server):
    gm = server.create(war())
    player, bystander = gm.seat("seoyeon"), gm.seat("elise")
    sides = [{"front": ["azure"]}, {"front": ["crimson"]}]
    path = "/battles/" + gm.post("/battles", {"region": "bridge", "sides": sides})["id"]
    finish(gm, despite_battles=True)
    gm.post(f"{path}/turns", {"plays": [{"actor": "azure", "card": "smash"}]})
    gm.post(f"{path}/end", {})
    finish(gm)
    told = message(player, 2)
    assert "A battle of scene 1 has now been fought" in told and "Turn 1" in told
    assert "corrected" not in told + json.dumps(player.events())
    assert "battle" not in message(bystander, 2)


def test_a_rule_that_holds_from_now_is_no_correction_of_the_past(server):
    gm = server.create(war(rules="grail-complete"))
    player = gm.seat("seoyeon")
    finish(gm)
    changes = {"accounts": {"taint": {"start": 1}}, "contracts": {"upkeep": 9}}
    gm.act("change_rules", changes=changes, scope="from_now", reason="r")
    finish(gm)
    assert "corrected" not in message(player, 2) + json.dumps(player.events())


def test_a_former_master_is_not_told_a_phantasms_later_title(server):
    gm = server.create(war(azure={"phantasms": [phantasm("horn")]}))
    player = gm.seat("seoyeon")
    gm.act("use_phantasm", actor="azure", phantasm="horn")
    gm.act("dissolve_contract", actor="seoyeon")
    patch = {"phantasms": [phantasm("horn", title="Renamed")]}
    gm.act("revise_sheet", character="azure", patch=patch, reason="r")
    gm.act("publish")
    assert "“horn title”" in message(player)
    assert "Renamed" not in message(player) + str(player.events())


def test_a_chats_standing_has_nothing_that_was_voided_unpublished():
    played = War.at("night")
    told = played.do("reveal_name", actor="azure", to="crimson").seq
    start = {"type": "start_scene", "phase": "day"}
    played.do("insert", after=told - 1, action=start, reason="r")
    played.do("void", target=told, reason="r")
    played.do("publish")
    sent = "".join(write.chat(played.journal, "en", "minjun", 3))
    assert "Where your team stands" in sent and "Roland" not in sent


@pytest.mark.parametrize(
    "order", [{"actor": "x"}, {"type": ["x"]}, {"type": "perform", "activity": {}}]
)
def test_a_refusal_that_was_written_by_hand_can_always_be_told(order):
    played = War.at("night")
    causes = [{"code": "none_such"}, {"code": "not_enough", "params": {"character": [{}]}}]
    played.do("refuse_order", character="azure", order=order, causes=causes)
    played.do("publish")
    assert "not carried out" in "".join(write.scenes(played.journal, "en", ["azure"]))


def test_a_team_is_told_how_long_a_retreat_gives_it_and_why_its_servant_fell():
    played = War.at("night")
    played.fight(blows=[blow("crimson", "azure", 80)], command_spells=[spell("seoyeon", "retreat")])
    played.scene()
    played.scene()
    told = "".join(write.scenes(played.journal, "en", ["azure"]))
    assert "above 0 when scene 2 ends" in told and "not healed in time" in told
