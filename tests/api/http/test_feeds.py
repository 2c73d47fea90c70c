import json
import subprocess
import sys
from ipaddress import ip_address
from itertools import takewhile

import pytest
from standardwebhooks import Webhook

from api.service.webhooks import discord
from api.service.webhooks.messages import Pace
from api.service.webhooks.targets import is_public
from tests.support import scenarios
from tests.support.receiver import Receiver
from tests.support.server import ROOT, Server


def backlog(frames):
    return list(takewhile(bool, frames))


@pytest.mark.parametrize("viewer", ["gm", "player"])
def test_a_stream_is_the_paged_feed_and_resumes_without_gap_or_repeat(gm, viewer):
    client = gm if viewer == "gm" else gm.seat("seoyeon")
    with client.stream() as frames:
        events = backlog(frames)
    cursors = [event.pop("cursor") for event in events]
    assert events == client.events(limit=4)
    with client.stream(headers={"Last-Event-ID": cursors[9]}) as frames:
        assert [event["cursor"] for event in backlog(frames)] == cursors[10:]
        gm.act("void", target=58, reason="r")
        gm.act("publish")
        assert next(frames)["history_changed"]
    client.get("/events", 400, after="e" + "0" * 32)


def test_revoking_a_token_closes_its_stream(gm):
    player = gm.seat("seoyeon")
    with player.stream() as frames:
        backlog(frames)
        gm.post(f"/players/{player.player}/token")
        assert list(frames) == []


def test_the_example_bot_relays_and_follows_through_a_dropped_connection(database):
    with Server(database) as server:
        gm = server.create(scenarios.load("fuyuki.yaml"))
        gm.seat("도윤")
        token = gm.post("/tokens", {"name": "bot", "players": ["도윤"]})["token"]
        gm.act("publish", public_note="Before")
        command = [
            sys.executable,
            "-Xutf8",
            ROOT / "docs/examples/relay_bot.py",
            server.url + gm.base,
            token,
        ]
        with subprocess.Popen(
            [*command, "도윤", "숨는다"], stdout=subprocess.PIPE, encoding="utf-8"
        ) as bot:
            try:
                assert "Before\n" in iter(bot.stdout.readline, "")
                server.restart()
                gm.act("end_campaign", public_note="After")
                assert bot.communicate(timeout=60)[0] == "After\n"
            finally:
                bot.kill()
        assert gm.get("/scenes/8/declarations")["declarations"][0]["text"] == "숨는다"


def test_a_webhook_is_signed_retried_with_one_id_and_survives_a_restart(database):
    with Server(database, "--allow-private-webhooks") as server, Receiver() as receiver:
        gm = server.create(scenarios.load("fuyuki.yaml"))
        secret = gm.post("/webhooks", {"url": receiver.url, "audience": "public"})["secret"]
        gm.act("publish", public_note="one")
        first = Webhook(secret).verify((delivery := receiver.next()).body, delivery.headers)
        assert first["data"] == gm.events(as_="public")[-1]

        receiver.usual = 500
        gm.act("publish", public_note="two")
        gm.act("publish", public_note="three")
        failed = [receiver.next(), receiver.next()]
        assert gm.get("/webhooks")["webhooks"][0]["failure"] == "500"
        assert "secret-path" not in server.output
        server.stop()
        receiver.usual = 204
        server.start()
        *again, last = receiver.until("three")
        assert len({d.headers["webhook-id"] for d in failed + again}) == 1
        assert (again[-1].status, b"two" in again[-1].body) == (204, True)
        assert last.headers["webhook-id"] != again[0].headers["webhook-id"]


def test_discord_gets_short_messages_without_mentions_and_its_pause(database):
    with (
        Server(database, "--allow-private-webhooks") as server,
        Receiver((429, {"Retry-After": "1.5"})) as receiver,
    ):
        gm = server.create(scenarios.load("fuyuki.yaml"))
        gm.post("/webhooks", {"url": receiver.url, "audience": "public", "format": "discord"})
        gm.act("publish", public_note="@everyone " + "😀" * 1500 + " END")
        limited, *deliveries = receiver.until("END")
        assert deliveries[0].at - limited.at > 1.4
        messages = [json.loads(delivery.body) for delivery in deliveries]
        assert "".join(message["content"] for message in messages).count("😀") == 1500
        for message in messages:
            assert len(message["content"].encode("utf-16-le")) <= 2 * 2000
            assert message["allowed_mentions"] == {"parse": []}


def test_discords_pace_is_five_in_two_seconds_and_thirty_a_minute():
    pace, now, times = Pace(discord.RATES), 0.0, []
    for _ in range(31):
        times.append(now := now + pace.wait(now))
        pace.sent(now, 0)
    assert (times[4], times[5], times[29], times[30]) == (0, 2, 10, 60)


def test_a_target_on_this_machine_is_refused_unless_the_operator_allows_it(gm):
    with Receiver() as receiver:
        for host in ("127.0.0.1", "localhost", "2130706433", "[::ffff:127.0.0.1]"):
            hook = {"url": f"http://{host}:{receiver.port}/", "audience": "gm"}
            assert gm.post("/webhooks", hook, 422)["code"] == "private_target"
    assert gm.post("/webhooks", {"url": "no address", "audience": "gm"}, 400)["code"] == "bad_url"


def test_only_global_addresses_count_as_public():
    """A pure function: nothing is connected to."""
    private = (
        "10.0.0.1",
        "169.254.0.1",
        "100.64.0.1",
        "224.0.0.1",
        "fd00::1",
        "::1",
        "64:ff9b::a00:1",
    )
    assert [address for address in private if is_public(ip_address(address))] == []
    assert is_public(ip_address("1.2.3.4"))
