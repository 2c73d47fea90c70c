"""Played battles, worked out from a lineup and turns: a running one's, a file's, or an action's."""

from collections.abc import Sequence
from random import Random
from typing import Annotated, Any

from msgspec import Meta

from domain.actions import Action
from domain.input.patches import plain
from domain.input.reading import read, reread
from domain.refusals import MalformedError, NotFoundError, RefusedError, located
from domain.rules.rule_set import RuleSet
from domain.values import Json, Seq, Value
from projections.engine.calculator import BattleSystem
from projections.engine.fold import Fold
from projections.engine.ids import check_waivers
from projections.games import game_of
from replays.journal.journal import Journal
from replays.journal.replay import Replay

Turns = Annotated[tuple[Any, ...], Meta(max_length=1_000)]


class Evidence(Value, frozen=True):
    """What a played battle's action carries. The rules are those in force at `opened_at`."""

    lineup: dict[str, Any]
    opened_at: Seq
    turns: Turns = ()
    closing: dict[str, Any] = {}


class Script(Value, frozen=True):
    """A whole battle in a file."""

    opening: dict[str, Any]
    turns: Turns
    closing: dict[str, Any] = {}


def battle_system_of(rules: RuleSet) -> BattleSystem:
    if (system := game_of(rules).battle_system(rules)) is None:
        raise RefusedError.of("no_played_battles")
    return system


class PlayedBattle:
    """A battle so far. After a refusal it is of no more use, and must be made again."""

    def __init__(
        self, rules: RuleSet, lineup: Json, opened_at: int, turns: Sequence[Any] = ()
    ) -> None:
        self.system, self.lineup, self.opened_at = battle_system_of(rules), lineup, opened_at
        self.calculator, self.turns = self.system.calculator(lineup, rules), list(turns)
        for turn in turns:
            self.calculator.play(reread(turn, self.system.turn_type))

    @classmethod
    def open(cls, present: Replay, opening: object) -> "PlayedBattle":
        system = battle_system_of(present.rules)
        wanted: Any = read(opening, system.opening_type)
        check_waivers(wanted.waive, present.rules)
        # What would refuse the report had better refuse the battle before it is fought.
        if refusals := Fold(present.rules, present.state).check(system.first_report(wanted)):
            raise RefusedError(*refusals)
        return cls(present.rules, system.lineup(present.state, present.rules, wanted), present.seq)

    def play(self, turn: Value, random: Random) -> Json:
        """Plays a turn, and returns it as it is to be stored."""
        _check_limits(turn := self.calculator.complete(turn, random))
        self.calculator.play(turn)
        _check_limits(self.calculator.so_far())
        self.turns.append(stored := plain(turn))
        return dict(stored)

    def close(self, closing: object) -> Action:
        wanted = read(closing, self.system.closing_type)
        evidence = Evidence(self.lineup, self.opened_at, tuple(self.turns), plain(wanted))
        # The labels belong to the action, and the notes to the GM alone.
        for label in Action.__struct_fields__:
            evidence.closing.pop(label, None)
        return self.calculator.close(wanted, plain(evidence))


def _check_limits(made: Value) -> None:
    """What the calculator makes is held to the limits of what a GM could have written."""
    try:
        read(plain(made), type(made))
    except MalformedError as error:
        fault = error.refusals[0]
        limit = fault.params.get("limit", fault.params.get("high"))
        raise RefusedError.of("battle_too_large", field=fault.pointer[1:], limit=limit) from None


def from_script(present: Replay, data: object, random: Random) -> tuple[PlayedBattle, Action]:
    script = read(data, Script)
    with located("/opening"):
        played = PlayedBattle.open(present, script.opening)
    for n, turn in enumerate(script.turns):
        with located(f"/turns/{n}"):
            played.play(read(turn, played.system.turn_type), random)
    with located("/closing"):
        return played, played.close(script.closing)


def from_evidence(journal: Journal, seq: int) -> PlayedBattle:
    """Shows a recorded battle again, under the rules that it was fought by."""
    written = journal.records[seq].action if seq <= journal.present.seq else None
    if (data := getattr(written, "evidence", None)) is None:
        raise NotFoundError.of("no_evidence", seq=seq)
    evidence = read(data, Evidence)
    rules = journal.rules_at(min(evidence.opened_at, seq))
    # Anyone may write evidence, so it is input.
    turns = [plain(read(turn, battle_system_of(rules).turn_type)) for turn in evidence.turns]
    try:
        played = PlayedBattle(rules, evidence.lineup, evidence.opened_at, turns)
        played.close(evidence.closing)
    except (LookupError, ValueError, TypeError, ArithmeticError, StopIteration) as error:
        raise RefusedError.of("bad_evidence", cause=repr(error)) from error
    return played
