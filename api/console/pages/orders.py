"""The form for orders, and the GM's page for entering anyone's."""

from collections.abc import Sequence

from litestar.response.base import ASGIResponse
from msgspec import inspect as shapes

from api.console.choices import Choices
from api.console.forms import Form, record
from api.console.page import CAMPAIGN, Page, page
from api.service import orders
from api.service.access import Access
from api.service.orders import Declarations
from domain.input.reading import read, shape_of
from domain.refusals import NotFoundError
from domain.values import Text
from replays.journal.decoding import one_of
from replays.journal.replay import Replay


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


@page(CAMPAIGN + "/scene/orders/{character}")
async def enter_orders(page: Page) -> ASGIResponse:
    access, present = await page.enter_as_gm()
    if (character := page.path["character"]) not in present.state.characters:
        raise NotFoundError.of("not_found", thing="character")
    listed = await orders.listing(access, present.state.scene)
    form = order_form(page, present, character, listed)
    if await declare(access, form, page.shown_number(), character):
        return page.redirect(page.url("scene"))
    return page.render("orders.html", form=form, character=character, orders=listed)
