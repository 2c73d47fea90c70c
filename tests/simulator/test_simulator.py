"""Random tables on a real service. For a long run: GRAIL_SEEDS=100-199 pytest tests/simulator"""

import os
from collections import Counter

import pytest

from tests.simulator.table import HouseTable, Table
from tests.support.hosting import kill
from tests.support.server import Client, Server

FIRST, _, LAST = os.environ.get("GRAIL_SEEDS", "0-1").partition("-")
SEEDS = range(int(FIRST), int(LAST or FIRST) + 1)
RULE_SETS = ("grail-cards", "grail-dice", "gensou-engi")


def play(server, tables, rounds, steps):
    """After each round the server is killed. Returns how much of each kind was accepted."""
    for _ in range(rounds):
        for table in tables:
            for _ in range(steps):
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
    return sum((table.accepted for table in tables), Counter())


@pytest.mark.parametrize("seed", SEEDS)
def test_a_war_reopens_as_it_was_and_each_difference_is_whole(seed, request, tmp_path):
    on_postgres = seed % 10 == 1
    database = request.getfixturevalue("cluster").new_database() if on_postgres else tmp_path / "db"
    with Server(database) as server:
        accepted = play(server, [Table(server, seed, rules) for rules in RULE_SETS], 2, 70)
    # A war whose set-up is voided early has no battle, which the usual seeds do not run into.
    due = {"action", "extreme", "change_rules", "amend", "void", *["battle"] * (seed < 2)}
    assert due <= accepted.keys()


@pytest.mark.parametrize("seed", SEEDS)
def test_and_so_under_generated_house_rules(seed, tmp_path):
    rule_sets = (("grail-complete", "grail-dice", "grail-cards")[seed % 3], "gensou-engi")
    with Server(tmp_path / "db") as server:
        tables = [HouseTable(server, seed, rules) for rules in rule_sets]
        accepted = play(server, tables, 1, 80)
    fired = sum((table.fired for table in tables), Counter())
    assert accepted["house rules added"]
    if seed < 2:  # another seed's rules may never come into play
        assert {"house rules revised", "perform", "mark", "activity ordered"} <= accepted.keys()
        assert "posted by house" in fired and fired.keys() & {"told", "drew", "house_failed"}
