"""Whatever a file holds, it is read or it is refused in words. Nothing else may happen."""

import json
from contextlib import contextmanager
from functools import cache
from random import Random

import msgspec
import pytest

from api.texts import reports, spreadsheets
from api.texts.narration import Narrator
from domain.refusals import LedgerError
from domain.wording import LANGUAGES, Words
from projections.engine.fold import FoldError
from projections.games import resolve_rules
from projections.views import documents
from projections.views.viewers import Viewer
from replays.files import archives, source
from replays.files.campaigns import begin
from replays.files.journals import parse_journal, play_script
from replays.journal.entries import Stamp
from replays.queries import feeds, sheets
from replays.queries.publications import published
from replays.queries.rules import described
from replays.scenes import battles
from tests.support import scenarios
from tests.support.driver import phantasm, servant
from tests.support.mangling import LONGER, chained, mangled_data, mangled_text
from tests.support.server import ROOT
from tests.support.story import adopt, amend, change, insert, void

DEMO = ROOT / "api/demo"
SMALL = """\
name: 작은 전쟁
rules: {extends: grail-cards, secrecy: {recovery: 10}}
actions:
  - {type: add_region, id: 학교, notes: "둘\\n줄"}
  - &master {type: add_master, id: 하람}
  - {<<: *master, id: 태오}
  - type: start_scene
    phase: night
    deadline: 2030-01-31T21:00+09:00
  - {type: scout, actor: 하람, region: 학교, found: [태오]}
"""
OVERLAY = """\
extends = "grail-cards"
secrecy.recovery = 10
[items."불로초"]
price = 0x6
text = '''Heals.'''
[[skills.iron.effects]]
does = "reduce"
on = ["normal", "technique"]
"""


@contextmanager
def in_words(what):
    try:
        yield
    except FoldError as error:
        raise AssertionError(what) from error
    except LedgerError as error:
        for language in LANGUAGES:
            for refusal in error.refusals:
                msgspec.json.encode(documents.refusal(refusal, Words(language)))
    except Exception as error:
        raise AssertionError(what) from error


def show(journal):
    """What is read can also be shown."""
    present, words = journal.present, Words("ko")
    events = [feeds.event(journal, present, record, words) for record in journal.records]
    msgspec.json.encode([present.document(), described(present.rules, [], words), events])
    spreadsheets.export("postings", present, words)
    everything = Viewer(frozenset(), revealed=True)
    narrator = Narrator(published(journal), words)
    reporter = reports.Reporter(journal, narrator, reports.Layout())
    reporter.chronicle(everything)
    reporter.ending()
    for record in journal.records:
        if getattr(record.action, "evidence", None):
            battles.from_evidence(journal, record.seq).calculator.log(words)


def campaign(name, data):
    show(parse_journal(name, data)[0])


def overlay(name, data):
    with (written := source.parse(name, data)).blamed():
        described(resolve_rules(written.data), [], Words())


def sheet(name, data):
    written = source.parse(name, data).data
    msgspec.json.encode(sheets.check(written, sheets.usual_rules(written), Words()))


def fight(name, data):
    show(play_script(source.parse(name, data))[0])


def json_of(name):
    return json.dumps(source.open_source(DEMO / name).data)


SHEET = servant("s", skills={"bravery": "C"}, phantasms=[phantasm("p"), phantasm("f", "field")])
TEXTS = {
    "war.yaml": (campaign, SMALL),
    "body": (campaign, json.dumps(source.parse("w", SMALL.encode()).data, indent=1)),
    "house.toml": (overlay, OVERLAY),
    "sheet.json": (sheet, json.dumps(SHEET, indent=1)),
}


@pytest.mark.parametrize("name", TEXTS)
def test_mangled_text(name):
    (reader, text), pick = TEXTS[name], Random(name)
    reader(name, text.encode())
    for _ in range(250 * LONGER):
        encoding = pick.choice(("utf-8",) * 7 + ("utf-16", "utf-32", "cp949"))
        data = mangled_text(pick, text).encode(encoding, "replace")
        data = data[: pick.randrange(len(data))] if pick.random() < 0.1 else data
        with in_words(data):
            reader(name, data)


@pytest.mark.parametrize(
    ("reader", "name"),
    [(campaign, "fuyuki.yaml"), (campaign, "misty-lake.yaml"), (fight, "bridge-battle.yaml")],
)
def test_mangled_values(reader, name):
    data, pick = json.loads(json_of(name)), Random(name)
    for _ in range(100 * LONGER):
        with in_words(text := json.dumps(mangled_data(pick, data))):
            reader("file.json", text.encode())


@cache
def entries_of(sample):
    if sample == "fight":
        lines = (ROOT / "tests/formats/v1/will-not-open.jsonl").read_bytes().splitlines()
    elif sample == "lake":
        lines = parse_journal("lake", (DEMO / "misty-lake.yaml").read_bytes())[1]
    else:
        war = scenarios.load("fuyuki.yaml")
        war["actions"] += [
            change("from_now", items={"elixir": {"price": 1}}),
            amend("noon", patch={"region": "temple"}),
            insert(0, {"type": "add_npc", "id": "baker"}),
            adopt("retroactive", secrecy={"recovery": 10}),
            void(60),
            {"type": "publish"},
        ]
        lines = begin(war, Stamp("gm"))[1]
    return [json.loads(line)["entry"] for line in lines]


@pytest.mark.parametrize("sample", ["war", "lake", "fight"])
def test_mangled_archives_whose_hashes_hold(sample):
    sound, pick = entries_of(sample), Random(sample)
    campaign("war.jsonl", chained(sound))
    for _ in range(100 * LONGER):
        entries, last = list(sound), len(sound) - 1
        seq = pick.choice((0, pick.randint(0, last), last - pick.randint(0, 5), last))
        entries[seq] = (
            mangled_data(pick, entries[seq])
            if pick.random() < 0.1
            else (entries[seq] | {"action": mangled_data(pick, entries[seq]["action"])})
        )
        with in_words((seq, entries[seq])):
            campaign("war.jsonl", chained(entries))


@pytest.mark.parametrize(
    ("seq", "path", "value"),
    [
        (5, ("stats", "luck"), "Z"),
        (5, ("stats", "luck"), "a"),
        (0, ("rules", "scouting"), {}),
        (0, ("rules", "secrecy", "turns"), 0),
        (9, ("sides",), []),
    ],
)
def test_an_entry_that_no_version_wrote_is_named(seq, path, value):
    entries = json.loads(json.dumps(entries_of("fight")))
    parent = entries[seq]["action"]
    for key in path[:-1]:
        parent = parent[key]
    parent[path[-1]] = value
    for check in (archives.read, archives.verify):
        with pytest.raises(LedgerError) as caught:
            check("war.jsonl", chained(entries))
        assert caught.value.places == [f"war.jsonl:{seq + 1}"]
