"""A dispute's arithmetic, as it was when it was opened and after its ruling, for each reader."""

from bisect import bisect_right

from api.service.access import Access
from api.service.storage.administration import Dispute
from domain.refusals import NotFoundError
from domain.values import Json
from replays.corrections.differences import Difference
from replays.journal.replay import Replay
from replays.queries import explanations
from replays.queries.perspective import Perspective

_RULING = ("id", "status", "ruling", "closed_by", "closed_at")


def _start(dispute: Dispute) -> int:
    """The GM may have corrected first, and written the dispute down afterward."""
    cited = dispute.closed.action.corrections if dispute.closed else ()
    return min([dispute.opened.action.seq, *(seq - 1 for seq in cited)])


def for_gm(access: Access, dispute: Dispute, summary: Json) -> Json:
    journal, opened = access.journal, dispute.opened.action

    def arithmetic(replay: Replay) -> Json:
        if opened.question:
            return explanations.explain(replay, opened.question, access.words)
        return explanations.explain_action(replay, opened.target or 0, access.words)

    document = summary | {"audience": "gm", "before": arithmetic(journal.at(_start(dispute)))}
    if not dispute.closed:
        return document
    cited = dispute.closed.action.corrections
    # What the cited corrections did, without what other play has done meanwhile.
    differences = (Difference.between(journal.at(n - 1), journal.at(n)) for n in sorted(set(cited)))
    return document | {
        "after": arithmetic(journal.at(dispute.closed.action.seq)),
        "changes": [change for difference in differences for change in difference.changes],
        "cited": [explanations.correction(journal.records[seq]) for seq in cited],
    }


def for_others(access: Access, dispute: Dispute, summary: Json) -> Json:
    """The ruling is told at once, and what it changed with the next publication.

    The claim is its author's own, and what it is about shows only to who may see that account.
    """
    journal, opened = access.journal, dispute.opened.action
    publications, asked = journal.publications, opened.question

    def arithmetic(publication: int) -> Json:
        perspective = Perspective(journal, journal.at(publication), access.characters, access.words)
        if asked is None:
            return perspective.explain_action(opened.target or 0)
        try:
            question = perspective.ask(asked.character, asked.account, asked.subject, asked.track)
        except NotFoundError:  # the character is not, or no longer, the reader's to see
            return {"postings": [], "why_not": []}
        return perspective.explain(question)

    start = opened.seq if opened.player else _start(dispute)
    before = arithmetic(publications[bisect_right(publications, start) - 1])
    if opened.player is None or opened.player != access.caller.id:
        about = asked.document() if asked and "balance" in before else {}
        summary = {key: summary[key] for key in _RULING if key in summary} | about
    document = summary | {"audience": access.caller.role, "before": before}
    cited = dispute.closed.action.corrections if dispute.closed else ()
    told = next((seq for seq in publications if cited and seq >= max(*cited, start)), None)
    if told is not None and (after := arithmetic(told)) != before:
        document["after"] = after
    return document
