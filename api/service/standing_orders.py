"""Standing orders: what a character does in any scene for which it has no orders."""

from collections.abc import Sequence
from functools import partial

from msgspec.structs import replace

from api.service import scheduling
from api.service.access import Access
from api.service.callers import new_id
from api.service.errors import ForbiddenError
from api.service.orders import Declaration, check_character, read_declaration
from api.service.storage.writer import Change
from domain.answers import Answer
from domain.values import Json, as_id
from projections.views import documents
from projections.views.answers import Fault
from replays.journal.replay import Replay
from replays.scenes.events import StandingOrderSet


class DefaultOrder(Answer, kw_only=True):
    """A character's standing order."""

    character: str
    text: str
    actions: Sequence[Json]
    stance: str | None = None
    row: str | None = None
    warnings: list[Fault] | None = None


class DefaultOrders(Answer):
    """The standing orders of the caller's own characters; for a GM, of all."""

    standing_orders: list[DefaultOrder]


def _described(order: StandingOrderSet) -> DefaultOrder:
    content = {field: getattr(order, field) for field in Declaration.__struct_fields__}
    return DefaultOrder(character=order.character, **content)


def listing(access: Access) -> DefaultOrders:
    last = (records[-1].action for records in access.administration.orders.standing.values())
    readable = (o for o in last if access.caller.is_gm or o.character in access.characters)
    return DefaultOrders([_described(order) for order in readable if not order.withdrawn])


def _check_author(access: Access, known: Replay, character: str) -> None:
    if not (access.caller.is_gm or character in access.speaks_for()):
        raise ForbiddenError.of("not_your_character")
    check_character(known, character)


def _keep(access: Access, known: Replay, order: StandingOrderSet, change: Change) -> None:
    """Once a scene takes no orders, it takes no new standing order either."""
    _check_author(access, known, order.character)
    if orders := scheduling.current(access, access.journal.present):
        in_time = orders.is_open_to_gm if access.caller.is_gm else orders.is_open
        order = replace(order, scene=orders.start.seq, late=not in_time)
    access.note(change, order)


async def put(access: Access, character: str, wanted: Declaration) -> DefaultOrder:
    known, character = await access.known(), as_id(character)
    _check_author(access, known, character)
    actions, warnings = await access.work(
        partial(read_declaration, access, known, character, wanted, for_now=False)
    )
    order = StandingOrderSet(
        new_id(), 0, character, wanted.text, actions, stance=wanted.stance, row=wanted.row
    )
    await access.write(partial(_keep, access, known, order))
    words = known.speaking(access.words)
    return replace(_described(order), warnings=[documents.refusal(w, words) for w in warnings])


async def withdraw(access: Access, character: str) -> None:
    order = StandingOrderSet(new_id(), 0, as_id(character), "", withdrawn=True)
    await access.write(partial(_keep, access, await access.known(), order))
