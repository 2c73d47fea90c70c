"""A fighter while a battle lasts."""

from collections import Counter
from dataclasses import dataclass, field

from domain.grail import ranks
from domain.grail.actions import SpellKind
from domain.grail.battles import WHOLE_BATTLE, PhantasmUse, Stay
from domain.grail.lineups import Entrant, Row, refuse
from domain.grail.phantasms import Release, mana_costs
from domain.grail.rules import GrailRules
from domain.grail.sheets import Phantasm
from domain.input.spelling import nearest
from domain.refusals import shortfall
from domain.values import Value
from projections.engine.battle_log import FighterView
from projections.grail.combat.damage import Hit

_MASTER_STAT = {"mana": "magic", "luck": "luck"}  # and combat for the three bodily ones

Lender = tuple[str, int]
"""What gives extra HP only while it lasts: a skill's rule, or a field's owner and its use."""


class Move(Value, frozen=True):
    """What a fighter showed in a turn, and how it went."""

    actor: str
    card: str
    target: str | None = None
    result: str | None = None
    phantasm: str | None = None
    rolls: tuple[int, ...] = ()
    luck_rolls: tuple[int, ...] = ()
    notes: tuple[str, ...] = ()  # keys of `battle.note`, for its own team


@dataclass
class Trooper:
    hp_damage: int
    mana_damage: int
    hp: int
    army: int  # its use, by index


@dataclass
class Fighter:
    entrant: Entrant
    row: Row | None
    hp: int
    mana: int
    merit: int
    command_spells: int
    stay: Stay = WHOLE_BATTLE
    extra_hp: int = 0  # its own, for the whole battle
    lent_hp: dict[Lender, int] = field(default_factory=dict)
    lent_hp_lost: Counter[Lender] = field(default_factory=Counter)
    down: bool = False
    wounded: bool = False  # as the turn began

    # What goes into the report.
    spells: list[SpellKind] = field(default_factory=list)
    uses: list[PhantasmUse] = field(default_factory=list)
    passives: list[str] = field(default_factory=list)
    hurts: list[tuple[int, Hit]] = field(default_factory=list)
    mana_spent: Counter[int] = field(default_factory=Counter)  # by turn, Phantasms aside
    phantasm_mana: int = 0
    healed: int = 0
    support_spells: int = 0

    # What lasts from turn to turn.
    used: Counter[tuple[object, ...]] = field(default_factory=Counter)
    plussed: set[str] = field(default_factory=set)
    armored: bool = False
    summoned_in: int | None = None  # the turn
    fleeing: bool = False
    empowering: int = 0
    forced_cards: int = 0
    untouchable_until: int = 0
    will_retreat: bool = False
    wins_in_a_row: int = 0
    losses_in_a_row: int = 0
    losses: int = 0
    releasing: int | None = None  # the use whose cards are not all played, by index
    aimed_at: tuple[str, ...] = ()
    active_field: int | None = None
    troopers: list[Trooper] = field(default_factory=list)

    @classmethod
    def of(cls, e: Entrant) -> "Fighter":
        return cls(e, e.row, e.hp, e.mana, e.merit, e.command_spells)

    @property
    def id(self) -> str:
        return self.entrant.id

    @property
    def standing(self) -> bool:
        return self.row is not None and not (self.down or self.fled)

    @property
    def fled(self) -> bool:
        return self.stay.last is not None

    @property
    def leaving(self) -> bool:
        """Whether it will be off the field when this turn ends."""
        return self.hp <= 0 or self.fleeing

    @property
    def summoned(self) -> bool:
        return self.summoned_in is not None

    def _lent_hp_left(self) -> dict[Lender, int]:
        return {key: max(0, hp - self.lent_hp_lost[key]) for key, hp in self.lent_hp.items()}

    def view(self) -> FighterView:
        return FighterView(
            side=self.entrant.side,
            row=self.row,
            down=self.down,
            units=len(self.troopers),
            fled=self.fled,
            hp=self.hp,
            extra_hp=self.extra_hp + sum(self._lent_hp_left().values()),
            mana=self.mana,
            merit=self.merit,
            command_spells=self.command_spells,
        )

    def opposes(self, other: "Fighter") -> bool:
        return self.entrant.side != other.entrant.side

    def steps_to(self, other: "Fighter") -> int:
        return 1 + (self.row == "back") + (other.row == "back")

    def stat(self, stat: str) -> int:
        """The count on the sheet."""
        named = stat if self.entrant.is_servant else _MASTER_STAT.get(stat, "combat")
        return ranks.count(self.entrant.stats[named])

    def phantasm(self, wanted: str, field: str = "phantasm") -> Phantasm:
        owned = {phantasm.id: phantasm for phantasm in self.entrant.phantasms}
        if wanted not in owned:
            refuse(
                "unknown_phantasm",
                "cast.known",
                field,
                character=self.id,
                id=wanted,
                nearest=nearest(wanted, owned),
            )
        return owned[wanted]

    def afford(self, account: str, cost: int, rule: str, field: str, spare: int = 0) -> None:
        for short in shortfall(self.id, account, cost, getattr(self, account) + spare, rule):
            refuse(short.code, rule, field, **short.params)

    def pay_mana(self, cost: int, turn: int, rule: str, field: str) -> None:
        self.afford("mana", cost, rule, field)
        self.mana -= cost
        self.mana_spent[turn] += cost

    def releases(self, uses: list[PhantasmUse], rules: GrailRules) -> list[Release]:
        return [Release.of(self.phantasm(use.phantasm), use, 0, rules) for use in uses]

    def owed_for(self, uses: list[PhantasmUse], rules: GrailRules) -> int:
        """By the ledger's own formula, so that the report is sure to cost the same."""
        costs = mana_costs(self.releases(uses, rules), sum(use.empowered for use in uses), rules)
        return sum(cost.size for cost in costs) - self.phantasm_mana

    def settle(self, uses: list[PhantasmUse], rules: GrailRules, field: str = "phantasm") -> None:
        self.afford("mana", owed := self.owed_for(uses, rules), "phantasms.mana", field)
        self.uses, self.mana, self.phantasm_mana = uses, self.mana - owed, self.phantasm_mana + owed

    def take(self, hit: Hit, turn: int) -> None:
        """Lent HP goes first, and then its own extra HP. The report will state the rest."""
        damage = hit.damage
        drained = min(self.mana, damage["mana"])
        burnt = min(self.mana - drained, damage["magic"])
        wound = damage["hp"] + damage["special"] + damage["magic"] - burnt
        for lender, left in self._lent_hp_left().items():
            self.lent_hp_lost[lender] += min(left, wound)
            wound -= min(left, wound)
        spared = min(self.extra_hp, wound)
        hit.hp, hit.mana = wound - spared, drained + burnt
        self.extra_hp, self.hp, self.mana = (
            self.extra_hp - spared,
            self.hp - hit.hp,
            self.mana - hit.mana,
        )
        if damage:
            self.hurts.append((turn, hit))
