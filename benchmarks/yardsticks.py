"""What the ledger is measured against. None of these applies any rules."""

import sqlite3
import sys
from contextlib import closing

import msgspec
import uvicorn
from eventsourcing.application import Application
from eventsourcing.domain import Aggregate, event
from litestar import Litestar, post

from projections.games import GAMES
from replays.journal.decoding import action_type
from replays.journal.entries import Entry
from replays.store import TABLE


class Line(msgspec.Struct):
    hash: str
    entry: Entry[action_type(GAMES["grail"])]


def floor(path):
    """Bare sqlite3 and a msgspec decode."""
    decode = msgspec.json.Decoder(Line).decode
    with closing(sqlite3.connect(path)) as database:
        query = f"SELECT state FROM {TABLE} WHERE originator_version > 0"
        return [decode(state) for (state,) in database.execute(query)]


class StockWar(Aggregate):
    def __init__(self):
        self.count = 0

    @event("Acted")
    def act(self, action):
        self.count += 1


def stock(path, actions):
    """Stores the actions in a stock Aggregate. Returns the job of loading it, uncached."""
    settings = {"PERSISTENCE_MODULE": "eventsourcing.sqlite", "SQLITE_DBNAME": path}
    war = StockWar()
    for action in actions:
        war.act(action)
    application = Application(env=settings)
    application.save(war)
    return lambda: application.repository.get(war.id)


@post("/v1/campaigns/{campaign:str}/actions")
async def no_op() -> dict[str, int]:
    return {"seq": 0}


if __name__ == "__main__":
    uvicorn.run(Litestar([no_op]), port=int(sys.argv[1]), log_level="warning", access_log=False)
