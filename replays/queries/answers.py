"""What an explanation holds."""

from collections.abc import Sequence

from domain.answers import Answer, Varying
from domain.values import Json
from projections.views.answers import CorrectionView, NoticeView, PostingView, StepView


class ExplainedStep(StepView, kw_only=True):
    """A step with its arithmetic in words, and its rule's sentence."""

    sentence: str
    text: str
    taken_off: int | None = None


class RevisionView(CorrectionView):
    """A correction that changed a posting. Null is no posting at all."""

    before: int | None
    after: int | None
    message: str


class ExplainedPosting(PostingView, kw_only=True):
    """A posting in words, with its action as far as the reader may know it."""

    steps: Sequence[ExplainedStep]
    sentence: str
    action: Json | None = None
    corrections: list[RevisionView] | None = None


class WhyNot(NoticeView, kw_only=True):
    """Why an action gave an account nothing."""

    seq: int | None = None
    scene: int | None = None
    action: Json | None = None


class RemovedPosting(Answer, kw_only=True):
    """A posting that corrections have taken away."""

    seq: int
    account: str
    subject: str | None = None
    track: str | None = None
    corrections: list[RevisionView]


class Arithmetic(Varying, kw_only=True):
    """The postings of one action, or of one account."""

    postings: list[ExplainedPosting]
    why_not: list[WhyNot]


class Explanation(Arithmetic, kw_only=True):
    """An account's postings, which add up to its balance."""

    character: str
    account: str
    subject: str | None = None
    track: str | None = None
    balance: int
    removed: list[RemovedPosting] | None = None
