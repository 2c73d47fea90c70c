import pytest

from tests.support.discord import Discord
from tests.support.discord.table import Bot, Table
from tests.support.server import Server


@pytest.fixture(scope="session")
def running_bot(tmp_path_factory):
    """One for all the tests that only need a war of their own."""
    with (
        Server(tmp_path_factory.mktemp("bot") / "grail.db") as server,
        Discord() as discord,
        Bot.against(discord, server) as bot,
    ):
        discord.rate_window = 0.2
        yield server, bot


@pytest.fixture
def new_table(running_bot):
    server, bot = running_bot
    yield lambda *campaign, **binding: Table(bot.discord, server, *campaign, **binding)
    breaches, bot.discord.breaches[:] = list(bot.discord.breaches), []
    assert not breaches and "Traceback" not in bot.output, bot.output


@pytest.fixture
def table(new_table):
    return new_table()
