"""A scene's draft: reading it, editing it, and the one request that finishes the scene."""

from collections.abc import Iterator, Sequence
from typing import Annotated, Any

from msgspec import Meta
from msgspec.structs import replace

from api.service import battles, reports, scheduling
from api.service.access import Access, GmAccess
from api.service.callers import new_id
from api.service.storage.writer import Change
from api.texts.narration import Narrator
from api.texts.reports import Layout, Report
from domain.actions import Action, Publish, StartScene
from domain.answers import Answer
from domain.input import times
from domain.input.reading import Loose
from domain.refusals import ConflictError, RefusedError, located
from domain.values import Text, Value, Word
from domain.wording import Caution
from replays.journal.decoding import read_action
from replays.journal.drafts import receipts
from replays.journal.entries import Record
from replays.journal.receipts import Receipt, ReceiptView
from replays.scenes import draft_views, editing
from replays.scenes.battle_events import BattleOpened
from replays.scenes.draft_views import SceneDraftView
from replays.scenes.drafting import SceneDraft
from replays.scenes.editing import LineEdit
from replays.scenes.events import LineEdited, SceneClosed
from replays.scenes.lines import digest
from replays.scenes.orders import Orders, OrdersStatus
from replays.scenes.recording import Recording

Edits = Annotated[tuple[LineEdit, ...], Meta(max_length=100)]


class DraftEdits(Value, frozen=True):
    """Changes to a draft, made together or not at all. With a `version`, only to that one."""

    edits: Edits
    version: Word | None = None


class Finishing(Value, frozen=True):
    """Records the draft of that `version`, publishes, and starts the next scene.

    The scene goes on instead if it has battles to be played, or is told to `hold`.
    """

    version: Word
    edits: Edits = ()
    public_note: Text | None = None
    next: dict[str, Any] = {}
    hold: bool = False
    despite_battles: bool = False


class Finished(Answer):
    """What was recorded, the texts to post, and the `next` scene or else this one's `version`."""

    scene: int
    results: list[ReceiptView]
    battles: list[str]
    report: Report
    warnings: list[str]
    next: OrdersStatus | None = None
    version: str | None = None


def _cautions(access: Access, draft: SceneDraft, orders: Orders) -> Iterator[Caution]:
    for encounter in draft_views.encounters(draft, orders) or ():
        if encounter.sides:
            yield "battle_proposed", {"region": encounter.region}
    if count := battles.count_running(access):
        yield "battles_running", {"count": count}
    if prose := [line.character for line in draft.lines if line.status == "prose"]:
        yield "prose_only", {"characters": prose}
    yield from access.journal.game.before_next_scene(draft.state)


def _view(access: Access, orders: Orders) -> SceneDraftView:
    draft = SceneDraft.of(orders)
    # A line may name someone whom an earlier line adds.
    narrator = Narrator(replace(orders.present, state=draft.state), access.words)
    words = narrator.words
    warnings = [words.warning(caution) for caution in _cautions(access, draft, orders)]
    return replace(draft_views.view(draft, orders, words, narrator.in_a_line), warnings=warnings)


async def show(access: GmAccess, number: int) -> SceneDraftView:
    orders = scheduling.running(access, number)
    return await access.work(lambda: _view(access, orders))


def _edit(
    access: GmAccess, change: Change, number: int, version: str | None, edits: Sequence[LineEdit]
) -> Orders:
    orders = scheduling.running(access, number)
    if version is not None and version != SceneDraft.of(orders).version:
        raise ConflictError.of("stale_draft", "/version")
    for n, wanted in enumerate(edits):
        with located(f"/edits/{n}"):
            scheduling.note(access, change, orders, editing.edited(wanted, orders, new_id))
    return orders


async def edit(access: GmAccess, number: int, wanted: DraftEdits) -> SceneDraftView:
    def plan(change: Change) -> SceneDraftView:
        return _view(access, _edit(access, change, number, wanted.version, wanted.edits))

    def again(change: Change, earlier: list[Record[Any]]) -> SceneDraftView:
        return _view(access, scheduling.running(access, number))

    return await access.write(plan, again, slow=True)


def edit_mark(access: GmAccess, number: int, line: str) -> str:
    return digest(scheduling.running(access, number).file.edits.get(line))


async def take_back(access: GmAccess, number: int, line: str, mark: str) -> None:
    """Gives a line the edit that it had before its last one, if that is still the one marked."""

    def plan(change: Change) -> None:
        orders = scheduling.running(access, number)
        events = (record.action for record in reversed(access.administration.records))
        place = (orders.start.seq, line)
        edits = (e for e in events if isinstance(e, LineEdited) and (e.scene, e.line) == place)
        if (last := next(edits, None)) is None or mark != edit_mark(access, number, line):
            raise ConflictError.of("stale_draft")
        if line in orders.file.settled:
            raise ConflictError.of("line_recorded")
        scheduling.note(access, change, orders, next(edits, LineEdited(*place, last.character)))

    await access.write(plan, lambda change, earlier: None)


def _next_start(access: Access, wanted: Finishing) -> Action:
    present = access.journal.present
    usual = present.game.next_scene(present.state) | {"type": "start_scene"}
    with located("/next"), times.local_times(scheduling.zone_of(access)):
        start = read_action(Loose.like(wanted.next, usual | wanted.next), present.game)
    if not isinstance(start, StartScene):
        raise RefusedError.of("not_in_a_draft", "/next/type", type=start.type)
    return start if "deadline" in wanted.next else scheduling.with_usual_deadline(access, start)


async def finish(access: GmAccess, number: int, wanted: Finishing, layout: Layout) -> Finished:
    passed_over: list[Caution] = []

    def plan(change: Change) -> tuple[list[Receipt], list[str], str | None]:
        orders = _edit(access, change, number, wanted.version, wanted.edits)
        passed_over[:] = _cautions(access, draft := SceneDraft.of(orders), orders)
        for action in draft.actions:
            battles.check_not_fighting(access, action)
        start, recording = (
            _next_start(access, wanted),
            Recording(orders, draft, access.draft(change)),
        )
        holds = wanted.hold or bool(recording.openings)
        if not (holds or wanted.despite_battles) and (count := battles.count_running(access)):
            raise ConflictError.of("battles_running", count=count)
        for settled in recording.record(holds=holds):
            scheduling.note(access, change, orders, settled)
        if orders.is_open_to_gm:
            scheduling.note(access, change, orders, SceneClosed(orders.start.seq))
        if holds or wanted.public_note:
            recording.add(Publish(public_note=wanted.public_note or None))
        if not holds:
            with located("/next"):
                recording.add(start)
            return recording.receipts, [], None
        orders.present = recording.reached()
        opened = [battles.open_in(access, change, orders.present, o) for o in recording.openings]
        return recording.receipts, opened, SceneDraft.of(orders).version

    def again(
        change: Change, earlier: list[Record[Any]]
    ) -> tuple[list[Receipt], list[str], str | None]:
        entries = [record for record in earlier if isinstance(record.action, Action)]
        opened = [r.action.id for r in earlier if isinstance(r.action, BattleOpened)]
        orders = scheduling.orders_of(access, access.journal.present, number)
        version = SceneDraft.of(orders).version if orders.is_current else None
        return receipts(access.journal, entries), opened, version

    made, opened, version = await access.write(plan, again, slow=True)
    present = access.journal.present
    words = present.speaking(access.words)
    following = None if version else scheduling.current(access, present)
    return Finished(
        scene=number,
        results=[receipt.view(words) for receipt in made],
        battles=opened,
        report=await reports.scene(access, number, layout),
        warnings=[words.warning(caution) for caution in passed_over],
        next=following.status() if following else None,
        version=version,
    )
