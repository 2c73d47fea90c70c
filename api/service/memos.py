"""Memos: what a client would otherwise have to store itself, such as how far it has read."""

from typing import Any

from msgspec.json import encode

from api.service.access import Access
from api.service.storage.events import MemoSet
from api.service.storage.writer import Change
from domain.answers import Answer
from domain.input.reading import read
from domain.refusals import RefusedError
from domain.values import Json, Value, Word

MAX_MEMOS, MAX_BYTES = 100, 2**16


class Memo(Value, frozen=True):
    """Anything that its owner wants to find again. The ledger makes nothing of it."""

    value: dict[str, Any]


class Memos(Answer):
    """A player's are its own, as are a relay's and a bot's. The GMs share theirs."""

    memos: dict[str, Json]


def _owner(access: Access) -> str:
    return "" if access.caller.is_gm else access.caller.id or "public"


def listing(access: Access) -> dict[str, Json]:
    return access.administration.memos.get(_owner(access), {})


async def put(access: Access, key: str, value: Json | None) -> None:
    """None erases it."""
    read({"key": key}, dict[str, Word])

    def plan(change: Change) -> None:
        held = listing(access)
        if value is not None and key not in held and len(held) >= MAX_MEMOS:
            raise RefusedError.of("too_many", limit=MAX_MEMOS)
        if encode(value) != encode(held.get(key)):  # to Python, 1 is True
            access.note(change, MemoSet(_owner(access), key, value))

    await access.write(plan)
