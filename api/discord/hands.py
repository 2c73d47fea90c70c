"""One fighter's choices in one turn, and the play that they make."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from msgspec import Struct

from api.discord.exchange import Exchange
from api.discord.ledger import Ledger, at
from api.discord.posting import memo
from api.discord.replies import mark
from api.discord.troubles import TroubleError
from domain.values import Json


class Extras(Struct, frozen=True):
    """Kept in the ledger, so that a card which is tapped before the menu is redrawn has them."""

    hand: str
    chosen: tuple[int, ...]


@dataclass(frozen=True)
class Hand:
    """Its `mark` changes with the turn and the choices, so numbers can name those."""

    ledger: Ledger
    memo: str
    battle: str
    turn: int
    fighter: Json
    kept: Extras | None
    others: tuple["Hand", ...] = ()  # of the same player

    @classmethod
    async def all_in(cls, exchange: Exchange, ledger: Ledger, battle: str) -> list[Self]:
        choices = await ledger.get(at("battles", battle, "choices"))
        able = (f for f in choices["fighters"] if f["picks"] or f["extras"] or f["handed_in"])
        named = ((memo(exchange.wars.client, f"extras.{mark(f['character'])}"), f) for f in able)
        hands = [
            cls(ledger, name, battle, choices["turn"], fighter, await ledger.recall(name, Extras))
            for name, fighter in named
        ]
        return [replace(h, others=tuple(o for o in hands if o is not h)) for h in hands]

    @property
    def character(self) -> str:
        return str(self.fighter["character"])

    @property
    def mark(self) -> str:
        offered = self.fighter["picks"], self.fighter["extras"]
        return mark(self.battle, self.turn, self.character, offered)

    @property
    def extras(self) -> list[Json]:
        chosen = self.kept.chosen if self.kept and self.kept.hand == self.mark else ()
        return [extra for n, extra in enumerate(self.fighter["extras"]) if n in chosen]

    async def choose_extras(self, chosen: Sequence[int]) -> None:
        await self.ledger.keep(self.memo, Extras(self.mark, tuple(chosen)))

    async def hand_in(self, plays: Sequence[Json]) -> None:
        path = at("battles", self.battle, "cards", self.character)
        await self.ledger.send("PUT", path, {"plays": plays, "turn": self.turn})


def play_of(offers: Sequence[Json]) -> Json:
    play: Json = {}
    for offer in offers:
        for field, value in offer["play"].items():
            if field in play and not isinstance(value, list):
                titles = [each["title"] for each in offers if field in each["play"]]
                raise TroubleError("one_of", titles=titles)
            play[field] = play[field] + value if field in play else value
    return play
