"""Played battles: stands between the service and each edition's calculator."""

import copy
from collections.abc import Iterator, Sequence, Set
from random import Random
from typing import Any

import msgspec
from msgspec.structs import replace

from domain.actions import Action
from domain.grail.battles import Battle, Side
from domain.grail.lineups import Closing, Joining, Lineup, Opening, refuse
from domain.grail.rules import GrailRules
from domain.grail.turns import Play, Turn
from domain.input.patches import plain
from domain.refusals import MalformedError, Refusal, RefusedError
from domain.values import MAX_COUNT, Json
from domain.wording import Caution, Words
from projections.engine.battle_log import BattleLog, CardOption, Options, PhantasmOption
from projections.engine.calculator import BattleSystem, Calculator, Knowledge, blame
from projections.engine.offers import Repertoire
from projections.grail.combat import attacks, entrants, in_vain, offers, spells
from projections.grail.combat.battlefield import Battlefield
from projections.grail.combat.cards import CardBattle
from projections.grail.combat.dice import Clash, DiceBattle, Strike
from projections.grail.combat.log import log_of
from projections.grail.state import War


class _WarBattles(BattleSystem):
    opening_type = Opening
    joining_type = Joining
    closing_type = Closing

    def first_report(self, opening: Opening) -> Action:
        return Battle(opening.region, 0, opening.sides, waive=opening.waive)

    def lineup(self, state: War, rules: GrailRules, opening: Opening) -> Json:
        entering = entrants.of(state, rules, opening.region, enumerate(opening.sides))
        lineup: Json = plain(Lineup(opening.region, entering, opening.waive, lends_hp=self.sealed))
        return lineup


def _lineup(data: Json) -> Lineup:
    try:
        return msgspec.convert(data, Lineup)
    except msgspec.ValidationError as error:
        raise MalformedError.of("bad_evidence", "/evidence", cause=str(error)) from None


class _WarCalculator(Calculator):
    def __init__(self, battle: CardBattle | DiceBattle) -> None:
        self.battle = battle

    def _check_spells(self, plays: Sequence[Play | Strike]) -> None:
        spells.check_playable(
            (play.spells for play in plays), self.battle.playable, self.battle.rules
        )

    def _check_guards(self, plays: Sequence[Play]) -> None:
        """For a new turn only: one that is stored was paid for as it was."""
        for play in (play for play in plays if "guard" in play.spells):
            servant = self.battle.partner(self.battle.fighter(play.actor, "actor"))
            if servant and servant.hp >= servant.entrant.max_hp:
                refuse("unhurt", "command_spells.guard", "spells", character=servant.id)

    def complete(self, turn: Any, random: Random) -> Any:
        self._check_spells(turn.plays)
        if isinstance(self.battle, CardBattle) or self.decided:
            return turn
        in_vain.check_clash(self.battle, turn)
        return self.battle.rolled(turn, random)

    @property
    def decided(self) -> bool:
        return self.battle.decided

    def play(self, turn: Any) -> None:
        self.battle.play(turn)

    def check(self, plays: Sequence[Play], *, whole: bool = False) -> None:
        self._declared(plays, whole=whole)

    def _declared(
        self, plays: Sequence[Play], *, whole: bool = False
    ) -> tuple[CardBattle, list[attacks.Attack]]:
        """A copy of the battle in which they are paid for, and their cards."""
        assert isinstance(self.battle, CardBattle)
        self._check_spells(plays)
        self._check_guards(plays)
        trial = copy.copy(self.battle)
        trial.fighters = copy.deepcopy(self.battle.fighters)
        trial.log, trial.moves, trial.hits = [], [], []
        if not trial.decided:
            return trial, trial.declare(tuple(plays), {}, whole=whole)[1]
        if said := [play for play in plays if play != Play(play.actor)]:
            trial.hear_last_words(said)
        return trial, []

    def _struck(self, plays: Sequence[Strike]) -> tuple[DiceBattle, list[attacks.Attack]]:
        """The same in the dice edition."""
        assert isinstance(self.battle, DiceBattle)
        self._check_spells(plays)
        trial = copy.deepcopy(self.battle, {id(self.battle.rules): self.battle.rules})
        if not trial.decided:
            trial.pay_for(trial.rolled(Clash(tuple(plays)), Random(0)))
        elif plays:
            trial.hear_last_words(plays)
        return trial, []

    def repertoire(self, character: str, words: Words) -> Repertoire:
        battle, fighter = self.battle, self.battle.fighter(character, "")

        def trial(plays: Sequence[Json]) -> tuple[Battlefield, list[attacks.Attack]]:
            if isinstance(battle, CardBattle):
                return self._declared(msgspec.convert(plays, list[Play]))
            return self._struck(msgspec.convert(plays, list[Strike]))

        if isinstance(battle, CardBattle):
            return offers.CardHand(battle, fighter, trial, words).repertoire()
        return offers.DiceHand(battle, fighter, trial, words).repertoire()

    def check_hand(self, plays: Sequence[Play]) -> None:
        self._check_spells(plays)
        cast = self.battle.fighter(plays[0].actor, "actor").support_spells if plays else 0
        for n, play in enumerate(plays):
            if play.support_spells and (cast := cast + play.support_spells) > MAX_COUNT:
                at = f"/plays/{n}/support_spells"
                raise RefusedError.of(
                    "battle_too_large", at, field="support_spells", limit=MAX_COUNT
                )

    def so_far(self) -> Action:
        return self.battle.report(Closing(), self.battle.turn)

    def standing_part(self, play: Play) -> Play | None:
        fighter = self.battle.fighters.get(play.actor)
        if fighter is None or fighter.down:
            return None
        servant = self.battle.partner(fighter)
        if self.decided:
            return self.last_word([play])
        if play.spells and servant and (servant.down or servant.fled):
            play = replace(play, spells=("retreat",) if self.last_word([play]) else ())
        if fighter.fled:
            return Play(play.actor, spells=play.spells) if play.spells else None
        return play

    def obstacle(self, plays: Sequence[Play]) -> tuple[str, Refusal] | None:
        actors = {play.actor for play in plays}
        team = self.team(plays[0].actor)
        try:
            self.check(plays, whole=actors.issuperset(team.intersection(self.due(plays))))
        except RefusedError as error:
            refusal = error.refusals[0]
            if refusal.code == "nothing_to_empower":
                master = next(play for play in plays if "empower" in play.spells)
                return master.actor, replace(refusal, pointer="/plays/0/spells")
            blamed, refusal = blame(refusal, plays)
            return blamed or plays[0].actor, refusal
        return None

    def due(self, sealed: Sequence[Play]) -> list[str]:
        battle, everyone = self.battle, self.battle.fighters.values()
        if self.decided:
            masters = (battle.partner(fighter) for fighter in everyone if fighter.down)
            return [m.id for m in masters if m and spells.may_retreat(battle, m)]
        summoning = {p.actor for p in sealed if "summon" in p.spells and p.summon_to == "front"}
        return [
            f.id
            for f in everyone
            if (f.standing and f.row == "front" and f.releasing is None)
            or (f.row is None and f.entrant.partner in summoning)
        ]

    def last_word(self, hand: Sequence[Play]) -> Play | None:
        """A retreat, whichever turn it was meant for and whatever was to go with it."""
        for play in (play for play in hand if "retreat" in play.spells):
            master = self.battle.fighters.get(play.actor)
            if master and spells.may_retreat(self.battle, master):
                return Play(play.actor, spells=("retreat",))
        return None

    def hear(self, last_word: Play) -> None:
        self.battle.hear_last_words([last_word])

    def _side_of(self, joining: Joining) -> int:
        if not isinstance(self.battle, CardBattle):
            refuse("joins_in_the_turn", "combat.joining", "")
        if self.decided:
            refuse("battle_decided", "combat.joining", "")
        if not (joining.front or (joining.back and joining.beside)):
            refuse("nobody_in_front", "combat.joining", "front")
        if joining.beside is None:
            return 1 + max(fighter.entrant.side for fighter in self.battle.fighters.values())
        if not (ally := self.battle.fighter(joining.beside, "beside")).row:
            refuse("not_fighting", "combat.joining", "beside", character=ally.id)
        if ally.fled:
            refuse("has_fled", "combat.fleeing", "beside", character=ally.id)
        return ally.entrant.side

    def report_with(self, joining: Joining) -> Action:
        self._side_of(joining)
        report = self.battle.report(Closing(waive=joining.waive), self.battle.turn)
        sides = tuple(
            Side(side.front + joining.front, side.back + joining.back)
            if joining.beside in side.front + side.back
            else side
            for side in report.sides
        )
        new = () if joining.beside else (Side(joining.front, joining.back),)
        return replace(report, sides=sides + new)

    def arrival(self, state: War, rules: GrailRules, joining: Joining) -> Json:
        region, side = self.battle.lineup.region, Side(joining.front, joining.back)
        sides = [(self._side_of(joining), side)]
        entering = entrants.of(state, rules, region, sides, self.battle.fighters)
        arrival: Json = plain(Lineup(region, entering, joining.waive))
        return arrival

    def join(self, arrival: Json) -> None:
        if not isinstance(self.battle, CardBattle):
            refuse("joins_in_the_turn", "combat.joining", "")
        self.battle.join(_lineup(arrival))

    def options(self, character: str, others: Sequence[Play], turn: int) -> Options:
        """Found by trying each, so that the answer cannot differ from the rules."""
        battle = self.battle
        assert isinstance(battle, CardBattle)
        fighter, idle = battle.fighter(character, ""), Play(character)
        foes = [foe.id for foe in battle.foes(fighter)]

        def cards() -> Iterator[CardOption]:
            for card in battle.rules.cards:
                for arm in ("main", "secondary", "unarmed"):
                    play = replace(idle, card=card, arm=arm)
                    if targets := [
                        foe for foe in foes if self.passes(*others, replace(play, target=foe))
                    ]:
                        yield CardOption(
                            card, arm, targets, attacks.cards_left(battle, fighter, card)
                        )
                        break

        phantasms = (
            p
            for p in fighter.entrant.phantasms
            if foes and self.passes(*others, replace(idle, phantasm=p.id, target=foes[0]))
        )
        allowed = battle.rules.command_spells.in_battle
        return Options(
            turn=turn,
            cards=list(cards()),
            phantasms=[PhantasmOption(p.id, p.title, p.form) for p in phantasms],
            spells=[
                kind for kind in allowed if self.passes(replace(idle, spells=(kind,)), *others)
            ],
            gaze=self.passes(*others, replace(idle, gaze=True)),
            releasing=fighter.releasing is not None,
            flee=self.passes(*others, replace(idle, flee=True)),
        )

    def vet(self, closing: Closing) -> list[Caution]:
        if isinstance(self.battle, DiceBattle):
            in_vain.check_closing(self.battle, closing)
        if closing.turns in (None, turns := self.battle.length(closing)):
            return []
        return [("battle.turns_ignored", {"stated": closing.turns, "turns": turns})]

    def close(self, closing: Closing, evidence: Json) -> Action:
        return replace(self.battle.close(closing), evidence=evidence)

    def present(self) -> list[str]:
        return [key for key, fighter in self.battle.fighters.items() if fighter.row]

    def involves(self, characters: Set[str]) -> bool:
        return not characters.isdisjoint(self.battle.fighters)

    def turns_seen(self, characters: Set[str]) -> tuple[int, int | None]:
        stays = self.battle.stays(self._teams(characters))
        lasts = [stay.last for stay in stays if stay.last]
        return min(stay.first for stay in stays), max(lasts) if len(lasts) == len(stays) else None

    def team(self, character: str) -> set[str]:
        partner = self.battle.fighter(character, "").entrant.partner
        return {character, partner} if partner else {character}

    def _teams(self, characters: Set[str]) -> set[str]:
        return {m for key in characters if key in self.battle.fighters for m in self.team(key)}

    def log(
        self, words: Words, eyes: Set[str] | None = None, known: Knowledge | None = None
    ) -> BattleLog:
        return log_of(self.battle, words, None if eyes is None else self._teams(eyes), known or {})


class CardBattles(_WarBattles):
    turn_type, play_type, sealed = Turn, Play, True

    def calculator(self, lineup: Json, rules: GrailRules) -> Calculator:
        return _WarCalculator(CardBattle(_lineup(lineup), rules))


class DiceBattles(_WarBattles):
    turn_type, play_type, sealed = Clash, Strike, False

    def calculator(self, lineup: Json, rules: GrailRules) -> Calculator:
        return _WarCalculator(DiceBattle(_lineup(lineup), rules))
