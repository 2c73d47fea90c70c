"""Random tables on a real service. For a long run: GRAIL_SEEDS=100-199 pytest tests/simulator"""

import os
from collections import Counter

import pytest

from tests.simulator.table import Table
from tests.support.hosting import kill
from tests.support.server import Client, Server

FIRST, _, LAST = os.environ.get("GRAIL_SEEDS", "0-1").partition("-")
RULE_SETS = ("grail-cards", "grail-dice", "gensou-engi")
ROUNDS, STEPS = 2, 70


@pytest.mark.parametrize("seed", range(int(FIRST), int(LAST or FIRST) + 1))
def test_a_war_reopens_as_it_was_and_each_difference_is_whole(seed, request, tmp_path):
    on_postgres = seed % 10 == 1
    database = request.getfixturevalue("cluster").new_database() if on_postgres else tmp_path / "db"
    with Server(database) as server:
        tables = [Table(server, seed, rules) for rules in RULE_SETS]
        for _ in range(ROUNDS):
            for table in tables:
                for _ in range(STEPS):
                    table.step()
            before = [table.everything() for table in tables]
            kill(server)
            server.restart()
            assert [table.everything() for table in tables] == before
        for table in tables:
            archive = table.gm.get("/archive").encode()
            founded = server.operator.post("/imports", content=archive)
            copy = Client(server, founded["gm_token"], f"/v1/campaigns/{founded['id']}")
            assert copy.events(limit=1000) == table.gm.events(limit=1000)
    accepted = sum((table.accepted for table in tables), Counter())
    # A war whose set-up is voided early has no battle, which the usual seeds do not run into.
    due = {"action", "extreme", "change_rules", "amend", "void", *["battle"] * (seed < 2)}
    assert due <= accepted.keys()
