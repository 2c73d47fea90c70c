"""Writes the record anew: `python -m tests.record.write`. Only for a change that is meant.

The archives stay as they are, so that the record's difference is that of the code alone.
"""

import json
import lzma
import tempfile
from pathlib import Path

from tests.record.answers import answers
from tests.support.server import Server

FOLDER = Path(__file__).parent


def archives():
    return sorted(FOLDER.glob("*.jsonl.xz"))


def record_of(archive):
    return archive.with_name(archive.name.replace(".jsonl", ".told"))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, Server(Path(folder) / "grail.db") as server:
        for archive in archives():
            told = answers(server, lzma.decompress(archive.read_bytes()))
            record_of(archive).write_bytes(lzma.compress(json.dumps(told, indent=0).encode()))
