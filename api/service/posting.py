"""Posting actions, one or a batch, for real or as a dry run."""

from collections.abc import Sequence
from contextlib import nullcontext
from typing import Annotated, Any

from msgspec import Meta

from api.service.shelf import Change
from api.service.visit import Visit
from domain.actions import Action
from domain.reading import read
from domain.refusals import located
from domain.values import Json, Value
from replays.decoding import read_action
from replays.entries import Record, Stamp
from replays.journal import Draft, Receipt

MAX_BATCH = 5_000
_QUICK_BATCH = 50  # a longer one is worked out in a thread


class Batch(Value, frozen=True):
    """Actions that are recorded together or not at all."""

    actions: Annotated[tuple[Any, ...], Meta(min_length=1, max_length=MAX_BATCH)]


async def post(visit: Visit, data: object, *, dry_run: bool = False, lenient: bool = False) -> Json:
    visit.require_gm()
    action = read_action(data, visit.journal.game, lenient=lenient)
    return (await _record(visit, [action], dry_run=dry_run, batch=False))[0]


async def post_batch(
    visit: Visit, data: object, *, dry_run: bool = False, lenient: bool = False
) -> list[Json]:
    visit.require_gm()

    def read_all() -> list[Action]:
        actions = []
        for index, item in enumerate(read(data, Batch, lenient=lenient).actions):
            with located(f"/actions/{index}", index):
                actions.append(read_action(item, visit.journal.game, lenient=lenient))
        return actions

    return await _record(visit, await visit.work(read_all), dry_run=dry_run, batch=True)


async def _record(visit: Visit, actions: list[Action], *, dry_run: bool, batch: bool) -> list[Json]:
    slow = len(actions) > _QUICK_BATCH

    def accept(draft: Draft) -> list[Json]:
        visit.require_expected_seq()
        receipts = []
        for index, action in enumerate(actions):
            with located(f"/actions/{index}", index) if batch else nullcontext():
                receipts.append(draft.add(action))
        return _answers(visit, receipts, draft.fold.state.names())

    def again(_: Change, records: list[Record[Any]]) -> list[Json]:
        return _answers(visit, visit.journal.receipts(records), visit.journal.present.state.names())

    if not dry_run:
        return await visit.write(lambda change: accept(visit.draft(change)), again, slow=slow)
    stamp = Stamp(visit.caller.name)
    answers = await visit.campaign.write(
        stamp, lambda _: accept(Draft(visit.journal, stamp)), slow=slow
    )
    return [answer | {"hash": None, "dry_run": True} for answer in answers]


def _answers(visit: Visit, receipts: Sequence[Receipt], names: dict[str, str]) -> list[Json]:
    words = visit.words.knowing(names)
    return [receipt.document(words) for receipt in receipts]
