"""Reading a campaign."""

from typing import Annotated

from litestar.response.base import ASGIResponse
from msgspec import Meta

from api.http import shapes
from api.http.call import Call
from api.http.routing import CAMPAIGN, Routes, reply
from api.service import queries
from domain.values import Json, Seq, Value, Word

route = Routes("Reading")


class Moment(Value, frozen=True):
    at: Seq | None = None
    scene: Seq | None = None
    corrected: bool = False


class Page(Value, frozen=True):
    after: Seq | None = None
    limit: Annotated[int, Meta(ge=1, le=1_000)] = 100


class Narrowing(Value, frozen=True):
    subject: Word | None = None
    track: Word | None = None


@route("GET", CAMPAIGN + "/state", {200: shapes.State}, query=Moment)
async def get_state(call: Call) -> ASGIResponse:
    """Every character's balances: now, after the seq `at`, or at the end of a `scene`.

    An earlier state is as it stood then, or with `corrected` as later corrections make it.
    """
    visit, when = await call.visit(), call.query(Moment)
    state, etag = await queries.state(visit, when.at, when.scene, corrected=when.corrected)
    return reply(state, etag=etag)


@route("GET", CAMPAIGN + "/events", {200: shapes.Events}, query=Page)
async def get_events(call: Call) -> Json:
    """A page of the journal, with what came of each action."""
    visit, page = await call.visit(), call.query(Page)
    return queries.events(visit, -1 if page.after is None else page.after, page.limit)


@route("GET", CAMPAIGN + "/characters/{character}", {200: shapes.Character})
async def get_character(call: Call) -> Json:
    """A character's sheet as it is today, and its balances."""
    return queries.character(await call.visit(), call.path["character"])


@route(
    "GET",
    CAMPAIGN + "/characters/{character}/accounts/{account}",
    {200: shapes.Explanation},
    query=Narrowing,
)
async def explain_account(call: Call) -> Json:
    """An account's postings, with their arithmetic."""
    visit, only = await call.visit(), call.query(Narrowing)
    character, account = call.path["character"], call.path["account"]
    return await queries.account(visit, character, account, only.subject, only.track)


@route("GET", CAMPAIGN + "/rules", {200: shapes.Rules})
async def get_rules(call: Call) -> Json:
    """The rules in force, each with its basis and in words."""
    return queries.rules(await call.visit())
