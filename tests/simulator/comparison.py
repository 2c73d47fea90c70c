"""What differs between two states, worked out from the API's documents alone."""

import json

CONDITIONS = ("status", "partner", "sanctions")
CIRCUMSTANCES = ("role", "region", "away", "npc")


def snapshot(gm):
    state = gm.state()
    events = gm.events(limit=1000)
    return {
        "state": state,
        "about": gm.get(""),
        "rules": {rule["id"]: rule["value"] for rule in gm.get("/rules")["rules"]},
        "sheets": {key: gm.get(f"/characters/{quoted(key)}") for key in state["characters"]},
        "actions": {
            e["seq"]: e.get("amended_action") or e["action"].get("action") or e["action"]
            for e in events
            if "scene" in e
        },
    }


def quoted(key):
    return "".join(f"%{byte:02x}" for byte in key.encode())


def _balances(then):
    values = {}
    for key, entry in then["state"]["characters"].items():
        for field, held in entry.items():
            if field == "intel":
                for subject, tracks in held.items():
                    values |= {(key, field, subject, track): n for track, n in tracks.items()}
            elif field == "accounts":
                values |= {(key, account, None, None): n for account, n in held.items()}
            elif isinstance(held, dict):
                values |= {(key, field, subject, None): n for subject, n in held.items()}
            elif field in CONDITIONS or (type(held) is int and not field.startswith("max_")):
                values[key, field, None, None] = held
    return values


def _differing(before, after, *whose):
    return {
        (*whose, field, json.dumps([before.get(field), after.get(field)], sort_keys=True))
        for field in before | after
        if before.get(field) != after.get(field)
    }


def _listed(changes, *keys):
    return {
        (*(c[key] for key in keys), json.dumps([c["before"], c["after"]], sort_keys=True))
        for c in changes
    }


def _sheet(then, key):
    standing = then["state"]["characters"][key]
    return {f: value for f, value in then["sheets"][key].items() if f not in standing}


def assert_is_the_difference(difference, before, after):
    cast = [then["state"]["characters"] for then in (before, after)]
    both = cast[0].keys() & cast[1].keys()

    def balance(then, values, key):
        if key[1] == "trust":
            return values.get(key, then["rules"]["trust.start"])
        return values.get(key, None if key[1] == "marks" else 0)

    old, new = _balances(before), _balances(after)
    pairs = {
        k: (balance(before, old, k), balance(after, new, k)) for k in old | new if k[0] in both
    }
    moved = {key: pair for key, pair in pairs.items() if pair[0] != pair[1]}
    changes = {
        (c["character"], c["account"], c.get("subject"), c.get("track")): (c["before"], c["after"])
        for c in difference["changes"]
    }
    assert {key: pair for key, pair in changes.items() if key[0] in both} == moved
    for key in cast[0].keys() ^ cast[1].keys():
        assert None in changes[key, "status", None, None]

    rules = _differing(before["rules"], after["rules"])
    assert _listed(difference["rules"], "rule") == rules

    sheets = set().union(*(_differing(_sheet(before, k), _sheet(after, k), k) for k in both))
    listed = _listed(difference["sheets"], "character", "field")
    assert {row for row in listed if row[1] not in ("name", "max_hp", "max_mana")} == sheets

    fields = set().union(
        *(
            _differing(before["actions"][seq], after["actions"][seq], seq)
            for seq in before["actions"].keys() & after["actions"].keys()
        )
    )
    assert _listed(difference["fields"], "seq", "field") == fields

    situation = _listed(difference["situation"], "id", "field")
    for key in both:
        was, now = (characters[key] for characters in cast)
        assert {r for r in _differing(was, now, key) if r[1] in CIRCUMSTANCES} <= situation
        learnt = {
            (d["subject"], d["change"])
            for d in difference["disclosures"]
            if (d["character"], d["what"]) == (key, "true_name")
        }
        knew, knows = (set(entry.get("known_names", ())) for entry in (was, now))
        assert learnt == {(s, "gained") for s in knows - knew} | {(s, "lost") for s in knew - knows}

    def shown(then):
        state = {key: then["state"][key] for key in ("status", "scene")}
        cast = {
            key: {field: held for field, held in sheet.items() if field != "trust"}
            for key, sheet in then["sheets"].items()
        }
        return state, cast, then["about"] | {"rules": None}

    if moved or rules or fields or shown(before) != shown(after):
        assert not difference["unchanged"]
    else:
        knowledge = ("disclosures", "conflicts", "passing_again", "situation", "sheets")
        assert difference["unchanged"] == (not any(difference[key] for key in knowledge))
