"""What the poster of an accepted action is told."""

from typing import Any, Self

from msgspec import Struct
from msgspec.structs import asdict, replace

from domain.answers import Varying, with_fields_of
from domain.wording import Caution, Words
from projections.engine.outcome import Outcome
from projections.games import game_of
from projections.views import documents
from projections.views.answers import NoticeView, PostingView
from replays.corrections.answers import DifferenceView
from replays.corrections.differences import Difference
from replays.journal.entries import Record
from replays.journal.history import History
from replays.journal.replay import Replay


class ReceiptView(Varying, kw_only=True):
    """What an action did. A correction's also has the fields of its difference."""

    seq: int
    hash: str | None
    postings: list[PostingView]
    notices: list[NoticeView]
    warnings: list[str]
    dry_run: bool = False


_CorrectionReceipt = with_fields_of(ReceiptView, DifferenceView)


class Receipt(Struct, frozen=True):
    record: Record[Any]
    outcome: Outcome | None
    difference: Difference | None = None

    @classmethod
    def of_correction(
        cls, record: Record[Any], history: History, before: Replay, after: Replay
    ) -> Self:
        outcome = after.outcome(history.played_as(record))
        idle = outcome.idle_waivers if outcome and record.action.brings else record.action.waive
        return cls(record, outcome, replace(Difference.between(before, after), idle_waivers=idle))

    def view(self, words: Words) -> ReceiptView:
        postings, notices, warnings = documents.effects(self.outcome, words)
        cautions = [words.say(key, **params) for key, params in self._cautions()]
        view = ReceiptView(
            seq=self.record.seq,
            hash=self.record.hash,
            postings=postings,
            notices=notices,
            warnings=warnings + cautions,
        )
        if self.difference is None:
            return view
        difference = self.difference.view(words)
        difference.warnings += cautions
        return _CorrectionReceipt(**asdict(view) | asdict(difference))

    def _cautions(self) -> list[Caution]:
        """Those of a sheet, as its check gives them."""
        if self.outcome is None:
            return []
        action, rules = self.outcome.action, self.outcome.rules
        game = game_of(rules)
        return game.bill(action, rules).cautions if type(action) in game.sheets else []
