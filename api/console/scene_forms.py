"""The forms of the GM's scene page, and what each does."""

from litestar.response.base import ASGIResponse

from api.console import draft_forms
from api.console.draft_forms import ActionForm, draftable
from api.console.forms import Form, record
from api.console.page import Page
from api.console.toasts import Undo
from api.service import drafts, scheduling
from api.service.access import GmAccess
from api.service.drafts import Finishing
from api.service.scheduling import NewDeadline
from api.texts.reports import Layout
from domain.input.reading import Loose, read
from domain.refusals import ConflictError
from domain.values import Reason, Text, Value
from replays.journal.replay import Replay
from replays.scenes.draft_views import SceneDraftView
from replays.scenes.editing import LineEdit


class Rejection(Value, frozen=True):
    reason: Reason


class SceneForms:
    def __init__(
        self, page: Page, access: GmAccess, present: Replay, draft: SceneDraftView
    ) -> None:
        self._page, self._access, self._present, self._draft = page, access, present, draft
        game, anything = present.game, draftable(present)
        ordered = [tag for tag in anything if game.action_types[tag] in game.declarable]
        waiting = [line for line in draft.lines if line.status != "recorded" and not line.opening]
        # A client may have drafted a sheet or a revision of one, which is only taken out here.
        lines = [line for line in waiting if not line.action or line.action["type"] in anything]
        self.lines = {
            line.id: ActionForm(
                page,
                present,
                f"line {line.id}",
                line.action or {"actor": line.character},
                [*ordered, "disclose"] if line.character and ordered else anything,
            )
            for line in lines
        }
        self.rejections = {
            line.id: page.form(f"reject {line.id}", Rejection, {"reason": line.rejection})
            for line in lines
            if line.character and line.source != "no_orders"
        }
        self.added = ActionForm(page, present, "add", {}, anything)
        self.battles = {
            each.region: ActionForm(
                page,
                present,
                f"battle {each.region}",
                {"type": "battle", "region": each.region, "sides": each.sides or []},
                [],
                dict.fromkeys(
                    [
                        *each.characters,
                        *filter(None, map(present.state.partners.get, each.characters)),
                    ]
                ),
            )
            for each in draft.encounters or ()
        }
        set_deadline = scheduling.running(access, draft.scene).set_deadline
        self.deadline = page.form("deadline", NewDeadline, {"deadline": set_deadline})
        self.finish = self._finishing()

    def _finishing(self) -> Form:
        page, game = self._page, self._present.game
        usual = {"next": game.next_scene(self._present.state)}
        form = page.form(
            "finish",
            record(public_note=Text, next=game.action_types["start_scene"]),
            usual,
            omit=["ref", "note", "waive", "/next/public_note"],
        )
        if form.button and page.shown_number() != self._draft.scene:
            form.data |= usual  # what was chosen was for the scene that is running by now
        return form

    async def take(self) -> ASGIResponse | None:
        page, adding = self._page, [self.added, *self.battles.values()]
        for line, each in [*self.lines.items(), *((None, each) for each in adding)]:
            if each.form.submitted:
                with each.form.catching("/edits/0"):
                    return await self._edit(each.edit(line))
        for line, form in self.rejections.items():
            if form.submitted:
                with form.catching():
                    return await self._edit(LineEdit(line, reject=form.read().reason))
        if page.field("_form") == "play":
            return await self._play(page.field("id"))
        for form, step in ((self.deadline, self._move_deadline), (self.finish, self._finish)):
            if form.submitted:
                with form.catching():
                    return await step(form)
        kind, _, line = page.field("_form").partition(" ")
        if kind in ("line", "reject") and line not in self.lines:
            raise ConflictError.of("line_gone")
        return None

    async def _edit(self, edit: LineEdit) -> ASGIResponse:
        return await draft_forms.save(self._page, self._access, self._page.shown_number(), edit)

    async def _play(self, region: str) -> ASGIResponse:
        """Adds the battle that the orders propose there, if they still do."""
        sides = next((e.sides for e in self._draft.encounters or () if e.region == region), None)
        if not sides or self._page.field("_seen") != self._draft.version:
            raise ConflictError.of("stale_draft")
        return await self._edit(LineEdit(opening={"region": region, "sides": sides}))

    async def _move_deadline(self, form: Form) -> ASGIResponse:
        page, number = self._page, self._page.shown_number()
        old = scheduling.running(self._access, number).set_deadline
        await scheduling.move_deadline(
            self._access, number, {"deadline": form.data.get("deadline")}
        )
        undo = Undo("old_deadline", old.isoformat() if old else None, number)
        return page.done(page.url("scene"), page.say("pressed.deadline"), undo=undo)

    async def _finish(self, form: Form) -> ASGIResponse:
        page = self._page
        choices = {
            "version": page.field("version"),
            "hold": form.button == "hold",
            "despite_battles": bool(page.field("despite_battles")),
        }
        wanted = read(Loose(form.data | choices), Finishing)
        finished = await drafts.finish(self._access, page.shown_number(), wanted, Layout())
        outcome = "next" if finished.next else "battles" if finished.battles else "held"
        return page.done(page.url("scene"), page.say(f"finished.{outcome}", scene=finished.scene))
