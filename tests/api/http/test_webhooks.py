"""Whose secrets a webhook may get, and what Discord asks of it."""

import json
import re

import httpx
import pytest

from api.service.webhooks import discord
from api.texts.markup import Paragraph, split
from tests.support.hosting import WAR, wait_until
from tests.support.receiver import Receiver
from tests.support.server import Server


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    with Server(
        tmp_path_factory.mktemp("hooks") / "grail.db", "--allow-private-webhooks"
    ) as server:
        yield server


@pytest.fixture
def gm(service):
    return service.create(WAR | {"auto_publish": True})


def hook(gm, receiver, audience="public", **fields):
    return gm.post("/webhooks", {"url": receiver.url, "audience": audience, **fields})["id"]


def status(gm, webhook, **params):
    return next(w for w in gm.get("/webhooks", **params)["webhooks"] if w["id"] == webhook)


def tell(gm, text):
    gm.act("disclose", to=["seoyeon"], text=text, public_note="Something happened")


@pytest.mark.parametrize("ending", ["new link", "revoked player", "revoked co-GM"])
def test_secrets_stop_with_the_token_that_they_rested_on(gm, ending):
    player, helper = gm.seat("seoyeon"), gm.post("/tokens", {"name": "helper"})
    with Receiver() as old, Receiver() as witness:
        adder = gm.using(helper["token"])
        private = hook(adder, old, "gm" if ending == "revoked co-GM" else "seoyeon")
        hook(adder, witness)
        tell(gm, "for the first")
        old.until("for the first")
        if ending == "new link":
            gm.post(f"/players/{player.player}/token")
        else:
            gm.delete(f"/tokens/{player.player if ending == 'revoked player' else helper['id']}")
        tell(gm, "for the second")
        gm.act("publish", public_note="the end")
        witness.until("the end")
        assert old.received.empty()
    assert status(gm, private)["stopped"] and "add a new one" in status(gm, private)["reason"]


def test_a_retry_does_not_carry_what_is_no_longer_the_players(gm):
    player = gm.seat("seoyeon")
    with Receiver((500, {"Retry-After": "1"})) as receiver:
        hook(gm, receiver, "seoyeon")
        tell(gm, "a secret")
        receiver.until("a secret")
        gm.patch(f"/players/{player.player}", {"characters": ["minjun"]})
        assert b"a secret" not in receiver.next().body


def test_no_cookie_is_kept_and_only_the_gm_gets_the_time_of_an_entry(service):
    gm = service.create(WAR)
    with Receiver((200, {"Set-Cookie": "session=theirs"})) as public, Receiver() as own:
        hook(gm, public), hook(gm, own, "gm")
        tell(gm, "early")
        gm.act("publish", public_note="late")
        deliveries = public.until("late")
        recorded = [event["recorded_at"] for event in gm.events()[-2:]]
        assert json.loads(own.next().body)["timestamp"] == recorded[0]
    assert json.loads(deliveries[0].body)["timestamp"] >= recorded[1] > recorded[0]
    assert "cookie" not in map(str.lower, deliveries[1].headers)


def test_a_message_that_discord_refuses_does_not_block_the_next(gm):
    blocked = json.dumps({"code": 200000, "message": "Blocked by AutoMod"}).encode()
    with Receiver((400, {}, blocked)) as receiver:
        receiver.url += "?thread_id=7"
        webhook = hook(gm, receiver, format="discord")
        gm.act("publish", public_note="rude")
        gm.act("publish", public_note="polite")
        deliveries = receiver.until("polite")
    assert [delivery.status for delivery in deliveries] == [400, 204]
    assert deliveries[0].path.endswith("?thread_id=7&wait=true")
    agent = httpx.Headers(deliveries[0].headers)["user-agent"]
    assert re.fullmatch(r"DiscordBot \(https://\S+, [\d.]+\)", agent)
    shown = status(gm, webhook, lang="ko")
    assert (shown["skipped"], shown["stopped"]) == (1, False) and "AutoMod가" in shown["reason"]


@pytest.mark.parametrize("answer", [401, 404])
def test_a_webhook_that_discord_has_deleted_is_left_alone_for_good(database, answer):
    with Server(database, "--allow-private-webhooks") as server, Receiver() as receiver:
        gm, receiver.usual = server.create(WAR), answer
        webhook = hook(gm, receiver, format="discord")
        gm.act("publish", public_note="one")
        receiver.next()
        wait_until(lambda: status(gm, webhook)["stopped"])
        server.restart()
        with Receiver() as witness:
            hook(gm, witness)
            gm.act("publish", public_note="two")
            witness.until("two")
        assert receiver.received.empty() and "deleted" in status(gm, webhook)["reason"]


def test_a_bots_400_is_retried_as_ever(gm):
    with Receiver((400, {})) as receiver:
        hook(gm, receiver)
        gm.act("publish", public_note="one")
        assert [b"one" in receiver.next().body for _ in range(2)] == [True, True]


def test_discords_addresses_are_told_from_others():
    """A pure function: nothing is connected to."""
    path = "/api/webhooks/1/abc"
    for host in ("discord.com", "discordapp.com", "ptb.discord.com"):
        assert discord.is_address(httpx.URL(f"https://{host}{path}?thread_id=2"))
    for url in (f"https://discord.com.example{path}", "https://discord.com/channels/1/2"):
        assert not discord.is_address(httpx.URL(url))


@pytest.mark.parametrize(
    ("text", "sent"),
    [
        ("See https://a.example/x_y_?a=1&b=~2#c.", "See <https://a.example/x_y_?a=1&b=~2#c>."),
        ("https://a.example/Fate_(성배) *", "<https://a.example/Fate_(성배)> \\*"),
        ("[safe](https://a.example)", "\\[safe\\](<https://a.example>)"),
        ("https://a.example><b>", "<https://a.example>\\>\\<b\\>"),
    ],
)
def test_a_link_stays_whole_and_the_rest_stays_text(text, sent):
    assert split([Paragraph(text)], "markdown") == [sent]


def test_a_long_text_is_not_cut_within_a_link():
    link = "https://a.example/" + "x_" * 30 + "x"
    parts = split([Paragraph("가" * 70 + link + " " + "나" * 70)], "markdown", 100)
    assert any(f"<{link}>" in part for part in parts) and max(map(len, parts)) <= 100
