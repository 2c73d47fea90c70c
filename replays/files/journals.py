"""Opens a campaign file as a journal."""

from pathlib import Path

from replays import campaigns
from replays.entries import Stamp
from replays.files import source
from replays.history import Progress
from replays.journal import Journal


def open_journal(path: str | Path, progress: Progress = iter) -> Journal:
    """Replays a file, with no server or database."""
    return parse_journal(str(path), source.read_bytes(Path(path)), progress)[0]


def parse_journal(name: str, data: bytes, progress: Progress = iter) -> tuple[Journal, list[bytes]]:
    """The journal in a file's bytes, and the lines to store for it."""
    written = source.parse(name, data)
    with written.blamed():
        return campaigns.begin(written.data, Stamp("file"), lenient=True, progress=progress)
