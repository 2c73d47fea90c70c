"""Declaring and reading a scene's sealed orders."""

from collections.abc import Sequence
from datetime import datetime
from typing import Annotated, Any, Literal

import msgspec
from msgspec.structs import asdict, replace

from api.service import reminders, scheduling
from api.service.access import Access
from api.service.callers import new_id
from api.service.errors import ForbiddenError
from api.service.reminders import Reminder
from api.service.storage.writer import Change
from domain.answers import Answer, Varying, with_fields_of
from domain.input.patches import plain
from domain.refusals import ConflictError, MalformedError, NotFoundError, Refusal, RefusedError
from domain.values import Json, Text, Value, as_id, vocabulary
from projections.engine.ids import unknown_id
from projections.views import documents
from projections.views.answers import Fault
from projections.views.viewers import Viewer
from replays.journal.entries import Record
from replays.journal.replay import Replay
from replays.scenes import declaring
from replays.scenes.events import Declared
from replays.scenes.orders import Closer, Orders, OrdersStatus

MAX_REVISIONS, MAX_ACTIONS = 100, 20

Stance = Annotated[Literal["fight", "watch", "avoid"], vocabulary("stance")]
Row = Annotated[Literal["front", "back"], vocabulary("row")]


class Declaration(Value, frozen=True):
    """Orders in prose, with the actions that they come to if the player can say."""

    text: Text = ""
    actions: Annotated[tuple[Any, ...], msgspec.Meta(max_length=MAX_ACTIONS)] = ()
    stance: Stance | None = None
    row: Row | None = None

    @property
    def is_blank(self) -> bool:
        return not (self.text.strip() or self.actions or self.stance or self.row)


class OrderRevision(Answer, kw_only=True):
    """One version of a character's orders."""

    id: str
    character: str
    text: str
    actions: Sequence[Json]
    declared_at: str
    withdrawn: bool
    overridden_by: str | None
    stance: str | None = None
    row: str | None = None
    by: str | None = None


class StandingOrder(OrderRevision, kw_only=True):
    """The orders that hold, with each version that the reader may see."""

    revisions: list[OrderRevision]


class WithdrawnOrder(Answer):
    """Orders that were taken back."""

    character: str
    revisions: list[OrderRevision]


class Declarations(OrdersStatus, kw_only=True):
    """A scene's orders, as far as the caller may read them."""

    declarations: list[StandingOrder]
    withdrawn: list[WithdrawnOrder]
    missing: list[str] | None = None
    reminder: Reminder | None = None


class SceneStatus(OrdersStatus, kw_only=True):
    """A scene as the caller knows it, and what it wants of the caller."""

    title: str
    closed_by: Closer | None = None
    ended: bool
    missing: list[str]
    writable: list[str]


class DeclaredView(Varying, kw_only=True):
    """Orders as they were taken. A relay is not told even whether they were new."""

    scene: int
    open: bool
    deadline: datetime | None
    paused: bool = False
    character: str
    warnings: list[Fault]


_DeclaredInFull = with_fields_of(DeclaredView, OrderRevision)


def check_character(known: Replay, character: str) -> None:
    if character not in known.state.characters:
        raise NotFoundError(unknown_id(known.state, character, "character"))
    if known.state.characters[character].fallen:
        raise RefusedError.of("fallen", character=character)


def author(access: Access, orders: Orders, known: Replay, character: str) -> str | None:
    """Checks that the caller may write these orders now. Returns who overrides them, if it does."""
    own, overrider = access.speaks_for(), orders.overrides().get(character)
    # A relay never overrides: being allowed to would tell it who is whose partner.
    overriding = access.caller.is_gm or overrider in access.characters
    if not (overriding or character in own):
        raise ForbiddenError.of("not_your_character")
    if character in known.state.characters and not (
        orders.is_open_to_gm if access.caller.is_gm else orders.is_open
    ):
        raise ConflictError.of("scene_closed", scene=orders.number)
    check_character(known, character)
    # A relay, a bot and the player each have their own.
    revisions = orders.file.revisions.get(character, ())
    written = sum(revision.by == access.caller.signature for revision in revisions)
    if written >= MAX_REVISIONS and not access.caller.is_gm:
        raise RefusedError.of("too_many_revisions", limit=MAX_REVISIONS)
    if overrider and overriding:
        return overrider
    if overrider and orders.last(character, overrider) and access.caller.role == "player":
        raise ConflictError.of("overridden", character=character)
    return None


def writable(access: Access, known: Replay) -> list[str]:
    """The characters whose orders a player may write in the present scene, as far as it knows."""
    sealed, scene, partners = access.administration.orders, known.state.scene, known.state.partners
    overrides = Orders(sealed, known, known, scene).overrides() if scene else {}
    own = [
        *access.characters,
        *(k for k, by in overrides.items() if by in access.characters and partners.get(k) == by),
    ]
    holders = known.state.characters
    return [key for key in dict.fromkeys(own) if key in holders and not holders[key].fallen]


def viewer_for(access: Access, character: str) -> Viewer:
    """Orders that the GM enters are checked as their player's would be."""
    return Viewer(frozenset([character] if access.caller.is_gm else access.characters))


def read_declaration(
    access: Access, known: Replay, character: str, wanted: Declaration, *, for_now: bool = True
) -> tuple[Declaration, list[Refusal]]:
    """With its actions as they are stored, and what may keep them from being carried out."""
    if wanted.is_blank:
        raise MalformedError.of("empty", "/text", field="text")
    actions, warnings = declaring.read_orders(wanted.actions, known, character)
    viewer = viewer_for(access, character)
    warnings += declaring.check_orders(actions, known, viewer, for_now=for_now)
    return replace(wanted, actions=tuple(plain(actions))), warnings


async def declare(access: Access, number: int, character: str, wanted: Declaration) -> DeclaredView:
    known, character = await access.known(), as_id(character)
    published = await access.campaign.published()

    def read_orders() -> tuple[Declaration, list[Refusal]]:
        author(access, scheduling.orders_of(access, known, number), known, character)
        return read_declaration(access, known, character, wanted)

    read, warnings = await access.work(read_orders)  # before the lock, which others wait for

    def plan(change: Change) -> DeclaredView:
        orders = scheduling.orders_of(access, known, number)
        record, is_new = note_declared(access, change, orders, known, published, character, read)
        if is_new:
            scheduling.close_if_all_in(access, change, orders, published)
        words = known.speaking(access.words)
        taken: Json = asdict(orders.status()) | {
            "warnings": [documents.refusal(w, words) for w in warnings]
        }
        if access.caller.role == "relay":
            return DeclaredView(**taken, character=character)
        return _DeclaredInFull(**taken, **_described(access, record).as_json())

    return await access.write(plan)


def content(written: Declared) -> Declaration:
    held: Json = {field: getattr(written, field) for field in Declaration.__struct_fields__}
    return Declaration(**held)


def note_declared(
    access: Access,
    change: Change,
    orders: Orders,
    known: Replay,
    published: Replay,
    character: str,
    read: Declaration,
) -> tuple[Record[Declared], bool]:
    """Returns the revision that says so, and whether it is a new one."""
    overrider = author(access, orders, known, character)
    if (last := orders.last(character, overrider)) and content(last.action) == read:
        return last, False
    partner = published.state.partners.get(character)
    declared = Declared(
        new_id(),
        orders.start.seq,
        character,
        partner=partner,
        overridden_by=overrider,
        **asdict(read),
    )
    orders.file.add(record := access.note(change, declared))
    return record, True


def note_withdrawn(
    access: Access, change: Change, orders: Orders, known: Replay, character: str
) -> Record[Declared] | None:
    if not (last := orders.last(character, author(access, orders, known, character))):
        return None
    blank = replace(last.action, id=new_id(), withdrawn=True, **asdict(Declaration()))
    orders.file.add(record := access.note(change, blank))
    return record


async def withdraw(access: Access, number: int, character: str) -> None:
    known, character = await access.known(), as_id(character)

    def plan(change: Change) -> None:
        orders = scheduling.orders_of(access, known, number)
        note_withdrawn(access, change, orders, known, character)

    await access.write(plan)


def may_read(access: Access, known: Replay, declared: Declared) -> bool:
    is_reader = not declared.readers.isdisjoint(access.characters)
    return access.caller.is_gm or known.state.revealed or is_reader


def _described(access: Access, record: Record[Declared]) -> OrderRevision:
    declared = record.action
    return OrderRevision(
        id=declared.id,
        character=declared.character,
        text=declared.text,
        actions=declared.actions,
        declared_at=record.recorded_at,
        withdrawn=declared.withdrawn,
        overridden_by=declared.overridden_by,
        stance=declared.stance,
        row=declared.row,
        by=record.by if access.caller.is_gm else None,
    )


async def status(access: Access, number: int) -> SceneStatus:
    """Scene 0 is the time before the first."""
    known = await access.known()
    scene = scheduling.orders_of(access, known, number) if number else None
    is_running = scene is not None and number == known.state.scene and not known.state.ended
    return SceneStatus(
        **asdict(scene.status() if scene else OrdersStatus(0, False, None)),
        title=scheduling.narrator(access, known).title(number),
        closed_by=scene.closed_by if scene else None,
        ended=known.state.ended,
        missing=reminders.missing(access, known, scene) if scene and is_running else [],
        writable=writable(access, known) if is_running else [],
    )


async def listing(access: Access, number: int) -> Declarations:
    """The declarations that the caller may read, each with its revisions."""
    known = await access.known()
    orders = scheduling.orders_of(access, known, number)

    def readable(record: Record[Declared]) -> bool:
        return may_read(access, known, record.action)

    held, declarations, withdrawn = orders.holding(), [], []
    for character, records in orders.file.revisions.items():
        revisions = [_described(access, record) for record in records if readable(record)]
        if character in held and readable(held[character]):
            holding = _described(access, held[character])
            declarations.append(StandingOrder(**asdict(holding), revisions=revisions))
        elif character not in held and readable(records[-1]):
            withdrawn.append(WithdrawnOrder(character, revisions))
    missing = orders.missing() if access.caller.is_gm else None
    return Declarations(
        **asdict(orders.status()),
        declarations=declarations,
        withdrawn=withdrawn,
        missing=missing,
        reminder=reminders.due(access, known, orders),
    )
