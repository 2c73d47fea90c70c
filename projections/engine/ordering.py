"""What a game proposes that a character might order. The checks then say which of it is open."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Generic

from msgspec import Struct

from domain.actions import Action
from domain.input.patches import at_path, merge_patch
from domain.values import Json
from projections.engine.book import Price, R, S
from projections.engine.state import State

Term = tuple[str, Any]
"""A vocabulary and a value in it. It may be any format of `Words`: `who`, `+`, or "" for text."""

# A house activity may want any amount, so it is open if it takes one of these.
_AMOUNTS = (1, 2, 3, 5, 10, 20, 50, 100, 0, -1)


class Option(Struct, frozen=True):
    """One answer: the fields that it adds to the order. A default adds none."""

    fields: Json
    terms: tuple[Term, ...]
    prices: tuple[Price, ...] = ()


class Pick(Struct, frozen=True):
    """A question with a list of answers. If it is `preset`, the first holds until another does."""

    field: str
    options: Sequence[Option]
    required: bool = True
    preset: bool = False
    secret: bool = False  # which of them pass is not for a player to be shown


class Blank(Struct, frozen=True):
    """A number or a text to fill in, at a path such as `card/name`. Checks try the `samples`."""

    field: str
    samples: Sequence[int] | Sequence[str]
    required: bool = True
    preset: bool = False

    def filled(self, value: object) -> Json:
        return at_path(self.field, value)


Ask = Pick | Blank


class Offer(Struct, frozen=True):
    """An order as far as it is settled, and what is left to ask. A character has one `main`."""

    order: Json
    terms: tuple[Term, ...]
    asks: Sequence[Ask] = ()
    main: bool = False
    prices: tuple[Price, ...] = ()
    proceeds: tuple[Price, ...] = ()

    def begun(self) -> Json:
        """The order with its presets."""
        order = self.order
        for ask in (ask for ask in self.asks if ask.preset):
            order = merge_patch(order, answers(ask)[0])
        return order


def answers(ask: Ask) -> list[Json]:
    if isinstance(ask, Pick):
        return [option.fields for option in ask.options]
    return [ask.filled(sample) for sample in ask.samples]


def options(field: str, vocabulary: str, values: Iterable[object]) -> list[Option]:
    return [Option(at_path(field, value), ((vocabulary, value),)) for value in values]


def pick(field: str, vocabulary: str, values: Iterable[object], *, required: bool = True) -> Pick:
    return Pick(field, options(field, vocabulary, values), required)


def offer(kind: type[Action], actor: str, /, *asks: Ask, **settled: Term) -> Offer:
    """It goes by its type, and by each field that is `settled`."""
    tag = kind.__struct_config__.tag
    order = {"type": tag, "actor": actor} | {field: term[1] for field, term in settled.items()}
    return Offer(order, (("action", tag), *settled.values()), asks)


def standing(state: State[Any], role: str) -> list[str]:
    """The ids in that role, but for the fallen."""
    holders = state.characters
    return [key for key in state.ids(role) if not (key in holders and holders[key].fallen)]


class Offering(Generic[S, R]):
    """It is given the state as a team knows it, and must read no sheet of another team's."""

    has_main_actions = False

    def offers(self, state: S, rules: R, actor: str) -> Iterator[Offer]:
        """The table's own activities. A game adds its actions."""
        regions = list(state.ids("region"))
        for key, activity in rules.activities.items():
            if activity.off or activity.who not in ("anyone", state.characters[actor].role):
                continue
            is_main = self.has_main_actions and activity.main is not False
            asks: list[Ask] = []
            if "region" in activity.asks or is_main:
                asks.append(pick("region", "region", regions, required="region" in activity.asks))
            if "target" in activity.asks:
                asks.append(pick("target", "who", standing(state, "subject")))
            if "amount" in activity.asks:
                asks.append(Blank("amount", _AMOUNTS))
            order = {"type": "perform", "actor": actor, "activity": key}
            yield Offer(order, (("house_activity", key),), asks, is_main)

    def foresee(self, state: S, rules: R, order: Action) -> None:
        """Notes what later orders can count on or must do without, apart from its price."""

    def begin_anew(self, state: S) -> None:
        """Forgets the present scene, for an order that is to hold in any."""
