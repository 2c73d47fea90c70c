"""All that a GM and each player are told of an archive, through the API alone."""

import json
import re

from tests.simulator.comparison import quoted
from tests.support.server import Client

# An event's id is keyed by the campaign's table, which is new at each import.
EVENT_ID = re.compile(r'"e[0-9a-f]{32}"')


def answers(server, archive):
    """By viewer and request."""
    founded = server.operator.post("/imports", content=archive)
    gm = Client(server, founded["gm_token"], f"/v1/campaigns/{founded['id']}")
    state = gm.state()
    cast = {key: f"/characters/{quoted(key)}" for key in state["characters"]}
    scenes = range(0, (state["scene"] or {"number": 0})["number"] + 1, 3)
    found = {}
    for name, viewer in [
        ("gm", gm),
        *((key, gm.seat(key, name=f"p{n}")) for n, key in enumerate(cast)),
    ]:
        paths = ["/state", *cast.values(), *(f"/state?scene={n}" for n in scenes)]
        for key, path in cast.items():
            if name in ("gm", key):
                held = state["characters"][key]
                accounts = ("secrecy", "intel", "merit", "hp", "mana", "sp", "tokens")
                paths += [f"{path}/accounts/{account}" for account in accounts if account in held]
        if viewer is gm:
            seqs = range(0, state["seq"], 13)
            paths += [f"/state?at={n}&corrected={how}" for n in seqs for how in ("false", "true")]
        found[name] = {path: viewer.send("GET", path).json() for path in paths}
        found[name] |= {f"event {n}": event for n, event in enumerate(viewer.events(limit=1000))}
    return json.loads(EVENT_ID.sub('"…"', json.dumps(found)))
