"""What every form of an action or a correction ends in: a preview, or its entry in the journal."""

from typing import Any

from litestar.response.base import ASGIResponse

from api.console import previews
from api.console.forms import Form
from api.console.page import Page
from api.console.previews import Preview, Seen
from api.service import posting
from api.service.access import Access, made_before
from domain.corrections import Correction
from domain.input.reading import Loose
from domain.refusals import NotFoundError
from domain.values import Json
from projections.views.answers import EventView
from replays.journal.decoding import read_action
from replays.journal.replay import Replay
from replays.queries import feeds

DETAILS = (
    "aliases", "origin", "deified", "alignment", "gender", "gender_differs", "height", "weight",
    "appearance", "mission", "dossier", "workshop", "max_mana", "upkeep", "abilities", "tags",
    "needs_weapon", "merit_spent", "healed", "skill_uses", "support_spells", "second_roll",
    "empowered",
)  # fmt: skip
DRAFTED = ("order", "causes")
"""Of a refused order, which only a scene's draft states."""
_WAYS_BACK = {"duel": ["duel"], "setup": ["setup"], "scene": []}


async def record(
    page: Page,
    access: Access,
    form: Form,
    *,
    correction: bool = False,
    action: Json | None = None,
    **context: Any,
) -> ASGIResponse:
    """Records a form's action, unless its GM asks for a preview or has not seen the present one."""
    preview: Preview | None = None
    objection = None
    if form.submitted and access.caller.is_gm:
        with form.catching("/corrections/0"):
            gm, seen = access.as_gm(), Seen.parse(page.field("_seen"))
            wanted = read_action(Loose(action or form.data), access.journal.game)
            if not is_repeated(access):
                preview = await previews.foresee(gm, wanted, form.digest)
                objection = preview.objection(seen, correction=isinstance(wanted, Correction))
                gm.expected_seqs = [preview.seen.seq] if seen.typed else None
            if form.button == "record" and not objection:
                preview = None
                receipt = await posting.post(gm, wanted)
                return page.recorded(receipt, _way_back(page, receipt.seq))
    return page.render(
        "action.html",
        form=form,
        preview=preview,
        correction=correction,
        objection=objection if form.button == "record" else None,
        **context,
    )


def is_repeated(access: Access) -> bool:
    """A second click finds its own entry in the way, and must be answered as the first was."""
    return bool(made_before(access.request, access.journal))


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
