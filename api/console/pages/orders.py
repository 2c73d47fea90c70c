"""Taking the form for orders: on a player's page, as standing orders, and from the GM."""

from collections.abc import Sequence

from litestar.response.base import ASGIResponse

from api.console import order_views
from api.console.order_form import OrderForm
from api.console.page import CAMPAIGN, Page, page
from api.console.toasts import Undo
from api.service import team_orders
from api.service.errors import ForbiddenError
from api.service.team_orders import Desk, SceneDesk, StandingDesk, Version
from domain.refusals import ConflictError, MalformedError, NotFoundError, RefusedError
from domain.values import as_id

FORMS = ("orders", "withdraw_orders", "undo_orders")


async def take(
    page: Page, desk: Desk, characters: Sequence[str], back: str
) -> OrderForm | ASGIResponse:
    """The form to show, or the way `back` once something is stored."""
    name = page.field("_form")
    if name in FORMS[1:]:
        return await _take_button(page, desk, back)
    form = OrderForm(desk, page.words, page.posted if name == "orders" else None)
    await desk.access.work(lambda: _include(form, characters))
    if name == "orders" and not form.parts:
        raise ForbiddenError.of("not_your_character")
    if not form.submitted:
        return form
    if obstacle := _obstacle(page, form):
        form.errors.append(obstacle)
        return form
    try:
        ids = await desk.send(form.wanted())
    except (ConflictError, ForbiddenError, MalformedError, RefusedError) as error:
        form.refuse(error)
        for part in form.catch_up() if isinstance(error, ConflictError) else ():
            now = order_views.held(desk, part.character, page.words)
            part.errors.append(page.say("orders.now_holds", orders=now.lines if now else None))
        return form
    doubts = sum(bool(line.warnings) for p in form.parts if p.is_changed for line in p.lines)
    said = "sent_with_doubts" if doubts else "sent" if desk.for_now else "standing_saved"
    return page.done(back, page.say(f"orders.{said}", count=doubts), undo=_undo(page, ids))


def _include(form: OrderForm, characters: Sequence[str]) -> None:
    """With the part of each partner whose orders a command spell lets a player write."""
    desk = form.desk
    parts = [form.include(character) for character in characters]
    if not isinstance(desk, SceneDesk) or desk.access.caller.is_gm:
        return
    for part in parts:
        if (partner := desk.known.state.partners.get(part.character)) in (None, *characters):
            continue
        assert partner
        is_cast = desk.overrider(partner) and not desk.scene.means_to_override(part.character)
        is_left_over = form.submitted and not part.is_changed and form.has_typed(partner)
        if part.overrides or is_cast or is_left_over:
            form.include(partner)


def _obstacle(page: Page, form: OrderForm) -> str | None:
    if isinstance(desk := form.desk, SceneDesk):
        if (then := page.shown_number()) != (now := desk.scene.number):
            form.catch_up()
            return page.say("orders.moved_on", then=then, now=now)
        if closer := desk.closed_by:
            return f"{page.say(f'orders.closed.{closer}')} {page.say('orders.not_sent')}"
    return None if any(part.is_changed for part in form.parts) else page.say("orders.unchanged")


async def _take_button(page: Page, desk: Desk, back: str) -> ASGIResponse:
    if isinstance(desk, SceneDesk) and page.shown_number() != desk.scene.number:
        raise ConflictError.of("scene_closed", scene=page.shown_number())
    if page.field("_form") == "undo_orders":
        await desk.take_back(page.field("id").split())
        return page.done(back, page.say("orders.restored"))
    seen, _, character = page.field("id").partition(" ")
    ids = await desk.send({character: Version(id=seen)})
    return page.done(back, page.say("orders.withdrawn", character=character), undo=_undo(page, ids))


def _undo(page: Page, ids: list[str]) -> Undo | None:
    here = f"{page.raw.url.path}?{page.raw.url.query}".removesuffix("?")
    return Undo("undo_orders", " ".join(ids), page.shown_number(), here) if ids else None


def status_of(form: OrderForm | None) -> int:
    return 422 if form and form.is_refused else 200


@page(CAMPAIGN + "/standing-orders")
async def standing_orders(page: Page) -> ASGIResponse:
    access, known = await page.enter()
    desk = StandingDesk(access, known)
    characters = [] if known.state.ended else desk.writable()
    form = await take(page, desk, characters, page.url("standing-orders"))
    if not isinstance(form, OrderForm):
        return form
    rows = await access.work(lambda: [order_views.row(desk, key, page.words) for key in characters])
    return page.render("standing.html", status_of(form), form=form, rows=rows)


@page(CAMPAIGN + "/scene/orders/{character}")
async def enter_orders(page: Page) -> ASGIResponse:
    access, present = await page.enter_as_gm()
    if (character := as_id(page.path["character"])) not in present.state.characters:
        raise NotFoundError.of("not_found", thing="character")
    if not present.state.scene:
        return page.redirect(page.url("scene"))
    desk = await team_orders.scene_desk(access, present.state.scene)
    is_playing = not (present.state.ended or present.state.characters[character].fallen)
    form = await take(page, desk, [character] if is_playing else [], page.url("scene"))
    if not isinstance(form, OrderForm):
        return form
    row, revisions = await access.work(
        lambda: (
            order_views.row(desk, character, page.words),
            list(order_views.revisions(desk, character, page.words)),
        )
    )
    return page.render(
        "orders.html", status_of(form), form=form, desk=desk, row=row, revisions=revisions
    )
