"""Sheets."""

from functools import partial

from api.http.bodies import AnySheet
from api.http.request import ApiRequest
from api.http.routing import CAMPAIGN, Routes
from api.service.access import Access
from domain.refusals import located
from domain.values import Name, Value
from projections.games import resolve_rules
from replays.queries import sheets
from replays.queries.sheets import BillView

route = Routes("Sheets and battles")


class RulesName(Value, frozen=True):
    rules: Name | None = None


@route("POST", "/v1/sheets/check", public=True)
async def check_sheet(request: ApiRequest, query: RulesName, body: AnySheet) -> BillView:
    """Price and check a sheet before joining, under a shipped rule set."""

    def check() -> BillView:
        with located("/rules"):
            rules = resolve_rules(query.rules) if query.rules else sheets.usual_rules(body)
        return sheets.check(body, rules, request.words)

    return await request.digest(check)


@route("POST", CAMPAIGN + "/sheets/check")
async def check_sheet_for_campaign(access: Access, request: ApiRequest, body: AnySheet) -> BillView:
    """Price and check a sheet under this campaign's rules."""
    known = await access.known()
    return await request.digest(partial(sheets.check, body, known.rules, access.words))
