"""Posting actions, one or a batch, for real or as a dry run."""

from collections.abc import Sequence
from contextlib import nullcontext
from functools import partial
from typing import Annotated, Any

from msgspec import Meta

from api.service.access import Access
from api.service.storage.writer import Change
from domain.actions import Action
from domain.corrections import Correction
from domain.input.reading import read
from domain.refusals import MalformedError, located
from domain.values import Json, Value
from replays.corrections import what_if as trying
from replays.journal.decoding import read_action, read_actions
from replays.journal.drafts import Draft, Receipt, receipts
from replays.journal.entries import Record, Stamp

MAX_BATCH = 5_000
MAX_CORRECTIONS = 100  # each costs a replay
_QUICK_BATCH = 50  # a longer one is worked out in a thread


class Batch(Value, frozen=True):
    """Actions that are recorded together or not at all."""

    actions: Annotated[tuple[Any, ...], Meta(min_length=1, max_length=MAX_BATCH)]


class WhatIf(Value, frozen=True):
    """Corrections to try, in order."""

    corrections: Annotated[tuple[Any, ...], Meta(max_length=MAX_CORRECTIONS)]


async def post(
    access: Access, data: object, *, dry_run: bool = False, lenient: bool = False
) -> Json:
    access.require_gm()
    action = read_action(data, access.journal.game, lenient=lenient)
    return (await _record(access, [action], dry_run=dry_run, lenient=lenient, batch=False))[0]


async def post_batch(
    access: Access, data: object, *, dry_run: bool = False, lenient: bool = False
) -> list[Json]:
    access.require_gm()
    actions = await access.work(partial(_listed, access, data, Batch, "actions", lenient))
    if (count := sum(isinstance(action, Correction) for action in actions)) > MAX_CORRECTIONS:
        limit = {"field": "corrections", "length": count, "limit": MAX_CORRECTIONS}
        raise MalformedError.of("too_long", "/actions", **limit)
    return await _record(access, actions, dry_run=dry_run, lenient=lenient, batch=True)


async def what_if(access: Access, data: object, *, lenient: bool = False) -> Json:
    """Takes no lock: it works on a replay, which never changes."""
    access.require_gm()
    corrections = await access.work(partial(_listed, access, data, WhatIf, "corrections", lenient))
    difference = await access.work(
        lambda: trying.what_if(access.journal, corrections, lenient=lenient)
    )
    return difference.document(access.words)


def _listed(access: Access, data: object, kind: type, field: str, lenient: bool) -> list[Action]:
    listed = getattr(read(data, kind, lenient=lenient), field)
    return read_actions(listed, access.journal.game, field, lenient=lenient)


async def _record(
    access: Access, actions: list[Action], *, dry_run: bool, lenient: bool, batch: bool
) -> list[Json]:
    slow = len(actions) > _QUICK_BATCH or any(isinstance(action, Correction) for action in actions)

    def accept(draft: Draft) -> list[Json]:
        access.require_expected_seq()
        accepted = []
        for index, action in enumerate(actions):
            with located(f"/actions/{index}", index) if batch else nullcontext():
                accepted.append(draft.add(action, lenient=lenient))
        return _answers(access, accepted, draft.fold.state.names())

    def again(_: Change, records: list[Record[Any]]) -> list[Json]:
        return _answers(
            access, receipts(access.journal, records), access.journal.present.state.names()
        )

    if not dry_run:
        return await access.write(lambda change: accept(access.draft(change)), again, slow=slow)
    answers = await access.work(lambda: accept(Draft(access.journal, Stamp(access.caller.name))))
    return [answer | {"hash": None, "dry_run": True} for answer in answers]


def _answers(access: Access, accepted: Sequence[Receipt], names: dict[str, str]) -> list[Json]:
    words = access.words.knowing(names)
    return [receipt.document(words) for receipt in accepted]
