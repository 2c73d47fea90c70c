"""What a war remembers from one action to the next."""

from collections.abc import Mapping

from msgspec import field
from msgspec.structs import replace

from domain.grail import ranks
from domain.grail.actions import Phase
from domain.grail.rules import GrailRules
from domain.grail.sheets import AddMaster, AddRegion, AddServant
from domain.wording import Terms
from projections.engine.accounts import Account
from projections.engine.book import Book
from projections.engine.cast import Mention
from projections.engine.mechanics import Drafting, Mechanic
from projections.engine.state import AccountKey, Fact, Holder, Part, State

Tallied = str | tuple[str, ...]


class Character(Holder, kw_only=True):
    sheet: AddMaster | AddServant
    is_servant: bool
    sanctions: int = 0
    sanctioned_in: int = 0  # the scene of the last one
    fitted: Mapping[tuple[str, str], int] = {}  # what each item has added to each maximum
    written: Mapping[AccountKey, int] = {}  # how much of each figure is the sheet's own
    known: frozenset[Fact] = frozenset()
    # Whatever is counted for the whole war and is no balance, such as a skill's uses.
    counts: Mapping[Tallied, int] = {}
    retreat_ends: int | None = None

    @property
    def servant_sheet(self) -> AddServant:
        assert isinstance(self.sheet, AddServant)
        return self.sheet

    @property
    def stats(self) -> dict[str, str]:
        """A Servant's, as upgrades and grafts have left them."""
        return self._ranks("stats", "stat_pluses")

    @property
    def skills(self) -> dict[str, str]:
        return self._ranks("skills", "skill_pluses")

    @property
    def strategies(self) -> dict[str, int]:
        return {name: rank for name, rank in self.figures_of("strategies").items() if rank}

    def _ranks(self, letters: str, pluses: str) -> dict[str, str]:
        return {
            name: ranks.from_figures(number, self.figures.get((pluses, name, None), 0))
            for name, number in self.figures_of(letters).items()
            if number
        }

    def skill(self, skill: str, rules: GrailRules) -> int:
        """The count of a skill's rank, or 0 without it."""
        number = self.figures.get(("skills", skill, None), 0)
        return rules.ranks.ex_skill if number > ranks.TOP else number

    def mentions(self) -> set[Mention]:
        return {(self.id, role) for role in (self.role, "character", "subject")}

    def counted(self, what: Tallied) -> int:
        return self.counts.get(what, 0)

    def count(self, what: Tallied, more: int = 1) -> int:
        self.counts = {**self.counts, what: self.counted(what) + more}
        return self.counts[what]

    def owned(self, item: str) -> int:
        return self.balances.get(("items", item, None), 0)

    def items(self) -> dict[str, int]:
        return {
            account[1]: held
            for account, held in self.balances.items()
            if account[0] == "items" and held
        }

    def knows_name(self, subject: str) -> bool:
        return (subject, "true_name", "") in self.known


class Scene(Part, kw_only=True):
    """What is forgotten when the scene ends."""

    phase: Phase = "day"
    at: dict[str, str] = {}
    acted: set[str] = set()
    away: set[str] = set()
    rested: set[str] = set()
    dissolved: set[str] = set()
    assault: set[str] = set()
    dodged: dict[tuple[str, str], int] = {}  # by character and skill
    guesses: dict[tuple[str, str, str], int] = {}
    used_items: dict[str, tuple[str, ...]] = {}


class War(State[Character], kw_only=True):
    day: int = 0
    now: Scene = field(default_factory=Scene)
    last_at: dict[str, str] = {}
    regions: dict[str, AddRegion] = {}
    adjacent: dict[str, frozenset[str]] = {}
    workshops: dict[str, tuple[str, ...]] = {}
    feedings: int = 0
    # For each region: how many battles were noticed there, and what each lost in the last.
    battles: dict[str, tuple[int, dict[str, int]]] = {}
    bound_until: dict[frozenset[str], int] = {}
    public: set[Fact] = set()
    nameable: frozenset[Mention] = frozenset()  # what any action may mention with no closer look

    @property
    def clock(self) -> int:
        """Half days since the war began."""
        return self.day * 2 + (self.now.phase == "night")

    def names(self) -> dict[str, str]:
        return {key: region.name or key for key, region in self.regions.items()} | super().names()

    def terms(self) -> Terms:
        return {("region", key): region.name or key for key, region in self.regions.items()}

    def name_of(self, role: str, key: str) -> str:
        return (self.regions[key].name or key) if role == "region" else super().name_of(role, key)

    def _set_name(self, role: str, key: str, name: str) -> None:
        if role == "region":
            self.regions[key] = replace(self.regions[key], name=name)
        else:
            super()._set_name(role, key, name)

    def ids(self, role: str) -> list[str]:
        if role == "region":
            return list(self.regions)
        if role in ("master", "servant"):
            return [key for key, character in self.characters.items() if character.role == role]
        return super().ids(role)

    def partner(self, character: Character) -> Character | None:
        partner = self.partners.get(character.id)
        return self.characters[partner] if partner else None

    def team(self, character: Character) -> tuple[Character, ...]:
        partner = self.partners.get(character.id)
        return (character, self.characters[partner]) if partner else (character,)

    def on_team(self, character: Character, other: str) -> bool:
        return other == character.id or other == self.partners.get(character.id)

    def master_of(self, character: Character) -> Character | None:
        """The team's Master, which may be the character itself."""
        return self.partner(character) if character.is_servant else character

    def servant_of(self, character: Character) -> Character | None:
        return character if character.is_servant else self.partner(character)

    def active_servants(self) -> list[Character]:
        return [c for c in self.characters.values() if c.is_servant and not c.fallen]


WarBook = Book[War, GrailRules]
WarAccount = Account[War, GrailRules, Character]
WarMechanic = Mechanic[War, GrailRules]
WarDraft = Drafting[War, GrailRules]
