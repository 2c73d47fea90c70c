"""Trying corrections and other rules on a journal, storing nothing."""

from collections.abc import Sequence

from msgspec.structs import replace

from domain.actions import Action
from domain.corrections import AdoptRules, Correction
from domain.input.reading import Loose, read
from domain.refusals import located
from domain.values import Json
from replays.corrections.differences import Difference
from replays.journal.drafts import Draft
from replays.journal.entries import Stamp
from replays.journal.journal import Journal
from replays.journal.replay import Replay

_STAMP = Stamp("what-if")


def what_if(
    journal: Journal,
    corrections: Sequence[Action],
    field: str = "corrections",
) -> Difference:
    """What the corrections would change. A conflict is listed as skipped, instead of refusing."""
    draft, idle = Draft(journal, _STAMP), list[str]()
    for index, action in enumerate(corrections):
        if isinstance(action, Correction) and action.on_conflict == "refuse":
            action = replace(action, on_conflict="skip")
        with located(f"/{field}/{index}", index):
            receipt = draft.add(action)
        if len(corrections) == 1 and receipt.difference:
            return receipt.difference
        if answer := receipt.difference or receipt.outcome:
            idle += answer.idle_waivers
    difference = Difference.between(draft.start, draft.replay())
    return replace(difference, idle_waivers=tuple(dict.fromkeys(idle)))


def under(journal: Journal, rules: str | Json, base: Replay | None = None) -> Replay:
    """The campaign after one more retroactive adoption, with `skip`, which takes up no seq."""
    draft = Draft(journal, _STAMP, base=base)
    adoption = {"rules": rules, "scope": "retroactive", "reason": "what if", "on_conflict": "skip"}
    draft.add(read(Loose(adoption), AdoptRules))
    return replace(draft.replay(), last=draft.start.last)
