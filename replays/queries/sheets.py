"""Checks and prices one sheet, with no campaign or as far as its reader knows one."""

from collections.abc import Iterable, Iterator
from typing import Any

from msgspec import to_builtins
from msgspec.structs import replace

from domain.actions import Action
from domain.answers import Answer
from domain.bills import Bill
from domain.input.reading import read, tag_of
from domain.input.spelling import bare
from domain.refusals import Refusal
from domain.rules.rule_set import RuleSet
from domain.values import Json
from domain.wording import Words
from projections.engine.cast import places
from projections.engine.game import AnyGame
from projections.engine.posted import Inference, Transcript
from projections.engine.state import State
from projections.games import GAMES, game_of, resolve_rules
from projections.views import documents
from projections.views.answers import Fault
from replays.journal.decoding import one_of


def usual_rules(data: object) -> RuleSet:
    """The default rule set of the game whose sheet this seems to be."""
    tag = tag_of(data)
    for game in GAMES.values():
        if any(sheet.__struct_config__.tag == tag for sheet in game.sheets):
            return resolve_rules(game.usual_rules)
    return resolve_rules(next(iter(GAMES.values())).usual_rules)


class BillLine(Answer):
    """One thing that a sheet pays for."""

    budget: str
    part_of: str | None
    what: str
    text: str
    points: int


class Budget(Answer):
    """Points of one kind."""

    spent: int
    limit: int


class InferenceView(Answer):
    """Something in the sheet that the post did not say outright."""

    code: str
    pointer: str
    message: str
    line: int | None = None


class UnreadLine(Answer):
    """A line of the post, or a part of one, that is not in the sheet."""

    line: int
    text: str
    code: str
    message: str
    part: str | None = None


class BillView(Answer):
    """A sheet as it was read, its price line by line, and its faults."""

    ok: bool
    faults: list[Fault]
    costs: dict[str, int]
    bill: list[BillLine]
    budgets: dict[str, Budget]
    warnings: list[str]
    inferred: list[InferenceView]
    unread: list[str]
    unread_lines: list[UnreadLine]
    sheet: Json | None = None

    @classmethod
    def unreadable(cls, refusals: Iterable[Refusal], words: Words) -> "BillView":
        faults = [documents.refusal(refusal, words) for refusal in refusals]
        return cls(False, faults, {}, [], {}, [], [], [], [])

    def of_post(self, transcript: Transcript, words: Words) -> "BillView":
        """With the account of how its post was read."""
        inferred = [
            InferenceView(i.code, i.pointer, words.say(f"inferred.{i.code}", **i.params), i.line)
            for i in transcript.inferred
        ]
        unread = [
            UnreadLine(u.line, u.text, u.code, words.say(f"unread.{u.code}"), u.part)
            for u in transcript.unread
        ]
        texts = list({each.line: each.text for each in unread}.values())
        return replace(self, inferred=inferred + self.inferred, unread=texts, unread_lines=unread)


def read_sheet(data: object, rules: RuleSet) -> Action:
    sheet: Action = read(data, one_of(game_of(rules).sheets))
    return sheet


def check(data: object, rules: RuleSet, words: Words) -> BillView:
    return priced(read_sheet(data, rules), rules, words)


def priced(sheet: Action, rules: RuleSet, words: Words) -> BillView:
    bill: Bill = game_of(rules).bill(sheet, rules)
    faults = [documents.refusal(f, words) for f in bill.faults if f.holds(rules.basis, sheet.waive)]
    lines = [
        BillLine(
            c.budget, c.part_of, c.what, f"{words.term(c.vocabulary, c.what)} {c.amount}", c.points
        )
        for c in bill.charges
    ]
    budgets = {
        budget: Budget(sum(line.points for line in lines if line.budget == budget), limit)
        for budget, limit in bill.budgets.items()
    }
    warnings = [words.say(key, **params) for key, params in bill.cautions]
    return BillView(
        not faults, faults, bill.costs, lines, budgets, warnings, [], [], [], to_builtins(sheet)
    )


def linked(sheet: Action, state: State[Any] | None) -> tuple[Action, list[Inference]]:
    """With the id of whom or what the sheet calls by a display name, such as its Master.

    The state must be one that the reader may know.
    """
    inferred = []
    for (written, role), pointer in places(sheet):
        field, known = pointer[1:], dict(_named(state, role)) if state else {}
        if written in known or field not in sheet.__struct_fields__:
            continue
        meant = [key for key, name in known.items() if bare(written) in (bare(name), bare(key))]
        params = {"role": role, "name": written}
        if len(meant) == 1:
            sheet = replace(sheet, **{field: meant[0]})
            inferred.append(Inference("linked", pointer, params | {"id": meant[0]}))
        else:
            code = "as_id" if state is None else "two_named" if meant else "not_linked"
            inferred.append(Inference(code, pointer, params))
    return sheet, inferred


def _named(state: State[Any], role: str) -> Iterator[tuple[str, str]]:
    if role == "region":
        terms = state.terms().items()
        return ((key, str(name)) for (vocabulary, key), name in terms if vocabulary == role)
    return ((key, each.name) for key, each in state.characters.items() if each.role == role)


def as_a_players(sheet: Json, game: AnyGame) -> tuple[Json, list[str]]:
    """The sheet without what is the GM's to decide, and the names of those fields."""
    anywhere = game.sheet_reader.gm_decides if game.sheet_reader else ()
    left_out = [
        key for key in sheet if key in (*Action.__struct_fields__, "npc") or key.startswith("max_")
    ]

    def kept(part: Any) -> Any:
        if isinstance(part, dict):
            left_out.extend(key for key in part if key in anywhere)
            return {key: kept(inner) for key, inner in part.items() if key not in anywhere}
        return [kept(inner) for inner in part] if isinstance(part, list) else part

    own = kept({key: part for key, part in sheet.items() if key not in left_out})
    return own, list(dict.fromkeys(left_out))
