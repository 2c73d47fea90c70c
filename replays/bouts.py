"""Played battles, worked out from a lineup and turns: the table's, a file's, or an action's."""

from collections.abc import Sequence
from random import Random
from typing import Annotated, Any

from msgspec import Meta

from domain.actions import Action
from domain.patches import plain
from domain.reading import read, reread
from domain.refusals import MalformedError, NotFoundError, RefusedError, located
from domain.rules import RuleSet
from domain.values import Json, Seq, Value
from projections.accounts import check_waivers
from projections.arena import Arena
from projections.games import game_of
from replays.journal import Journal
from replays.replay import Replay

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


def arena_of(rules: RuleSet) -> Arena:
    if (arena := game_of(rules).arena(rules)) is None:
        raise RefusedError.of("no_played_battles")
    return arena


class Contest:
    """A battle so far. After a refusal it is of no more use, and must be made again."""

    def __init__(
        self, rules: RuleSet, lineup: Json, opened_at: int, turns: Sequence[Any] = ()
    ) -> None:
        self.arena, self.lineup, self.opened_at = arena_of(rules), lineup, opened_at
        self.bout, self.turns = self.arena.bout(lineup, rules), list(turns)
        for turn in turns:
            self.bout.play(reread(turn, self.arena.turn_type))

    @classmethod
    def open(cls, present: Replay, opening: object, *, lenient: bool = False) -> "Contest":
        arena = arena_of(present.rules)
        wanted: Any = read(opening, arena.opening_type, lenient=lenient)
        check_waivers(wanted.waive, present.rules)
        return cls(present.rules, arena.lineup(present.state, present.rules, wanted), present.seq)

    def play(self, turn: Value, random: Random) -> Json:
        """Plays a turn, and returns it as it is to be stored."""
        _check_limits(turn := self.bout.complete(turn, random))
        self.bout.play(turn)
        _check_limits(self.bout.so_far())
        self.turns.append(stored := plain(turn))
        return dict(stored)

    def close(self, closing: object, *, lenient: bool = False) -> Action:
        wanted = read(closing, self.arena.closing_type, lenient=lenient)
        evidence = Evidence(self.lineup, self.opened_at, tuple(self.turns), plain(wanted))
        # The labels belong to the action, and the notes to the GM alone.
        for label in Action.__struct_fields__:
            evidence.closing.pop(label, None)
        return self.bout.close(wanted, plain(evidence))


def _check_limits(made: Value) -> None:
    """What the calculator makes is held to the limits of what a GM could have written."""
    try:
        read(plain(made), type(made))
    except MalformedError as error:
        fault = error.refusals[0]
        limit = fault.params.get("limit", fault.params.get("high"))
        raise RefusedError.of("battle_too_large", field=fault.pointer[1:], limit=limit) from None


def from_script(present: Replay, data: object, random: Random) -> tuple[Contest, Action]:
    script = read(data, Script, lenient=True)
    with located("/opening"):
        contest = Contest.open(present, script.opening, lenient=True)
    for n, turn in enumerate(script.turns):
        with located(f"/turns/{n}"):
            contest.play(read(turn, contest.arena.turn_type, lenient=True), random)
    with located("/closing"):
        return contest, contest.close(script.closing, lenient=True)


def from_evidence(journal: Journal, seq: int) -> Contest:
    """Shows a recorded battle again, under the rules that it was fought by."""
    written = journal.records[seq].action if seq <= journal.present.seq else None
    if (data := getattr(written, "evidence", None)) is None:
        raise NotFoundError.of("no_evidence", seq=seq)
    evidence = read(data, Evidence)
    rules = journal.rules_at(min(evidence.opened_at, seq))
    # Anyone may write evidence, so it is input.
    turns = [plain(read(turn, arena_of(rules).turn_type)) for turn in evidence.turns]
    try:
        contest = Contest(rules, evidence.lineup, evidence.opened_at, turns)
        contest.close(evidence.closing)
    except (LookupError, ValueError, TypeError, ArithmeticError, StopIteration) as error:
        raise RefusedError.of("bad_evidence", cause=repr(error)) from error
    return contest
