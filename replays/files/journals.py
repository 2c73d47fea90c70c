"""Opens a campaign file or an archive as a journal."""

from pathlib import Path

from replays import archives, campaigns
from replays.entries import Stamp
from replays.files import source
from replays.journal import Journal, Progress


def open_journal(path: str | Path, progress: Progress = iter) -> Journal:
    """Replays a file, with no server or database."""
    return parse_journal(str(path), source.read_bytes(Path(path)), progress)[0]


def parse_journal(name: str, data: bytes, progress: Progress = iter) -> tuple[Journal, list[bytes]]:
    """The journal in a file's bytes, and the lines to store for it."""
    if archives.is_archive(data):
        return archives.read(name, data, progress)
    written = source.parse(name, data)
    with written.blamed():
        return campaigns.begin(written.data, Stamp("file"), lenient=True, progress=progress)
