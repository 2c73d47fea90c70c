"""A GM and some players who do whatever the API lets them, with a seed."""

import itertools
from collections import Counter
from random import Random

from domain.input.patches import plain
from domain.input.reading import shape_of
from domain.rules.house import TABLES
from projections.games import game_of, resolve_rules
from replays import open_journal
from tests.simulator.comparison import assert_is_the_difference, quoted, snapshot
from tests.support.extremes import Extremes
from tests.support.generator import WarMaker
from tests.support.house import HouseMaker
from tests.support.server import ROOT

STEPS = {
    "act": 50,
    "act_at_a_limit": 14,
    "fight": 7,
    "declare": 3,
    "change_rules": 8,
    "adopt_rules": 2,
    "amend": 7,
    "void": 6,
    "insert": 2,
    "read": 4,
}
HOUSE_STEPS = {
    "add_house_rules": 7,
    "revise_house_rules": 5,
    "adopt_house_rules": 2,
    "void_house_rules": 2,
    "use_house_rules": 25,
    "order_an_activity": 8,
    "read_house_rules": 3,
}
USUAL = {
    "grail": ("battle", "scout", "daily_life", "buy_item", "rest", "start_scene", "perform"),
    "duel": ("start_duel", "take_turn", "activate_card", "attack", "end_duel", "perform"),
}


def proposals(seed, rules):
    """The actions that set a campaign up, and an endless supply of more."""
    if rules == "gensou-engi":
        actions = lake()
        cast = [action for action in actions if action["type"] == "add_duelist"]
        return cast, itertools.cycle([a for a in actions if a not in cast])
    maker = WarMaker(seed, teams=3, rules=rules, deadly=True)
    stream = (action for action, _ in maker.attempts())
    return list(itertools.islice(stream, 14)), stream


def lake():
    journal = open_journal(ROOT / "api/demo/misty-lake.yaml")
    written = (plain(record.action) for record in journal.records[1:])
    return [
        {key: value for key, value in action.items() if key != "ref"}
        for action in written
        if action["type"] != "end_campaign" and "reason" not in action
    ]


class Table:
    steps = STEPS

    def __init__(self, server, seed, rules):
        self.pick, self.accepted, self.corrections = Random(seed), Counter(), []
        self.rule_set = resolve_rules(rules)
        self.game = game_of(self.rule_set)
        self.kinds = {kind.__struct_config__.tag: kind for kind in self.game.procedures}
        cast, self.stream = proposals(seed, rules)
        self.gm = server.create({"name": f"Seed {seed}", "rules": rules, "actions": cast})
        self.characters = list(self.gm.state()["characters"])
        self.players = {key: self.gm.seat(key) for key in self.characters[:2]}
        regions = [region["id"] for region in self.gm.get("").get("regions", ())]
        ids = dict.fromkeys(("character", "subject"), self.characters)
        ids |= {"master": self.characters[::2], "servant": self.characters[1::2]}
        self.extremes = Extremes(self.pick, ids | {"region": regions, "any": ["p0", "p1", "luck"]})

    def step(self):
        getattr(self, self.pick.choices(list(self.steps), list(self.steps.values()))[0])()

    def send(self, what, method, path, body=None, client=None, **params):
        """The answer, or None for a refusal. Nothing may fail in any other way."""
        response = (client or self.gm).send(method, path, body, **params)
        assert response.status_code < 500, (method, path, body, response.text)
        if not response.is_success:
            assert response.json()["detail"] and "fold_failed" not in response.text, response.text
            return None
        self.accepted[what] += 1
        return response.json() if "json" in response.headers.get("content-type", "") else {}

    def act(self):
        self.send("action", "POST", "/actions", next(self.stream))

    def at_a_limit(self):
        action = next(self.stream)
        if self.pick.random() < 0.3:
            kinds = [kind for tag, kind in self.kinds.items() if tag != "end_campaign"]
            return self.extremes.of(shape_of(self.pick.choice(kinds)))
        return action | self.extremes.field(self.kinds[action["type"]], "waive") | self.waiver()

    def waiver(self):
        rules = self.pick.sample(list(self.rule_set.basis), self.pick.choice((0, 0, 1, 50)))
        return {"waive": rules} if rules else {}

    def act_at_a_limit(self):
        self.send("extreme", "POST", "/actions", self.at_a_limit())

    def declare(self):
        key = self.pick.choice(list(self.players))
        order = self.extremes.of(shape_of(self.pick.choice(list(self.game.declarable))))
        self.order("order", key, [order | {"actor": key}][: self.pick.randint(0, 1)])

    def order(self, what, key, actions):
        scene, body = self.gm.state()["scene"], {"text": "…", "actions": actions}
        path = f"/scenes/{scene['number'] if scene else 1}"
        self.send(what, "PUT", f"{path}/declarations/{key}", body, self.players[key])
        return self.send("draft", "GET", f"{path}/draft")

    def fight(self):
        if (system := self.game.battle_system(self.rule_set)) is None:
            return
        one, other = self.pick.sample(range(3), 2)
        sides = [{"front": [f"s{one}"], "back": [f"m{one}"]}, {"front": [f"s{other}"]}]
        opening = {"region": "r2", "sides": sides, "waive": ["scenes.away", "cast.fallen"]}
        if not (battle := self.send("opening", "POST", "/battles", opening)):
            return
        path = f"/battles/{battle['id']}"
        play = self.game.battle_system(
            resolve_rules("grail-cards" if battle["sealed"] else "grail-dice")
        )
        for _ in range(self.pick.randint(1, 6)):
            plays = [self.play(play, key) for key in (f"s{one}", f"m{one}", f"s{other}")]
            if self.pick.random() < 0.4:
                hand = [plays.pop(1)] * self.pick.choice((1, 2, 100))
                self.send("hand", "PUT", f"{path}/cards/m{one}", {"plays": hand})
            self.send("turn", "POST", f"{path}/turns", {"plays": plays})
        closing = (
            self.extremes.field(system.closing_type, "waive") if self.pick.random() < 0.3 else {}
        )
        if receipt := self.send("battle", "POST", f"{path}/end", closing | self.waiver()):
            self.gm.get(f"/events/{receipt['seq']}/battle")
        elif self.pick.random() < 0.7:
            self.gm.delete(path)
        self.gm.get(path)

    def play(self, system, key):
        if key.startswith("m"):
            spells = {"support_spells": self.pick.choice((0, 1, 1000))} if system.sealed else {}
            usual = {"actor": key} | spells
        elif system.sealed:
            cards = ({"card": "magic"}, {"card": "normal"}, {"phantasm": "p0"}, {})
            usual = {"actor": key} | self.pick.choice(cards)
        else:
            usual = {"actor": key, "dice": self.pick.choice((1, 3, 100)), "total": 2}
        odd = self.pick.random() < 0.15
        return usual | (self.extremes.field(system.play_type, "actor") if odd else {})

    def overlay(self):
        return self.extremes.overlay(shape_of(type(self.rule_set)), self.gm.get("/rules"))

    def scope(self):
        return {"scope": self.pick.choice(("retroactive", "from_now"))}

    def change_rules(self):
        self.correct({"type": "change_rules", "changes": self.overlay()} | self.scope())

    def base(self):
        shipped = ("grail-cards", "grail-dice", "grail-complete")
        editions = shipped if self.game.name == "grail" else ("gensou-engi",)
        return {"extends": self.pick.choice(("current", *editions))}

    def adopt_rules(self):
        rules = self.base() | self.overlay()
        self.correct({"type": "adopt_rules", "rules": rules} | self.scope())

    def target(self):
        """Often what has been corrected before, or a correction, so that they stack."""
        if self.corrections and self.pick.random() < 0.5:
            return self.pick.choice(self.corrections)
        return self.pick.randint(1, self.gm.state()["seq"])

    def amend(self):
        seq = self.target()
        written = self.gm.get("/events", after=seq - 1, limit=1)["events"][0]["action"]
        written = written.get("action") or written
        if kind := self.kinds.get(written["type"]):
            patch = self.extremes.field(kind, "ref", "waive", "id")
            whole = {"action": written | patch}
            self.correct(
                {"type": "amend", "target": seq}
                | self.pick.choice(({"patch": patch},) * 4 + (whole,))
            )

    def void(self):
        self.correct({"type": "void", "target": self.target()})

    def insert(self):
        self.correct({"type": "insert", "after": self.target(), "action": next(self.stream)})

    def correct(self, correction):
        correction |= {"reason": "r", "on_conflict": self.pick.choice(("skip", "keep", "refuse"))}
        before = snapshot(self.gm)
        receipt = self.send(correction["type"], "POST", "/actions", correction)
        after = snapshot(self.gm)
        if receipt is None:
            assert after == before
            return None
        assert_is_the_difference(receipt, before, after)
        self.corrections += [receipt["seq"], correction.get("target", receipt["seq"])]
        return receipt["seq"]

    def read(self):
        """Whatever has been accepted can be shown, in any language."""
        key, language = self.pick.choice(self.characters), self.pick.choice(("en", "ko", "ja"))
        account = self.pick.choice(list(self.game.accounts))
        paths = ["/rules", "/chronicle", "/events", "/postings.csv", "/battles", "/state"]
        paths += [f"/characters/{key}", f"/characters/{key}/accounts/{account}"]
        for client in (self.gm, self.pick.choice(list(self.players.values()))):
            for path in paths:
                self.send(
                    "read",
                    "GET",
                    path,
                    None,
                    client,
                    lang=language,
                    scene=self.pick.choice(("", 1)),
                )

    def everything(self):
        """All that a restart must leave as it is."""
        battles = self.gm.get("/battles")["battles"]
        scene = self.gm.state()["scene"]
        return {
            "gm": snapshot(self.gm),
            "events": self.gm.events(limit=1000),
            "battles": [self.gm.get(f"/battles/{battle['id']}") for battle in battles],
            "orders": scene and self.gm.get(f"/scenes/{scene['number']}/declarations"),
            "players": [(p.state(), p.events(limit=1000)) for p in self.players.values()],
        }


class HouseTable(Table):
    """One that writes its own mechanics, and keeps rewriting them."""

    steps = STEPS | {"change_rules": 2, "adopt_rules": 1, "amend": 3, "void": 2} | HOUSE_STEPS

    def __init__(self, server, seed, rules):
        super().__init__(server, seed, rules)
        usual = USUAL["grail" if self.game.name == "grail" else "duel"]
        self.maker = HouseMaker(self.pick, self.rule_set, self.extremes.ids, usual)
        self.adoptions, self.scopes, self.fired = [], ("retroactive",), Counter()
        for _ in range(3):
            self.add_house_rules(size=2)
        # A backward change that names what came only later is refused, so most tables lean one way.
        self.scopes = ("retroactive", "from_now", *[("retroactive", "from_now")[seed % 2]] * 3)

    def send(self, *request, **params):
        """Counts what generated rules did in each accepted action."""
        answer = super().send(*request, **params)
        if answer and request[1:3] == ("POST", "/actions"):
            rules = {s["rule"] for p in answer.get("postings", ()) for s in p["steps"]}
            own = rules - self.rule_set.basis.keys()
            self.fired.update(f"posted by {rule.partition('.')[0]}" for rule in own)
            self.fired.update(notice["code"] for notice in answer.get("notices", ()))
        return answer

    def scope(self):
        return {"scope": self.pick.choice(self.scopes)}

    def held(self):
        rules = self.gm.get("/rules")
        return {table: rules.get(table) or {} for table in TABLES}

    def legislate(self, what, correction):
        if seq := self.correct(correction | self.scope()):
            self.accepted[what] += 1
            self.adoptions.append(seq)

    def add_house_rules(self, size=1):
        changes = self.maker.additions(self.held(), size)
        self.legislate("house rules added", {"type": "change_rules", "changes": changes})

    def revise_house_rules(self):
        changes = self.maker.revision(self.held())
        self.legislate("house rules revised", {"type": "change_rules", "changes": changes})

    def adopt_house_rules(self):
        """A base stands by itself: it cannot name what the changes on top of it have added."""
        rules = self.base() | self.maker.additions({})
        self.legislate("house rules adopted", {"type": "adopt_rules", "rules": rules})

    def void_house_rules(self):
        if self.adoptions and self.correct({"type": "void", "target": self.adoptions.pop()}):
            self.accepted["house rules voided"] += 1

    def use_house_rules(self):
        action = self.maker.action(self.held())
        self.send(action["type"], "POST", "/actions", action)

    def publish(self):
        """Players know of no rule or scene before that."""
        self.send("action", "POST", "/actions", {"type": "publish"})

    def order_an_activity(self):
        self.publish()
        key = self.pick.choice(list(self.players))
        draft = self.order("activity ordered", key, [self.maker.perform(self.held(), key)])
        if draft and draft["actions"] and self.pick.random() < 0.5:
            self.send("draft posted", "POST", "/actions/batch", {"actions": draft["actions"]})

    def read_house_rules(self):
        self.publish()
        held, key = self.held(), self.pick.choice(list(self.players))
        language, scene = self.pick.choice(("en", "ko", "ja")), self.gm.state()["scene"]
        paths = ["/standings.csv", f"/scenes/{scene['number'] if scene else 1}/report"]
        paths += [f"/characters/{key}/accounts/{quoted(name)}" for name in held["accounts"]]
        for client in (self.gm, self.players[key]):
            for path in paths:
                self.send("read", "GET", path, None, client, lang=language)
            for mark in held["marks"]:
                path = f"/characters/{key}/accounts/marks"
                self.send("mark explained", "GET", path, None, client, subject=mark, lang=language)
