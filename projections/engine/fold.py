"""The one fold: a state, a rule set and an action give the next state and an outcome.

It reads no clock and does no I/O. What a house rule draws follows from the entry.
"""

from collections.abc import Callable, Set
from typing import Any

from domain.actions import Action
from domain.refusals import LedgerError, Refusal
from domain.rules.rule_set import RuleSet
from projections.engine.book import Book, Price
from projections.engine.house import holdings, program
from projections.engine.house.book import HouseBook
from projections.engine.mechanics import Procedure
from projections.engine.outcome import Outcome
from projections.engine.state import State
from projections.games import game_of

Keeps = Callable[[int, list[Refusal]], bool]
"""Whether the action with that seq is played although it breaks those waivable rules."""


class FoldError(LedgerError):
    """The fold itself failed. That is a fault of this program, and none of the entry."""


class Fold:
    """Changes its state in place, so it must be given a state of its own."""

    def __init__(self, rules: RuleSet, state: State[Any] | None = None) -> None:
        self.game = game_of(rules)
        self.state: State[Any] = self.game.new_state() if state is None else state
        self._go_by(rules)

    def _go_by(self, rules: RuleSet) -> None:
        self.rules = rules
        self.house = program.of(rules, self.game) if rules.has_mechanics else None

    def check(self, action: Action, team: Set[str] | None = None) -> list[Refusal]:
        """Every rule that the action would break. Changes nothing.

        As an order of a `team`, it is spared the house rules that read what that team cannot know.
        """
        return self.quote(action, team)[0]

    def quote(self, action: Action, team: Set[str] | None) -> tuple[list[Refusal], list[Price]]:
        """The same, and the prices that the checks came across."""
        state, house = self.state, self.house
        book = HouseBook(state, house, action, None, team) if house else Book(state, self.rules)
        book.prices = prices = list[Price]()
        self._check(book, self.game.procedures[type(action)], action)
        return self._in_force(book.refusals, action), prices

    def _check(self, book: Book[Any, Any], procedure: Procedure, action: Action) -> object:
        """Returns what the effects are to be called with."""
        if self.state.ended and not procedure.after_the_end:
            book.reject("campaign_ended", "campaign.ended", "")
        self.game.admit(book, action, procedure)
        subject = procedure.read(book, action) if procedure.read and book.can_stand else action
        if not book.can_stand:
            return subject
        if type(book) is HouseBook:
            book.check(procedure.checks, subject)
        else:
            for check in procedure.checks:
                check(book, subject)
        return subject

    def play(self, seq: int, action: Action, keeps: Keeps, luck: int | None = None) -> Outcome:
        """House rules draw by the entry's `luck`. Without it, they draw nothing."""
        try:
            return self._play(seq, action, keeps, luck)
        except Exception as error:
            raise FoldError.of("fold_failed", seq=seq, cause=repr(error)[:200]) from error

    def _play(self, seq: int, action: Action, keeps: Keeps, luck: int | None) -> Outcome:
        state, house = self.state, self.house
        book = HouseBook(state, house, action, luck, None) if house else Book(state, self.rules)
        procedure = self.game.procedures[type(action)]
        subject = self._check(book, procedure, action)
        refusals = book.refusals and self._in_force(book.refusals, action)
        if refusals and not (keeps(seq, refusals) and book.can_stand):
            return self.skip(seq, action, *refusals)
        before = state.partners
        for effect in procedure.effects:
            effect(book, subject)
        if type(book) is HouseBook:
            book.finish()
        if book.notices:
            self.game.review(book)
        # Both the old and the new partners witness an action that changes a contract.
        partners = before if state.partners is before else {**before, **state.partners}
        return Outcome(
            seq,
            action,
            state.scene,
            self.rules,
            partners,
            postings=tuple(book.postings),
            notices=tuple(book.notices),
            refusals=tuple(refusals),
            idle_waivers=action.waive and _idle_waivers(action, book.refusals),
            sheet_postings=tuple(book.sheet_postings),
        )

    def adopt(self, seq: int, action: Action, rules: RuleSet) -> Outcome:
        """Goes on under other rules, which changes only what items and house entries give."""
        if not rules.same_edition(self.rules):
            refusal = Refusal("edition_from_now", {}, "/scope", "campaign.edition")
            return self.skip(seq, action, refusal)
        self.game.follow_rules(book := Book(self.state, rules))
        holdings.follow_rules(book, self.rules)
        self._go_by(rules)
        scene, partners = self.state.scene, self.state.partners
        made, to_sheet = (tuple(book.postings), tuple(book.notices)), tuple(book.sheet_postings)
        return Outcome(seq, action, scene, rules, partners, *made, sheet_postings=to_sheet)

    def skip(self, seq: int, action: Action, *refusals: Refusal) -> Outcome:
        scene, partners = self.state.scene, self.state.partners
        return Outcome(seq, action, scene, self.rules, partners, refusals=refusals, skipped=True)

    def _in_force(self, refusals: list[Refusal], action: Action) -> list[Refusal]:
        return [refusal for refusal in refusals if refusal.holds(self.rules.basis, action.waive)]


def _idle_waivers(action: Action, refusals: list[Refusal]) -> tuple[str, ...]:
    broken = {refusal.rule for refusal in refusals}
    return tuple(rule for rule in dict.fromkeys(action.waive) if rule not in broken)
