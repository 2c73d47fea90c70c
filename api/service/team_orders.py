"""A team's orders in one write: all or none, and never over what their author has not seen."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import Any, ClassVar

from msgspec import Struct

from api.service import orders, scheduling, standing_orders
from api.service.access import Access
from api.service.errors import ForbiddenError
from api.service.orders import Declaration, content
from api.service.storage.writer import Change
from domain.input.reading import reread
from domain.refusals import ConflictError, MalformedError, Refusal, RefusedError, located
from domain.values import pointer_to
from replays.journal.decoding import game_action_type
from replays.journal.entries import Record
from replays.journal.replay import Replay
from replays.scenes.events import Declared
from replays.scenes.orders import Closer


class Version(Struct, frozen=True):
    """A character's orders, and the id of the revision that is read or replaced. Blank for none."""

    orders: Declaration = Declaration()
    id: str = ""


def _version(record: Record[Any] | None) -> Version:
    if record is None or record.action.withdrawn:
        return Version()
    return Version(content(record.action), record.action.id)


class Desk(ABC):
    """Where a caller hands orders in. A refusal's pointer starts with the character."""

    for_now: ClassVar[bool]

    def __init__(self, access: Access, known: Replay) -> None:
        self.access, self.known = access, known

    @abstractmethod
    def held(self, character: str) -> Version: ...

    @abstractmethod
    def writable(self) -> list[str]:
        """The characters whose orders a player may write."""

    @abstractmethod
    def _revisions(self) -> Iterable[Sequence[Record[Any]]]:
        """Those of each character."""

    @abstractmethod
    def _note(self, change: Change, wanted: Mapping[str, Declaration]) -> list[str]:
        """Returns the ids of the new revisions."""

    @abstractmethod
    def _renew(self) -> None:
        """Under the lock, before anything is read."""

    def _turn(self, change: tuple[str, Declaration]) -> int:
        return 0

    async def send(self, wanted: Mapping[str, Version]) -> list[str]:
        """A blank one withdraws. Returns the ids of the new revisions, for `take_back`."""
        read = await self.access.work(partial(self._read_all, wanted))

        def plan(change: Change) -> list[str]:
            self._renew()
            changed = {key: new for key, new in read.items() if self.held(key).orders != new}
            for key in (key for key in changed if self.held(key).id != wanted[key].id):
                raise ConflictError.of("orders_changed", pointer_to(key), character=key)
            return self._note(change, dict(sorted(changed.items(), key=self._turn)))

        return await self.access.write(plan)

    def _read_all(self, wanted: Mapping[str, Version]) -> dict[str, Declaration]:
        """The faults of all are told at once."""
        read, refusals = {}, list[Refusal]()
        for character, version in wanted.items():
            try:
                read[character] = self._read(character, version)
            except (MalformedError, RefusedError) as error:
                refusals += error.refusals
        if refusals:
            raise RefusedError(*refusals)
        return read

    def _read(self, character: str, wanted: Version) -> Declaration:
        access, known = self.access, self.known
        team = orders.viewer_for(access, character).team(known.state.partners)
        with located(pointer_to(character)):
            if character not in team and character not in self.writable():
                raise ForbiddenError.of("not_your_character")
            orders.check_character(known, character)
            if wanted.orders.is_blank:
                return Declaration()
            return orders.read_declaration(
                access, known, character, wanted.orders, for_now=self.for_now
            )[0]

    async def take_back(self, ids: Sequence[str]) -> None:
        """Brings back what those revisions replaced, unless another has followed."""

        def plan(change: Change) -> None:
            self._renew()
            before = {}
            named = (records for records in self._revisions() if records[-1].action.id in ids)
            for *earlier, last in sorted(named, key=lambda records: -records[-1].seq):
                author = last.action.overridden_by
                own = (r for r in reversed(earlier) if r.action.overridden_by == author)
                before[last.action.character] = _version(next(own, None)).orders
            if not ids or len(before) < len(set(ids)):
                raise ConflictError.of("orders_moved_on")
            self._note(change, before)

        await self.access.write(plan, lambda change, earlier: None)


class SceneDesk(Desk):
    for_now = True

    def __init__(self, access: Access, known: Replay, published: Replay, number: int) -> None:
        super().__init__(access, known)
        self._published, self._number = published, number
        self._renew()

    def _renew(self) -> None:
        self.scene = scheduling.orders_of(self.access, self.known, self._number)
        self._holding = self.scene.holding()

    def record(self, character: str) -> Record[Declared] | None:
        """The revision that holds, if the caller may read it."""
        found = self._holding.get(character)
        return found if found and orders.may_read(self.access, self.known, found.action) else None

    def held(self, character: str) -> Version:
        return _version(self.record(character))

    def overrider(self, character: str) -> str | None:
        """By whose command spell the caller would write those orders, if by anyone's."""
        found = self.scene.overrides().get(character)
        return found if self.access.caller.is_gm or found in self.access.characters else None

    @property
    def closed_by(self) -> Closer | None:
        is_exempt = self.access.caller.is_gm and self.scene.is_open_to_gm
        return None if is_exempt else self.scene.closed_by

    def is_pending(self, character: str) -> bool:
        """Whether its orders have yet to be carried out, as far as the caller knows."""
        is_present = self._number == self.known.state.scene and not self.known.state.ended
        done = (outcome.action for outcome in self.known.scene(self._number))
        return is_present and not any(a.declaration and character in a.actors for a in done)

    def writable(self) -> list[str]:
        return orders.writable(self.access, self.known)

    def _revisions(self) -> Iterable[Sequence[Record[Any]]]:
        return self.scene.file.revisions.values()

    def _note(self, change: Change, wanted: Mapping[str, Declaration]) -> list[str]:
        access, scene, known = self.access, self.scene, self.known
        note = partial(orders.note_declared, access, change, scene, known, self._published)
        noted: list[Record[Declared] | None] = []
        for key in wanted:
            with located(pointer_to(key)):
                if wanted[key].is_blank:
                    noted.append(orders.note_withdrawn(access, change, scene, known, key))
                else:
                    record, is_new = note(key, wanted[key])
                    noted.append(record if is_new else None)
        if any(noted):
            scheduling.close_if_all_in(access, change, scene, self._published)
        return [record.action.id for record in noted if record]

    def _turn(self, change: tuple[str, Declaration]) -> int:
        """What an override allows is written after the spell, and before that is taken back."""
        character, wanted = change
        game, kind = self.known.game, game_action_type(self.known.game)
        if any(game.overrider(reread(each, kind)) for each in wanted.actions):
            return 0
        if not self.scene.means_to_override(character):
            return 1
        # One who holds the Servant too writes its orders as its own again.
        return 0 if self.known.state.partners.get(character) in self.access.characters else 2


class StandingDesk(Desk):
    for_now = False

    def _renew(self) -> None:
        """It keeps nothing."""

    def held(self, character: str) -> Version:
        """Even a partner may not read them."""
        is_own = self.access.caller.is_gm or character in self.access.characters
        records = self.access.administration.orders.standing.get(character) if is_own else None
        return _version(records[-1] if records else None)

    def writable(self) -> list[str]:
        holders = self.known.state.characters
        return [key for key in self.access.characters if key in holders and not holders[key].fallen]

    def _revisions(self) -> Iterable[Sequence[Record[Any]]]:
        return self.access.administration.orders.standing.values()

    def _note(self, change: Change, wanted: Mapping[str, Declaration]) -> list[str]:
        note = partial(standing_orders.note, self.access, self.known)
        return [note(key, read, change) for key, read in wanted.items()]


async def scene_desk(access: Access, number: int) -> SceneDesk:
    return SceneDesk(access, await access.known(), await access.campaign.published(), number)
