"""Two wars that differ only in what is hidden give a player the same answers."""

import json
from random import Random

import pytest

from api.console.pages import PAGES
from domain.refusals import LedgerError, RefusedError
from projections.games import resolve_rules
from projections.views.viewers import Viewer
from replays.files.campaigns import begin
from replays.files.source import open_source
from replays.journal.decoding import read_action
from replays.journal.drafts import Draft
from replays.journal.entries import Stamp
from replays.scenes.declaring import check_orders
from tests.support.browsing import console
from tests.support.driver import REGIONS, cast
from tests.support.generator import random_war
from tests.support.house import HouseMaker
from tests.support.secrets import OPAQUE, assert_alike, filled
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
    paths += ["/briefing", "/scenes/current", "/characters/m0/accounts/intel/text"]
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
    found["table"] = json.dumps(player.events(limit=7, table="true", parts="text"))
    found["offers"] = player.send("POST", "/offers/m0", {}).text
    for other in characters:
        guess = {"type": "guess_name", "actor": "m0", "subject": other, "guess": "name1q"}
        found[other] = player.send(
            "PUT", f"/scenes/{scene}/declarations/m0", {"actions": [guess]}
        ).text
    relay = gm.post("/tokens", {"name": "bot", "players": ["m0"]})
    for name, token in (("player", player.token), ("relay", relay["token"])):
        found |= {(name, path): text for path, text in pages(server, token, gm.id, characters)}
    return {path: OPAQUE.sub("…", text) for path, text in found.items()}


def pages(server, token, campaign, characters, **more):
    """Every page of the console. One with a new parameter fails here until it is given values."""
    values = {
        **dict.fromkeys(("battle", "dispute", "rule", "file"), ("none",)),
        "id": [campaign],
        "seq": [20, 140],
        "character": list(characters)[:4],
        "account": ["secrecy", "intel"],
        "type": ["add_servant", "scout"],
    } | more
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


# Wars with house rules. The player has Seoyeon and Azure, whose own facts are the same in both.


def activity(*do, needs=None):
    return {"main": False, "do": do, "needs": [{"when": needs, "text": "No."}] if needs else []}


def pay(amount, **fields):
    return {"pay": "mana", "amount": amount, **fields}


def forbid(on, when, **fields):
    return {"on": on, "when": when, "forbid": True, "text": "Not now.", **fields}


def dearer(on, account, when, **fields):
    return {"on": on, "when": when, "change": {"account": account, "to": "amount * 99"}, **fields}


def each_morning(effect, **fields):
    """For the player's Master, about Crimson."""
    when = ['who.id == "seoyeon"', 'other.id == "crimson"', *fields.pop("when", ())]
    return {"on": "scene_start", "about": "everyone", "when": when, "do": [effect], **fields}


TAINTED, ON_A_LEY = "other.accounts.taint > 0", '"ley" in region.tags'
# Each can be performed at the bridge against Crimson in the first war, and not in the second.
HIDDEN_ACTIVITIES = {
    "by_class": activity(needs='target.class == "saber"'),
    "by_balance": activity(needs="target.mana > 50"),
    "by_account": activity(needs="target.accounts.taint == 0"),
    "by_mark": activity(needs='!("seal" in target.marks)'),
    "by_place": activity(needs="steps(target.region, region.id) == 0"),
    "by_tags": activity(needs=f"!({ON_A_LEY})"),
    "by_failing": activity(needs="1 / (target.accounts.taint - 5) < 9"),
    "priced": activity(pay("target.accounts.taint * 100")),
    "priced_if": activity(pay(500, when='"seal" in target.marks')),
    "they_pay": activity(pay(50, to="target")),
    "their_partner_pays": activity(pay(20, to="target.partner")),
    "drained_first": activity({"post": "mana", "amount": "-target.accounts.taint"}, pay(30)),
}
HOUSE = {
    "extends": "grail-cards",
    "accounts": {"taint": {"min": 0}, "grace": {"start": 8, "max": 10}},
    "marks": {"seal": {}, "base": {"region": True}, "watched": {}},
    "tables": {"omens": {"rows": [{"do": [{"post": "taint", "amount": n}]} for n in range(1, 9)]}},
    "activities": HIDDEN_ACTIVITIES
    | {
        "at_base": activity(needs='"base" in who.marks'),
        "with_an_archer": activity(needs='partner.class == "archer"'),
        "dear": activity(pay("who.max_mana + 1")),
        "dear_for_the_partner": activity(pay(81, to="partner")),
        "gamble": activity({"draw": "omens"}, {"mark": "base"}),
        "toll": activity({"tell": "A bell tolls.", "audience": "public"}),
        "haunt": activity({"tell": "A chill.", "to": "target"}),
        "bless": activity({"post": "mana", "to": "target", "amount": "who.mana + 1"}),
    },
    "house": {
        "sealed": forbid("command_spell", '"seal" in who.marks', **{"for": "everyone"}),
        "paired": forbid(
            "sell_item", 'partner.id == "crimson" && who.id == "elise"', **{"for": "everyone"}
        ),
        "warded": forbid("scout", ON_A_LEY),
        "feared": forbid("guess_keyword", 'other.class == "berserker"', about="everyone"),
        "fasting": forbid("feed", "who.accounts.taint == 0"),
        "scarce": dearer("buy_item", "merit", '"seal" in other.marks', about="everyone"),
        "dear": dearer("spend_experience", "experience", "who.accounts.taint == 0"),
        # A bound makes the result of each the same: mana is full, grace 2 short, and taint 0.
        "full": each_morning({"post": "mana", "amount": "other.accounts.taint + 1"}),
        "nearly_full": each_morning({"post": "grace", "amount": "other.accounts.taint + 3"}),
        "empty": each_morning({"post": "taint", "amount": -4}, when=[TAINTED]),
        "held": each_morning({"mark": "watched"}, when=[TAINTED]),
        "fails": each_morning({"post": "hp", "amount": "0 / other.accounts.taint"}),
        "ley": {"on": "rest", "when": ON_A_LEY, "change": {"account": "mana", "to": "amount * 3"}},
    },
}


def perform(actor, name, **fields):
    return {"type": "perform", "actor": actor, "activity": name, **fields}


def adjust(character, account, amount):
    fields = {"character": character, "account": account, "amount": amount}
    return {"type": "adjust", "reason": "r", **fields}


def house_twin(second, rules=HOUSE):
    sheets = {
        "crimson": {"class": "berserker", "master": "elise"},
        "violet": {"master": "minjun"},
        "bridge": {"tags": ["ley"]},
    }
    secrets = [
        adjust("crimson", "taint", 5),
        adjust("crimson", "mana", -60),
        adjust("elise", "mana", -25),
        {"type": "mark", "character": "crimson", "mark": "seal"},
        perform("violet", "gamble", region="temple"),
        perform("violet", "bless", target="azure"),
    ]
    stranger = "elise" if second else "minjun"
    actions = [
        *sorted(cast(**(sheets if second else {})), key=lambda a: a["type"] == "add_servant"),
        adjust("seoyeon", "merit", 9),
        adjust("seoyeon", "experience", 50),
        adjust("seoyeon", "items", 1) | {"subject": "giant_belt"},
        {"type": "mark", "character": "seoyeon", "mark": "watched"},
        {"type": "start_scene", "phase": "day"},
        *(secrets if second else []),
        perform("minjun", "gamble", region="forest" if second else "market"),
        perform(stranger, "toll"),
        perform(stranger, "haunt", target="seoyeon"),
        adjust("seoyeon", "mana", -2),
        perform(stranger, "bless", target="seoyeon"),
        adjust("seoyeon", "mana", -1),
        {"type": "rest", "actor": "seoyeon", "region": "bridge"},
        {"type": "start_scene", "phase": "night"},
        {"type": "scout", "actor": "crimson", "region": "harbor" if second else "bridge"},
        {"type": "publish"},
    ]
    return {"name": "Twin", "rules": rules, "actions": actions}


def own(type_, **fields):
    return {"type": type_, "actor": "seoyeon", **fields}


OVERRIDE = own("command_spell", kind="override")
# The GM's draft takes each of these in the first war, and refuses it in the second.
HIDDEN_ORDERS = {
    **{
        key: perform("seoyeon", key, region="bridge", target="crimson") for key in HIDDEN_ACTIVITIES
    },
    "sealed": OVERRIDE,
    "paired": own("sell_item", item="giant_belt"),
    "warded": own("scout", region="bridge"),
    "feared": own("guess_keyword", subject="violet", guess="x"),
    "scarce": own("buy_item", item="box_tape"),
}
# These break a rule by what the player knows.
OWN_ORDERS = [
    (perform("seoyeon", "at_base"), "house_rule"),
    (perform("seoyeon", "with_an_archer"), "house_rule"),
    (perform("seoyeon", "dear"), "not_enough"),
    (perform("seoyeon", "dear_for_the_partner"), "not_enough"),
    ({"type": "feed", "actor": "azure", "region": "school", "victims": 1}, "house_rule"),
    (own("spend_experience", upgrade="hp"), "not_enough"),
]
ORDERS = "/scenes/2/declarations"


def seated(server, war):
    gm = server.create(war)
    player = gm.seat("seoyeon", name="player")
    relay = gm.using(gm.post("/tokens", {"name": "bot", "players": ["player"]})["token"])
    return gm, {"player": player, "relay": relay}


def test_what_house_rules_read_and_do_in_secret_changes_no_answer(server):
    accounts, seen = ["mana", "hp", "taint", "grace", "marks"], []
    for second in (False, True):
        gm, clients = seated(server, house_twin(second))
        characters = list(gm.state()["characters"])
        paths = ["", "/state", "/state?scene=1", "/rules", "/chronicle", "/events", "/disputes"]
        paths += ["/standings.csv", "/postings.csv", "/scenes/1/report", "/scenes/2/report"]
        paths += [f"/characters/{key}" for key in characters]
        paths += [f"/characters/{k}/accounts/{a}" for k in characters[:4] for a in accounts]
        paths += [f"/characters/seoyeon/accounts/marks?subject={key}" for key in HOUSE["marks"]]
        seen.append(found := {})
        for name, client in clients.items():
            found |= {(name, path): client.send("GET", path).text for path in paths}
            more = {"account": accounts, "type": ["perform"], "entry": ["full"]}
            shown = pages(server, client.token, gm.id, characters, **more)
            found |= {(name, "page", path): text for path, text in shown}
    assert_alike(*seen)
    assert all("A bell tolls." in seen[0][name, "/events"] for name in clients)
    assert ["A chill." in seen[0][name, "/events"] for name in clients] == [True, False]
    mine = json.loads(seen[0]["player", "/state"])["characters"]["seoyeon"]
    assert (mine["mana"], mine["accounts"]) == (30, {"taint": 0, "grace": 10})


def test_an_order_is_refused_only_by_what_its_player_knows(server):
    seen, drafted = [], []
    for second in (False, True):
        gm, clients = seated(server, house_twin(second))
        seen.append(found := {})
        drafted.append(refused := set())
        for key, order in HIDDEN_ORDERS.items():
            for name, client in clients.items():
                found[name, key] = json.dumps(client.put(f"{ORDERS}/seoyeon", {"actions": [order]}))
                # Whether the Servant's orders may be rewritten must not tell of the seal either.
                rewriting = client.send("PUT", f"{ORDERS}/azure", {"text": key})
                assert rewriting.is_success == ((name, order) == ("player", OVERRIDE))
                found[name, key, "azure"] = rewriting.text
                found[name, key, "listed"] = client.send("GET", ORDERS).text
            if gm.get("/scenes/2/draft")["refused"]:
                refused.add(key)
        # A later order is only doubted, and the doubts are no better informed.
        for name, client in clients.items():
            several = {"actions": list(HIDDEN_ORDERS.values())}
            found[name, "all"] = json.dumps(client.put(f"{ORDERS}/seoyeon", several))
        players = {"seoyeon": clients["player"], "azure": gm.seat("azure")}
        for order, code in OWN_ORDERS:
            path, body = f"{ORDERS}/{order['actor']}", {"actions": [order]}
            assert players[order["actor"]].put(path, body, 422)["code"] == code, order
            if order["actor"] == "seoyeon":
                assert clients["relay"].put(path, body)["warnings"] == []
    assert_alike(*seen)
    assert drafted == [set(), set(HIDDEN_ORDERS)]


# More ways for two wars to give the same numbers, each of which a step or a notice could betray.
EVENED_OUT = {
    "a floor of the game's": {"x": each_morning({"post": "funds", "amount": "-1 - other.mana"})},
    "a cap on intel": {
        "x": each_morning(
            {"post": "intel", "subject": "other", "track": "rumor", "amount": "other.mana + 99"}
        )
    },
    "a cap on trust": {
        "x": each_morning({"post": "trust", "subject": "partner", "amount": "other.mana + 99"})
    },
    "a maximum's floor": {"x": each_morning({"raise": "max_hp", "amount": "-999 - other.mana"})},
    "a later change": {
        "x": {"on": "rest", "when": ON_A_LEY, "change": {"account": "mana", "to": "amount * 9"}},
        "y": {"on": "rest", "change": {"account": "mana", "to": 0}},
    },
}


@pytest.mark.parametrize("case", EVENED_OUT)
def test_equal_results_are_told_alike(server, case):
    seen = []
    for second in (False, True):
        player = seated(server, house_twin(second, HOUSE | {"house": EVENED_OUT[case]}))[1][
            "player"
        ]
        paths = ["/state", "/events", "/chronicle", "/characters/seoyeon/accounts/mana"]
        seen.append({path: player.send("GET", path).text for path in paths})
    assert_alike(*seen)


def doubts(present, order):
    try:
        action = read_action(order, present.game)
        return check_orders([action], present, Viewer(frozenset({"seoyeon"})))
    except LedgerError as error:
        return error.refusals


@pytest.mark.parametrize("seed", range(12))
def test_no_generated_rule_answers_an_order_by_a_hidden_fact(seed):
    characters = ["seoyeon", "azure", "crimson", "elise"]
    ids = {"character": characters, "subject": characters, "region": REGIONS}
    usual = ["perform", "buy_item", "scout", "command_spell", "guess_keyword"]
    maker = HouseMaker(Random(seed), resolve_rules("grail-cards"), ids, usual)
    journals = [begin(house_twin(second), Stamp("gm"))[0] for second in (False, True)]
    held = {table: HOUSE[table] for table in ("accounts", "marks")}
    answers = []
    for _ in range(4):
        rules = maker.additions(held, 3)
        adoption = {"type": "change_rules", "changes": rules, "scope": "from_now", "reason": "r"}
        drafts = [Draft(journal, Stamp("gm")) for journal in journals]
        try:
            for draft in drafts:
                draft.add(read_action(adoption, journals[0].game))
        except LedgerError:
            continue
        presents = [draft.replay() for draft in drafts]
        generated = (maker.perform(rules, actor) for actor in characters[:2] * 8)
        answers += [
            (order, *(doubts(present, order) for present in presents))
            for order in (*generated, *HIDDEN_ORDERS.values())
        ]
    assert answers and [each for each in answers if each[1] != each[2]] == []
