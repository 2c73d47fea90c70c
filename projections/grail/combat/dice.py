"""A battle of the dice edition: one total for each fighter, split among its opponents."""

from collections.abc import Iterator
from random import Random
from typing import Annotated, Literal

from msgspec import Meta
from msgspec.structs import replace

from domain.grail import ranks
from domain.grail.actions import Characters, SpellKind
from domain.grail.battles import Battle
from domain.grail.lineups import Closing, Lineup, refuse
from domain.grail.phantasms import power, scale_of
from domain.grail.rules import GrailRules
from domain.refusals import located
from domain.values import (
    FEW,
    MAX_COUNT,
    CharacterId,
    Count,
    Id,
    Points,
    Positive,
    Value,
    divide_up,
    vocabulary,
)
from projections.grail.combat import spells
from projections.grail.combat.battlefield import Battlefield
from projections.grail.combat.damage import Damage, Hit, Why
from projections.grail.combat.fighter import Fighter, Move

Rolls = Annotated[tuple[Positive, ...], FEW]


class Strike(Value, frozen=True):
    """One fighter's part. Its normal damage is `total` and so many `dice`, rolled if not stated."""

    actor: CharacterId
    total: Points = 0
    dice: Annotated[int, Meta(ge=0, le=100)] = 0
    rolls: Rolls = ()
    target: CharacterId | None = None
    shares: Annotated[dict[CharacterId, Count], FEW] = {}  # among three or more sides
    late: bool = False
    luck: bool = False
    luck_rolls: Annotated[tuple[Positive, ...], Meta(max_length=MAX_COUNT)] = ()
    master_strike: Annotated[Literal["combat", "magic"], vocabulary("account")] | None = None
    phantasm: Id | None = None
    phantasm_damage: Points | None = None
    spare: Characters = ()
    spells: Annotated[tuple[SpellKind, ...], FEW] = ()


class Clash(Value, frozen=True):
    """The one turn of a battle in the dice edition."""

    plays: Annotated[tuple[Strike, ...], FEW] = ()


class DiceBattle(Battlefield):
    playable = spells.WITH_DICE

    def __init__(self, lineup: Lineup, rules: GrailRules) -> None:
        super().__init__(lineup, rules)
        assert rules.dice
        self.dice = rules.dice
        self._dealt: dict[int, int] = {}
        self._strikes: dict[str, Strike] = {}

    @property
    def decided(self) -> bool:
        return self.turn > 0

    def rolled(self, clash: Clash, random: Random) -> Clash:
        """The clash with every roll that it leaves open, to be stored."""

        def roll(count: int) -> tuple[int, ...]:
            return tuple(random.randint(1, self.dice.roll.sides) for _ in range(count))

        def complete(strike: Strike) -> Strike:
            fighter = self.fighters.get(strike.actor)
            luck = fighter.stat("luck") if fighter and strike.luck else 0
            return replace(
                strike,
                rolls=strike.rolls or roll(strike.dice),
                luck_rolls=strike.luck_rolls or roll(min(luck, MAX_COUNT + 1)),
            )

        return Clash(tuple(map(complete, clash.plays)))

    def play(self, clash: Clash) -> None:
        if self.decided:
            refuse("battle_decided", "combat.play", "")
        self.turn, highest, totals = 1, set(), {}
        for n, strike in enumerate(clash.plays):
            with located(f"/plays/{n}"):
                fighter = self.fighter(strike.actor, "actor")
                if self._strikes.setdefault(fighter.id, strike) is not strike:
                    refuse("plays_twice", "combat.play", "actor", character=fighter.id)
                for kind in strike.spells:
                    servant = spells.cast(self, fighter, kind)
                    highest |= {servant.id} if kind == "max_damage" else set()
        hits: list[Hit] = []
        for n, strike in enumerate(clash.plays):
            fighter = self.fighters[strike.actor]
            with located(f"/plays/{n}"):
                if strike != Strike(strike.actor, spells=strike.spells, late=strike.late):
                    totals[fighter.id] = self._total(fighter, strike, fighter.id in highest)
                    hits += self._phantasm(fighter, strike)
                    hits += self._master_strike(fighter, strike)
        for fighter in self.fighters.values():
            spells.check_empowered(fighter)
        hits += (
            self._free_for_all(totals)
            if len(self.sides_standing()) > 2
            else self._two_sides(totals)
        )
        self._land_all(hits, highest)
        self.end_turn()

    def _main_target(self, fighter: Fighter) -> Fighter:
        strike = self._strikes.get(fighter.id, Strike(fighter.id))
        largest = max(strike.shares, key=strike.shares.__getitem__, default=None)
        foes = sorted(self.foes(fighter, "front"), key=self._is_late)
        return self.foe(fighter, strike.target or largest or foes[0].id)

    def _is_late(self, fighter: Fighter) -> bool:
        return fighter.id in self._strikes and self._strikes[fighter.id].late

    def _sum(self, rolls: tuple[int, ...], count: int, field: str, *, highest: bool) -> int:
        sides = self.dice.roll.sides
        if len(rolls) != count or max(rolls, default=0) > sides:
            refuse("wrong_rolls", "dice.roll", field, count=count, sides=sides)
        return count * sides if highest else sum(rolls)

    def _luck(self, fighter: Fighter, *, highest: bool) -> int:
        strike = self._strikes.get(fighter.id)
        if strike is None or not strike.luck:
            return 0
        return self._sum(strike.luck_rolls, fighter.stat("luck"), "luck_rolls", highest=highest)

    def _total(self, fighter: Fighter, strike: Strike, highest: bool) -> Damage:
        if not fighter.standing:
            refuse("not_fighting", "combat.play", "actor", character=fighter.id)
        for wanted in (*strike.shares, *strike.spare):
            self.foe(fighter, wanted, "shares" if wanted in strike.shares else "spare")
        who, entrant, target = fighter.id, fighter.entrant, self._main_target(fighter)
        rolled = self._sum(strike.rolls, strike.dice or len(strike.rolls), "rolls", highest=highest)
        total = Damage().add(
            "hp",
            strike.total + rolled,
            Why("command_spells.max_damage" if highest else "dice.roll", who),
        )
        total.add("hp", entrant.intel.get(target.id, 0) * self.dice.intel, Why("dice.intel", who))
        if target.id in entrant.known_names:
            total.add("hp", self.rules.combat.true_name, Why("combat.true_name", who))
        if strike.luck:
            self.pay_merit(fighter, "luck", "luck")
            total.add("hp", self._luck(fighter, highest=highest), Why("dice.luck", who))
        self.moves.append(Move(who, "roll", target.id, phantasm=strike.phantasm))
        return total

    def _is_anti_unit(self, fighter: Fighter) -> bool:
        used = self._strikes[fighter.id].phantasm
        phantasm = fighter.phantasm(used) if used else None
        return (
            phantasm is not None and phantasm.form == "attack" and scale_of(phantasm) == "anti_unit"
        )

    def _phantasm(self, fighter: Fighter, strike: Strike) -> Iterator[Hit]:
        """Never split: an anti-unit one hits one target in full, and any other each opponent."""
        if strike.phantasm is None:
            return
        phantasm = fighter.phantasm(strike.phantasm)
        lasts = {"turns": self.dice.turns} if phantasm.form in ("field", "army") else {}
        self.release(fighter, phantasm, "phantasm", **lasts)
        traits = (
            sum(ranks.count(t.rank) for t in phantasm.traits if t.trait == "attack")
            * self.dice.turns
        )
        built = power(
            phantasm, phantasm.hp_damage, self.rules
        ) * self.rules.phantasms.cards + power(phantasm, traits, self.rules)
        why = Why(f"builds.{phantasm.form}", fighter.id, phantasm.id)
        for foe in (
            [self._main_target(fighter)]
            if self._is_anti_unit(fighter)
            else self.foes(fighter, "front")
        ):
            damage = Damage().add(
                "hp", built if strike.phantasm_damage is None else strike.phantasm_damage, why
            )
            if foe.id in strike.spare:
                damage.divide("hp", self.dice.half, Why("dice.half"))
            yield Hit(fighter.id, foe.id, "phantasm", damage)

    def _master_strike(self, fighter: Fighter, strike: Strike) -> Iterator[Hit]:
        if stat := strike.master_strike:
            master = self.partner(fighter) if fighter.entrant.is_servant else fighter
            if master is None:
                refuse("no_contract", "dice.master_strike", "master_strike", character=fighter.id)
            self.pay_merit(fighter, "master_strike", "master_strike")
            amount = ranks.count(master.entrant.stats[stat]) * getattr(
                self.dice.master_strike, stat
            )
            damage = Damage().add("special", amount, Why("dice.master_strike", fighter.id))
            yield Hit(fighter.id, self._main_target(fighter).id, "master_strike", damage)

    def _half(self, total: Damage) -> Damage:
        return total.copy().divide("hp", self.dice.half, Why("dice.half"))

    def _two_sides(self, totals: dict[str, Damage]) -> Iterator[Hit]:
        anyone_late = any(map(self._is_late, self.fighters.values()))
        for side in self.sides_standing():
            opening: dict[str, Damage] = {}  # among the first fighters, before anyone joins
            pool: dict[str, Damage] = {}
            for key, total in totals.items():
                if (fighter := self.fighters[key]).entrant.side != side:
                    continue
                if self._is_anti_unit(fighter):
                    (opening if self._is_late(self._main_target(fighter)) else pool)[key] = (
                        self._half(total)
                    )
                elif anyone_late and not self._is_late(fighter):
                    opening[key], pool[key] = self._half(total), self._half(total)
                else:
                    pool[key] = total
            foes = self.foes(
                next(f for f in self.fighters.values() if f.entrant.side == side), "front"
            )
            yield from self._split(opening, [foe for foe in foes if not self._is_late(foe)] or foes)
            yield from self._split(pool, foes)

    def _split(self, totals: dict[str, Damage], foes: list[Fighter]) -> Iterator[Hit]:
        """The sum is divided, not each total: each striker gets what its own adds to the share."""
        before = 0
        for key, total in totals.items():
            share = (before + total["hp"]) // len(foes) - before // len(foes)
            before += total["hp"]
            for foe in foes:
                yield Hit(
                    key,
                    foe.id,
                    "roll",
                    total.copy().set("hp", share, Why("dice.split"), "divide_down", len(foes)),
                )

    def _free_for_all(self, totals: dict[str, Damage]) -> Iterator[Hit]:
        for key, total in totals.items():
            fighter = self.fighters[key]
            main, shares = self._main_target(fighter), self._strikes[key].shares
            if self._is_anti_unit(fighter):
                others = {foe.id: 1 for foe in self.foes(fighter, "front") if foe is not main}
                total, shares = (
                    self._half(total),
                    {k: n for k, n in shares.items() if n and k != main.id} or others,
                )
            shares = {foe: share for foe, share in shares.items() if share} or {main.id: 1}
            for foe, share in shares.items():
                damage = (
                    total.copy()
                    .times("hp", share, Why("dice.split"))
                    .divide("hp", sum(shares.values()), Why("dice.split"))
                )
                if self._main_target(self.fighters[foe]).opposes(fighter):
                    ratio, why = self.dice.off_guard, Why("dice.off_guard")
                    damage.times("hp", ratio.times, why)
                    damage.set(
                        "hp", divide_up(damage["hp"], ratio.over), why, "divide_up", ratio.over
                    )
                yield Hit(key, foe, "roll", damage)

    def _land_all(self, hits: list[Hit], highest: set[str]) -> None:
        """Who has won is settled before luck takes anything off."""
        luck = {key: self._luck(f, highest=key in highest) for key, f in self.fighters.items()}
        for hit in hits:
            side = self.fighters[hit.source].entrant.side
            self._dealt[side] = self._dealt.get(side, 0) + sum(hit.damage.parts.values())
            luck[hit.target] -= hit.damage.reduce(
                "hp", luck[hit.target], Why("dice.luck", hit.target)
            )
            self.land(hit)

    def leader(self) -> str | None:
        """The last side standing, or else the one that dealt the most."""
        best = [side for side, dealt in self._dealt.items() if dealt == max(self._dealt.values())]
        present = (f.id for f in self.fighters.values() if f.row and [f.entrant.side] == best)
        return super().leader() or next(present, None)

    def close(self, closing: Closing) -> Battle:
        turns = self.dice.turns if closing.turns is None else max(closing.turns, self._longest())
        return self.report(closing, turns, exchanges=turns)

    def _longest(self) -> int:
        return max((use.turns or 0 for f in self.fighters.values() for use in f.uses), default=0)
