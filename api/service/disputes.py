"""Disputes: a claim about an account or an action, and the ruling that closes it."""

from collections.abc import Container
from copy import copy
from functools import partial
from typing import Annotated, Any

from msgspec import Struct

from api.service import dispute_views
from api.service.access import Access, GmAccess
from api.service.callers import PUBLIC, new_id
from api.service.dispute_views import DisputeView
from api.service.errors import ForbiddenError
from api.service.storage.administration import Dispute
from api.service.storage.events import DisputeClosed, DisputeOpened
from api.service.storage.writer import Change
from domain.actions import Publish
from domain.answers import Answer
from domain.corrections import Target
from domain.refusals import ConflictError, MalformedError, NotFoundError, RefusedError
from domain.values import FEW, Id, Name, Reason, Value, Word
from replays.corrections import accepting
from replays.journal.entries import Record
from replays.queries import explanations, settlements

MAX_OPEN = 50  # of one player, or of the GMs
_LATELY, _MOST_OFFERED = 500, 10  # entries looked through for corrections, and those offered


class Claim(Value, frozen=True):
    """About a `character`'s `account`, or about `target`: a seq, a `ref` or an event's id."""

    claim: Reason
    character: Id | None = None
    account: Word | None = None
    subject: Id | None = None
    track: Word | None = None
    target: Target | None = None


class Audience(Value, frozen=True, rename={"audience": "for"}):
    audience: Name | None = None


class Ruling(Value, frozen=True):
    """`corrections` cites those that carry the ruling out, by seq or `ref`."""

    ruling: Reason
    corrections: Annotated[tuple[Target, ...], FEW] = ()
    hold: bool = False
    publish: bool = False


class Disputes(Answer):
    """Those that the caller may see."""

    disputes: list[DisputeView]


class Proposal(Struct, frozen=True):
    """What a ruling would come to now. The lists hold seqs."""

    case: DisputeView
    cited: list[int]
    sure: list[int]  # these changed what is disputed
    likely: list[int]  # these seem to make up for it
    others: list[int]


async def open_dispute(access: Access, claim: Claim) -> DisputeView:
    if not access.caller.is_gm and access.caller.role != "player":
        raise ForbiddenError.of("not_player")
    perspective = None if access.caller.is_gm else await access.perspective()
    known = perspective.replay if perspective else access.journal.present
    player, question, target = access.caller.id if perspective else None, None, None
    if claim.character and claim.account and claim.target is None:
        ask = perspective.ask if perspective else partial(explanations.ask, known)
        question = ask(claim.character, claim.account, claim.subject, claim.track)
    elif claim.target is None or claim.account:
        raise MalformedError.of("account_or_target", "/target")
    elif perspective:
        target = access.administration.cursors.find(str(claim.target))
        if not target or target > known.seq or not perspective.event(target):
            raise NotFoundError.of("not_found", "/target", thing="event")
    else:
        target = accepting.find(claim.target, access.journal.refs, known.seq, "/target")

    def plan(change: Change) -> str:
        own = (
            d for d in access.administration.disputes.values() if d.opened.action.player == player
        )
        if sum(dispute.closed is None for dispute in own) >= MAX_OPEN:
            raise RefusedError.of("too_many", limit=MAX_OPEN)
        opened = DisputeOpened(new_id(), claim.claim, known.seq, question, target, player)
        return access.note(change, opened).action.id

    return dispute_views.summary(
        access,
        Dispute(access.administration.disputes[await access.write(plan, _same_dispute)].opened),
    )


async def close_dispute(access: GmAccess, dispute_id: str, ruling: Ruling) -> DisputeView:

    def plan(change: Change) -> str:
        if (dispute := find(access, dispute_id)).closed:
            raise ConflictError.of("dispute_closed")
        cited = tuple(
            _cite(access, target, f"/corrections/{n}")
            for n, target in enumerate(ruling.corrections)
        )
        cited, seq = cited or tuple(rewriting(access, dispute)), access.journal.present.seq
        if ruling.publish and access.journal.publications[-1] < seq:
            access.draft(change).add(Publish())
        closed = DisputeClosed(dispute_id, ruling.ruling, seq, cited, ruling.hold)
        return access.note(change, closed).action.id

    return await case(access, await access.write(plan, _same_dispute, slow=True))


def rewriting(access: GmAccess, dispute: Dispute) -> list[int]:
    """The corrections that have changed what it is about, since it was opened."""
    matter, start = dispute_views.matter_of(dispute), dispute.opened.action.seq
    return settlements.rewriting(access.journal, matter, start)


async def propose(
    access: GmAccess, dispute_id: str, also: Container[int], without: Container[int]
) -> Proposal:
    """What belongs to a ruling is cited without being asked for, so none can be forgotten."""
    dispute, journal = find(access, dispute_id), access.journal

    def work_out() -> Proposal:
        end, opened = journal.present.seq, dispute.opened.action.seq
        sure = rewriting(access, dispute)
        adding = settlements.adding(journal, dispute_views.matter_of(dispute), opened)
        likely = [seq for seq in adding if seq not in sure]
        recent = (r.seq for r in journal.records[-_LATELY:] if settlements.can_carry_out(r))
        others = [seq for seq in recent if seq not in sure + likely][-_MOST_OFFERED:]
        chosen = [n for n in likely if n not in without] + [n for n in others if n in also]
        cited = sorted(seq for seq in sure + chosen if seq <= end)
        return Proposal(
            dispute_views.worked_out(access, dispute, cited, end), cited, sure, likely, others
        )

    return await access.work(work_out)


def _same_dispute(change: Change, earlier: list[Record[Any]]) -> str:
    return str(earlier[-1].action.id)


def _cite(access: Access, target: Target, pointer: str) -> int:
    journal = access.journal
    seq = accepting.find(target, journal.refs, journal.present.seq, pointer)
    if not settlements.can_carry_out(journal.records[seq]):
        raise RefusedError.of("not_a_correction", pointer, seq=seq)
    return seq


def _visible(access: Access) -> dict[str, Dispute]:
    """A player sees only those that it opened."""
    return {
        key: dispute
        for key, dispute in access.administration.disputes.items()
        if access.caller.is_gm
        or (access.caller.role == "player" and dispute.is_for(access.caller.id))
    }


def find(access: Access, dispute_id: str) -> Dispute:
    if (dispute := _visible(access).get(dispute_id)) is None:
        raise NotFoundError.of("not_found", thing="dispute")
    return dispute


def listing(access: Access, *, hold: bool = False) -> list[DisputeView]:
    """With `hold`, a player gets no ruling before its number, however that ruling was made."""
    told = (dispute_views.as_told(access, each, hold=hold) for each in _visible(access).values())
    return [dispute_views.summary(access, dispute) for dispute in told]


async def case(
    access: Access, dispute_id: str, audience: str | None = None, *, hold: bool = False
) -> DisputeView:
    """The dispute with its arithmetic: for the caller, or as it may be shown to that audience."""
    dispute, reader = find(access, dispute_id), copy(access)
    if audience == "public":
        reader.caller = PUBLIC
    elif audience == "gm":
        access.as_gm()
    elif audience:
        reader.look_as(audience, "/for")
    work_out = dispute_views.for_gm if reader.caller.is_gm else dispute_views.for_others
    told = dispute_views.as_told(reader, dispute, hold=hold)
    return await access.work(partial(work_out, reader, told))
