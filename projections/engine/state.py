"""The present state of a campaign, as far as every game shares it. It stays small."""

from collections.abc import Mapping
from functools import cache
from typing import Any, Generic, Protocol, Self, TypeVar, get_origin

from msgspec import Struct
from msgspec.structs import fields, replace

from domain.values import Json
from domain.wording import Terms

AccountKey = str | tuple[str, str, str | None]
"""An account's name; or, for one that is kept per subject, its name, subject and track."""

Fact = tuple[str, str, str]
"""Something learnt: about whom, what kind of thing, and which one where there are several."""


def parts(account: AccountKey) -> tuple[str, str | None, str | None]:
    return (account, None, None) if isinstance(account, str) else account


def account_fields(account: AccountKey) -> Json:
    """An account as the fields that name it in a document."""
    named = zip(("account", "subject", "track"), parts(account), strict=True)
    return {field: value for field, value in named if value is not None}


class Part(Struct, kw_only=True):
    """A mutable piece of state. Whatever its sets and dicts hold must be immutable.

    Every post copies those. What seldom changes is a Mapping or a frozenset, and is replaced.
    """

    def copy(self) -> Self:
        twin = replace(self)
        for field in _mutable_fields(type(self)):
            setattr(twin, field, getattr(self, field).copy())
        return twin


@cache
def _mutable_fields(kind: type[Part]) -> tuple[str, ...]:
    # Every accepted action copies the state, so the types are looked at only once.
    return tuple(field.name for field in fields(kind) if _is_mutable(field.type))


def _is_mutable(declared: Any) -> bool:
    kind: Any = get_origin(declared) or declared
    return isinstance(kind, type) and issubclass(kind, (dict, set, Part))


class Marked(Struct, frozen=True):
    """How a character holds a house mark."""

    region: str
    since: int  # the scene


class Written(Protocol):
    """What the sheets of every game say."""

    @property
    def name(self) -> str | None: ...

    @property
    def npc(self) -> bool: ...


class Holder(Part, kw_only=True):
    """A character with accounts."""

    id: str
    name: str
    sheet: Written
    balances: dict[AccountKey, int] = {}
    figures: Mapping[AccountKey, int] = {}  # the balances of the accounts on its sheet
    marks: Mapping[str, Marked] = {}
    fallen: bool = False
    role: str = "character"

    @property
    def status(self) -> str:
        return "fallen" if self.fallen else "active"

    @property
    def npc(self) -> bool:
        """Whether the GM plays it."""
        return self.sheet.npc

    def maximum(self, account: str) -> int:
        return self.figures["max_" + account]

    def figures_of(self, account: str) -> dict[str, int]:
        """By subject, in the order in which they came."""
        return {key[1]: held for key, held in self.figures.items() if key[0] == account}


H = TypeVar("H", bound=Holder)


class State(Part, Generic[H], kw_only=True):
    characters: dict[str, H] = {}
    npcs: dict[str, str] = {}
    # Replaced, never changed in place: each outcome keeps the one of its own time.
    partners: Mapping[str, str] = {}
    renamed: Mapping[tuple[str, str], str] = {}  # by `subject` or `region`, and id
    scene: int = 0
    ended: bool = False
    revealed: bool = False
    house_work: int = 0  # how far house rules have drawn on their reserve

    def copy(self) -> Self:
        twin = super().copy()
        twin.characters = {key: holder.copy() for key, holder in self.characters.items()}
        return twin

    def names(self) -> dict[str, str]:
        """The display names, which are public."""
        return self.npcs | {key: holder.name for key, holder in self.characters.items()}

    def terms(self) -> Terms:
        """What else has a display name. A region may share its id with a character."""
        return {}

    def name_of(self, role: str, key: str) -> str:
        """Of a `subject` or a `region`."""
        return self.characters[key].name if key in self.characters else self.npcs[key]

    def rename(self, role: str, key: str, name: str) -> None:
        self.renamed = {**self.renamed, (role, key): name}
        self._set_name(role, key, name)

    def _set_name(self, role: str, key: str, name: str) -> None:
        if holder := self.characters.get(key):
            sheet: Any = holder.sheet
            holder.name, holder.sheet = name, replace(sheet, name=name)
        else:
            self.npcs[key] = name

    def named_as(self, later: "State[Any]") -> Self:
        """With the names that were given since."""
        if later.renamed == self.renamed:
            return self
        twin = self.copy()
        for (role, key), name in later.renamed.items():
            if key in twin.ids(role):
                twin.rename(role, key, name)
        return twin

    def ids(self, role: str) -> list[str]:
        """Who could be named where an action asks for that role."""
        if role == "region":
            return []
        return [*self.characters, *(self.npcs if role == "subject" else ())]

    def teams_standing(self) -> list[tuple[str, ...]]:
        """Each team's ids, in the cast's order. One that the GM alone plays is left out."""
        teams: dict[str, list[H]] = {}
        for key, holder in self.characters.items():
            if not holder.fallen:
                teams.setdefault(min(key, self.partners.get(key, key)), []).append(holder)
        return [
            tuple(member.id for member in team)
            for team in teams.values()
            if not all(member.npc for member in team)
        ]
