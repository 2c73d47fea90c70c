"""What the bot answers with: text, buttons, menus and forms, kept within Discord's limits.

Nothing here waits for an answer. A control carries all that its handler needs, so it still works
after a restart.
"""

import base64
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from hashlib import sha256
from typing import Any, Literal

import discord
import msgspec
from discord import ui

from api.texts import markup
from api.texts.markup import Line, Paragraph
from domain.wording import Words

MOST_LETTERS, MOST_TYPED = 2_000, 4_000
MOST_OPTIONS, MOST_IN_A_ROW, MOST_BLANKS = 25, 5, 5
NEXT_PAGE = "+"

Act = tuple[str, ...]
"""The name of a control's handler, and its arguments."""


@dataclass(frozen=True)
class Button:
    label: str
    act: Act
    style: Literal["primary", "secondary", "success", "danger"] = "secondary"


@dataclass(frozen=True)
class Option:
    value: str
    label: str
    help: str = ""
    chosen: bool = False


@dataclass(frozen=True)
class Menu:
    placeholder: str
    act: Act
    options: Sequence[Option]
    several: bool = False


Row = Menu | Sequence[Button]


@dataclass(frozen=True)
class Reply:
    """`pieces` are Markdown, each short enough for a message. Empty rows are left out."""

    pieces: Sequence[str]
    rows: Sequence[Row] = field(default_factory=list)
    is_new: bool = False  # it leaves the message whose button was pressed as it is

    def messages(self) -> list[str]:
        packed: list[str] = []
        for piece in filter(None, self.pieces):
            if packed and markup.length(joined := f"{packed[-1]}\n{piece}") <= MOST_LETTERS:
                packed[-1] = joined
            else:
                packed.append(piece)
        return packed


@dataclass(frozen=True)
class Blank:
    label: str
    text: str = ""
    required: bool = True
    is_long: bool = False


@dataclass(frozen=True)
class Form:
    title: str
    act: Act
    blanks: Sequence[Blank]


def mark(*things: object, length: int = 6) -> str:
    """Stands for something that is too long for a control, and tells when that has changed."""
    digest = sha256(msgspec.json.encode(things, order="sorted")).digest()
    return base64.urlsafe_b64encode(digest).decode()[:length]


def text(*lines: Line | str) -> list[str]:
    """Whoever wrote it, it is shown as it is."""
    blocks = [Paragraph(line) if isinstance(line, str) else line for line in lines if line]
    return markup.split(blocks, "markdown", MOST_LETTERS)


def stressed(sentence: str) -> list[str]:
    return [f"**{piece}**" for piece in text(sentence)]


def moment(iso: str) -> str:
    """Discord shows it in each reader's own time zone."""
    seconds = int(datetime.fromisoformat(iso).timestamp())
    return f"<t:{seconds}:F> (<t:{seconds}:R>)"


def clipped(label: str, limit: int) -> str:
    line = " ".join(label.split())
    if markup.length(line) <= limit:
        return line or "…"
    line = line[:limit]
    while markup.length(line) >= limit:
        line = line[:-1]
    return line + "…"


def in_rows(buttons: Sequence[Button]) -> list[Row]:
    return [buttons[at : at + MOST_IN_A_ROW] for at in range(0, len(buttons), MOST_IN_A_ROW)]


def read_id(custom_id: str) -> tuple[str, str, list[str]]:
    """The seal, the handler's name and the arguments that a `Drawing` put into it."""
    parts = custom_id.split(":")
    return (parts[1], parts[2], parts[3:]) if len(parts) > 2 else ("", "", [])


@dataclass(frozen=True)
class Drawing:
    """Turns them into discord.py's. `turned` is the menu whose `page` is wanted."""

    seal: str
    words: Words
    turned: str = ""
    page: int = 0

    def view(self, rows: Iterable[Row]) -> ui.View:
        view = ui.View()
        for n, row in enumerate(r for r in rows if (r.options if isinstance(r, Menu) else r)):
            if isinstance(row, Menu):
                view.add_item(self._menu(row, n))
                continue
            for place, button in enumerate(row):
                view.add_item(
                    ui.Button(
                        label=clipped(button.label, 80),
                        style=discord.ButtonStyle[button.style],
                        custom_id=self._id(button.act, f"{n}{place}"),
                        row=n,
                    )
                )
        view.stop()  # or discord.py would keep it, and wait
        return view

    def modal(self, form: Form) -> ui.Modal:
        modal = ui.Modal(title=clipped(form.title, 45), custom_id=self._id(form.act, ""))
        for n, blank in enumerate(form.blanks):
            typed: ui.TextInput[Any] = ui.TextInput(
                custom_id=str(n),
                default=blank.text or None,
                required=blank.required,
                style=discord.TextStyle.long if blank.is_long else discord.TextStyle.short,
                max_length=MOST_TYPED,
            )
            modal.add_item(ui.Label(text=clipped(blank.label, 45), component=typed))
        modal.stop()
        return modal

    def _id(self, act: Act, place: str) -> str:
        return ":".join((place, self.seal, *act))

    def _menu(self, menu: Menu, row: int) -> ui.Select[Any]:
        options = [
            discord.SelectOption(
                value=each.value,
                label=clipped(each.label, 100),
                description=clipped(each.help, 100) if each.help else None,
                default=each.chosen,
            )
            for each in self._page_of(menu)
        ]
        return ui.Select(
            custom_id=self._id(menu.act, str(row)),
            placeholder=clipped(menu.placeholder, 150),
            options=options,
            required=not menu.several,
            min_values=0 if menu.several else 1,
            max_values=len(options) if menu.several else 1,
            row=row,
        )

    def _page_of(self, menu: Menu) -> list[Option]:
        options = list({each.value: each for each in menu.options}.values())
        if len(options) <= MOST_OPTIONS:
            return options
        pages = [
            options[n : n + MOST_OPTIONS - 1] for n in range(0, len(options), MOST_OPTIONS - 1)
        ]
        page = self.page % len(pages) if menu.act[0] == self.turned else 0
        label = self.words.say("discord.more", page=page + 1, pages=len(pages))
        return [*pages[page], Option(f"{NEXT_PAGE}{page + 1}", label)]
