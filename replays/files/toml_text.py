"""TOML as plain data."""

import re
import tomllib
from typing import Any

from domain.input.reading import MAX_DEPTH, Path
from domain.refusals import MalformedError
from domain.values import pointer_to

_PART = r"""[ \t]*+(?:[A-Za-z0-9_-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+"""
_DEEP_KEY = re.compile(rf"(?:^|(?<=[\[{{,]))(?:{_PART}\.){{{MAX_DEPTH}}}", re.MULTILINE)
_HEADER_OR_KEY = re.compile(r"\s*+(?:(\[++)([^\]]++)\]|([^#=]++)=)")
_KEY = re.compile(r"""[\w-]++|"[^"]*+"|'[^']*+'""")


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
    table: Path = ()
    last: dict[Path, int] = {}  # of each array of tables
    for number, line in enumerate(text.split("\n"), 1):
        if found := _HEADER_OR_KEY.match(line):
            brackets, path = found[1], () if found[1] else table
            keys = _KEY.findall(found[2] or found[3])[:MAX_DEPTH]
            for n, key in enumerate(keys, 1):
                path += (key.strip("\"'"),)
                lines.setdefault(pointer_to(*path), number)
                if brackets == "[[" and n == len(keys):
                    last[path] = last.get(path, -1) + 1
                if path in last:
                    path += (last[path],)
                    lines.setdefault(pointer_to(*path), number)
            table = path if brackets else table
    return lines
