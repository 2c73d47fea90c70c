"""What a game offers to let players make their own moves."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator
from typing import Any, ClassVar, Protocol, TypeVar

from domain.actions import Action
from domain.answers import Answer, Varying
from domain.moves import Move
from domain.refusals import Refusal

_S = TypeVar("_S", covariant=True)
_R = TypeVar("_R", covariant=True)


class Table(Protocol[_S, _R]):
    """The campaign as players know it, where moves are judged."""

    @property
    def state(self) -> _S: ...

    @property
    def rules(self) -> _R: ...

    def refusals(self, action: Action, by: str) -> list[Refusal]:
        """The rules that the action would break, as far as that character can know."""

    def price(self, action: Action, by: str, account: str, cost: int, rule: str) -> int:
        """What a cost of the action comes to under house rules, as far as `by` can know."""


class Awaiting(Answer, kw_only=True):
    """Whose move it is, which everyone may know."""

    stage: str | None
    awaited: list[str]
    awaits_gm: bool


class MoveOption(Varying, kw_only=True):
    """A move that would be taken now, with what it costs and what may be chosen in it."""

    type: str
    actor: str | None = None


class Board(Varying):
    """What lies on the table, as far as the reader may see it."""


class LivePlay(ABC):
    """Its methods are given the game's own state and rules."""

    moves: ClassVar[tuple[type[Move], ...]]
    """What a character's player may send."""
    rulings: ClassVar[tuple[type[Action], ...]]
    """The actions that the GM may send as moves."""
    opening: ClassVar[type[Action]]
    played: ClassVar[tuple[type[Action], ...]]
    """The actions of a contest, from its `opening` on. Any other move only changes a sheet."""
    turning: ClassVar[tuple[type[Action], ...]]
    """Those after which a move that was meant for before is stale."""

    @abstractmethod
    def action_for(self, table: Table[Any, Any], move: Move) -> Action:
        """What the move is recorded as. Raises if this is not the moment for it."""

    @abstractmethod
    def due(self, state: Any, rules: Any) -> Action | None:
        """The step that comes next, if it needs nobody's choice."""

    @abstractmethod
    def course(self, state: Any) -> object:
        """How far a contest has come. Players can go on only while they know the true one."""

    @abstractmethod
    def publishes(self, state: Any) -> bool:
        """Whether a move may bring a publication."""

    @abstractmethod
    def awaiting(self, state: Any, rules: Any) -> Awaiting: ...

    @abstractmethod
    def contestants(self, state: Any) -> Collection[str]: ...

    @abstractmethod
    def options(self, table: Table[Any, Any], character: str) -> Iterator[MoveOption]: ...

    @abstractmethod
    def gm_options(self, state: Any) -> Iterator[MoveOption]: ...

    @abstractmethod
    def board(self, state: Any, rules: Any, eyes: Collection[str]) -> Board:
        """For someone who sees the books of those characters."""
