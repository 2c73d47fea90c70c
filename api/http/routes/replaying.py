"""Differences, archives and spreadsheets."""

from typing import Annotated

from litestar.response.base import ASGIResponse

from api.http.bodies import AnyWhatIf
from api.http.replies import Media, text_reply
from api.http.request import MIB, ApiRequest
from api.http.routing import CAMPAIGN, KEY, Routes
from api.service import archiving, posting, queries
from api.service.access import GmAccess
from api.service.callers import Operator
from api.service.founding import Founded
from api.texts import spreadsheets
from domain.values import Seq, Value
from replays.corrections.answers import DifferenceView
from replays.files import archives

route = Routes("Replays")
_Csv = Annotated[ASGIResponse, Media(spreadsheets.MEDIA_TYPE)]
_File = Annotated[bytes, Media(archives.MEDIA_TYPE, "application/yaml")]


class Span(Value, frozen=True, rename={"start": "from", "end": "to"}):
    start: Seq = 0
    end: Seq | None = None
    corrected: bool = False


@route("POST", CAMPAIGN + "/what-if")
async def what_if(access: GmAccess, body: AnyWhatIf) -> DifferenceView:
    """What corrections would change, storing nothing."""
    return await posting.what_if(access, await posting.read_what_if(access, body))


@route("GET", CAMPAIGN + "/difference")
async def get_difference(access: GmAccess, query: Span) -> DifferenceView:
    """What changed between two seqs."""
    return await queries.difference(access, query.start, query.end, corrected=query.corrected)


@route("GET", CAMPAIGN + "/archive")
async def get_archive(access: GmAccess) -> Annotated[ASGIResponse, Media(archives.MEDIA_TYPE)]:
    """The journal as JSON Lines, with its hash chain.

    It leaves out players, orders, running battles, disputes and webhooks, which a backup has.
    """
    archive = await archiving.export(access)
    return text_reply(archive, archives.MEDIA_TYPE, f"{access.campaign.id}.jsonl")


@route("POST", "/v1/imports", 201, headers=KEY, max_body=128 * MIB)
async def import_campaign(caller: Operator, request: ApiRequest, body: _File) -> Founded:
    """Store an archive or a campaign file as a new campaign, for the operator."""
    key = await request.idempotency()
    return await archiving.import_file(request.ledger, caller, "body", body, key)


@route("GET", CAMPAIGN + "/standings.csv")
async def get_standings_csv(access: GmAccess) -> _Csv:
    """The standings, for a spreadsheet."""
    return await _spreadsheet(access, "standings")


@route("GET", CAMPAIGN + "/postings.csv")
async def get_postings_csv(access: GmAccess) -> _Csv:
    """Every posting, for a spreadsheet."""
    return await _spreadsheet(access, "postings")


async def _spreadsheet(access: GmAccess, sheet: str) -> ASGIResponse:
    data = await access.work(
        lambda: spreadsheets.export(sheet, access.journal.present, access.words)
    )
    return text_reply(data, spreadsheets.MEDIA_TYPE, f"{sheet}.csv")
