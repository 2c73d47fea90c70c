"""A battle as it is reported."""

from typing import Annotated, Any

from msgspec import Meta, field

from domain.actions import Action
from domain.grail.actions import Characters, SkillUses, SpellKind
from domain.grail.sheets import MasterId, PhantasmId, ServantId
from domain.values import FEW, CharacterId, Count, Points, Positive, RegionId, Value


class Side(Value, frozen=True):
    """Those who fight together, in two rows."""

    front: Annotated[Characters, Meta(min_length=1)]
    back: Characters = ()


class Stay(Value, frozen=True):
    """The turns that a fighter is in a battle for. Only one that flees has a `last`."""

    first: int = 1
    last: int | None = None

    def has(self, turn: int) -> bool:
        return self.first <= turn and (self.last is None or turn <= self.last)

    def meets(self, other: "Stay") -> bool:
        return self.has(other.first) or other.has(self.first)

    def length(self, turns: int) -> int:
        """In a battle of so many turns."""
        return max(0, (self.last or turns) - self.first + 1)


WHOLE_BATTLE = Stay()


class Blow(Value, frozen=True):
    """All the damage that passed from one fighter to another, and in how many exchanges."""

    from_: CharacterId = field(name="from")
    to: CharacterId
    exchanges: Points
    hp_damage: Points = 0
    mana_damage: Points = 0


class PhantasmUse(Value, frozen=True):
    """One use. `turns` is for a field or an army, and `units` for an army.

    An `empower` goes to a use that is marked `empowered`, and otherwise to the uses in order.
    """

    actor: ServantId
    phantasm: PhantasmId
    cards: Positive | None = None
    turns: Count | None = None
    units: Positive | None = None
    empowered: bool = False
    unseen_by: Characters = ()  # opponents who had fled by then, or joined after


class BattleSpell(Value, frozen=True):
    """A command spell that was cast in the battle."""

    actor: MasterId
    kind: SpellKind


class Battle(Action, frozen=True, tag="battle"):
    """A whole battle, as the GM reports it. `winner` is anyone of the winning side."""

    region: RegionId
    turns: Count
    sides: Annotated[tuple[Side, ...], Meta(min_length=2, max_length=20)]
    winner: CharacterId | None = None
    magic: bool = False
    support_spells: Annotated[dict[CharacterId, Count], FEW] = {}
    blows: Annotated[tuple[Blow, ...], Meta(max_length=1_000)] = ()
    fallen: Characters = ()
    phantasms: Annotated[tuple[PhantasmUse, ...], Meta(max_length=50)] = ()
    command_spells: Annotated[tuple[BattleSpell, ...], FEW] = ()
    mana_spent: Annotated[dict[CharacterId, Points], FEW] = {}
    merit_spent: Annotated[dict[CharacterId, Points], FEW] = {}
    healed: Annotated[dict[CharacterId, Points], FEW] = {}
    skill_uses: SkillUses = ()
    # The cards or rolls of a played battle. No ledger reads them.
    evidence: dict[str, Any] | None = None
    joined: Annotated[dict[CharacterId, Positive], FEW] = {}  # its first turn
    fled: Annotated[dict[CharacterId, Positive], FEW] = {}  # its last turn

    @property
    def has_comings_and_goings(self) -> bool:
        return bool(self.joined or self.fled)

    def stay(self, fighter: str) -> Stay:
        if not self.has_comings_and_goings:
            return WHOLE_BATTLE
        return Stay(self.joined.get(fighter, 1), self.fled.get(fighter))

    def victor_over(self, victim: str) -> str | None:
        """The opponent who dealt it the most HP damage. The first in the list wins a tie."""
        own = next((s.front + s.back for s in self.sides if victim in s.front + s.back), ())
        dealt: dict[str, int] = {}
        for blow in self.blows:
            if blow.to == victim and (blow.hp_damage or blow.mana_damage) and blow.from_ not in own:
                dealt[blow.from_] = dealt.get(blow.from_, 0) + blow.hp_damage
        return max(dealt, key=dealt.__getitem__, default=None)
