"""Damage being worked out, with a term for each thing that changed it."""

from dataclasses import dataclass, field
from typing import Literal, Self

from domain.tally import Op
from domain.values import Value

Part = Literal["hp", "magic", "mana", "special"]
"""Magic comes off mana and then HP, a Phantasm's `mana` off mana alone, and special off HP."""


class Why(Value, frozen=True):
    """A rule, and whose sheet brought it in. That decides who may be told of it."""

    rule: str
    owner: str | None = None
    phantasm: str | None = None


class Term(Value, frozen=True):
    why: Why
    part: Part
    op: Op
    operand: int
    value: int


@dataclass
class Damage:
    parts: dict[Part, int] = field(default_factory=dict)
    terms: list[Term] = field(default_factory=list)

    def __getitem__(self, part: Part) -> int:
        return self.parts.get(part, 0)

    def __bool__(self) -> bool:
        return any(self.parts.values())

    def copy(self) -> "Damage":
        return Damage(dict(self.parts), list(self.terms))

    def set(
        self, part: Part, value: int, why: Why, op: Op = "set", operand: int | None = None
    ) -> Self:
        if value != self[part]:
            self.parts[part] = value
            self.terms.append(Term(why, part, op, value if operand is None else operand, value))
        return self

    def add(self, part: Part, amount: int, why: Why, least: int = 0) -> Self:
        if amount < 0:
            self.reduce(part, -amount, why, least)
            return self
        return self.set(part, self[part] + amount, why, "add", amount)

    def times(self, part: Part, factor: int, why: Why) -> Self:
        return self.set(part, self[part] * factor, why, "multiply", factor)

    def divide(self, part: Part, divisor: int, why: Why) -> Self:
        return self.set(part, self[part] // divisor, why, "divide_down", divisor)

    def reduce(self, part: Part, amount: int, why: Why, least: int = 0) -> int:
        """Takes off as much as leaves `least`, and returns how much that was."""
        taken = max(0, min(amount, self[part] - least))
        self.set(part, self[part] - taken, why, "subtract", taken)
        return taken


@dataclass
class Hit:
    """Damage that reached a fighter, and what it cost."""

    source: str
    target: str
    cause: str
    damage: Damage
    hp: int = 0
    mana: int = 0
    notes: tuple[str, ...] = ()  # keys of `battle.note`
