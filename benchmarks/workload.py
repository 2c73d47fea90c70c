"""The generated 7-team war that every benchmark uses."""

from collections import Counter
from itertools import count

from replays.files.campaigns import begin
from replays.journal.entries import Stamp
from replays.store import SQLiteStore
from tests.support.generator import random_war

SPARE = 3_000  # actions beyond the long war's end, to post to it


class Workload:
    def __init__(self, folder, events):
        self.folder, self.events = folder, events
        self.actions = random_war(1, events + SPARE)["actions"]
        journal, self.lines = begin(self.war(events), Stamp("gm"))
        self.postings = sum(len(outcome.postings) for outcome in journal.present.outcomes())
        self._numbers = count()

    def war(self, events):
        return {"name": "Benchmark", "rules": "grail-cards", "actions": self.actions[:events]}

    def describe(self):
        kinds = Counter(action["type"] for action in self.actions[: self.events])
        shares = (
            f"{kinds[kind] / self.events:.0%} {kind}" for kind in ("battle", "scout", "daily_life")
        )
        each = self.postings / self.events
        return f"{self.events:,} events: {', '.join(shares)}; {each:.1f} postings an event"

    def new_database(self):
        return str(self.folder / f"{next(self._numbers)}.db")

    def stored(self, events, lines=None):
        """A database that holds the war's first events as the stream `war`."""
        store = SQLiteStore(path := self.new_database())
        lines = (lines or self.lines)[: events + 1]
        store.append([("war", seq, line) for seq, line in enumerate(lines)])
        store.close()
        return path
