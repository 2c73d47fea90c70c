"""Where the house rules that a correction brings take effect."""

from collections.abc import Iterator

from domain.rules.rule_set import differing
from projections.engine.outcome import Outcome
from replays.corrections.answers import FiredAt, Firing
from replays.journal.replay import Replay

MOST_PLACES = 100


def of_new_rules(before: Replay, after: Replay) -> list[Firing]:
    """One for each that is new or changed, also if it never fires."""
    found = {
        rule: Firing(rule, 0, [])
        for rule in differing(before.rules, after.rules)
        if rule.startswith("house.") and after.rules.held(rule)
    }
    for outcome in after.since_parting(before) if found else ():
        touched: dict[str, dict[str, None]] = {}
        for rule, character in _traces(outcome):
            if rule in found:
                touched.setdefault(rule, {})[character] = None
        for rule, characters in touched.items():
            found[rule].count += 1
            if found[rule].count <= MOST_PLACES:
                named = list(filter(None, characters))
                found[rule].places.append(
                    FiredAt(outcome.seq, outcome.scene, outcome.action.type, named)
                )
    return list(found.values())


def _traces(outcome: Outcome) -> Iterator[tuple[str | None, str]]:
    for posting in outcome.postings + outcome.sheet_postings:
        yield from ((step.rule, posting.character) for step in posting.steps)
    yield from ((notice.rule, notice.character) for notice in outcome.notices)
    yield from ((r.rule, r.params.get("character", "")) for r in outcome.refusals)
