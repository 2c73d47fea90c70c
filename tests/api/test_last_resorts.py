"""Failures that no request is known to cause, so they are brought about from inside."""

import asyncio
from contextlib import closing

import pytest

from api.http.problems import diagnose, document
from api.service.storage.administration import Administration
from api.service.storage.campaign import Campaign
from api.service.storage.database import Database
from api.service.storage.directory import journal_stream
from api.service.storage.writer import ATTEMPTS
from domain.actions import Publish
from domain.refusals import LedgerError
from domain.wording import Words
from replays.files.campaigns import begin
from replays.journal.drafts import Draft
from replays.journal.entries import Stamp, seal
from replays.journal.journal import Journal
from replays.store import SQLiteStore
from tests.support.driver import STAMP


def test_a_fault_of_ours_tells_the_client_nothing():
    error, status, _ = diagnose(KeyError("Jumong"), None, Words())
    problem = document(error, status, Words()).as_json()
    assert (problem["status"], problem["code"]) == (500, "internal")
    assert "Jumong" not in str(problem)


def test_what_cannot_be_read_back_is_not_sealed():
    with pytest.raises(LedgerError) as caught:
        seal(Publish(note="\ud800"), Publish, None, STAMP)
    assert caught.value.refusals[0].code == "not_storable"


def test_a_writer_that_loses_every_race_gives_up_with_nothing_stored(tmp_path):
    rival, lines = begin({"name": "w", "rules": "grail-cards", "actions": []}, STAMP)
    stream = journal_stream("war")

    def plan(change):
        change.draft(stream, campaign.journal).add(Publish())
        draft = Draft(rival, Stamp("rival"))
        draft.add(Publish())
        store.append([(stream, draft.records[0].seq, draft.lines[0])])
        draft.commit()

    with closing(SQLiteStore(str(tmp_path / "grail.db"))) as store:
        store.append([(stream, 0, lines[0])])
        campaign = Campaign(Database(store), "war", Journal.load(lines), Administration())
        with pytest.raises(LedgerError) as caught:
            asyncio.run(campaign.write(STAMP, plan))
        assert caught.value.refusals[0].code == "database_busy"
        stored = Journal.load(store.read(stream)).records[1:]
        assert [record.by for record in stored] == ["rival"] * ATTEMPTS
