"""Battles as rows of a list, each with no more than its reader may know."""

from msgspec import Struct

from api.service import battles
from api.service.access import Access
from api.texts import battles as texts


class BattleRow(Struct, frozen=True):
    id: str
    title: str
    awaited: list[str]  # for a player, only of its own team
    decided: bool
    status: str
    turns: int


def _row(told: battles.Told) -> BattleRow:
    view = told.view
    title = texts.title(view, told.scene, told.words)
    return BattleRow(view.id, title, view.awaited, view.decided, view.status, view.turns)


async def running(access: Access) -> list[BattleRow]:
    return [_row(told) for told in await battles.all_told(access, running=True)]


async def over(access: Access) -> list[BattleRow]:
    """The latest first."""
    return [_row(told) for told in reversed(await battles.all_told(access, running=False))]
