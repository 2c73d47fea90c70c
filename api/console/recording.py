"""What every form of an action or a correction ends in: a preview, or its entry in the journal."""

from collections.abc import Awaitable, Callable
from typing import Any

from litestar.response.base import ASGIResponse
from msgspec import Struct

from api.console import draft_forms, previews
from api.console.forms import Form
from api.console.page import Page
from api.console.previews import Preview, Seen
from api.service import posting
from api.service.access import Access, GmAccess, made_before
from domain.actions import Action
from domain.corrections import Correction
from domain.input.patches import plain
from domain.input.reading import Loose
from domain.refusals import ConflictError, NotFoundError
from domain.values import Json
from projections.views.answers import EventView
from replays.corrections.answers import DifferenceView
from replays.journal.decoding import read_action
from replays.journal.replay import Replay
from replays.queries import feeds
from replays.scenes.editing import LineEdit

DETAILS = (
    "aliases", "alignment", "gender", "gender_differs", "height", "weight",
    "appearance", "mission", "dossier", "workshop", "max_hp", "max_mana", "upkeep", "abilities",
    "tags", "needs_weapon", "merit_spent", "healed", "skill_uses", "support_spells",
    "second_roll", "empowered",
)  # fmt: skip
DRAFTED = ("order", "causes")
"""Of a refused order, which only a scene's draft states."""
_WAYS_BACK = {"duel": ["duel"], "setup": ["setup"], "sheets": ["sheets"], "scene": []}


class Held(Struct, frozen=True):
    """Nothing was stored. The `objection` says why, if that was asked for."""

    preview: Preview
    objection: str | None = None


async def record(
    page: Page,
    access: GmAccess,
    form: Form,
    *,
    correction: bool = False,
    action: Json | None = None,
    so_far: Callable[[], Awaitable[DifferenceView | None]] | None = None,
    **context: Any,
) -> ASGIResponse:
    """`action` is what the form stands for, if that is not its data.

    `so_far` gives what a change from now on would have done, to show beside its preview.
    """
    held = None
    if form.submitted:
        with form.catching("/corrections/0"):
            wanted = read_action(Loose(action or form.data), access.journal.game)
            if not isinstance(answer := await attempt(page, access, form, wanted), Held):
                return answer
            held, context["would_have"] = answer, so_far and await so_far()
    return page.render("action.html", form=form, held=held, correction=correction, **context)


async def attempt(page: Page, access: GmAccess, form: Form, wanted: Action) -> ASGIResponse | Held:
    """Records it, unless its GM asks for a preview or has not seen the present one."""
    seen, seq = Seen.parse(page.field("_seen")), access.journal.present.seq
    if form.button == "draft":
        return await _add_to_draft(page, access, seen, wanted)
    confirmed = form.button == "record" and (seen.still_holds(wanted, seq) or is_repeated(access))
    if not confirmed:
        preview = await previews.foresee(access, wanted)
        if form.button != "record":
            return Held(preview)
        if objection := preview.objection(seen, correction=isinstance(wanted, Correction)):
            return Held(preview, objection)
        if page.field("_scene") not in ("", str(access.journal.present.state.scene)):
            return Held(preview, "next_scene")
    access.expected_seqs = [str(seq)] if seen.typed else None  # or another write could slip in
    receipt = await posting.post(access, wanted)
    return page.recorded(receipt, _way_back(page, receipt.seq))


async def _add_to_draft(page: Page, access: GmAccess, seen: Seen, wanted: Action) -> ASGIResponse:
    """To that of the scene in which it was previewed."""
    seq = int(seen.seq) if seen.seq.isdecimal() and len(seen.seq) < 10 else 0
    then = await access.work(lambda: access.journal.at(min(seq, access.journal.present.seq)))
    return await draft_forms.save(page, access, then.state.scene, LineEdit(action=plain(wanted)))


def is_repeated(access: Access) -> bool:
    """A second click finds its own entry in the way, and must be answered as the first was."""
    return bool(made_before(access.request, access.journal))


def check_all_seen(access: Access, seq: int) -> None:
    """Before publishing from a page that was shown at that seq."""
    if access.journal.present.seq != seq and not is_repeated(access):
        raise ConflictError.of("more_to_publish")


def _way_back(page: Page, seq: int) -> str:
    if dispute := page.params.get("dispute"):
        return page.url("disputes", dispute)
    return page.url(*_WAYS_BACK.get(page.params.get("back", ""), ["journal", str(seq)]))


def first_shown_at(page: Page, known: Replay) -> int:
    """The seq at which a form was opened. What it showed then is what its user has changed."""
    return min(page.shown_number(), known.seq) if page.field("_number") else known.seq


def entry_at(access: Access, seq: int) -> EventView:
    """For a form that corrects it."""
    present = access.journal.present
    if seq == 0:
        raise NotFoundError.of("creation_stands")
    if seq > present.seq:
        raise NotFoundError.of("no_such_seq", seq=seq, last=present.seq)
    return feeds.event(access.journal, present, access.journal.records[seq], access.words)
