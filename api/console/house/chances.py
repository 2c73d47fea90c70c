"""A chance table as people read it: each row's odds, and what it does."""

from msgspec import Struct, to_builtins

from api.console.house import messages
from domain.rules import house
from domain.wording import Words

_IN_A_ROW = ("post", "raise", "mark", "unmark", "fall")


class Chance(Struct, frozen=True):
    percent: str
    effects: list[str]


def rows(table: house.Table, words: Words, *, for_gm: bool) -> list[Chance]:
    total = sum(row.weight for row in table.rows) or 1
    return [
        Chance(
            f"{100 * row.weight / total:.3g}%",
            [_effect(each, words) for each in row.do if for_gm or each.audience != "gm"],
        )
        for row in table.rows
    ]


def _effect(effect: house.Effect, words: Words) -> str:
    given = to_builtins(effect)
    does = next((kind for kind in _IN_A_ROW if kind in given), None)
    if does is None:
        told = messages.shown(words.own(effect.tell or ""), words)
        told = words.say("phrase.quoted", text=told)
    else:
        named, amount = given[does], effect.amount
        size = f"{amount:+}" if isinstance(amount, int) else words.say("console.rulebook.depends")
        what = words.term("item", effect.item) if effect.item else named
        told = words.say(f"console.rulebook.effect.{does}", account=what, mark=named, amount=size)
    if effect.to != "who":
        told = words.say("console.rulebook.for_other", person=effect.to, effect=told)
    return words.say("console.rulebook.only_if", effect=told) if effect.when else told
