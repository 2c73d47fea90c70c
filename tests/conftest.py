import pytest

pytest.register_assert_rewrite("tests.support")

from tests.support import scenarios  # noqa: E402
from tests.support.server import Server  # noqa: E402


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """One server for all the tests that only need campaigns of their own."""
    with Server(tmp_path_factory.mktemp("server") / "grail.db") as running:
        yield running


@pytest.fixture
def database(tmp_path):
    """An empty database, for a test that starts its own server."""
    return str(tmp_path / "grail.db")


@pytest.fixture
def gm(server):
    """The GM of a fresh copy of the sample war."""
    return server.create(scenarios.load("fuyuki.yaml"))
