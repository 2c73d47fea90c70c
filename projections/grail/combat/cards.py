"""A battle of the card edition, turn by turn."""

from collections.abc import Iterator

from msgspec.structs import replace

from domain.actions import joined_waivers
from domain.grail import effects
from domain.grail.battles import Battle, Stay
from domain.grail.lineups import Closing, Lineup, refuse
from domain.grail.phantasms import scale_of
from domain.grail.rules import GrailRules
from domain.grail.turns import CardRuling, Muster, Play, Turn
from domain.refusals import located
from projections.grail.combat import attacks, boons, defense, exchanges, extra_hp, spells, summons
from projections.grail.combat.attacks import Attack
from projections.grail.combat.battlefield import Battlefield
from projections.grail.combat.damage import Damage, Why
from projections.grail.combat.defense import Stance
from projections.grail.combat.fighter import Fighter, Move

MAX_TURNS = 300


class CardBattle(Battlefield):
    """A turn that is refused leaves it half played: play the earlier turns again to go on."""

    playable = spells.WITH_CARDS

    def __init__(self, lineup: Lineup, rules: GrailRules) -> None:
        super().__init__(lineup, rules)
        self.stances: dict[str, Stance] = {}
        for fighter in self.fighters.values():
            if fighter.row:
                self._enter(fighter)
        extra_hp.lend(self)

    def _enter(self, fighter: Fighter) -> None:
        if (worn := fighter.entrant.arms.secondary) in ("armor", "magic_armor"):
            cost = getattr(self.rules.arms, worn).mana
            fighter.armored = cost <= fighter.mana
            fighter.pay_mana(cost * fighter.armored, 0, f"arms.{worn}", "")
        extra_hp.give_on_entering(self, fighter)
        for phantasm in fighter.entrant.phantasms:
            extra_hp.grant_abilities(self, fighter, phantasm, always_on=True)
            if phantasm.form == "special" and phantasm.is_passive:
                fighter.passives.append(phantasm.id)

    def join(self, arrival: Lineup) -> None:
        """Between two turns."""
        self.lineup = replace(self.lineup, waive=joined_waivers(self.lineup.waive, arrival.waive))
        for entrant in arrival.entrants:
            fighter = Fighter.of(entrant)
            fighter.stay = Stay(self.turn + 1)
            if absent := self.fighters.pop(entrant.id, None):
                # What it has spent from afar is not in the ledger yet.
                fighter.spells = absent.spells
                fighter.command_spells -= absent.entrant.command_spells - absent.command_spells
                fighter.merit -= absent.entrant.merit - absent.merit
            self.fighters[entrant.id] = fighter
        for fighter in (self.fighters[entrant.id] for entrant in arrival.entrants if entrant.row):
            self._enter(fighter)
            self.moves.append(Move(fighter.id, "joins"))
            if partner := self.partner(fighter):
                partner.will_retreat = False  # which is only for a Master who is not there
        extra_hp.lend(self)

    @property
    def decided(self) -> bool:
        return len(self.sides_standing()) < 2

    def play(self, turn: Turn) -> None:
        if self.decided:
            self.hear_last_words(turn.plays)
            self.end_turn()
            return
        rulings = {
            self.fighter(r.actor, f"rulings/{n}/actor").id: r for n, r in enumerate(turn.rulings)
        }
        plays, cards = self.declare(turn.plays, rulings)
        self._exchange(cards, rulings)
        for fighter in (fighter for fighter in self.fighters.values() if fighter.standing):
            summons.field_strikes(self, fighter)
            summons.army_strikes(self, fighter, plays[fighter.id])
        everyone = self.fighters.values()
        # The end of one field may fell the owner of another.
        while owner := next(
            (f for f in everyone if f.leaving and f.active_field is not None), None
        ):
            summons.end_field(self, owner)
        for fighter in everyone:
            fighter.troopers = [t for t in fighter.troopers if t.hp > 0 and not fighter.leaving]
        self.end_turn()

    def thin_out(self) -> None:
        super().thin_out()
        extra_hp.lend(self)

    def declare(
        self, given: tuple[Play, ...], rulings: dict[str, CardRuling], *, whole: bool = True
    ) -> tuple[dict[str, Play], list[Attack]]:
        """Checks and pays for everyone's play. Nothing here depends on another team's."""
        if self.turn >= MAX_TURNS:
            refuse("too_many", "combat.play", "", limit=MAX_TURNS)
        self.turn += 1
        self.stances = {key: Stance() for key in self.fighters}
        places: dict[str, str] = {}
        for n, play in enumerate(given):
            with located(place := f"/plays/{n}"):
                fighter = self.fighter(play.actor, "actor")
                if places.setdefault(fighter.id, place) != place:
                    refuse("plays_twice", "combat.play", "actor", character=fighter.id)
                for kind in play.spells:
                    servant = spells.cast_with_cards(self, fighter, kind, play.summon_to)
                    if kind == "summon":
                        self._enter(servant)
                        extra_hp.lend(self)
        plays = {key: Play(key) for key in self.fighters} | {play.actor: play for play in given}
        for fighter in (fighter for fighter in self.fighters.values() if fighter.standing):
            fighter.wounded = fighter.hp * self.rules.combat.wounded <= fighter.entrant.max_hp
            summons.keep_field(self, fighter, dismissed=plays[fighter.id].end_field)
        cards: list[Attack] = []
        for key, fighter in self.fighters.items():
            with located(places.get(key, "")):
                cards += self._act(
                    fighter, plays[key], rulings[key].base if key in rulings else None
                )
                if whole:  # or else the Servant may yet hand in what an `empower` is for
                    spells.check_empowered(fighter)
        return plays, cards

    def _act(self, fighter: Fighter, play: Play, base: int | None) -> list[Attack]:
        if not fighter.standing:
            if play != Play(play.actor, spells=play.spells, summon_to=play.summon_to):
                code = "fallen" if fighter.down else "has_fled" if fighter.fled else "not_fighting"
                refuse(code, "combat.play", "actor", character=fighter.id)
            return []
        if play.flee:
            self._turn_to_flee(fighter, play)
        stance = self.stances[fighter.id]
        stance.covering = play.cover and fighter.row == "front"
        self._support(fighter, play)
        if play.phantasm and fighter.phantasm(play.phantasm).form == "army":
            play = replace(play, phantasm=None, army=Muster(play.phantasm))
        if play.army:
            summons.muster(self, fighter, play.army)
        for wanted in (*play.army_targets, *filter(None, [play.target])):
            self.foe(fighter, wanted, "target" if wanted == play.target else "army_targets")
        if play.gaze:
            stance.gazing = self._open_eyes(fighter)
        cards = list(self._cards(fighter, play, base))
        stance.shooting = (
            any(card.delivery == "ranged" for card in cards)
            and getattr(fighter.entrant.arms, play.arm, None) == "ranged"
        )
        stance.exposed = next((card for card in cards if card.far), None)
        return cards

    def _turn_to_flee(self, fighter: Fighter, play: Play) -> None:
        """It answers nothing in this turn, and gets away if it still stands at the end."""
        if play.card or play.phantasm or play.army or play.gaze or play.plus:
            refuse("flees_without_a_card", "combat.fleeing", "flee", character=fighter.id)
        if fighter.releasing is not None:
            refuse("flees_while_releasing", "combat.fleeing", "flee", character=fighter.id)
        fighter.fleeing = True
        self.moves.append(Move(fighter.id, "flee"))

    def _support(self, fighter: Fighter, play: Play) -> None:
        """The GM plays what a support spell does. It counts here for the secrecy that it costs."""
        casts = boons.of(self, fighter, effects.Cast) if fighter.entrant.is_servant else None
        for _ in range(play.support_spells):
            if casts is not None and not any(boon.spend(fighter, "", self.turn) for boon in casts):
                refuse("cannot_cast", "combat.play", "support_spells", character=fighter.id)
            fighter.support_spells += 1
            self.magic = True

    def _open_eyes(self, fighter: Fighter) -> boons.Boon[effects.Gaze]:
        if not (eyes := boons.of(self, fighter, effects.Gaze)):
            refuse("lacks_skill", "combat.play", "gaze", character=fighter.id, skill="mystic_eyes")
        fighter.pay_mana(eyes[0].effect.mana, self.turn, eyes[0].why.rule, "gaze")
        return eyes[0]

    def _cards(self, fighter: Fighter, play: Play, base: int | None) -> Iterator[Attack]:
        if fighter.releasing is not None:
            going = fighter.uses[fighter.releasing].phantasm
            if play.card or play.phantasm not in (None, going):
                refuse("still_releasing", "phantasms.cards", "card", character=fighter.id)
            yield from self._go_on(fighter, play, fighter.releasing, base, first=False)
        elif play.card and play.phantasm:
            refuse("card_or_phantasm", "combat.play", "card")
        elif play.card:
            yield from attacks.with_card(self, fighter, play, play.card, base)
        elif play.phantasm:
            phantasm = fighter.phantasm(play.phantasm)
            if phantasm.needs_weapon and play.arm == "unarmed":
                refuse("needs_weapon", "arms.unarmed", "arm", character=fighter.id)
            extra_hp.grant_abilities(self, fighter, phantasm, always_on=False)
            if phantasm.form == "field":
                summons.chant(self, fighter, phantasm)
            else:
                index = self.release(fighter, phantasm, cards=1)
                yield from self._go_on(fighter, play, index, base, first=True)

    def _go_on(
        self, fighter: Fighter, play: Play, index: int, base: int | None, *, first: bool
    ) -> list[Attack]:
        """The next of a released Phantasm's cards."""
        use = fighter.uses[index] = replace(
            fighter.uses[index], cards=(fighter.uses[index].cards or 0) + (not first)
        )
        phantasm = fighter.phantasm(use.phantasm)
        done = phantasm.form == "special" or (use.cards or 0) >= self.rules.phantasms.cards
        fighter.releasing = None if done else index
        if phantasm.form == "attack":
            if first or play.target:
                attacks.aim_phantasm(self, fighter, play, phantasm)
            return attacks.with_phantasm(self, fighter, play, phantasm, base)
        if phantasm.form == "defense":
            self.stances[fighter.id].blocking = phantasm
            attacks.buy_plus(self, fighter, phantasm, asked=play.plus)
        self.moves.append(Move(fighter.id, "phantasm", phantasm=phantasm.id))
        return []

    def _exchange(self, cards: list[Attack], rulings: dict[str, CardRuling]) -> None:
        """All results first, since the cards are played at the same time."""
        results = [
            "ignored" if defense.ignores(self, c, self.stances[c.target.id]) else "" for c in cards
        ]
        live = [card for card, result in zip(cards, results, strict=True) if not result]
        results = [r or self._result(c, live, rulings) for c, r in zip(cards, results, strict=True)]
        winners, losers, splashed = set(), set(), set()
        for card, result in zip(cards, results, strict=True):
            phantasm = card.phantasm.id if card.phantasm else None
            self.moves.append(Move(card.actor.id, card.card, card.target.id, result, phantasm))
            if result in ("won", "unanswered"):
                winners.add(card.actor.id)
                losers.add(card.target.id)
                defense.strike(self, card, self.stances[card.target.id])
                if (
                    splash := (card.actor.id, card.phantasm and card.target.entrant.side)
                ) not in splashed:
                    splashed.add(splash)
                    self._spread(card)
            elif result != "ignored" and card.ex and not card.phantasm:
                defense.strike(self, card, self.stances[card.target.id])
            elif result != "ignored" and card.on_loss:
                defense.hurt(self, card.actor, card.target, card.card, card.on_loss)
        for key, fighter in self.fighters.items():
            fighter.wins_in_a_row = fighter.wins_in_a_row + 1 if key in winners else 0
            fighter.losses_in_a_row = fighter.losses_in_a_row + 1 if key in losers else 0
            fighter.losses += key in losers

    def _result(self, card: Attack, live: list[Attack], rulings: dict[str, CardRuling]) -> str:
        answer = next((c for c in live if c.actor is card.target and c.target is card.actor), None)
        own, other = (rulings.get(c.actor.id) if c else None for c in (card, answer))
        if own and own.wins is not None:
            return "won" if own.wins else "lost"
        if other and other.wins is not None:
            return "lost" if other.wins else "won"
        return exchanges.result(card, answer, self.rules)

    def _spread(self, card: Attack) -> None:
        """What a winning card does to others than its target."""
        actor = card.actor
        if card.phantasm is None:
            sweep, why = self.rules.cards[card.card].sweep, Why(f"cards.{card.card}", actor.id)
            for foe in (foe for foe in self.foes(actor) if sweep and actor.steps_to(foe) == 1):
                defense.hurt(self, actor, foe, "splash", Damage().add("special", sweep, why))
            return
        scale, side = scale_of(card.phantasm), self.allies(card.target)
        splash, why = (
            self.rules.scales[scale].splash,
            Why(f"scales.{scale}", actor.id, card.phantasm.id),
        )
        cover = next((ally for ally in side if self.stances[ally.id].covering), None)
        for behind in (ally for ally in side if ally.row == "back" and splash):
            damage = Damage().add("hp", splash, why)
            defense.hurt(
                self, actor, cover or behind, "splash", damage, {"phantasm"}, irresistible=card.ex
            )

    def close(self, closing: Closing) -> Battle:
        """Ends the fields that still stand, lets the fighters disengage, and reports."""
        for fighter in self.fighters.values():
            summons.end_field(self, fighter)
        for n, use in enumerate(closing.skill_uses):
            with located(f"/skill_uses/{n}"):
                self._undo(self.fighter(use.actor, "actor"), use.skill)
        self.end_turn()
        return self.report(closing, self.length(closing))

    def length(self, closing: Closing) -> int:
        return self.turn

    def _undo(self, fighter: Fighter, skill: str) -> None:
        for boon in (
            b for b in boons.of(self, fighter, effects.Undo) if b.why.rule == f"skills.{skill}"
        ):
            if fighter.hp <= 0 or fighter.mana <= 0:
                refuse("cannot_disengage", boon.why.rule, "skill", character=fighter.id)
            cards = list(dict.fromkeys((turn, hit.source) for turn, hit in fighter.hurts))
            undone = cards[max(0, len(cards) - boon.amount(fighter)) :]
            fighter.mana += sum(
                hit.mana for turn, hit in fighter.hurts if (turn, hit.source) in undone
            )
            fighter.mana += sum(fighter.mana_spent.pop(turn, 0) for turn, _ in undone)
            fighter.hurts = [
                (turn, hit) for turn, hit in fighter.hurts if (turn, hit.source) not in undone
            ]
            # As the ledger will have it: the blows first, then the healing, up to the maximum.
            hurt = fighter.entrant.hp - sum(hit.hp for _, hit in fighter.hurts)
            fighter.hp = max(hurt, min(hurt + fighter.healed, fighter.entrant.max_hp))
            self.moves.append(Move(fighter.id, "disengage"))
