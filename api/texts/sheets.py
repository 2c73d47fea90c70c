"""A checked sheet in words: what was read, what was inferred, and what was not read."""

from api.texts import records
from domain.wording import Words
from projections.engine.game import AnyGame
from replays.queries.sheets import BillView


def as_read(checked: BillView, game: AnyGame, words: Words) -> list[str]:
    if checked.sheet is None:
        return []
    return [
        words.term("action", checked.sheet["type"]),
        *records.fields(checked.sheet, game, words),
    ]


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
