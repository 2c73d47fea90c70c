"""Differences, archives and spreadsheets."""

from litestar.response.base import ASGIResponse

from api.http import shapes
from api.http.call import MIB, Call
from api.http.routing import CAMPAIGN, KEY, Routes, text_reply
from api.service import archiving, founding, posting, queries
from api.texts import spreadsheets
from domain.values import Json, Seq, Value
from replays import archives

route = Routes("Replays")
_CSV = {200: (spreadsheets.MEDIA_TYPE,)}


class Span(Value, frozen=True, rename={"start": "from", "end": "to"}):
    start: Seq = 0
    end: Seq | None = None
    corrected: bool = False


@route("POST", CAMPAIGN + "/what-if", {200: shapes.Difference}, body=posting.WhatIf)
async def what_if(call: Call) -> Json:
    """What corrections would change, storing nothing."""
    return await posting.what_if(await call.gm_visit(), await call.json())


@route("GET", CAMPAIGN + "/difference", {200: shapes.Difference}, query=Span)
async def get_difference(call: Call) -> Json:
    """What changed between two seqs."""
    visit, span = await call.gm_visit(), call.query(Span)
    return await queries.difference(visit, span.start, span.end, corrected=span.corrected)


@route("GET", CAMPAIGN + "/archive", {200: (archives.MEDIA_TYPE,)})
async def get_archive(call: Call) -> ASGIResponse:
    """The journal as JSON Lines, with its hash chain.

    It leaves out players, orders, running battles, disputes and webhooks, which a backup has.
    """
    visit = await call.visit()
    archive = await archiving.export(visit)
    return text_reply(archive, archives.MEDIA_TYPE, f"{visit.campaign.id}.jsonl")


@route(
    "POST",
    "/v1/imports",
    {201: shapes.Founded},
    body=(archives.MEDIA_TYPE, "application/yaml"),
    headers=KEY,
    max_body=128 * MIB,
)
async def import_campaign(call: Call) -> Json:
    """Store an archive or a campaign file as a new campaign, for the operator."""
    founding.require_operator(caller := await call.caller())
    data, request = await call.body(), await call.idempotency()
    return await archiving.import_file(call.ledger, caller, "body", data, request)


@route("GET", CAMPAIGN + "/standings.csv", _CSV)
async def get_standings_csv(call: Call) -> ASGIResponse:
    """The standings, for a spreadsheet."""
    return await _spreadsheet(call, "standings")


@route("GET", CAMPAIGN + "/postings.csv", _CSV)
async def get_postings_csv(call: Call) -> ASGIResponse:
    """Every posting, for a spreadsheet."""
    return await _spreadsheet(call, "postings")


async def _spreadsheet(call: Call, sheet: str) -> ASGIResponse:
    visit = await call.gm_visit()
    data = await visit.work(lambda: spreadsheets.export(sheet, visit.journal.present, visit.words))
    return text_reply(data, spreadsheets.MEDIA_TYPE, f"{sheet}.csv")
