"""What the poster of an accepted action is told."""

from typing import Any, Self

from msgspec import Struct
from msgspec.structs import asdict, replace

from domain.answers import Varying, with_fields_of
from domain.wording import Words
from projections.engine.fold import Outcome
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
        view = ReceiptView(
            seq=self.record.seq,
            hash=self.record.hash,
            postings=postings,
            notices=notices,
            warnings=warnings,
        )
        if self.difference is None:
            return view
        return _CorrectionReceipt(**asdict(view) | asdict(self.difference.view(words)))
