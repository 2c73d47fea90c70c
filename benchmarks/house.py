"""What house rules cost a cold replay."""

import tomllib
from collections import Counter
from pathlib import Path

from benchmarks.replaying import load
from benchmarks.report import best_seconds, figure
from domain.refusals import RefusedError
from replays.files.campaigns import begin, dice_of
from replays.journal.decoding import read_action
from replays.journal.drafts import Draft
from replays.journal.entries import Stamp

RULES = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


def cost(workload):
    lines, waived = played(workload.war(workload.events))
    paths = [workload.stored(workload.events), workload.stored(workload.events, lines)]
    counts = fired(load(paths[1]).present) + waived
    for rule, count in counts.most_common(10):
        figure(f"{rule} fires, in 100 events", 100 * count / workload.events)
    figure("rules that fire at all", len(counts))
    without, with_rules = best_seconds([lambda: load(paths[0]), lambda: load(paths[1])])
    figure("with no house rule", workload.events / without, "/s")
    figure(f"with {len(RULES['house'])}", workload.events / with_rules, "/s")
    figure("time with them against without", with_rules / without, "×", at_most=2)


def played(war):
    """The same actions under the house rules: the GM waives whatever these would refuse."""
    journal, first = begin(war | {"rules": RULES, "actions": []}, Stamp("gm"))
    draft, waived = Draft(journal, Stamp("gm"), dice_of(war["name"])), Counter()
    for action in war["actions"]:
        try:
            draft.add(read_action(action, journal.game))
        except RefusedError as error:
            rules = sorted({refusal.rule for refusal in error.refusals})
            draft.add(read_action(action | {"waive": rules}, journal.game))
            waived.update(rule for rule in rules if rule.startswith("house."))
    return first + draft.lines, waived


def fired(present):
    """For each rule, the actions in which it posted, altered a posting, or gave a notice."""
    found = Counter()
    for outcome in present.outcomes():
        rules = {step.rule for posting in outcome.postings for step in posting.steps}
        rules |= {notice.rule for notice in outcome.notices}
        found.update(rule for rule in rules if rule.startswith("house."))
    return found
