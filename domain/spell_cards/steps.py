"""What is recorded only where players make their own moves: the GM's terms, and an attack's steps.

The steps cost nothing and deal nothing. They end in an `attack`, which does.
"""

from typing import Annotated

from msgspec import Meta

from domain.actions import Action
from domain.spell_cards.actions import Dice, Duelists
from domain.values import FEW, CharacterId, Count, Points

Targets = Annotated[Duelists, Meta(min_length=1)]


class SetDuelTerms(Action, frozen=True, tag="set_duel_terms"):
    """What the GM decides beforehand, so that players can duel alone. It replaces earlier terms."""

    damage: Points | None = None
    damage_by: Annotated[dict[CharacterId, Points], FEW] = {}
    hit_penalty: Count = 0
    evade_penalty: Count = 0
    confirm_hits: bool = False
    as_rolled: Duelists = ()
    order_each_round: bool = False
    may_rebuild: bool = False
    publish_moves: bool = False


class OpenAttack(Action, frozen=True, tag="open_attack"):
    """Announces an attack or a `feint`, whose checks are still to be rolled."""

    actor: CharacterId
    targets: Targets
    feint: bool = False


class RollCheck(Action, frozen=True, tag="roll_check"):
    """A duelist's dice in the open attack, made by the service if they are left out."""

    actor: CharacterId
    roll: Dice = ()
    reroll: bool = False


class SettleCheck(Action, frozen=True, tag="settle_check"):
    """A duelist keeps its dice in the open attack, and says what it adds to them."""

    actor: CharacterId
    boost: Count = 0
    spirit_strike: bool = False


class StateDamage(Action, frozen=True, tag="state_damage"):
    """What a hit of the open attack deals. With no number, the GM confirms what the terms say."""

    target: CharacterId | None = None
    damage: Points | None = None
    hit_penalty: Count | None = None
    evade_penalty: Count | None = None


class CallOffAttack(Action, frozen=True, tag="call_off_attack"):
    """Drops the open attack. Nothing is paid, and the attacker still has its turn."""


class PassTurn(Action, frozen=True, tag="pass_turn"):
    """A duelist ends its turn without an attack, or does without its last barrier."""

    actor: CharacterId
