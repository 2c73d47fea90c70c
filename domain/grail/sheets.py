"""The actions that set a war up: regions, NPCs, and the sheets of Masters and Servants."""

from typing import Annotated, Literal

from msgspec import Meta, field

from domain.actions import Action
from domain.grail.ranks import Level, Rank
from domain.values import (
    FEW,
    Count,
    Id,
    Maximum,
    Name,
    Points,
    RegionId,
    Text,
    Value,
    Word,
    Words,
    id_of,
    opening,
    ruled_by,
    shown_as,
    usually,
    vocabulary,
)

MasterId = Annotated[str, id_of("master")]
ServantId = Annotated[str, id_of("servant")]

STATS = ("strength", "endurance", "agility", "mana", "luck")
MASTER_STATS = ("combat", "magic", "luck", "conviction")

PhantasmId = Annotated[Id, shown_as("phantasm")]
Tags = Annotated[tuple[Annotated[Word, shown_as("tag")], ...], FEW]
Skill = Annotated[Word, vocabulary("skill")]
Stat = Annotated[Literal["strength", "endurance", "agility", "mana", "luck"], vocabulary("stat")]
Track = Annotated[
    Literal["encounter", "rumor", "combat", "lore", "workshop", "general"], vocabulary("track")
]
# The nth text is that of grade n, so a blank one holds its place.
Dossier = dict[Track, Annotated[tuple[Text, ...], Meta(max_length=20, extra={"graded": True})]]
Kind = Annotated[Literal["normal", "technique", "magic", "critical"], vocabulary("kind")]
Arm = Annotated[Literal["melee", "ranged", "armor", "magic_armor"], vocabulary("arm")]
Scale = Annotated[
    Literal["anti_unit", "anti_army", "anti_fortress", "anti_country", "anti_world"],
    vocabulary("scale"),
]
Form = Annotated[
    Literal["attack", "defense", "passive_attack", "passive_defense", "field", "army", "special"],
    vocabulary("form"),
]
BOUGHT: dict[str, tuple[str, ...]] = {
    "attack": ("hp_damage", "mana_damage"),
    "defense": ("hp_blocked", "mana_blocked"),
    "passive_attack": ("kind", "amount"),
    "passive_defense": ("kind", "amount", "hp_blocked"),
    "field": ("traits",),
    "army": ("units",),
    "special": (),
}
"""What a Phantasm of each form is built from."""
MasterStat = Annotated[Count, usually("masters.stat")]


class AddRegion(Action, frozen=True, tag="add_region"):
    """A place on the map. `adjacent` names earlier regions, and holds both ways."""

    id: Id
    name: Name | None = None
    adjacent: Annotated[tuple[RegionId, ...], FEW] = ()
    tags: Tags = ()
    exposure: Annotated[Literal["normal", "secluded", "none"], vocabulary("exposure")] = "normal"
    notes: Text | None = None


class AddNpc(Action, frozen=True, tag="add_npc"):
    """Someone who appears only as a subject or a companion."""

    id: Id
    name: Name | None = None


class Sheet(Action, frozen=True, kw_only=True):
    """What the sheets of Masters and Servants share."""

    id: Id
    name: Name | None = None
    max_hp: Maximum | None = None
    max_mana: Points | None = None
    appearance: Text | None = None
    secret: Text | None = None
    mission: Text | None = None
    dossier: Dossier = {}
    npc: bool = False


class MasterStats(Value, frozen=True):
    """A Master's four stats. One that is left out comes from the rule set."""

    combat: MasterStat | None = None
    magic: MasterStat | None = None
    luck: MasterStat | None = None
    conviction: MasterStat | None = None


class AddMaster(Sheet, frozen=True, tag="add_master"):
    """A Master's sheet. What it leaves out comes from the rule set."""

    stats: Annotated[
        MasterStats, vocabulary("master_stat"), ruled_by("masters.stat", "masters.stat_limit")
    ] = MasterStats()
    backgrounds: Annotated[tuple[Annotated[Word, vocabulary("background")], ...], FEW] = ()
    groups: Words = ()
    strategies: Annotated[dict[Id, Level], FEW] = {}


class Stats(Value, frozen=True):
    """A Servant's five stats, each a rank. The sixth follows from its best Phantasm."""

    strength: Rank
    endurance: Rank
    agility: Rank
    mana: Rank
    luck: Rank
    phantasm: Rank | None = None


class Arms(Value, frozen=True):
    """What a Servant fights with. Without a weapon it is unarmed."""

    main: Arm | None = None
    secondary: Arm | None = None


class Trait(Value, frozen=True):
    """One thing that a field does. A `boost` raises an attack of that `kind` unless it says so."""

    trait: Annotated[Literal["attack", "defense", "boost", "phantasm_defense"], vocabulary("trait")]
    rank: Level
    kind: Annotated[Word, vocabulary("kind")] | None = None
    boost: (
        Annotated[
            Literal["attack", "defense", "hp", "stat", "skill"],
            vocabulary("boost"),
            opening({"stat": ("stat",), "skill": ("skill",)}),
        ]
        | None
    ) = None
    stat: Stat | None = None
    skill: Skill | None = None


class Ability(Value, frozen=True):
    """A special ability. Unless it raises a `stat` or gives `extra_hp`, the GM plays it."""

    rank: Level
    name: Name | None = None
    always_on: bool = False
    cost: Count | None = None
    stat: Stat | None = None
    extra_hp: bool = False


class Unit(Value, frozen=True):
    """One kind of an army's units, in unit points."""

    hp_damage: Count = 0
    mana_damage: Count = 0
    hp: Count = 0


class Phantasm(Value, frozen=True):
    """A Noble Phantasm: its public title, its secret true name, and its build."""

    id: Id
    title: Name
    true_name: Name
    form: Annotated[Form, opening(BOUGHT)]
    rank: Rank
    scale: Scale | None = None
    effect: Text | None = None
    hp_damage: Count = 0
    mana_damage: Count = 0
    hp_blocked: Count = 0
    mana_blocked: Count = 0
    kind: Kind | None = None
    amount: Count = 0
    traits: Annotated[tuple[Trait, ...], FEW] = ()
    units: Annotated[tuple[Unit, ...], FEW] = ()
    abilities: Annotated[tuple[Ability, ...], FEW] = ()
    needs_weapon: bool = False

    @property
    def is_passive(self) -> bool:
        if self.form == "special" and self.abilities:
            return all(ability.always_on for ability in self.abilities)
        return self.form in ("passive_attack", "passive_defense")


class AddServant(Sheet, frozen=True, tag="add_servant"):
    """A Servant's sheet. Naming a `master` forms their contract, at no cost."""

    class_: Annotated[Word, vocabulary("class")] = field(name="class")
    true_name: Name
    stats: Annotated[
        Stats, vocabulary("stat"), ruled_by("servants.stat_points", "servants.plus_price")
    ]
    master: MasterId | None = None
    aliases: Annotated[tuple[Name, ...], FEW] = ()
    keywords: Annotated[tuple[Name, ...], FEW] = ()
    skills: Annotated[
        dict[Skill, Rank], FEW, ruled_by("servants.skill_count", "servants.skill_points")
    ] = {}
    phantasms: Annotated[tuple[Phantasm, ...], FEW, ruled_by("builds.count", "builds.points")] = ()
    arms: Arms = Arms()
    lineage: Annotated[Word, vocabulary("lineage")] | None = None
    origin: Annotated[Word, vocabulary("origin")] | None = None
    deified: bool = False
    alignment: Annotated[Word, vocabulary("alignment")] | None = None
    gender: Word | None = None
    gender_differs: bool | None = None
    height: Word | Count | None = None
    weight: Word | Count | None = None
    workshop: RegionId | None = None
    upkeep: Points | None = None

    def phantasm(self, wanted: str) -> Phantasm | None:
        return next((phantasm for phantasm in self.phantasms if phantasm.id == wanted), None)
