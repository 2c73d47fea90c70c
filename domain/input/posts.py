"""A post from a forum or a chat, as lines without their markup, bullets and wide letters."""

import html
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping

from msgspec import Struct

from domain.input.spelling import bare

OPENING, CLOSING = "([{<（【〈《「『〔〖“‘", ")]}>）】〉》」』〕〗”’"
OPEN, CLOSE = f"[{re.escape(OPENING)}]", f"[{re.escape(CLOSING)}]"
DELIMITERS = ",，、/|;；"
DELIMITER = f"[{DELIMITERS}]"
COLON = "[:：=]"
_LOOSE_ENDS = DELIMITERS + ":：=·・–—→ \t\u3000■□◆◇●○◎▶▷►▸•※★☆"

# Wide punctuation that Japanese prose is written with stays as it is.
_PLAIN = {
    wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F) if chr(wide) not in "！？（），：；～"
}
_PLAIN |= dict(zip(map(ord, "\xa0\u202fㆍ−│┃"), map(ord, "  ·-||"), strict=True))
_INVISIBLE = re.compile(
    "\x1b\\[[0-9;]*m|[\0-\x08\x0b-\x1f\x7f\xad\u200b\u200e\u200f\u2060\ufe0f\ufeff]"
)
_HALF_WIDTH = re.compile("[\uff61-\uff9f]+")
_TAGS = (
    "i|u|em|strong|color|size|font|span|div|p|br|hr|h[1-6]|center|left|right|quote|spoiler|code"
    "|list|ul|ol|li|table|tr|\\*"
)
_MARKUP = re.compile(
    rf"[\[<]/?(?:{_TAGS})(?:[= ][^\]>]{{0,80}})?/?[\]>]|[\[<]/b[\]>]"
    # [B] alone is a rank.
    r"|^\s*[\[<]b[\]>](?=.)|[\[<]b[\]>](?=(?:(?![\[<]b[\]>]).){0,500}?[\[<]/b[\]>])"
    r"|^\s*(?:```|~~~)\w*\s*$|\*{2,}|__+|\|\||`+|\\(?=[^\w\s])",
    re.IGNORECASE,
)
_EMPHASIS = re.compile(r"(?<![^\W_])([*_])(?=\S)([^*_]{1,200}?)(?<=\S)\1(?![^\W_])")
_RULE = re.compile(r"[-=_*~#+|:.·・ーㅡ–—―\u2500-\u25ff\s]*")
_NUMBER = re.compile(
    r"(?:[(（\[](\d{1,2})[)）\]]|(\d{1,2})(?:-\d{1,2})*[.)）、](?!\d)|[a-z가나다라마바사아자차][.)]\s|ㄴ\s)"
)
_TRAILING = re.compile(r"(?:[=#*|★☆\u2500-\u25ff\s]|--+)+")


class Line(Struct, frozen=True):
    number: int
    raw: str
    prose: str  # without markup
    text: str  # and without its bullet
    indent: int
    ordinal: int | None  # if its bullet is a number
    after_gap: bool

    @property
    def has_bullet(self) -> bool:
        return not self.prose.startswith(self.text)


def lines_of(post: str) -> Iterator[Line]:
    """Blank lines and rules count only as gaps."""
    gap = True
    for number, raw in enumerate(re.split("\r\n|[\r\n\u2028]", post), 1):
        prose = _plain(raw)
        if _RULE.fullmatch(prose):
            gap = True
            continue
        text, ordinal = _without_bullet(prose.strip())
        indent = len(prose) - len(prose.lstrip())
        yield Line(number, raw.strip().lstrip("\ufeff"), prose.strip(), text, indent, ordinal, gap)
        gap = False


def _plain(raw: str) -> str:
    text = re.sub(r"&#?\w{2,8};", lambda entity: html.unescape(entity[0]), raw)
    text = _HALF_WIDTH.sub(lambda kana: unicodedata.normalize("NFKC", kana[0]), text)
    text = unicodedata.normalize("NFC", _INVISIBLE.sub("", text)).translate(_PLAIN)
    return _EMPHASIS.sub(r"\2", _MARKUP.sub("", text))


def _without_bullet(line: str) -> tuple[str, int | None]:
    at, ordinal = 0, None
    while at < len(line):
        letter, kind = line[at], unicodedata.category(line[at])
        if number := _NUMBER.match(line, at):
            at, ordinal = number.end(), int(number[1] or number[2] or 0) or None
        elif kind in ("No", "Nl"):
            at, ordinal = at + 1, int(unicodedata.numeric(letter, 0)) or None
        elif letter.isspace() or (kind in ("So", "Sm", "Po", "Pd") and letter not in "<\"'?？~"):
            at += 1
        else:
            break
    frame = _TRAILING.match(line[::-1])
    return line[at : len(line) - (frame.end() if frame else 0)] or line, ordinal


def has_words(text: str) -> bool:
    return any(letter.isalnum() for letter in text)


def trimmed(text: str) -> str:
    """Without the separators around it, and the brackets that belong to its neighbors."""
    while True:
        text = text.strip(_LOOSE_ENDS).removesuffix(" -").removeprefix("- ")
        if not text:
            return text
        first, last = text[0], text[-1]
        if first in CLOSING or (first in OPENING and CLOSING[OPENING.index(first)] not in text):
            text = text[1:]
        elif last in OPENING or (last in CLOSING and OPENING[CLOSING.index(last)] not in text):
            text = text[:-1]
        else:
            return text


def unquoted(text: str) -> str:
    """A name, without the quotes or brackets around all of it."""
    text = " ".join(trimmed(text).split())
    for opening, closing in zip(OPENING + "\"'", CLOSING + "\"'", strict=True):
        if text.startswith(opening) and text.find(closing, 1) == len(text) - 1 > 0:
            return unquoted(text[1:-1])
    return text


def with_aside(text: str) -> tuple[str, str]:
    """`a (b)` as its two parts. The second is empty if there is none."""
    text = unquoted(text)
    if text and text[-1] in CLOSING:
        head, _, aside = text[:-1].rpartition(OPENING[CLOSING.index(text[-1])])
        if has_words(head):
            return unquoted(head), unquoted(aside)
    return text, ""


class Lexicon:
    """Words to look for in a line, whatever their case and spacing. The first meaning wins."""

    def __init__(self, spellings: Mapping[str, Iterable[str]]) -> None:
        self._meanings: dict[str, str] = {}
        for meaning, written in spellings.items():
            for word in filter(None, map(bare, written)):
                self._meanings.setdefault(word, meaning)
        self.pattern = f"(?:{_branches(self._meanings)})"

    def meaning(self, text: str) -> str | None:
        return self._meanings.get(bare(text))


def _branches(words: Iterable[str], before: str = "") -> str:
    """As a tree of letters, longest first: hundreds of alternatives in a row would be slow."""
    tails: dict[str, list[str]] = {}
    for word in words:
        tails.setdefault(word[:1], []).append(word[1:])
    options = [
        ("(?<![a-z])" if not before and letter.isascii() else "")
        + re.escape(letter)
        + _branches(rest, letter)
        for letter, rest in tails.items()
        if letter
    ]
    if not before:
        return "|".join(options)
    onward = [rf"[-\s_']{{0,3}}+(?:{'|'.join(options)})"] if options else []
    ending = ["(?![a-z])" if before.isascii() else ""] if "" in tails else []
    return f"(?:{'|'.join(onward + ending)})"
