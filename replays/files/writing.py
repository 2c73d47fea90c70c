"""Writing a file whole or not at all, and never over what a command reads."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from domain.refusals import MalformedError

_SQLITE = b"SQLite format 3\0"


def is_same(one: Path, other: Path) -> bool:
    """Through links, dots and letter case, also where neither exists yet."""
    with suppress(OSError):
        return one.samefile(other)
    return os.path.normcase(os.path.realpath(one)) == os.path.normcase(os.path.realpath(other))


def check_apart(out: Path, inputs: Iterable[Path]) -> None:
    if clash := next((path for path in inputs if is_same(out, path)), None):
        raise MalformedError.of("output_is_input", path=str(out), input=str(clash))


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A new file that takes the place of `path` once it is whole, or leaves what was there."""
    unfinished = path.parent / f"{path.name}.{os.getpid()}.part"
    try:
        if path.exists() and not path.is_file():
            raise MalformedError.of("not_a_file", path=str(path))
        unfinished.unlink(missing_ok=True)  # of an earlier process that had this id
        unfinished.touch(mode=0o600)
        yield unfinished
        with unfinished.open("ab") as file:
            os.fsync(file.fileno())
        unfinished.replace(path)
    except OSError as error:
        raise MalformedError.of("unwritable_file", path=str(path), cause=error.strerror) from None
    finally:
        with suppress(OSError):
            unfinished.unlink()


def is_database(path: Path) -> bool:
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return file.read(len(_SQLITE)) == _SQLITE
    return False


def write_file(path: Path, data: bytes) -> None:
    """An archive or a spreadsheet is never meant to take the place of a database."""
    if is_database(path):
        raise MalformedError.of("output_is_database", path=str(path))
    with replacing(path) as unfinished:
        unfinished.write_bytes(data)
