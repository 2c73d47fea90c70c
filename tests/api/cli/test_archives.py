import csv
import hashlib
import json
import sqlite3
from contextlib import closing

import pytest

from domain.refusals import MalformedError
from replays.files import archives
from replays.files.journals import parse_journal
from tests.support.scenarios import FUYUKI, SCENARIOS, assert_agrees
from tests.support.server import grail

LINES = parse_journal("fuyuki.yaml", FUYUKI.read_bytes())[1]


def answer(*arguments):
    return json.loads(grail(*arguments, "--json").stdout)


def rehashed(line):
    entry = line[line.index(b'"entry":') + 8 : -1]
    return b'{"hash":"%s","entry":%s}' % (hashlib.sha256(entry).hexdigest().encode(), entry)


def changed(seq):
    return LINES[seq].replace(b'"turns":12', b'"turns":13')


@pytest.mark.parametrize(
    ("lines", "code", "seq"),
    [
        ([*LINES[:25], changed(25), *LINES[26:]], "entry_changed", 25),
        ([*LINES[:25], rehashed(changed(25)), *LINES[26:]], "chain_broken", 26),
        ([*LINES[:25], *LINES[26:]], "entry_missing", 25),
        (LINES[1:], "entry_missing", 0),
        ([*LINES[:25], LINES[26], LINES[25], *LINES[27:]], "entry_missing", 25),
        ([*LINES[:25], LINES[25][:99]], "entry_unreadable", 25),
        (LINES[:25], "head_missing", 24),
        ([*LINES[:25], rehashed(LINES[25].replace(b'"battle"', b'"siege"'))], "entry_unknown", 25),
        ([*LINES[:25], rehashed(LINES[25].replace(b'"azure"', b'"a/b"'))], "entry_invalid", 25),
    ],
)
def test_damage_is_found_and_named(lines, code, seq):
    with pytest.raises(MalformedError) as caught:
        archives.verify("war", b"\n".join(lines), json.loads(LINES[-1])["hash"])
    assert (caught.value.refusals[0].code, caught.value.refusals[0].params["seq"]) == (code, seq)


def test_an_archive_of_a_later_format_asks_for_an_upgrade():
    later = rehashed(LINES[0].replace(b'"format_version":1', b'"format_version":99'))
    with pytest.raises(MalformedError, match="newer_format"):
        archives.read("war", later)


def test_import_and_export_keep_every_byte(database, tmp_path):
    file, out, archive = tmp_path / "in.jsonl", tmp_path / "out.jsonl", archives.write(LINES)
    file.write_bytes(archive.decode().replace("\n", "\r\n").encode("utf-16"))  # as PowerShell saves
    campaign = answer("import", file, "--db", database)["id"]
    assert answer("export", campaign, "--out", out, "--db", database)["seq"] == 59
    assert out.read_bytes() == archive
    assert_agrees(answer("replay", out), "fuyuki")
    report = answer("verify", out, "--head", json.loads(LINES[30])["hash"])
    assert (report["head_seq"], report["at_end"]) == (30, False)

    file.write_bytes(archive.replace(b'"turns":12', b'"turns":13'))
    result = grail("import", file, "--db", database)
    assert (result.returncode, "in.jsonl:26" in result.stderr) == (1, True)
    assert answer("rebuild", "--db", database)["count"] == 1


def test_rebuild_reports_the_damaged_campaign_and_goes_on(tmp_path):
    path = tmp_path / "grail.db"
    damaged, sound = (answer("import", FUYUKI, "--db", path)["id"] for _ in range(2))
    with closing(sqlite3.connect(path)) as database, database:
        database.execute(
            "DELETE FROM grail_entries WHERE originator_id = ? AND originator_version = 7",
            [f"{damaged}/journal"],
        )
    result = grail("rebuild", "--db", path, "--json")
    reports = {report["id"]: report for report in json.loads(result.stdout)["campaigns"]}
    assert (result.returncode, reports[sound]["ok"]) == (1, True)
    assert "seq 7 is missing" in reports[damaged]["message"]
    assert "no database" in grail("rebuild", "--db", tmp_path / "typo.db").stderr


def test_diff_says_what_changes_or_that_nothing_does(tmp_path):
    changes = answer("diff", FUYUKI, "--rules", SCENARIOS / "house-rules.toml")["changes"]
    sanctions = {
        "character": "azure",
        "account": "sanctions",
        "before": 3,
        "after": 2,
        "first_seq": 25,
    }
    assert sanctions in changes  # the loss of 40 at the bridge is below the new 60
    assert "Nothing changes" in grail("diff", FUYUKI, "--rules", "grail-cards").stdout
    assert (
        answer("diff", FUYUKI, "--corrections", SCENARIOS / "dispute.yaml")["conflicts"][0]["seq"]
        == 55
    )
    assert [c["account"] for c in answer("diff", FUYUKI, "--from", 57, "--to", 58)["changes"]] == [
        "merit"
    ]
    (overlay := tmp_path / "house.toml").write_text('extends = "current"\n\n[secrecy]\nrecovry = 1')
    error = grail("diff", FUYUKI, "--rules", overlay).stderr
    assert "house.toml:4" in error and "recovery" in error


def test_csv_keeps_korean_and_makes_no_formula(tmp_path):
    names = ["=1+1", "+a", "-a", "@a", " =a", "＝a", "한서연"]
    masters = [{"type": "add_master", "id": f"m{n}", "name": name} for n, name in enumerate(names)]
    (file := tmp_path / "war.json").write_text(
        json.dumps({"name": "w", "rules": "grail-cards", "actions": masters})
    )
    for sheet, column in (("standings", 1), ("postings", 4)):
        grail("csv", file, sheet, "--out", out := tmp_path / "out.csv")
        assert out.read_bytes().startswith(b"\xef\xbb\xbf")
        rows = list(csv.reader(out.read_text(encoding="utf-8-sig").splitlines()))[1:]
        assert {row[column] for row in rows} == {
            "한서연",
            *("'" + name.strip() for name in names[:-1]),
        }
