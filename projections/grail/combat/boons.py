"""All that works on a fighter, as effects: skills, arms, items, spells and Phantasms."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from domain.grail import effects, ranks
from domain.grail.effects import Add, RaiseStat, Reduce
from domain.grail.phantasms import power
from domain.grail.sheets import Phantasm, Trait
from projections.grail.combat.battlefield import Battlefield
from projections.grail.combat.damage import Why
from projections.grail.combat.fighter import Fighter

BODILY = ("normal", "technique")
CARDS = ("normal", "technique", "magic", "critical")


E = TypeVar("E", bound=effects.InBattle, covariant=True)
Wanted = TypeVar("Wanted", bound=effects.InBattle)


@dataclass(frozen=True)
class Boon(Generic[E]):
    effect: E
    why: Why
    rank: int = 1
    ex: bool = False
    per_turn: int = 0

    def amount(self: "Boon[effects.WithAmount]", holder: Fighter) -> int:
        runs = {
            "win_in_a_row": holder.wins_in_a_row,
            "loss_in_a_row": holder.losses_in_a_row,
            "loss": holder.losses,
        }
        each = self.effect.for_each
        return effects.size(self.effect, self.rank) * (min(runs[each], self.rank) if each else 1)

    def fits(
        self: "Boon[effects.ForSomeHits]", holder: Fighter, tags: Collection[str], turn: int
    ) -> bool:
        """`tags` are the card, its kind, and how it is delivered."""
        effect = self.effect
        holds = {*tags, holder.row, "wounded" if holder.wounded else "unwounded"}
        return (
            (not effect.on or not holds.isdisjoint(effect.on))
            and holds.issuperset(effect.when)
            and (not effect.turns or turn <= effect.turns * self.rank)
        )

    def spend(
        self: "Boon[effects.Limited | effects.ForLimitedHits]",
        holder: Fighter,
        kind: str,
        turn: int,
    ) -> bool:
        """Takes one of its uses, if it has one left."""
        count = "" if self.effect.one_count else kind
        key = (self.why, turn) if self.per_turn else (self.why, self.effect, count)
        used = holder.used[key]
        if 0 < self.per_turn <= used or not effects.has_use_left(self.effect, self.rank, used):
            return False
        holder.used[key] += 1
        if self.why.phantasm and self.why.owner == holder.id:
            shown = holder.phantasm(self.why.phantasm)
            if shown.is_passive and shown.id not in holder.passives:
                holder.passives.append(shown.id)
        return True


def skill_rank(battlefield: Battlefield, fighter: Fighter, skill: str) -> int:
    if (rank := fighter.entrant.skills.get(skill)) is None:
        return 0
    raised = any(trait.skill == skill for _, _, trait in _traits_over(battlefield, fighter))
    return ranks.count(rank, battlefield.rules.ranks.ex_skill) + raised


def stat_rank(battlefield: Battlefield, fighter: Fighter, stat: str) -> int:
    rank = fighter.stat(stat)
    for boon in of(battlefield, fighter, effects.RaiseStat):
        if boon.effect.stat == stat and not (boon.effect.instead and rank >= ranks.TOP):
            rank += boon.amount(fighter)
    return rank


def of(battlefield: Battlefield, fighter: Fighter, kind: type[Wanted]) -> list[Boon[Wanted]]:
    """A fighter's effects of one kind, those that its allies lend it included."""
    boons = (
        *_skills(battlefield, fighter),
        *_gear(battlefield, fighter),
        *_phantasms(battlefield, fighter),
    )
    return [boon for boon in boons if isinstance(boon.effect, kind)]


def _skills(battlefield: Battlefield, fighter: Fighter) -> Iterator[Boon[Any]]:
    """Of several allies with a skill that helps them all, the best counts."""
    allies = battlefield.allies(fighter)
    for skill in dict.fromkeys(
        skill for ally in (fighter, *allies) for skill in ally.entrant.skills
    ):
        for effect in rule.in_play() if (rule := battlefield.rules.skills.get(skill)) else ():
            if not isinstance(effect, effects.InBattle):
                continue
            lenders = allies if effect.to == "allies" else [fighter]
            owner = max(
                lenders, key=lambda ally: skill_rank(battlefield, ally, skill), default=fighter
            )
            rank = skill_rank(battlefield, owner, skill)
            if effect.contested:
                rank -= max(
                    (skill_rank(battlefield, f, skill) for f in battlefield.foes(fighter)),
                    default=0,
                )
            if rank <= 0:
                continue
            why = Why(f"skills.{skill}", owner.id)
            yield Boon(effect, why, rank, owner.entrant.skills[skill] == ranks.EX)
            if (
                isinstance(effect, RaiseStat)
                and effect.stat
                and effect.instead
                and fighter.stat(effect.stat) >= ranks.TOP
            ):
                yield Boon(Add(amount=effect.instead, on=effect.on), why)


def _gear(battlefield: Battlefield, fighter: Fighter) -> Iterator[Boon[Any]]:
    entrant, spells, arms = (
        fighter.entrant,
        battlefield.rules.command_spells,
        battlefield.rules.arms,
    )
    for card, bonus in entrant.card_bonuses.items():
        yield Boon(Add(amount=bonus["damage"], on=(card,)), Why("combat.card_bonus", fighter.id))
    if entrant.assault:
        yield Boon(
            Add(amount=spells.assault.damage, on=CARDS), Why("command_spells.assault", fighter.id)
        )
    if fighter.summoned and fighter.row == "front":
        yield Boon(Add(amount=spells.summon.dealt), Why("command_spells.summon", fighter.id))
    if fighter.armored and entrant.arms.secondary == "armor":
        yield Boon(
            Reduce(amount=arms.armor.reduces, on=BODILY, least=1), Why("arms.armor", fighter.id)
        )
    elif fighter.armored:
        yield Boon(
            Reduce(amount=arms.magic_armor.reduces, on=("magic",)),
            Why("arms.magic_armor", fighter.id),
        )


def _phantasms(battlefield: Battlefield, fighter: Fighter) -> Iterator[Boon[Any]]:
    released = {use.phantasm for use in fighter.uses}
    kind: tuple[str]
    for phantasm in fighter.entrant.phantasms:
        why, kind = Why(f"builds.{phantasm.form}", fighter.id, phantasm.id), (phantasm.kind or "",)
        if phantasm.form == "passive_attack":
            yield Boon(Add(amount=phantasm.amount, on=kind), why)
        elif phantasm.form == "passive_defense":
            per_turn = ranks.count(phantasm.rank)
            yield Boon(Reduce(amount=phantasm.amount, on=kind), why, per_turn=per_turn)
            yield Boon(Reduce(amount=phantasm.hp_blocked, on=("phantasm",)), why, per_turn=per_turn)
        for ability in phantasm.abilities:
            if ability.stat and (ability.always_on or phantasm.id in released):
                yield Boon(RaiseStat(amount=ranks.count(ability.rank), stat=ability.stat), why)
    for owner, phantasm, trait in _traits_over(battlefield, fighter):
        why, kind = Why("builds.field", owner.id, phantasm.id), (trait.kind or "normal",)
        amount = power(phantasm, ranks.count(trait.rank), battlefield.rules)
        if trait.trait == "phantasm_defense":
            yield Boon(Reduce(amount=amount, on=("phantasm",)), why)
        elif "defense" in (trait.trait, trait.boost):
            yield Boon(Reduce(amount=amount, on=kind), why)
        elif trait.stat:
            yield Boon(RaiseStat(amount=amount, stat=trait.stat), why)
        elif trait.trait == "boost" and trait.boost in (None, "attack") and not trait.skill:
            yield Boon(Add(amount=amount, on=kind), why)


def _traits_over(
    battlefield: Battlefield, fighter: Fighter
) -> Iterator[tuple[Fighter, Phantasm, Trait]]:
    """The traits of its side's fields, from the turn after their chant."""
    for ally in battlefield.allies(fighter):
        if ally.active_field is not None and (use := ally.uses[ally.active_field]).turns:
            phantasm = ally.phantasm(use.phantasm)
            yield from ((ally, phantasm, trait) for trait in phantasm.traits)
