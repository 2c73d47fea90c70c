"""Command spells in a played battle. Whether one may be cast is for their mechanic to say."""

from collections.abc import Container, Iterable, Sequence
from typing import TYPE_CHECKING

from domain.grail.actions import SpellKind
from domain.grail.lineups import Row, refuse
from domain.grail.rules import GrailRules
from domain.refusals import RefusedError
from projections.grail.combat.fighter import Fighter, Move
from projections.grail.mechanics import command_spells

if TYPE_CHECKING:
    from projections.grail.combat.battlefield import Battlefield

# Those that each edition's calculator can play.
WITH_CARDS = ("summon", "retreat", "empower", "guard", "force_attack", "absolute_defense")
WITH_DICE = ("summon", "retreat", "empower", "max_damage")


def cast(
    battlefield: "Battlefield", master: Fighter, kind: SpellKind, row: Row = "front"
) -> Fighter:
    """The spells of both editions. A retreat is made ready, and paid for only if needed."""
    servant = _checked(battlefield, master, kind)
    if kind == "retreat":
        servant.will_retreat = True
        return servant
    _charge(battlefield, master, kind)
    if kind == "summon":
        servant.row, servant.summoned_in = row, battlefield.turn
    servant.empowering += kind == "empower"
    return servant


def cast_with_cards(
    battlefield: "Battlefield", master: Fighter, kind: SpellKind, row: Row
) -> Fighter:
    servant, rules = cast(battlefield, master, kind, row), battlefield.rules.command_spells
    if kind == "guard":
        healed = max(0, min(rules.guard.heals, servant.entrant.max_hp - servant.hp))
        servant.hp, servant.healed = servant.hp + healed, servant.healed + healed
    elif kind == "force_attack":
        servant.forced_cards += rules.force_attack.cards
    elif kind == "absolute_defense":
        start = max(servant.untouchable_until, battlefield.turn - 1)
        servant.untouchable_until = start + rules.absolute_defense.exchanges
    return servant


def _checked(battlefield: "Battlefield", master: Fighter, kind: SpellKind) -> Fighter:
    """Checks a command spell. Returns the Servant that it is for."""
    if master.entrant.is_servant:
        refuse("wrong_role", "cast.role", "spells", character=master.id, role="master")
    servant = battlefield.partner(master)
    if servant and (master.down or (servant.down and kind != "retreat")):
        refuse("fallen", "cast.fallen", "spells", character=(master if master.down else servant).id)
    if servant and servant.fled:
        refuse("has_fled", "combat.fleeing", "spells", character=servant.id)
    if servant and servant.row and kind == "summon":
        refuse("already_fighting", "command_spells.summon", "spells", character=servant.id)
    arriving = servant if kind == "summon" else None
    casting = command_spells.Casting(
        kind=kind,
        master=master.id,
        servant=servant.id if servant else None,
        spells_left=master.command_spells,
        used_up=kind == "retreat" and (not master.entrant.may_retreat or kind in master.spells),
        # A Master who has fled casts from afar. But it was there, which rules out a retreat.
        fighting={
            key
            for key, each in battlefield.fighters.items()
            if each is arriving or (each.row and (kind == "retreat" or not each.fled))
        },
    )
    battlefield.require(command_spells.faults(casting, battlefield.rules), "spells")
    assert servant
    return servant


def _charge(battlefield: "Battlefield", master: Fighter, kind: SpellKind) -> None:
    master.command_spells -= battlefield.rules.command_spells.cost
    master.spells.append(kind)
    battlefield.moves.append(Move(master.id, "command_spell", result=kind))


def check_playable(
    plays: Iterable[Sequence[SpellKind]], playable: Container[str], rules: GrailRules
) -> None:
    """A rule set may allow in battle what only the other edition's calculator can play."""
    allowed = rules.command_spells.in_battle
    for n, kinds in enumerate(plays):
        for kind in (kind for kind in kinds if kind in allowed and kind not in playable):
            choices = [each for each in allowed if each in playable]
            rule, field = "command_spells.in_battle", f"plays/{n}/spells"
            refuse("spell_not_in_battle", rule, field, kind=kind, choices=choices)


def check_empowered(fighter: Fighter) -> None:
    if fighter.empowering:
        refuse("nothing_to_empower", "command_spells.empower", "spells", partner=fighter.id)


def carry_off(battlefield: "Battlefield", fallen: Fighter) -> None:
    """Pays for a retreat that was made ready."""
    if fallen.will_retreat and (master := battlefield.partner(fallen)):
        fallen.will_retreat = False
        if master.command_spells >= battlefield.rules.command_spells.cost:
            _charge(battlefield, master, "retreat")


def may_retreat(battlefield: "Battlefield", master: Fighter) -> bool:
    try:
        return not _checked(battlefield, master, "retreat").will_retreat
    except RefusedError:
        return False
