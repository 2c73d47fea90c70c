"""The stand-in works with real discord.py, and refuses what Discord refuses."""

import asyncio
import os
import subprocess
import sys

import aiohttp
import httpx
import pytest

from tests.support.discord import Discord
from tests.support.discord.interactions import AUTOCOMPLETE, COMMAND, SUBMISSION, Interaction
from tests.support.server import ROOT


@pytest.fixture(scope="module")
def running():
    with Discord() as discord:
        discord.channel("there before the bot")
        toy = subprocess.Popen(
            [sys.executable, "-m", "tests.support.discord.toy", discord.token],
            cwd=ROOT,
            env=os.environ | discord.environment,
        )
        try:
            discord.until_ready()
            with httpx.Client(base_url=f"{discord.url}/api/v10", trust_env=False) as discord.http:
                discord.http.headers["Authorization"] = f"Bot {discord.token}"
                yield discord
        finally:
            toy.kill()
            toy.wait()


@pytest.fixture
def discord(running):
    running.breaches.clear()
    yield running
    assert not running.breaches


@pytest.fixture
def hall(discord):
    return discord.channel("hall")


@pytest.fixture
def ann(discord):
    return discord.member("Ann", locale="ko")


def contents(channel):
    return [message.content for message in channel.messages]


def test_a_command_its_menu_its_button_and_its_modal(discord, hall, ann):
    assert ann.suggest(hall, "gm seat", "number", "7") == [("No. 7", 7)]
    answer = ann.command(hall, "gm seat", member=discord.member("Bob"), number=7)
    answer.until("second")
    assert answer.text == "Bob 7\nsecond" and not hall.messages
    assert answer.message.buttons == ["Write a note"]
    assert answer.message.menus == {"Colours": ["red", "blue"]}
    before = answer.message.copy()
    assert ann.choose(answer, "Col", "red", "blue").text == "r+b"
    asked = ann.press(before, "note")
    assert asked.modal.value == "draft"
    assert ann.submit(asked, "final").message.buttons == []
    assert (before.content, answer.messages[0].content) == ("Bob 7", "final")
    for text in ("No. 7", "Bob 7", "blue", "r+b", "draft", "final"):
        assert {shown.readers for shown in discord.messages if text in shown.raw_text} == {ann}


def test_the_bot_learns_where_it_was_asked(discord, hall, ann):
    hall.deny("send_messages")
    assert ann.command(discord.channel("aside", thread_of=hall), "where").text == (
        f"ko {hall.id} False"
    )
    assert ann.command(discord.channel("far", guild="Far"), "where").text == "ko None True"
    assert ann.command(ann.dm, "where").message is ann.dm.until("ko None True")


def test_a_dropped_connection_is_resumed_or_begun_again(discord, hall, ann):
    discord.drop()
    assert ann.command(hall, "where").text
    assert (discord.sign_ins, discord.resumes) == (1, 1)
    discord.drop(resumable=False)
    discord.until_ready(sign_ins=2)
    assert ann.command(hall, "where").text and discord.resumes == 1


def test_discord_py_keeps_to_the_pace_and_outwaits_a_429(discord, hall, ann, monkeypatch):
    monkeypatch.setattr(discord, "rate_window", 0.2)
    before = discord.throttled
    discord.throttle(0.05)
    assert ann.command(hall, "post", text="@everyone", times=7).text == "sent"
    assert [message.pings for message in hall.messages] == [[]] * 7
    assert discord.throttled == before + 1


def test_a_nonce_drops_repeats_until_it_is_forgotten(discord, hall, ann):
    ann.command(hall, "post", text="once", nonce="n", times=2)
    discord.forget_nonces()
    ann.command(hall, "post", text="again", nonce="n")
    assert contents(hall) == ["once", "again"]


def test_history_comes_in_pages(hall, ann):
    said = [hall.say(ann, str(number)) for number in range(120)]
    answer = ann.command(hall, "history", after=str(said[4].id))
    assert answer.text.split()[1:] == contents(hall)[5:]
    hall.deny("read_message_history")
    assert ann.command(hall, "history", after="1").text == "read"


def test_a_message_can_be_kept_out(hall, ann):
    assert ann.command(hall, "post", text="psst", dm=True).text == "sent"
    assert ann.dm.until("psst").readers is ann
    ann.dms_open = False
    assert ann.command(hall, "post", text="psst", dm=True).text == "403 50007"
    hall.blocked_words.add("rude")
    assert ann.command(hall, "post", text="Rude").text == "400 200000"
    hall.deny("send_messages")
    assert ann.command(hall, "post", text="hello").text == "403 50013"
    hall.deny("view_channel")
    assert ann.command(hall, "post", text="hello").text == "403 50001"


# discord.py would not send most of what follows, so these speak HTTP themselves.


def send(channel, timeout=20, **body):
    return channel.discord.http.post(f"/channels/{channel.id}/messages", json=body, timeout=timeout)


def answer(asked, kind, **data):
    path = f"/interactions/{asked.id}/{asked.token}/callback"
    return asked.discord.http.post(path, json={"type": kind, "data": data})


def follow_up(asked, **body):
    return asked.discord.http.post(f"/webhooks/1/{asked.token}", json=body)


def breached(discord, response, rule, code=50035):
    assert response.is_client_error and response.json()["code"] == code
    assert rule in discord.breaches.pop()


def rows(*each):
    return {"components": [{"type": 1, "components": row} for row in each]}


def button(custom_id="b", label="B"):
    return {"type": 2, "style": 1, "custom_id": str(custom_id), "label": label}


def menu(count=1, option=None, **more):
    options = [{"label": "L", "value": str(n)} | (option or {}) for n in range(count)]
    return {"type": 3, "custom_id": "m", "options": options, **more}


def modal(count=1, title="T", **more):
    fields = [[{"type": 4, "custom_id": str(n), "label": "L"} | more] for n in range(count)]
    return {"custom_id": "m", "title": title, **rows(*fields)}


def part(name="a", **more):
    return {"type": 3, "name": name, "description": "D", **more}


def choices(count=1, name="N", value="v"):
    return [{"name": name, "value": value}] * count


MESSAGES = [
    ("content", 1000, lambda n: {"content": "🏆" * n}),
    ("nonce", 25, lambda n: {"content": "x", "nonce": "n" * n}),
    ("rows", 5, lambda n: rows(*([button(i)] for i in range(n)))),
    ("in a row", 5, lambda n: rows([button(i) for i in range(n)])),
    ("alone", 0, lambda n: rows([menu()] + [button()] * n)),
    ("button label", 80, lambda n: rows([button(label="x" * n)])),
    ("custom_id", 100, lambda n: rows([button("x" * n)])),
    ("custom_id repeats", 1, lambda n: rows(*[[button()]] * n)),
    ("options", 25, lambda n: rows([menu(n)])),
    ("options", 0, lambda n: rows([menu(1 - n)])),
    ("value repeats", 1, lambda n: rows([menu(n, {"value": "v"})])),
    ("option label", 100, lambda n: rows([menu(1, {"label": "x" * n})])),
    ("option value", 100, lambda n: rows([menu(1, {"value": "x" * n})])),
    ("option description", 100, lambda n: rows([menu(1, {"description": "x" * n})])),
    ("placeholder", 150, lambda n: rows([menu(placeholder="x" * n)])),
    ("max_values", 2, lambda n: rows([menu(2, max_values=n)])),
    ("min_values", 1, lambda n: rows([menu(2, min_values=n)])),
    ("default", 1, lambda n: rows([menu(n, {"default": True})])),
]
ANSWERS = [
    ("title", 45, lambda n: modal(title="x" * n)),
    ("label", 45, lambda n: modal(label="x" * n)),
    ("modal components", 5, modal),
    ("input value", 4000, lambda n: modal(value="x" * n)),
    ("max_length", 4000, lambda n: modal(max_length=n)),
    ("choices", 25, lambda n: {"choices": choices(n)}),
    ("choice name", 100, lambda n: {"choices": choices(name="x" * n)}),
    ("choice value", 100, lambda n: {"choices": choices(value="x" * n)}),
]
OPTIONS = [
    ("name", 32, lambda n: [part("x" * n)]),
    ("name", 0, lambda n: [part("a" + "A" * n)]),
    ("name", 0, lambda n: [part(name_localizations={"ko": "성배" + " " * n + "전쟁"})]),
    ("repeats", 1, lambda n: [part(f"o{i}", name_localizations={"ja": "席"}) for i in range(n)]),
    ("description", 100, lambda n: [part(description_localizations={"ko": "가" * n})]),
    ("options", 25, lambda n: [part(f"o{i}") for i in range(n)]),
    ("choices", 25, lambda n: [part(choices=choices(n))]),
    ("required", 0, lambda n: [part(), part("b", required=bool(n))]),
    ("characters", 3, lambda n: [part(f"o{i}", choices=choices(25, "x" * 99)) for i in range(n)]),
]


@pytest.mark.parametrize(("rule", "most", "body"), MESSAGES)
def test_the_limits_of_a_message(discord, hall, rule, most, body):
    breached(discord, send(hall, **body(most + 1)), rule)
    assert send(hall, **body(most)).is_success and len(hall.messages) == 1


@pytest.mark.parametrize(("rule", "most", "body"), ANSWERS)
def test_the_limits_of_modals_and_suggestions(discord, hall, ann, rule, most, body):
    kind, reply = (AUTOCOMPLETE, 8) if "choice" in rule else (COMMAND, 9)
    asked = Interaction(ann, hall, kind, {"options": [part(focused=True)]})
    breached(discord, answer(asked, reply, **body(most + 1)), rule)
    assert answer(asked, reply, **body(most)).is_success


@pytest.mark.parametrize(("rule", "most", "options"), OPTIONS)
def test_the_limits_of_commands(discord, monkeypatch, rule, most, options):
    def sync(n):
        return discord.http.put("/applications/1/commands", json=[part(type=1, options=options(n))])

    monkeypatch.setattr(discord, "commands", [])
    breached(discord, sync(most + 1), rule)
    assert sync(most).is_success


def test_answers_come_in_order_and_in_time(discord, hall, ann):
    asked = Interaction(ann, hall, SUBMISSION, {})
    breached(discord, follow_up(asked, content="early"), "Unknown Webhook", 10015)
    breached(discord, answer(asked, 9, **modal()), "cannot answer")
    breached(discord, answer(asked, 7, content="x"), "no message")
    breached(discord, answer(asked, 4, content=" "), "empty", 50006)
    assert answer(asked, 4, content="first").is_success
    breached(discord, answer(asked, 4, content="second"), "already", 40060)
    asked.began -= 15 * 60
    breached(discord, follow_up(asked, content="late"), "Token", 50027)
    slow = Interaction(ann, hall, COMMAND, {})
    slow.began -= 3
    breached(discord, answer(slow, 5), "Unknown interaction", 10062)


def test_a_public_answer_cannot_turn_ephemeral(discord, hall, ann):
    asked = Interaction(ann, hall, COMMAND, {})
    answer(asked, 5)
    follow_up(asked, content="secret", flags=64)
    assert contents(hall) == ["secret"] and "ephemeral" in discord.breaches.pop()


def test_mentions_ping_unless_they_are_turned_off(hall):
    for allowed in (None, {"parse": ["everyone"], "users": [1]}):
        send(hall, content="@here <@1> <@2> <@&1>", allowed_mentions=allowed)
    pings = [message.pings for message in hall.messages]
    assert pings == [["@here", "<@1>", "<@2>", "<@&1>"], ["@here", "<@1>"]]


def test_the_sixth_message_must_wait(hall):
    assert [send(hall, content="x").status_code for _ in range(6)] == [200] * 5 + [429]


def test_a_hung_message_is_stored(discord, hall):
    discord.hang_next_message()
    with pytest.raises(httpx.ReadTimeout):
        send(hall, timeout=httpx.Timeout(20, read=0.1), content="lost")
    hall.until("lost")


def test_a_wrong_token_and_privileged_intents_are_turned_away(discord):
    async def identify(token, intents):
        async with aiohttp.ClientSession() as client, client.ws_connect(discord.url) as socket:
            await socket.receive()
            await socket.send_json({"op": 2, "d": {"token": token, "intents": intents}})
            return (await socket.receive()).data

    assert discord.http.get("/users/@me", headers={"Authorization": "Bot no"}).status_code == 401
    assert in_thread(discord, identify("no", 1)) == 4004
    assert in_thread(discord, identify(discord.token, 1 << 15)) == 4014
    assert "intents" in discord.breaches.pop()


def in_thread(discord, coroutine):
    """Playwright may have left a loop running in this one."""
    return asyncio.run_coroutine_threadsafe(coroutine, discord.loop).result(20)


def test_the_launcher_will_not_run_without_a_stand_in(monkeypatch):
    monkeypatch.delenv("DISCORD_STAND_IN", raising=False)
    command = [sys.executable, "-m", "tests.support.discord.launch", "--help"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=60)
    assert done.returncode == 1 and "DISCORD_STAND_IN" in done.stderr
