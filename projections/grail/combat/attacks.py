"""Playing a card: whether it may be played, what it costs, and its damage before the exchange."""

from dataclasses import dataclass, field, replace

from domain.grail import effects, ranks
from domain.grail.combat_rules import CardRule
from domain.grail.lineups import refuse
from domain.grail.phantasms import power, scale_of
from domain.grail.sheets import Phantasm
from domain.grail.turns import Play
from domain.input.spelling import nearest
from domain.values import divide_up
from projections.grail.combat import boons
from projections.grail.combat.battlefield import Battlefield
from projections.grail.combat.damage import Damage, Part, Why
from projections.grail.combat.fighter import Fighter


@dataclass
class Attack:
    actor: Fighter
    target: Fighter
    card: str
    kind: str
    rank: int  # of its stat, its skill or its Phantasm
    base: int
    part: Part  # where its own damage goes
    delivery: str = ""  # melee or ranged
    damage: Damage = field(default_factory=Damage)
    on_loss: Damage = field(default_factory=Damage)
    plus: bool = False
    far: bool = False
    follows: int = 0  # earlier throws at the same target in this turn
    added_special: int = 0
    ex: bool = False
    phantasm: Phantasm | None = None

    @property
    def tags(self) -> set[str]:
        # The normal and magic cards are named after their kind, which they lose when forced.
        name = self.kind if self.card in boons.CARDS else self.card
        return {name, self.kind, self.delivery, "card"}

    @property
    def strength(self) -> int:
        """What decides an even exchange. Of special damage, only a forced card's own counts."""
        own = self.damage["special"] - self.added_special if self.part == "special" else 0
        return self.damage["hp"] + self.damage["magic"] + self.damage["mana"] + own


def cards_left(battlefield: Battlefield, fighter: Fighter, name: str) -> int | None:
    """None for a card without limit."""
    card, entrant = battlefield.rules.cards[name], fighter.entrant
    if card.unlimited:
        return None
    count = divide_up(_rank(battlefield, fighter, card), battlefield.rules.combat.card_divisor)
    count += entrant.card_bonuses.get(name, {}).get("cards", 0)
    count *= battlefield.rules.command_spells.assault.card_factor if entrant.assault else 1
    return count - fighter.used["card", name]


def _rank(battlefield: Battlefield, fighter: Fighter, card: CardRule) -> int:
    if card.skill:
        return boons.skill_rank(battlefield, fighter, card.skill)
    return boons.stat_rank(battlefield, fighter, card.stat) if card.stat else 0


def with_card(
    battlefield: Battlefield, fighter: Fighter, play: Play, name: str, base: int | None
) -> list[Attack]:
    """One attack, or for a volley one for each card. `base` is the GM's, if it states one."""
    if (card := battlefield.rules.cards.get(name)) is None:
        choices = list(battlefield.rules.cards)
        refuse(
            "choose_one",
            "combat.play",
            "card",
            field="card",
            choices=choices,
            nearest=nearest(name, choices),
        )
    if card.skill and card.skill not in fighter.entrant.skills:
        refuse("lacks_skill", f"cards.{name}", "card", character=fighter.id, skill=card.skill)
    if play.more_targets and not card.volley:
        refuse("too_many_targets", f"cards.{name}", "more_targets", limit=1)
    targets = [battlefield.foe(fighter, play.target)]
    targets += [battlefield.foe(fighter, wanted, "more_targets") for wanted in play.more_targets]
    weapon, modifier = _wield(battlefield, fighter, play, name, card)
    attacks = []
    for n, target in enumerate(targets):
        fighter.pay_mana(n, battlefield.turn, f"cards.{name}", "more_targets")
        attack = _draw(battlefield, fighter, target, name, base)
        attack.follows = targets[:n].count(target)
        _use_plus(battlefield, attack, card.stat or name, play.plus and n == 0)
        reaches = _deliver(battlefield, attack, card, weapon, modifier)
        attack.damage.reduce(attack.part, attack.follows, Why(f"cards.{name}", fighter.id))
        if not attack.far:
            _add(battlefield, attack, play, only_from_afar=not reaches)
        if not reaches and not attack.damage:
            refuse(
                "out_of_reach", "combat.reach", "target", character=fighter.id, subject=target.id
            )
        if not attack.far:
            _aim(battlefield, attack)
        attacks.append(attack)
    return attacks


def _draw(
    battlefield: Battlefield, fighter: Fighter, target: Fighter, name: str, stated: int | None
) -> Attack:
    """Uses the card up, and gives it its base."""
    card, left = battlefield.rules.cards[name], cards_left(battlefield, fighter, name)
    if left is not None and left < 1:
        refuse("card_used_up", f"cards.{name}", "card", character=fighter.id, card=name)
    rank, ex = (
        _rank(battlefield, fighter, card),
        fighter.entrant.skills.get(card.skill or "") == ranks.EX,
    )
    base = battlefield.rules.combat.ex_skill.card_damage if ex else rank * card.factor + card.bonus
    attack = Attack(
        fighter,
        target,
        name,
        card.kind,
        rank,
        base,
        "magic" if card.kind == "magic" else "hp",
        ex=ex,
    )
    battlefield.magic |= card.kind == "magic"
    if fighter.forced_cards and card.kind != "critical":
        fighter.forced_cards -= 1
        attack.kind, attack.part = "critical", "special"
    else:
        fighter.used["card", name] += 1
    _set_base(attack, stated, Why(f"cards.{name}", fighter.id))
    return attack


def _set_base(attack: Attack, stated: int | None, why: Why) -> None:
    if stated is not None:
        attack.base, why = stated, Why("combat.ruling")
    attack.damage.add(attack.part, attack.base, why)


def buy_plus(
    battlefield: Battlefield, fighter: Fighter, subject: Phantasm | str, *, asked: bool
) -> bool:
    """Whether a stat or a Phantasm counts double now. With a `+`, that lasts for the battle."""
    key = subject if isinstance(subject, str) else f"phantasm {subject.id}"
    rank = fighter.entrant.stats.get(key, "") if isinstance(subject, str) else subject.rank
    if asked and key not in fighter.plussed:
        if "+" in str(rank):
            fighter.plussed.add(key)
        elif key == "luck" or not isinstance(subject, str):
            refuse("needs_a_plus", "combat.plus", "plus")
        battlefield.pay_merit(fighter, "plus", "plus")
    return asked or key in fighter.plussed


def _use_plus(
    battlefield: Battlefield, attack: Attack, subject: Phantasm | str, asked: bool
) -> None:
    attack.plus = buy_plus(battlefield, attack.actor, subject, asked=asked)
    for part in list(attack.damage.parts) if attack.plus else ():
        attack.damage.times(
            part, battlefield.rules.combat.plus.factor, Why("combat.plus", attack.actor.id)
        )


def _wield(
    battlefield: Battlefield, fighter: Fighter, play: Play, name: str, card: CardRule
) -> tuple[str | None, str | None]:
    """Pays for the weapon. Returns its type, and the rule of the arms that changes its damage."""
    arms, weapon, modifier = fighter.entrant.arms, None, None
    if fighter.entrant.is_servant and card.kind != "magic":
        held = {"main": arms.main, "secondary": arms.secondary, "unarmed": None}[play.arm]
        weapon = held if held in ("melee", "ranged") else None
        if weapon is None and play.arm == "secondary":
            refuse("needs_weapon", "arms.secondary", "arm", character=fighter.id)
        if weapon is None:
            modifier = "unarmed" if card.kind in boons.BODILY else None
        elif arms.main == arms.secondary:
            modifier = "paired"
        elif play.arm == "secondary":
            modifier = "secondary"
    if card.arm and weapon != card.arm:
        refuse("needs_arm", f"cards.{name}", "arm", card=name, arm=card.arm)
    if weapon:
        paid = "secondary" if modifier == "secondary" else weapon
        fighter.pay_mana(
            getattr(battlefield.rules.arms, paid).mana, battlefield.turn, f"arms.{paid}", "arm"
        )
    return weapon, modifier


def _deliver(
    battlefield: Battlefield,
    attack: Attack,
    card: CardRule,
    weapon: str | None,
    modifier: str | None,
) -> bool:
    """Applies the arms and the distance. Returns whether the card itself gets there."""
    fighter, arms = attack.actor, battlefield.rules.arms
    steps, part = fighter.steps_to(attack.target), attack.part
    attack.far = 0 < card.far <= steps
    if modifier and not (attack.far and modifier == "paired"):
        attack.damage.add(
            part, getattr(arms, modifier).damage, Why(f"arms.{modifier}", fighter.id), least=1
        )
    if card.kind == "magic":
        return True
    attack.delivery = "ranged" if weapon == "ranged" or card.volley or steps > 1 else "melee"
    if steps == 1:
        return True
    if weapon == "ranged":
        if not any(
            boon.spend(fighter, "", battlefield.turn)
            for boon in boons.of(battlefield, fighter, effects.Steady)
        ):
            attack.damage.reduce(
                part, arms.ranged.per_step * (steps - 1), Why("arms.ranged", fighter.id)
            )
        return True
    for boon in boons.of(battlefield, fighter, effects.Reach) if weapon else ():
        if boon.spend(fighter, attack.kind, battlefield.turn):
            fighter.pay_mana(boon.effect.mana, battlefield.turn, boon.why.rule, "target")
            return True
    if card.volley:
        return True
    if weapon is None:
        refuse(
            "out_of_reach", "combat.reach", "target", character=fighter.id, subject=attack.target.id
        )
    attack.damage.set(part, 0, Why("combat.reach"))
    return False


def _add(
    battlefield: Battlefield, attack: Attack, play: Play, *, only_from_afar: bool = False
) -> None:
    fighter = attack.actor
    for boon in boons.of(battlefield, fighter, effects.Add):
        effect, amount = boon.effect, boon.amount(fighter)
        if (
            amount
            and effect.to != "units"
            and (effect.from_afar or not only_from_afar)
            and boon.why.rule.removeprefix("skills.") not in play.hold
            and boon.fits(fighter, attack.tags, battlefield.turn)
            and effect.mana <= fighter.mana
            and boon.spend(fighter, attack.kind, battlefield.turn)
        ):
            fighter.pay_mana(effect.mana, battlefield.turn, boon.why.rule, "card")
            part: Part = attack.part if effect.damage == "same" else effect.damage
            if boon.ex:
                amount += (
                    battlefield.rules.combat.ex_skill.special if effect.damage == "special" else 0
                )
                part = "special"
            attack.damage.add(part, amount, boon.why)
            attack.added_special += amount if boon.ex or effect.damage == "special" else 0
            if effect.even_on_loss:
                attack.on_loss.add(part, amount, boon.why)


def _aim(battlefield: Battlefield, attack: Attack) -> None:
    """What depends on who the target is."""
    entrant, combat = attack.actor.entrant, battlefield.rules.combat
    part = attack.part if attack.damage[attack.part] or not attack.damage["magic"] else "magic"
    if attack.target.id in entrant.known_names:
        attack.damage.add(part, combat.true_name, Why("combat.true_name", entrant.id))
    if attack.target.id in entrant.workshop_against:
        attack.damage.add(part, combat.workshop.dealt, Why("combat.workshop", entrant.id))


def with_phantasm(
    battlefield: Battlefield, fighter: Fighter, play: Play, phantasm: Phantasm, base: int | None
) -> list[Attack]:
    """One card of an attack Phantasm, at each of its targets."""
    rules, scale = battlefield.rules, scale_of(phantasm)
    why, terms = Why("builds.attack", fighter.id, phantasm.id), rules.scales[scale]
    targets = [
        battlefield.fighters[key] for key in fighter.aimed_at if battlefield.fighters[key].standing
    ]
    if not (targets := targets or battlefield.foes(fighter, "front")[:1]):
        return []
    rank, hp = (
        ranks.count(phantasm.rank, rules.ranks.ex_phantasm),
        power(phantasm, phantasm.hp_damage, rules),
    )
    card = Attack(
        fighter,
        targets[0],
        "phantasm",
        "phantasm",
        rank,
        hp,
        "hp",
        ex=phantasm.rank == ranks.EX,
        phantasm=phantasm,
    )
    _set_base(card, base, why)
    card.damage.add("mana", power(phantasm, phantasm.mana_damage, rules), why)
    _use_plus(battlefield, card, phantasm, play.plus)
    _add(battlefield, card, play)
    card.damage.add("special", terms.unblockable, Why(f"scales.{scale}", fighter.id, phantasm.id))
    attacks = [replace(card, target=target, damage=card.damage.copy()) for target in targets]
    for attack in attacks:
        _aim(battlefield, attack)
    return attacks


def aim_phantasm(
    battlefield: Battlefield, fighter: Fighter, play: Play, phantasm: Phantasm
) -> None:
    scale = scale_of(phantasm)
    most = battlefield.rules.scales[scale].targets
    if not most and not play.more_targets:
        fighter.aimed_at = tuple(foe.id for foe in battlefield.foes(fighter))
        return
    more = (battlefield.foe(fighter, wanted, "more_targets").id for wanted in play.more_targets)
    fighter.aimed_at = tuple(dict.fromkeys((battlefield.foe(fighter, play.target).id, *more)))
    if 0 < most < len(fighter.aimed_at):
        refuse("too_many_targets", f"scales.{scale}", "more_targets", limit=most)
