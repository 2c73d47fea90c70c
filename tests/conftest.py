import os

import pytest

pytest.register_assert_rewrite("tests.support", "tests.simulator")

from tests.support import postgres, scenarios  # noqa: E402
from tests.support.server import Server  # noqa: E402

DATABASES = ("sqlite", "postgres")
# These are slow, and are about what is shown, whichever database holds it.
ONE_DATABASE = (
    "tests/api/console/",
    "tests/api/cli/test_files.py",
    "tests/api/http/test_indistinguishable.py",
    "tests/api/test_reports.py",
    "tests/api/test_spell_cards.py",
)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    items[:] = [
        item
        for item in items
        if not (item.nodeid.startswith(ONE_DATABASE) and "postgres" in item.name.partition("[")[2])
        or item.get_closest_marker("both_databases")
    ]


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
