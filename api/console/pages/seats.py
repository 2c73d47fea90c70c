"""The part of Manage that seats the players and makes their links."""

from collections.abc import Mapping
from hashlib import sha256

from litestar.response.base import ASGIResponse

from api.console.choices import Choices
from api.console.forms import Form, record
from api.console.links import Links
from api.console.page import Page
from api.console.toasts import Undo
from api.service import players, seating
from api.service.access import GmAccess
from api.service.callers import new_id
from api.service.players import NewPlayer
from domain.input.reading import read
from domain.refusals import MalformedError
from domain.values import MAX_LIST, Json, as_id

_FOR_BOTS = ["external_id"]


class Seats:
    def __init__(self, page: Page, access: GmAccess) -> None:
        self._page, self._access = page, access
        self._state, self._seats = access.journal.present.state, players.seats(access)
        self._players, cast = players.listing(access), self._state.characters
        self._holders = {key: seating.holders(self._seats, key) for key in cast}
        self._free = {k for k, h in cast.items() if not (h.npc or h.fallen or self._holders[k])}
        self.roster = page.form("roster", record())
        self.adding = page.form("player", NewPlayer, None, self._offered(), omit=_FOR_BOTS)
        self.changing = {
            p.id: page.form(
                f"change {p.id}", NewPlayer, p.as_json(), self._offered(p.name), omit=_FOR_BOTS
            )
            for p in self._players
        }
        self.cautions: list[str] = []  # of the form that was posted, which has stored nothing

    @property
    def unseated(self) -> list[list[str]]:
        teams = ([key for key in team if key in self._free] for team in seating.teams(self._state))
        return [team for team in teams if team]

    def _offered(self, player: str = "") -> Choices:
        """By team, and first those who need a player."""
        cast = (key for team in seating.teams(self._state) for key in team)
        ordered = sorted(cast, key=lambda key: key not in self._free)
        choices = Choices(self._page.words, self._access.journal.present)
        choices.fixed["characters"] = [(key, self._label(key, player)) for key in ordered]
        return choices

    def _label(self, character: str, player: str) -> str:
        holder, say = self._state.characters[character], self._page.say
        name = self._page.words.who(character)
        if names := [each for each in self._holders[character] if each != player]:
            return f"{name} ({say('seats.held_by', names=names)})"
        if holder.npc or holder.fallen:
            return f"{name} ({say('seats.fallen' if holder.fallen else 'seats.npc')})"
        return name

    @property
    def seen(self) -> str | None:
        """A form that shows warnings posts this back, so that no others pass unread."""
        return sha256("\n".join(self.cautions).encode()).hexdigest() if self.cautions else None

    def _from_roster(self) -> dict[str, NewPlayer]:
        """One name beside several characters is one player, who may have a seat already."""
        field, named = self._page.field, dict[str, list[str]]()
        for character in self._state.characters:
            if name := as_id(field(f"seat/{character}")):
                named.setdefault(name, list(self._seats.get(name, ()))).append(character)
        for name in filter(None, map(as_id, field("others").splitlines())):
            named.setdefault(name, list(self._seats.get(name, ())))
        if not named:
            raise MalformedError.of("nobody_named")
        if len(named) > MAX_LIST:
            raise MalformedError.of("too_many_rows", limit=MAX_LIST)
        ids = {player.name: player.id for player in self._players}
        return {
            ids.get(name) or new_id(): read({"name": name, "characters": held}, NewPlayer)
            for name, held in named.items()
        }

    def _wanted(self, form: Form) -> dict[str, NewPlayer]:
        if form is self.roster:
            return self._from_roster()
        return {form.name.partition(" ")[2] or new_id(): form.read()}

    async def _seat(self, wanted: Mapping[str, NewPlayer]) -> ASGIResponse | None:
        page, access = self._page, self._access
        self.cautions = players.foresee(access, wanted)
        if self.cautions and page.field("_seen") != self.seen:
            return None
        seq = len(access.administration.records)
        seated = await players.seat_all(access, wanted, page.session)
        return page.done(
            page.url("manage"),
            page.say("seats.seated", names=[player.name for player in wanted.values()]),
            undo=Undo("restore seats", " ".join(player.id for player in seated), seq),
            carry={"links_from": seq},
        )

    async def take(self) -> ASGIResponse | None:
        page, access = self._page, self._access
        for form in (self.roster, self.adding, *self.changing.values()):
            if form.submitted:
                with form.catching():
                    return await self._seat(self._wanted(form))
        here, key = page.url("manage"), page.field("id")
        match page.field("_form").split():
            case ["change", player_id]:
                players.find(access, player_id)  # another tab may have removed them
            case ["restore", "seats"]:
                await players.restore(access, key.split(), page.shown_number())
                return page.done(here, page.say("seats.restored"))
            case ["rotate"]:
                carry = {"links_from": len(access.administration.records)}
                name = (await players.rotate(access, key, page.session)).name
                return page.done(here, page.say("seats.replaced", name=name), carry=carry)
            case ["remove", "player"]:
                name = players.find(access, key).name
                await players.remove(access, key)
                return page.done(here, page.say("seats.removed", name=name))
        return None

    def rows(self, links: Links) -> list[Json]:
        """The session that made a link can see it again, so a reload loses none that is unsent."""
        issued, newest = self._access.administration.tokens, self._page.carried.get("links_from")
        rows = []
        for player in self._players:
            token = players.recall(self._access, player.id, self._page.session)
            is_new = token and newest and issued[player.id].seq >= newest
            rows.append(player.as_json() | {"link": token and links.to(token), "is_new": is_new})
        return rows
