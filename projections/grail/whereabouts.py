"""The one main action of a scene, and who is where."""

from collections.abc import Collection
from typing import Protocol

from domain.actions import Action, Perform
from domain.grail.actions import MainAction
from domain.grail.rules import GrailRules
from projections.grail.state import Character, War, WarBook


class Solo(Protocol):
    """A main action that is its actor's alone."""

    @property
    def actor(self) -> str: ...

    @property
    def region(self) -> str | None: ...


def is_main(action: Action, rules: GrailRules) -> bool:
    if isinstance(action, Perform) and (activity := rules.activities.get(action.activity)):
        return activity.main is not False
    return isinstance(action, MainAction)


def check_free(book: WarBook, character: str, pointer: str) -> None:
    if character in book.state.now.acted:
        book.refuse("already_acted", "scenes.main_action", pointer, character=character)


def occupy(war: War, character: str, region: str | None) -> None:
    war.now.acted.add(character)
    if region:
        war.now.at[character] = region


def check_main_action(book: WarBook, action: Solo) -> None:
    check_free(book, action.actor, "/actor")


def take_main_action(book: WarBook, action: Solo) -> None:
    occupy(book.state, action.actor, action.region)


def check_present(book: WarBook, character: str, pointer: str) -> None:
    if character in book.state.now.away:
        book.refuse("away", "scenes.away", pointer, character=character)


def together(war: War, one: Character, other: Character) -> bool:
    """Not known to be apart."""
    here, there = war.now.at.get(one.id), war.now.at.get(other.id)
    apart = here is not None and there is not None and here != there
    return not apart and war.now.away.isdisjoint((one.id, other.id))


def found_in(war: War, seeker: Character, regions: Collection[str]) -> list[str]:
    """Who of other teams is known to be in those regions."""
    return [
        key
        for key, region in war.now.at.items()
        if region in regions
        and not (war.on_team(seeker, key) or key in war.now.away or war.characters[key].fallen)
    ]


def regions_within(war: War, start: str, steps: int) -> set[str]:
    reached = {start}
    for _ in range(min(steps, len(war.regions))):
        reached = reached.union(*(war.adjacent[region] for region in reached))
    return reached
