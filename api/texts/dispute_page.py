"""A dispute on one page: the claim, the arithmetic, the ruling, and before and after."""

from collections.abc import Iterator
from datetime import datetime

from msgspec.structs import asdict

from api.service.dispute_views import DisputeView
from api.texts import labels, markup
from api.texts.arithmetic import held
from api.texts.markup import Block, Bullet, Grid, Heading, Paragraph
from domain.values import Json
from domain.wording import Words
from replays.queries.answers import Arithmetic, Explanation


def title(dispute: DisputeView, words: Words) -> str:
    if dispute.character:
        about = f"{words.who(dispute.character)} · {labels.account_title(dispute, words)}"
    elif dispute.about:
        about = f"{words.term('action', dispute.about)} #{dispute.target}"
    elif dispute.claim:
        about = words.say("heading.action")
    else:
        return words.say("dispute.untitled")
    return words.say("dispute.title", about=about)


def markdown(case: DisputeView, words: Words, *, keys: bool = True) -> str:
    """Without `keys`, it has no rule's id, no ref, and its times as people write them."""
    return markup.markdown(list(_blocks(case, words, keys)))


def _blocks(case: DisputeView, words: Words, keys: bool) -> Iterator[Block]:
    def signed(by: str | None, at: str | None) -> Json:
        if not keys and by and at:
            by, at = words.term("author", by), words.time(datetime.fromisoformat(at))
        return {"by": by, "at": at, "recorded_at": at}

    yield Heading(title(case, words))
    if case.audience != "public":
        yield Paragraph(words.say("report.has_secrets"))
    if case.claim:
        yield Heading(words.say("dispute.claim"), 2)
        yield Paragraph(case.claim)
        yield Paragraph(words.say("dispute.opened", **signed(case.opened_by, case.opened_at)))
    if arithmetic := list(_arithmetic(case.before, words, keys)):
        yield Heading(words.say("dispute.arithmetic"), 2)
        yield from arithmetic
    yield Heading(words.say("dispute.ruling"), 2)
    if case.ruling is None:
        yield Paragraph(words.say("dispute.still_open"))
        return
    yield Paragraph(case.ruling)
    for who, account, before, after, _ in labels.change_rows(case.outcome or (), words):
        yield Bullet(f"{who} · {account}: {before} → {after}")
    yield Paragraph(words.say("dispute.closed", **signed(case.closed_by, case.closed_at)))
    for correction in case.cited or ():
        params = asdict(correction) | signed(correction.by, correction.recorded_at)
        yield Bullet(words.say("dispute.correction", **params))

    if case.changes is not None:
        yield Heading(words.say("dispute.outcome"), 2)
        columns = labels.headings(words, "character", "account", "before", "after")
        rows = [row[:4] for row in labels.change_rows(case.changes, words)]
        yield Grid(columns, rows) if rows else Paragraph(words.say("difference.none"))
    if case.after not in (None, case.before):
        yield Heading(words.say("dispute.arithmetic_after"), 2)
        yield from _arithmetic(case.after, words, keys)


def _arithmetic(explanation: Arithmetic | None, words: Words, keys: bool) -> Iterator[Block]:
    if explanation is None:
        return
    for posting in explanation.postings:
        change = labels.posting_title(posting, words, keys=keys)
        yield Heading(f"{words.who(posting.character)} · {change}", 3)
        yield Grid(
            labels.headings(words, "arithmetic", "basis", "rule"),
            labels.step_rows(posting, words, keys=keys),
        )
    for notice in explanation.why_not:
        yield Bullet(f"{labels.cause(notice, words, keys=keys)}: {notice.message}")
    if isinstance(explanation, Explanation):
        yield Paragraph(f"{words.say('heading.balance')}: {held(explanation, words)}")
