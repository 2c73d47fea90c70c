"""House rules as they are played: every id resolved, and every expression compiled."""

from collections.abc import Mapping, Sequence

from msgspec import Struct

from domain.refusals import Refusal
from domain.rules import house
from domain.rules.rule_set import RuleSet
from domain.values import Wording
from projections.engine.accounts import AnyAccount
from projections.engine.game import AnyGame
from projections.engine.house.expressions import Expression, Reads


class Effect(Struct, frozen=True):
    does: str
    written: house.Effect
    when: Expression
    reads: Reads
    cost: int
    amount: Expression | None = None
    account: AnyAccount | None = None
    places: tuple[str, ...] = ()  # for names, in what it tells
    rows: tuple[tuple[int, tuple["Effect", ...]], ...] = ()  # of the table that it draws from


class Deeds(Struct, frozen=True):
    """What a rule or an activity does, and all that it reads on its way there."""

    effects: tuple[Effect, ...]
    reads: Reads
    may_break_off: bool  # an expression could fail after something was done
    stays_at_home: bool  # it reads and touches nothing beyond the team of `who`


class Rule(Struct, frozen=True):
    id: str
    text: Wording
    on: frozenset[str]
    everyone: bool
    about: str | None
    forbids: bool
    when: Expression
    cost: int
    deeds: Deeds
    to: Expression | None = None  # of a `change`


Changes = Mapping[str, Sequence[Rule]]
"""By account."""


class Need(Struct, frozen=True):
    when: Expression
    text: Wording


class Activity(Struct, frozen=True):
    id: str
    written: house.Activity
    needs: tuple[Need, ...]
    deeds: Deeds


class Program(Struct, frozen=True):
    """Each list is in the order of the rules' ids. An entry that has a fault is left out."""

    rules: RuleSet
    game: AnyGame
    accounts: Mapping[str, AnyAccount]
    activities: Mapping[str, Activity]
    doing: Mapping[str, Sequence[Rule]]  # by trigger
    forbidding: Mapping[str, Sequence[Rule]]  # by trigger
    changing: Mapping[str, Changes]  # by trigger
    faults: Sequence[Refusal]
