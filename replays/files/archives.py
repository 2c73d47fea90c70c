"""Archives: a journal's stored lines, verbatim, one to a line of a file."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from msgspec.structs import replace

from domain.actions import CreateCampaign
from domain.answers import Answer
from domain.corrections import ChangeRules
from domain.input.patches import plain
from domain.input.reading import reread
from domain.refusals import MalformedError
from domain.rules.changes import layered
from projections.games import GAMES, stored_rules
from replays.files import encodings
from replays.journal.decoding import action_type
from replays.journal.entries import DamagedError, Record, tidy, unseal_alone
from replays.journal.journal import Journal, collector_paused
from replays.journal.loading import records_of
from replays.journal.replay import Progress

MEDIA_TYPE = "application/x-ndjson"
LEFT_OUT = ("players", "tokens", "orders", "battles", "disputes", "webhooks")
_START = re.compile(rb'\s*{\s*"(hash|entry)"')


class Verdict(Answer):
    """On an archive that opens: its end, and where a hash that was asked for stands."""

    ok: bool
    seq: int
    head: str
    head_seq: int | None = None
    at_end: bool | None = None


def is_archive(data: bytes) -> bool:
    return bool(_START.match(data[:400].translate(None, b"\0\xef\xbb\xbf\xff\xfe")))


def write(lines: Iterable[bytes]) -> bytes:
    """The archive of a stream. A damaged one is refused, not passed on as if it were sound."""
    kept = list(lines)
    records_of(kept)
    return b"".join(line + b"\n" for line in kept)


def end_of(archive: bytes) -> Verdict:
    """The last seq and hash of an archive that has just been written."""
    last = unseal_alone(archive.rstrip().rpartition(b"\n")[2], Any)
    assert last
    return Verdict(True, last.seq, last.hash)


def _lines(data: bytes) -> list[bytes]:
    if not data.startswith(b'{"'):
        data = encodings.decode(data).encode()
    return [line for line in data.split(b"\n") if line.strip()]


@contextmanager
def _blamed(name: str) -> Iterator[None]:
    """Damage in a file is the sender's to mend, unlike damage in our own database."""
    try:
        yield
    except DamagedError as damage:
        error = MalformedError(*damage.refusals)
        error.places = [f"{name}:{damage.refusals[0].params.get('seq', 0) + 1}"]
        raise error from None


def read(name: str, data: bytes, progress: Progress = iter) -> tuple[Journal, list[bytes]]:
    """The journal in an archive, and its lines as they are to be stored."""
    lines = _lines(data)
    with _blamed(name):
        return _trusted(lines, progress), [tidy(line) for line in lines]


def _trusted(lines: list[bytes], progress: Progress = iter) -> Journal:
    """Anyone can hash an entry, so each is held to what the service could have written."""
    with collector_paused():
        records = records_of(lines)
        kind = action_type(GAMES[records[0].action.rules["game"]])
        for record in records:
            try:
                reread(plain(record.action), kind if record.seq else CreateCampaign)
            except MalformedError as error:
                cause = error.refusals[0].pointer.removeprefix("/")
                raise DamagedError.of("entry_invalid", seq=record.seq, cause=cause) from None
        _check_changes(records)
        return Journal(records, progress)


def _check_changes(records: list[Record[Any]]) -> None:
    """A stored change is read only when it is laid on a base."""
    base = stored_rules(records[0].action.rules)
    for record in records:
        if isinstance(record.action, ChangeRules):
            try:
                rules = layered(base, [record.action])[0]
            except MalformedError:
                rules = None
            if rules is None or any(rules.gaps()) or rules.game != base.game:
                raise DamagedError.of("entry_invalid", seq=record.seq, cause="changes")


def verify(name: str, data: bytes, head: str | None = None) -> Verdict:
    """Checks that it opens. Only a `head` noted elsewhere can show that its end is cut off."""
    with _blamed(name):
        hashes = [record.hash for record in _trusted(_lines(data)).records]
        report = Verdict(True, len(hashes) - 1, hashes[-1])
        if head is None:
            return report
        if not re.fullmatch("[0-9a-f]{64}", head := head.strip().lower()):
            raise MalformedError.of("bad_hash")
        if head not in hashes:
            raise DamagedError.of("head_missing", seq=len(hashes) - 1, head=head)
    return replace(report, head_seq=hashes.index(head), at_end=head == hashes[-1])
