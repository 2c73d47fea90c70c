"""Fields and armies, which work on while their owner plays other cards."""

from msgspec.structs import replace

from domain.grail import effects, ranks
from domain.grail.lineups import refuse
from domain.grail.phantasms import field_upkeep, included_units, power
from domain.grail.sheets import Phantasm, Unit
from domain.grail.turns import Muster, Play
from domain.values import divide_up
from projections.grail.combat import boons, defense, extra_hp
from projections.grail.combat.battlefield import Battlefield
from projections.grail.combat.damage import Damage, Part, Why
from projections.grail.combat.fighter import Fighter, Move, Trooper

MAX_UNITS = 1_000


def chant(battlefield: Battlefield, fighter: Fighter, phantasm: Phantasm) -> None:
    limit = battlefield.rules.phantasms.field_limit
    if fighter.active_field is not None:
        refuse("one_field_at_a_time", "phantasms.field_limit", "phantasm", character=fighter.id)
    if len(_fields(fighter)) >= limit:
        refuse(
            "too_many_fields",
            "phantasms.field_limit",
            "phantasm",
            character=fighter.id,
            limit=limit,
        )
    fighter.active_field = battlefield.release(fighter, phantasm, turns=0)
    battlefield.moves.append(Move(fighter.id, "chant", phantasm=phantasm.id))


def _fields(fighter: Fighter) -> list[int]:
    return [
        n for n, use in enumerate(fighter.uses) if fighter.phantasm(use.phantasm).form == "field"
    ]


def keep_field(battlefield: Battlefield, fighter: Fighter, *, dismissed: bool) -> None:
    """As a turn starts: one more turn of upkeep, or else the field ends."""
    if (index := fighter.active_field) is None:
        return
    use, uses = fighter.uses[index], list(fighter.uses)
    uses[index] = replace(use, turns=(use.turns or 0) + 1)
    if dismissed or fighter.owed_for(uses, battlefield.rules) > fighter.mana:
        end_field(battlefield, fighter)
        return
    fighter.settle(uses, battlefield.rules)
    if not use.turns:
        extra_hp.give_as_field_starts(battlefield, fighter)
        extra_hp.lend(battlefield)


def end_field(battlefield: Battlefield, fighter: Fighter) -> None:
    if (index := fighter.active_field) is None:
        return
    fighter.active_field = None
    extra_hp.lend(battlefield)
    release = fighter.releases(fighter.uses, battlefield.rules)[index]
    battlefield.moves.append(Move(fighter.id, "field_ends", phantasm=release.phantasm.id))
    if release.phantasm.rank == ranks.EX:
        upkeep = field_upkeep(release, index != _fields(fighter)[0], battlefield.rules)
        why, burst = (
            Why("combat.field_end", fighter.id, release.phantasm.id),
            divide_up(upkeep, battlefield.rules.combat.field_end),
        )
        for foe in battlefield.foes(fighter):
            defense.hurt(
                battlefield, fighter, foe, "field", Damage().add("magic", burst, why), {"magic"}
            )


def field_strikes(battlefield: Battlefield, fighter: Fighter) -> None:
    if fighter.active_field is None or not (use := fighter.uses[fighter.active_field]).turns:
        return
    phantasm = fighter.phantasm(use.phantasm)
    why = Why("builds.field", fighter.id, phantasm.id)
    for trait in (trait for trait in phantasm.traits if trait.trait == "attack"):
        part: Part = "magic" if trait.kind == "magic" else "hp"
        for foe in battlefield.foes(fighter):
            damage = Damage().add(
                part, power(phantasm, ranks.count(trait.rank), battlefield.rules), why
            )
            if foe.id in fighter.entrant.known_names:
                damage.add(
                    part, battlefield.rules.combat.true_name, Why("combat.true_name", fighter.id)
                )
            defense.hurt(battlefield, fighter, foe, "field", damage, {trait.kind or "normal"})


def muster(battlefield: Battlefield, fighter: Fighter, order: Muster) -> None:
    phantasm, build = (
        fighter.phantasm(order.phantasm, "army/phantasm"),
        battlefield.rules.builds.army,
    )
    if phantasm.form != "army":
        refuse("not_an_army", "combat.play", "army/phantasm")
    kinds, count = (
        phantasm.units or (Unit(),),
        order.units or sum(order.kinds) or included_units(phantasm, battlefield.rules),
    )
    if order.kinds and (
        sum(order.kinds) != count or len(order.kinds) > len(kinds) or count > MAX_UNITS
    ):
        refuse("wrong_unit_kinds", "builds.army", "army/kinds", units=count, kinds=len(kinds))
    index = battlefield.release(fighter, phantasm, "army", turns=0, units=count)
    for unit, number in zip(kinds, order.kinds or (count,), strict=False):
        hp = build.unit_hp + unit.hp * build.hp_per_point
        fighter.troopers += [
            Trooper(unit.hp_damage, unit.mana_damage, hp, index) for _ in range(number)
        ]
    battlefield.moves.append(Move(fighter.id, "army", phantasm=phantasm.id))


def army_strikes(battlefield: Battlefield, fighter: Fighter, play: Play) -> None:
    """Each unit on its own. Those that `army_targets` leaves go where the owner's card went."""
    if not fighter.troopers:
        return
    for index in {trooper.army for trooper in fighter.troopers}:
        fighter.uses[index] = replace(
            fighter.uses[index], turns=(fighter.uses[index].turns or 0) + 1
        )
    usual = (
        [play.target] if play.target else [foe.id for foe in battlefield.foes(fighter, "front")[:1]]
    )
    targets = [key for key, count in play.army_targets.items() for _ in range(count)]
    tactics = [
        boon for boon in boons.of(battlefield, fighter, effects.Add) if boon.effect.to == "units"
    ]
    orders = zip(fighter.troopers, targets + usual * len(fighter.troopers), strict=False)
    for n, (trooper, target) in enumerate(orders):
        why = Why("builds.army", fighter.id, fighter.uses[trooper.army].phantasm)
        damage = Damage().add("hp", trooper.hp_damage, why).add("magic", trooper.mana_damage, why)
        part: Part = "magic" if trooper.mana_damage and not trooper.hp_damage else "hp"
        for boon in tactics:
            if effects.has_use_left(boon.effect, boon.rank, n):
                damage.add("special" if boon.ex else part, boon.amount(fighter), boon.why)
        for each in list(damage.parts) if trooper.hp <= 0 else ():
            damage.divide(each, battlefield.rules.combat.units.dying_divisor, Why("combat.units"))
        defense.hurt(
            battlefield, fighter, battlefield.fighters[target], "unit", damage, {"unit", "normal"}
        )
