"""TOML as plain data."""

import re
import tomllib
from typing import Any

from domain.input.reading import MAX_DEPTH
from domain.refusals import MalformedError
from domain.values import pointer_to

_PART = r"""[ \t]*+(?:[A-Za-z0-9_-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+"""
_DEEP_KEY = re.compile(rf"(?:^|(?<=[\[{{,]))(?:{_PART}\.){{{MAX_DEPTH}}}", re.MULTILINE)


def parse(text: str) -> dict[str, Any]:
    # The parser's time and memory grow with the square of a dotted key's parts.
    if deep := _DEEP_KEY.search(text):
        line = text.count("\n", 0, deep.start()) + 1
        raise MalformedError.of("too_deep", limit=MAX_DEPTH, line=line)
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise MalformedError.of("too_deep", limit=MAX_DEPTH) from None
    except ValueError as error:
        cause, _, where = str(error).partition(" (at ")
        line = int(found[1]) if (found := re.match(r"line (\d+)", where)) else text.count("\n") + 1
        raise MalformedError.of("bad_syntax", format="TOML", cause=cause[:200], line=line) from None


def lines(text: str) -> dict[str, int]:
    """Good enough for an overlay: table headers, and the keys under them."""
    lines: dict[str, int] = {}
    table: list[str] = []
    for number, line in enumerate(text.split("\n"), 1):
        if found := re.match(r"\s*+(?:\[++([^\]]++)\]|([^#=]++)=)", line):
            keys = [key.strip(" \t\"'") for key in (found[1] or found[2]).split(".")[:MAX_DEPTH]]
            table, path = (keys, keys) if found[1] else (table, table + keys)
            for length in range(1, len(path) + 1):
                lines.setdefault(pointer_to(*path[:length]), number)
    return lines
