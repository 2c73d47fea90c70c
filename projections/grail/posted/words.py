"""The words of a posted sheet in every language, as parts of patterns."""

import re
from collections.abc import Iterable
from functools import cache

from domain.input.fields import names_of
from domain.input.posts import CLOSE, OPEN, Lexicon
from domain.wording import LANGUAGES, catalog, spellings

RANK = r"(?<![a-z])(?:EX|[A-E])(?:\s?\++|-+(?![^\s,，、/|)）\]】]))?(?![a-z'’]|-[a-z]{2})"
"""With a minus it has no price, which the check says better than an unread line would."""

GLUE = rf"(?:[\s:：=|.…·・–—→>★☆\u2500-\u25ff]|-(?!\d)|{OPEN}|{CLOSE})*+"
"""Between a name and its value: also leaders, and bars such as ■■■□□."""


def posted(key: str) -> list[str]:
    return [word for lang in LANGUAGES for word in catalog(lang).get(f"spelling.posted.{key}", ())]


def terms(vocabulary: str) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for word, meaning in spellings(vocabulary).items():
        found.setdefault(meaning, []).extend([word, *posted(meaning)])
    return found


def joined(firsts: Iterable[str], seconds: Iterable[str]) -> list[str]:
    """Such as 보구의 진명 and Master's name."""
    seconds = list(seconds)
    pairs = ((first, second) for first in firsts for second in seconds)
    return [a + link + b for a, b in pairs for link in ("", "s" if a.isascii() else _of(a))]


def _of(word: str) -> str:
    return "의" if "가" <= word[0] <= "힣" else "の"


def any_of(*words: Iterable[str]) -> str:
    return Lexicon({"": [word for each in words for word in each]}).pattern


@cache
def vocabulary(name: str) -> Lexicon:
    return Lexicon(terms(name))


@cache
def ranked(group: str = "rank") -> str:
    """A rank, perhaps with the word for it: B, B랭크, Rank B."""
    word = any_of(names_of("rank"))
    return rf"(?:{word}{GLUE})?(?P<{group}>{RANK})(?:[-\s]?{word}(?!\s*[:：]))?"


def compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


def as_rank(written: str) -> str:
    return "".join(written.upper().split())


@cache
def _nothing() -> Lexicon:
    return Lexicon({"none": posted("none")})


def says_none(value: str) -> bool:
    return bool(_nothing().meaning(value)) or value.strip() in ("-", "—", "–", "―", "ー", "X", "×")


def speaks_of_phantasm(text: str) -> bool:
    return compiled(any_of(terms("stat")["phantasm"])).search(text) is not None
