"""What both editions' calculators share: the fighters, their turns, and the report."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from msgspec.structs import replace

from domain.actions import joined_waivers
from domain.grail import ranks
from domain.grail.actions import MeritUse
from domain.grail.battles import WHOLE_BATTLE, Battle, BattleSpell, Blow, PhantasmUse, Side, Stay
from domain.grail.lineups import Closing, Lineup, Row, refuse
from domain.grail.phantasms import madness_faults
from domain.grail.rules import GrailRules
from domain.grail.sheets import Phantasm
from domain.input.spelling import nearest
from domain.refusals import Refusal, located
from domain.values import Value
from projections.engine.battle_log import FighterView
from projections.grail.combat import spells
from projections.grail.combat.damage import Hit
from projections.grail.combat.fighter import Fighter, Move
from projections.grail.ledgers import purse

MAX_USES = 50  # of Phantasms, which is as many as a report may list


class Played(Value, frozen=True):
    """One turn of the log."""

    number: int
    moves: list[Move]
    hits: list[Hit]
    balances: dict[str, FighterView]

    def shows(self, owner: str, phantasm: str) -> bool:
        causes = (term.why for hit in self.hits for term in hit.damage.terms)
        return any((move.actor, move.phantasm) == (owner, phantasm) for move in self.moves) or any(
            (why.owner, why.phantasm) == (owner, phantasm) for why in causes
        )


class Battlefield:
    def __init__(self, lineup: Lineup, rules: GrailRules) -> None:
        self.lineup, self.rules = lineup, rules
        self.fighters = {entrant.id: Fighter.of(entrant) for entrant in lineup.entrants}
        self.turn = 0
        self.magic = False
        self.log: list[Played] = []
        self.moves: list[Move] = []
        self.hits: list[Hit] = []

    def fighter(self, wanted: str, field: str) -> Fighter:
        if wanted not in self.fighters:
            present = [key for key, fighter in self.fighters.items() if fighter.row]
            refuse(
                "not_fighting",
                "combat.play",
                field,
                character=wanted,
                nearest=nearest(wanted, present),
            )
        return self.fighters[wanted]

    def partner(self, fighter: Fighter) -> Fighter | None:
        return self.fighters.get(fighter.entrant.partner or "")

    def allies(self, fighter: Fighter) -> list[Fighter]:
        """Itself too."""
        return [f for f in self.fighters.values() if f.standing and not f.opposes(fighter)]

    def foes(self, fighter: Fighter, row: Row | None = None) -> list[Fighter]:
        standing = (f for f in self.fighters.values() if f.standing and f.opposes(fighter))
        return [foe for foe in standing if row in (None, foe.row)]

    def foe(self, fighter: Fighter, wanted: str | None, field: str = "target") -> Fighter:
        """The opponent named, or the only one who stood in a front row as the turn began."""
        foes = {
            foe.id: foe
            for foe in self.foes(fighter, None if wanted else "front")
            if wanted or foe.summoned_in != self.turn
        }
        if (
            (gone := self.fighters.get(wanted or ""))
            and gone.fled
            and gone.stay.meets(fighter.stay)
        ):
            refuse("has_fled", "combat.fleeing", field, character=wanted)
        if wanted not in foes and (wanted or len(foes) != 1):
            refuse("choose_one", "combat.play", field, field=field, choices=list(foes))
        return foes[wanted] if wanted else next(iter(foes.values()))

    def stays(self, characters: Iterable[str]) -> list[Stay]:
        """When those of them who came onto the field were there."""
        known = (self.fighters[key] for key in characters if key in self.fighters)
        return [fighter.stay for fighter in known if fighter.row] or [WHOLE_BATTLE]

    def sides_standing(self) -> set[int]:
        """A side with nobody left in its front row is beaten."""
        return {f.entrant.side for f in self.fighters.values() if f.standing and f.row == "front"}

    def require(self, faults: Iterable[Refusal], field: str) -> None:
        """Refuses a play for the first of the ledger's own checks that holds for this battle."""
        for each in faults:
            if each.holds(self.rules.basis, self.lineup.waive):
                refuse(each.code, each.rule or "", field, **each.params)

    def pay_merit(self, fighter: Fighter, use: MeritUse, field: str) -> None:
        terms, is_servant = self.rules.merit_uses.get(use), fighter.entrant.is_servant
        if terms is None or terms.who not in ("anyone", "servant" if is_servant else "master"):
            refuse("wrong_role", f"merit_uses.{use}", field, character=fighter.id, role="servant")
        partner = self.partner(fighter)
        spare = purse.lendable(
            "merit", partner.merit if partner else 0, self.rules, to_servant=is_servant
        )
        fighter.afford("merit", terms.cost, f"merit_uses.{use}", field, spare)
        lent = purse.borrowed(terms.cost, fighter.merit, spare)
        fighter.merit -= terms.cost - lent
        fighter.used["merit",] += terms.cost
        if partner:
            partner.merit -= lent

    def release(
        self, fighter: Fighter, phantasm: Phantasm, field: str = "phantasm", **details: int
    ) -> int:
        """Pays for a new use of a Phantasm, and returns its index."""
        madness, arms = fighter.entrant.skills.get("madness"), fighter.entrant.arms
        if phantasm.is_passive:
            refuse("passive_needs_no_card", "combat.play", field)
        rank = ranks.count(madness, self.rules.ranks.ex_skill) if madness else 0
        self.require(madness_faults(fighter.id, rank, phantasm, self.rules), field)
        if phantasm.needs_weapon and {arms.main, arms.secondary}.isdisjoint(("melee", "ranged")):
            refuse("needs_weapon", "arms.unarmed", field, character=fighter.id)
        if sum(len(f.uses) + len(f.passives) for f in self.fighters.values()) >= MAX_USES:
            refuse("too_many", "combat.play", field, limit=MAX_USES)
        use = replace(
            PhantasmUse(fighter.id, phantasm.id, empowered=fighter.empowering > 0), **details
        )
        fighter.settle([*fighter.uses, use], self.rules, field)
        fighter.empowering -= use.empowered
        return len(fighter.uses) - 1

    def land(self, hit: Hit) -> None:
        self.fighters[hit.target].take(hit, self.turn)
        self.hits.append(hit)

    def hear_last_words(self, plays: Sequence[Any]) -> None:
        """A retreat is all that can be played once a battle is decided, or as it is ended."""
        if not plays:
            refuse("battle_decided", "combat.play", "plays/0")
        for n, play in enumerate(plays):
            with located(f"/plays/{n}"):
                if play != type(play)(play.actor, spells=("retreat",)):
                    refuse("battle_decided", "combat.play", "")
                spells.cast(self, self.fighter(play.actor, "actor"), "retreat")

    def thin_out(self) -> None:
        """Takes off the field whoever has fallen or got away."""
        for fighter in self.fighters.values():
            if fighter.standing and fighter.hp <= 0:
                fighter.down = True
                self.moves.append(Move(fighter.id, "down"))
            elif fighter.standing and fighter.fleeing:
                fighter.stay = replace(fighter.stay, last=self.turn)
                self.moves.append(Move(fighter.id, "fled"))
            if fighter.down:
                spells.carry_off(self, fighter)

    def end_turn(self) -> None:
        self.thin_out()
        if (
            self.log and self.log[-1].number == self.turn
        ):  # what follows the last turn belongs to it
            last = self.log.pop()
            self.moves, self.hits = last.moves + self.moves, last.hits + self.hits
        self.log.append(Played(self.turn, self.moves, self.hits, self.balances()))
        self.moves, self.hits = [], []

    def balances(self) -> dict[str, FighterView]:
        return {key: fighter.view() for key, fighter in self.fighters.items()}

    def leader(self) -> str | None:
        """Someone of the side that has won, if one has."""
        if len(sides := self.sides_standing()) != 1:
            return None
        return next(f.id for f in self.fighters.values() if f.standing and f.entrant.side in sides)

    def report(self, closing: Closing, turns: int, exchanges: int = 1) -> Battle:
        present = [fighter for fighter in self.fighters.values() if fighter.row]
        masters = [(fighter, self.partner(fighter)) for fighter in self.fighters.values()]
        guarded = [servant for master, servant in masters if servant and "guard" in master.spells]
        return Battle(
            self.lineup.region,
            turns,
            tuple(_side(present, n) for n in dict.fromkeys(f.entrant.side for f in present)),
            winner=closing.winner or self.leader(),
            magic=self.magic,
            support_spells={f.id: f.support_spells for f in present if f.support_spells},
            blows=_blows((hurt for fighter in present for hurt in fighter.hurts), exchanges),
            phantasms=tuple(
                replace(use, unseen_by=self._unseen_by(f, use.phantasm))
                for f in present
                for use in (*f.uses, *(PhantasmUse(f.id, p) for p in f.passives))
            ),
            command_spells=tuple(
                BattleSpell(master.id, kind) for master, _ in masters for kind in master.spells
            ),
            mana_spent={f.id: spent for f in present if (spent := f.mana_spent.total())},
            merit_spent={f.id: spent for f in present if (spent := f.used["merit",])},
            healed={servant.id: servant.healed for servant in guarded},
            skill_uses=closing.skill_uses,
            ref=closing.ref,
            note=closing.note,
            public_note=closing.public_note,
            waive=joined_waivers(self.lineup.waive, closing.waive),
            joined={f.id: f.stay.first for f in present if f.stay.first > 1},
            fled={f.id: f.stay.last for f in present if f.stay.last},
        )

    def _unseen_by(self, owner: Fighter, phantasm: str) -> tuple[str, ...]:
        """The opponents who met its owner, and were there in no turn in which it showed."""
        if owner.phantasm(phantasm).is_passive:
            return ()
        return tuple(
            foe.id
            for foe in self.fighters.values()
            if foe.row and foe.opposes(owner) and foe.stay != WHOLE_BATTLE
            if foe.stay.meets(owner.stay)
            and not any(p.shows(owner.id, phantasm) for p in self.log if foe.stay.has(p.number))
        )


def _side(present: list[Fighter], number: int) -> Side:
    members = [fighter for fighter in present if fighter.entrant.side == number]
    return Side(*(tuple(f.id for f in members if f.row == row) for row in ("front", "back")))


def _blows(hurts: Iterable[tuple[int, Hit]], exchanges: int) -> tuple[Blow, ...]:
    """A turn in which damage passed from one to another is so many exchanges, whatever its hits."""
    hp: Counter[tuple[str, str]] = Counter()
    mana: Counter[tuple[str, str]] = Counter()
    turns: dict[tuple[str, str], set[int]] = {}
    for turn, hit in sorted(hurts, key=lambda hurt: hurt[0]):
        pair = (hit.source, hit.target)
        hp[pair] += hit.hp
        mana[pair] += hit.mana
        turns.setdefault(pair, set()).add(turn)
    return tuple(Blow(*pair, len(t) * exchanges, hp[pair], mana[pair]) for pair, t in turns.items())
