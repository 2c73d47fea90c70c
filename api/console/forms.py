"""A form for any type: what was typed into it, and each refusal beside its field."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import sha256
from itertools import count, zip_longest
from typing import Any

import msgspec
from msgspec import inspect as shapes
from msgspec.structs import replace

from api.console.filling import Filling, Posted, fill
from api.console.widgets import Widget, Widgets
from domain.input.reading import Loose, read, shape_of
from domain.refusals import ConflictError, LedgerError, MalformedError, RefusedError
from domain.rules.house import TABLES
from domain.values import Json, Value
from projections.views import documents
from projections.views.answers import Conflict
from replays.corrections.accepting import UnresolvedError

_REDRAWING = ("add", "drop", "reshape")
_UNREAD = ("withdraw", "undo", "bill")  # buttons that take a form in any state


def record(**fields: Any) -> shapes.StructType:
    """The shape of a form that no Struct describes. Each field is a type or a shape."""
    made = (
        shapes.Field(name, name, kind if isinstance(kind, shapes.Type) else shape_of(kind), False)
        for name, kind in fields.items()
    )
    return shapes.StructType(Value, tuple(made))


def _named(data: Json) -> Json:
    """What was entered without a name goes by its id, which no form shows."""
    if isinstance(data.get("action"), dict):
        return data | {"action": _named(data["action"])}
    return {"name": data["id"]} | data if "type" in data and "id" in data else data


class Form:
    def __init__(
        self, name: str, kind: Any, widgets: Widgets, posted: Posted | None, initial: Json | None
    ) -> None:
        self.name, self.kind, self.widgets = name, kind, widgets
        self.choices, self.labels, self.omit = widgets.choices, widgets.labels, widgets.omit
        self._words = widgets.choices.words
        self._shape = kind if isinstance(kind, shapes.Type) else shape_of(kind)
        self._initial = self.data = _named(initial or {})
        self.errors: dict[str, list[str]] = {}
        self._waivable: dict[str, list[str]] = {}  # the rules behind those errors
        self.conflicts: list[Conflict] = []
        self.moved: dict[str, str] = {}  # pointers of the request that are other ones in the form
        self.button = self._pointer = ""
        self.submitted = False
        if posted and name in posted.get("_form", ()):
            self._take(posted)

    def _take(self, posted: Posted) -> None:
        # A button's value is what it does, and perhaps to which pointer.
        self.button, _, self._pointer = next(iter(posted.get("_do", ())), "").partition(" ")
        self.submitted, posted = self.button not in _REDRAWING, self._with_rows_as_asked(posted)
        filling = Filling(posted, keep_rows=not self.submitted)
        self.data = Loose(filling.data(self._shape))
        if self.submitted and filling.doubts and self.button not in _UNREAD:
            self.submitted = False
            self.data = Loose(Filling(posted, keep_rows=True).data(self._shape))
            self.refuse(MalformedError(*filling.doubts))

    def _with_rows_as_asked(self, posted: Posted) -> Posted:
        """An action that was chosen is added, whichever button is pressed."""
        fields = {name: list(values) for name, values in posted.items()}
        if self.button == "drop":
            at, _, number = self._pointer.rpartition("/")
            fields[f"{at}#"] = [each for each in fields.get(f"{at}#", ()) if each != number]
        added = {self._pointer: ""} if self.button == "add" else {}
        for name, values in posted.items():
            if name.endswith("@type") and any(values):
                added[name.removesuffix("@type")] = values[0]
        for at, chosen in added.items():
            rows = fields.setdefault(f"{at}#", [])
            rows.append(number := next(str(n) for n in count(len(rows)) if str(n) not in rows))
            # Whatever was posted under that number belongs to a row that has been removed.
            fields = {k: v for k, v in fields.items() if not k.startswith(f"{at}/{number}/")}
            begun = self.choices.begun(chosen) if chosen else {}
            fields |= {f"{at}/{number}/{key}": [value] for key, value in begun.items()}
        return fields

    def read(self) -> Any:
        return read(self.data, self.kind)

    @property
    def digest(self) -> str:
        """A page that shows a preview posts this back as `_seen`."""
        return sha256(msgspec.json.encode(self.data, enc_hook=str)).hexdigest()

    def untouched(self) -> Json:
        """Its data if it were submitted as it was first shown, to tell what has been changed."""
        posted = defaultdict(list)
        for name, value in self.widgets.draw(self._shape, "", "", self._initial).sent():
            posted[name].append(value)
        data: Json = fill(posted, self._shape)
        return data

    @contextmanager
    def catching(self, within: str = "") -> Iterator[None]:
        """Keeps a refusal for showing. `within` is where the form's data stood in the request."""
        try:
            yield
        except (MalformedError, RefusedError, ConflictError) as error:
            self.refuse(error, within)

    def refuse(self, error: LedgerError, within: str = "") -> None:
        for refusal, place in zip_longest(error.refusals, error.places[: len(error.refusals)]):
            pointer = refusal.pointer.removeprefix(within)
            for theirs, ours in self.moved.items():
                pointer = pointer.replace(theirs, ours, 1)
            if self.widgets.vocabulary != "field" and "field" in refusal.params and not place:
                label = self.widgets.label(pointer, refusal.params["field"])
                refusal = replace(refusal, params=refusal.params | {"field": label})
            message = (f"{place}: " if place else "") + self._words.refusal(refusal)
            if refusal.waivable and refusal.rule:
                self._waivable.setdefault(pointer, []).append(refusal.rule)
            if not pointer and (refusal.rule or "").partition(".")[0] in TABLES:
                message += " " + self._words.say("phrase.rule", rule=refusal.rule)
            self.errors.setdefault(pointer, []).append(message)
        if isinstance(error, UnresolvedError):
            self.conflicts = documents.conflicts(error.conflicts, self._words)

    def opens(self, widgets: list[Widget]) -> bool:
        """Whether a row has just been added within one of them."""
        return any(f"{self._pointer}/".startswith(f"{widget.name}/") for widget in widgets)

    @property
    def root(self) -> Widget:
        """A refusal stands at the nearest widget that holds its pointer."""
        root = self.widgets.draw(self._shape, "", "", self.data)
        for pointer, messages in self.errors.items():
            root.leading_to(pointer)[-1].errors += messages
        for pointer, rules in self._waivable.items():
            root.offer_waivers(pointer, self.choices.waivers(rules))
        return root
