"""What the journal says of an order that did not become an action."""

from typing import Annotated, Any

from msgspec import convert, to_builtins

from domain.actions import Action
from domain.values import FEW, CharacterId, Text, Value, Word


class Cause(Value, frozen=True):
    """A refusal by its code, so that each reader has it in their own language."""

    code: Word
    params: dict[str, Any] = {}


class RefuseOrder(Action, frozen=True, tag="refuse_order"):
    """Tells a character's player that an order was not carried out, and why."""

    character: CharacterId
    text: Text | None = None
    order: dict[str, Any] | None = None
    author: CharacterId | None = None
    causes: Annotated[tuple[Cause, ...], FEW] = ()

    def storable(self) -> "RefuseOrder":
        """Nothing reads its free-form parts by a type, so what a file left unquoted is text."""
        return convert(to_builtins(self, enc_hook=str), RefuseOrder)
