"""A story's actions through the server: orders, twin wars, the past, and the console's form."""

import pytest

from tests.support.browsing import console, forms_of
from tests.support.driver import cast, master, servant

NIGHT = {"type": "start_scene", "phase": "night"}
PUBLISH = {"type": "publish"}


def war(server, *actions, **changes):
    setup = cast(seoyeon={"groups": ["church"]}, **changes)
    played = [*setup, NIGHT, *actions, PUBLISH]
    return server.create({"name": "Story", "rules": "grail-cards", "actions": played})


def grant(character, account, amount):
    fields = {"character": character, "account": account, "amount": amount}
    return {"type": "adjust", "reason": "r", **fields}


def gift(actor, to, amount=1, item=None):
    what = {"account": "items", "item": item} if item else {"account": "funds"}
    return {"type": "give", "actor": actor, "to": to, "amount": amount, **what}


def order(client, character, *actions, expect=200):
    return client.put(f"/scenes/1/declarations/{character}", {"actions": list(actions)}, expect)


def test_gifts_are_drafted_so_that_they_can_be_passed_on_and_spent(server):
    gm = war(server, grant("elise", "funds", 2), grant("elise", "merit", 2))
    buy = {"type": "buy_item", "item": "guard_charm"}
    gm.act("adjust", character="minjun", account="merit", amount=2, reason="r")
    for key, actions in {
        "seoyeon": [gift("seoyeon", "azure", 2)],
        "minjun": [buy | {"actor": "minjun"}, gift("minjun", "azure", 1, "guard_charm")],
        "elise": [gift("elise", "seoyeon", 2)],
    }.items():
        first = {"type": "rest", "actor": key}  # only a first order is refused out of hand
        order(gm, key, first, *actions)
    order(gm, "azure", {"type": "rest", "actor": "azure"}, gift("azure", "violet", 2))
    draft = gm.get("/scenes/1/draft")
    drafted = [(a["type"], a["actor"]) for a in draft["actions"] if a["type"] != "rest"]
    givers = [("give", key) for key in ("elise", "seoyeon", "azure")]
    assert drafted == [*givers, ("buy_item", "minjun"), ("give", "minjun")]
    assert draft["refused"] == []


def test_an_order_cannot_set_a_missions_award(server):
    gm = war(server)
    player, mission = (
        gm.seat("seoyeon"),
        {"type": "daily_life", "actor": "seoyeon", "activity": "mission"},
    )
    for more in ({}, {"award": {}}):
        refused = order(player, "seoyeon", mission | more | {"reward": "experience"}, expect=422)
        assert refused["code"] == "no_such_reward"
    order(player, "seoyeon", mission | {"award": {"funds": 99}})
    assert not any("award" in action for action in gm.get("/scenes/1/draft")["actions"])


def test_twin_wars_answer_a_player_alike(server):
    """They differ in who `x` is, in what its team gave and had, and in a revised sheet."""
    revise = {"type": "revise_sheet", "reason": "r"}
    hidden = [
        [
            master("x"),
            grant("minjun", "funds", 1),
            revise | {"character": "azure", "patch": {"secret": "A"}},
        ],
        [
            servant("x", npc=True),
            grant("minjun", "funds", 9),
            gift("minjun", "elise", 3),
            revise | {"character": "crimson", "patch": {"true_name": "B", "max_hp": 9}},
        ],
    ]
    answers = []
    for actions in hidden:
        item = grant("seoyeon", "items", 1) | {"subject": "guard_charm"}
        gm = war(server, actions[0], item, PUBLISH)
        for action in (*actions[1:], gift("minjun", "seoyeon"), PUBLISH):
            gm.post("/actions", action)
        player = gm.seat("seoyeon")
        gifts = [gift("seoyeon", "x", amount, "guard_charm") for amount in (1, 2)]
        path = "/scenes/1/declarations/seoyeon"
        sent = [player.send("PUT", path, {"actions": [each]}) for each in gifts]
        events = [(e.get("action"), e["postings"], e["notices"]) for e in player.events()]
        answers.append(
            {
                "orders": [
                    (r.status_code, r.json().get("detail"), r.json().get("warnings")) for r in sent
                ],
                "events": [e for e in events if (e[0] or {}).get("id") != "x"],
                "characters": player.state()["characters"],
                "dossiers": [player.get(f"/characters/{key}") for key in ("x", "crimson", "azure")],
            }
        )
    assert answers[0] == answers[1]
    assert [status for status, *_ in answers[0]["orders"]] == [200, 422]


@pytest.fixture
def renamed(server):
    """Azure rested at the bridge as “Sabre”, and a scene later both have other names."""
    told = {"on": "rest", "do": [{"tell": "{who} sleeps at {region}.", "audience": "public"}]}
    played = [
        *cast(azure={"name": "Sabre"}, bridge={"name": "Brdge"}),
        master("bridge", name="Bridget"),
        NIGHT,
        {"type": "rest", "actor": "azure", "region": "bridge"},
        NIGHT,
        PUBLISH,
        {"type": "rename", "character": "azure", "name": "Saber"},
        {"type": "rename", "region": "bridge", "name": "Great Bridge"},
    ]
    rules = {"extends": "grail-cards", "house": {"told": told}}
    return server.create({"name": "Story", "rules": rules, "actions": played})


def test_a_new_name_reaches_players_when_it_is_published(renamed):
    player = renamed.seat("azure")
    assert renamed.state(scene=1)["characters"]["azure"]["name"] == "Saber"
    assert "Saber" not in str([player.state(), player.get("/scenes/1/report"), player.events()])
    renamed.post("/actions", PUBLISH)
    private = str(player.get("/scenes/1/report")["private"])
    assert "Saber" in private and "Great Bridge" in private and "Bridget" not in private
    assert player.get("/characters/azure")["name"] == "Saber"
    assert (
        player.put("/scenes/2/declarations/azure", {"text": "Still mine"})["character"] == "azure"
    )


def test_no_old_name_is_left_in_the_past(renamed):
    renamed.post("/actions", PUBLISH)
    player = renamed.seat("azure")
    past = str([player.state(scene=1), player.get("/scenes/1/report")])
    assert "Saber sleeps at Great Bridge." in past
    assert "Sabre" not in past and "Brdge" not in past


def test_a_drafted_revision_can_only_be_taken_out_in_the_console(server):
    gm = war(server)
    revision = {"type": "revise_sheet", "character": "azure", "reason": "r"}
    added = {"edits": [{"action": revision | {"patch": {"max_hp": 85}}}]}
    line = gm.post("/scenes/1/draft/edits", added, expect=200)["lines"][0]["id"]
    with console(server, gm.token) as client:
        forms = forms_of(client.get(path := f"/c/{gm.id}").text)
        assert f"line {line}" not in forms
        assert client.post(path, data=forms["revert"]).status_code == 303
    assert line not in [each["id"] for each in gm.get("/scenes/1/draft")["lines"]]
