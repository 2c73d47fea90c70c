"""Differences, archives and spreadsheets."""

from litestar.response.base import ASGIResponse

from api.http import shapes
from api.http.request import MIB, ApiRequest
from api.http.routing import CAMPAIGN, KEY, Routes, text_reply
from api.service import archiving, founding, posting, queries
from api.texts import spreadsheets
from domain.values import Json, Seq, Value
from replays.files import archives

route = Routes("Replays")
_CSV = {200: (spreadsheets.MEDIA_TYPE,)}


class Span(Value, frozen=True, rename={"start": "from", "end": "to"}):
    start: Seq = 0
    end: Seq | None = None
    corrected: bool = False


@route("POST", CAMPAIGN + "/what-if", {200: shapes.Difference}, body=posting.WhatIf)
async def what_if(call: ApiRequest) -> Json:
    """What corrections would change, storing nothing."""
    return await posting.what_if(await call.gm_access(), await call.json())


@route("GET", CAMPAIGN + "/difference", {200: shapes.Difference}, query=Span)
async def get_difference(call: ApiRequest) -> Json:
    """What changed between two seqs."""
    access, span = await call.gm_access(), call.query(Span)
    return await queries.difference(access, span.start, span.end, corrected=span.corrected)


@route("GET", CAMPAIGN + "/archive", {200: (archives.MEDIA_TYPE,)})
async def get_archive(call: ApiRequest) -> ASGIResponse:
    """The journal as JSON Lines, with its hash chain.

    It leaves out players, orders, running battles, disputes and webhooks, which a backup has.
    """
    access = await call.access()
    archive = await archiving.export(access)
    return text_reply(archive, archives.MEDIA_TYPE, f"{access.campaign.id}.jsonl")


@route(
    "POST",
    "/v1/imports",
    {201: shapes.Founded},
    body=(archives.MEDIA_TYPE, "application/yaml"),
    headers=KEY,
    max_body=128 * MIB,
)
async def import_campaign(call: ApiRequest) -> Json:
    """Store an archive or a campaign file as a new campaign, for the operator."""
    founding.require_operator(caller := await call.caller())
    data, request = await call.body(), await call.idempotency()
    return await archiving.import_file(call.ledger, caller, "body", data, request)


@route("GET", CAMPAIGN + "/standings.csv", _CSV)
async def get_standings_csv(call: ApiRequest) -> ASGIResponse:
    """The standings, for a spreadsheet."""
    return await _spreadsheet(call, "standings")


@route("GET", CAMPAIGN + "/postings.csv", _CSV)
async def get_postings_csv(call: ApiRequest) -> ASGIResponse:
    """Every posting, for a spreadsheet."""
    return await _spreadsheet(call, "postings")


async def _spreadsheet(call: ApiRequest, sheet: str) -> ASGIResponse:
    access = await call.gm_access()
    data = await access.work(
        lambda: spreadsheets.export(sheet, access.journal.present, access.words)
    )
    return text_reply(data, spreadsheets.MEDIA_TYPE, f"{sheet}.csv")
