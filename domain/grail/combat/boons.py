"""All that works on a fighter, as effects: skills, arms, items, spells and Phantasms."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Any

from domain.grail import ranks
from domain.grail.combat.damage import Why
from domain.grail.combat.fighter import Fighter
from domain.grail.combat.ground import Ground
from domain.grail.combat_rules import Effect
from domain.grail.phantasms import power
from domain.grail.sheets import Phantasm, Trait

BODILY = ("normal", "technique")
CARDS = ("normal", "technique", "magic", "critical")


@dataclass(frozen=True)
class Boon:
    effect: Effect
    why: Why
    rank: int = 1
    ex: bool = False
    per_turn: int = 0

    def amount(self, holder: Fighter) -> int:
        amount = self.effect.amount + self.effect.per_rank * self.rank
        runs = {
            None: 1,
            "win_in_a_row": min(holder.wins_in_a_row, self.rank),
            "loss_in_a_row": min(holder.losses_in_a_row, self.rank),
            "loss": min(holder.losses, self.rank),
        }
        return amount * runs[self.effect.for_each]

    def fits(self, holder: Fighter, tags: Collection[str], turn: int) -> bool:
        """`tags` are the card, its kind, and how it is delivered."""
        effect = self.effect
        holds = {*tags, holder.row, "wounded" if holder.wounded else "unwounded"}
        return (
            (not effect.on or not holds.isdisjoint(effect.on))
            and holds.issuperset(effect.when)
            and (not effect.turns or turn <= effect.turns * self.rank)
        )

    def spend(self, holder: Fighter, kind: str, turn: int) -> bool:
        """Takes one of its uses, if it has one left."""
        limit, count = self.effect.times * self.rank, "" if self.effect.one_count else kind
        key = (self.why, turn) if self.per_turn else (self.why, self.effect, count)
        if (limit or self.per_turn) and holder.used[key] >= (limit or self.per_turn):
            return False
        holder.used[key] += 1
        if self.why.phantasm and self.why.owner == holder.id:
            shown = holder.phantasm(self.why.phantasm)
            if shown.is_passive and shown.id not in holder.passives:
                holder.passives.append(shown.id)
        return True


def skill_rank(ground: Ground, fighter: Fighter, skill: str) -> int:
    if (rank := fighter.entrant.skills.get(skill)) is None:
        return 0
    raised = any(trait.skill == skill for _, _, trait in _traits_over(ground, fighter))
    return ranks.count(rank, ground.rules.ranks.ex_skill) + raised


def stat_rank(ground: Ground, fighter: Fighter, stat: str) -> int:
    rank = fighter.stat(stat)
    for boon in of(ground, fighter, "raise_stat"):
        if boon.effect.stat == stat and not (boon.effect.instead and rank >= ranks.TOP):
            rank += boon.amount(fighter)
    return rank


def of(ground: Ground, fighter: Fighter, does: str) -> list[Boon]:
    """A fighter's effects of one kind, those that its allies lend it included."""
    boons = (*_skills(ground, fighter), *_gear(ground, fighter), *_phantasms(ground, fighter))
    return [boon for boon in boons if boon.effect.does == does]


def _skills(ground: Ground, fighter: Fighter) -> Iterator[Boon]:
    """Of several allies with a skill that helps them all, the best counts."""
    allies = ground.allies(fighter)
    for skill in dict.fromkeys(
        skill for ally in (fighter, *allies) for skill in ally.entrant.skills
    ):
        for effect in rule.effects if (rule := ground.rules.skills.get(skill)) else ():
            lenders = allies if effect.to == "allies" else [fighter]
            owner = max(lenders, key=lambda ally: skill_rank(ground, ally, skill), default=fighter)
            rank = skill_rank(ground, owner, skill)
            if effect.contested:
                rank -= max((skill_rank(ground, f, skill) for f in ground.foes(fighter)), default=0)
            if rank > 0:
                ex = owner.entrant.skills[skill] == ranks.EX
                yield Boon(effect, Why(f"skills.{skill}", owner.id), rank, ex)
            # A stat that is at A already gives its card more damage instead.
            if rank > 0 and effect.instead and fighter.stat(effect.stat or "") >= ranks.TOP:
                yield _plain("add", effect.instead, Why(f"skills.{skill}", owner.id), on=effect.on)


def _plain(does: Any, amount: int, why: Why, per_turn: int = 0, **details: Any) -> Boon:
    return Boon(Effect(does, amount, **details), why, per_turn=per_turn)


def _gear(ground: Ground, fighter: Fighter) -> Iterator[Boon]:
    entrant, spells, arms = fighter.entrant, ground.rules.command_spells, ground.rules.arms
    for card, bonus in entrant.card_bonuses.items():
        yield _plain("add", bonus["damage"], Why("combat.card_bonus", fighter.id), on=(card,))
    if entrant.assault:
        yield _plain(
            "add", spells.assault.damage, Why("command_spells.assault", fighter.id), on=CARDS
        )
    if fighter.summoned and fighter.row == "front":
        yield _plain("add", spells.summon.dealt, Why("command_spells.summon", fighter.id))
    if fighter.armored and entrant.arms.secondary == "armor":
        yield _plain(
            "reduce", arms.armor.reduces, Why("arms.armor", fighter.id), on=BODILY, least=1
        )
    elif fighter.armored:
        yield _plain(
            "reduce", arms.magic_armor.reduces, Why("arms.magic_armor", fighter.id), on=("magic",)
        )


def _phantasms(ground: Ground, fighter: Fighter) -> Iterator[Boon]:
    released = {use.phantasm for use in fighter.uses}
    kind: tuple[str]
    for phantasm in fighter.entrant.phantasms:
        why, kind = Why(f"builds.{phantasm.form}", fighter.id, phantasm.id), (phantasm.kind or "",)
        if phantasm.form == "passive_attack":
            yield _plain("add", phantasm.amount, why, on=kind)
        elif phantasm.form == "passive_defense":
            per_turn = ranks.count(phantasm.rank)
            yield _plain("reduce", phantasm.amount, why, per_turn, on=kind)
            yield _plain("reduce", phantasm.hp_blocked, why, per_turn, on=("phantasm",))
        for ability in phantasm.abilities:
            if ability.stat and (ability.always_on or phantasm.id in released):
                yield _plain("raise_stat", ranks.count(ability.rank), why, stat=ability.stat)
    for owner, phantasm, trait in _traits_over(ground, fighter):
        why, kind = Why("builds.field", owner.id, phantasm.id), (trait.kind or "normal",)
        amount = power(phantasm, ranks.count(trait.rank), ground.rules)
        if trait.trait == "phantasm_defense":
            yield _plain("reduce", amount, why, on=("phantasm",))
        elif "defense" in (trait.trait, trait.boost):
            yield _plain("reduce", amount, why, on=kind)
        elif trait.stat:
            yield _plain("raise_stat", amount, why, stat=trait.stat)
        elif trait.trait == "boost" and trait.boost in (None, "attack") and not trait.skill:
            yield _plain("add", amount, why, on=kind)


def _traits_over(ground: Ground, fighter: Fighter) -> Iterator[tuple[Fighter, Phantasm, Trait]]:
    """The traits of its side's fields, from the turn after their chant."""
    for ally in ground.allies(fighter):
        if ally.active_field is not None and (use := ally.uses[ally.active_field]).turns:
            phantasm = ally.phantasm(use.phantasm)
            yield from ((ally, phantasm, trait) for trait in phantasm.traits)
