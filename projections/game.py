"""What a game must offer. Nothing outside a game's own packages knows more of it than this."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from random import Random
from typing import Any, ClassVar, Generic, Protocol, TypeVar

from msgspec import Struct, to_builtins

from domain.actions import Action, EndCampaign
from domain.bills import Bill
from domain.refusals import Refusal
from domain.rules import RuleSet
from domain.values import Json
from domain.wording import Words
from projections.arena import Arena
from projections.book import Book, R, S
from projections.state import Account, Fact

Seen = TypeVar("Seen", covariant=True)
Rule = Callable[[Any, Any], object]


class Play(Struct, frozen=True, kw_only=True):
    """How one type of action is played: every check, and then each effect in order.

    All are called with the book and the action, or with what `read` makes of the action.
    """

    read: Rule | None = None
    checks: tuple[Rule, ...] = ()
    effects: tuple[Rule, ...] = ()


def end_campaign(book: Book[Any, Any], action: EndCampaign) -> None:
    book.state.ended, book.state.revealed = True, action.reveal


def only(value: Struct, *fields: str) -> Json:
    """Those fields of an action or a sheet, and its type."""
    return {key: held for key, held in to_builtins(value).items() if key in fields or key == "type"}


class Rehearsal(Protocol[Seen]):
    """Where declared actions are tried out, with nothing stored."""

    @property
    def state(self) -> Seen: ...

    def passes(self, action: Action) -> bool: ...

    def attempt(self, action: Action) -> None:
        """Adds the action to the draft, or to the list of what the rules would refuse."""

    def set_aside(self, action: Action, *refusals: Refusal) -> None: ...


class Game(ABC, Generic[S, R]):
    name: ClassVar[str]
    rules_type: ClassVar[type[RuleSet]]
    plays: ClassVar[Mapping[type[Action], Play]]
    usual_rules: ClassVar[str]
    sheets: ClassVar[tuple[type[Action], ...]]
    accounts: ClassVar[Mapping[str, tuple[str, ...]]]
    """Each account's name, and which of `subject` and `track` it is kept by."""
    learnt: ClassVar[tuple[str, ...]] = ()
    """The accounts that stand for knowledge, which a correction cannot really take back."""
    circumstances: ClassVar[tuple[str, ...]]
    """The fields of a standing that are neither balances, conditions nor of the sheet."""

    personal: ClassVar[tuple[str, ...]] = ()
    """The fields of a sheet that even a partner may not see."""
    declarable: ClassVar[Mapping[type[Action], tuple[str, ...]]] = {}
    """What a player may declare, each with the fields that are the GM's to decide."""
    charted: ClassVar[tuple[str, ...]]
    """The accounts that are worth a chart."""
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
    def draw(self, action: Action, rules: R, random: Callable[[], Random]) -> Action:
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

    def subject(self, state: S, rules: R, account: str, written: str) -> str:
        """The subject of an account that someone asks about. Raises NotFoundError."""
        return written

    @abstractmethod
    def bill(self, sheet: Any, rules: R) -> Bill:
        """The price and the faults of one of its `sheets`."""

    def arena(self, rules: R) -> Arena | None:
        """How battles are played turn by turn, if they are."""
        return None

    def warnings(self, state: S, rules: R, words: Words) -> list[str]:
        """What the GM should keep an eye on."""
        return []

    def tracks(self, rules: R) -> tuple[str, ...]:
        return ()

    def resting_value(self, rules: R, account: Account) -> tuple[int, str] | None:
        """What an account counts as before its first posting, if not 0, and by which rule."""
        return None

    def conditions(self, state: S, character: str) -> Mapping[str, object]:
        """What a difference compares besides balances."""
        return {"status": state.characters[character].status}

    def knowledge(self, state: S, character: str) -> Iterable[Fact]:
        """What a character has learnt of others, and could not be made to forget."""
        return ()

    # What players see.

    @abstractmethod
    def witnessed(self, action: Action, team: Set[str]) -> Json | None:
        """As much of one of this game's actions as that team may see."""

    @abstractmethod
    def dossier(self, state: S, rules: R, character: str, observers: Sequence[str]) -> Json:
        """What the observers know of the sheet of a character outside their team."""

    @abstractmethod
    def as_known(self, state: S, team: Set[str]) -> S:
        """A copy of the state in which no check can depend on what the team does not know."""

    def setting(self, state: S, *, secrets: bool) -> Json:
        """What there is besides characters, such as a map."""
        return {}

    # Sealed orders.

    def actors(self, action: Action) -> tuple[str, ...]:
        """Who may declare this action."""
        return (getattr(action, "actor", ""),)

    def overrider(self, action: Action) -> str | None:
        """Who may, by this action, rewrite its partner's orders for the scene."""
        return None

    def resolve(
        self, stage: Rehearsal[S], rules: R, declared: Sequence[Action], words: Words
    ) -> Json:
        """Drafts a scene's actions on the stage. Returns what else the GM should know."""
        for action in declared:
            stage.attempt(action)
        return {}


AnyGame = Game[Any, Any]
