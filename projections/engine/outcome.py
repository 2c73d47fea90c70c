"""What came of one action."""

from collections.abc import Mapping

from msgspec import Struct

from domain.actions import Action
from domain.refusals import Refusal
from domain.rules.rule_set import RuleSet
from projections.engine.book import Notice, Posting


class Outcome(Struct, frozen=True, gc=False):
    """If it has refusals, it was either kept or skipped."""

    seq: int
    action: Action
    scene: int
    rules: RuleSet
    partners: Mapping[str, str]
    postings: tuple[Posting, ...] = ()
    notices: tuple[Notice, ...] = ()
    refusals: tuple[Refusal, ...] = ()
    skipped: bool = False
    idle_waivers: tuple[str, ...] = ()  # rules that were waived, and would have refused nothing
    sheet_postings: tuple[Posting, ...] = ()
