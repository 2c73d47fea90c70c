"""From the damage that a card deals to what its target takes."""

from collections.abc import Collection
from dataclasses import dataclass

from domain.grail import effects, ranks
from domain.grail.combat_rules import Gaze
from domain.grail.phantasms import power, scale_of
from domain.grail.sheets import Phantasm
from projections.grail.combat import boons
from projections.grail.combat.attacks import Attack
from projections.grail.combat.battlefield import Battlefield
from projections.grail.combat.damage import Damage, Hit, Part, Why
from projections.grail.combat.fighter import Fighter


@dataclass
class Stance:
    """What a fighter's play in this turn means for the hits that it takes."""

    blocking: Phantasm | None = None
    gazing: boons.Boon[effects.Gaze] | None = None
    shooting: bool = False
    exposed: Attack | None = None
    covering: bool = False


def _gaze_on(
    battlefield: Battlefield, attacker: Fighter, eyes: boons.Boon[effects.Gaze] | None
) -> Gaze | None:
    if eyes is None:
        return None
    combat = battlefield.rules.combat
    if resistance := boons.skill_rank(battlefield, attacker, "magic_resistance"):
        return None if resistance > eyes.rank else combat.gaze[1 + (resistance == eyes.rank)]
    behind = eyes.rank - boons.stat_rank(battlefield, attacker, "agility")
    return combat.gaze[0 if behind >= combat.gaze_gap else 1 if behind >= 0 else 2]


def ignores(battlefield: Battlefield, attack: Attack, stance: Stance) -> bool:
    """Whether the card counts as not played: stared down, or a far shot that is dodged."""
    target, gaze = attack.target, _gaze_on(battlefield, attack.actor, stance.gazing)
    count = ("stared down", attack.actor.id)
    if gaze and attack.kind not in ("critical", "phantasm") and target.used[count] < gaze.ignored:
        target.used[count] += 1
        return True
    dodges = boons.of(battlefield, target, effects.Dodge) if attack.far else ()
    return any(boon.spend(target, "", battlefield.turn) for boon in dodges)


def strike(battlefield: Battlefield, attack: Attack, stance: Stance) -> None:
    """Lands a card that has won, or that nothing answered."""
    target, damage, rules = attack.target, attack.damage, battlefield.rules
    if stance.shooting and attack.delivery == "melee":
        damage.add(attack.part, rules.arms.ranged.from_melee, Why("arms.ranged", target.id))
    if target.summoned and target.row == "front":
        taken = rules.command_spells.summon.taken
        damage.add(attack.part, taken, Why("command_spells.summon", target.id))
    if stance.exposed:
        _expose(battlefield, damage, stance.exposed)
    irresistible = attack.phantasm is not None and attack.ex
    if stance.blocking and (not irresistible or stance.blocking.rank == ranks.EX):
        _block(battlefield, attack, stance.blocking)
    if attack.phantasm and target.troopers:
        _sweep_army(battlefield, attack, attack.phantasm)
    if not irresistible:
        _stare(battlefield, attack, stance)
    hurt(
        battlefield,
        attack.actor,
        target,
        attack.card,
        damage,
        attack.tags,
        irresistible=irresistible,
    )


def _expose(battlefield: Battlefield, damage: Damage, shot: Attack) -> None:
    card, why = battlefield.rules.cards[shot.card], Why(f"cards.{shot.card}", shot.actor.id)
    total = max(damage["hp"] + damage["magic"] + card.exposed, card.exposed_least)
    damage.set("magic", 0, why).set("hp", total, why)


def _block(battlefield: Battlefield, attack: Attack, shield: Phantasm) -> None:
    rules, damage, why = (
        battlefield.rules,
        attack.damage,
        Why("builds.defense", attack.target.id, shield.id),
    )
    value = power(shield, shield.hp_blocked, rules)
    value *= rules.combat.plus.factor if f"phantasm {shield.id}" in attack.target.plussed else 1
    back, left = Damage(), value
    for part in ("hp", "magic"):
        left -= (blocked := damage.reduce(part, left, why))
        back.add(part, blocked, why)
    damage.reduce("mana", power(shield, shield.mana_blocked, rules), why)
    whole = not (damage["hp"] or damage["magic"] or damage["mana"])
    outranked = attack.phantasm and attack.rank > ranks.count(shield.rank, rules.ranks.ex_phantasm)
    if shield.rank == ranks.EX and whole and back:
        for part in list(back.parts):
            back.times(
                part,
                rules.combat.blocking.ex_factor,
                Why("combat.blocking", attack.target.id, shield.id),
            )
        back.add("hp", value, why)
    if back and (shield.rank == ranks.EX or (whole and not outranked)):
        hurt(battlefield, attack.target, attack.actor, "thrown_back", back, {attack.kind})


def _sweep_army(battlefield: Battlefield, attack: Attack, phantasm: Phantasm) -> None:
    """A Phantasm with several targets spends those that it has to spare on units, two to each."""
    most, units = (
        battlefield.rules.scales[scale_of(phantasm)].targets,
        battlefield.rules.combat.units,
    )
    if most == 1:
        return
    living = [trooper for trooper in attack.target.troopers if trooper.hp > 0]
    reach = (
        (most - len(attack.actor.aimed_at) + 1) * units.per_target
        if most
        else len(living) + units.per_target
    )
    for trooper in living[:reach]:
        trooper.hp -= sum(attack.damage.parts.values()) - attack.damage["mana"]
    if len(living) + units.per_target > reach:
        for part in list(attack.damage.parts):
            attack.damage.set(part, 0, Why("combat.units"))


def _stare(battlefield: Battlefield, attack: Attack, stance: Stance) -> None:
    gaze = _gaze_on(battlefield, attack.actor, stance.gazing)
    if stance.gazing and gaze and (gaze.reduces_all or attack.kind not in ("critical", "phantasm")):
        nth = attack.target.used[count := ("weakened", attack.actor.id)]
        attack.target.used[count] += 1
        if attack.part != "special":
            amount = gaze.steps[nth] if nth < len(gaze.steps) else gaze.then
            attack.damage.reduce(attack.part, amount, stance.gazing.why)


def hurt(
    battlefield: Battlefield,
    source: Fighter,
    target: Fighter,
    cause: str,
    damage: Damage,
    tags: Collection[str] = (),
    *,
    irresistible: bool = False,
) -> None:
    """Any damage on its way in: an army takes it first, then the reductions, then the fighter."""
    if target.untouchable_until >= battlefield.turn and not irresistible:
        for part in list(damage.parts):
            damage.set(part, 0, Why("command_spells.absolute_defense", target.id))
    for trooper in target.troopers:
        for part in ("hp", "magic", "special"):
            trooper.hp -= damage.reduce(part, trooper.hp, Why("combat.units"))
    if not irresistible:
        _reduce(battlefield, source, target, damage, tags)
    if damage.terms:
        battlefield.land(Hit(source.id, target.id, cause, damage))


def _reduce(
    battlefield: Battlefield,
    source: Fighter,
    target: Fighter,
    damage: Damage,
    tags: Collection[str],
) -> None:
    """Special damage is never reduced. What must leave 1 comes before what need not."""
    kind = next((kind for kind in (*boons.CARDS, "phantasm") if kind in tags), "")
    # Magic that rides on another card is reduced as magic.
    kinds: dict[Part, str] = {"hp": "normal" if kind == "magic" else kind, "magic": "magic"}
    main: Part = "hp" if damage["hp"] else "magic"
    for boon in sorted(
        boons.of(battlefield, target, effects.Reduce), key=lambda boon: -boon.effect.least
    ):
        amount = boon.amount(target)
        # One that names no kind of damage works once a hit, however many kinds the hit has.
        once = boon.effect.one_count or {*boons.CARDS, "phantasm"}.isdisjoint(boon.effect.on)
        for part in [main] if once else list(kinds):
            fits = boon.fits(
                target, {*tags, kinds[part]} - ({kind} - {kinds[part]}), battlefield.turn
            )
            if (
                fits
                and amount
                and damage[part] > boon.effect.least
                and boon.spend(target, kinds[part], battlefield.turn)
            ):
                damage.reduce(part, amount, boon.why, boon.effect.least)
    for ward in boons.of(battlefield, target, effects.Absorb):
        for part in (part for part in kinds if ward.fits(target, {kinds[part]}, battlefield.turn)):
            pool = (ward.why, ward.effect)
            target.used[pool] += damage.reduce(
                part, ward.amount(target) - target.used[pool], ward.why
            )
    if source.id in target.entrant.workshop_against:
        damage.reduce(
            main, battlefield.rules.combat.workshop.taken, Why("combat.workshop", target.id)
        )
