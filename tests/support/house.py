"""Seeded house rules for any game, mostly valid, made from its own catalog of facts."""

import json

from msgspec.structs import replace

from domain.rules.house import TABLES
from projections.engine.house import catalog
from projections.engine.house.reading import EFFECTS, accounts_for
from projections.games import game_of

# Few, so that entries are often replaced, and so that one id is in several tables.
IDS = (
    "a",
    "b",
    "taint",
    "오염도",
    "拠点",
    "a.b",
    "😀",
    "{who}",
    "%s",
    '"\\',
    "<b>",
    "=1",
    "x" * 80,
)
ODD_IDS = (
    "mana",
    "marks",
    "status",
    "name",
    "accounts",
    "sp",
    "기밀도",
    "e\u0301",
    "..",
    "0",
    "~1",
)
TEXTS = (
    "{who} meets {other} and {target} at {region}.",
    "교회가 {who}에게 토벌령을 내렸습니다.",
    "{ {0} {who.id} {unknown} %s $x \\1 <i>*_` @everyone",
    "",
    "\ufdfa" * 300,
    {"en": "{who}", "ko": "{other}"},
    {"ja": "{target}"},
    {},
)
SMALL = (1, 1, 2, 3, 5, 10, -1, -2, -5, -40, 0)
HUGE = (1_000_000, -1_000_000, 1_000_001, 2**63 - 1, -(2**63) + 1)
RECIPIENTS = ("partner", "partner", "other", "target", "other.partner", "target.partner")
# They pass adoption, and fail at play for some characters or for all.
FAILING = (
    "1 / (scene.number % 2)",
    "7 % (who.experience - who.experience)",
    "9223372036854775807 + scene.number",
    "who.max_hp * 4611686018427387904",
    "who.accounts[who.id]",
    "size(who.marks[who.id])",
    "[1, 2][scene.number]",
    "int(who.id)",
)
INVALID = ("who.mna", "1 +", '"a" > 1', "[1].all(x, x > 0)", "1.5", "null", "(" * 200, "b'a'")


def quote(text):
    return json.dumps(text, ensure_ascii=False)


class HouseMaker:
    """`ids` has the ids to use for each role, and `usual` the actions that are often played."""

    def __init__(self, pick, rule_set, ids, usual):
        self.pick, self.ids, self.usual = pick, ids, usual
        self.shipped = self.rules = rule_set
        self.game = game_of(rule_set)

    def chance(self, share):
        return self.pick.random() < share

    def one(self, choices, otherwise="none"):
        return self.pick.choice(list(choices) or [otherwise])

    def some(self, make, *counts):
        return [make() for _ in range(self.pick.choice(counts))]

    def maybe(self, share, **fields):
        return fields if self.chance(share) else {}

    def know(self, held):
        """What is made from here on names the entries of that rule set's data."""
        self.rules = replace(self.shipped, **{t: dict(held.get(t) or {}) for t in TABLES})

    # Changes to a rule set.

    def additions(self, held, size=1):
        """New entries, which name those that are held and each other."""
        self.know(held)
        added = {}
        for table, make, counts in (
            ("accounts", self.account, (0, 0, 1)),
            ("marks", self.mark, (0, 0, 1)),
            ("tables", self.table, (0, 0, 1)),
            ("activities", self.activity, (0, 1)),
            ("house", self.rule, (1, 2, 3)),
        ):
            known = getattr(self.rules, table)
            for _ in range(max(sum(self.some(lambda: self.one(counts), size)), not known)):  # noqa: B023
                key = self.one(ODD_IDS if self.chance(0.03) else IDS)
                entry = make() | self.labels()
                # An overlay is a merge patch: what an entry of that id had must be taken out.
                before = (held.get(table) or {}).get(key, {})
                added.setdefault(table, {})[key] = dict.fromkeys(before) | entry
                known[key] = entry
        return added

    def revision(self, held):
        """Edits an entry, switches it off or on, or removes it."""
        self.know(held)
        if not (tables := [table for table in TABLES if held.get(table)]):
            return self.additions(held)
        key = self.one(held[table := self.one(tables)])
        entry = held[table][key]
        if self.chance(0.3):
            return {table: {key: None}} | (self.without(held, key) if self.chance(0.7) else {})
        if table in ("accounts", "marks", "tables"):
            make = {"accounts": self.account, "marks": self.mark, "tables": self.table}[table]
            return {table: {key: dict.fromkeys(entry) | make()}}
        if self.chance(0.5):
            return {table: {key: {"off": not entry.get("off")}}}
        if table == "activities":
            return {table: {key: self.activity()}}
        on = entry.get("on", [])
        facts = catalog.facts_for(self.game, [on] if isinstance(on, str) else on)
        return {table: {key: {"when": self.condition(facts)}}}

    def without(self, held, key):
        """Removes an id from every table, with whatever may name it."""
        gone, removed = {key}, {}
        for table in ("accounts", "marks", "tables", "activities", "house"):
            for other, entry in (held.get(table) or {}).items():
                text = quote(entry).replace("\\", "")
                if other == key or any(quote(each).replace("\\", "") in text for each in gone):
                    removed.setdefault(table, {})[other] = None
                    gone.add(other)
        return removed

    # Entries.

    def labels(self):
        name, text = self.one(TEXTS), self.one(TEXTS)
        return self.maybe(0.4, name=name) | self.maybe(0.6, text=text)

    def role(self):
        return self.maybe(0.4, who=self.one(("anyone", *self.game.host.roles)))

    def account(self):
        low, start, high = sorted(self.some(lambda: self.one((*SMALL, *HUGE[:2])), 3))
        return {"start": start} | self.role() | self.maybe(0.6, min=low) | self.maybe(0.6, max=high)

    def mark(self):
        return self.maybe(0.5, scenes=self.one((1, 2, 1000))) | self.maybe(0.5, region=True)

    def table(self):
        facts = catalog.facts_for(self.game, ())

        def row():
            do = self.effects(facts, without=("pay", "draw"))
            return {"weight": self.one((0, 1, 1, 1, 3, 1_000_000)), "do": do}

        return {"rows": [*self.some(row, 0, 1, 3), row() | {"weight": 1}]}

    def activity(self):
        facts = catalog.facts_for(self.game, ("perform",))
        fields = ("region", "target", "amount")[not self.game.host.has_map :]
        return (
            {
                "asks": [field for field in fields if self.chance(0.3)],
                "needs": self.some(
                    lambda: {"when": self.condition(facts), "text": self.one(TEXTS)}, 0, 0, 0, 1, 2
                ),
                "do": self.effects(facts),
            }
            | self.role()
            | self.maybe(0.7, main=self.chance(0.3))
        )

    def rule(self):
        does = self.pick.choices(("do", "change", "forbid"), (6, 3, 1))[0]
        host, actions = self.game.host, list(self.game.action_types)
        moments = {"do": [*catalog.MOMENTS, *host.events.values()], "change": catalog.MOMENTS}
        pools = (self.usual, self.usual, actions, moments.get(does, actions))
        on = self.some(lambda: self.one(self.one(pools)), 1, 1, 2, 6)
        if does == "change" and self.chance(0.5):
            on = []
        about = [key for key, kinds in host.about.items() if not on or set(on) & set(kinds)]
        facts = catalog.facts_for(self.game, on, of_a_posting=does == "change")
        rule = {"on": on[0] if len(on) == 1 else on} | self.maybe(0.2, **{"for": "everyone"})
        rule |= self.maybe(0.6 if about else 0.2, about=self.one([*about, "everyone"]))
        rule |= self.maybe(1 if does == "forbid" else 0.4, when=self.condition(facts))
        if does == "change":
            usual = self.one(("amount * 2", "-amount", "amount / 2", "amount + 1"))
            to = usual if self.chance(0.5) else self.amount(facts)
            return rule | {"change": {"account": self.one(self.accounts("post")), "to": to}}
        return rule | ({"do": self.effects(facts, ("pay",))} if does == "do" else {"forbid": True})

    def accounts(self, does):
        """Each with its declaration, if it is a shipped one."""
        own = {} if does == "raise" else dict.fromkeys(self.rules.accounts)
        return own if own and self.chance(0.35) else accounts_for(does, self.game.accounts)

    def effects(self, facts, without=()):
        needed = {"mark": "marks", "unmark": "marks", "draw": "tables"}
        weights = {"post": 12, "pay": 6, "mark": 4, "tell": 4, "draw": 4, "fall": 0.4}
        kinds = [
            kind
            for kind in EFFECTS
            if kind not in without and (kind not in needed or getattr(self.rules, needed[kind]))
        ]
        count = 20 if self.chance(0.02) else self.one((0, 1, 1, 1, 2, 2, 3, 4))
        chosen = self.pick.choices(kinds, [weights.get(kind, 2) for kind in kinds], k=count)
        return [
            self.effect(kind, facts)
            | self.maybe(0.3, to=self.one(RECIPIENTS))
            | self.maybe(0.8 if kind == "fall" else 0.15, when=self.condition(facts))
            for kind in chosen
        ]

    def effect(self, does, facts):
        if does == "fall":
            return {does: True}
        if does == "tell":
            audience = self.one(("team", "public", "gm"))
            return {does: self.one([text for text in TEXTS if text]), "audience": audience}
        if "amount" not in EFFECTS[does]:
            return {does: self.one(self.rules.tables if does == "draw" else self.rules.marks)}
        name = self.one(accounts := self.accounts(does))
        effect, account = {does: name, "amount": self.amount(facts)}, accounts[name]
        if account and account.per == "subject":
            effect["subject"] = self.one(("who", *RECIPIENTS))
        elif account and account.per:
            effect["item"] = self.one(getattr(self.rules, name))
        if account and account.tracked:
            effect["track"] = self.one(account.tracks(self.rules))
        return effect

    # Expressions.

    def fact(self, facts, *kinds):
        name = self.one(name for name, fact in facts.items() if fact.kind in kinds)
        return name, facts[name]

    def text_for(self, fact):
        known = fact.choices(self.rules) if fact.choices else self.ids.get(fact.vocabulary, ())
        return quote(self.one(known, ""))

    def amount(self, facts):
        if self.chance(0.6):
            return self.one(HUGE if self.chance(0.12) else SMALL)
        return self.one(INVALID) if self.chance(0.01) else self.integer(facts)

    def integer(self, facts, depth=0):
        match self.pick.randrange(6 if depth > 1 else 10):
            case 0:
                return self.one(FAILING) if self.chance(0.7) else str(self.one(HUGE))
            case 1:
                return str(self.one(SMALL))
            case 2:
                name, fact = self.fact(facts, "counts")
                return f"{name}[{self.text_for(fact)}]"
            case 3 if self.game.host.has_map and self.chance(0.5):
                return f"steps({self.one(('who', 'partner', 'other'))}.region, region.id)"
            case 3:
                return f"size({self.fact(facts, 'list', 'text', 'marks', 'counts')[0]})"
            case 4 | 5:
                return self.fact(facts, "integer")[0]
        one, other = self.some(lambda: self.integer(facts, depth + 1), 2)
        if self.chance(0.2):
            return f"({self.boolean(facts, depth + 1)} ? {one} : {other})"
        return f"({one} {self.one('+-*/%')} {other})"

    def boolean(self, facts, depth=0):
        match self.pick.randrange(5 if depth > 1 else 8):
            case 0:
                return self.one(("", "!")) + self.fact(facts, "boolean")[0]
            case 1 | 2:
                name, fact = self.fact(facts, "text")
                text = self.text_for(fact)
                forms = ("{} == {}", "{} != {}", "{} != {}", "!({} in [{}])", "{}.contains({})")
                return self.one(forms).format(name, text)
            case 3:
                name, fact = self.fact(facts, "list", "marks")
                return f"{self.one(('', '!'))}({self.text_for(fact)} in {name})"
            case 4 | 5 | 6:
                relation = self.one(("<", "<=", ">=", ">", "!=", "=="))
                return f"{self.integer(facts, depth + 1)} {relation} {self.one(SMALL)}"
        one, other = self.some(lambda: self.boolean(facts, depth + 1), 2)
        return f"({one} {self.one(('&&', '||'))} {other})"

    def condition(self, facts):
        return (
            self.boolean(facts)
            if self.chance(0.7)
            else self.some(lambda: self.boolean(facts), 0, 2)
        )

    # Actions.

    def region(self, share):
        regions = self.ids.get("region")
        return self.maybe(share, region=self.one(regions)) if regions else {}

    def perform(self, held, actor=None):
        key = self.one(activities := held.get("activities") or {})
        asks = activities.get(key, {}).get("asks", ())
        share = {f: 0.95 if f in asks else 0.3 for f in ("region", "target", "amount")}
        return (
            {"type": "perform", "actor": actor or self.one(self.ids["character"]), "activity": key}
            | self.region(share["region"])
            | self.maybe(share["target"], target=self.one(self.ids["subject"]))
            | self.maybe(share["amount"], amount=self.one((*SMALL, *HUGE[:2])))
        )

    def action(self, held):
        """One of the actions that name a house entry."""
        character = self.one(self.ids["character"])
        if self.chance(0.65):
            action = self.perform(held)
            waived = [f"activities.{action['activity']}", "scenes.main_action"]
            return action | self.maybe(0.3, waive=waived[: self.one((1, 2))])
        if self.chance(0.5):
            account, amount = self.one(held.get("accounts") or {}), self.one((*SMALL, *HUGE[:2]))
            fields = {"character": character, "account": account, "amount": amount}
            return {"type": "adjust", "reason": "r", **fields}
        mark = {"type": "mark", "character": character, "mark": self.one(held.get("marks") or {})}
        return mark | self.region(0.5) | self.maybe(0.3, remove=True)
