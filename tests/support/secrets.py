"""A war with a marker in every secret field, and a sweep of every route for the markers."""

import itertools
import re

from tests.support.driver import battle, blow, cast, phantasm, release, spell

MARKER = re.compile(r"ZZ[a-z_]+")
OPAQUE = re.compile(
    r"\b(e[0-9a-f]{32}|e[0-9a-f]{44}|[0-9a-f]{64}|[0-9a-f]{24}|[0-9a-f]{16})\b|\d{4}-\d\d-\d\dT[\d:.]+Z(?:\">[^<]*)?"
)
# What house rules make at play: messages, and by owner a house account's balance and a mark.
OMENS = {"ZZazure_omen", "ZZcrimson_omen", "ZZtemple_omen", "ZZforest_omen"}
HOLDINGS = {
    "azure": (r"\b731,?201\b", r'"lair": ?"temple"'),
    "crimson": (r"\b864,?302\b", r'"lair": ?"forest"'),
}
HOUSE_PAGES = {"table": ["house"], "entry": ["omen"], "item": ["recovery"], "submission": ["none"]}
HOUSE_PAGES |= {"memo": ["kept"]}
RITE = {"type": "perform", "activity": "rite"}
TRACKS = ("encounter", "rumor", "combat", "lore", "workshop")


def planted(owner):
    return {
        "secret": f"ZZ{owner}_secret",
        "mission": f"ZZ{owner}_mission",
        "appearance": f"ZZ{owner}_looks",
        "dossier": {track: [f"ZZ{owner}_dossier"] * 5 for track in TRACKS},
        "ref": f"ZZgm_ref_{owner}",
        "note": "ZZgm_note",
    }


def planted_master(owner):
    lists = {field: [f"ZZ{owner}_{field}"] for field in ("backgrounds", "groups")}
    return planted(owner) | lists | {"strategies": {f"ZZ{owner}_strategy": 1}}


def planted_servant(owner):
    texts = ("true_name", "lineage", "origin", "alignment", "gender", "height", "weight")
    return planted(owner) | {
        **{field: f"ZZ{owner}_{field}" for field in texts},
        **{field: [f"ZZ{owner}_{field}"] for field in ("aliases", "keywords")},
        "phantasms": [
            phantasm(
                f"ZZ{owner}_{form}",
                form,
                "E",
                **({"title": f"{owner}'s sword"} if form == "attack" else {}),
            )
            for form in ("attack", "passive_attack")
        ],
    }


def planted_rules():
    """The rules are public, so the markers of their messages come together only at play."""
    omens = [{"tell": "ZZ{who}_omen"}, {"tell": "ZZ{region}_omen", "audience": "gm"}]
    rite = [{"post": "taint", "amount": "action.amount"}, {"mark": "lair"}]
    return {
        "extends": "grail-cards",
        "accounts": {"taint": {}},
        "marks": {"lair": {"region": True}},
        "activities": {"rite": {"main": False, "do": rite}},
        "house": {"omen": {"on": "perform", "do": omens}},
    }


def secret_war():
    """Seoyeon and Azure meet nobody. The others fight, talk, and are corrected."""
    sheets = {key: planted_master(key) for key in ("seoyeon", "minjun", "elise")}
    sheets |= {key: planted_servant(key) for key in ("azure", "crimson", "violet")}
    uses = [release("crimson", "ZZcrimson_attack"), release("crimson", "ZZcrimson_passive_attack")]
    actions = [
        *cast(**sheets, bridge={"notes": "ZZregion_notes", "tags": ["ZZregion_tag"]}),
        {"type": "start_scene", "phase": "day", "note": "ZZgm_note"},
        {"type": "scout", "actor": "minjun", "region": "bridge", "found": ["seoyeon", "azure"]},
        {
            "type": "daily_life",
            "actor": "seoyeon",
            "activity": "work",
            "ref": "ZZgm_ref",
            "note": "ZZgm_note",
        },
        battle(
            "crimson / minjun",
            "violet",
            phantasms=uses,
            blows=[blow("crimson", "violet", 9, exchanges=5)],
            command_spells=[spell("minjun", "empower")],
        ),
        {"type": "guess_keyword", "actor": "elise", "subject": "azure", "guess": "ZZelise_guess"},
        {"type": "hear_rumor", "actor": "elise", "subject": "seoyeon", "source": "ZZelise_source"},
        {"type": "reveal_name", "actor": "violet", "to": "crimson"},
        {"type": "use_phantasm", "actor": "violet", "phantasm": "ZZviolet_attack"},
        {"type": "disclose", "to": ["minjun"], "subject": "azure", "text": "ZZminjun_message"},
        {"type": "disclose", "to": ["azure"], "text": "ZZazure_message"},
        {
            "type": "adjust",
            "character": "seoyeon",
            "account": "merit",
            "amount": 1,
            "reason": "ZZgm_reason",
        },
        {"type": "disclose", "to": ["seoyeon"], "text": "ZZvoided", "ref": "ZZgm_mistake"},
        {"type": "void", "target": "ZZgm_mistake", "reason": "ZZgm_reason"},
        {
            "type": "amend",
            "target": "ZZgm_ref",
            "patch": {"region": "market"},
            "reason": "ZZgm_reason",
        },
        RITE | {"actor": "azure", "region": "temple", "amount": 731_201},
        RITE | {"actor": "crimson", "region": "forest", "amount": 864_302},
        {"type": "start_scene", "phase": "night", "public_note": "The end of the public story"},
        {"type": "disclose", "to": ["seoyeon", "azure"], "text": "ZZunpublished"},
        {"type": "add_master", "id": "ZZunpublished_id", "name": "ZZunpublished_name"},
    ]
    return {"name": "Secrets", "rules": planted_rules(), "actions": actions}


def leaked(text, character):
    """The markers in a text that the player of Seoyeon, of Azure or of nobody may not see."""
    partner = {"seoyeon": "azure", "azure": "seoyeon"}.get(character)
    personal = {f"ZZ{partner}_{field}" for field in ("secret", "mission", "message")}
    team = (f"ZZ{character}_", f"ZZ{partner}_")
    theirs = (p for key, held in HOLDINGS.items() if key not in (character, partner) for p in held)
    markers = {m for m in MARKER.findall(text) if not m.startswith(team) or m in personal}
    return markers | {pattern for pattern in theirs if re.search(pattern, text)}


def assert_alike(one, other):
    plain = [{key: OPAQUE.sub("…", text) for key, text in each.items()} for each in (one, other)]
    assert plain[0].keys() == plain[1].keys()
    for key in plain[0]:
        assert (key, plain[0][key]) == (key, plain[1][key])


def filled(path, values):
    """The path with every combination of values for its parameters. A new parameter fails here."""
    names, values = re.findall(r"{(\w+)}", path), HOUSE_PAGES | values
    for chosen in itertools.product(*(values[name] for name in names)):
        yield path.format(**dict(zip(names, chosen, strict=True)))


def seat_players(gm):
    """Returns the players' clients, who have given orders, and their disputes."""
    seats = {key: gm.seat(key) for key in ("seoyeon", "azure", "minjun")}
    seats["minjun"].put("/scenes/2/declarations/minjun", {"text": "ZZminjun_orders"})
    claim = {"claim": "ZZminjun_claim", "character": "minjun", "account": "secrecy"}
    disputes = [seats["minjun"].post("/disputes", claim), gm.post("/disputes", claim)]
    own = seats["azure"].post("/disputes", claim | {"claim": "x", "character": "seoyeon"})
    gm.post(f"/disputes/{own['id']}/close", {"ruling": "x", "corrections": [27]}, 200)
    return seats, [*disputes, own]
