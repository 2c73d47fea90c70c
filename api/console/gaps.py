"""What a sheet leaves open before it can be recorded: a public name, and whom or what it names."""

from collections.abc import Sequence
from functools import cache
from itertools import count
from typing import Any

from msgspec import defstruct
from msgspec.structs import replace

from api.console.filling import plain_shape
from api.console.forms import Form
from api.console.page import Page
from api.service.callers import new_id
from api.service.submissions import SubmissionView
from domain.input.patches import plain
from domain.input.reading import shape_of
from domain.input.spelling import bare
from domain.values import Json
from projections.engine.game import AnyGame
from replays.journal.replay import Replay
from replays.queries.sheets import BillView

_UNLINKED = ("not_linked", "two_named")
_NOBODY = "/"  # which no id can be


@cache
def _links(game: AnyGame) -> dict[str, str]:
    """The fields in which its sheets name someone or something, and the role of each."""
    shapes: list[Any] = [shape_of(kind) for kind in game.sheets]
    roles = ((f.encode_name, plain_shape(f.type)[1].get("role")) for s in shapes for f in s.fields)
    return {field: role for field, role in roles if role not in (None, "any")}


@cache
def _with_links(kind: type, game: AnyGame) -> type:
    fields: list[Any] = [(field, str | None, None) for field in _links(game)]
    return defstruct(kind.__name__, fields, bases=(kind,), frozen=True)


def form_for(page: Page, known: Replay, name: str, kind: type, initial: Json | None = None) -> Form:
    """Of a kind that has a `name`. Nothing is asked in it until `Gaps` has seen the sheet."""
    return page.form(
        name, _with_links(kind, known.game), initial, omit=["name", *_links(known.game)]
    )


class Gaps:
    def __init__(
        self,
        page: Page,
        known: Replay,
        checked: BillView,
        waiting: Sequence[SubmissionView],
        *,
        is_gm: bool,
    ) -> None:
        self._page, self._known, self._is_gm = page, known, is_gm
        self._sheet = sheet = checked.sheet or {}
        self._waiting = [each.check.sheet for each in waiting if each.check.sheet]
        found = {each.pointer[1:]: each.code for each in checked.inferred if each.code in _UNLINKED}
        self.unlinked = {key: code for key, code in found.items() if key in _links(known.game)}
        # The account is of the text, so a name that was given beside it can still be changed.
        self._has_made_id = any(each.code == "id_as_name" for each in checked.inferred)
        self.is_unnamed = self._has_made_id and "name" not in sheet

    def ask(self, form: Form) -> None:
        """Only a GM knows the whole cast, and so only a GM is asked to choose from it."""
        page = self._page
        if self.is_unnamed or (self._has_made_id and not self._is_gm):
            form.omit.discard("name")
            form.labels["/name"] = page.say("sheet_pages.public_name")
            usual = self._usual_name() if self._is_gm else ""
            said = page.say(f"sheet_pages.{'name_help' if usual else 'own_name_help'}", name=usual)
            form.widgets.hints["/name"] = (said, usual)
        for field in self.unlinked if self._is_gm else ():
            form.omit.discard(field)
            named = page.choices.ids(_links(self._known.game)[field])
            free = [each for each in named if each[0] not in self._known.state.partners]
            form.choices.fixed[field] = [*free, (_NOBODY, page.say("sheet_pages.without"))]

    def _usual_name(self) -> str:
        """It tells nothing, where even a Servant's class has to be found out."""
        role, taken = self._sheet["type"].removeprefix("add_"), self._known.state.names().values()
        names = (self._page.say("sheet_pages.numbered", role=role, number=n) for n in count(1))
        return next(name for name in (n[:1].upper() + n[1:] for n in names) if name not in taken)

    def patch(self, form: Form) -> Json:
        """From the answers. One to a question that this sheet does not raise is left aside."""
        answers = plain(form.read())
        patch = {"name": answers["name"]} if self.is_unnamed and "name" in answers else {}
        if not self._is_gm:
            return patch
        if self.is_unnamed:
            patch.setdefault("name", self._usual_name())
        for field in self.unlinked.keys() & answers.keys():
            patch[field] = None if answers[field] == _NOBODY else answers[field]
        if self._sheet.get("id") in self._known.state.characters:
            patch["id"] = new_id()  # a post's id may be its name, which someone else can bear too
        return patch | ({"waive": answers["waive"]} if "waive" in answers else {})

    def settles(self, form: Form, patch: Json) -> bool:
        """Whether the sheet can be recorded with it. If not, the form says what is missing."""
        unsettled = [field for field in self.unlinked if field not in patch and self._is_gm]
        for field in unsettled:
            key = "waiting" if self._awaits(field) else "unsettled"
            form.errors[f"/{field}"] = [self._say(key, field)]
        return not unsettled

    def advice(self, patch: Json | None = None) -> list[str]:
        return [self._advice(field) for field in self.unlinked if field not in (patch or {})]

    def _advice(self, field: str) -> str:
        if not self._is_gm:
            return self._say("own_waiting" if self._awaits(field) else "own", field)
        if self.unlinked[field] == "two_named":
            return self._say("several", field)
        return self._say("waiting" if self._awaits(field) else "missing", field)

    def _say(self, key: str, field: str) -> str:
        name, role = self._page.words.who(self._sheet[field]), _links(self._known.game)[field]
        return self._page.say(f"sheet_pages.link.{key}", role=role, name=name)

    def _awaits(self, field: str) -> bool:
        return any(
            bare(self._sheet[field]) in (bare(other["id"]), bare(other.get("name", "")))
            for other in self._waiting
            if other["type"] != self._sheet["type"]
        )

    def for_people(self, checked: BillView) -> BillView:
        """Without what is said of ids, or is asked for in the form."""
        asked = {("id_taken", "/id"), *(("unknown_id", f"/{field}") for field in self.unlinked)}
        inferred = [
            each
            for each in checked.inferred
            if not each.pointer.endswith("/id") and each.pointer[1:] not in self.unlinked
        ]
        name = (checked.sheet or {}).get("name", self._sheet.get("id"))
        is_namesake = self._is_gm and name in self._known.state.names().values()
        return replace(
            checked,
            faults=[each for each in checked.faults if (each.code, each.pointer) not in asked],
            inferred=inferred,
            warnings=checked.warnings + [self._page.say("sheet_pages.namesake")] * is_namesake,
        )
