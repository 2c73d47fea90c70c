"""What an explanation comes to, in words."""

from collections.abc import Iterator

from api.texts import labels
from api.texts.markup import Bullet, Heading, Line, Paragraph
from domain.wording import Words
from projections.engine.house.holdings import MARKS
from replays.queries import settlements
from replays.queries.answers import Explanation


def held(explanation: Explanation, words: Words) -> str:
    """Its balance, or each of several. Their sum means nothing: intel of 3 and 1 is not grade 4."""
    asked, found = explanation, settlements.balances(explanation)
    if asked.account == MARKS and asked.subject:
        return words.say("mark.held" if asked.balance else "mark.not_held")
    if all(key[2:] == (asked.subject, asked.track) for key in found):
        return str(asked.balance)
    parts = []
    for (_, account, subject, track), balance in found.items():
        named = [
            labels.subject_name(account, subject, words) if subject and not asked.subject else "",
            words.term("track", track) if track and not asked.track else "",
            "" if account == MARKS else str(balance),
        ]
        parts += [" ".join(filter(None, named))] if balance else []
    return words.format_field(parts, "")


def title(explanation: Explanation, words: Words) -> str:
    about = f"{words.who(explanation.character)} · {labels.account_title(explanation, words)}"
    return f"{about}: {held(explanation, words)}"


def page(explanation: Explanation, words: Words) -> Iterator[Line]:
    """The latest posting first, since a chat shows only so much."""
    yield Heading(title(explanation, words), 2)
    for posting in reversed(explanation.postings):
        yield Heading(labels.posting_title(posting, words, keys=False), 3)
        for step, basis, sentence in labels.step_rows(posting, words, keys=False):
            yield Bullet(f"{step}\n{sentence} ({basis})")
        yield from (Paragraph(correction.message) for correction in posting.corrections or ())
    if not explanation.postings:
        yield Paragraph(words.say("console.no_postings"))
    yield from (Paragraph(gone.corrections[-1].message) for gone in explanation.removed or ())
    if explanation.why_not:
        yield Heading(words.say("heading.why_not"), 3)
    for notice in reversed(explanation.why_not):
        yield Bullet(f"{labels.cause(notice, words, keys=False)}: {notice.message}")
