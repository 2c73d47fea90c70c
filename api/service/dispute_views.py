"""A dispute's arithmetic, as it was when it was opened and after its ruling, for each reader."""

from bisect import bisect_right
from typing import Literal

from msgspec import to_builtins
from msgspec.structs import asdict, replace

from api.service.access import Access
from api.service.storage.administration import Dispute
from domain.answers import Answer
from domain.refusals import NotFoundError
from projections.views.answers import CorrectionView
from replays.corrections.answers import BalanceChange
from replays.corrections.differences import Difference
from replays.journal.replay import Replay
from replays.queries import explanations
from replays.queries.answers import Arithmetic, Explanation
from replays.queries.perspective import Perspective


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
    changes: list[BalanceChange] | None = None
    cited: list[CorrectionView] | None = None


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
    if question := opened.action.question:
        return replace(view, **asdict(question))
    if access.caller.is_gm and (target := opened.action.target) is not None:
        return replace(
            view, target=target, about=to_builtins(access.journal.records[target].action)["type"]
        )
    return view


def _start(dispute: Dispute) -> int:
    """The GM may have corrected first, and written the dispute down afterward."""
    cited = dispute.closed.action.corrections if dispute.closed else ()
    return min([dispute.opened.action.seq, *(seq - 1 for seq in cited)])


def for_gm(access: Access, dispute: Dispute) -> DisputeView:
    journal, opened = access.journal, dispute.opened.action

    def arithmetic(replay: Replay) -> Arithmetic:
        if opened.question:
            return explanations.of_account(replay, opened.question, access.words)
        return explanations.of_action(replay, opened.target or 0, access.words)

    before = arithmetic(journal.at(_start(dispute)))
    view = replace(summary(access, dispute), audience="gm", before=before)
    if not dispute.closed:
        return view
    cited = dispute.closed.action.corrections
    # What the cited corrections did, without what other play has done meanwhile.
    differences = (Difference.between(journal.at(n - 1), journal.at(n)) for n in sorted(set(cited)))
    return replace(
        view,
        after=arithmetic(journal.at(dispute.closed.action.seq)),
        changes=[change for difference in differences for change in difference.balances],
        cited=[explanations.correction(journal.records[seq]) for seq in cited],
    )


def for_others(access: Access, dispute: Dispute) -> DisputeView:
    """The ruling is told at once, and what it changed with the next publication.

    The claim is its author's own, and what it is about shows only to who may see that account.
    """
    journal, opened = access.journal, dispute.opened.action
    publications, asked = journal.publications, opened.question

    def arithmetic(publication: int) -> Arithmetic:
        perspective = Perspective(journal, journal.at(publication), access.characters, access.words)
        if asked is None:
            return perspective.explain_action(opened.target or 0)
        try:
            question = perspective.ask(asked.character, asked.account, asked.subject, asked.track)
        except NotFoundError:  # the character is not, or no longer, the reader's to see
            return Arithmetic(postings=[], why_not=[])
        return perspective.explain(question)

    start = opened.seq if opened.player else _start(dispute)
    before = arithmetic(publications[bisect_right(publications, start) - 1])
    if opened.player is not None and opened.player == access.caller.id:
        view = summary(access, dispute)
    elif asked and isinstance(before, Explanation):
        view = replace(_ruling(dispute), **asdict(asked))
    else:
        view = _ruling(dispute)
    view = replace(view, audience=access.caller.role, before=before)
    cited = dispute.closed.action.corrections if dispute.closed else ()
    told = next((seq for seq in publications if cited and seq >= max(*cited, start)), None)
    if told is not None and (after := arithmetic(told)) != before:
        return replace(view, after=after)
    return view
