"""Reading a campaign."""

from litestar.response.base import ASGIResponse

from api.http import shapes
from api.http.request import ApiRequest
from api.http.routing import CAMPAIGN, Routes, reply
from api.service import queries
from api.service.queries import Moment
from domain.values import Json, Word

route = Routes("Reading")


class Narrowing(Moment, frozen=True):
    subject: Word | None = None
    track: Word | None = None


@route("GET", CAMPAIGN + "/state", {200: shapes.State, 304: None}, query=Moment)
async def get_state(call: ApiRequest) -> ASGIResponse:
    """Every character's balances: now, after the seq `at`, or at the end of a `scene`.

    An earlier state is as it stood then, or with `corrected` as later corrections make it.
    """
    access, when = await call.access(), call.query(Moment)
    state, etag = await queries.state(access, when)
    return reply(state, etag=etag)


@route("GET", CAMPAIGN + "/characters/{character}", {200: shapes.Character}, query=Moment)
async def get_character(call: ApiRequest) -> Json:
    """A character's sheet as it is today, and its balances."""
    return await queries.character(await call.access(), call.path["character"], call.query(Moment))


@route(
    "GET",
    CAMPAIGN + "/characters/{character}/accounts/{account}",
    {200: shapes.Explanation},
    query=Narrowing,
)
async def explain_account(call: ApiRequest) -> Json:
    """An account's postings, with their arithmetic."""
    access, only = await call.access(), call.query(Narrowing)
    character, account = call.path["character"], call.path["account"]
    return await queries.account(access, character, account, only.subject, only.track, only)


@route("GET", CAMPAIGN + "/rules", {200: shapes.Rules})
async def get_rules(call: ApiRequest) -> Json:
    """The rules in force, each with its basis and in words, and the changes that stand."""
    return await queries.rules(await call.access())
