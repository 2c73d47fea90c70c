"""Played battles: takes the lineup from the war, and stands between it and the calculators."""

import copy
from collections.abc import Iterator, Sequence, Set
from random import Random
from typing import Any

import msgspec
from msgspec.structs import replace

from domain.actions import Action
from domain.grail.battles import Battle
from domain.grail.lineups import Closing, Entrant, Lineup, Opening, Row
from domain.grail.rules import GrailRules
from domain.grail.sheets import MASTER_STATS, Arms
from domain.grail.turns import Play, Turn
from domain.input.patches import plain
from domain.refusals import MalformedError, RefusedError
from domain.values import MAX_COUNT, Json, Value
from domain.wording import Words
from projections.engine.battle_log import BattleLog, CardOption, Options, PhantasmOption
from projections.engine.calculator import BattleSystem, Calculator, Knowledge
from projections.grail.combat import attacks, spells
from projections.grail.combat.cards import CardBattle
from projections.grail.combat.dice import Clash, DiceBattle, Strike
from projections.grail.combat.log import log_of
from projections.grail.ledgers import intel, inventory
from projections.grail.mechanics import command_spells
from projections.grail.state import Character, War


def _entrant(
    war: War, rules: GrailRules, character: Character, side: int, row: Row | None, region: str
) -> Entrant:
    balances, others = (
        character.balances,
        [c for c in war.characters.values() if c is not character],
    )
    servant = character.is_servant
    in_workshop = character.id in war.workshops.get(region, ())
    unaware = (
        o.id
        for o in others
        if o.balances.get(("intel", character.id, "workshop"), 0) < rules.intel.workshop_fought
    )
    return Entrant(
        id=character.id,
        side=side,
        row=row,
        partner=war.partners.get(character.id),
        is_servant=servant,
        hp=balances["hp"],
        max_hp=character.maximum("hp"),
        mana=balances["mana"],
        merit=balances.get("merit", 0),
        command_spells=balances.get("command_spells", 0),
        may_retreat=not command_spells.is_used_up(character, "retreat", rules),
        stats=dict(inventory.effective_stats(war, character, rules))
        if servant
        else {stat: balances[stat] for stat in MASTER_STATS},
        skills=character.skills,
        arms=character.servant_sheet.arms if servant else Arms(),
        phantasms=character.servant_sheet.phantasms if servant else (),
        card_bonuses=inventory.card_bonuses(war, character, rules) if servant else {},
        assault=character.id in war.now.assault,
        known_names=tuple(other.id for other in others if character.knows_name(other.id)),
        intel={o.id: grade for o in others if (grade := intel.best_grade(character, o.id, rules))},
        workshop_against=tuple(unaware) if in_workshop else (),
    )


class _WarBattles(BattleSystem):
    opening_type = Opening
    closing_type = Closing

    def first_report(self, opening: Opening) -> Action:
        return Battle(opening.region, 0, opening.sides, waive=opening.waive)

    def lineup(self, state: War, rules: GrailRules, opening: Opening) -> Json:
        places: dict[str, tuple[int, Row | None]] = {}
        for n, side in enumerate(opening.sides):
            places |= dict.fromkeys(side.front, (n, "front")) | dict.fromkeys(
                side.back, (n, "back")
            )
        for key, (n, _) in list(places.items()):
            partner = state.partners.get(key)
            # A Master casts spells from anywhere, but a Servant who has left cannot be summoned.
            if partner and not (state.characters[partner].is_servant and partner in state.now.away):
                places.setdefault(partner, (n, None))
        entrants = (
            _entrant(state, rules, state.characters[key], *at, opening.region)
            for key, at in places.items()
        )
        lineup: Json = plain(Lineup(opening.region, tuple(entrants), opening.waive))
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

    def complete(self, turn: Any, random: Random) -> Value:
        self._check_spells(turn.plays)
        return self.battle.rolled(turn, random) if isinstance(self.battle, DiceBattle) else turn

    def play(self, turn: Any) -> None:
        self.battle.play(turn)

    def check(self, plays: Sequence[Play]) -> None:
        assert isinstance(self.battle, CardBattle)
        self._check_spells(plays)
        trial = copy.copy(self.battle)
        trial.fighters = copy.deepcopy(self.battle.fighters)
        trial.log, trial.moves, trial.hits = [], [], []
        if trial.decided:
            trial.play(Turn(tuple(plays)))
        else:
            trial.declare(tuple(plays), {}, whole=False)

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

    def may_play(self, play: Play) -> bool:
        if self.battle.decided:
            return spells.is_last_word(play)
        return not self.battle.fighters[play.actor].down

    def _passes(self, *plays: Play) -> bool:
        try:
            self.check(plays)
        except RefusedError:
            return False
        return True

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
                        foe for foe in foes if self._passes(*others, replace(play, target=foe))
                    ]:
                        yield CardOption(
                            card, arm, targets, attacks.cards_left(battle, fighter, card)
                        )
                        break

        phantasms = (
            p
            for p in fighter.entrant.phantasms
            if foes and self._passes(*others, replace(idle, phantasm=p.id, target=foes[0]))
        )
        allowed = battle.rules.command_spells.in_battle
        return Options(
            turn=turn,
            cards=list(cards()),
            phantasms=[PhantasmOption(p.id, p.title, p.form) for p in phantasms],
            spells=[
                kind for kind in allowed if self._passes(replace(idle, spells=(kind,)), *others)
            ],
            gaze=self._passes(*others, replace(idle, gaze=True)),
            releasing=fighter.releasing is not None,
        )

    def close(self, closing: Closing, evidence: Json) -> Action:
        return replace(self.battle.close(closing), evidence=evidence)

    def present(self) -> list[str]:
        return [key for key, fighter in self.battle.fighters.items() if fighter.row]

    def involves(self, characters: Set[str]) -> bool:
        return not characters.isdisjoint(self.battle.fighters)

    def team(self, character: str) -> set[str]:
        partner = self.battle.fighter(character, "").entrant.partner
        return {character, partner} if partner else {character}

    def log(
        self, words: Words, eyes: Set[str] | None = None, known: Knowledge | None = None
    ) -> BattleLog:
        team = (
            None
            if eyes is None
            else {m for key in eyes if key in self.battle.fighters for m in self.team(key)}
        )
        return log_of(self.battle, words, team, known or {})


class CardBattles(_WarBattles):
    turn_type, play_type, sealed = Turn, Play, True

    def calculator(self, lineup: Json, rules: GrailRules) -> Calculator:
        return _WarCalculator(CardBattle(_lineup(lineup), rules))


class DiceBattles(_WarBattles):
    turn_type, play_type, sealed = Clash, Strike, False

    def calculator(self, lineup: Json, rules: GrailRules) -> Calculator:
        return _WarCalculator(DiceBattle(_lineup(lineup), rules))
