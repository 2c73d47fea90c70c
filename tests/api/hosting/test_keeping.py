"""No command destroys data, and one file is the war."""

import json
import os
import shutil
import signal
from contextlib import closing
from datetime import date
from pathlib import Path, PureWindowsPath

import pytest
from click.testing import CliRunner

from api.cli import main
from api.service.safekeeping import back_up_for
from replays.store import TABLE, SQLiteStore
from replays.store.sqlite import uri_of
from tests.support.hosting import WAR, assert_holds, damage, kill, marked, on, sql, wait_until
from tests.support.server import Server


def run(*arguments):
    return CliRunner().invoke(main, [*map(str, arguments), "--lang", "en"], catch_exceptions=False)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


def names_in(database):
    return [
        c["name"]
        for c in json.loads(run("rebuild", "--db", database, "--json").stdout)["campaigns"]
    ]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The working folder, with a campaign file, an overlay, and a database with the campaign."""
    monkeypatch.chdir(tmp_path)
    Path("war.json").write_text(json.dumps(WAR))
    Path("house.toml").write_text('extends = "current"')
    assert run("import", "war.json", "--db", "x.db").exit_code == 0
    return tmp_path


def test_no_output_is_an_input_however_it_is_spelt(folder, monkeypatch):
    (folder / "sub").mkdir()
    (folder / "soft.db").symlink_to("x.db")
    (folder / "hard.db").hardlink_to("x.db")
    shutil.copy("x.db", "other.db")
    monkeypatch.setenv("HOME", str(folder))
    before = contents(folder)
    spellings = ("x.db", folder / "x.db", "sub/../x.db", "soft.db", "hard.db", "x.db-wal", "sub")
    commands = [
        (*command, "--db", database, "--out", out)
        for command in (("export", "Hosted"), ("backup",))
        for database in ("x.db", "~/x.db", "sqlite:///soft.db")
        for out in spellings
    ]
    commands += [
        ("csv", "war.json", "standings", "--rules", "house.toml", "--out", out)
        for out in ("./war.json", "house.toml", "other.db")
    ]
    commands += [("restore", "soft.db", "--db", "x.db"), ("import", "war.json", "--db", "war.json")]
    assert [command for command in commands if run(*command).exit_code != 1] == []
    assert contents(folder) == before


def test_a_backup_replaces_only_an_earlier_one_that_has_nothing_more(folder):
    assert run("import", "war.json", "--db", "other.db").exit_code == 0
    for _ in range(2):
        assert run("backup", "--db", "x.db", "--out", "copy.db").exit_code == 0
        assert run("import", "war.json", "--db", "x.db").exit_code == 0
    damage("x.db", "directory", 0)
    before = contents(folder)
    for out in ("copy.db", "other.db"):
        assert "left as it is" in run("backup", "--db", "x.db", "--out", out).stderr
    assert contents(folder) == before


def test_an_export_says_what_it_leaves_out(folder):
    said = run("export", "Hosted", "--db", "x.db", "--out", "war.jsonl").stdout
    assert "leaves out players, orders, running battles, disputes" in said


@pytest.mark.parametrize(
    "address",
    ["host=db password=hunter2", "postgres:/u:hunter2@db/x", "u:hunter2@db/x", "Password=hunter2;"],
)
def test_a_servers_address_does_not_become_a_file(folder, address):
    before, done = set(folder.iterdir()), run("import", "war.json", "--db", address)
    assert done.exit_code == 1 and "postgresql://" in done.stderr and "hunter2" not in done.output
    assert set(folder.iterdir()) == before


def test_another_programs_database_and_a_lone_log_are_left_alone(folder):
    sql("theirs.db", "CREATE TABLE recipes (name)")
    Path("moved.db-wal").write_bytes(b"the last writes")
    before = contents(folder)
    assert "not a database of Grail Ledger" in run("import", "war.json", "--db", "theirs.db").stderr
    assert "moved.db-wal" in run("import", "war.json", "--db", "moved.db").stderr
    assert contents(folder) == before


def test_a_network_share_has_no_host_in_its_uri():
    assert uri_of(PureWindowsPath(r"\\nas\share\x.db")) == "file:////nas/share/x.db"
    assert uri_of(PureWindowsPath(r"C:\a b\x.db")) == "file:///C:/a%20b/x.db"


def test_a_restore_leaves_its_source_as_it_is(folder):
    assert run("backup", "--db", "x.db", "--out", "sub.db").exit_code == 0
    sql("sub.db", "PRAGMA journal_mode = DELETE")
    before = contents(folder)
    assert run("restore", "sub.db", "--db", "new/x.db").exit_code == 0
    assert run("restore", "war.json", "--db", "never.db").exit_code == 1
    assert contents(folder) == before and names_in("new/x.db") == ["Hosted"]


JOURNAL = "WHERE originator_id LIKE '%/journal'"


@pytest.mark.parametrize(
    "statement",
    [
        f"UPDATE {TABLE} SET originator_version = 'x' {JOURNAL} AND originator_version = 3",
        f"UPDATE {TABLE} SET originator_version = -3 {JOURNAL} AND originator_version = 3",
        f"UPDATE {TABLE} SET state = CAST(x'ff' AS TEXT) {JOURNAL} AND originator_version = 3",
        f"UPDATE {TABLE} SET state = NULL {JOURNAL} AND originator_version = 3",
        f"DELETE FROM {TABLE} {JOURNAL} AND originator_version = 3",
        f"DELETE FROM {TABLE} {JOURNAL}",
    ],
)
def test_no_copy_that_lacks_something_is_called_whole(folder, statement):
    sql("x.db", statement)
    assert run("backup", "--db", "x.db", "--out", "copy.db").exit_code == 1
    assert run("restore", "x.db", "--db", "new.db").exit_code == 1


def test_a_backup_with_any_page_wiped_is_not_restored_as_whole(folder):
    sound, size = Path("x.db").read_bytes(), 4096
    for page in range(len(sound) // size):
        Path("worn.db").write_bytes(sound[: page * size] + bytes(size) + sound[(page + 1) * size :])
        assert run("restore", "worn.db", "--db", f"new{page}.db").exit_code == 1, page


@pytest.mark.parametrize("ending", ["idle", "killed", "window closed"])
def test_the_one_file_holds_the_war(tmp_path, ending):
    database, copy = tmp_path / "grail.db", tmp_path / "copy.db"
    # Whatever started the tests may be ignoring a closed window, which a child would inherit.
    usual = signal.signal(signal.SIGHUP, signal.SIG_DFL)
    with Server(database) as server:
        signal.signal(signal.SIGHUP, usual)
        gm = server.create(WAR)
        written = {"one": marked(gm, "one")}
        if ending == "window closed":
            os.kill(server.process.pid, signal.SIGHUP)
            server.process.wait(30)
        else:
            wait_until(lambda: not Path(f"{database}-wal").stat().st_size, seconds=10)
        if ending == "killed":
            kill(server)
        shutil.copy(database, copy)
    with Server(copy) as server:
        assert_holds(on(server, gm), written)


def test_a_server_backs_up_by_itself_unless_it_is_told_not_to(folder):
    with Server("off.db", "--backups", "0") as off, Server("x.db"):
        off.create(WAR)
        wait_until(lambda: list(folder.glob("x.db.backup-????-??-??")))
        wait_until(lambda: not Path("off.db-wal").stat().st_size)
    [backup] = folder.glob("*.backup-*")
    assert backup.stat().st_mode & 0o077 == 0 and names_in(backup) == ["Hosted"]


def test_a_few_daily_backups_are_kept_and_damage_pushes_out_none(folder):
    def days():
        return sorted(int(path.name[-2:]) for path in folder.glob("x.db.backup-*"))

    with closing(SQLiteStore("x.db")) as store:
        for day in range(1, 6):
            back_up_for(date(2030, 1, day), store, 3)
        assert days() == [3, 4, 5]
        damage("x.db", next(s for s in store.lengths() if s.endswith("/journal")), 3)
        back_up_for(date(2030, 1, 6), store, 3)
        assert days() == [3, 4, 5, 6]


def test_the_operator_alone_downloads_a_whole_backup(database, tmp_path):
    with Server(database) as server:
        gm = server.create(WAR)
        player = gm.seat("seoyeon")
        player.put("/scenes/1/declarations/seoyeon", {"text": "숨는다"})
        server.operator.using(gm.token).get("/backup", 403)
        download = server.operator.send("GET", "/backup")
        server.http.post("/join", data={"token": server.admin})
        assert len(server.http.get("/backup").content) == len(download.content)
    assert download.headers["grail-damaged-streams"] == "0"
    (tmp_path / "download.db").write_bytes(download.content)
    with Server(tmp_path / "download.db") as server:
        assert (
            on(server, player).get("/scenes/1/declarations")["declarations"][0]["text"] == "숨는다"
        )
