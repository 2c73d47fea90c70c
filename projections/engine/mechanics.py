"""How a game declares an action: once, in the module of its mechanic, with all there is to it."""

from collections.abc import Callable, Mapping, Sequence, Set
from dataclasses import dataclass
from random import Random
from typing import Any, Generic, Protocol, TypedDict, TypeVar, Unpack, overload

from msgspec import Struct, to_builtins

from domain.actions import Action, Adjust, SetMark
from domain.refusals import Refusal
from domain.values import Json
from projections.engine.book import Book, Moment, R, S

A = TypeVar("A", bound=Action)
T = TypeVar("T")
_S = TypeVar("_S", covariant=True)
_R = TypeVar("_R", covariant=True)

Step = Callable[[Book[S, R], T], object]
Steps = Sequence[Step[S, R, T]]
Draw = Callable[[A, R, Callable[[], Random]], A]
"""Fills in the draws or rolls that an action leaves open."""


def at_moment(moment: Moment, *steps: Step[S, R, T]) -> Step[S, R, T]:
    """The shipped steps of a scene's start or end, as one that house rules can follow."""

    def in_order(book: Book[S, R], action: T) -> None:
        for step in steps:
            step(book, action)

    return lambda book, action: book.in_moment(moment, lambda: in_order(book, action))


class Onlooker(Struct, frozen=True):
    """A player: its `own` characters, and those together with their partners."""

    own: Set[str]
    team: Set[str]


Seen = Callable[[A, Onlooker], Json | None]
"""As much of an action as a player witnesses."""


def only(value: Struct, *fields: str) -> Json:
    """Those fields of an action or a sheet, and its type."""
    return {key: held for key, held in to_builtins(value).items() if key in fields or key == "type"}


class _Listed(Struct, frozen=True):
    fields: tuple[str, ...]
    public: bool

    def __call__(self, action: Action, onlooker: Onlooker) -> Json | None:
        if self.public:
            return only(action, *self.fields)
        return (
            None if onlooker.team.isdisjoint(action.actors) else only(action, "actor", *self.fields)
        )


def by_all(*fields: str) -> Seen[Action]:
    return _Listed(fields, public=True)


def by_team(*fields: str) -> Seen[Action]:
    """Only the teams of its actors see it."""
    return _Listed(fields, public=False)


def by_team_of_character(*fields: str) -> Seen[Adjust | SetMark]:
    """What the GM does to a character, only that character's team sees."""
    return lambda action, onlooker: (
        only(action, "character", *fields) if action.character in onlooker.team else None
    )


class Drafting(Protocol[_S, _R]):
    """Where a scene's orders are tried out, with nothing stored."""

    orders: Sequence[Action]
    idle: Sequence[Action]  # for those who have no orders, if they turn out to be free
    posted: Sequence[Action]  # what the journal has of the scene already
    stances: Mapping[str, str]
    rows: Mapping[str, str]

    @property
    def state(self) -> _S: ...

    @property
    def rules(self) -> _R: ...

    def passes(self, action: Action) -> bool: ...

    def attempt(self, action: Action) -> None:
        """Adds the action to the draft, or to the list of what the rules would refuse."""

    def set_aside(self, action: Action, *refusals: Refusal) -> None: ...

    def play_battles(self) -> None:
        """Marks the place of the battles that are played turn by turn."""


def one_by_one(draft: Drafting[Any, Any], orders: Sequence[Action]) -> None:
    for order in orders:
        draft.attempt(order)


@dataclass(frozen=True, slots=True)
class Procedure:
    """One type of action, as `Mechanic.declare` has checked it."""

    kind: type[Action]
    example: Json
    seen: Seen[Any]
    read: Callable[[Any, Any], object] | None = None
    checks: Steps[Any, Any, Any] = ()
    effects: Steps[Any, Any, Any] = ()
    draw: Draw[Any, Any] | None = None
    declarable: bool = False
    gm_decides: tuple[str, ...] = ()
    draft: Callable[[Any, Any], None] = one_by_one
    outside_scenes: bool = False
    names_the_fallen: bool = False
    after_the_end: bool = False

    def __post_init__(self) -> None:
        """mypy cannot check these names, and a misspelt one would let players set a GM's field."""
        listed = self.seen.fields if isinstance(self.seen, _Listed) else ()
        if unknown := {*self.gm_decides, *listed} - {*self.kind.__struct_encode_fields__}:
            raise TypeError(f"{self.kind.__name__} has no field {unknown.pop()!r}")


class Traits(TypedDict, total=False):
    declarable: bool  # by a player, as an order
    gm_decides: tuple[str, ...]  # the fields that an order may not set
    outside_scenes: bool  # it may come before the first scene
    names_the_fallen: bool
    after_the_end: bool


class Mechanic(Generic[S, R]):
    """The actions of one part of a rulebook."""

    def __init__(self) -> None:
        self.procedures: list[Procedure] = []

    @overload
    def declare(
        self,
        kind: type[A],
        *,
        example: Json,
        seen: Seen[A],
        checks: Steps[S, R, A] = (),
        effects: Steps[S, R, A] = (),
        draw: Draw[A, R] = ...,
        draft: Callable[[Drafting[S, R], Sequence[A]], None] = ...,
        **traits: Unpack[Traits],
    ) -> None: ...

    @overload
    def declare(
        self,
        kind: type[A],
        *,
        example: Json,
        seen: Seen[A],
        read: Callable[[Book[S, R], A], T | None],
        checks: Steps[S, R, T],
        effects: Steps[S, R, T],
        **traits: Unpack[Traits],
    ) -> None: ...

    def declare(self, kind: type[A], *, example: Json, **parts: Any) -> None:
        """All `checks` run, and only if they pass, each of the `effects` in order.

        They are called with the book and the action, or with what `read` makes of the action.
        `draft` turns a scene's orders of this kind into actions, if they bear on each other.
        """
        tagged = {"type": kind.__struct_config__.tag} | example
        self.procedures.append(Procedure(kind, tagged, **parts))
