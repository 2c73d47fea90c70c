"""What a game must offer. Nothing outside a game's own packages knows more of it than this."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence, Set
from random import Random
from typing import Any, ClassVar, Generic, NamedTuple, get_args

from domain.actions import Action
from domain.bills import Bill
from domain.rules.rule_set import RuleSet
from domain.values import Json
from domain.wording import Caution, Words
from projections.engine import telling
from projections.engine.accounts import AnyAccount, SheetAccount, Table
from projections.engine.answers import (
    CharacterView,
    Findings,
    GradedDossier,
    RegionView,
    SceneView,
    Standing,
)
from projections.engine.book import Book, Bound, R, S
from projections.engine.calculator import BattleSystem
from projections.engine.house import holdings
from projections.engine.house.facts import Host
from projections.engine.live import LivePlay
from projections.engine.mechanics import Drafting, Mechanic, Procedure, one_by_one
from projections.engine.ordering import Offering
from projections.engine.outcome import Outcome
from projections.engine.posted import SheetReader
from projections.engine.state import AccountKey, Fact, parts
from projections.engine.telling import Chapter, Telling


class Offered(NamedTuple):
    """Keywords of a vocabulary, or None for all of them."""

    values: Collection[str] | None
    vocabulary: str


class Game(ABC, Generic[S, R]):
    name: ClassVar[str]
    rules_type: ClassVar[type[RuleSet]]
    usual_rules: ClassVar[str]
    character_type: ClassVar[type[CharacterView]]
    """It has a field for all that `standing`, `sheet` and `dossier` give."""
    sheets: ClassVar[tuple[type[Action], ...]]
    host: ClassVar[Host[Any, Any]]
    """What it offers to house rules."""
    offering: ClassVar[Offering[Any, Any]]
    """What it offers to a player who writes orders."""
    circumstances: ClassVar[tuple[str, ...]]
    """The fields of a standing that are neither balances, conditions nor of the sheet."""

    sheet_reader: ClassVar[SheetReader | None] = None
    """How it reads a sheet as players post it, if it can."""
    live_play: ClassVar[LivePlay | None] = None
    """What players record by themselves, in a game that is played in the open."""
    personal: ClassVar[tuple[str, ...]] = ()
    """The fields of a sheet that even a partner may not see."""
    milestones: ClassVar[frozenset[str]] = frozenset()
    """The types of action and the codes of notice that the ending recalls."""
    interim: ClassVar[frozenset[str]] = frozenset()
    """The types of action that a later one tells again, so that reports leave them out."""
    first_columns: ClassVar[tuple[str, ...]] = ()
    """The fields of a standing that come before any account's in a table."""

    def __init__(self, mechanics: Iterable[Mechanic[S, R]], accounts: Sequence[AnyAccount]) -> None:
        self.procedures = {p.kind: p for mechanic in mechanics for p in mechanic.procedures}
        self.action_types = {str(kind.__struct_config__.tag): kind for kind in self.procedures}
        self.declarable = {k: p.gm_decides for k, p in self.procedures.items() if p.declarable}
        self.examples = [procedure.example for procedure in self.procedures.values()]
        self.balances = {account.name: account for account in accounts if not account.on_sheet}
        maxima = (
            SheetAccount[S, R, Any](f"max_{a.name}", role=a.role) for a in accounts if a.has_maximum
        )
        self.accounts: dict[str, AnyAccount] = {a.name: a for a in (*accounts, *maxima)}
        tables = [
            tuple(field for a in accounts if a.table == table for field in (a.name, *a.beside))
            for table in get_args(Table)
        ]
        self.columns = tuple(filter(None, (self.first_columns + tables[0], *tables[1:])))
        self.column_fields = {field for group in self.columns for field in group}

    def accounts_under(self, rules: R) -> dict[str, AnyAccount]:
        """Its own, and those of the house."""
        return self.accounts | holdings.accounts(rules) | holdings.mark_account(rules)

    def columns_under(self, rules: R) -> tuple[tuple[str, ...], ...]:
        house = (*rules.accounts, *holdings.mark_account(rules))
        return (*self.columns, house) if house else self.columns

    @abstractmethod
    def new_state(self) -> S: ...

    @abstractmethod
    def admit(self, book: Book[S, R], action: Action, procedure: Procedure) -> None:
        """The checks of every action: that its ids name the right things at the right time."""

    def draw(self, action: Action, rules: R, random: Callable[[], Random]) -> Action:
        """The action with every draw or roll that it leaves open filled in."""
        draw = self.procedures[type(action)].draw
        drawn: Action = draw(action, rules, random) if draw else action
        return drawn

    def follow_rules(self, book: Book[S, R]) -> None:
        """Brings what lasts, such as an item's bonus, in line with rules that have just changed."""

    @abstractmethod
    def scene(self, state: S) -> SceneView:
        """The present scene, as the state document shows it."""

    @abstractmethod
    def standing(self, state: S, character: str) -> Standing:
        """A character's entry in the GM's state document."""

    @abstractmethod
    def sheet(self, state: S, rules: R, character: str) -> Json:
        """A character's whole sheet, with its upgrades and items."""

    @abstractmethod
    def bill(self, sheet: Any, rules: R) -> Bill:
        """The price and the faults of one of its `sheets`."""

    def options(self, state: S, rules: R, action: Json, field: str) -> Offered | None:
        """For a field that follows others, of an action that is being written. None if it is typed.

        It may tell of the actor's sheet.
        """
        account = self.accounts_under(rules).get(action.get("account", ""))
        if account and field == "track":
            return Offered(account.tracks(rules), "track")
        if account and account.per == "subject":
            return Offered(state.ids("subject"), "subject")
        return Offered(None, account.per) if account and account.per else Offered((), "")

    def battle_system(self, rules: R) -> BattleSystem | None:
        """How battles are played turn by turn, if they are."""
        return None

    def warnings(self, state: S, rules: R, words: Words) -> list[str]:
        """What the GM should keep an eye on."""
        return []

    def resting_value(self, rules: R, key: AccountKey) -> Bound | None:
        account = self.accounts.get(parts(key)[0])
        return account.resting_value(rules) if account else None

    def conditions(self, state: S, character: str) -> Mapping[str, int | str | None]:
        """What a difference compares besides balances."""
        return {"status": state.characters[character].status}

    def knowledge(self, state: S, character: str) -> Iterable[Fact]:
        """What a character has learnt of others, and could not be made to forget."""
        return ()

    # What players see.

    @abstractmethod
    def dossier(self, state: S, rules: R, character: str, observers: Sequence[str]) -> Json:
        """What the observers know of the sheet of a character outside their team."""

    def graded_dossier(
        self, state: S, rules: R, character: str, observers: Sequence[str], words: Words
    ) -> GradedDossier:
        """The same and no more, by the grade of intel that opened it, in a game that has those."""
        return GradedDossier([], self.dossier(state, rules, character, observers))

    @abstractmethod
    def as_known(self, state: S, team: Set[str]) -> S:
        """A copy of the state in which no check can depend on what the team does not know."""

    def regions(self, state: S, *, secrets: bool) -> list[RegionView] | None:
        """The map, in a game that has one."""
        return None

    def ready_map(self, words: Words) -> list[Action]:
        """The actions that lay out a map for a table that has none of its own."""
        return []

    def calendar(self, starts: Sequence[Action]) -> list[SceneView]:
        """The scenes that those actions started, as their headings name them."""
        return [SceneView(number) for number in range(1, len(starts) + 1)]

    def tell(self, action: Json, notices: Mapping[str, Json], words: Words) -> Telling:
        """In sentences, from as much of the action as its reader saw."""
        return telling.tell(action, notices, words)

    @abstractmethod
    def ending(self, state: S, outcomes: Sequence[Outcome], words: Words) -> list[Chapter]:
        """Who everyone was, and what they did to each other. It holds every secret."""

    # Sealed orders.

    def overrider(self, action: Action) -> str | None:
        """Who may, by this action, rewrite its partner's orders for the scene."""
        return None

    def idle_order(self, character: str) -> Action | None:
        """What a character does with a scene for which it has no orders."""
        return None

    def next_scene(self, state: S) -> Json:
        """The fields of the next `start_scene`, unless the GM says otherwise."""
        return {}

    def before_next_scene(self, state: S) -> Iterator[Caution]:
        """What the GM should know before going on."""
        return iter(())

    def review(self, book: Book[S, R]) -> None:
        """Warns the GM of what an action that had notices has led to."""

    def resolve(self, draft: Drafting[S, R]) -> Findings:
        """Drafts a scene's actions from its orders. Returns what else the GM should know."""
        one_by_one(draft, draft.orders)
        return Findings()


AnyGame = Game[Any, Any]
