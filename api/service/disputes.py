"""Disputes: a claim about an account or an action, and the ruling that closes it."""

from copy import copy
from functools import partial
from typing import Annotated, Any

from msgspec import to_builtins

from api.service import cases
from api.service.callers import PUBLIC, new_id
from api.service.errors import ForbiddenError
from api.service.shelf import Change
from api.service.visit import Visit
from domain.actions import Adjust
from domain.corrections import Correction, Target
from domain.refusals import ConflictError, MalformedError, NotFoundError, RefusedError
from domain.values import FEW, Id, Json, Reason, Value, Word
from replays import correcting, explanations
from replays.entries import Record
from replays.table.events import DisputeClosed, DisputeOpened
from replays.table.table import Dispute

MAX_OPEN = 50  # of one player, or of the GMs


class Claim(Value, frozen=True):
    """About a `character`'s `account`, or about `target`: a seq, a `ref` or an event's id."""

    claim: Reason
    character: Id | None = None
    account: Word | None = None
    subject: Id | None = None
    track: Word | None = None
    target: Target | None = None


class Ruling(Value, frozen=True):
    """`corrections` cites those that carry the ruling out, by seq or `ref`."""

    ruling: Reason
    corrections: Annotated[tuple[Target, ...], FEW] = ()


async def open_dispute(visit: Visit, claim: Claim) -> Json:
    if not visit.caller.is_gm and visit.caller.role != "player":
        raise ForbiddenError.of("not_player")
    sight = None if visit.caller.is_gm else await visit.sight()
    known = sight.replay if sight else visit.journal.present
    player, question, target = visit.caller.id if sight else None, None, None
    if claim.character and claim.account and claim.target is None:
        ask = sight.ask if sight else partial(explanations.ask, known)
        question = ask(claim.character, claim.account, claim.subject, claim.track)
    elif claim.target is None or claim.account:
        raise MalformedError.of("account_or_target", "/target")
    elif sight:
        target = visit.table.cursors.find(str(claim.target))
        if not target or target > known.seq or not sight.event(target):
            raise NotFoundError.of("not_found", "/target", thing="event")
    else:
        target = correcting.find(claim.target, visit.journal.refs, known.seq, "/target")

    def plan(change: Change) -> str:
        own = (d for d in visit.table.disputes.values() if d.opened.action.player == player)
        if sum(dispute.closed is None for dispute in own) >= MAX_OPEN:
            raise RefusedError.of("too_many", limit=MAX_OPEN)
        opened = DisputeOpened(new_id(), claim.claim, known.seq, question, target, player)
        return visit.note(change, opened).action.id

    return _summary(
        visit, Dispute(visit.table.disputes[await visit.write(plan, _same_dispute)].opened)
    )


async def close_dispute(visit: Visit, dispute_id: str, ruling: Ruling) -> Json:
    visit.require_gm()

    def plan(change: Change) -> str:
        if _find(visit, dispute_id).closed:
            raise ConflictError.of("dispute_closed")
        cited = tuple(
            _cite(visit, target, f"/corrections/{n}") for n, target in enumerate(ruling.corrections)
        )
        closed = DisputeClosed(dispute_id, ruling.ruling, visit.journal.present.seq, cited)
        return visit.note(change, closed).action.id

    return await case(visit, await visit.write(plan, _same_dispute))


def _same_dispute(change: Change, earlier: list[Record[Any]]) -> str:
    return str(earlier[0].action.id)


def _cite(visit: Visit, target: Target, pointer: str) -> int:
    """A ruling is carried out by a correction, or by an adjustment."""
    journal = visit.journal
    seq = correcting.find(target, journal.refs, journal.present.seq, pointer)
    if not isinstance(journal.records[seq].action, Correction | Adjust):
        raise RefusedError.of("not_a_correction", pointer, seq=seq)
    return seq


def _visible(visit: Visit) -> dict[str, Dispute]:
    """A player sees only those that it opened."""
    return {
        key: dispute
        for key, dispute in visit.table.disputes.items()
        if visit.caller.is_gm
        or (visit.caller.role == "player" and dispute.opened.action.player == visit.caller.id)
    }


def _find(visit: Visit, dispute_id: str) -> Dispute:
    if (dispute := _visible(visit).get(dispute_id)) is None:
        raise NotFoundError.of("not_found", thing="dispute")
    return dispute


def listing(visit: Visit) -> list[Json]:
    return [_summary(visit, dispute) for dispute in _visible(visit).values()]


def _summary(visit: Visit, dispute: Dispute) -> Json:
    opened, closed = dispute.opened, dispute.closed
    summary: Json = {"id": opened.action.id, "status": "closed" if closed else "open"}
    summary |= {
        "claim": opened.action.claim,
        "opened_by": opened.by,
        "opened_at": opened.recorded_at,
    }
    if question := opened.action.question:
        summary |= question.document()
    elif visit.caller.is_gm and (target := opened.action.target) is not None:
        written = to_builtins(visit.journal.records[target].action)
        summary |= {"target": target, "about": written["type"]}
    if closed:
        summary |= {"ruling": closed.action.ruling}
        summary |= {"closed_by": closed.by, "closed_at": closed.recorded_at}
    return summary


async def case(visit: Visit, dispute_id: str, audience: str | None = None) -> Json:
    """The dispute with its arithmetic: for the caller, or as it may be shown to that audience."""
    dispute, reader = _find(visit, dispute_id), copy(visit)
    if audience == "public":
        reader.caller = PUBLIC
    elif audience == "gm":
        visit.require_gm()
    elif audience:
        reader.look_as(audience, "/for")
    summary = _summary(reader, dispute)
    work_out = cases.for_gm if reader.caller.is_gm else cases.for_others
    return await visit.work(partial(work_out, reader, dispute, summary))
