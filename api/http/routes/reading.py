"""Reading a campaign."""

from api.http.replies import Reply
from api.http.routing import CAMPAIGN, Routes
from api.service import queries
from api.service.access import Access
from api.service.queries import Moment, Narrowing
from projections.engine.answers import CharacterView
from projections.views.answers import StateView
from replays.queries.answers import Explanation
from replays.queries.rules import RulesView

route = Routes("Reading")


@route("GET", CAMPAIGN + "/state", 200, 304)
async def get_state(access: Access, query: Moment) -> Reply[StateView]:
    """Every character's balances: now, after the seq `at`, or at the end of a `scene`.

    An earlier state is as it stood then, or with `corrected` as later corrections make it.
    """
    state, etag = await queries.state(access, query)
    return Reply(state, etag=etag)


@route("GET", CAMPAIGN + "/characters/{character}")
async def get_character(access: Access, character: str, query: Moment) -> CharacterView:
    """A character's sheet as it is today, and its balances."""
    return await queries.character(access, character, query)


@route("GET", CAMPAIGN + "/characters/{character}/accounts/{account}")
async def explain_account(
    access: Access, character: str, account: str, query: Narrowing
) -> Explanation:
    """An account's postings, with their arithmetic."""
    return await queries.account(access, character, account, query.subject, query.track, query)


@route("GET", CAMPAIGN + "/rules")
async def get_rules(access: Access) -> RulesView:
    """The rules in force, each with its basis and in words, and the changes that stand."""
    return await queries.rules(access)
