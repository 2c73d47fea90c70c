"""Sheets and played battles."""

from api.http import shapes
from api.http.call import Call
from api.http.openapi import CLOSING, OPENING, SHEET, TURN
from api.http.routing import CAMPAIGN, KEY, Routes
from api.service import battles
from domain.refusals import located
from domain.values import Json, Name, Value
from projections.games import resolve_rules
from replays import sheets

route = Routes("Sheets and battles")
BATTLE = CAMPAIGN + "/battles/{battle}"


class RulesName(Value, frozen=True):
    rules: Name | None = None


@route("POST", "/v1/sheets/check", {200: shapes.Bill}, body=SHEET, query=RulesName, public=True)
async def check_sheet(call: Call) -> Json:
    """Price and check a sheet before joining, under a shipped rule set."""
    name = call.query(RulesName).rules

    def check(sheet: object) -> Json:
        with located("/rules"):
            rules = resolve_rules(name) if name else sheets.usual_rules(sheet)
        return sheets.check(sheet, rules, call.words)

    return await call.digest(check)


@route("POST", CAMPAIGN + "/sheets/check", {200: shapes.Bill}, body=SHEET)
async def check_sheet_for_campaign(call: Call) -> Json:
    """Price and check a sheet under this campaign's rules."""
    known = await (await call.visit()).known()
    return await call.digest(lambda sheet: sheets.check(sheet, known.rules, call.words))


@route("GET", CAMPAIGN + "/battles", {200: shapes.Battles})
async def list_battles(call: Call) -> Json:
    """The played battles that the caller's team is in."""
    visit = await call.visit()
    return {"battles": await visit.work(lambda: battles.listing(visit))}


@route("POST", CAMPAIGN + "/battles", {201: shapes.BattleLog}, body=OPENING, headers=KEY)
async def open_battle(call: Call) -> Json:
    """Open a battle, with the fighters as they are now."""
    return await battles.open_battle(await call.gm_visit(), await call.json())


@route("GET", BATTLE, {200: shapes.BattleLog})
async def get_battle(call: Call) -> Json:
    """A battle turn by turn, with each hit's arithmetic as far as the caller may know it."""
    return await battles.show(await call.visit(), call.path["battle"])


@route("DELETE", BATTLE, {204: None})
async def abandon_battle(call: Call) -> None:
    """Call a battle off, recording nothing."""
    await battles.abandon(await call.visit(), call.path["battle"])


@route("GET", BATTLE + "/options/{character}", {200: shapes.Options})
async def get_options(call: Call) -> Json:
    """The cards, Phantasms and command spells that are open to a character now."""
    return await battles.options(await call.visit(), call.path["battle"], call.path["character"])


@route("PUT", BATTLE + "/cards/{character}", {200: shapes.SealedHand}, body=battles.Hand)
async def hand_in_cards(call: Call) -> Json:
    """Hand in a character's plays for the next turn or for many, unseen by anyone but the GM."""
    visit, hand = await call.visit(), await call.read(battles.Hand)
    return await battles.hand_in(visit, call.path["battle"], call.path["character"], hand)


@route("POST", BATTLE + "/turns", {201: shapes.BattleLog}, body=TURN, headers=KEY)
async def play_turn(call: Call) -> Json:
    """Play a turn, from the sealed cards and any plays and rulings in the body."""
    return await battles.play_turn(await call.gm_visit(), call.path["battle"], await call.json())


@route("DELETE", BATTLE + "/turns/{n}", {204: None})
async def take_turn_back(call: Call) -> None:
    """Take the last turn back."""
    await battles.take_back(await call.gm_visit(), call.path["battle"], call.number("n"))


@route("POST", BATTLE + "/end", {201: shapes.Receipt}, body=CLOSING, headers=KEY)
async def end_battle(call: Call) -> Json:
    """End a battle, which posts its `battle` action with the cards as evidence."""
    return await battles.end(await call.gm_visit(), call.path["battle"], await call.json())


@route("GET", CAMPAIGN + "/events/{seq}/battle", {200: shapes.BattleLog})
async def get_recorded_battle(call: Call) -> Json:
    """Work a recorded battle out again from its evidence."""
    return await battles.show_recorded(await call.gm_visit(), call.number("seq"))
