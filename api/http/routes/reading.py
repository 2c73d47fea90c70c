"""Reading a campaign."""

from api.http.replies import Reply
from api.http.routing import CAMPAIGN, Routes
from api.service import queries, reports
from api.service.access import Access
from api.service.queries import Moment, Narrowing
from api.texts.briefing import Briefing
from api.texts.markup import Format
from api.texts.reports import Chronicle, Layout, MaxLength
from projections.engine.answers import CharacterView
from projections.views.answers import StateView
from replays.queries.answers import Explanation
from replays.queries.rules import RulesView

route = Routes("Reading")


class InWords(Narrowing, frozen=True):
    format: Format = "text"
    max_length: MaxLength | None = None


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


@route("GET", CAMPAIGN + "/characters/{character}/accounts/{account}/text")
async def get_account_text(
    access: Access, character: str, account: str, query: InWords
) -> Chronicle:
    """The same in words, the latest posting first."""
    layout = Layout(query.format, query.max_length)
    return await reports.account(access, character, account, query, layout)


@route("GET", CAMPAIGN + "/briefing")
async def get_briefing(access: Access, query: Layout) -> Briefing:
    """A player's team and dossiers in words, and the numbers that it may ask about."""
    return await reports.brief(access, query)


@route("GET", CAMPAIGN + "/rules")
async def get_rules(access: Access) -> RulesView:
    """The rules in force, each with its basis and in words, and the changes that stand."""
    return await queries.rules(access)
