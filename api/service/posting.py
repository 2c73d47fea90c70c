"""Posting actions, one or a batch, for real or as a dry run."""

from collections.abc import Sequence
from contextlib import nullcontext
from functools import partial
from typing import Annotated, Any

from msgspec import Meta
from msgspec.structs import replace

from api.service import battles, by_hand, scheduling
from api.service.access import Access, GmAccess
from api.service.storage.writer import Change
from domain.actions import Action, EndCampaign, StartScene
from domain.answers import Answer
from domain.corrections import Correction
from domain.input.reading import read
from domain.refusals import MalformedError, located
from domain.values import Value
from domain.wording import Caution
from replays.corrections import what_if as trying
from replays.corrections.answers import DifferenceView
from replays.journal.decoding import read_actions
from replays.journal.drafts import receipts
from replays.journal.entries import Record, Stamp
from replays.journal.receipts import ReceiptView

MAX_BATCH = 5_000
MAX_CORRECTIONS = 100  # each costs a replay
_QUICK_BATCH = 50  # a longer one is worked out in a thread


class Batch(Value, frozen=True):
    """Actions that are recorded together or not at all."""

    actions: Annotated[tuple[Any, ...], Meta(min_length=1, max_length=MAX_BATCH)]


class WhatIf(Value, frozen=True):
    """Corrections to try, in order."""

    corrections: Annotated[tuple[Any, ...], Meta(max_length=MAX_CORRECTIONS)]


class Receipts(Answer):
    """One for each action of a batch."""

    results: list[ReceiptView]


async def read_batch(access: GmAccess, data: object) -> list[Action]:
    game = access.journal.game
    actions = await access.work(lambda: read_actions(read(data, Batch).actions, game))
    if (count := sum(isinstance(action, Correction) for action in actions)) > MAX_CORRECTIONS:
        limit = {"field": "corrections", "length": count, "limit": MAX_CORRECTIONS}
        raise MalformedError.of("too_long", "/actions", **limit)
    return actions


async def read_what_if(access: GmAccess, data: object) -> list[Action]:
    game = access.journal.game
    return await access.work(
        lambda: read_actions(read(data, WhatIf).corrections, game, "corrections")
    )


async def post(access: GmAccess, action: Action, *, dry_run: bool = False) -> ReceiptView:
    return (await post_all(access, [action], None, dry_run=dry_run))[0]


async def post_all(
    access: GmAccess,
    actions: Sequence[Action],
    field: str | None = "actions",
    *,
    dry_run: bool = False,
) -> list[ReceiptView]:
    """All or none. A refusal points into the list that the request has as that `field`."""
    plan = partial(_accept, access, actions, field)
    if dry_run:
        views = await access.work(partial(plan, Change(Stamp(access.caller.name))))
        return [replace(view, hash=None, dry_run=True) for view in views]
    slow = (
        len(actions) > _QUICK_BATCH
        or any(isinstance(action, Correction) for action in actions)
        or access.journal.present.rules.has_mechanics
    )
    return await access.write(plan, partial(_answer_again, access), slow=slow)


def _accept(
    access: Access, actions: Sequence[Action], field: str | None, change: Change
) -> list[ReceiptView]:
    access.require_expected_seq()
    draft, accepted = access.draft(change), []
    left_behind: dict[int, list[Caution]] = {}
    for index, action in enumerate(actions):
        with located(f"/{field}/{index}", index) if field else nullcontext():
            by_hand.check_not_recorded(access, action := by_hand.still_citing(access, action))
            battles.check_not_fighting(access, action)
            if isinstance(action, StartScene | EndCampaign):
                left_behind[index] = list(by_hand.loose_ends(access, draft))
            accepted.append(draft.add(scheduling.with_usual_deadline(access, action)))
    words = draft.speaking(access.words)
    views = [receipt.view(words) for receipt in accepted]
    for index, cautions in left_behind.items():
        views[index].warnings += map(words.warning, cautions)
    return views


def _answer_again(access: Access, _: Change, records: list[Record[Any]]) -> list[ReceiptView]:
    words = access.journal.present.speaking(access.words)
    return [receipt.view(words) for receipt in receipts(access.journal, records)]


async def what_if(access: GmAccess, corrections: Sequence[Action]) -> DifferenceView:
    """Takes no lock: it works on a replay, which never changes."""
    difference = await access.work(partial(trying.what_if, access.journal, corrections))
    return difference.view(access.words)
