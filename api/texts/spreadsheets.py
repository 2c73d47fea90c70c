"""Standings and postings as CSV for Excel."""

import csv
import io
import unicodedata
from collections.abc import Iterable, Iterator, Sequence

from api.texts import labels
from domain.wording import Words
from projections.engine.mechanics import only
from projections.engine.state import parts
from replays.journal.replay import Replay

MEDIA_TYPE = "text/csv"
Rows = Iterator[Sequence[object]]


def standings(replay: Replay, words: Words) -> Rows:
    fields = [field for group in replay.game.columns_under(replay.rules) for field in group]
    yield ["id", *labels.headings(words, "character"), *(words.term("account", f) for f in fields)]
    for key, entry in replay.view(words).characters.items():
        # A bare number for each balance: Excel would read "12/30" as a date.
        values = ((field, labels.in_column(entry, field)) for field in fields)
        yield [
            key,
            entry.name,
            *(v if type(v) is int else labels.value(f, v, words) for f, v in values),
        ]


def postings(replay: Replay, words: Words) -> Rows:
    yield labels.headings(
        words, "seq", "scene", "action", "id", "character", "account", "subject", "track"
    ) + labels.headings(words, "amount", "balance", "rule", "basis")
    for outcome in replay.outcomes():
        title = labels.action_title(only(outcome.action, "activity"), words)
        for posting in outcome.postings:
            account, subject, track = parts(posting.account)
            yield [
                outcome.seq,
                posting.scene,
                title,
                posting.character,
                words.who(posting.character),
                words.term("account", account),
                labels.subject_name(account, subject, words) if subject else "",
                words.term("track", track) if track else "",
                posting.amount,
                posting.balance,
                posting.rule,
                words.term("basis", outcome.rules.basis.get(posting.rule, "house")),
            ]


SHEETS = {"standings": standings, "postings": postings}


def export(sheet: str, replay: Replay, words: Words) -> bytes:
    return encode(SHEETS[sheet](replay, replay.speaking(words)))


def encode(rows: Iterable[Sequence[object]]) -> bytes:
    """With a BOM, without which Excel takes the file for the system's legacy encoding."""
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows([map(_inert, row) for row in rows])
    return text.getvalue().encode("utf-8-sig")


def _inert(cell: object) -> object:
    """Keeps a text from being taken for a formula."""
    if not isinstance(cell, str):
        return cell
    start = unicodedata.normalize("NFKC", cell).lstrip()[:1]
    return "'" + cell if cell[:1] in ("\t", "\r") or start in ("=", "+", "-", "@") else cell
