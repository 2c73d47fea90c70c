import pytest

from tests.support.driver import battle, blow, cast, phantasm, release, spell

NIGHT = {"type": "start_scene", "phase": "night"}
SHEET = {
    "appearance": "Tall",
    "origin": "Goguryeo",
    "alignment": "lawful good",
    "skills": {"instinct": "C"},
    "dossier": {"encounter": ["one", "two", "three"], "lore": ["old"]},
    "phantasms": [phantasm("bow"), phantasm("charm", "passive_attack", "E")],
}


@pytest.fixture
def gm(server):
    return server.create(
        {"name": "w", "rules": "grail-cards", "actions": [*cast(crimson=SHEET), NIGHT]}
    )


def award(gm, character, amount=1, **fields):
    fields = {"account": "merit", "reason": "r"} | fields
    return gm.act("adjust", character=character, amount=amount, **fields)["seq"]


def test_a_player_sees_its_teams_balances_and_only_the_others_names(gm):
    characters = gm.seat("seoyeon").state()["characters"]
    assert characters["azure"] == gm.state()["characters"]["azure"]
    assert characters["crimson"] == {"name": "crimson", "status": "active"}


def test_nothing_shows_until_it_is_published_and_the_head_verifies_the_archive(gm):
    player, other = gm.seat("seoyeon"), gm.seat("minjun")
    before, unmoved = player.send("GET", "/state"), other.send("GET", "/state")
    award(gm, "azure")
    player.get("/state", 304, headers={"If-None-Match": before.headers["etag"]})
    head = gm.act("publish")["hash"]
    assert (player.state()["characters"]["azure"]["merit"], player.state()["head"]) == (1, head)
    assert player.events()[-1]["head"] == head
    after = other.send("GET", "/state")
    assert (after.text, after.headers["etag"]) == (unmoved.text, unmoved.headers["etag"])


@pytest.mark.parametrize(
    ("grade", "fields"),
    [
        (0, set()),
        (1, {"class", "appearance", "dossier"}),
        (2, {"class", "appearance", "dossier", "origin"}),
        (3, {"class", "appearance", "dossier", "origin", "alignment"}),
        (4, {"class", "appearance", "dossier", "origin", "alignment", "stats", "skills"}),
        (5, {"class", "appearance", "dossier", "origin", "alignment", "stats", "skills"}),
    ],
)
def test_intel_opens_a_sheet_grade_by_grade(gm, grade, fields):
    award(gm, "azure", grade, account="intel", subject="crimson", track="encounter")
    gm.act("publish")
    seen = gm.seat("seoyeon").get("/characters/crimson")
    assert seen.keys() - {"id", "name", "status"} == fields
    assert seen.get("dossier", {}).get("encounter", []) == ["one", "two", "three"][:grade]


def test_a_battle_shows_no_opponents_costs_and_a_release_only_its_title_to_the_rest(gm):
    uses = [release("crimson", "bow"), release("crimson", "charm")]
    costs = {"mana_spent": {"azure": 2, "crimson": 4}, "command_spells": [spell("minjun", "guard")]}
    gm.post("/actions", battle(phantasms=uses, blows=[blow("azure", "crimson", 5)], **costs))
    gm.act("publish")
    opponent, bystander = gm.seat("seoyeon"), gm.seat("elise")
    fight = opponent.events()[-2]
    assert fight["action"].keys() == {"type", "region", "turns", "sides", "blows", "mana_spent"}
    assert fight["action"]["mana_spent"] == {"azure": 2}
    assert {posting["character"] for posting in fight["postings"]} == {"azure"}
    assert opponent.get("/characters/crimson")["phantasms"] == [
        {"title": "bow title", "true_name": "bow name"}
    ]
    assert bystander.get("/characters/crimson")["phantasms"] == [{"title": "bow title"}]
    assert "action" not in bystander.events()[-2]


def test_a_new_partners_postings_open_with_its_balance(gm):
    award(gm, "violet", 3)
    for actor in ("seoyeon", "elise"):
        gm.act("dissolve_contract", actor=actor)
    gm.post("/actions", NIGHT)
    player, path = gm.seat("seoyeon"), "/characters/{}/accounts/merit"
    assert player.get(path.format("violet"), 404) == player.get(path.format("nobody"), 404)
    gm.act("form_contract", master="seoyeon", servant="violet")
    award(gm, "violet", 2)
    gm.act("publish")
    postings = player.get(path.format("violet"))["postings"]
    assert [(p["amount"], "action" in p) for p in postings] == [(3, False), (2, True)]
    player.get(path.format("azure"), 404)
    assert "merit" in player.state(scene=0)["characters"]["azure"]


def test_a_correction_reaches_only_those_whose_view_it_changes_and_only_once_published(gm):
    player, other = gm.seat("seoyeon"), gm.seat("minjun")
    seq = award(gm, "azure")
    gm.act("publish")
    cursor, unmoved = player.events()[-1]["id"], other.events()
    gm.act("void", target=seq, reason="r")
    assert player.events(after=cursor) == []
    gm.act("publish")
    assert [event.get("history_changed") for event in player.events(after=cursor)] == [True]
    assert player.state()["characters"]["azure"]["merit"] == 0
    assert other.events() == unmoved


def test_a_mistake_mended_before_its_publication_is_never_seen(gm):
    player = gm.seat("seoyeon")
    before = player.events()
    gm.act("void", target=award(gm, "azure"), reason="r")
    gm.act("publish")
    assert player.events() == before


def test_players_are_reassigned_rotated_and_removed(gm):
    player = gm.seat("seoyeon")
    assert (
        gm.post("/players", {"name": "x", "characters": ["minjon"]}, 422)["params"]["nearest"]
        == "minjun"
    )
    gm.patch(f"/players/{player.player}", {"characters": ["minjun"]})
    assert (
        "hp" in player.state()["characters"]["minjun"]
        and "hp" not in player.state()["characters"]["azure"]
    )
    renewed = gm.using(gm.post(f"/players/{player.player}/token")["token"])
    player.get("/state", 401)
    renewed.get("/state")
    gm.delete(f"/players/{player.player}")
    renewed.get("/state", 401)


def test_a_player_disputes_what_it_can_see_and_learns_the_outcome_when_it_is_published(gm):
    player, seq = gm.seat("seoyeon"), award(gm, "azure")
    gm.act("publish")
    player.post("/disputes", {"claim": "x", "target": seq}, 404)
    dispute = player.post("/disputes", {"claim": "It was 2", "target": player.events()[-2]["id"]})
    path = f"/disputes/{dispute['id']}"
    assert gm.get(path)["target"] == seq
    fix = gm.act("amend", target=seq, patch={"amount": 2}, reason="r")["seq"]
    gm.post(f"{path}/close", {"ruling": "Upheld", "corrections": [fix]}, 200)
    assert "after" not in player.get(path) and "Upheld" in player.get(f"{path}/page")
    gm.act("publish")
    assert player.get(path)["after"]["postings"][0]["amount"] == 2
    gm.seat("minjun").get(path, 404)
