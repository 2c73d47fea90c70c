"""A dispute's arithmetic, as it was when it was opened and after its ruling, for each reader."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from typing import Literal

from msgspec import to_builtins
from msgspec.structs import asdict, astuple, replace

from api.service.access import Access
from api.service.storage.administration import Dispute
from domain.answers import Answer
from domain.refusals import NotFoundError
from projections.views.answers import CorrectionView
from replays.corrections.answers import BalanceChange
from replays.corrections.differences import Difference
from replays.journal.journal import Journal
from replays.journal.replay import Replay
from replays.queries import explanations, settlements
from replays.queries.answers import Arithmetic, Explanation
from replays.queries.perspective import Perspective
from replays.queries.settlements import Matter

_Reckoning = Callable[[Replay, Matter], Arithmetic]


class DisputeView(Answer, kw_only=True):
    """A claim and its ruling. Read by itself, it also has the arithmetic before and after."""

    id: str
    status: Literal["open", "closed"]
    claim: str | None = None
    opened_by: str | None = None
    opened_at: str | None = None
    character: str | None = None
    account: str | None = None
    subject: str | None = None
    track: str | None = None
    target: int | None = None
    about: str | None = None
    ruling: str | None = None
    closed_by: str | None = None
    closed_at: str | None = None
    audience: str | None = None
    before: Arithmetic | None = None
    after: Arithmetic | None = None
    outcome: list[BalanceChange] | None = None
    changes: list[BalanceChange] | None = None
    cited: list[CorrectionView] | None = None
    published: bool | None = None


def _ruling(dispute: Dispute) -> DisputeView:
    """All that anyone may be shown."""
    key, closed = dispute.opened.action.id, dispute.closed
    if closed is None:
        return DisputeView(id=key, status="open")
    return DisputeView(
        id=key,
        status="closed",
        ruling=closed.action.ruling,
        closed_by=closed.by,
        closed_at=closed.recorded_at,
    )


def summary(access: Access, dispute: Dispute) -> DisputeView:
    """For a GM, or for the claim's author."""
    opened = dispute.opened
    view = replace(
        _ruling(dispute),
        claim=opened.action.claim,
        opened_by=opened.by,
        opened_at=opened.recorded_at,
    )
    if access.caller.is_gm and dispute.closed:
        view = replace(view, published=is_published(access.journal, dispute))
    if question := opened.action.question:
        return replace(view, **asdict(question))
    if access.caller.is_gm and (target := opened.action.target) is not None:
        return replace(
            view, target=target, about=to_builtins(access.journal.records[target].action)["type"]
        )
    return view


def matter_of(dispute: Dispute) -> Matter:
    opened = dispute.opened.action
    return opened.question or opened.target or 0


def _cited(dispute: Dispute) -> Sequence[int]:
    return dispute.closed.action.corrections if dispute.closed else ()


def _start(dispute: Dispute, cited: Sequence[int]) -> int:
    """The GM may have corrected first, and written the dispute down afterward."""
    return min([dispute.opened.action.seq, *(seq - 1 for seq in cited)])


def is_published(journal: Journal, dispute: Dispute) -> bool:
    """Whether the players have all that carries its ruling out."""
    return max(_cited(dispute), default=0) <= journal.publications[-1]


def as_told(access: Access, dispute: Dispute, *, hold: bool) -> Dispute:
    """To anyone but a GM, one whose ruling is held back is still open."""
    is_held = dispute.closed and (hold or dispute.closed.action.hold)
    if access.caller.is_gm or not is_held or is_published(access.journal, dispute):
        return dispute
    return Dispute(dispute.opened)


def _after(
    journal: Journal,
    arithmetic: _Reckoning,
    matter: Matter,
    start: int,
    end: int,
    cited: Sequence[int],
) -> Arithmetic:
    """The matter as of `start`, as corrected by `end`. Of what came later, only the cited count."""
    then = journal.corrected(start, as_of=end)
    own = {seq for seq in cited if seq > start}
    # An account's arithmetic already has whatever was inserted early enough.
    added = sorted(seq for seq in own if isinstance(matter, int) or not then.outcome(seq))
    now = journal.at(end) if added else then
    more = (posting for seq in added for posting in arithmetic(now, seq).postings)
    return settlements.extended(arithmetic(then, matter), more)


def worked_out(access: Access, dispute: Dispute, cited: Sequence[int], end: int) -> DisputeView:
    """For a GM: with what a ruling comes to that cites those, with the journal at `end`."""
    journal, matter, start = access.journal, matter_of(dispute), _start(dispute, cited)

    def arithmetic(replay: Replay, matter: Matter) -> Arithmetic:
        if isinstance(matter, int):
            return explanations.of_action(replay, matter, access.words)
        return explanations.of_account(replay, matter, access.words)

    before = arithmetic(journal.at(start), matter)
    counted = cited
    if dispute.closed and not (cited or dispute.closed.action.hold):
        # A client need not cite the adjustment that it made for its ruling.
        counted = [seq for seq in settlements.adding(journal, matter, start) if seq <= end]
    after = _after(journal, arithmetic, matter, start, end, counted)
    # What the cited corrections did, without what other play has done meanwhile.
    differences = (Difference.between(journal.at(n - 1), journal.at(n)) for n in sorted(set(cited)))
    return replace(
        summary(access, dispute),
        audience="gm",
        before=before,
        after=after,
        outcome=settlements.outcome(before, after),
        changes=[change for difference in differences for change in difference.balances],
        cited=[explanations.correction(journal.records[seq]) for seq in cited],
    )


def for_gm(access: Access, dispute: Dispute) -> DisputeView:
    if dispute.closed:
        return worked_out(access, dispute, _cited(dispute), dispute.closed.action.seq)
    view = worked_out(access, dispute, (), dispute.opened.action.seq)
    return replace(view, after=None, outcome=None, changes=None, cited=None)


def for_others(access: Access, dispute: Dispute) -> DisputeView:
    """What a ruling changed is told once that is published.

    The claim is its author's own, and what it is about shows only to who may see that account.
    """
    journal, opened, cited = access.journal, dispute.opened.action, _cited(dispute)
    publications, asked, matter = journal.publications, opened.question, matter_of(dispute)

    def arithmetic(replay: Replay, matter: Matter) -> Arithmetic:
        perspective = Perspective(journal, replay, access.characters, access.words)
        if isinstance(matter, int):
            return perspective.explain_action(matter)
        try:
            question = perspective.ask(*astuple(matter))
        except NotFoundError:  # the character is not, or no longer, the reader's to see
            return Arithmetic(postings=[], why_not=[])
        return perspective.explain(question)

    start = opened.seq if opened.player else _start(dispute, cited)
    start = publications[bisect_right(publications, start) - 1]
    before = arithmetic(journal.at(start), matter)
    is_theirs = asked is None or isinstance(before, Explanation)
    if opened.player is not None and opened.player == access.caller.id:
        view = summary(access, dispute)
    elif asked and is_theirs:
        view = replace(_ruling(dispute), **asdict(asked))
    else:
        view = _ruling(dispute)
    view = replace(view, audience=access.caller.role, before=before)
    told = next((seq for seq in publications if cited and seq >= max(*cited, start)), None)
    if told is None or not is_theirs:
        return view
    after = _after(journal, arithmetic, matter, start, told, cited)
    if after == before:
        return view
    return replace(view, after=after, outcome=settlements.outcome(before, after))
