"""JSON as plain data. Lines are looked up only when there is a fault to report."""

import json
import re
from collections.abc import Callable, Iterator
from typing import Any

from domain.input.reading import MAX_DEPTH
from domain.refusals import MalformedError
from domain.values import pointer_to

_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*"|[{}\[\],:]|[^\s{}\[\],:"]+')


class _DuplicateKeyError(Exception):
    pass


def parse(text: str, decimal: Callable[[str], object] = float) -> Any:
    try:
        return json.loads(text, object_pairs_hook=_unique, parse_float=decimal)
    except json.JSONDecodeError as error:
        raise MalformedError.of(
            "bad_syntax", format="JSON", cause=error.msg, line=error.lineno
        ) from None
    except RecursionError:
        raise MalformedError.of("too_deep", limit=MAX_DEPTH, line=1) from None
    except ValueError:
        raise MalformedError.of("huge_number", line=1) from None
    except _DuplicateKeyError:
        seen = set()
        for pointer, line in _places(text):
            if pointer in seen:
                field = pointer.rpartition("/")[2]
                raise MalformedError.of("duplicate_key", field=field, line=line) from None
            seen.add(pointer)
        raise


def lines(text: str) -> dict[str, int]:
    return dict(_places(text))


def _unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(table := dict(pairs)) < len(pairs):
        raise _DuplicateKeyError
    return table


def _places(text: str) -> Iterator[tuple[str, int]]:
    """The pointer and line of each member and item, in a text known to be JSON so far."""
    path: list[str | int] = []
    before, line, counted = "", 1, 0
    for match in _TOKEN.finditer(text):
        token = match[0]
        if token in "]}":
            path.pop()
        elif token != "," and before in ("[", "{", ","):
            path[-1] = path[-1] + 1 if isinstance(path[-1], int) else json.loads(token)[:100]
            line, counted = line + text.count("\n", counted, match.start()), match.start()
            yield pointer_to(*path), line
        if token in "[{":
            path.append(-1 if token == "[" else "")
        before = token
