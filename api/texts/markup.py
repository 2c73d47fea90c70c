"""A page of headings, paragraphs, lists and tables, in any format. Its text stays text."""

import re
from collections.abc import Iterator, Sequence

from msgspec import Struct


class Heading(Struct, frozen=True):
    text: str
    level: int = 1


class Paragraph(Struct, frozen=True):
    text: str


class Bullet(Struct, frozen=True):
    text: str


class Grid(Struct, frozen=True):
    headings: Sequence[str]
    rows: Sequence[Sequence[str]]


Block = Heading | Paragraph | Bullet | Grid

_MARKDOWN = re.compile(r"[\\`*\[\]<>|~&#]|(?<![^\W_])_|_(?![^\W_])")
_MARKDOWN_LINE = re.compile(r"^[ \t]*(\d*)([-+=]|(?<=\d)[.)])", re.MULTILINE)


def escape_markdown(text: str) -> str:
    return _MARKDOWN_LINE.sub(r"\1\\\2", _MARKDOWN.sub(r"\\\g<0>", text))


def markdown(blocks: Sequence[Block]) -> str:
    text = ""
    for block, before in zip(blocks, [None, *blocks], strict=False):
        in_list = isinstance(block, Bullet) and isinstance(before, Bullet)
        text += "" if before is None else "\n" if in_list else "\n\n"
        text += "\n".join(_markdown_lines(block))
    return text + "\n"


def _markdown_lines(block: Block) -> Iterator[str]:
    if isinstance(block, Grid):
        for n, row in enumerate([block.headings, *block.rows]):
            yield "| " + " | ".join(escape_markdown(" ".join(cell.split())) for cell in row) + " |"
            if n == 0:
                yield "|" + "---|" * len(row)
    elif isinstance(block, Heading):
        yield "#" * block.level + " " + escape_markdown(" ".join(block.text.split()))
    else:
        lines = [line.strip() for line in escape_markdown(block.text).splitlines()]
        yield "- " + "  \n  ".join(lines) if isinstance(block, Bullet) else "  \n".join(lines)
