"""Arithmetic that remembers its steps, so that an explanation is never a second formula."""

from functools import lru_cache
from typing import Literal, Self

from msgspec import Struct

from domain.values import divide_up

Op = Literal["add", "subtract", "multiply", "divide_up", "divide_down", "set", "cap", "floor"]


class Step(Struct, frozen=True, gc=False):
    """One operation under one rule. `value` is the running change, negative for a loss."""

    rule: str
    op: Op
    operand: int
    value: int


# A long campaign repeats a few thousand steps, and keeps every posting in memory.
_shared_step = lru_cache(maxsize=16_384)(Step)


class Tally:
    """A gain, or with `sign=-1` a loss, being worked out. `size` is its unsigned total.

    An operation that changes nothing leaves no step, except the first.
    """

    __slots__ = ("sign", "size", "steps")

    def __init__(self, rule: str, size: int, sign: int = 1) -> None:
        self.sign = sign
        self.size = size
        self.steps = [_shared_step(rule, "add" if sign > 0 else "subtract", size, sign * size)]

    @classmethod
    def of(cls, rule: str, amount: int) -> Self:
        return cls(rule, abs(amount), -1 if amount < 0 else 1)

    def __copy__(self) -> "Tally":
        twin = Tally("", self.size, self.sign)
        twin.steps = self.steps.copy()
        return twin

    @property
    def amount(self) -> int:
        return self.sign * self.size

    def plus(self, rule: str, extra: int) -> Self:
        if extra:
            op: Op = "add" if extra * self.sign > 0 else "subtract"
            self._step(rule, op, abs(extra), self.size + extra)
        return self

    def times(self, rule: str, factor: int) -> Self:
        return self if factor == 1 else self._step(rule, "multiply", factor, self.size * factor)

    def over(self, rule: str, divisor: int) -> Self:
        """Divides the size and rounds it up."""
        return self._step(rule, "divide_up", divisor, divide_up(self.size, divisor))

    def under(self, rule: str, divisor: int) -> Self:
        """Divides the size and rounds it down."""
        return self._step(rule, "divide_down", divisor, self.size // divisor)

    def becomes(self, rule: str, size: int) -> Self:
        return self._step(rule, "set", self.sign * size, size)

    def alter(self, rule: str, amount: int) -> Self:
        """To a signed amount, which may turn a loss into a gain."""
        return self if amount == self.amount else self.becomes(rule, self.sign * amount)

    def _step(self, rule: str, op: Op, operand: int, size: int) -> Self:
        self.size = size
        self.steps.append(_shared_step(rule, op, operand, self.sign * size))
        return self


def loss(rule: str, size: int) -> Tally:
    return Tally(rule, size, -1)
