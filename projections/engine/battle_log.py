"""What a played battle shows: its log, and what is open to a fighter."""

from msgspec import field

from domain.answers import Answer
from domain.rules.rule_set import Basis
from domain.tally import Op


class FighterView(Answer, kw_only=True):
    """A fighter's place, and for its own team its balances."""

    side: int
    row: str | None
    down: bool
    units: int
    fled: bool = False
    hp: int | None = None
    extra_hp: int | None = None
    mana: int | None = None
    merit: int | None = None
    command_spells: int | None = None


class MoveView(Answer, kw_only=True):
    """What a fighter showed in a turn, and how it went."""

    actor: str
    card: str
    target: str | None
    result: str | None
    title: str | None = None
    rolls: tuple[int, ...] = ()
    luck_rolls: tuple[int, ...] = ()
    notes: tuple[str, ...] = ()
    text: str


class DamageStep(Answer, kw_only=True):
    """One operation on a hit's damage. One whose cause the reader does not know has no rule."""

    part: str
    op: Op
    operand: int
    value: int
    rule: str | None = None
    basis: Basis | None = None
    sentence: str
    text: str


class HitView(Answer, kw_only=True):
    """Damage that reached a fighter. Only its own team sees what that cost."""

    from_: str = field(name="from")
    to: str
    cause: str
    damage: dict[str, int]
    hp: int | None = None
    mana: int | None = None
    notes: tuple[str, ...] = ()
    text: str
    steps: list[DamageStep]


class TurnLog(Answer):
    """One turn, with the fighters as it left them."""

    turn: int
    moves: list[MoveView]
    hits: list[HitView]
    fighters: dict[str, FighterView]


class BattleLog(Answer):
    """A battle turn by turn."""

    region: str
    turn: int
    decided: bool
    fighters: dict[str, FighterView]
    log: list[TurnLog]


class CardOption(Answer):
    """A card that can be played now."""

    card: str
    arm: str
    targets: list[str]
    left: int | None


class PhantasmOption(Answer):
    """A Noble Phantasm that can be released now."""

    phantasm: str
    title: str
    form: str


class Options(Answer, kw_only=True):
    """What is open to a character in the next turn."""

    turn: int
    cards: list[CardOption]
    phantasms: list[PhantasmOption]
    spells: list[str]
    gaze: bool
    releasing: bool
    flee: bool
