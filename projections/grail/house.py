"""What a Holy Grail War offers to house rules."""

from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import takewhile
from typing import Any

from domain.actions import Action, Perform
from domain.grail import ranks
from domain.grail.actions import Phase, Scout, SpendExperience
from domain.grail.phantasms import scale_of
from domain.grail.rules import GrailRules
from domain.grail.sheets import MASTER_STATS, STATS, AddMaster, Scale
from domain.values import choices_of
from domain.wording import keyword
from projections.engine.house.facts import Fact, Host, Occasion, Roads, Scope
from projections.grail import whereabouts
from projections.grail.fight import Fight, Participant
from projections.grail.ledgers.inventory import effective_stats
from projections.grail.mechanics import contracts
from projections.grail.state import Character, War, WarBook

WarOccasion = Occasion[War, GrailRules]

_ALL_STATS = tuple(dict.fromkeys((*STATS, "phantasm", *MASTER_STATS)))


def _stat(occasion: WarOccasion, character: Character, stat: str) -> int:
    rules = occasion.rules
    if not character.is_servant:
        return character.maximum(stat) if stat in MASTER_STATS else 0
    if stat == "phantasm":
        held = (phantasm.rank for phantasm in character.servant_sheet.phantasms)
        return max((ranks.count(rank, rules.ranks.ex_phantasm) for rank in held), default=0)
    if stat == "mana":  # the only one that an item raises
        return ranks.count(effective_stats(occasion.state, character, rules)[stat])
    return character.figures.get(("stats", stat, None), 0)


def _risen(occasion: WarOccasion, character: Character, stat: str) -> int:
    mine = (character.id, ("stats", stat, None))
    return sum(p.amount for p in occasion.sheet_postings if (p.character, p.account) == mine)


def _stated(_: object, character: Character) -> tuple[str, ...]:
    return tuple(f for f in ("max_hp", "max_mana") if getattr(character.sheet, f) is not None)


def _of_master(field: str, vocabulary: str = "") -> Fact:
    def read(_: object, character: Character) -> Any:
        return getattr(character.sheet, field) if isinstance(character.sheet, AddMaster) else ()

    return Fact("list", read, vocabulary=vocabulary)


def _in_battle(read: Callable[[Fight, Participant], Any], outside: Any) -> Callable[..., Any]:
    def of_fighter(occasion: WarOccasion, character: Character) -> Any:
        fight = occasion.subject
        fighter = fight.fighters.get(character.id) if isinstance(fight, Fight) else None
        return read(fight, fighter) if fighter else outside

    return of_fighter


def _released(_: Fight, fighter: Participant) -> tuple[str, ...]:
    return tuple(scale_of(release.phantasm) for release in fighter.releases)


def _felled(fight: Fight, fighter: Participant) -> tuple[str, ...]:
    return tuple(
        key
        for key, victim in fight.fighters.items()
        if victim.down and not victim.would_escape and fight.victor_over(victim) is fighter
    )


def _of_battle(read: Callable[[Fight], int]) -> Fact:
    def of_scope(scope: Scope) -> int:
        return read(fight) if isinstance(fight := scope.book.subject, Fight) else 0

    return Fact("integer", of_scope)


def _tags(scope: Scope) -> tuple[str, ...]:
    region = scope.book.state.regions.get(scope.book.region)
    return region.tags if region else ()


def goes_first(order: Action, orders: Sequence[Action], rules: GrailRules) -> bool:
    """A free activity is drafted before the main actions, unless it was ordered after its own.

    One that names a region always is, or its actor could slip away from where it spends the scene.
    """
    if not isinstance(order, Perform) or whereabouts.is_main(order, rules):
        return False
    earlier = takewhile(lambda other: other is not order, orders)
    return bool(order.region) or not any(
        order.actor in other.actors and whereabouts.is_main(other, rules) for other in earlier
    )


class WarHost(Host[War, GrailRules]):
    roles = ("master", "servant")
    events = {"sanction": "sanction", "fell": "fall"}
    about = {"opponents": ("battle",), "fighters": ("battle",), "found": ("scout",)}
    has_map = True
    of_persons = {
        "role": Fact("text", lambda _, c: c.role, lambda _: ("master", "servant", "npc"), "role"),
        "class": Fact(
            "text",
            lambda _, c: c.sheet.class_ if c.is_servant else "",
            lambda rules: rules.servants.classes,
            "class",
        ),
        "region": Fact("text", lambda o, c: o.state.now.at.get(c.id, ""), vocabulary="region"),
        "sanctions": Fact("integer", lambda _, c: c.sanctions),
        "skills": Fact(
            "counts", lambda o, c, key: c.skill(key, o.rules), lambda r: r.skills, "skill"
        ),
        "stats": Fact("counts", _stat, lambda _: _ALL_STATS, "stat"),
        "items": Fact("counts", lambda _, c, key: c.owned(key), lambda rules: rules.items, "item"),
        "backgrounds": _of_master("backgrounds", "background"),
        "groups": _of_master("groups"),
        "front": Fact("boolean", _in_battle(lambda _, fighter: fighter.front, False)),
        "won": Fact("boolean", _in_battle(lambda _, fighter: fighter.won, False)),
        "released": Fact("list", _in_battle(_released, ()), lambda _: choices_of(Scale), "scale"),
        "felled": Fact("list", _in_battle(_felled, ()), vocabulary="subject"),
        "unpaid": Fact("integer", lambda o, c: o.totals.get(("upkeep_unpaid", c.id), 0)),
        "risen": Fact("counts", _risen, lambda _: STATS, "stat"),
        "stated": Fact("list", _stated, lambda _: ("max_hp", "max_mana"), "account"),
    }
    of_the_scene = {
        "scene.day": Fact("integer", lambda scope: scope.book.state.day),
        "scene.phase": Fact(
            "text", lambda scope: scope.book.state.now.phase, lambda _: choices_of(Phase), "phase"
        ),
        "region.id": Fact("text", lambda scope: scope.book.region, vocabulary="region"),
        "region.tags": Fact("list", _tags, secret=True),
        "battle.sides": _of_battle(lambda fight: len(fight.parties)),
        "battle.turns": _of_battle(lambda fight: fight.battle.turns),
    }

    def parties(self, state: War, action: Action, subject: Any) -> Collection[str] | None:
        if isinstance(subject, Fight):
            return subject.fighters
        return super().parties(state, action, subject)

    def others(self, occasion: WarOccasion, about: str, who: str) -> Iterable[str]:
        fight, action = occasion.subject, occasion.action
        if about == "found":
            return action.found if isinstance(action, Scout) else ()
        if not isinstance(fight, Fight):
            return ()
        if about == "fighters":
            return fight.fighters
        fighter = fight.fighters.get(who)
        return [other.character.id for other in fight.opponents(fighter)] if fighter else ()

    def roads(self, state: War) -> Roads:
        return frozenset(state.adjacent.items())

    def region_name(self, state: War, region: str) -> str:
        return (region and state.regions[region].name) or region

    def field(self, action: Action, name: str) -> Any:
        value = getattr(action, name, None)
        if name == "target" and value and isinstance(action, SpendExperience):
            return keyword(value, "stat", "skill", "card", "account") or value  # stored as typed
        return value

    def check_activity(self, book: WarBook, action: Perform) -> None:
        if whereabouts.is_main(action, book.rules):
            whereabouts.check_main_action(book, action)

    def begin_activity(self, book: WarBook, action: Perform) -> None:
        if whereabouts.is_main(action, book.rules):
            whereabouts.take_main_action(book, action)
        elif action.region:
            book.state.now.at[action.actor] = action.region

    def fell(self, book: WarBook, holder: Character, rule: str) -> None:
        contracts.fall(book, holder, rule)
