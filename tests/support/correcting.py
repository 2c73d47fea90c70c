"""Seeded wars with stacked corrections, in memory."""

from random import Random

from domain.refusals import LedgerError
from replays.files.campaigns import begin
from replays.journal.decoding import read_action
from replays.journal.drafts import Draft
from replays.journal.entries import Stamp
from tests.support.generator import REGIONS, random_war
from tests.support.story import adopt, amend, change, insert, void

CHANGES = (
    {"secrecy": {"recovery": 7}},
    {"contracts": {"upkeep": 9}},
    {"experience": {"battle": 0}},
    {"items": {"box_tape": {"price": 4}}},
)


def random_correction(pick, journal, actions):
    last = journal.present.seq
    target = pick.choice((pick.randint(min(16, last), last), pick.randint(max(1, last - 15), last)))
    scope = pick.choice(("retroactive", "from_now", "from_now"))
    correction = pick.choice(
        (
            *[void(target)] * 3,
            *[
                void(
                    pick.choice(
                        [r.seq for r in journal.records if hasattr(r.action, "on_conflict")]
                        or [target]
                    )
                )
            ]
            * 2,
            *[amend(target, patch={"region": pick.choice(REGIONS)})] * 3,
            amend(target, action=pick.choice(actions)),
            *[insert(target, pick.choice(actions))] * 3,
            change(scope, **pick.choice(CHANGES)),
            adopt(scope, pick.choice(("current", "grail-cards", "grail-dice"))),
        )
    )
    return correction | {"on_conflict": pick.choice(("skip", "keep"))}


def corrected_war(seed, count, share=0.15, **options):
    """A journal and its lines. About that share of its entries are corrections."""
    war, pick = random_war(seed, count, **options), Random(seed)
    journal, lines = begin(war | {"actions": [], "auto_publish": seed % 3 == 2}, Stamp("gm"))
    for n, action in enumerate(war["actions"]):
        more = (
            [random_correction(pick, journal, war["actions"])]
            if n > 20 and pick.random() < share
            else []
        )
        for each in (*more, action):
            draft = Draft(journal, Stamp("gm"))
            try:
                draft.add(read_action(each, journal.game))
            except LedgerError:
                continue
            draft.commit()
            lines += draft.lines
    return journal, lines
