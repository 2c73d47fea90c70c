"""What Gensou Engi offers to house rules. A scene is a session."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any

from msgspec.structs import replace

from domain.actions import Action, Perform
from domain.spell_cards.actions import STATS, Attack, CardType, EndDuel, EndSession, StartDuel
from domain.spell_cards.rules import SpellCardRules
from domain.values import choices_of
from projections.engine.house.facts import Fact, Host, Occasion
from projections.spell_cards.state import Duelist, Story, StoryBook

StoryOccasion = Occasion[Story, SpellCardRules]

_IN_A_DUEL = (
    *("start_duel", "declare_cards", "roll_order", "take_turn"),
    *("activate_card", "attack", "end_duel"),
)


def _sides(story: Story, action: Action) -> dict[str, int]:
    if isinstance(action, StartDuel):
        return {key: n for n, side in enumerate(action.sides) for key in side.duelists}
    return {key: seat.side for key, seat in story.seats.items()}


def _seated(occasion: StoryOccasion) -> Mapping[str, int]:
    """A duel that has just ended still has its duelists."""
    sides = _sides(occasion.state, occasion.action)
    return sides or (occasion.state.last_sides if isinstance(occasion.action, EndDuel) else {})


def _of_card(field: str) -> Any:
    def read(occasion: StoryOccasion, duelist: Duelist) -> str:
        seat = occasion.state.seats.get(duelist.id)
        return getattr(seat.active, field) if seat and seat.active else ""

    return read


def _won(occasion: StoryOccasion, duelist: Duelist) -> bool:
    results = (notice.params or {} for notice in occasion.notices if notice.code == "duel_won")
    return any(duelist.id in result["winners"] for result in results)


class StoryHost(Host[Story, SpellCardRules]):
    about = {"opponents": _IN_A_DUEL, "fighters": _IN_A_DUEL, "found": ("attack",)}
    of_persons = {
        "role": Fact(
            "text",
            lambda _, d: "npc" if d.sheet.npc else d.role,
            lambda _: ("character", "npc"),
            "role",
        ),
        "npc": Fact("boolean", lambda _, duelist: duelist.sheet.npc),
        "stats": Fact("counts", lambda _, d, key: d.stats[key], lambda _: STATS, "duel_stat"),
        "card": Fact("text", _of_card("name")),
        "card_type": Fact("text", _of_card("type"), lambda _: choices_of(CardType), "card_type"),
        "won": Fact("boolean", _won),
    }
    of_the_scene = {
        "battle.sides": Fact("integer", lambda scope: len(set(_seated(scope.book).values())))
    }

    def in_scene(self, state: Story) -> bool:
        return state.in_session

    def parties(self, state: Story, action: Action, subject: Any) -> Collection[str] | None:
        if isinstance(action, StartDuel | EndDuel):
            return _sides(state, action)
        if isinstance(action, EndSession):
            players = (key for key, duelist in state.characters.items() if not duelist.sheet.npc)
            return action.participants or tuple(players)
        return super().parties(state, action, subject)

    def others(self, occasion: StoryOccasion, about: str, who: str) -> Iterable[str]:
        action, sides = occasion.action, _seated(occasion)
        if about == "found":
            return [each.target for each in action.targets] if isinstance(action, Attack) else ()
        if about == "fighters":
            return sides
        return [key for key, side in sides.items() if side != sides.get(who, side)]

    def check_activity(self, book: StoryBook, action: Perform) -> None:
        if book.rules.activities[action.activity].main and action.actor in book.state.acted:
            rule = f"activities.{action.activity}"
            book.refuse("already_acted", rule, "/actor", character=action.actor)

    def begin_activity(self, book: StoryBook, action: Perform) -> None:
        if book.rules.activities[action.activity].main:
            book.state.acted |= {action.actor}

    def fell(self, book: StoryBook, holder: Duelist, rule: str) -> None:
        holder.fallen = True
        book.tell("fell", rule, holder.id, "public", changes="status")
        if seat := book.state.seats.get(holder.id):
            out = replace(seat, beaten=True, cards_left=0, order=seat.order or 0)
            book.state.seats = book.state.seats | {holder.id: out}
