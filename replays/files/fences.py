"""A file that was copied from a chat or a forum with its Markdown fence."""

import re
from functools import cache

from domain.input.fields import names_of
from domain.refusals import MalformedError

_FENCED = re.compile(
    r"^(`{3,10}+|~{3,10}+)[\w ]*+\n(.*?)(?:^\1[ \t]*+$|(?:\1\s*+)?\Z)", re.MULTILINE | re.DOTALL
)
_KEYS = ("type", "name", "rules", "actions", "extends")


@cache
def _content() -> re.Pattern[str]:
    names = (name for key in _KEYS for name in names_of(key) if not name.isascii())
    keys = "|".join(map(re.escape, (*_KEYS, *names)))
    return re.compile(rf'^(?:```|~~~|[ \t"{{-]*+(?:{keys})"?[ \t]*+[:=])', re.MULTILINE)


def unfenced(text: str) -> str:
    """What is within the fence, on the lines that it was on. Talk around it is left out."""
    found = _FENCED.search(text) if "```" in text or "~~~" in text else None
    if found is None or _content().search(text, 0, found.start()):
        return text  # any fence is then part of a long text within the file
    if stray := _content().search(text, found.end()):
        raise MalformedError.of("outside_fence", line=text.count("\n", 0, stray.start()) + 1)
    return "\n" * text.count("\n", 0, found.start(2)) + found[2]
