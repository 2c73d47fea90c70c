import os

import pytest

pytest.register_assert_rewrite("tests.support", "tests.simulator")

from tests.support import postgres, scenarios  # noqa: E402
from tests.support.server import Server  # noqa: E402

DATABASES = ("sqlite", "postgres")


@pytest.fixture(scope="session")
def cluster():
    if not postgres.programs():
        stop = pytest.fail if os.environ.get("GRAIL_REQUIRE_ALL") else pytest.skip
        stop("PostgreSQL's server is not installed")
    with postgres.Cluster() as running:
        yield running


def new_database(request, folder):
    if request.param == "postgres":
        return request.getfixturevalue("cluster").new_database()
    return str(folder / "grail.db")


@pytest.fixture(scope="session", params=DATABASES)
def server(request, tmp_path_factory):
    """One server on each database, for all the tests that only need campaigns of their own."""
    workers = ("--workers", "2") if request.param == "postgres" else ()
    with Server(new_database(request, tmp_path_factory.mktemp("server")), *workers) as running:
        yield running


@pytest.fixture(params=DATABASES)
def database(request, tmp_path):
    """An empty database of each kind, for a test that starts its own server."""
    return new_database(request, tmp_path)


@pytest.fixture
def gm(server):
    """The GM of a fresh copy of the sample war."""
    return server.create(scenarios.load("fuyuki.yaml"))
