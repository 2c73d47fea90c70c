"""What is played in a turn of a card battle."""

from typing import Annotated, Literal

from domain.grail.actions import Characters, SpellKind
from domain.grail.combat_rules import Card
from domain.grail.lineups import Row
from domain.grail.sheets import PhantasmId, Skill
from domain.values import FEW, CharacterId, Count, Positive, Seq, Value, vocabulary


class Muster(Value, frozen=True):
    """Raises an army. `kinds` says how many of each kind of unit; by default all are the first."""

    phantasm: PhantasmId
    units: Positive | None = None
    kinds: Annotated[tuple[Count, ...], FEW] = ()


class Play(Value, frozen=True):
    """One fighter's turn: a `card` or a `phantasm`, or neither, and whatever goes with it."""

    actor: CharacterId
    card: Card | None = None
    phantasm: PhantasmId | None = None
    target: CharacterId | None = None
    more_targets: Characters = ()  # of a Phantasm, or of further throws
    arm: Annotated[Literal["main", "secondary", "unarmed"], vocabulary("hand")] = "main"
    plus: bool = False
    gaze: bool = False
    hold: Annotated[tuple[Skill, ...], FEW] = ()  # skills not to spend on this card
    cover: bool = False  # takes the back row's splash
    army: Muster | None = None
    army_targets: Annotated[dict[CharacterId, Count], FEW] = {}
    end_field: bool = False
    support_spells: Count = 0
    spells: Annotated[tuple[SpellKind, ...], FEW] = ()  # a Master's command spells
    summon_to: Annotated[Row, vocabulary("row")] = "front"
    flee: bool = False


class CardRuling(Value, frozen=True):
    """The GM's word on a fighter's card: that it `wins` its exchange or not, or its `base`."""

    actor: CharacterId
    wins: bool | None = None
    base: Count | None = None


class Turn(Value, frozen=True):
    """One turn of a card battle, beside the cards that were handed in sealed."""

    plays: Annotated[tuple[Play, ...], FEW] = ()
    rulings: Annotated[tuple[CardRuling, ...], FEW] = ()
    turn: Seq | None = None
