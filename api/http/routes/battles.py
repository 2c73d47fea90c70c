"""Played battles."""

from api.http.bodies import AnyClosing, AnyJoining, AnyOpening, AnyTurn
from api.http.replies import Reply
from api.http.routes.journal import Trial
from api.http.routing import CAMPAIGN, KEY, Routes
from api.service import battles
from api.service.access import Access, GmAccess
from api.service.battles import (
    Battles,
    BattleSettings,
    BattleText,
    Choices,
    Hand,
    PlayedBattleView,
    SealedHand,
    Turns,
)
from projections.engine.battle_log import BattleLog, Options
from replays.journal.receipts import ReceiptView

route = Routes("Sheets and battles")
BATTLE = CAMPAIGN + "/battles/{battle}"


@route("GET", CAMPAIGN + "/battles")
async def list_battles(access: Access) -> Battles:
    """The played battles that the caller's team is in."""
    return Battles(await battles.listing(access))


@route("POST", CAMPAIGN + "/battles", 201, headers=KEY)
async def open_battle(access: GmAccess, body: AnyOpening) -> PlayedBattleView:
    """Open a battle, with the fighters as they are now.

    With `auto_play`, each turn plays by itself when its hands are in.
    """
    return await battles.open_battle(access, body)


@route("GET", BATTLE)
async def get_battle(access: Access, battle: str) -> PlayedBattleView:
    """A battle turn by turn, with each hit's arithmetic as far as the caller may know it."""
    return await battles.show(access, battle)


@route("GET", BATTLE + "/text")
async def get_battle_text(access: Access, query: Turns, battle: str) -> BattleText:
    """A battle told turn by turn, as far as the caller saw it."""
    return await battles.text(access, battle, query)


@route("PATCH", BATTLE)
async def change_battle(access: GmAccess, battle: str, body: BattleSettings) -> PlayedBattleView:
    """Choose whether turns play by themselves, or the GM confirms each."""
    return await battles.change_settings(access, battle, body)


@route("POST", BATTLE + "/fighters", 201, headers=KEY)
async def join_battle(access: GmAccess, battle: str, body: AnyJoining) -> PlayedBattleView:
    """Bring fighters into a running card battle, from its next turn on."""
    return await battles.join(access, battle, body)


@route("DELETE", BATTLE + "/fighters/{character}", 204)
async def take_joining_back(access: GmAccess, battle: str, character: str) -> None:
    """Take out those who joined last, with this character, before they have played a turn."""
    await battles.take_joining_back(access, battle, character)


@route("DELETE", BATTLE, 204)
async def abandon_battle(access: GmAccess, battle: str) -> None:
    """Call a battle off, recording nothing."""
    await battles.abandon(access, battle)


@route("GET", BATTLE + "/options/{character}")
async def get_options(access: Access, battle: str, character: str) -> Options:
    """The cards, Phantasms and command spells that are open to a character now."""
    return await battles.options(access, battle, character)


@route("GET", BATTLE + "/choices")
async def get_choices(access: Access, battle: str) -> Choices:
    """The same for all the caller's characters, in words, each with the play that it makes."""
    return await battles.choices(access, battle)


@route("PUT", BATTLE + "/cards/{character}")
async def hand_in_cards(access: Access, battle: str, character: str, body: Hand) -> SealedHand:
    """Hand in a character's plays for the next turn or for many, unseen by anyone but the GM.

    Under `auto_play` the last hand plays the turn, so state `turn` if the request may be retried.
    """
    return await battles.hand_in(access, battle, character, body)


@route("POST", BATTLE + "/turns", 201, headers=KEY)
async def play_turn(access: GmAccess, battle: str, body: AnyTurn) -> PlayedBattleView:
    """Play a turn, from the sealed cards and any plays and rulings in the body."""
    return await battles.play_turn(access, battle, body)


@route("DELETE", BATTLE + "/turns/{n}", 204)
async def take_turn_back(access: GmAccess, battle: str, n: int) -> None:
    """Take the last turn back. It is played again only when the GM says so."""
    await battles.take_back(access, battle, n)


@route("POST", BATTLE + "/end", 201, 200, headers=KEY)
async def end_battle(
    access: GmAccess, query: Trial, battle: str, body: AnyClosing
) -> Reply[ReceiptView]:
    """End a battle, which posts its `battle` action with the cards as evidence.

    If its scene is over, the action is inserted at that scene's end, and the answer is a
    correction's. A dry run answers 200 and records nothing.
    """
    receipt = await battles.end(access, battle, body, dry_run=query.dry_run)
    return Reply(receipt, 200) if query.dry_run else Reply(receipt)


@route("GET", CAMPAIGN + "/events/{seq}/battle")
async def get_recorded_battle(access: GmAccess, seq: int) -> BattleLog:
    """Work a recorded battle out again from its evidence."""
    return await battles.show_recorded(access, seq)
