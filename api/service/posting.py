"""Posting actions, one or a batch, for real or as a dry run."""

from collections.abc import Sequence
from contextlib import nullcontext
from functools import partial
from typing import Annotated, Any

from msgspec import Meta

from api.service.shelf import Change
from api.service.visit import Visit
from domain.actions import Action
from domain.corrections import Correction
from domain.reading import read
from domain.refusals import MalformedError, located
from domain.values import Json, Value
from replays import what_if as trying
from replays.decoding import read_action, read_actions
from replays.drafts import Draft, Receipt, receipts
from replays.entries import Record, Stamp

MAX_BATCH = 5_000
MAX_CORRECTIONS = 100  # each costs a replay
_QUICK_BATCH = 50  # a longer one is worked out in a thread


class Batch(Value, frozen=True):
    """Actions that are recorded together or not at all."""

    actions: Annotated[tuple[Any, ...], Meta(min_length=1, max_length=MAX_BATCH)]


class WhatIf(Value, frozen=True):
    """Corrections to try, in order."""

    corrections: Annotated[tuple[Any, ...], Meta(max_length=MAX_CORRECTIONS)]


async def post(visit: Visit, data: object, *, dry_run: bool = False, lenient: bool = False) -> Json:
    visit.require_gm()
    action = read_action(data, visit.journal.game, lenient=lenient)
    return (await _record(visit, [action], dry_run=dry_run, lenient=lenient, batch=False))[0]


async def post_batch(
    visit: Visit, data: object, *, dry_run: bool = False, lenient: bool = False
) -> list[Json]:
    visit.require_gm()
    actions = await visit.work(partial(_listed, visit, data, Batch, "actions", lenient))
    if (count := sum(isinstance(action, Correction) for action in actions)) > MAX_CORRECTIONS:
        limit = {"field": "corrections", "length": count, "limit": MAX_CORRECTIONS}
        raise MalformedError.of("too_long", "/actions", **limit)
    return await _record(visit, actions, dry_run=dry_run, lenient=lenient, batch=True)


async def what_if(visit: Visit, data: object, *, lenient: bool = False) -> Json:
    """Takes no lock: it works on a replay, which never changes."""
    visit.require_gm()
    corrections = await visit.work(partial(_listed, visit, data, WhatIf, "corrections", lenient))
    difference = await visit.work(
        lambda: trying.what_if(visit.journal, corrections, lenient=lenient)
    )
    return difference.document(visit.words)


def _listed(visit: Visit, data: object, kind: type, field: str, lenient: bool) -> list[Action]:
    listed = getattr(read(data, kind, lenient=lenient), field)
    return read_actions(listed, visit.journal.game, field, lenient=lenient)


async def _record(
    visit: Visit, actions: list[Action], *, dry_run: bool, lenient: bool, batch: bool
) -> list[Json]:
    slow = len(actions) > _QUICK_BATCH or any(isinstance(action, Correction) for action in actions)

    def accept(draft: Draft) -> list[Json]:
        visit.require_expected_seq()
        accepted = []
        for index, action in enumerate(actions):
            with located(f"/actions/{index}", index) if batch else nullcontext():
                accepted.append(draft.add(action, lenient=lenient))
        return _answers(visit, accepted, draft.fold.state.names())

    def again(_: Change, records: list[Record[Any]]) -> list[Json]:
        return _answers(
            visit, receipts(visit.journal, records), visit.journal.present.state.names()
        )

    if not dry_run:
        return await visit.write(lambda change: accept(visit.draft(change)), again, slow=slow)
    answers = await visit.work(lambda: accept(Draft(visit.journal, Stamp(visit.caller.name))))
    return [answer | {"hash": None, "dry_run": True} for answer in answers]


def _answers(visit: Visit, accepted: Sequence[Receipt], names: dict[str, str]) -> list[Json]:
    words = visit.words.knowing(names)
    return [receipt.document(words) for receipt in accepted]
