"""The stored form of every stream: lines of `{"hash", "entry"}`, each entry naming the hash before.

A database row and a line of an archive are the same bytes. They are hashed once, as stored.
"""

import secrets
import sys
from collections.abc import Callable, Iterable, Iterator
from datetime import UTC, datetime
from functools import cache
from hashlib import sha256
from typing import Any, Generic, TypeVar

import msgspec
from msgspec import Raw, Struct

from domain.input.reading import reread
from domain.refusals import LedgerError, MalformedError

FORMAT_VERSION = 1
LUCK_BITS = 60
_LUCK_DIGITS = LUCK_BITS // 4
# All that msgspec raises for bytes that are not the JSON it was asked for.
UNREADABLE = (msgspec.DecodeError, UnicodeDecodeError, RecursionError)

A = TypeVar("A")


class DamagedError(LedgerError):
    """Stored entries are not the ones that were written."""


class Request(Struct, frozen=True, gc=False):
    """An idempotency key, with a digest of the request that used it."""

    key: str
    digest: str

    def spellings(self) -> tuple[str, str]:
        """A key is stored bare, but format version 1 also has keys in their header's quotes."""
        owner, line_break, key = self.key.rpartition("\n")
        escaped = key.replace("\\", "\\\\").replace('"', '\\"')
        return self.key, f'{owner}{line_break}"{escaped}"'


class Stamp(Struct, frozen=True):
    """Who is recording, and on which request."""

    by: str
    request: Request | None = None


class Entry(Struct, Generic[A], kw_only=True, omit_defaults=True, gc=False):
    format_version: int | None = None
    seq: int
    recorded_at: str
    by: str
    previous_hash: str | None
    # Without it, someone who knows two hashes could test guesses at the action between them.
    salt: str
    idempotency: Request | None = None
    action: A
    # On a correction: every action that is skipped once it holds.
    skipped: tuple[int, ...] = ()


class Record(Struct, Generic[A], frozen=True, gc=False):
    """What is kept in memory of an entry."""

    seq: int
    hash: str
    recorded_at: str
    by: str
    request: Request | None
    action: A
    skipped: tuple[int, ...] = ()
    luck: int = 0  # the start of its salt, from which the draws of house rules follow


class _Line(Struct, gc=False):
    hash: str
    entry: Raw


_encode = msgspec.json.Encoder().encode
_decode_line = msgspec.json.Decoder(_Line).decode


def now() -> datetime:
    return datetime.now(UTC)


def timestamp() -> str:
    return now().isoformat(timespec="milliseconds").replace("+00:00", "Z")


def seal(
    action: A,
    kind: Any,
    after: Record[Any] | None,
    stamp: Stamp,
    skipped: tuple[int, ...] = (),
    luck: int | None = None,
) -> tuple[Record[A], bytes]:
    """The entry that follows `after` in a stream of that `kind`, as a record and as a line.

    The record is read back from the line, so memory never holds what a restart would not.
    """
    salt = secrets.token_hex(16)
    entry = Entry(
        format_version=None if after else FORMAT_VERSION,
        seq=after.seq + 1 if after else 0,
        recorded_at=timestamp(),
        by=stamp.by,
        previous_hash=after.hash if after else None,
        salt=salt if luck is None else f"{luck:0{_LUCK_DIGITS}x}{salt}",
        idempotency=stamp.request,
        action=action,
        skipped=skipped,
    )
    try:
        stored = _encode(entry)
        entry.action = _decoder(kind)(stored).action
    except (*UNREADABLE, ValueError, TypeError) as error:
        raise MalformedError.of("not_storable", cause=str(error)) from error
    digest = sha256(stored).hexdigest()
    return _record(entry, digest), _encode(_Line(digest, Raw(stored)))


def unseal(lines: Iterable[bytes], kind: Any, after: Record[Any] | None) -> Iterator[Record[Any]]:
    """The records that follow `after`, whose actions are of that type, with the chain checked."""
    seq, previous = (after.seq + 1, after.hash) if after else (0, None)
    decode = _decoder(kind)  # once, since hashing a union of types is slow
    for text in lines:
        try:
            line = _decode_line(text)
        except UNREADABLE:
            raise DamagedError.of("entry_unreadable", seq=seq) from None
        if sha256(line.entry).hexdigest() != line.hash:
            raise DamagedError.of("entry_changed", seq=seq)
        if seq == 0:
            _check_version(line.entry)
        try:
            entry = decode(line.entry)
        except UNREADABLE as error:
            raise DamagedError.of("entry_unknown", seq=seq, cause=str(error)) from None
        if entry.seq != seq:
            raise DamagedError.of("entry_missing", seq=seq, found=entry.seq)
        if entry.previous_hash != previous:
            raise DamagedError.of("chain_broken", seq=seq, before=max(seq - 1, 0))
        seq, previous = seq + 1, line.hash
        yield _record(entry, line.hash)


def unseal_alone(text: bytes, kind: Any) -> Record[Any] | None:
    """One line's record, if it matches its own hash."""
    try:
        line = _decode_line(text)
        sound = sha256(line.entry).hexdigest() == line.hash
        return _record(_decoder(kind)(line.entry), line.hash) if sound else None
    except UNREADABLE:
        return None


def tidy(line: bytes) -> bytes:
    """A sound line without any spaces around its entry, as `seal` writes it."""
    return _encode(_decode_line(line))


class _Versioned(Struct):
    format_version: int = FORMAT_VERSION
    seq: int = 0


def _check_version(entry: Raw) -> None:
    try:
        first = msgspec.json.decode(entry, type=_Versioned)
    except UNREADABLE:
        raise DamagedError.of("entry_unreadable", seq=0) from None
    if first.format_version > FORMAT_VERSION:
        raise DamagedError.of("newer_format", found=first.format_version, known=FORMAT_VERSION)
    if first.seq:
        raise DamagedError.of("entry_missing", seq=0, found=first.seq)


@cache
def _decoder(kind: Any) -> Callable[[bytes | Raw], Entry[Any]]:
    strictly = msgspec.json.Decoder(Entry[kind]).decode

    def decode(stored: bytes | Raw) -> Entry[Any]:
        try:
            return strictly(stored)
        except msgspec.ValidationError as error:
            # Limits are for input. What is past one was accepted all the same, and must open.
            entry = msgspec.json.decode(stored, type=Entry[Any])
            try:
                entry.action = reread(entry.action, kind)
            except MalformedError:
                raise error from None
            return entry

    return decode


def _record(entry: Entry[A], digest: str) -> Record[A]:
    by = sys.intern(entry.by)
    try:
        luck = int(entry.salt[:_LUCK_DIGITS], 16)
    except ValueError:  # an archive that another program wrote
        luck = int(digest[:_LUCK_DIGITS], 16)
    at, request = entry.recorded_at, entry.idempotency
    return Record(entry.seq, digest, at, by, request, entry.action, entry.skipped, luck)


class Stream(Generic[A]):
    """The records of one stream, with an index of the idempotency keys that they used."""

    kind: Any
    """The type of what its entries hold."""

    def __init__(self) -> None:
        self.records: list[Record[A]] = []
        self._first_with_key: dict[str, int] = {}

    @property
    def last(self) -> Record[A] | None:
        return self.records[-1] if self.records else None

    def made_by(self, key: str) -> list[Record[A]]:
        """The records of the request that first used a key."""
        if (start := self._first_with_key.get(key)) is None:
            return []
        end = start
        while end < len(self.records) and self.records[end].request == self.records[start].request:
            end += 1
        return self.records[start:end]

    def keep(self, record: Record[A]) -> None:
        self.records.append(record)
        self.index(record)

    def index(self, record: Record[A]) -> None:
        if record.request:
            self._first_with_key.setdefault(record.request.key, record.seq)
