"""A form for every action, and for correcting the journal."""

from typing import Any

import msgspec
from litestar.response.base import ASGIResponse
from msgspec import Struct

from api.console.forms import Form
from api.console.page import CAMPAIGN, Page, page
from api.service import posting
from api.service.access import Access
from domain.corrections import Amend, Insert, Void
from domain.input.patches import patch_between, plain
from domain.input.reading import Loose
from domain.refusals import MalformedError, NotFoundError
from domain.values import Json
from replays.corrections.answers import DifferenceView
from replays.journal.decoding import read_action
from replays.journal.receipts import ReceiptView
from replays.journal.replay import Replay
from replays.queries import sheets
from replays.queries.sheets import BillView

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
    """With `after`, it is inserted there. A player may use a sheet's form for its bill alone."""
    access, known = await page.enter()
    kind, after = _kind(known, page.path["type"]), page.params.get("after", "")
    is_sheet = kind in known.game.sheets
    if after or not is_sheet:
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
    gms = () if access.caller.is_gm else ("ref", "note", "public_note", "waive", "master")
    form = page.form("action", kind, initial, omit=[*gms, "/stats/phantasm"], seldom=_DETAILS)
    bill = _bill(page, form, known) if is_sheet else None
    if bill and form.button == "bill":
        return page.render("bill.html", bill=bill)
    return await record(page, access, form, is_sheet=is_sheet, bill=bill)


class _Unfinished(Struct):
    unfinished: list[str]


def _bill(page: Page, form: Form, known: Replay) -> BillView | _Unfinished:
    """Who it is does not change the price, so the bill runs before that is filled in."""
    example = next(each for each in known.game.examples if each["type"] == page.path["type"])
    required = (field.encode_name for field in msgspec.structs.fields(form.kind) if field.required)
    sheet = {key: example[key] for key in required if isinstance(example[key], str)} | form.data
    sheet["type"] = example["type"]
    try:
        return sheets.check(Loose(sheet), known.rules, page.words)
    except MalformedError as error:
        return _Unfinished([page.words.refusal(refusal) for refusal in error.refusals[:3]])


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
    if form.submitted and access.caller.is_gm:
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
