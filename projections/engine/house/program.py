"""From a rule set's five house tables to the program that plays them, with all their faults."""

from collections import defaultdict
from collections.abc import Set
from dataclasses import dataclass, field
from functools import lru_cache

from domain.refusals import Refusal
from domain.rules import house
from domain.rules.rule_set import RuleSet
from domain.wording import keyword
from projections.engine.game import AnyGame
from projections.engine.house import catalog, holdings
from projections.engine.house.reading import EntryReader, Rows, deeds
from projections.engine.house.rules import Activity, Need, Program, Rule


@dataclass(frozen=True)
class _Same:
    """A rule set holds dicts, so it is remembered by its identity."""

    identity: int
    rules: RuleSet = field(compare=False)


def of(rules: RuleSet, game: AnyGame) -> Program:
    return _program(_Same(id(rules), rules), game)


@lru_cache(maxsize=256)
def _program(same: _Same, game: AnyGame) -> Program:
    return _Compiler(same.rules, game).program()


class _Compiler:
    def __init__(self, rules: RuleSet, game: AnyGame) -> None:
        self.rules, self.game = rules, game
        self.accounts = game.accounts | holdings.accounts(rules)
        self.tables: dict[str, Rows] = {}
        self.readers: list[EntryReader] = []

    def program(self) -> Program:
        for key, account in self.rules.accounts.items():
            self._account(key, account)
        for key, table in self.rules.tables.items():
            self._table(key, table)
        activities = {
            key: activity
            for key, written in self.rules.activities.items()
            if (activity := self._activity(key, written)) and not written.off
        }
        doing, forbidding = (defaultdict[str, list[Rule]](list) for _ in range(2))
        changing: dict[str, dict[str, list[Rule]]] = {
            key: {} for key in catalog.triggers(self.game)
        }
        for key, written in sorted(self.rules.house.items()):
            if (rule := self._rule(key, written)) is None or written.off:
                continue
            if written.change and (meant := holdings.meant(self.accounts, written.change.account)):
                for trigger in self._alters_in(rule):
                    changing[trigger].setdefault(meant.name, []).append(rule)
            for trigger in () if written.change else rule.on:
                (forbidding if written.forbid else doing)[trigger].append(rule)
        faults: list[Refusal] = [fault for reader in self.readers for fault in reader.faults]
        by_when = (dict(doing), dict(forbidding), changing)
        return Program(self.rules, self.game, self.accounts, activities, *by_when, faults)

    def _alters_in(self, rule: Rule) -> Set[str]:
        types = self.game.action_types
        if not rule.on:  # any action, but for the numbers that are stated by hand
            by_hand = {*self.game.sheets, *(kind for kind in types.values() if kind.by_hand)}
            return {*catalog.MOMENTS, *(tag for tag in types if types[tag] not in by_hand)}
        return rule.on | {*catalog.MOMENTS} if "start_scene" in rule.on else rule.on

    def _reader(
        self, table: str, key: str, on: tuple[str, ...] = (), *, of_a_posting: bool = False
    ) -> EntryReader:
        facts = catalog.facts_for(self.game, on, of_a_posting=of_a_posting)
        self.readers.append(
            EntryReader((table, key), self.rules, self.accounts, facts, self.tables)
        )
        return self.readers[-1]

    def _account(self, key: str, account: house.Account) -> None:
        reader, game = self._reader("accounts", key), self.game
        taken = {holdings.MARKS, *game.accounts, *game.column_fields}
        if not taken.isdisjoint((key, keyword(key, "account"))) or key == "status":
            reader.fault("id_taken", (), id=key)
        reader.among(account.who, ("anyone", *game.host.roles), ("who",))
        low = account.start if account.min is None else account.min
        high = account.start if account.max is None else account.max
        if None not in (account.min, account.max) and low > high:
            reader.fault("bounds_crossed", ("min",), low="min", high="max")
        elif not low <= account.start <= high:
            reader.fault("start_out_of_bounds", ("start",), start=account.start)

    def _table(self, key: str, table: house.Table) -> None:
        reader = self._reader("tables", key)
        rows = [(row.weight, reader.effects(row.do, "rows", n)) for n, row in enumerate(table.rows)]
        if not any(row.weight for row in table.rows):
            reader.fault("no_weight", ("rows",))
        if not reader.faults:
            self.tables[key] = tuple(rows)

    def _activity(self, key: str, written: house.Activity) -> Activity | None:
        reader, host = self._reader("activities", key, ("perform",)), self.game.host
        reader.among(written.who, ("anyone", *host.roles), ("who",))
        for n, asked in enumerate(() if host.has_map else written.asks):
            reader.among(asked, ("target", "amount"), ("asks", n))
        text = written.text or written.name or key
        needs = [
            Need(reader.condition(need.when, ("needs", n)), need.text or text)
            for n, need in enumerate(written.needs)
        ]
        effects = reader.effects(written.do)
        return None if reader.faults else Activity(reader.id, written, tuple(needs), deeds(effects))

    def _rule(self, key: str, written: house.Rule) -> Rule | None:
        on: tuple[str, ...] = house.listed(written.on)
        reader = self._reader("house", key, on, of_a_posting=bool(written.change))
        if (written.do is not None) + bool(written.change) + written.forbid != 1:
            reader.fault("exactly_one", (), fields=["do", "change", "forbid"])
        self._check_triggers(reader, written, on)
        when, to = reader.condition(written.when, ()), None
        if written.change:
            reader.account("change", written.change.account, ("change", "account"))
            to = reader.expression(written.change.to, "integer", ("change", "to"))
        read = (when, to) if to else (when,)
        rule = Rule(
            id=reader.id,
            text=written.text or written.name or key,
            on=frozenset(on),
            everyone=bool(written.for_),
            about=written.about,
            forbids=written.forbid,
            when=when,
            cost=1 + sum(each.cost for each in read),
            deeds=deeds(reader.effects(written.do or ()), *read),
            to=to,
        )
        return None if reader.faults else rule

    def _check_triggers(
        self, reader: EntryReader, written: house.Rule, on: tuple[str, ...]
    ) -> None:
        host, actions = self.game.host, self.game.action_types
        if not (on or written.change):
            reader.fault("missing_field", ("on",))
        for n, trigger in enumerate(on):
            at = ("on", n) if isinstance(written.on, tuple) else ("on",)
            if not reader.among(trigger, catalog.triggers(self.game), at) or trigger in actions:
                continue
            if written.forbid or (written.change and trigger not in catalog.MOMENTS):
                reader.fault("not_an_action", at, value=trigger)
        about, any_action = written.about, not on or not set(on).isdisjoint(host.events.values())
        if (
            about not in (None, "everyone")
            and reader.among(about, [*host.about, "everyone"], ("about",))
            and not (any_action or set(on) & set(host.about[about]))
        ):
            reader.fault("nobody_about", ("about",), value=about, actions=host.about[about])
