"""The one module that knows the CEL library."""

import re
from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache
from typing import Any, Literal

from cel_expr_python import cel
from msgspec import Struct

Kind = Literal["integer", "boolean", "text", "list", "counts", "marks"]
Variables = frozenset[tuple[str, Kind]]

_TEXT, _INTEGER = cel.Type.STRING, cel.Type.INT
_TYPES = {
    "integer": _INTEGER,
    "boolean": cel.Type.BOOL,
    "text": _TEXT,
    "list": cel.Type.List(_TEXT),
    "counts": cel.Type.Map(_TEXT, _INTEGER),
    "marks": cel.Type.Map(_TEXT, _TEXT),
}
_STEPS = cel.FunctionDecl("steps", [cel.Overload("steps_between", _INTEGER, [_TEXT, _TEXT])])
_FIRST_ERROR = re.compile(r"<input>:\d+:(\d+): (.*)")
_UNDECLARED = re.compile(r"undeclared reference to '([^']*)'")


class CelError(Exception):
    """The library's own words, and the unknown name or the column if it gives one."""

    def __init__(self, message: str) -> None:
        first = _FIRST_ERROR.search(message)
        self.cause = (first[2] if first else re.sub(r"^[A-Z_]+: | \[[A-Z_]+\]$", "", message))[:200]
        self.column = int(first[1]) if first else 1
        self.unknown = found[1] if (found := _UNDECLARED.match(self.cause)) else None
        self.is_mistyped = "overload" in self.cause or "type" in self.cause.partition("'")[0]
        super().__init__(self.cause)


class Node(Struct, frozen=True):
    """A part of a checked expression. `other` is a value of a type that house rules lack."""

    kind: Literal["value", "fact", "field", "call", "list", "map", "loop", "other"]
    name: Any = None
    parts: tuple["Node", ...] = ()

    def walk(self) -> Iterator["Node"]:
        yield self
        for part in self.parts:
            yield from part.walk()


class Compiled:
    def __init__(self, source: str, variables: Variables) -> None:
        try:
            self._expression = _environment(variables).compile(source)
        except (RuntimeError, ValueError) as error:
            raise CelError(str(error)) from None
        returned = self._expression.return_type()
        self.kind = next((kind for kind, known in _TYPES.items() if known == returned), None)
        self.tree = _node(_first(_first(self._expression.serialize(), 2), 4))

    def evaluate(self, facts: Mapping[str, Any], steps: Callable[[str, str], int] | None) -> Any:
        """For one that comes to a number or a truth. Raises CelError."""
        functions = (
            [cel.Function("steps", [_TEXT, _TEXT], False, steps, _INTEGER)] if steps else None
        )
        try:
            value = self._expression.eval(data=facts, functions=functions).value()
        except (RuntimeError, ValueError) as error:
            raise CelError(str(error)) from None
        if isinstance(value, str):  # which is how the library gives an error
            raise CelError(value)
        return value


compiled = lru_cache(maxsize=4096)(Compiled)


@lru_cache(maxsize=32)
def _environment(variables: Variables) -> cel.Env:
    return cel.NewEnv(
        variables={name: _TYPES[kind] for name, kind in variables}, functions=[_STEPS]
    )


# The library shows an expression's tree only as a serialized `cel.expr.CheckedExpr`. The field
# numbers below are those of CEL's `syntax.proto`.


def _node(expression: bytes) -> Node:
    number, body = next(field for field in _fields(expression) if field[0] != 2)
    match number:
        case 3:
            return _constant(*next(_fields(body)))
        case 4:
            return Node("fact", _first(body, 1).decode().lstrip("."))
        case 5:
            return Node("field", _first(body, 2).decode(), _nodes(body, 1))
        case 6:
            return Node("call", _first(body, 2).decode(), _nodes(body, 1, 3))
        case 7:
            return Node("list", None, _nodes(body, 1))
        case 8 if not _first(body, 1):
            entries = (entry for number, entry in _fields(body) if number == 2)
            return Node("map", None, tuple(n for entry in entries for n in _nodes(entry, 3, 4)))
    return Node("loop" if number == 9 else "other")


def _constant(number: int, value: Any) -> Node:
    if number == 6:
        return Node("value", value.decode())
    return Node("value") if number in (2, 3) else Node("other")  # only texts are looked at


def _nodes(message: bytes, *numbers: int) -> tuple[Node, ...]:
    return tuple(_node(value) for number, value in _fields(message) if number in numbers)


def _first(message: bytes, wanted: int) -> bytes:
    return next((value for number, value in _fields(message) if number == wanted), b"")


def _fields(message: bytes) -> Iterator[tuple[int, bytes]]:
    """Each field of a protobuf message, by its number. A number's own value is left out."""
    at = 0
    while at < len(message):
        tag, at = _varint(message, at)
        length = 8  # of a double
        if tag & 7 != 1:
            value, at = _varint(message, at)
            length = value if tag & 7 == 2 else 0
        yield tag >> 3, message[at : at + length]
        at += length


def _varint(message: bytes, at: int) -> tuple[int, int]:
    value = shift = 0
    while message[at] & 0x80:
        value |= (message[at] & 0x7F) << shift
        at, shift = at + 1, shift + 7
    return value | message[at] << shift, at + 1
