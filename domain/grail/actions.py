"""What characters do in a war."""

from typing import Annotated, Literal

from domain.actions import Action, StartScene
from domain.grail.sheets import MasterId, PhantasmId, ServantId, Skill
from domain.values import (
    FEW,
    Amount,
    CharacterId,
    Id,
    Maximum,
    Name,
    Points,
    Positive,
    RegionId,
    SubjectId,
    Value,
    Word,
    following,
    shown_as,
    vocabulary,
)

Phase = Annotated[Literal["day", "night"], vocabulary("phase")]
Method = Annotated[
    Literal["direct", "search", "residue", "pursuit", "clairvoyance", "crystal_ball"],
    vocabulary("method"),
]
Activity = Annotated[
    Literal["study", "work", "chores", "outing", "romance", "mission"], vocabulary("activity")
]
Reward = Annotated[Literal["experience", "rumor", "lore", "item"], vocabulary("reward")]
SpellKind = Annotated[
    Literal[
        "summon",
        "retreat",
        "assault",
        "empower",
        "guard",
        "restore",
        "force_attack",
        "absolute_defense",
        "bind",
        "override",
        "max_damage",
    ],
    vocabulary("spell"),
]
Upgrade = Annotated[
    Literal[
        "luck",
        "conviction",
        "new_strategy",
        "strategy_rank",
        "hp",
        "mana",
        "combat",
        "magic",
        "specialize",
        "card_damage",
        "stat_rank",
        "stat_plus",
        "skill_rank",
    ],
    vocabulary("upgrade"),
]
MeritUse = Annotated[
    Literal["plus", "restore_luck", "restore_conviction", "restore_stat", "luck", "master_strike"],
    vocabulary("use"),
]
UPGRADES = {
    "master": (
        *("luck", "conviction", "combat", "magic", "hp", "mana"),
        *("new_strategy", "strategy_rank", "specialize"),
    ),
    "servant": ("hp", "mana", "card_damage", "stat_rank", "stat_plus", "skill_rank"),
}
"""Those that each role's sheet has a place for."""

UpgradeTarget = Annotated[
    Id, shown_as("stat", "skill", "card", "account"), following("actor", "upgrade")
]
Item = Annotated[Word, vocabulary("item")]
Characters = Annotated[tuple[CharacterId, ...], FEW]
Subjects = Annotated[tuple[SubjectId, ...], FEW]


class SkillUse(Value, frozen=True):
    """A use of a skill that counts beyond one battle.

    Self-Modification takes the stat or skill `choice` from the felled `target`, perhaps in place of
    the skill `drop`; without a target it raises that stat. Clairvoyance shoots at `target`.
    """

    actor: ServantId
    skill: Skill
    choice: Annotated[Word, vocabulary("choice"), shown_as("choice", "stat", "skill")] | None = None
    target: CharacterId | None = None
    drop: Skill | None = None


SkillUses = Annotated[tuple[SkillUse, ...], FEW]


class StartWarScene(StartScene, frozen=True, tag="start_scene"):
    """Ends the scene before, with its upkeep, and starts a day or a night."""

    phase: Phase


class MainAction(Action, frozen=True):
    """What a character does with its scene. It has one."""


class Sighting(Value, frozen=True):
    """Someone whom a Servant senses, and where."""

    character: SubjectId
    region: RegionId


class Scout(MainAction, frozen=True, tag="scout"):
    """A main action: looking for others in a region. The GM says who is `found` or `sensed`."""

    actor: CharacterId
    region: RegionId
    method: Method = "direct"
    found: Subjects = ()
    skill_uses: SkillUses = ()
    sensed: Annotated[tuple[Sighting, ...], FEW] | None = None


class CommandSpell(Action, frozen=True, tag="command_spell"):
    """A command spell outside battle. `trust_to` is for `bind`."""

    actor: MasterId
    kind: SpellKind
    trust_to: Annotated[Literal["max", "min"], vocabulary("trust_to")] | None = None


class Award(Value, frozen=True):
    """What the GM awards for a mission."""

    experience: Points = 0
    funds: Points = 0
    merit: Points = 0
    item: Item | None = None


class DailyLife(MainAction, frozen=True, tag="daily_life"):
    """A main action that restores secrecy. A reward that is not asked for is not given."""

    actor: CharacterId
    activity: Activity
    region: RegionId | None = None
    reward: Reward | None = None
    subject: SubjectId | None = None
    item: Item | None = None
    companions: Subjects = ()
    trust_change: Amount = 0
    restore: Annotated[Literal["luck", "conviction"], vocabulary("account")] | None = None
    award: Annotated[Award, vocabulary("award")] | None = None


class Rest(MainAction, frozen=True, tag="rest"):
    """A main action that heals HP and mana."""

    actor: CharacterId
    region: RegionId | None = None


class Feed(MainAction, frozen=True, tag="feed"):
    """A main action: a Servant preys on people. The GM states the mana gained."""

    actor: ServantId
    region: RegionId
    victims: Positive
    mana_gained: Points = 0


class DissolveContract(MainAction, frozen=True, tag="dissolve_contract"):
    """A main action by which either partner ends the contract."""

    actor: CharacterId
    region: RegionId | None = None


class FormContract(MainAction, frozen=True, tag="form_contract"):
    """The main action of a free Master and a free Servant, who become a team."""

    master: MasterId
    servant: ServantId
    region: RegionId | None = None

    @property
    def actors(self) -> tuple[str, ...]:
        return (self.master, self.servant)


class HearRumor(Action, frozen=True, tag="hear_rumor"):
    """Hearsay about someone. `source` says who told it."""

    actor: CharacterId
    subject: SubjectId
    source: Name | None = None


class Guess(Action, frozen=True, kw_only=True):
    actor: CharacterId
    subject: ServantId
    guess: Name
    correct: bool | None = None
    skill_uses: SkillUses = ()


class GuessName(Guess, frozen=True, tag="guess_name"):
    """A guess at a Servant's True Name. `correct` is the GM's verdict, instead of matching."""


class GuessKeyword(Guess, frozen=True, tag="guess_keyword"):
    """A guess at one of a Servant's keywords. `correct` is the GM's verdict."""


class RevealName(Action, frozen=True, tag="reveal_name"):
    """A Servant tells its True Name to an opposing Servant's team."""

    actor: ServantId
    to: ServantId


class UsePhantasm(Action, frozen=True, tag="use_phantasm"):
    """A Noble Phantasm used in a drama scene, for all to see."""

    actor: ServantId
    phantasm: PhantasmId


class SpendExperience(Action, frozen=True, tag="spend_experience"):
    """Buys an upgrade. `target` is the stat, skill, strategy or card that it is for."""

    actor: CharacterId
    upgrade: Upgrade
    target: UpgradeTarget | None = None


class SpendMerit(Action, frozen=True, tag="spend_merit"):
    """Pays merit. For `restore_stat`, `target` chooses between two lowered stats."""

    actor: CharacterId
    use: MeritUse
    target: Annotated[Literal["combat", "magic"], vocabulary("account")] | None = None


class BuyItem(Action, frozen=True, tag="buy_item"):
    """A Master buys a mystic code. `funds` is the part of the price not paid in merit."""

    actor: MasterId
    item: Item
    funds: Points = 0


class SellItem(Action, frozen=True, tag="sell_item"):
    """Sells a mystic code for funds."""

    actor: CharacterId
    item: Item


class UseItem(Action, frozen=True, tag="use_item"):
    """Uses up a consumable on the team's Servant."""

    actor: CharacterId
    item: Item


class Give(Action, frozen=True, tag="give"):
    """Hands over funds or mystic codes of the actor's own. Those for a Servant go to its Master."""

    actor: CharacterId
    to: CharacterId
    account: Annotated[Literal["funds", "items"], vocabulary("account")]
    amount: Maximum
    item: Item | None = None

    by_hand = True

    @property
    def aimed_at(self) -> str:
        return self.to
