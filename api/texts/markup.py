"""A page of headings, paragraphs, lists and tables, in any format. Its text stays text."""

import html
import re
from collections.abc import Callable, Iterator, Sequence
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

Format = Literal["text", "markdown", "bbcode", "html"]


class Heading(Struct, frozen=True):
    text: str
    level: int = 1


class Paragraph(Struct, frozen=True):
    text: str


class Bullet(Struct, frozen=True):
    text: str


class Grid(Struct, frozen=True):
    """Only Markdown has tables."""

    headings: Sequence[str]
    rows: Sequence[Sequence[str]]


Line = Heading | Paragraph | Bullet
Block = Line | Grid

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_MARKDOWN = re.compile(r"[\\`*\[\]<>|~&#]|(?<![^\W_])_|_(?![^\W_])")
_MARKDOWN_LINE = re.compile(r"^[ \t]*(\d*)([-+=]|(?<=\d)[.)])", re.MULTILINE)
# Brackets count only in pairs, and the punctuation after a link is the sentence's.
_LINK = re.compile(r"(https?://(?:[^\s<>()\[\]|`\\\"。、」]|\([\w%]*\))+(?<![.,;:!?'*]))")
# BBCode has no escape that every forum knows, so brackets become their full-width twins.
_BRACKETS = str.maketrans("[]", "［］")


def _lines(block: Line, escape: Callable[[str], str] = str) -> list[str]:
    lines = [escape(_CONTROL.sub("", line).strip()) for line in block.text.splitlines()]
    return [" ".join(lines)] if isinstance(block, Heading) else lines


def _escape_markdown(text: str) -> str:
    """A backslash would become part of a link, so a link goes into angle brackets as it is."""
    parts = _LINK.split(text)
    escaped = (f"<{p}>" if n % 2 else _MARKDOWN.sub(r"\\\g<0>", p) for n, p in enumerate(parts))
    return _MARKDOWN_LINE.sub(r"\1\\\2", "".join(escaped))


def _text(block: Line) -> str:
    if isinstance(block, Bullet):
        return "· " + "\n  ".join(_lines(block))
    return ("■ " if isinstance(block, Heading) else "") + "\n".join(_lines(block))


def _markdown(block: Line) -> str:
    lines = _lines(block, _escape_markdown)
    if isinstance(block, Heading):
        return "#" * block.level + " " + lines[0]
    return "- " + "  \n  ".join(lines) if isinstance(block, Bullet) else "  \n".join(lines)


def _bbcode(block: Line) -> str:
    if isinstance(block, Heading):
        return f"[b]{_lines(block)[0].translate(_BRACKETS)}[/b]"
    return _text(block).translate(_BRACKETS)


def _html(block: Line) -> str:
    text = "<br>".join(_lines(block, html.escape))
    if isinstance(block, Heading):
        return f"<h{block.level + 1}>{text}</h{block.level + 1}>"
    return f"<p>{'· ' if isinstance(block, Bullet) else ''}{text}</p>"


def _markdown_table(grid: Grid) -> str:
    rows = [
        [_escape_markdown(" ".join(cell.split())) for cell in row]
        for row in (grid.headings, *grid.rows)
    ]
    rows.insert(1, ["---"] * len(grid.headings))
    return "\n".join("| " + " | ".join(row) + " |" for row in rows)


_FORMATS = {"text": _text, "markdown": _markdown, "bbcode": _bbcode, "html": _html}


def length(text: str) -> int:
    """As forums and Discord count it: an emoji may be two."""
    return len(text.encode("utf-16-le")) // 2


def _pieces(block: Block, style: Format, limit: int | None) -> Iterator[str]:
    """A block, rendered. One that is too long is cut before it is rendered, so no tag is."""
    if isinstance(block, Grid):
        yield _markdown_table(block)
    elif limit is None or length(_FORMATS[style](block)) <= limit or len(block.text) < 2:
        yield _FORMATS[style](block)
    else:
        middle = len(block.text) // 2
        cut = max(block.text.rfind(gap, middle // 2, middle) for gap in " \n") + 1 or middle
        for link in _LINK.finditer(block.text):
            if link.start() < cut < link.end() and len(link[0]) < min(limit, len(block.text)):
                cut = link.start() or link.end()
        yield from _pieces(replace(block, text=block.text[:cut]), style, limit)
        yield from _pieces(Paragraph(block.text[cut:]), style, limit)


def split(blocks: Sequence[Block], style: Format, limit: int | None = None) -> list[str]:
    """The page in parts that are no longer than the limit."""
    parts: list[list[str]] = []
    used, before = 0, None
    for block in blocks:
        close = style == "html" or (isinstance(block, Bullet) and isinstance(before, Bullet))
        gap = "\n" if close or (style != "markdown" and not isinstance(block, Heading)) else "\n\n"
        for piece in _pieces(block, style, limit):
            used += length(gap + piece)
            if parts and (limit is None or used <= limit):
                parts[-1] += (gap, piece)
            else:
                parts.append([piece])
                used = length(piece)
        before = block
    return ["".join(part) for part in parts]


def markdown(blocks: Sequence[Block]) -> str:
    return "".join(split(blocks, "markdown")) + "\n"
