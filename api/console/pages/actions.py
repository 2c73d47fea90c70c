"""A form for every action, and for correcting the journal."""

from typing import Any

from litestar.response.base import ASGIResponse

from api.console import builder
from api.console.forms import Form
from api.console.page import CAMPAIGN, Page, page
from api.service import posting
from api.service.access import Access
from domain.corrections import Amend, Insert, Void
from domain.input.patches import patch_between, plain
from domain.input.reading import Loose
from domain.refusals import NotFoundError
from domain.values import Json
from replays.corrections.answers import DifferenceView
from replays.journal.decoding import read_action
from replays.journal.receipts import ReceiptView
from replays.journal.replay import Replay

_DETAILS = (
    "aliases", "origin", "deified", "alignment", "gender", "gender_differs", "height", "weight",
    "appearance", "mission", "dossier", "workshop", "max_mana", "upkeep", "abilities", "tags",
    "needs_weapon", "merit_spent", "healed", "skill_uses", "support_spells", "second_roll",
    "empowered",
)  # fmt: skip


def _kind(known: Replay, tag: str) -> Any:
    if (kind := known.game.action_types.get(tag)) is None:
        raise NotFoundError.of("no_route")
    return kind


@page(CAMPAIGN + "/actions")
async def menu(page: Page) -> ASGIResponse:
    _, known = await page.enter_as_gm()
    return page.render("actions.html", options=page.choices.actions(known.game.action_types))


@page(CAMPAIGN + "/actions/{type}")
async def act(page: Page) -> ASGIResponse:
    """With `after`, it is inserted there. A sheet has a builder, which is open to players."""
    access, known = await page.enter()
    kind, after = _kind(known, page.path["type"]), page.params.get("after", "")
    if kind in known.game.sheets and not after:
        return await builder.build(page, access, known, _DETAILS)
    access.as_gm()
    initial: Json = {
        key: page.params[key]
        for key in ("actor", "character", "account", "region", "activity")
        if key in page.params
    }
    if after:
        insert: Any = Insert
        form = page.form(
            "action",
            insert[kind],
            {"after": after, "action": initial},
            hidden=["/after"],
            omit=["/ref", "/waive", "/note", "/action/stats/phantasm"],
            seldom=_DETAILS,
        )
        return await record(page, access, form, correction=True)
    form = page.form("action", kind, initial, seldom=_DETAILS)
    return await record(page, access, form)


async def record(
    page: Page,
    access: Access,
    form: Form,
    *,
    correction: bool = False,
    action: Json | None = None,
    **context: Any,
) -> ASGIResponse:
    """Previews a form's action, or records it. A correction is confirmed only after its preview."""
    preview: DifferenceView | ReceiptView | None = None
    if form.submitted:
        with form.catching("/corrections/0"):
            gm, wanted = (
                access.as_gm(),
                read_action(Loose(action or form.data), access.journal.game),
            )
            if form.is_confirmed:
                receipt = await posting.post(gm, wanted)
                back = page.params.get("back") == "duel"
                location = page.url("duel") if back else page.url("journal", receipt.seq)
                return page.recorded(receipt, location)
            if correction:
                preview = await posting.what_if(gm, [wanted])
            else:
                preview = await posting.post(gm, wanted, dry_run=True)
    seen = form.digest if preview and correction else None
    return page.render(
        "action.html", form=form, preview=preview, correction=correction, seen=seen, **context
    )


@page(CAMPAIGN + "/journal/{seq}/amend")
async def amend(page: Page) -> ASGIResponse:
    """Sends only what was changed in the form, so that it undoes nobody else's amendment."""
    access, known = await page.enter_as_gm()
    seq, shown_at = page.number("seq"), first_shown_at(page, known)
    if seq > shown_at or (standing := access.journal.history(shown_at).version(seq)) is None:
        raise NotFoundError.of("amends_correction", seq=seq)
    generic: Any = Amend
    initial = {"target": seq, "action": plain(standing)}
    omit = ["/patch", "ref", "/waive", "/note"]
    form = page.form(
        "action", generic[type(standing)], initial, hidden=["/target"], omit=omit, seldom=_DETAILS
    )
    form.moved = {"/patch": "/action"}
    action = {key: typed for key, typed in form.data.items() if key != "action"}
    if form.submitted:
        action["patch"] = patch_between(form.untouched()["action"], form.data.get("action", {}))
    return await record(page, access, form, correction=True, action=action, shown_at=shown_at)


def first_shown_at(page: Page, known: Replay) -> int:
    """The seq at which a form was opened. What it showed then is what its user has changed."""
    return min(page.shown_number(), known.seq) if page.field("_number") else known.seq


@page(CAMPAIGN + "/journal/{seq}/void")
async def void(page: Page) -> ASGIResponse:
    access, _ = await page.enter_as_gm()
    form = page.form(
        "action", Void, {"target": page.number("seq")}, hidden=["target"], omit=["waive"]
    )
    return await record(page, access, form, correction=True)
