"""A dispute on one page: the claim, the arithmetic, the ruling, and before and after."""

from collections.abc import Iterator

from api.texts import labels, markup
from api.texts.markup import Block, Bullet, Grid, Heading, Paragraph
from domain.values import Json
from domain.wording import Words


def title(dispute: Json, words: Words) -> str:
    if "account" in dispute:
        about = f"{words.who(dispute['character'])} · {labels.account_title(dispute, words)}"
    elif "target" in dispute:
        about = f"{words.term('action', dispute['about'])} #{dispute['target']}"
    elif "claim" in dispute:
        about = words.say("heading.action")
    else:
        return words.say("dispute.untitled")
    return words.say("dispute.title", about=about)


def markdown(case: Json, words: Words) -> str:
    return markup.markdown(list(_blocks(case, words)))


def _blocks(case: Json, words: Words) -> Iterator[Block]:
    yield Heading(title(case, words))
    if case["audience"] != "public":
        yield Paragraph(words.say("report.has_secrets"))
    if "claim" in case:
        yield Heading(words.say("dispute.claim"), 2)
        yield Paragraph(case["claim"])
        yield Paragraph(words.say("dispute.opened", by=case["opened_by"], at=case["opened_at"]))
    if arithmetic := list(_arithmetic(case["before"], words)):
        yield Heading(words.say("dispute.arithmetic"), 2)
        yield from arithmetic
    yield Heading(words.say("dispute.ruling"), 2)
    if case["status"] == "open":
        yield Paragraph(words.say("dispute.still_open"))
        return
    yield Paragraph(case["ruling"])
    yield Paragraph(words.say("dispute.closed", by=case["closed_by"], at=case["closed_at"]))
    for correction in case.get("cited", ()):
        yield Bullet(words.say("dispute.correction", **correction))

    if "changes" in case:
        yield Heading(words.say("dispute.outcome"), 2)
        columns = labels.headings(words, "character", "account", "before", "after")
        rows = [row[:4] for row in labels.change_rows(case["changes"], words)]
        yield Grid(columns, rows) if rows else Paragraph(words.say("difference.none"))
    if case.get("after", case["before"]) != case["before"]:
        yield Heading(words.say("dispute.arithmetic_after"), 2)
        yield from _arithmetic(case["after"], words)


def _arithmetic(explanation: Json, words: Words) -> Iterator[Block]:
    for posting in explanation["postings"]:
        yield Heading(
            f"{words.who(posting['character'])} · {labels.posting_title(posting, words)}", 3
        )
        yield Grid(
            labels.headings(words, "arithmetic", "basis", "rule"), labels.step_rows(posting, words)
        )
    for notice in explanation["why_not"]:
        yield Bullet(f"{labels.cause(notice, words)}: {notice['message']}")
    if "balance" in explanation:
        yield Paragraph(f"{words.say('heading.balance')}: {explanation['balance']}")
