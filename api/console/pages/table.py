"""A campaign's first page: the GM's table, or a player's own."""

from collections.abc import AsyncIterator, Sequence

from litestar.response.base import ASGIResponse
from msgspec import inspect as shapes

from api.console import drawings
from api.console.choices import Choices
from api.console.forms import Form, record
from api.console.page import CAMPAIGN, Page, page
from api.http.replies import event_stream
from api.service import battles, feeds, orders, queries
from api.service.access import Access
from api.service.orders import Declarations
from api.service.queries import Moment
from domain.input.reading import read, shape_of
from domain.values import Json, Text
from replays.journal.decoding import one_of
from replays.journal.replay import Replay

RECENT_EVENTS = 40


@page(CAMPAIGN)
async def table(page: Page) -> ASGIResponse:
    access, known = await page.enter()
    return (
        await _gm_table(page, access)
        if access.caller.is_gm
        else await _own_page(page, access, known)
    )


async def _gm_table(page: Page, access: Access) -> ASGIResponse:
    when = page.query(Moment)

    def draw() -> Json:
        replay = access.journal.travel(when.at, when.scene, corrected=when.corrected)
        replay = replay.named_as(access.journal.present)
        game, state = replay.game, replay.view(page.words)
        regions = game.regions(replay.state, secrets=True)
        return {
            "state": state,
            "warnings": game.warnings(replay.state, replay.rules, page.words),
            "map": drawings.region_map(regions, state.characters) if regions else None,
            "accounts": game.accounts_under(replay.rules),
            "columns": game.columns_under(replay.rules),
            "charts": drawings.charts(replay),
            "timelines": drawings.timelines(replay),
        }

    return page.render(
        "table.html", last=access.journal.present.seq, when=when, **await access.work(draw)
    )


async def _own_page(page: Page, access: Access, known: Replay) -> ASGIResponse:
    state, listed, forms = (await queries.state(access))[0], None, {}
    if number := known.state.scene:
        listed = await orders.listing(access, number)
        for character in orders.writable(access, known):
            form = forms[character] = order_form(page, known, character, listed, access.characters)
            if await declare(access, form, page.shown_number(), character):
                return page.redirect(page.url())
    return page.render(
        "player.html",
        state=state,
        own=access.characters,
        orders=listed,
        forms=forms,
        sheets={key: await queries.character(access, key) for key in state.characters},
        messages=(await access.work((await access.perspective()).messages))[::-1],
        events=(await feeds.latest(access, RECENT_EVENTS))[::-1],
        battles=[b for b in await battles.listing(access) if b.status == "running"],
    )


def order_form(
    page: Page, known: Replay, character: str, listed: Declarations, own: Sequence[str] = ()
) -> Form:
    game, choices = known.game, Choices(page.words, known, own or [character])
    choices.defaults = {"actor": character}
    kinds = shapes.VarTupleType(shape_of(one_of(game.declarable)))
    gms = {field for fields in game.declarable.values() for field in fields} - {"item"}
    omit = ["ref", "note", "public_note", "waive", "declaration", *gms]
    omit += [] if game.host.has_map else ["stance", "row"]
    declared = next((each for each in listed.declarations if each.character == character), None)
    initial = (
        {key: declared.held(key) for key in orders.Declaration.__struct_fields__}
        if declared
        else {}
    )
    return page.form(
        f"orders {character}",
        record(text=Text, actions=kinds, stance=orders.Stance, row=orders.Row),
        initial,
        choices,
        omit=omit,
        hidden=["actor"],
        seldom=["skill_uses", "stance", "row"],
    )


async def declare(access: Access, form: Form, number: int, character: str) -> bool:
    """`number` is the scene that the form was shown for, so a late post cannot land in the next."""
    if form.submitted:
        with form.catching():
            if form.button == "withdraw":
                await orders.withdraw(access, number, character)
            else:
                wanted = read(form.data, orders.Declaration)
                await orders.declare(access, number, character, wanted)
            return True
    return False


@page(CAMPAIGN + "/live")
async def live(page: Page) -> ASGIResponse:
    """Says only that there is something new. The script then fetches the page again."""
    access, known = await page.enter()
    feeds.check_room(access)

    async def frames() -> AsyncIterator[bytes]:
        async for item in feeds.follow(access, known.seq, page.access):
            yield b": heartbeat\n\n" if item is None else b"data: news\n\n"

    return event_stream(frames())


@page(CAMPAIGN + "/duel")
async def duel(page: Page) -> ASGIResponse:
    access, _ = await page.enter()
    events = await feeds.latest(access, RECENT_EVENTS)
    return page.render("duel.html", state=(await queries.state(access))[0], events=events[::-1])
