"""Standing orders: what a character does in any scene for which it has no orders."""

from collections.abc import Sequence
from functools import partial

from msgspec.structs import asdict, replace

from api.service import scheduling
from api.service.access import Access
from api.service.callers import new_id
from api.service.errors import ForbiddenError
from api.service.orders import Declaration, check_character, content, read_declaration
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
    return DefaultOrder(character=order.character, **asdict(content(order)))


def listing(access: Access) -> DefaultOrders:
    last = (records[-1].action for records in access.administration.orders.standing.values())
    readable = (o for o in last if access.caller.is_gm or o.character in access.characters)
    return DefaultOrders([_described(order) for order in readable if not order.withdrawn])


def check_author(access: Access, known: Replay, character: str) -> None:
    if not (access.caller.is_gm or character in access.speaks_for()):
        raise ForbiddenError.of("not_your_character")
    check_character(known, character)


def note(access: Access, known: Replay, character: str, read: Declaration, change: Change) -> str:
    """A blank one withdraws. A scene that takes no orders takes no new standing order either."""
    check_author(access, known, character)
    order = StandingOrderSet(new_id(), 0, character, withdrawn=read.is_blank, **asdict(read))
    if orders := scheduling.current(access, access.journal.present):
        in_time = orders.is_open_to_gm if access.caller.is_gm else orders.is_open
        order = replace(order, scene=orders.start.seq, late=not in_time)
    return access.note(change, order).action.id


async def put(access: Access, character: str, wanted: Declaration) -> DefaultOrder:
    known, character = await access.known(), as_id(character)
    check_author(access, known, character)
    read, warnings = await access.work(
        partial(read_declaration, access, known, character, wanted, for_now=False)
    )
    await access.write(partial(note, access, known, character, read))
    words = known.speaking(access.words)
    faults = [documents.refusal(warning, words) for warning in warnings]
    return DefaultOrder(character=character, **asdict(read), warnings=faults)


async def withdraw(access: Access, character: str) -> None:
    known = await access.known()
    await access.write(partial(note, access, known, as_id(character), Declaration()))
