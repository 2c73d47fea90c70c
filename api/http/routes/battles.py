"""Sheets and played battles."""

from api.http import shapes
from api.http.openapi import CLOSING, OPENING, SHEET, TURN
from api.http.request import ApiRequest
from api.http.routing import CAMPAIGN, KEY, Routes
from api.service import battles
from domain.refusals import located
from domain.values import Json, Name, Value
from projections.games import resolve_rules
from replays.queries import sheets

route = Routes("Sheets and battles")
BATTLE = CAMPAIGN + "/battles/{battle}"


class RulesName(Value, frozen=True):
    rules: Name | None = None


@route("POST", "/v1/sheets/check", {200: shapes.Bill}, body=SHEET, query=RulesName, public=True)
async def check_sheet(call: ApiRequest) -> Json:
    """Price and check a sheet before joining, under a shipped rule set."""
    name = call.query(RulesName).rules

    def check(sheet: object) -> Json:
        with located("/rules"):
            rules = resolve_rules(name) if name else sheets.usual_rules(sheet)
        return sheets.check(sheet, rules, call.words)

    return await call.digest(check)


@route("POST", CAMPAIGN + "/sheets/check", {200: shapes.Bill}, body=SHEET)
async def check_sheet_for_campaign(call: ApiRequest) -> Json:
    """Price and check a sheet under this campaign's rules."""
    known = await (await call.access()).known()
    return await call.digest(lambda sheet: sheets.check(sheet, known.rules, call.words))


@route("GET", CAMPAIGN + "/battles", {200: shapes.Battles})
async def list_battles(call: ApiRequest) -> Json:
    """The played battles that the caller's team is in."""
    access = await call.access()
    return {"battles": await access.work(lambda: battles.listing(access))}


@route("POST", CAMPAIGN + "/battles", {201: shapes.BattleLog}, body=OPENING, headers=KEY)
async def open_battle(call: ApiRequest) -> Json:
    """Open a battle, with the fighters as they are now."""
    return await battles.open_battle(await call.gm_access(), await call.json())


@route("GET", BATTLE, {200: shapes.BattleLog})
async def get_battle(call: ApiRequest) -> Json:
    """A battle turn by turn, with each hit's arithmetic as far as the caller may know it."""
    return await battles.show(await call.access(), call.path["battle"])


@route("DELETE", BATTLE, {204: None})
async def abandon_battle(call: ApiRequest) -> None:
    """Call a battle off, recording nothing."""
    await battles.abandon(await call.access(), call.path["battle"])


@route("GET", BATTLE + "/options/{character}", {200: shapes.Options})
async def get_options(call: ApiRequest) -> Json:
    """The cards, Phantasms and command spells that are open to a character now."""
    return await battles.options(await call.access(), call.path["battle"], call.path["character"])


@route("PUT", BATTLE + "/cards/{character}", {200: shapes.SealedHand}, body=battles.Hand)
async def hand_in_cards(call: ApiRequest) -> Json:
    """Hand in a character's plays for the next turn or for many, unseen by anyone but the GM."""
    access, hand = await call.access(), await call.read(battles.Hand)
    return await battles.hand_in(access, call.path["battle"], call.path["character"], hand)


@route("POST", BATTLE + "/turns", {201: shapes.BattleLog}, body=TURN, headers=KEY)
async def play_turn(call: ApiRequest) -> Json:
    """Play a turn, from the sealed cards and any plays and rulings in the body."""
    return await battles.play_turn(await call.gm_access(), call.path["battle"], await call.json())


@route("DELETE", BATTLE + "/turns/{n}", {204: None})
async def take_turn_back(call: ApiRequest) -> None:
    """Take the last turn back."""
    await battles.take_back(await call.gm_access(), call.path["battle"], call.number("n"))


@route("POST", BATTLE + "/end", {201: shapes.Receipt}, body=CLOSING, headers=KEY)
async def end_battle(call: ApiRequest) -> Json:
    """End a battle, which posts its `battle` action with the cards as evidence."""
    return await battles.end(await call.gm_access(), call.path["battle"], await call.json())


@route("GET", CAMPAIGN + "/events/{seq}/battle", {200: shapes.BattleLog})
async def get_recorded_battle(call: ApiRequest) -> Json:
    """Work a recorded battle out again from its evidence."""
    return await battles.show_recorded(await call.gm_access(), call.number("seq"))
