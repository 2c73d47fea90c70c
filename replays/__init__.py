"""The journal: its stored form, its effective history, and what replaying it can tell."""

from replays.corrections.differences import Difference
from replays.corrections.what_if import under
from replays.files.journals import open_journal
from replays.journal.journal import Journal
from replays.journal.replay import Replay
from replays.queries.explanations import ask, explain

__all__ = ["Difference", "Journal", "Replay", "ask", "explain", "open_journal", "under"]
