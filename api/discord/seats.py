"""Who plays whom.

A seat that the console made has a link, which someone may hold. So the bot only lends such a seat
to a member, and never changes its characters.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import discord
from msgspec import Struct

from api.discord.commands import command, meant
from api.discord.exchange import Exchange, control
from api.discord.ledger import Ledger, at
from api.discord.posting import account_of, memo
from api.discord.replies import Button, Reply, mark, text
from api.discord.troubles import TroubleError
from domain.input.spelling import bare
from domain.values import Json


class Made(Struct, frozen=True):
    """The players that the bot added, each with its account. A new link takes that away."""

    accounts: dict[str, str] = {}


@dataclass
class Seats:
    exchange: Exchange
    ledger: Ledger
    players: list[Json]
    made: dict[str, str]
    cast: Json

    @classmethod
    async def of(cls, exchange: Exchange) -> Self:
        ledger = await exchange.as_gm()
        players, cast = (await ledger.get("/players"))["players"], await ledger.get("/state")
        made = await ledger.recall(memo(exchange.wars.client, "seats"), Made) or Made()
        accounts = {each["id"]: each.get("external_id") for each in players}
        own = {key: was for key, was in made.accounts.items() if accounts.get(key) == was}
        return cls(exchange, ledger, players, own, cast["characters"])

    def names(self, characters: list[str]) -> list[str]:
        return [self.cast[key]["name"] for key in characters if key in self.cast]

    def held_by(self, member: discord.User) -> Json | None:
        return next(
            (p for p in self.players if p.get("external_id") == account_of(member.id)), None
        )

    def vacant(self, wanted: list[str]) -> Json | None:
        free = (each for each in self.players if not each.get("external_id"))
        return next((each for each in free if set(each["characters"]) == set(wanted)), None)

    def rival_of(self, member: discord.User, wanted: list[str]) -> Json | None:
        others = (
            p for p in self.players if p.get("external_id") not in (None, account_of(member.id))
        )
        return next((each for each in others if set(each["characters"]) & set(wanted)), None)

    def doubts(self, member: discord.User, wanted: list[str]) -> Iterator[str]:
        say = self.exchange.say
        if (own := self.held_by(member)) and set(own["characters"]) != set(wanted):
            yield say("seats.doubt_reseat", names=self.names(own["characters"]))
            if own["id"] not in self.made:
                yield say("seats.doubt_old_link")
        if len(wanted) > 1 and self.cast[wanted[0]].get("partner") != wanted[1]:
            yield say("seats.doubt_rivals")
        for other in (each for each in self.players if each is not own):
            if shared := [key for key in wanted if key in other["characters"]]:
                key = "lent" if other is self.vacant(wanted) else "shared"
                yield say(f"seats.doubt_{key}", player=other["name"], names=self.names(shared))

    async def give(self, member: discord.User, wanted: list[str]) -> None:
        account, own, vacant = account_of(member.id), self.held_by(member), self.vacant(wanted)
        if own and set(own["characters"]) == set(wanted):
            return
        # One who loses a character starts afresh, without the disputes and news of the old team.
        if own and own["id"] in self.made and set(own["characters"]) < set(wanted) and not vacant:
            await self.ledger.send("PATCH", at("players", own["id"]), {"characters": wanted})
            return
        if own:
            await self.release(own)
        if vacant:
            await self._keep_made()  # without this seat, if it was the bot's before it got a link
            await self.ledger.send("PATCH", at("players", vacant["id"]), {"external_id": account})
            return
        body = {"name": self._free_name(member), "characters": wanted, "external_id": account}
        added = await self.ledger.send("POST", "/players", body, self.exchange.key)
        self.made[added["id"]] = account
        await self._keep_made()

    async def release(self, player: Json) -> None:
        if self.made.pop(player["id"], None):
            await self.ledger.send("DELETE", at("players", player["id"]))
            self.players.remove(player)
        else:
            await self.ledger.send("PATCH", at("players", player["id"]), {"external_id": ""})
        await (await self.exchange.war()).hush(player["id"])

    async def _keep_made(self) -> None:
        await self.ledger.keep(memo(self.exchange.wars.client, "seats"), Made(self.made))

    def _free_name(self, member: discord.User) -> str:
        """Anyone can take any display name, so a namesake's seat is never taken for theirs."""
        taken = {bare(each["name"]) for each in self.players} | {"", "public", "gm"}
        names = (member.display_name, member.name, f"{member.name} {len(self.players) + 1}")
        return next((name for name in names if bare(name) not in taken), str(member.id))


async def _cast(exchange: Exchange) -> dict[str, str]:
    return await (await exchange.as_gm()).names()


@command("seat", character=_cast, second=_cast)
async def seat(
    exchange: Exchange, member: discord.User, character: str, second: str | None = None
) -> Reply:
    """The member plays those and no others. What they read cannot be unread, so a doubt asks."""
    names = await _cast(exchange)
    typed = filter(None, (character, second))
    wanted = list(dict.fromkeys(meant(each, names, exactly=True) for each in typed))
    return await _seated(exchange, member, wanted, "")


@control
async def confirm_seat(exchange: Exchange, member: str, characters: str, seen: str) -> Reply:
    marks = {mark(key): key for key in await _cast(exchange)}
    if not marks.keys() >= set(characters.split(".")):
        raise TroubleError("stale")
    user = await exchange.wars.client.fetch_user(int(member))
    return await _seated(exchange, user, [marks[each] for each in characters.split(".")], seen)


async def _seated(exchange: Exchange, member: discord.User, wanted: list[str], seen: str) -> Reply:
    seats, say = await Seats.of(exchange), exchange.say
    about = {"member": member.display_name, "names": seats.names(wanted)}
    if rival := seats.rival_of(member, wanted):
        taken = seats.names([key for key in wanted if key in rival["characters"]])
        holder = [f"<@{each}>" for each in members_of([rival])] or text(rival["name"])
        return Reply([*text(say("seats.taken", names=taken)), *holder])
    if (doubts := list(seats.doubts(member, wanted))) and mark(doubts) != seen:
        act = confirm_seat(member.id, ".".join(map(mark, wanted)), mark(doubts))
        asked = text(say("seats.sure_seat", **about), *(f"⚠ {doubt}" for doubt in doubts))
        return Reply(asked, [[Button(say("seats.seat"), act, "danger")]])
    await seats.give(member, wanted)
    published = await (await exchange.war()).bot.names()
    hidden = "" if published.keys() >= set(wanted) else say("seats.unpublished")
    return Reply(text(say("seats.seated", **about), hidden))


def members_of(players: list[Json]) -> list[str]:
    """The ids of those who have their seats on Discord."""
    ids = (each.get("external_id", "").partition(account_of(""))[2] for each in players)
    return [each for each in ids if each.isdecimal()]


@command("unseat")
async def unseat(exchange: Exchange, member: discord.User) -> Reply:
    seats = await Seats.of(exchange)
    if (player := seats.held_by(member)) is None:
        raise TroubleError("has_no_seat", member=member.display_name)
    key = "seats.unseated" if player["id"] in seats.made else "seats.unseated_but_link"
    await seats.release(player)
    return exchange.reply(key, member=member.display_name)
