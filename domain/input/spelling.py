"""Comparing texts that people spell in more than one way."""

import difflib
import re
import tomllib
import unicodedata
from collections.abc import Iterable
from importlib.resources import files

_COMPARED = 40  # letters, since the time grows with their square
_CLOSE = 0.66  # the share of letters in common: one slip in three


def _any_of(ranges: str) -> re.Pattern[str]:
    """Ranges past U+FFFF are searched one by one, so only letters from there are let at them."""
    near, far = "", ""
    for written in ranges.split():
        escaped = re.sub(r"\w+", lambda number: f"\\U{number[0]:0>8}", written)
        if len(written.partition("-")[0]) <= 4:
            near += escaped
        else:
            far += escaped
    return re.compile(rf"[{near}]|[^\0-\uffff](?<=[{far}])")


_UNICODE = tomllib.loads((files("domain.input") / "unicode-14.toml").read_text(encoding="utf-8"))
_UNASSIGNED, _SILENT = _any_of(_UNICODE["unassigned"]), _any_of(_UNICODE["silent"])


def bare(text: str) -> str:
    """A text without its letter case, spacing, punctuation, width or Unicode form.

    Guesses are judged by this at every replay, and each Python knows more of Unicode than the
    last. So only Unicode 14 counts, whose normal forms and cases no later version may change.
    """
    known = unicodedata.normalize("NFKC", _UNASSIGNED.sub("\0", text))
    return _SILENT.sub("", unicodedata.normalize("NFKC", known.casefold()))


def nearest(text: str, choices: Iterable[str]) -> str | None:
    """The choice most like the text, if it is close enough to be what was meant.

    Hangul is compared letter by letter, not by syllable.
    """
    wanted = _letters(text)
    matcher = difflib.SequenceMatcher(b=wanted)
    best: tuple[float, str, str] | None = None
    for choice in choices:
        matcher.set_seq1(letters := _letters(choice))
        floor = _CLOSE if _is_short_and_close(wanted, letters) else 0.0
        if floor or matcher.quick_ratio() >= (best[0] if best else _CLOSE):
            found = (max(floor, matcher.ratio()), letters, choice)
            if found[0] >= _CLOSE:
                best = max(best or found, found)
    return best[2] if best else None


def _is_short_and_close(text: str, choice: str) -> bool:
    """What the share misses: `str` for `strength`, `claw` for `cat_claw`, `s0` for `s1`."""
    if len(text) < 3:
        return len(text) == len(choice) and sum(map(str.__ne__, text, choice)) <= 1
    return choice.startswith(text) or text in re.split(r"[\s._]", choice)


def _letters(text: str) -> str:
    return unicodedata.normalize("NFKD", text[:_COMPARED]).casefold()[:_COMPARED]
