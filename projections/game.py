"""What a game must offer. Nothing outside a game's own packages knows more of it than this."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from random import Random
from typing import Any, ClassVar, Generic

from msgspec import Struct

from domain.actions import Action
from domain.rules import RuleSet
from domain.values import Json
from projections.book import Book, R, S
from projections.state import Account, Fact

Rule = Callable[[Any, Any], object]


class Play(Struct, frozen=True, kw_only=True):
    """How one type of action is played: every check, and then each effect in order.

    All are called with the book and the action, or with what `read` makes of the action.
    """

    read: Rule | None = None
    checks: tuple[Rule, ...] = ()
    effects: tuple[Rule, ...] = ()


class Game(ABC, Generic[S, R]):
    name: ClassVar[str]
    rules_type: ClassVar[type[RuleSet]]
    plays: ClassVar[Mapping[type[Action], Play]]
    accounts: ClassVar[Mapping[str, tuple[str, ...]]]
    """Each account's name, and which of `subject` and `track` it is kept by."""
    learnt: ClassVar[tuple[str, ...]] = ()
    """The accounts that stand for knowledge, which a correction cannot really take back."""
    columns: ClassVar[tuple[tuple[str, ...], ...]]
    """The fields of a standing that are worth a table, grouped to fit a narrow screen."""
    examples: ClassVar[tuple[Json, ...]]
    """A small campaign with an action of each type, for the API's documentation."""

    @abstractmethod
    def new_state(self) -> S: ...

    @abstractmethod
    def admit(self, book: Book[S, R], action: Action) -> None:
        """The checks of every action: that its ids name the right things at the right time."""

    @abstractmethod
    def draw(self, action: Action, rules: R, dice: Callable[[], Random]) -> Action:
        """The action with every draw or roll that it leaves open filled in."""

    @abstractmethod
    def scene(self, state: S) -> Json:
        """The present scene, as the state document shows it."""

    @abstractmethod
    def standing(self, state: S, character: str) -> Json:
        """A character's entry in the GM's state document."""

    @abstractmethod
    def sheet(self, state: S, rules: R, character: str) -> Json:
        """A character's whole sheet, with its upgrades and items."""

    @abstractmethod
    def subject(self, state: S, rules: R, account: str, written: str) -> str:
        """The subject of an account that someone asks about. Raises NotFoundError."""

    def tracks(self, rules: R) -> tuple[str, ...]:
        return ()

    def resting_value(self, rules: R, account: Account) -> tuple[int, str] | None:
        """What an account counts as before its first posting, if not 0, and by which rule."""
        return None

    def conditions(self, state: S, character: str) -> Mapping[str, object]:
        """What a difference compares besides balances."""
        return {}

    def knowledge(self, state: S, character: str) -> Iterable[Fact]:
        """What a character has learnt of others, and could not be made to forget."""
        return ()


AnyGame = Game[Any, Any]
