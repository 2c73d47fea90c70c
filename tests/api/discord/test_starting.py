"""Starting and stopping, and a ledger that is away."""

import os
import pty
import re
import signal
import threading
import time

import httpx
import pytest

from tests.support.discord import Discord
from tests.support.discord.table import Bot, Table, war
from tests.support.server import ADMIN, Server, free_port


@pytest.fixture
def discord():
    with Discord() as running:
        running.rate_window = 0.2
        yield running


def failure(bot):
    assert bot.spawn().process.wait(60) == 1 and "Traceback" not in bot.output
    return bot.output


def test_what_keeps_it_from_starting_is_said_with_the_remedy(running_bot, discord, tmp_path):
    server, folder = running_bot[0], {"XDG_CONFIG_HOME": str(tmp_path)}
    player = server.create(war()).seat("seoyeon").token
    for token in ("a-mistyped-token", "토큰\nsecret"):
        said = failure(Bot.against(discord, server, GRAIL_DISCORD_TOKEN=token))
        assert "press Reset Token" in said and token[-6:] not in said
    assert "set GRAIL_DISCORD_TOKEN" in failure(
        Bot.against(discord, server, GRAIL_DISCORD_TOKEN="", **folder)
    )
    for token in ("", "unknown", player):
        assert "set GRAIL_TOKEN" in failure(Bot.against(discord, server, GRAIL_TOKEN=token))
    nowhere = Bot(discord, "discord", "--url", f"127.0.0.1:{free_port()}", GRAIL_TOKEN=ADMIN)
    assert "Start it with grail serve" in failure(nowhere)


def test_the_token_is_asked_for_once_and_forgotten_when_it_is_wrong(running_bot, discord, tmp_path):
    gm, saved = running_bot[0].create(war()), tmp_path / "grail-ledger/discord-token"
    settings = {
        "GRAIL_TOKEN": gm.token,
        "GRAIL_DISCORD_TOKEN": "",
        "XDG_CONFIG_HOME": str(tmp_path),
    }
    bot, (keyboard, terminal) = Bot.against(discord, gm.server, **settings), pty.openpty()
    bot.spawn(terminal).until("Paste the bot's token")
    while not saved.exists() and bot.process.poll() is None:  # hiding the echo drops what is typed
        os.write(keyboard, f" {discord.token}\n".encode())
        time.sleep(0.1)
    bot.until("type /gm bind")
    bot.kill()
    assert saved.stat().st_mode & 0o077 == 0
    with bot:
        hall = discord.channel("hall")
        assert "The Fuyuki War is now played" in discord.owner.command(hall, "gm bind").text
    discord.token = "one-that-was-reset"
    assert "Reset Token" in failure(bot) and not saved.exists()


def test_serve_runs_the_bot_and_outlives_it(discord, tmp_path):
    command = ("serve", "--discord", "--db", tmp_path / "grail.db", "--port", free_port())
    url = f"http://127.0.0.1:{command[-1]}"
    with httpx.Client(base_url=url, trust_env=False) as http:
        server = Server(tmp_path)
        server.http = http
        with Bot(discord, *command, GRAIL_ADMIN_TOKEN=ADMIN) as both:
            table = Table(discord, server)
            ann = table.seat("Ann", "Seoyeon")
            table.hand_in(ann, table.write(ann, "From the laptop"))
            assert table.held()["seoyeon"]["by"] == "Ann (Discord)"
            both.process.send_signal(signal.SIGINT)
            assert both.process.wait(30) == 0
        assert re.search(r"oauth2/authorize\?client_id=\d+", both.output)
        assert "does not answer" not in both.output

        wrong = Bot(discord, *command, GRAIL_ADMIN_TOKEN=ADMIN, GRAIL_DISCORD_TOKEN="wrong")
        try:
            wrong.spawn().until("The ledger goes on without the bot")
            assert "Reset Token" in wrong.output and table.held()
        finally:
            wrong.kill()


def test_a_ledger_that_is_away_is_waited_for(discord, tmp_path):
    with Server(tmp_path / "grail.db") as server, Bot.against(discord, server) as bot:
        table = Table(discord, server)
        ann = table.seat("Ann", "Seoyeon")
        form = ann.press(ann.command(table.channel, "orders"), "own words")
        server.stop()
        refusal = ann.submit(form, "A long plan").text
        assert "has to be running" in refusal and "A long plan" in refusal
        assert ann.suggest(table.channel, "why", "number") == []
        bot.until("The ledger does not answer")
        server.start()
        table.gm.act("publish", public_note="Back again")
        table.channel.until("Back again")

        # Slow work is deferred: the answer comes after the stand-in has stopped waiting for one.
        discord.answer_within = 2
        server.process.send_signal(signal.SIGSTOP)
        threading.Timer(2.2, server.process.send_signal, [signal.SIGCONT]).start()
        assert "Seoyeon" in ann.command(table.channel, "status").text
