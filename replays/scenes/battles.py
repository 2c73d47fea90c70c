"""Played battles, worked out from a lineup and turns: a running one's, a file's, or an action's."""

from collections.abc import Sequence
from random import Random
from typing import Annotated, Any

from msgspec import Meta
from msgspec.structs import replace

from domain.actions import Action
from domain.corrections import Insert
from domain.input.patches import plain
from domain.input.reading import read, reread
from domain.refusals import ConflictError, MalformedError, NotFoundError, RefusedError, located
from domain.rules.rule_set import RuleSet
from domain.values import FEW, MAX_LIST, Json, Seq, Value
from projections.engine.calculator import BattleSystem
from projections.engine.fold import Fold
from projections.engine.ids import check_waivers
from projections.games import game_of
from replays.journal.journal import Journal
from replays.journal.replay import Replay

Turns = Annotated[tuple[Any, ...], Meta(max_length=1_000)]


class Arrival(Value, frozen=True):
    """Those who joined a battle `after` so many turns."""

    after: Seq
    lineup: dict[str, Any]


class Evidence(Value, frozen=True):
    """What a played battle's action carries. The rules are those in force at `opened_at`."""

    lineup: dict[str, Any]
    opened_at: Seq
    turns: Turns = ()
    closing: dict[str, Any] = {}
    arrivals: Annotated[tuple[Arrival, ...], FEW] = ()
    last_words: Annotated[tuple[Any, ...], FEW] = ()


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
        self,
        rules: RuleSet,
        lineup: Json,
        opened_at: int,
        turns: Sequence[Any] = (),
        arrivals: Sequence[Arrival] = (),
    ) -> None:
        self.system, self.lineup, self.opened_at = battle_system_of(rules), lineup, opened_at
        self.calculator, self.turns = self.system.calculator(lineup, rules), list(turns)
        self.arrivals, self.last_words = list(arrivals), list[Json]()
        for count in range(len(turns) + 1):
            if count:
                self.calculator.play(reread(turns[count - 1], self.system.turn_type))
            for arrival in (arrival for arrival in arrivals if arrival.after == count):
                self.calculator.join(arrival.lineup)

    @classmethod
    def open(cls, present: Replay, opening: object) -> "PlayedBattle":
        system = battle_system_of(present.rules)
        wanted: Any = read(opening, system.opening_type)
        check_waivers(wanted.waive, present.rules)
        # What would refuse the report had better refuse the battle before it is fought.
        if refusals := Fold(present.rules, present.state).check(system.first_report(wanted)):
            raise RefusedError(*refusals)
        return cls(present.rules, system.lineup(present.state, present.rules, wanted), present.seq)

    def play(self, turn: Any, random: Random) -> Json:
        """Plays a turn, and returns it as it is to be stored."""
        check_turn(turn.turn, len(self.turns) + 1)
        _check_limits(turn := self.calculator.complete(replace(turn, turn=None), random))
        self.calculator.play(turn)
        _check_limits(self.calculator.so_far())
        self.turns.append(stored := plain(turn))
        return dict(stored)

    def join(self, scene: Replay, joining: object) -> Json:
        """Brings fighters in as they are in the battle's `scene`. Returns what is to be stored."""
        wanted: Any = read(joining, self.system.joining_type)
        check_waivers(wanted.waive, scene.rules)
        _check_limits(report := self.calculator.report_with(wanted))
        fold = Fold(scene.rules, scene.state)
        anyway = [(each.code, each.params) for each in fold.check(self.calculator.so_far())]
        if new := [each for each in fold.check(report) if (each.code, each.params) not in anyway]:
            raise RefusedError(*(replace(refusal, pointer="") for refusal in new))
        if len(self.arrivals) >= MAX_LIST:
            raise RefusedError.of("too_many", limit=MAX_LIST)
        self.calculator.join(lineup := self.calculator.arrival(scene.state, scene.rules, wanted))
        self.arrivals.append(Arrival(len(self.turns), lineup))
        return lineup

    def hear(self, last_word: Value) -> None:
        self.calculator.hear(last_word)
        self.last_words.append(plain(last_word))

    def close(self, closing: object) -> Action:
        wanted = read(closing, self.system.closing_type)
        # The labels belong to the action, and the notes to the GM alone.
        left_out = (*Action.__struct_fields__, "on_conflict")
        evidence = Evidence(
            self.lineup,
            self.opened_at,
            tuple(self.turns),
            {field: value for field, value in plain(wanted).items() if field not in left_out},
            tuple(self.arrivals),
            tuple(self.last_words),
        )
        return self.calculator.close(wanted, plain(evidence))


def check_turn(stated: int | None, next_turn: int) -> None:
    if stated not in (None, next_turn):
        raise ConflictError.of("turn_passed", "/turn", turn=next_turn)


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
        played.calculator.vet(read(script.closing, played.system.closing_type))
        return played, played.close(script.closing)


def from_evidence(journal: Journal, seq: int) -> PlayedBattle:
    """Shows a recorded battle again, under the rules that it was fought by."""
    return fought_again(journal, seq)[0]


def fought_again(journal: Journal, seq: int) -> tuple[PlayedBattle, Action]:
    """With the action that its evidence comes to."""
    written = journal.records[seq].action if seq <= journal.present.seq else None
    if isinstance(written, Insert):
        written = written.action
    if (data := getattr(written, "evidence", None)) is None:
        raise NotFoundError.of("no_evidence", seq=seq)
    evidence = read(data, Evidence)
    system = battle_system_of(rules := journal.rules_at(min(evidence.opened_at, seq)))
    # Anyone may write evidence, so it is input.
    turns = [plain(read(turn, system.turn_type)) for turn in evidence.turns]
    try:
        played = PlayedBattle(rules, evidence.lineup, evidence.opened_at, turns, evidence.arrivals)
        for last_word in evidence.last_words:
            played.hear(read(last_word, system.play_type))
        return played, played.close(evidence.closing)
    except (LookupError, ValueError, TypeError, ArithmeticError, StopIteration) as error:
        raise RefusedError.of("bad_evidence", cause=repr(error)) from error
