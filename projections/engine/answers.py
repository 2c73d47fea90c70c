"""The answers that a game gives. Each game adds its own fields to those that vary."""

from msgspec import Struct

from domain.answers import Answer, Varying
from domain.values import Json


class SceneView(Varying):
    """The present scene."""

    number: int


class Standing(Varying, kw_only=True):
    """A character's balances. Of another team's, a player sees only the name and the status."""

    name: str
    status: str
    accounts: dict[str, int] | None = None
    marks: dict[str, str] | None = None


class CharacterView(Varying, kw_only=True):
    """A character's sheet as it is today, and its standing, as far as the reader may know them."""

    id: str
    name: str
    status: str | None = None
    role: str | None = None


class RegionView(Answer, kw_only=True):
    """A place on the map. Its tags, exposure and notes are the GM's secrets."""

    id: str
    name: str | None = None
    adjacent: list[str]
    tags: tuple[str, ...] = ()
    exposure: str = "normal"
    notes: str | None = None


class Encounter(Answer):
    """Where more than one team is, and so a battle may follow."""

    region: str
    characters: list[str]
    stances: dict[str, str] | None = None
    sides: list[Json] | None = None


class GradedDossier(Struct, frozen=True):
    """What each grade that a team has reached opened, in words, and the fields known besides."""

    grades: list[list[str]]
    besides: Json


class Findings(Struct, frozen=True):
    """What the GM should know of a drafted scene, in a game that has a map."""

    away: list[str] | None = None
    encounters: list[Encounter] | None = None
