"""Play in the open: players make their own moves, and all who may see them do so at once."""

import math
from collections.abc import AsyncIterator

from api.service import streams
from api.service.access import Access
from api.service.errors import ForbiddenError, StaleError
from api.service.storage.writer import Change
from domain.actions import Action
from domain.input.reading import read
from domain.moves import Move
from replays.queries.publications import published
from replays.scenes import moves, play_views
from replays.scenes.open_table import OpenTable, live_play_of
from replays.scenes.play_views import LiveView


def _version(access: Access, table: OpenTable) -> str:
    return access.administration.cursors.hide(table.turning_point)


async def show(access: Access) -> LiveView:
    journal = access.journal

    def work_out() -> LiveView:
        table = OpenTable.of(journal, published(journal), present := journal.present)
        version = _version(access, table)
        if access.caller.is_gm:
            return play_views.of_gm(table, present, version, access.words)
        return play_views.of_player(table, access.characters, version, access.words)

    return await access.work(work_out)


def _check_mover(access: Access, wanted: Move | Action) -> None:
    if not isinstance(wanted, Move):
        access.as_gm()
    elif not (access.caller.is_gm or wanted.actor in access.characters):
        raise ForbiddenError.of("not_your_character", "/actor")


async def move(access: Access, data: object, version: str | None = None) -> LiveView:
    """With the `version` of the view that it was chosen from, a stale move is refused."""
    journal = access.journal
    kind = moves.move_type(live_play_of(journal.game))
    if access.caller.role in ("relay", "bot"):  # what is refused would show a relay a sheet
        raise ForbiddenError.of("not_player")
    wanted: Move | Action = await access.work(lambda: read(data, kind))

    def plan(change: Change) -> None:
        _check_mover(access, wanted)
        table = OpenTable.of(journal, published(journal), journal.present)
        if version not in (None, _version(access, table)):
            raise StaleError.of("play_went_on")
        moves.make(table, draft := access.draft(change), wanted, by_gm=access.caller.is_gm)
        if not journal.created.auto_publish:
            moves.publish(table, draft)

    await access.write(plan, lambda change, earlier: None, slow=True)
    return await show(access)


def follow(access: Access, renew: streams.Renew) -> AsyncIterator[LiveView | None]:
    """The view whenever it differs, and None as a heartbeat, for as long as `renew` allows."""
    shown = None

    async def look(access: Access) -> tuple[list[LiveView], float]:
        nonlocal shown
        before, shown = shown, await show(access)
        return [shown] * (shown != before), math.inf

    return streams.watching(access, renew, look)


def check_followable(access: Access) -> None:
    """Before a stream's headers are sent."""
    live_play_of(access.journal.game)
    streams.check_room(access)
