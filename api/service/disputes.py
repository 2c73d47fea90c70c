"""Disputes: a claim about an account or an action, and the ruling that closes it."""

from functools import partial
from typing import Annotated, Any

from msgspec import to_builtins

from api.service.callers import new_id
from api.service.errors import ForbiddenError
from api.service.shelf import Change
from api.service.visit import Visit
from domain.actions import Adjust
from domain.corrections import Correction, Target
from domain.refusals import ConflictError, MalformedError, NotFoundError, RefusedError
from domain.values import FEW, Id, Json, Reason, Value, Word
from replays import correcting, explanations
from replays.differences import Difference
from replays.entries import Record
from replays.publications import published
from replays.replay import Replay
from replays.sight import Sight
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


async def case(visit: Visit, dispute_id: str) -> Json:
    """The dispute, with the arithmetic as it was when it was opened and when it was closed."""
    dispute, journal = _find(visit, dispute_id), visit.journal
    if not visit.caller.is_gm:
        return await visit.work(partial(_players_case, visit, dispute))

    def work_out() -> Json:
        opened, closed = dispute.opened.action, dispute.closed and dispute.closed.action
        # The GM may have corrected first, and written the dispute down afterward.
        start = (
            min([opened.seq, *(seq - 1 for seq in closed.corrections)]) if closed else opened.seq
        )
        before = journal.at(start)
        document = _summary(visit, dispute) | {"before": _arithmetic(visit, before, opened)}
        if not closed:
            return document
        after = journal.at(closed.seq)
        return document | {
            "after": _arithmetic(visit, after, opened),
            "changes": _changes(visit, closed.corrections),
            "cited": [explanations.correction(journal.records[seq]) for seq in closed.corrections],
        }

    return await visit.work(work_out)


def _changes(visit: Visit, cited: tuple[int, ...]) -> list[Json]:
    """What the cited corrections did, without what other play has done meanwhile."""
    journal = visit.journal
    return [
        change
        for seq in sorted(set(cited))
        for change in Difference.between(journal.at(seq - 1), journal.at(seq)).changes
    ]


def _arithmetic(visit: Visit, replay: Replay, opened: DisputeOpened) -> Json:
    if opened.question:
        return explanations.explain(replay, opened.question, visit.words)
    return explanations.explain_action(replay, opened.target or 0, visit.words)


def _players_case(visit: Visit, dispute: Dispute) -> Json:
    """The ruling is told at once, and what it changed with the next publication."""
    journal, opened = visit.journal, dispute.opened.action

    def arithmetic(publication: int) -> Json:
        sight = Sight(journal, published(journal, publication), visit.characters, visit.words)
        if (asked := opened.question) is None:
            return sight.explain_action(opened.target or 0)
        try:
            return sight.explain(
                sight.ask(asked.character, asked.account, asked.subject, asked.track)
            )
        except NotFoundError:  # the character is no longer the player's to see
            return {"postings": [], "why_not": []}

    document = _summary(visit, dispute) | {"before": arithmetic(opened.seq)}
    cited = dispute.closed.action.corrections if dispute.closed else ()
    told = next((seq for seq in journal.publications if cited and seq >= max(cited)), None)
    if told is not None and (after := arithmetic(max(told, opened.seq))) != document["before"]:
        document["after"] = after
    return document
