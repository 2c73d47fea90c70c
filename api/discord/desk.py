"""One character's orders: those that hold, and those that its player is putting together.

A draft is not handed in until its player says so, since the last orders may close the scene.
"""

from dataclasses import dataclass
from typing import Any, Self

import msgspec
from msgspec import Struct

from api.discord.exchange import Exchange
from api.discord.ledger import Ledger, at
from api.discord.posting import memo
from api.discord.replies import mark
from api.discord.troubles import TroubleError
from domain.values import Json


class Orders(Struct, frozen=True, omit_defaults=True):
    text: str = ""
    actions: tuple[dict[str, Any], ...] = ()
    stance: str | None = None
    row: str | None = None


class Draft(Struct, frozen=True):
    scene: int
    orders: Orders
    over: str  # the mark of what held when it was last changed


class Typed(Struct, frozen=True):
    """Into the earlier forms of an order that takes several."""

    texts: tuple[str, ...]


@dataclass
class Desk:
    ledger: Ledger
    memo: str
    scene: Json
    character: str
    held: Orders
    is_overriding: bool
    is_locked: bool  # by a Master's command spell
    offered: Json
    draft: Draft | None

    @classmethod
    async def of(cls, exchange: Exchange, ledger: Ledger, scene: Json, character: str) -> Self:
        own, name = (await ledger.me())["characters"], _memo_of(exchange, character)
        held, author = await _held(ledger, scene["scene"], character, own)
        is_locked = author is not None and author not in own
        draft = None if is_locked else await ledger.recall(name, Draft)
        if draft and draft.scene != scene["scene"]:
            # It is left over only if nothing has been handed in since, by any door.
            is_last = draft.scene == scene["scene"] - 1 and held == Orders()
            then = (await _held(ledger, draft.scene, character, own))[0] if is_last else None
            draft = draft if then and mark(then) == draft.over else None
        offered = await _offers(ledger, character, draft.orders if draft else held)
        is_overriding = character not in own
        return cls(ledger, name, scene, character, held, is_overriding, is_locked, offered, draft)

    @classmethod
    async def again(cls, exchange: Exchange, place: str) -> Self:
        """The one that a control was shown for, if that still takes orders."""
        ledger = await exchange.as_player()
        scene = await ledger.get("/scenes/current")
        character = character_at(scene, place)
        if not scene["open"]:
            raise TroubleError("closed")
        if (desk := await cls.of(exchange, ledger, scene, character)).is_locked:
            raise TroubleError("stale")
        return desk

    @property
    def written(self) -> Orders:
        return self.draft.orders if self.draft else self.held

    @property
    def place(self) -> str:
        return place_of(self.scene, self.character)

    @property
    def is_open(self) -> bool:
        return bool(self.scene["open"]) and not self.is_locked

    @property
    def _path(self) -> str:
        return at("scenes", self.scene["scene"], "declarations", self.character)

    def offer(self, marked: str) -> Json:
        for offer in self.offered["offers"]:
            if mark(offer["order"]) == marked:
                return dict(offer)
        raise TroubleError("not_offered")

    async def typed(self, marked: str) -> tuple[str, ...]:
        if marked == mark(()):
            return ()
        kept = await self.ledger.recall(f"{self.memo}.typed", Typed)
        if kept is None or mark(kept.texts) != marked:
            raise TroubleError("stale")
        return kept.texts

    async def keep_typed(self, texts: tuple[str, ...]) -> None:
        await self.ledger.keep(f"{self.memo}.typed", Typed(texts))

    async def write(self, **changes: Any) -> None:
        """The ledger reads it first, so that no draft is kept which could not be shown."""
        wanted = msgspec.structs.replace(self.written, **changes)
        self.offered = await _offers(self.ledger, self.character, wanted)
        actions = tuple(each["action"] for each in self.offered["chosen"])
        read = msgspec.structs.replace(wanted, actions=actions)
        self.draft = Draft(self.scene["scene"], read, mark(self.held))
        if self.written == self.held:
            await self.discard()
        else:
            await self.ledger.keep(self.memo, self.draft)

    async def add(self, order: Json, *, is_main: bool) -> None:
        """The main action comes last, so that it can count on what is bought for it."""
        extras = [each["action"] for each in self.offered["chosen"] if not each["main"]]
        mains = [each["action"] for each in self.offered["chosen"] if each["main"]]
        await self.write(actions=(*extras, order, *(() if is_main else mains)))

    async def discard(self) -> None:
        await self.ledger.forget(self.memo)

    async def hand_in(self) -> None:
        await self.ledger.send("PUT", self._path, msgspec.to_builtins(self.written))
        await self.discard()

    async def withdraw(self) -> None:
        """They stay as a draft, so a slip of the finger loses nothing."""
        await self.ledger.send("DELETE", self._path)
        await self.ledger.keep(self.memo, Draft(self.scene["scene"], self.held, mark(Orders())))


def _memo_of(exchange: Exchange, character: str) -> str:
    return memo(exchange.wars.client, f"draft.{mark(character, length=12)}")


async def _held(
    ledger: Ledger, scene: int, character: str, own: list[str]
) -> tuple[Orders, str | None]:
    """With who wrote them by a command spell. To that Master, a Servant's own count as none."""
    for each in (await ledger.get(at("scenes", scene, "declarations")))["declarations"]:
        if each["character"] == character and (each["overridden_by"] or character in own):
            return msgspec.convert(each, Orders), each["overridden_by"]
    return Orders(), None


async def unsent(exchange: Exchange, ledger: Ledger, scene: Json) -> list[str]:
    """The characters that have a draft which could still be handed in."""
    memos = (await ledger.get("/memos"))["memos"]
    drafted = (key for key in scene["writable"] if _memo_of(exchange, key) in memos)
    desks = [await Desk.of(exchange, ledger, scene, key) for key in drafted if scene["open"]]
    return [desk.character for desk in desks if desk.written != desk.held]


def place_of(scene: Json, character: str) -> str:
    return mark(scene["scene"], character, length=8)


def character_at(scene: Json, place: str) -> str:
    for character in scene["writable"]:
        if place_of(scene, character) == place:
            return str(character)
    raise TroubleError("stale")


async def _offers(ledger: Ledger, character: str, orders: Orders) -> Json:
    return await ledger.send("POST", at("offers", character), {"actions": orders.actions})
