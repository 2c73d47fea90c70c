"""Renaming and shelving a campaign, and the warnings about who plays whom."""

import pytest

from api.service import addresses
from domain.refusals import MalformedError
from tests.support import scenarios
from tests.support.server import Server, grail


def listed(server, gm):
    return next(c for c in server.operator.get("/campaigns")["campaigns"] if c["id"] == gm.id)


def test_a_new_name_shows_wherever_the_old_one_did(server, gm):
    player, old = gm.seat("seoyeon"), gm.get("")["name"]
    assert gm.patch("", {"name": " 제6차 성배전쟁 "})["name"] == "제6차 성배전쟁"
    assert player.get("")["name"] == listed(server, gm)["name"] == "제6차 성배전쟁"
    for text in (player.get("/chronicle"), gm.get("/ending")):
        assert "제6차 성배전쟁" in text["parts"][0] and old not in text["parts"][0]
    assert player.patch("", {"name": "Mine"}, 403)["code"] == "not_gm"
    assert gm.patch("", {"name": "  "}, 400)["pointer"] == "/name"


def test_a_shelved_campaign_is_marked_and_can_still_be_played(server, gm):
    name = gm.get("")["name"]
    gm.patch("", {"shelved": True})
    assert (listed(server, gm)["shelved"], listed(server, gm)["name"]) == (True, name)
    gm.act("add_region", id="attic")
    assert "shelved" not in gm.patch("", {"shelved": False}) | listed(server, gm)


def test_the_name_and_the_shelf_outlast_a_restart(tmp_path):
    with Server(database := tmp_path / "grail.db") as server:
        gm = server.create(scenarios.load("fuyuki.yaml"))
        gm.patch("", {"name": "Renamed", "shelved": True})
        server.restart()
        assert (gm.get("")["name"], gm.get("")["shelved"]) == ("Renamed", True)
    assert grail("export", "Renamed", "--db", database, "--out", tmp_path / "a").returncode == 0


def test_sharing_a_character_or_holding_rivals_is_warned_of(gm):
    assert "warnings" not in gm.post("/players", {"name": "A", "characters": ["seoyeon", "azure"]})
    second = gm.post("/players", {"name": "B", "characters": ["azure"]})
    (shared,) = second["warnings"]
    assert "several players (A, B)" in shared
    assert [player["warnings"] for player in gm.get("/players")["players"]] == [[shared]] * 2
    changed = gm.patch(f"/players/{second['id']}", {"characters": ["minjun", "violet"]})
    assert [line.partition(" (")[0] for line in changed["warnings"]] == ["B holds rivals"]


@pytest.mark.parametrize(
    ("typed", "origin", "reach"),
    [
        (" https://Wars.example.org/ ", "https://wars.example.org", "anywhere"),
        ("abc.example.org", "https://abc.example.org", "anywhere"),
        ("192.168.0.7:8000", "http://192.168.0.7:8000", "network"),
        ("http://desk.local:8000", "http://desk.local:8000", "network"),
        ("localhost:8000", "http://localhost:8000", "machine"),
        ("http://[::1]:8000", "http://[::1]:8000", "machine"),
        ("http://0.0.0.0:8000", "http://0.0.0.0:8000", "machine"),
    ],
)
def test_an_address_is_tidied_and_its_reach_is_told(typed, origin, reach):
    assert (addresses.origin(typed), addresses.reach(origin)) == (origin, reach)


@pytest.mark.parametrize(
    "typed",
    [
        *("my computer", "ftp://example.org", "https://", "https://example.org/war", "a" * 300),
        *("https://example.org?a=1", "https://me:pw@example.org", "example.org:99999", "a<b>.org"),
    ],
)
def test_what_is_no_address_is_refused(typed):
    with pytest.raises(MalformedError) as refused:
        addresses.origin(typed)
    assert refused.value.refusals[0].code == "bad_address"
