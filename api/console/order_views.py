"""Orders that have been handed in, as a page shows them."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from msgspec import Struct

from api.console.order_form import outlook_of
from api.service.orders import Declaration, content
from api.service.team_orders import Desk, SceneDesk
from api.texts import ordering
from domain.wording import Words
from replays.journal.entries import Record
from replays.scenes.events import Declared


class Told(Struct, frozen=True):
    """Each action in a line, with what may keep it from being carried out."""

    actions: list[tuple[str, list[str]]]
    bearing: list[str]
    text: str

    @property
    def lines(self) -> list[str]:
        quoted = [f"“{self.text}”"] if self.text else []
        return [*(line for line, _ in self.actions), *self.bearing, *quoted]

    @property
    def doubts(self) -> int:
        return sum(bool(warnings) for _, warnings in self.actions)


class Row(Struct, frozen=True):
    """How one character's orders stand. `seen` is their revision, if the reader may withdraw it."""

    character: str
    orders: Told | None
    is_own: bool = True
    seen: str | None = None
    overridden_by: str | None = None
    awaits_override: bool = False
    standing: Told | None = None


class Revision(Struct, frozen=True):
    record: Record[Declared]
    added: list[str]
    removed: list[str]
    holds: bool


def told(
    desk: Desk, character: str, written: Declaration, words: Words, *, checked: bool = True
) -> Told:
    lines = ordering.in_lines(written.actions, outlook_of(desk, character), desk.known, words)
    actions = [(line, [words.refusal(r) for r in refusals if checked]) for line, refusals in lines]
    chosen = {"stance": written.stance, "row": written.row}
    bearing = [words.say(f"console.orders.{key}.{value}") for key, value in chosen.items() if value]
    return Told(actions, bearing, written.text.strip())


def held(desk: Desk, character: str, words: Words) -> Told | None:
    version = desk.held(character)
    if not version.id:
        return None
    # What has been carried out would now be refused, as done already.
    is_pending = not isinstance(desk, SceneDesk) or desk.is_pending(character)
    return told(desk, character, version.orders, words, checked=is_pending)


def row(desk: Desk, character: str, words: Words) -> Row:
    access, found, version = desk.access, held(desk, character, words), desk.held(character)
    if not isinstance(desk, SceneDesk):
        return Row(character, found, seen=version.id)
    record, overrider = desk.record(character), desk.overrider(character)
    author = record.action.overridden_by if record else None
    is_own = access.caller.is_gm or character in access.characters
    may_withdraw = (is_own or overrider) and author == overrider and not desk.closed_by
    usual = desk.scene.standing_order(character) if is_own and not found else None
    return Row(
        character,
        found,
        is_own,
        version.id if may_withdraw else None,
        author,
        awaits_override=author is None and overrider is not None,
        standing=told(desk, character, content(usual.action), words) if usual else None,
    )


def of_team(desk: SceneDesk, words: Words) -> Iterator[tuple[str, Told]]:
    """What held in that scene, for the team as it was then."""
    for character, record in desk.scene.holding().items():
        is_teams = not {character, record.action.partner}.isdisjoint(desk.access.characters)
        if is_teams and character in desk.known.state.characters:  # its sheet may be void by now
            yield character, told(desk, character, content(record.action), words, checked=False)


def revisions(desk: SceneDesk, character: str, words: Words) -> Iterator[Revision]:
    """The oldest first, each with what it changed of the one before."""
    records: Sequence[Record[Declared]] = desk.scene.file.revisions.get(character, ())
    lines = (told(desk, character, content(r.action), words, checked=False).lines for r in records)
    for record, (before, after) in zip(records, pairwise([[], *lines]), strict=True):
        holds = record.action.id == desk.held(character).id
        yield Revision(record, _without(after, before), _without(before, after), holds)


def _without(lines: list[str], others: list[str]) -> list[str]:
    left = list(lines)
    for line in (line for line in others if line in left):
        left.remove(line)
    return left
