"""Archives: a journal's stored lines, verbatim, one to a line of a file."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from domain.refusals import MalformedError
from domain.values import Json
from replays.entries import DamagedError, tidy, unseal
from replays.files import encodings
from replays.journal import Journal, Progress

MEDIA_TYPE = "application/x-ndjson"
_START = re.compile(rb'\s*{\s*"(hash|entry)"')


def is_archive(data: bytes) -> bool:
    return bool(_START.match(data[:400].translate(None, b"\0\xef\xbb\xbf\xff\xfe")))


def write(lines: Iterable[bytes]) -> bytes:
    """The archive of a stream. A damaged one is refused, not passed on as if it were sound."""
    kept = list(lines)
    for _ in unseal(kept, Any, None):
        pass
    return b"".join(line + b"\n" for line in kept)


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
        return Journal.load(lines, progress), [tidy(line) for line in lines]


def verify(name: str, data: bytes, head: str | None = None) -> Json:
    """Checks the chain. Only a `head` that was noted elsewhere can show that its end is cut off."""
    with _blamed(name):
        hashes = [record.hash for record in unseal(_lines(data), Any, None)]
        if not hashes:
            raise DamagedError.of("entry_unreadable", seq=0)
        report = {"ok": True, "seq": len(hashes) - 1, "head": hashes[-1]}
        if head is None:
            return report
        if not re.fullmatch("[0-9a-f]{64}", head := head.strip().lower()):
            raise MalformedError.of("bad_hash")
        if head not in hashes:
            raise DamagedError.of("head_missing", seq=len(hashes) - 1, head=head)
    return report | {"head_seq": hashes.index(head), "at_end": head == hashes[-1]}
