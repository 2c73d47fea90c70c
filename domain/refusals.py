"""Why something is not accepted: values, which are put into words only at the edge."""

from collections.abc import Container, Iterator
from contextlib import contextmanager
from typing import Any, Self

from msgspec import Struct
from msgspec.structs import replace

from domain.values import Json


class Refusal(Struct, frozen=True):
    """One fault. A waivable one may be set aside by naming its rule in `waive`."""

    code: str
    params: Json = {}
    pointer: str = ""
    rule: str | None = None
    waivable: bool = False

    def holds(self, rules: Container[str], waived: Container[str]) -> bool:
        """A check is off where it is waived, or where a stored rule set is older than it."""
        return not self.waivable or (self.rule in rules and self.rule not in waived)


class LedgerError(Exception):
    """Something that the user can mend. The subclass says of what kind."""

    def __init__(self, *refusals: Refusal) -> None:
        super().__init__(*refusals)
        self.refusals = refusals
        self.index: int | None = None  # of the action, in a batch or a file
        self.places: list[str] = []  # the file and line of each refusal

    @classmethod
    def of(cls, code: str, pointer: str = "", /, **params: Any) -> Self:
        return cls(Refusal(code, params, pointer))


class MalformedError(LedgerError):
    """The input does not have the right shape."""


class RefusedError(LedgerError):
    """The input is well formed, and the rules forbid it."""


class NotFoundError(LedgerError):
    """There is no such thing, or the reader may not know of it."""


class ConflictError(LedgerError):
    """The request clashes with what has been recorded since."""


@contextmanager
def located(prefix: str, index: int | None = None) -> Iterator[None]:
    """Makes the pointers of an error relative to an enclosing document."""
    try:
        yield
    except LedgerError as error:
        error.refusals = tuple(replace(r, pointer=prefix + r.pointer) for r in error.refusals)
        if index is not None:
            error.index = index
        raise


def shortfall(
    character: str, account: str, cost: int, has: int, rule: str, pointer: str = ""
) -> list[Refusal]:
    """The refusal, if any, of a cost that a balance does not cover."""
    if cost <= max(has, 0):
        return []
    params = {"character": character, "account": account, "needs": cost, "has": has}
    return [Refusal("not_enough", params, pointer, rule, waivable=True)]
