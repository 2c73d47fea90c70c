"""What a game must offer to have battles played in the ledger, turn by turn."""

import re
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence, Set
from random import Random
from typing import Any, ClassVar

from msgspec.structs import replace

from domain.actions import Action
from domain.refusals import Refusal, RefusedError
from domain.values import Json, Value
from domain.wording import Caution, Words
from projections.engine.answers import CharacterView
from projections.engine.battle_log import BattleLog, Options
from projections.engine.offers import Repertoire

Knowledge = Mapping[str, CharacterView]
"""Each character as a viewer knows it."""


def blame(refusal: Refusal, plays: Sequence[Any]) -> tuple[str | None, Refusal]:
    """Whose of a turn's plays a refusal points to, and the refusal as it points into that hand."""
    if (place := re.match(r"/plays/(\d+)", refusal.pointer)) and int(place[1]) < len(plays):
        pointer = "/plays/0" + refusal.pointer[place.end() :]
        return plays[int(place[1])].actor, replace(refusal, pointer=pointer)
    return None, refusal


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

    def passes(self, *plays: Any) -> bool:
        try:
            self.check(plays)
        except RefusedError:
            return False
        return True

    @abstractmethod
    def check_hand(self, plays: Sequence[Any]) -> None:
        """What can be known of one character's plays for many turns, before any is played."""

    @abstractmethod
    def so_far(self) -> Action:
        """What would be reported of the turns up to now. Changes nothing."""

    @abstractmethod
    def standing_part(self, play: Any) -> Any | None:
        """What events have left of a sealed play: nothing, for instance, of a fallen fighter's."""

    @abstractmethod
    def obstacle(self, plays: Sequence[Any]) -> tuple[str, Refusal] | None:
        """Whose play keeps all that one team has sealed from being played now, and why."""

    @abstractmethod
    def due(self, sealed: Sequence[Any]) -> list[str]:
        """Those whose hands the next turn waits for, or once it is decided, the battle's end."""

    @abstractmethod
    def last_word(self, hand: Sequence[Any]) -> Value | None:
        """What of a character's waiting plays still counts if the battle is ended now."""

    @abstractmethod
    def hear(self, last_word: Any) -> None:
        """Plays that, with no new turn."""

    @abstractmethod
    def report_with(self, joining: Any) -> Action:
        """What would be reported if those joined now. Raises RefusedError if nobody can."""

    @abstractmethod
    def arrival(self, state: Any, rules: Any, joining: Any) -> Json:
        """All that the battle needs of the state, for those who join it."""

    @abstractmethod
    def join(self, arrival: Json) -> None: ...

    @property
    @abstractmethod
    def decided(self) -> bool: ...

    @abstractmethod
    def options(self, character: str, others: Sequence[Any], turn: int) -> Options:
        """What is open to a character now, beside what its partner has handed in."""

    @abstractmethod
    def repertoire(self, character: str, words: Words) -> Repertoire:
        """All that a character may choose from, for its own team and the GM to read."""

    @abstractmethod
    def vet(self, closing: Any) -> list[Caution]:
        """What a new closing states in vain. Raises RefusedError if that would cost something."""

    @abstractmethod
    def close(self, closing: Any, evidence: Json) -> Action: ...

    @abstractmethod
    def present(self) -> list[str]:
        """Those who are on the field, or have been."""

    @abstractmethod
    def involves(self, characters: Set[str]) -> bool: ...

    @abstractmethod
    def turns_seen(self, characters: Set[str]) -> tuple[int, int | None]:
        """The first turn that their teams were there for, and the last if all have fled."""

    @abstractmethod
    def team(self, character: str) -> set[str]: ...

    @abstractmethod
    def log(
        self, words: Words, eyes: Set[str] | None = None, known: Knowledge | None = None
    ) -> BattleLog:
        """The log: whole, or as the players of `eyes` may read it."""


class BattleSystem(ABC):
    opening_type: ClassVar[type[Value]]
    """It has `waive`, and `auto_play` for the service."""
    joining_type: ClassVar[type[Value]]
    """It has `waive`."""
    closing_type: ClassVar[type[Value]]
    """It has `on_conflict` for the service."""
    turn_type: ClassVar[type[Value]]
    """It has `plays`, each with an `actor`, and may state its number as `turn`."""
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
