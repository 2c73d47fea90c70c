"""The journal: its stored form, its effective history, and what replaying it can tell."""

from replays.differences import Difference
from replays.explanations import ask, explain
from replays.files.journals import open_journal
from replays.journal import Journal
from replays.replay import Replay
from replays.what_if import under

__all__ = ["Difference", "Journal", "Replay", "ask", "explain", "open_journal", "under"]
