"""Days and nights, the one main action, and who is where."""

from collections.abc import Collection

from domain.grail.actions import (
    DailyLife,
    DissolveContract,
    Feed,
    FormContract,
    Rest,
    Scout,
    StartWarScene,
)
from projections.grail.fight import Fight
from projections.grail.state import Character, Scene, War, WarBook

MainAction = Scout | DailyLife | Rest | Feed | DissolveContract | FormContract

REMOTE_METHODS = ("clairvoyance", "crystal_ball")
LEAVING_ACTIVITIES = ("outing", "romance")


def begin(book: WarBook, action: StartWarScene) -> None:
    war = book.state
    if action.phase == "day" or not war.scene:
        war.day += 1
    war.scene += 1
    war.last_at, war.now = war.now.at, Scene(phase=action.phase)


def busy_with(war: War, action: MainAction) -> dict[str, str]:
    """Whose main action this is, each with the field that names it."""
    if isinstance(action, FormContract):
        return {action.master: "/master", action.servant: "/servant"}
    busy = {action.actor: "/actor"}
    if isinstance(action, DailyLife):
        for n, companion in enumerate(action.companions):
            if companion in war.characters:
                busy.setdefault(companion, f"/companions/{n}")
    return busy


def check_main_action(book: WarBook, action: MainAction) -> None:
    for character, pointer in busy_with(book.state, action).items():
        if character in book.state.now.acted:
            book.refuse("already_acted", "scenes.main_action", pointer, character=character)


def take_main_action(book: WarBook, action: MainAction) -> None:
    now = book.state.now
    busy = busy_with(book.state, action)
    now.acted.update(busy)
    if action.region and not (isinstance(action, Scout) and action.method in REMOTE_METHODS):
        now.at.update(dict.fromkeys(busy, action.region))
    if isinstance(action, DailyLife) and action.activity in LEAVING_ACTIVITIES:
        now.away.update(busy)


def check_found(book: WarBook, action: Scout) -> None:
    if action.method != "residue":
        for n, found in enumerate(action.found):
            if found in book.state.now.away:
                book.refuse("away", "scenes.away", f"/found/{n}", character=found)


def check_fighters(book: WarBook, fight: Fight) -> None:
    for fighter in fight.fighters:
        if fighter in book.state.now.away:
            book.refuse("away", "scenes.away", "/sides", character=fighter)


def meet(book: WarBook, fight: Fight) -> None:
    book.state.now.at.update(dict.fromkeys(fight.fighters, fight.battle.region))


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
