"""What a game must offer to have battles played in the ledger, turn by turn."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence, Set
from random import Random
from typing import Any, ClassVar

from domain.actions import Action
from domain.values import Json, Value
from domain.wording import Words
from projections.engine.answers import CharacterView
from projections.engine.battle_log import BattleLog, Options

Knowledge = Mapping[str, CharacterView]
"""Each character as a viewer knows it."""


class Calculator(ABC):
    """A battle, worked out anew from its lineup and its turns whenever it is needed."""

    @abstractmethod
    def complete(self, turn: Any, random: Random) -> Value:
        """A new turn with its rolls made. Raises RefusedError for what would come to nothing."""

    @abstractmethod
    def play(self, turn: Any) -> None:
        """Raises RefusedError, after which this calculator is of no more use."""

    @abstractmethod
    def check(self, plays: Sequence[Any]) -> None:
        """Whether one team's plays could be played now. Changes nothing."""

    @abstractmethod
    def check_hand(self, plays: Sequence[Any]) -> None:
        """What can be known of one character's plays for many turns, before any is played."""

    @abstractmethod
    def so_far(self) -> Action:
        """What would be reported of the turns up to now. Changes nothing."""

    @abstractmethod
    def may_play(self, play: Any) -> bool:
        """False for a sealed play that events have overtaken, such as a fallen fighter's."""

    @abstractmethod
    def options(self, character: str, others: Sequence[Any], turn: int) -> Options:
        """What is open to a character now, beside what its partner has handed in."""

    @abstractmethod
    def close(self, closing: Any, evidence: Json) -> Action: ...

    @abstractmethod
    def present(self) -> list[str]:
        """Those who are on the field, or have fallen there."""

    @abstractmethod
    def involves(self, characters: Set[str]) -> bool: ...

    @abstractmethod
    def team(self, character: str) -> set[str]: ...

    @abstractmethod
    def log(
        self, words: Words, eyes: Set[str] | None = None, known: Knowledge | None = None
    ) -> BattleLog:
        """The log: whole, or as the players of `eyes` may read it."""


class BattleSystem(ABC):
    opening_type: ClassVar[type[Value]]
    closing_type: ClassVar[type[Value]]
    turn_type: ClassVar[type[Value]]
    """It has `plays`, each with an `actor`."""
    play_type: ClassVar[type[Value]]
    sealed: ClassVar[bool]
    """Whether players hand in their own plays."""

    @abstractmethod
    def first_report(self, opening: Any) -> Action:
        """What would be reported of a battle in which nothing has happened yet."""

    @abstractmethod
    def lineup(self, state: Any, rules: Any, opening: Any) -> Json:
        """All that the battle needs of the state."""

    @abstractmethod
    def calculator(self, lineup: Json, rules: Any) -> Calculator: ...
