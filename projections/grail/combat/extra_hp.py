"""Extra HP: a fighter's own, and what a skill or a field lends for as long as it works."""

from collections import Counter

from domain.grail import builds, effects, ranks
from domain.grail.phantasms import power
from domain.grail.sheets import Phantasm
from projections.grail.combat import boons
from projections.grail.combat.battlefield import Battlefield
from projections.grail.combat.fighter import Fighter, Lender


def grant_abilities(
    battlefield: Battlefield, fighter: Fighter, phantasm: Phantasm, *, always_on: bool
) -> None:
    for ability in builds.abilities(phantasm):
        if ability.extra_hp and ability.always_on == always_on:
            each = battlefield.rules.builds.ability.extra_hp
            fighter.extra_hp += ranks.count(ability.rank) * each


def lend(battlefield: Battlefield) -> None:
    """Whenever someone or a field comes or goes. What was lost is not lent a second time."""
    for fighter in battlefield.fighters.values() if battlefield.lineup.lends_hp else ():
        fighter.lent_hp = {}
        if fighter.standing:
            # A field's goes first, since it is the likelier to end.
            for owner in battlefield.allies(fighter):
                fighter.lent_hp |= _from_field(battlefield, owner, fighter)
            fighter.lent_hp |= _from_skills(battlefield, fighter)


def _from_skills(battlefield: Battlefield, fighter: Fighter) -> dict[Lender, int]:
    lent = Counter[Lender]()
    for boon in boons.of(battlefield, fighter, effects.ExtraHp):
        lent[boon.why.rule, 0] += boon.amount(fighter)
    return lent


def _from_field(battlefield: Battlefield, owner: Fighter, ally: Fighter) -> dict[Lender, int]:
    if owner.active_field is None or not (use := owner.uses[owner.active_field]).turns:
        return {}
    phantasm, rules = owner.phantasm(use.phantasm), battlefield.rules
    boosts = sum(ranks.count(trait.rank) for trait in phantasm.traits if trait.boost == "hp")
    hp = power(phantasm, boosts, rules) * rules.builds.field.extra_hp
    if ally is owner and phantasm.rank == ranks.EX:
        hp += rules.builds.ex.field_hp
    return {(owner.id, owner.active_field): hp}


# A stored lineup without `lends_hp` was fought with gifts for good, and must replay as it was.


def give_on_entering(battlefield: Battlefield, fighter: Fighter) -> None:
    if not battlefield.lineup.lends_hp:
        fighter.extra_hp += sum(_from_skills(battlefield, fighter).values())


def give_as_field_starts(battlefield: Battlefield, owner: Fighter) -> None:
    for ally in () if battlefield.lineup.lends_hp else battlefield.allies(owner):
        ally.extra_hp += sum(_from_field(battlefield, owner, ally).values())
