import gc
import os
import sys

import pytest

pytest.register_assert_rewrite("tests.support", "tests.simulator")

from tests.support import postgres, scenarios, warm  # noqa: E402
from tests.support.server import PARENTS, SETTINGS, Server  # noqa: E402

DATABASES = ("sqlite", "postgres")
# These are slow, and are about what is shown, whichever database holds it.
ONE_DATABASE = (
    "tests/api/console/",
    "tests/api/cli/test_files.py",
    "tests/api/http/test_indistinguishable.py",
    "tests/api/test_reports.py",
    "tests/api/test_spell_cards.py",
)


def pytest_configure():
    gc.set_threshold(20_000)  # as the server does


def pytest_collection_finish():
    gc.freeze()  # or each full collection walks through all the tests again


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    items[:] = [
        item
        for item in items
        if not (item.nodeid.startswith(ONE_DATABASE) and "postgres" in item.name.partition("[")[2])
        or item.get_closest_marker("both_databases")
    ]


@pytest.fixture(scope="session", autouse=True)
def warm_starts():
    """Three by turns, so that one start after another has another hash seed, as for a user."""
    if sys.platform == "linux":  # elsewhere the system's libraries may not survive a fork
        PARENTS[:] = [warm.Parent(os.environ | SETTINGS) for _ in range(3)]
    yield
    while PARENTS:
        PARENTS.pop().close()


@pytest.fixture(scope="session")
def cluster():
    if not postgres.programs():
        stop = pytest.fail if os.environ.get("GRAIL_REQUIRE_ALL") else pytest.skip
        stop("PostgreSQL's server is not installed")
    with postgres.Cluster() as running:
        yield running


@pytest.fixture(scope="session")
def sqlite_server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("server") / "grail.db") as running:
        yield running


@pytest.fixture(scope="session")
def postgres_server(cluster):
    with Server(cluster.new_database(), "--workers", "2") as running:
        yield running


@pytest.fixture(scope="module", params=DATABASES)
def server(request):
    """One server on each database, for all the tests that only need campaigns of their own."""
    return request.getfixturevalue(f"{request.param}_server")


@pytest.fixture(params=DATABASES)
def database(request, tmp_path):
    """An empty database of each kind, for a test that starts its own server."""
    if request.param == "postgres":
        return request.getfixturevalue("cluster").new_database()
    return str(tmp_path / "grail.db")


@pytest.fixture
def gm(server):
    """The GM of a fresh copy of the sample war."""
    return server.create(scenarios.load("fuyuki.yaml"))
