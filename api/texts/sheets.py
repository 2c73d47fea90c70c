"""A checked sheet in words: what was read, what was inferred, and what was not read."""

from typing import Any

from api.texts import records
from domain.wording import Words
from projections.engine.game import AnyGame
from replays.queries.sheets import BillView


def as_read(checked: BillView, game: AnyGame, words: Words, *, ids: bool = True) -> list[str]:
    if checked.sheet is None:
        return []
    sheet = checked.sheet if ids else _without_ids(checked.sheet)
    return [
        words.term("action", checked.sheet["type"]),
        *records.fields(sheet, game, words),
    ]


def _without_ids(part: Any) -> Any:
    if isinstance(part, dict):
        return {key: _without_ids(inner) for key, inner in part.items() if key != "id"}
    return [_without_ids(inner) for inner in part] if isinstance(part, list | tuple) else part


def inferred(checked: BillView, words: Words) -> list[str]:
    return [
        words.say("sheet.at_line", line=each.line, text=each.message) if each.line else each.message
        for each in checked.inferred
    ]


def unread(checked: BillView, words: Words) -> list[str]:
    return [
        words.say(
            "sheet.at_line", line=each.line, text=f"{each.part or each.text} — {each.message}"
        )
        for each in checked.unread_lines
    ]
