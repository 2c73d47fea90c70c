"""Two wars that differ only in what is hidden give a player the same answers."""

import json
import re
from random import Random

import pytest

from api.console.pages import PAGES
from domain.refusals import RefusedError
from replays.files.campaigns import begin
from replays.files.source import open_source
from replays.journal.decoding import read_action
from replays.journal.drafts import Draft
from replays.journal.entries import Stamp
from tests.support.browsing import console
from tests.support.generator import random_war
from tests.support.secrets import filled
from tests.support.server import ROOT, Client

TEAM = {"m0", "s0"}
PRIVATE = (
    "scout",
    "buy_item",
    "sell_item",
    "spend_experience",
    "spend_merit",
    "daily_life",
    "hear_rumor",
)
SHEETS = ("add_master", "add_servant")
OPAQUE = re.compile(
    r"\b(e[0-9a-f]{32}|[0-9a-f]{64}|[0-9a-f]{24}|[0-9a-f]{16})\b|\d{4}-\d\d-\d\dT[\d:.]+Z"
)


def legal(war, actions):
    """Those of the actions that the rules accept, in order."""
    journal = begin(war | {"actions": []}, Stamp("gm"))[0]
    draft = Draft(journal, Stamp("gm"))
    for action in actions:
        try:
            draft.add(read_action(action, journal.game))
        except RefusedError:
            continue
        yield action


def twins(seed):
    """The team does the same in both. The second lacks most of the others' private doings."""
    war, pick = random_war(seed, 150, teams=4) | {"auto_publish": bool(seed % 2)}, Random(seed)
    # The teams stay as they are, so that it is plain whose doings are private.
    first = list(legal(war, (a for a in war["actions"] if "contract" not in a["type"])))
    # Nobody falls: HP bought in secret could otherwise decide that, in public.
    first = [action | {"max_hp": 999} if action["type"] in SHEETS else action for action in first]
    second = []
    for n, action in enumerate(first):
        private = action["type"] in PRIVATE and action["actor"] not in TEAM
        if not (private and pick.random() < 0.7):
            second.append(action | {"ref": f"other-{n}", "note": "Another note"})
        if action["type"] == "start_scene":
            second.append({"type": "publish"})
            second.append({"type": "disclose", "to": ["m1"], "text": "Hush", "ref": f"hush-{n}"})
            second.append({"type": "void", "target": f"hush-{n}", "reason": "Oops"})
    second = [a | {"secret": "Another"} if a.get("id") in ("s1", "s2") else a for a in second]
    # What the dropped actions had paid for is dropped from both, so that only secrets differ.
    second = list(legal(war, second))
    kept = {a.get("ref") for a in second}
    first = [
        a
        for n, a in enumerate(first)
        if f"other-{n}" in kept or (a["type"] in PRIVATE and a["actor"] not in TEAM)
    ]
    return [
        war | {"actions": [*legal(war, actions), {"type": "publish"}]}
        for actions in (first, second)
    ]


def answers(server, war, orders):
    gm = server.create(war)
    player, scene = gm.seat("m0"), gm.state()["scene"]["number"]
    if orders:
        gm.put(f"/scenes/{scene}/declarations/m1", {"text": orders})
    characters = gm.state()["characters"]
    paths = ["", "/state", "/state?scene=2", "/rules", "/chronicle", "/events?limit=5", "/disputes"]
    paths += [
        f"/scenes/{n}/{what}" for n in range(1, scene + 2) for what in ("report", "declarations")
    ]
    paths += [f"/characters/{key}" for key in characters]
    paths += [
        f"/characters/{key}/accounts/{name}"
        for key in characters
        for name in ("secrecy", "intel", "merit")
    ]
    found = {path: player.send("GET", path).text for path in paths}
    found["feed"] = json.dumps(player.events(limit=7), ensure_ascii=False)
    for other in characters:
        guess = {"type": "guess_name", "actor": "m0", "subject": other, "guess": "name1q"}
        found[other] = player.send(
            "PUT", f"/scenes/{scene}/declarations/m0", {"actions": [guess]}
        ).text
    relay = gm.post("/tokens", {"name": "bot", "players": ["m0"]})
    for name, token in (("player", player.token), ("relay", relay["token"])):
        found |= {(name, path): text for path, text in pages(server, token, gm.id, characters)}
    return {path: OPAQUE.sub("…", text) for path, text in found.items()}


def pages(server, token, campaign, characters):
    """Every page of the console. One with a new parameter fails here until it is given values."""
    values = {
        **dict.fromkeys(("battle", "dispute", "rule", "file"), ("none",)),
        "id": [campaign],
        "seq": [20, 140],
        "character": list(characters)[:4],
        "account": ["secrecy", "intel"],
        "type": ["add_servant", "scout"],
    }
    with console(server, token) as client:
        for template in (page for page in PAGES if "{id}" in page and not page.endswith("/live")):
            for path in filled(template, values):
                yield path.replace(campaign, ""), client.get(path).text


@pytest.mark.parametrize("seed", range(6))
def test_what_others_do_in_secret_changes_no_answer(server, seed):
    one, other = twins(seed)
    private = [sum(a["type"] in PRIVATE for a in war["actions"]) for war in (one, other)]
    assert private[0] > private[1] + 10
    assert answers(server, one, "") == answers(server, other, "Attack")


def test_no_page_counts_what_is_hidden_in_a_duel(server):
    lake = open_source(ROOT / "api/demo/misty-lake.yaml").data
    seen = []
    for hidden in (0, 250):
        founded = server.operator.post("/imports", content=json.dumps(lake))
        gm = Client(server, founded["gm_token"], f"/v1/campaigns/{founded['id']}")
        characters = list(gm.state()["characters"])
        whisper = {"type": "disclose", "to": characters[1:], "text": "Hush"}
        gm.post("/actions/batch", {"actions": [*[whisper] * hidden, {"type": "publish"}]})
        player = gm.seat(characters[0], name="player")
        relay = gm.post("/tokens", {"name": "bot", "players": ["player"]})["token"]
        found = (pages(server, token, gm.id, characters) for token in (player.token, relay))
        seen.append([(path, OPAQUE.sub("…", text)) for each in found for path, text in each])
    assert seen[0] == seen[1]
