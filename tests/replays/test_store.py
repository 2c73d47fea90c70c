import pytest

from replays.store import RaceLostError, SQLiteStore, UnavailableError, open_store


def test_an_append_is_all_or_nothing(database):
    store = open_store(database)
    store.append([("a", 0, b"first")])
    with pytest.raises(RaceLostError):
        store.append([("b", 0, b"other"), ("a", 0, b"again")])
    assert (list(store.read("a")), list(store.read("b"))) == ([b"first"], [])
    store.close()


def test_sqlite_waits_for_the_disk(tmp_path):
    store = SQLiteStore(str(tmp_path / "which? #1.db"))
    with store._datastore.transaction(commit=False) as cursor:
        cursor.execute("PRAGMA synchronous")
        assert cursor.fetchone()[0] == 2  # FULL
    assert (tmp_path / "which? #1.db").stat().st_size


def test_a_file_that_is_no_database_is_named_and_left_alone(tmp_path):
    (path := tmp_path / "notes.txt").write_text("not a database, " * 100)
    with pytest.raises(UnavailableError):
        SQLiteStore(str(path))
    assert path.read_text() == "not a database, " * 100
