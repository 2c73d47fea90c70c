"""Giving orders and finishing scenes, over HTTP."""

from datetime import UTC, datetime, timedelta

from tests.support.driver import cast


def war(*more, rules="grail-cards", phase="night", **sheets):
    actions = [*cast(**sheets), *more, {"type": "start_scene", "phase": phase}]
    return {"name": "w", "rules": rules, "time_zone": "Asia/Seoul", "actions": actions}


def adjust(character, account, amount, **fields):
    fields |= {"character": character, "account": account, "amount": amount}
    return {"type": "adjust", "reason": "r", **fields}


def scout(region, **fields):
    return {"type": "scout", "region": region, **fields}


def spell(kind, **fields):
    return {"type": "command_spell", "kind": kind, **fields}


def order(client, character, *actions, scene=1, expect=200, **fields):
    own = [a if a["type"] == "form_contract" else a | {"actor": character} for a in actions]
    path = f"/scenes/{scene}/declarations/{character}"
    return client.put(path, {"actions": own, **fields}, expect)


def draft(gm):
    return gm.get("/scenes/current/draft")


def line_of(drafted, character, type_=None):
    lines = [line for line in drafted["lines"] if line.get("character") == character]
    [line] = [each for each in lines if type_ in (None, each.get("action", {}).get("type"))]
    return line


def edit(gm, *edits, scene=1, expect=200, **fields):
    return gm.post(f"/scenes/{scene}/draft/edits", {"edits": edits, **fields}, expect)


def finish(gm, expect=201, **fields):
    drafted = draft(gm)
    body = {"version": drafted["version"], **fields}
    return gm.post(f"/scenes/{drafted['scene']}/finish", body, expect)


def message(player, scene=1, **params):
    return "".join(player.get(f"/scenes/{scene}/report", **params)["private"][0]["parts"])


def after(**span):
    return (datetime.now(UTC) + timedelta(**span)).isoformat()
