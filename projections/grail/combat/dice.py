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
from domain.grail.sheets import Phantasm
from domain.refusals import located
from domain.values import (
    FEW,
    MAX_COUNT,
    CharacterId,
    Count,
    Id,
    Points,
    Positive,
    Seq,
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

    @property
    def attacks(self) -> bool:
        return self != Strike(self.actor, spells=self.spells, late=self.late)


class Clash(Value, frozen=True):
    """The one turn of a battle in the dice edition."""

    plays: Annotated[tuple[Strike, ...], FEW] = ()
    turn: Seq | None = None


class DiceBattle(Battlefield):
    playable = spells.WITH_DICE

    def __init__(self, lineup: Lineup, rules: GrailRules) -> None:
        super().__init__(lineup, rules)
        assert rules.dice
        self.dice = rules.dice
        self._dealt: dict[int, int] = {}
        self._strikes: dict[str, Strike] = {}
        self.maximized: set[str] = set()  # by `max_damage`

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

    def declare(self, clash: Clash) -> None:
        """Casts the spells, after which it is known who stands where."""
        self.turn = 1
        for n, strike in enumerate(clash.plays):
            with located(f"/plays/{n}"):
                fighter = self.fighter(strike.actor, "actor")
                if self._strikes.setdefault(fighter.id, strike) is not strike:
                    refuse("plays_twice", "combat.play", "actor", character=fighter.id)
                for kind in strike.spells:
                    servant = spells.cast(self, fighter, kind)
                    self.maximized |= {servant.id} if kind == "max_damage" else set()

    def pay_for(self, clash: Clash) -> tuple[dict[str, Damage], list[Hit]]:
        """Each fighter's total, and the hits that are never split. Nothing has landed yet."""
        self.declare(clash)
        hits: list[Hit] = []
        totals = {}
        for n, strike in enumerate(clash.plays):
            fighter = self.fighters[strike.actor]
            with located(f"/plays/{n}"):
                if strike.attacks:
                    totals[fighter.id] = self._total(fighter, strike)
                    hits += self._phantasm(fighter, strike)
                    hits += self._master_strike(fighter, strike)
        return totals, hits

    def play(self, clash: Clash) -> None:
        if self.decided:
            self.hear_last_words(clash.plays)
            self.end_turn()
            return
        totals, hits = self.pay_for(clash)
        for fighter in self.fighters.values():
            spells.check_empowered(fighter)
        for hit in hits:
            if self.is_free_for_all and self._is_off_guard(hit.target, hit.source):
                hit.notes = ("not_multiplied",)
        hits += self._free_for_all(totals) if self.is_free_for_all else self._two_sides(totals)
        self._land_all(hits)
        self.end_turn()

    @property
    def is_free_for_all(self) -> bool:
        return len(self.sides_standing()) > 2

    def strike_of(self, fighter: Fighter) -> Strike:
        return self._strikes.get(fighter.id) or Strike(fighter.id)

    def possible_targets(self, fighter: Fighter) -> list[Fighter]:
        """More than one, if its strike leaves its main target open."""
        strike = self.strike_of(fighter)
        if strike.target:
            return [self.foe(fighter, strike.target)]
        largest = [key for key, n in strike.shares.items() if n == max(strike.shares.values())]
        named = [self.foe(fighter, key, "shares") for key in largest]
        return named or sorted(self.foes(fighter, "front"), key=self._is_late)

    def main_target(self, fighter: Fighter) -> Fighter:
        return self.possible_targets(fighter)[0]

    def _is_off_guard(self, target: str, source: str) -> bool:
        return self.main_target(self.fighters[target]).opposes(self.fighters[source])

    def _is_late(self, fighter: Fighter) -> bool:
        return self.strike_of(fighter).late

    def _faces(self, fighter: Fighter, rolls: Rolls, count: int, field: str) -> Rolls:
        sides = self.dice.roll.sides
        if len(rolls) != count or max(rolls, default=0) > sides:
            refuse("wrong_rolls", "dice.roll", field, count=count, sides=sides)
        return (sides,) * count if fighter.id in self.maximized else rolls

    def _luck(self, fighter: Fighter) -> Rolls:
        if not (strike := self.strike_of(fighter)).luck:
            return ()
        return self._faces(fighter, strike.luck_rolls, fighter.stat("luck"), "luck_rolls")

    def bonus_against(self, fighter: Fighter, target: Fighter, total: Damage) -> Damage:
        who, entrant = fighter.id, fighter.entrant
        total.add("hp", entrant.intel.get(target.id, 0) * self.dice.intel, Why("dice.intel", who))
        if target.id in entrant.known_names:
            total.add("hp", self.rules.combat.true_name, Why("combat.true_name", who))
        return total

    def _total(self, fighter: Fighter, strike: Strike) -> Damage:
        who = fighter.id
        if not fighter.standing:
            refuse("not_fighting", "combat.play", "actor", character=who)
        for wanted in (*strike.shares, *strike.spare):
            self.foe(fighter, wanted, "shares" if wanted in strike.shares else "spare")
        target = self.main_target(fighter)
        rolls = self._faces(fighter, strike.rolls, strike.dice or len(strike.rolls), "rolls")
        why = Why("command_spells.max_damage" if who in self.maximized else "dice.roll", who)
        total = Damage().add("hp", strike.total + sum(rolls), why)
        self.bonus_against(fighter, target, total)
        if strike.luck:
            self.pay_merit(fighter, "luck", "luck")
        total.add("hp", sum(luck := self._luck(fighter)), Why("dice.luck", who))
        notes = tuple(self._notes(fighter, strike))
        self.moves.append(Move(who, "roll", target.id, None, strike.phantasm, rolls, luck, notes))
        return total

    def _notes(self, fighter: Fighter, strike: Strike) -> Iterator[str]:
        """What the strike leaves open, or pays for and does not get from the calculator."""
        if len(self.possible_targets(fighter)) > 1:
            yield "first_target"
        if strike.phantasm and strike.phantasm_damage is None:
            phantasm = fighter.phantasm(strike.phantasm)
            if not self.built_damage(phantasm):
                yield "only_its_mana"
            elif (
                phantasm.mana_damage
                or phantasm.abilities
                or any(trait.trait != "attack" for trait in phantasm.traits)
            ):
                yield "only_hp_damage"

    def is_anti_unit(self, fighter: Fighter) -> bool:
        used = self.strike_of(fighter).phantasm
        phantasm = fighter.phantasm(used) if used else None
        return (
            phantasm is not None and phantasm.form == "attack" and scale_of(phantasm) == "anti_unit"
        )

    def phantasm_targets(self, fighter: Fighter) -> list[Fighter]:
        """Never split: an anti-unit one hits one target in full, and any other each opponent."""
        if self.is_anti_unit(fighter):
            return [self.main_target(fighter)]
        return self.foes(fighter, "front")

    def built_damage(self, phantasm: Phantasm) -> int:
        traits = sum(ranks.count(t.rank) for t in phantasm.traits if t.trait == "attack")
        cards = power(phantasm, phantasm.hp_damage, self.rules) * self.rules.phantasms.cards
        return cards + power(phantasm, traits * self.dice.turns, self.rules)

    def _phantasm(self, fighter: Fighter, strike: Strike) -> Iterator[Hit]:
        if strike.phantasm is None:
            return
        phantasm = fighter.phantasm(strike.phantasm)
        lasts = {"turns": self.dice.turns} if phantasm.form in ("field", "army") else {}
        self.release(fighter, phantasm, "phantasm", **lasts)
        built = self.built_damage(phantasm)
        why = Why(f"builds.{phantasm.form}", fighter.id, phantasm.id)
        for foe in self.phantasm_targets(fighter):
            damage = Damage().add(
                "hp", built if strike.phantasm_damage is None else strike.phantasm_damage, why
            )
            if foe.id in strike.spare:
                damage.divide("hp", self.dice.half, Why("dice.half"))
            yield Hit(fighter.id, foe.id, "phantasm", damage)

    def master_damage(self, fighter: Fighter, stat: str) -> int:
        master = self.partner(fighter) if fighter.entrant.is_servant else fighter
        if master is None:
            refuse("no_contract", "dice.master_strike", "master_strike", character=fighter.id)
        factor: int = getattr(self.dice.master_strike, stat)
        return ranks.count(master.entrant.stats[stat]) * factor

    def _master_strike(self, fighter: Fighter, strike: Strike) -> Iterator[Hit]:
        if stat := strike.master_strike:
            amount = self.master_damage(fighter, stat)
            self.pay_merit(fighter, "master_strike", "master_strike")
            damage = Damage().add("special", amount, Why("dice.master_strike", fighter.id))
            yield Hit(fighter.id, self.main_target(fighter).id, "master_strike", damage)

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
                if self.is_anti_unit(fighter):
                    (opening if self._is_late(self.main_target(fighter)) else pool)[key] = (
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

    def shares_of(self, fighter: Fighter) -> dict[str, int]:
        """How it divides its normal total, among three or more sides."""
        main = self.main_target(fighter)
        shares = {key: share for key, share in self.strike_of(fighter).shares.items() if share}
        if self.is_anti_unit(fighter):
            shares.pop(main.id, None)
            shares = shares or {foe.id: 1 for foe in self.foes(fighter, "front") if foe is not main}
        return shares or {main.id: 1}

    def _free_for_all(self, totals: dict[str, Damage]) -> Iterator[Hit]:
        for key, total in totals.items():
            shares = self.shares_of(fighter := self.fighters[key])
            if self.is_anti_unit(fighter):
                total = self._half(total)
            for foe, share in shares.items():
                damage = (
                    total.copy()
                    .times("hp", share, Why("dice.split"))
                    .divide("hp", sum(shares.values()), Why("dice.split"))
                )
                if self._is_off_guard(foe, key):
                    ratio, why = self.dice.off_guard, Why("dice.off_guard")
                    damage.times("hp", ratio.times, why)
                    damage.set(
                        "hp", divide_up(damage["hp"], ratio.over), why, "divide_up", ratio.over
                    )
                yield Hit(key, foe, "roll", damage)

    def _land_all(self, hits: list[Hit]) -> None:
        """Who has won is settled before luck takes anything off."""
        luck = {key: sum(self._luck(f)) for key, f in self.fighters.items()}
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
        turns = self.length(closing)
        return self.report(closing, turns, exchanges=turns)

    def length(self, closing: Closing) -> int:
        return self.dice.turns if closing.turns is None else max(closing.turns, self._longest())

    def _longest(self) -> int:
        return max((use.turns or 0 for f in self.fighters.values() for use in f.uses), default=0)
