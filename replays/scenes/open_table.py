"""The open table: the last publication, and on top of it the moves that have been made since.

It holds nothing else that is unpublished, so whatever is told from it, or refused by it, cannot
depend on that.
"""

from collections.abc import Sequence
from typing import Any

from domain.actions import Action
from domain.corrections import Correction
from domain.refusals import Refusal, RefusedError
from domain.rules.rule_set import RuleSet
from domain.wording import Words
from projections.engine.fold import Fold
from projections.engine.game import AnyGame
from projections.engine.house.book import HouseBook
from projections.engine.live import LivePlay
from projections.engine.outcome import Outcome
from projections.engine.state import State
from replays.journal.entries import Record
from replays.journal.journal import Journal
from replays.journal.replay import Replay

MOVE = "move"
"""The `declaration` of an action that carries out a move."""


def is_move(action: Action) -> bool:
    return action.declaration == MOVE and not isinstance(action, Correction)


def live_play_of(game: AnyGame) -> LivePlay:
    if game.live_play is None:
        raise RefusedError.of("no_live_play")
    return game.live_play


class OpenTable:
    def __init__(self, published: Replay, since: Sequence[Record[Any]] = ()) -> None:
        self.live, self._published = live_play_of(published.game), published
        self._fold = published.resume()
        self.outcomes = published.scene(published.state.scene)
        self.has_unpublished = not all(is_move(record.action) for record in since)
        for record in since:
            if is_move(record.action):
                self.play(record)

    @classmethod
    def of(cls, journal: Journal, published: Replay, present: Replay) -> "OpenTable":
        return cls(published, journal.records[published.seq + 1 : present.seq + 1])

    @property
    def state(self) -> State[Any]:
        return self._fold.state

    @property
    def rules(self) -> RuleSet:
        return self._fold.rules

    def speaking(self, words: Words) -> Words:
        return self._published.speaking(words)

    def play(self, record: Record[Any]) -> None:
        outcome = self._fold.play(record.seq, record.action, lambda *_: True, record.luck)
        if not outcome.skipped:
            self.outcomes.append(outcome)

    def refusals(self, action: Action, by: str) -> list[Refusal]:
        """What nobody does is judged by everything on the table."""
        return self._fold.check(action, {by} if by else None)

    def price(self, action: Action, by: str, account: str, cost: int, rule: str) -> int:
        if (house := self._fold.house) is None:
            return cost
        book = HouseBook(self.state, house, action, None, {by})
        book.check((), action)
        return book.price(self.state.characters[by], account, cost, rule)

    def due(self) -> Action | None:
        return self.live.due(self.state, self.rules)

    def agrees_with(self, present: Fold | Replay) -> bool:
        """Whether players know the contest as it truly stands."""
        return self.live.course(self.state) == self.live.course(present.state)

    @property
    def turning_point(self) -> int:
        """The seq from which on a move means what it would mean now."""
        turns = (o.seq for o in reversed(self.outcomes) if isinstance(o.action, self.live.turning))
        return next(turns, self.outcomes[0].seq if self.state.scene else 0)

    def contest(self) -> list[Outcome]:
        """The running one, or else the scene's last."""
        played = [o for o in self.outcomes if isinstance(o.action, self.live.played)]
        starts = [n for n, o in enumerate(played) if isinstance(o.action, self.live.opening)]
        return played[starts[-1] :] if starts else []
