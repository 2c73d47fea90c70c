"""Reads the expressions and effects of one house entry, and names each fault with its place."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import reduce
from operator import or_
from typing import Any

from msgspec import to_builtins
from msgspec.structs import replace

from domain.input.reading import Path
from domain.refusals import MalformedError, Refusal
from domain.rules import house
from domain.rules.rule_set import RuleSet
from domain.values import pointer_to
from projections.engine.accounts import AnyAccount
from projections.engine.house import expressions, holdings
from projections.engine.house.cel import Kind
from projections.engine.house.expressions import Expression, Reads
from projections.engine.house.facts import Fact
from projections.engine.house.rules import Deeds, Effect
from projections.engine.house.told import places_in

Rows = tuple[tuple[int, tuple[Effect, ...]], ...]

# Each kind of effect, with the fields that it takes besides `to` and `when`.
EFFECTS = {
    "post": ("amount", "subject", "track", "item"),
    "pay": ("amount", "item"),
    "raise": ("amount",),
    "mark": (),
    "unmark": (),
    "fall": (),
    "tell": ("audience",),
    "draw": (),
}
_OWN = Reads(frozenset({"who"}))


def all_read(parts: Iterable[Expression | Effect]) -> Reads:
    return reduce(or_, (part.reads for part in parts), Reads())


def deeds(effects: Sequence[Effect], *conditions: Expression) -> Deeds:
    late = any(effect.cost > 1 for effect in effects[1:]) or any(e.rows for e in effects)
    reads = all_read([*effects, *conditions])
    every = [*effects, *(each for effect in effects for _, row in effect.rows for each in row)]
    at_home = all(e.written.to in ("who", "partner") and not e.written.subject for e in every)
    return Deeds(tuple(effects), reads, late, at_home and reads | _OWN == _OWN)


def accounts_for(does: str, accounts: Mapping[str, AnyAccount]) -> dict[str, AnyAccount]:
    """Those that an effect of that kind, or a `change`, may name."""
    if does == "raise":
        return {f"max_{key}": account for key, account in accounts.items() if account.has_maximum}
    return {
        key: account
        for key, account in accounts.items()
        if not (account.on_sheet or (does == "pay" and account.per == "subject"))
    }


class EntryReader:
    def __init__(
        self,
        path: tuple[str, str],
        rules: RuleSet,
        accounts: Mapping[str, AnyAccount],
        facts: Mapping[str, Fact],
        tables: Mapping[str, Rows],
    ) -> None:
        self.id, self.faults = ".".join(path), list[Refusal]()
        self._path, self._rules, self._accounts = path, rules, accounts
        self._facts, self._tables = facts, tables

    def fault(self, code: str, at: Path, **params: Any) -> None:
        field = next((part for part in reversed(at) if isinstance(part, str)), self._path[1])
        pointer = pointer_to(*self._path, *at)
        self.faults.append(Refusal(code, {"field": field, **params}, pointer, self.id))

    def among(self, value: str, choices: Collection[str], at: Path) -> bool:
        if value not in choices:
            self.fault("unknown_choice", at, value=value, choices=list(choices))
        return value in choices

    def expression(self, written: str | int, wanted: Kind, at: Path) -> Expression:
        try:
            return expressions.read(written, wanted, self._facts, self._rules)
        except MalformedError as error:
            self.fault(error.refusals[0].code, at, **error.refusals[0].params)
            return Expression(lambda _: 0)

    def condition(self, written: house.Condition, at: Path) -> Expression:
        if isinstance(written, str):
            return self.expression(written, "boolean", (*at, "when"))
        return expressions.all_of(
            [self.expression(each, "boolean", (*at, "when", n)) for n, each in enumerate(written)]
        )

    def account(self, does: str, written: str, at: Path) -> AnyAccount | None:
        choices = accounts_for(does, self._accounts)
        if (account := holdings.meant(choices, written)) is None:
            self.among(written, choices, at)
        return account

    def effects(self, written: Sequence[house.Effect], *at: str | int) -> tuple[Effect, ...]:
        found = (self._effect(effect, (*at, "do", n)) for n, effect in enumerate(written))
        return tuple(effect for effect in found if effect)

    def _effect(self, written: house.Effect, at: Path) -> Effect | None:
        given = to_builtins(written)
        if len(kinds := [kind for kind in EFFECTS if kind in given]) != 1:
            self.fault("exactly_one", at, fields=list(EFFECTS))
            return None
        does, when = kinds[0], self.condition(written.when, at)
        for field in (f for f in given if f not in (does, "to", "when", *EFFECTS[does])):
            self.fault("no_effect", (*at, field))
        named = [written.to, *filter(None, [written.subject])]
        reads = reduce(or_, map(Reads.of_naming, named), when.reads)
        effect = Effect(does, written, when, reads, 1 + when.cost)
        if does == "pay" and self._path[0] != "activities":
            self.fault("pay_outside_activity", (*at, does))
        if "amount" in EFFECTS[does]:
            return self._with_amount(effect, given[does], at)
        if does == "tell":
            return replace(effect, places=places_in(given[does]))
        if does in ("mark", "unmark"):
            self.among(given[does], self._rules.marks, (*at, does))
        return self._with_rows(effect, given[does], at) if does == "draw" else effect

    def _with_amount(self, effect: Effect, name: str, at: Path) -> Effect:
        written = effect.written
        if account := self.account(effect.does, name, (*at, effect.does)):
            self._check_key(account, written, at)
        if written.amount is None:
            self.fault("missing_field", (*at, "amount"))
        amount = self.expression(written.amount or 0, "integer", (*at, "amount"))
        reads, cost = effect.reads | amount.reads, effect.cost + amount.cost
        return replace(effect, account=account, amount=amount, reads=reads, cost=cost)

    def _check_key(self, account: AnyAccount, written: house.Effect, at: Path) -> None:
        track = account.track_for(self._rules, written.track)
        for field, value, kept in (
            ("subject", written.subject, account.per == "subject"),
            ("item", written.item, account.per not in (None, "subject")),
            ("track", track, account.tracked),
        ):
            if kept and value is None:
                self.fault("missing_field", (*at, field))
            elif value and not kept:
                self.fault("not_kept_by", (*at, field), account=account.name)
            elif value and field == "track":
                self.among(value, account.tracks(self._rules), (*at, field))
            elif value and field == "item":
                self.among(value, getattr(self._rules, account.name), (*at, field))

    def _with_rows(self, effect: Effect, table: str, at: Path) -> Effect:
        if self._path[0] == "tables":
            self.fault("row_draws", (*at, "draw"))
        elif self.among(table, self._rules.tables, (*at, "draw")):
            rows = self._tables.get(table, ())
            reads = effect.reads | all_read(each for _, row in rows for each in row)
            if effect.written.to != "who":  # the rows then speak of someone else as `who`
                reads |= Reads(frozenset({effect.written.to}))
            return replace(effect, rows=rows, reads=reads)
        return effect
