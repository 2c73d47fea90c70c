"""What house rules may read, and how a game offers that."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Container, Iterable, Mapping, Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import Any, ClassVar, Generic

from msgspec import Struct

from domain.actions import Action, Adjust, Disclose, Perform, Rename, Retire, ReviseSheet, SetMark
from projections.engine.book import Book, R, S
from projections.engine.house.cel import Kind
from projections.engine.state import Holder

NO_WAY = 1_000
BLANK: dict[Kind, Any] = {
    "integer": 0,
    "boolean": False,
    "text": "",
    "list": (),
    "counts": 0,
    "marks": (),
}

Roads = frozenset[tuple[str, frozenset[str]]]
"""Each region, with its neighbors."""


class Occasion(Book[S, R]):
    """An action's page, with what house rules need to know of the action."""

    __slots__ = (
        "action",
        "changing",
        "host",
        "luck",
        "parties",
        "partners_before",
        "subject",
        "trigger",
        "work_left",
    )

    action: Action
    host: "Host[S, R]"
    subject: Any  # what the action's own steps are called with
    parties: Collection[str] | None  # whose action it is: None if everyone's
    partners_before: Mapping[str, str]
    trigger: str  # the action's type, or what is happening within the action
    changing: Container[str]  # the accounts whose postings a house rule may alter just now
    luck: int | None
    work_left: int

    @property
    def region(self) -> str:
        return getattr(self.action, "region", None) or ""


class Scope(Struct, gc=False):
    """One run of one rule. In a `change`, it has the shipped posting's `amount` and rule."""

    book: Occasion[Any, Any]
    rule: str
    who: str
    other: str = ""
    at_fall: bool = False
    round: int = 0  # a rule for everyone runs once for each sanction or fall
    amount: int = 0
    shipped_rule: str = ""

    @property
    def partner(self) -> str:
        """A fall ends the contract, but its rules still speak of the partner."""
        book = self.book
        return (book.partners_before if self.at_fall else book.state.partners).get(self.who, "")

    @property
    def target(self) -> str:
        return self.book.action.aimed_at or ""


PERSONS: dict[str, Callable[[Scope], str]] = {
    name: attrgetter(name) for name in ("who", "partner", "other", "target")
}
RECIPIENTS = PERSONS | {
    "other.partner": lambda scope: scope.book.state.partners.get(scope.other, ""),
    "target.partner": lambda scope: scope.book.state.partners.get(scope.target, ""),
}


@dataclass(frozen=True)
class Fact:
    """A person's is read from the occasion and the holder, and any other from the scope.

    `counts` take a key besides. Lists are tuples and `marks` are pairs, so that all can be hashed.
    """

    kind: Kind
    read: Callable[..., Any]
    choices: Callable[[Any], Collection[str]] | None = None
    """Under some rules: the texts that it may be or hold, or its keys."""
    vocabulary: str = ""
    """Of its choices; or `region` or `subject`, if it holds such ids."""
    secret: bool = False
    """No player may know it. A person's facts are always its team's alone."""


class Host(ABC, Generic[S, R]):
    """A game's side of house rules."""

    roles: ClassVar[tuple[str, ...]] = ()
    """What `who` may be, besides `anyone`."""
    events: ClassVar[Mapping[str, str]] = {"fell": "fall"}
    """From a notice's code, the trigger that it is."""
    about: ClassVar[Mapping[str, tuple[str, ...]]] = {}
    """Each `about`, with the types of the actions that have such others."""
    has_map: ClassVar[bool] = False
    of_persons: ClassVar[Mapping[str, Fact]] = {}
    of_the_scene: ClassVar[Mapping[str, Fact]] = {}

    def in_scene(self, state: S) -> bool:
        """Whether there is one to end."""
        return bool(state.scene)

    def parties(self, state: S, action: Action, subject: Any) -> Collection[str] | None:
        """Before the action is played."""
        if (actors := action.actors)[0]:
            return actors
        if isinstance(action, Adjust | SetMark | Retire | ReviseSheet):
            return (action.character,)
        if isinstance(action, Rename) and action.character in state.characters:
            return (action.character,)
        return action.to if isinstance(action, Disclose) else None

    @abstractmethod
    def others(self, occasion: Occasion[S, R], about: str, who: str) -> Iterable[str]: ...

    def roads(self, state: S) -> Roads:
        return frozenset()

    def region_name(self, state: S, region: str) -> str:
        return region

    def field(self, action: Action, name: str) -> Any:
        return getattr(action, name, None)

    @abstractmethod
    def check_activity(self, book: Book[S, R], action: Perform) -> None:
        """That its actor is free for it."""

    @abstractmethod
    def begin_activity(self, book: Book[S, R], action: Perform) -> None: ...

    @abstractmethod
    def fell(self, book: Book[S, R], holder: Any, rule: str) -> None:
        """To nobody's credit."""


def balance(account: str) -> Fact:
    return Fact("integer", lambda _, holder: holder.balances.get(account, 0))


def maximum(account: str) -> Fact:
    return Fact("integer", lambda _, holder: holder.figures.get(account, 0))


def _marks(_: object, holder: Holder) -> Sequence[tuple[str, str]]:
    return tuple([(key, held.region) for key, held in holder.marks.items()])


OF_ANY_PERSON = {
    "fallen": Fact("boolean", lambda _, holder: holder.fallen),
    "npc": Fact("boolean", lambda _, holder: holder.npc),
    "accounts": Fact(
        "counts",
        lambda _, holder, key: holder.balances.get(key, 0),
        attrgetter("accounts"),
        "account",
    ),
    "marks": Fact("marks", _marks, attrgetter("marks"), "mark"),
}
OF_A_POSTING = {
    "amount": Fact("integer", attrgetter("amount")),
    "rule": Fact("text", attrgetter("shipped_rule"), attrgetter("basis"), "rule"),
}
