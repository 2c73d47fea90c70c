"""The forms that edit a scene's draft, and the edits that they come to."""

import json
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from litestar.response.base import ASGIResponse

from api.console.choices import Choices
from api.console.forms import record
from api.console.page import Page
from api.console.toasts import Undo
from api.service import drafts, scheduling
from api.service.access import GmAccess
from api.service.drafts import DraftEdits
from domain.actions import Disclose, EndCampaign, Publish, ReviseSheet, StartScene
from domain.input.patches import patch_between, plain
from domain.input.reading import Loose
from domain.orders import RefuseOrder
from domain.refusals import LedgerError, MalformedError
from domain.values import Json, Word
from replays.journal.decoding import read_action
from replays.journal.replay import Replay
from replays.scenes.editing import LineEdit

_NEVER_DRAFTED = (StartScene, Publish, EndCampaign, RefuseOrder, ReviseSheet)
_SELDOM = (
    "skill_uses", "sensed", "award", "support_spells", "merit_spent", "mana_spent", "healed",
    "joined", "fled",
)  # fmt: skip
_FIGHTERS = ("front", "back", "winner", "fallen", "from", "to")


def draftable(present: Replay) -> list[str]:
    """Sheets have their own pages."""
    game = present.game
    kinds = game.action_types.items()
    return [tag for tag, kind in kinds if not issubclass(kind, (*_NEVER_DRAFTED, *game.sheets))]


class ActionForm:
    """An action whose kind is chosen in the same form."""

    def __init__(
        self,
        page: Page,
        present: Replay,
        name: str,
        action: Json,
        kinds: Iterable[str],
        fighters: Iterable[str] = (),
    ) -> None:
        """`action` may be only begun, and have no type yet."""
        choices, is_posted = Choices(page.words, present), page.field("_form") == name
        self.shown = action
        if is_posted:
            # The line may have changed since. The GM has decided only what differs from this.
            with suppress(LedgerError, ValueError, RecursionError):
                self.shown = plain(read_action(json.loads(page.field("_shown")), present.game))
        chosen = page.field("/what") if is_posted else _option(action)
        choices.fixed["/what"] = choices.actions(dict.fromkeys([*kinds, *_tags(action)]))
        if named := [(key, page.words.who(key)) for key in fighters]:
            choices.fixed |= dict.fromkeys(_FIGHTERS, named)
        tag = chosen.partition("/")[0]
        kind = present.game.action_types[tag] if tag in draftable(present) else None
        self.form = form = page.form(
            name,
            record(what=Word, **({"action": kind} if kind else {})),
            {"what": _option(self.shown), "action": self.shown},
            choices,
            omit=["ref", "declaration"],
            hidden=["/what"] if named else [],
            seldom=_SELDOM,
            reshaping=["what"],
        )
        form.labels["/what"], form.moved = page.say("draft.kind"), {"/patch": "/action"}
        if is_posted and kind:
            begun = choices.begun(chosen) | {"actor": self.shown.get("actor")}
            begun = {
                k: v for k, v in begun.items() if v and (k == "type" or k in kind.__struct_fields__)
            }
            if kind is Disclose and form.button == "reshape" and "actor" in self.shown:
                begun["to"] = [self.shown["actor"]]  # an answer to that order
            form.data["action"] = begun | form.data["action"]
            if "/" in chosen:
                form.data["action"]["activity"] = begun["activity"]

    def edit(self, line: str | None) -> LineEdit:
        if (action := self.form.data.get("action")) is None:
            raise MalformedError.of("missing_field", "/what", field="type")
        if line is None or _option(action) != _option(self.shown):
            return LineEdit(line, action=Loose(action))
        before = self.form.untouched()["action"]
        # A list that was emptied is a decision. Left out, it would follow the orders again.
        patch: dict[str, Any] = {
            key: [] if value is None and isinstance(before.get(key), list) else value
            for key, value in patch_between(before, action).items()
        }
        return LineEdit(line, patch=Loose(patch))


async def save(page: Page, access: GmAccess, scene: int, edit: LineEdit) -> ASGIResponse:
    before = set(scheduling.running(access, scene).file.edits)
    after = await drafts.edit(access, scene, DraftEdits((edit,)))
    added = (line.id for line in after.lines if line.source == "gm" and line.id not in before)
    line = edit.line or next(added, None)
    said = page.say("draft.reverted" if edit.undo else "draft.saved")
    undo = (
        Undo("take_back", f"{line} {drafts.edit_mark(access, scene, line)}", scene)
        if line
        else None
    )
    return page.done(page.url("scene"), said, undo=undo)


def _tags(action: Json) -> list[str]:
    return [action["type"]] if "type" in action else []


def _option(action: Json) -> str:
    """Its value among `Choices.actions`."""
    kind: str = action.get("type", "")
    return f"{kind}/{action.get('activity')}" if kind == "perform" else kind
