"""Cuts a line at its labels: `클래스 : 세이버 / 【真名】那須与一` is two cells."""

import re
from functools import cache
from typing import NamedTuple

from domain.input.fields import names_of
from domain.input.posts import CLOSE, COLON, DELIMITER, OPEN, Lexicon, trimmed
from projections.grail.posted.words import compiled, joined, posted, terms

PARTICULARS = ("class", "master", "true_name", "gender", "height", "weight", "alignment", "lineage")
SINGLE = (
    *PARTICULARS, "id", "name", "origin", "deified", "gender_differs", "workshop", "upkeep",
    "max_hp", "max_mana",
)  # fmt: skip
LISTS = ("aliases", "keywords", "backgrounds", "groups")
PROSE = ("secret", "mission", "appearance", "effect")
SECTIONS = ("stats", "skills", "strategies", "phantasms", "arms", "main", "secondary", "dossier")
BUILD = ("rank", "scale", "form", "hp_damage", "mana_damage", "hp_blocked", "mana_blocked")
PARTS = ("traits", "units", "abilities")
HEADINGS = ("servant", "master_sheet", "profile", "foreign")

_ORDINAL = r"(?:\s?#?[1-9①-⑨ⅠⅡⅢ](?![\d.]))"
_NTH = r"(?:[제第]\s?[1-3一二三]\s?|(?:first|second|third|1st|2nd|3rd)\s)"
_JOINER = r"\s*+(?:[,，、/·・&と]|및|and)\s*+"
_LABELS = rf"{_NTH}?(?P<labels>\x01\x02*+(?:{_JOINER}\x01\x02*+)*+){_ORDINAL}?"
_ASIDE = r"(?:\s*+[(（](?P<aside>[^)）]{1,30})[)）])?"
_SEPARATOR = rf"(?:{COLON}>?|[|/;→⇒▶▷►>…]+|-+(?!\d)>?|[–—―]+)"
_FIRST = compiled(
    rf"(?P<open>{OPEN}\s*+)?{_LABELS}"
    rf"(?:{_ASIDE}\s*+(?P<mark>(?(open){CLOSE}\s*+{_SEPARATOR}?|(?!))|{_SEPARATOR})"
    rf"|(?(open)(?!)|(?:(?P<gap>\t|\u3000|\s\s)|(?=\s|$|\d|{OPEN}))))"
)
_LATER = compiled(
    rf"(?:(?P<hard>{DELIMITER}|[\t\u3000]|\s\s|(?={OPEN}))|\s)\s{{0,20}}+(?P<open>{OPEN}\s*+)?"
    rf"{_LABELS}(?:\s*+(?P<mark>{COLON}|(?(open)(?![)）]){CLOSE}|(?!)))|(?=\s))"
)
_BETWEEN = re.compile(rf"(?:{DELIMITER}|\s)++")


class Cell(NamedTuple):
    text: str
    labels: tuple[str, ...] = ()  # several as in `신장, 체중`
    value: str = ""
    marked: bool = False  # by brackets or a separator, and not by a mere space
    aside: str = ""  # as in `능력치 (15점) :`


@cache
def _labels() -> Lexicon:
    fields = (*SINGLE, *LISTS, *PROSE, *SECTIONS, *BUILD, *PARTS, "title")
    known = {field: [field, *names_of(field)] for field in fields}
    phantasm, roles = terms("stat")["phantasm"], terms("role")
    known["phantasm_name"] = joined(phantasm, names_of("true_name"))
    known["master"] += joined(roles["master"], names_of("name"))
    known["title"] += joined(phantasm, names_of("name"))
    for field in ("rank", "scale", "form", "effect", "title"):
        known[field] += joined(phantasm, names_of(field))
    for field in ("class", "name", "true_name"):
        known[field] += joined(roles["servant"], names_of(field))
    known["form"] += posted("type")
    return Lexicon(known | {heading: posted(heading) for heading in HEADINGS})


@cache
def _label() -> re.Pattern[str]:
    return compiled(_labels().pattern)


def cells_of(line: str) -> list[Cell]:
    # The patterns of the layout see only where labels are, and so stay small.
    masked = _label().sub(lambda found: "\1".ljust(len(found[0]), "\2"), line)
    cells, at = [], 0
    while at < len(line):
        head = _FIRST.match(masked, at)
        labels = _meanings(line[slice(*head.span("labels"))]) if head else ()
        end = _next_label(line, masked, head.end() if head else at, labels)
        cells.append(_cell(line, head, labels, end) if head and labels else Cell(line[at:end]))
        at = gap.end() if (gap := _BETWEEN.match(line, end)) else end
    return cells


def _cell(line: str, head: re.Match[str], labels: tuple[str, ...], end: int) -> Cell:
    value, aside = line[head.end() : end], line[slice(*head.span("aside"))]
    return Cell(
        line[head.start() : end],
        labels,
        value.strip() if labels[0] in PROSE else trimmed(value),
        marked=bool(head["mark"] or head["gap"]),
        aside="" if _labels().meaning(aside) else aside,
    )


def _meanings(labels: str) -> tuple[str, ...]:
    found = (_labels().meaning(word) for word in _label().findall(labels))
    return tuple(dict.fromkeys(filter(None, found)))


def _next_label(line: str, masked: str, start: int, labels: tuple[str, ...]) -> int:
    """In prose, and in an unknown label such as `Favorite weapon:`, a space parts nothing."""
    in_prose = bool(labels) and labels[0] in (*PROSE, "foreign")
    for found in _LATER.finditer(masked, start + (not labels)):
        if not found["mark"]:
            following = _meanings(line[slice(*found.span("labels"))])
            parts = bool(found["hard"] and labels) and set(PARTICULARS) >= {*labels, *following}
        elif in_prose:
            parts = found["hard"] in ("/", "|", "\t")
        else:
            parts = bool(labels) or found["hard"] is not None
        if parts:
            return found.start()
    return len(line)
