"""A form for any type: its widgets, what was typed into them, and each refusal beside its field."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import Any

from msgspec import inspect as shapes
from msgspec.structs import replace

from api.console.choices import Choices, Options
from api.console.filling import (
    Posted,
    actions_of,
    fill,
    has_rows,
    is_blank,
    patch_rows,
    plain_shape,
)
from domain.input.reading import Loose, read, shape_of, unwrap
from domain.refusals import ConflictError, LedgerError, MalformedError, RefusedError
from domain.rules.house import TABLES
from domain.values import Json, Value, pointer_to
from projections.views import documents
from projections.views.answers import Conflict
from replays.corrections.accepting import UnresolvedError

_SELDOM = ("ref", "note", "public_note", "waive")
_PASSED_ON = ("declaration",)
_CLOSED_VOCABULARIES = (
    "item",
    "skill",
    "card",
    "account",
    "class",
    "track",
    "mark",
    "house_activity",
)


@dataclass
class Widget:
    kind: str
    name: str
    label: str = ""
    value: Any = None
    options: Options = field(default_factory=list)
    children: list["Widget"] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    required: bool = False
    seldom: bool = False
    reshapes: bool = False  # the form is drawn anew when it changes
    help: str = ""

    @property
    def matters(self) -> bool:
        """Whether it must not stay folded away."""
        return bool(self.errors or self.value) or any(child.matters for child in self.children)

    def sent(self) -> Iterator[tuple[str, str]]:
        """What a browser posts of it if nobody touches it."""
        for child in self.children:
            if self.kind == "rows":
                yield f"{self.name}#", child.name.rpartition("/")[2]
            yield from child.sent()
        if self.kind == "checks":
            yield from ((self.name, key) for key, _ in self.options if key in self.value)
        elif isinstance(self.value, bool):
            if self.value or self.kind != "check":
                yield self.name, str(self.value).lower()
        elif self.value is not None:
            line_break = "\n" if self.kind in ("prose", "lines", "grades") else ""
            yield self.name, re.sub(r"\r\n?|\n", line_break, str(self.value))


def record(**fields: Any) -> shapes.StructType:
    """The shape of a form that no Struct describes. Each field is a type or a shape."""
    made = (
        shapes.Field(name, name, kind if isinstance(kind, shapes.Type) else shape_of(kind), False)
        for name, kind in fields.items()
    )
    return shapes.StructType(Value, tuple(made))


class Form:
    def __init__(
        self,
        name: str,
        kind: Any,
        choices: Choices,
        posted: Posted | None,
        initial: Json | None = None,
        *,
        omit: Collection[str] = (),
        hidden: Collection[str] = (),
        seldom: Collection[str] = (),
        reshaping: Collection[str] = (),
        vocabulary: str = "field",
    ) -> None:
        """Fields are named by their key anywhere in the form, or by their pointer.

        A field's label is its term in the `vocabulary`, if that has one.
        """
        self._reshaping, self._vocabulary = reshaping, vocabulary
        self.labels: dict[str, str] = {}  # by pointer
        self.name, self.kind, self.choices, self._words = name, kind, choices, choices.words
        self.omit, self._hidden, self._seldom = (
            {*omit, "evidence"},
            {*hidden, *_PASSED_ON},
            {*seldom, *_SELDOM},
        )
        self._shape = kind if isinstance(kind, shapes.Type) else shape_of(kind)
        self._posted = posted if posted and name in posted.get("_form", ()) else None
        # A button's value is what it does, and perhaps to which pointer.
        self.button, _, self._pointer = next(
            iter((self._posted or {}).get("_do", ())), ""
        ).partition(" ")
        self.submitted = self._posted is not None and self.button not in ("add", "drop", "reshape")
        self._initial = self.data = initial or {}
        if self._posted is not None:
            self.data = Loose(fill(self._posted, self._shape, keep_rows=not self.submitted))
        self.errors: dict[str, list[str]] = {}
        self.conflicts: list[Conflict] = []
        self.moved: dict[str, str] = {}  # pointers of the request that are other ones in the form

    def read(self) -> Any:
        return read(self.data, self.kind)

    def untouched(self) -> Json:
        """Its data if it were submitted as it was first shown, to tell what has been changed."""
        posted = defaultdict(list)
        for name, value in self._widget(self._shape, "", "", self._initial).sent():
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
            if self._vocabulary != "field" and "field" in refusal.params and not place:
                label = self._label(pointer, refusal.params["field"])
                refusal = replace(refusal, params=refusal.params | {"field": label})
            message = (f"{place}: " if place else "") + self._words.refusal(refusal)
            if refusal.waivable and refusal.rule and "waive" not in self.omit:
                message += " " + self._words.say("console.waivable", rule=refusal.rule)
            elif not pointer and (refusal.rule or "").partition(".")[0] in TABLES:
                message += " " + self._words.say("phrase.rule", rule=refusal.rule)
            self.errors.setdefault(pointer, []).append(message)
        if isinstance(error, UnresolvedError):
            self.conflicts = documents.conflicts(error.conflicts, self._words)

    def adds_to(self, at: str) -> bool:
        """Whether those rows are just getting one more."""
        return (self.button, self._pointer) == ("add", at)

    def opens(self, widgets: list[Widget]) -> bool:
        """Whether a row has just been added within one of them."""
        return any(f"{self._pointer}/".startswith(f"{widget.name}/") for widget in widgets)

    @property
    def root(self) -> Widget:
        """A refusal stands at the nearest widget that holds its pointer."""
        root = self._widget(self._shape, "", "", self.data)
        for pointer, messages in self.errors.items():
            widget = root
            while inner := next(
                (
                    c
                    for c in widget.children
                    if f"{pointer}/".startswith(f"{c.name}/") and c.kind != "hidden"
                ),
                None,
            ):
                widget = inner
            widget.errors += messages
        return root

    def _label(self, at: str, key: str) -> str:
        is_own = self._words.has(f"term.{self._vocabulary}.{key}")
        return self.labels.get(at) or self._words.term(self._vocabulary if is_own else "field", key)

    def _own_labels(self, shape: shapes.StructType, at: str, vocabulary: str) -> dict[str, str]:
        """Of a record whose fields are the terms of a vocabulary."""
        keys = [each.encode_name for each in shape.fields] if vocabulary else []
        terms = {at + pointer_to(key): self._words.term(vocabulary, key) for key in keys}
        return {pointer: term[:1].upper() + term[1:] for pointer, term in terms.items()}

    def _widget(self, annotated: shapes.Type, at: str, key: str, value: Any) -> Widget:
        shape, marks = plain_shape(annotated)
        label = self._label(at, key)
        if key in self._hidden or at in self._hidden:
            return Widget("hidden", at, value=value)
        if members := actions_of(shape):
            member = members.get(value["type"]) if value else None
            return self._widget(member or next(iter(members.values())), at, key, value)
        if isinstance(shape, shapes.StructType):
            self.labels |= self._own_labels(shape, at, marks.get("vocabulary", ""))
            return self._group(shape, at, label, value or {})
        if isinstance(shape, shapes.DictType) and "patch" in marks:
            return self._patch(shape, at, label, value or {})
        if isinstance(shape, shapes.DictType):
            return self._table(shape, at, label, value or {})
        if isinstance(shape, shapes.VarTupleType) and has_rows(shape.item_type):
            return self._rows(shape, at, label, list(value or ()))
        if "graded" in marks:
            lines = (re.sub(r"[\r\n]+", " ", text) for text in value or ())
            return Widget("grades", at, label, "\n".join(lines))
        if isinstance(shape, shapes.VarTupleType):
            one = self._widget(shape.item_type, at, key, None)
            kind = {"select": "checks", "number": "text"}.get(one.kind, "lines")
            shown = (
                list(value or ())
                if kind == "checks"
                else (" " if kind == "text" else "\n").join(map(str, value or ()))
            )
            # What is ticked comes first and in its order, or saving would reorder or lose it.
            labels = dict(one.options) if kind == "checks" else {}
            keys = dict.fromkeys([*shown, *labels]) if kind == "checks" else ()
            return Widget(kind, at, label, shown, [(key, labels.get(key, key)) for key in keys])
        return Widget(
            *self._input(shape, marks, annotated, at, key),
            label,
            value,
            self._options(shape, marks, at, key),
            reshapes=key in self._reshaping,
        )

    def _input(
        self,
        shape: shapes.Type,
        marks: Mapping[str, Any],
        annotated: shapes.Type,
        at: str,
        key: str,
    ) -> tuple[str, str]:
        either = isinstance(unwrap(annotated)[0], shapes.UnionType)
        if isinstance(shape, shapes.BoolType):
            return "maybe" if either else "check", at
        if isinstance(shape, shapes.DateTimeType):
            return "time", at
        fixed = key in self.choices.fixed or at in self.choices.fixed
        if (isinstance(shape, shapes.IntType) or "parse" in marks) and not fixed:
            return "number", at
        closed = (
            marks.get("role", "any") != "any" or marks.get("vocabulary") in _CLOSED_VOCABULARIES
        )
        if closed or fixed or isinstance(shape, shapes.LiteralType):
            return "select", at
        return "prose" if "prose" in marks else "text", at

    def _options(self, shape: shapes.Type, marks: Mapping[str, Any], at: str, key: str) -> Options:
        if (fixed := self.choices.fixed.get(at, self.choices.fixed.get(key))) is not None:
            return fixed
        if isinstance(shape, shapes.LiteralType):
            return self.choices.terms(marks.get("vocabulary", key), map(str, shape.values))
        if "vocabulary" in marks:
            return self.choices.terms(marks["vocabulary"])
        return (
            self.choices.ids(role)
            if (role := marks.get("role", "any")) != "any"
            else self.choices.suggestions(key)
        )

    def _group(self, shape: shapes.StructType, at: str, label: str, value: Json) -> Widget:
        group = Widget("group", at, label)
        if shape.tag:
            group.label = self._words.term("action", str(shape.tag))
            group.children.append(Widget("hidden", f"{at}/type", value=shape.tag))
        if preset := self.choices.preset(shape.tag, value):
            group.label, group.help = preset.label, preset.help
            self._hidden |= {f"{at}/{key}" for key in preset.hidden}
        leading = ("actor", "id", "name")
        for each in sorted(shape.fields, key=lambda f: (f.name not in leading, not f.required)):
            key, pointer = each.encode_name, at + pointer_to(each.encode_name)
            if key not in self.omit and pointer not in self.omit:
                default = each.default if isinstance(each.default, str) else None
                child = self._widget(
                    each.type,
                    pointer,
                    key,
                    value.get(key, default if each.name not in self._seldom else None),
                )
                child.required = each.required or bool(preset and key in preset.required)
                child.seldom = key in self._seldom
                group.children.append(child)
        return group

    def _rows(self, shape: shapes.VarTupleType, at: str, label: str, items: list[Any]) -> Widget:
        members = actions_of(plain_shape(shape.item_type)[0])
        if self.adds_to(at):
            begun = self.choices.begun(next(iter((self._posted or {}).get(f"{at}@type", ())), ""))
            if begun["type"] in members or not members:
                items.append(begun if members else {})
        items += [] if members else [{}] * ((shape.min_length or 0) - len(items))
        rows = [
            self._widget(shape.item_type, f"{at}/{n}", "", item) for n, item in enumerate(items)
        ]
        kept = [row for row in rows if (self.button, self._pointer) != ("drop", row.name)]
        return Widget("rows", at, label, None, self.choices.actions(members), kept)

    def _table(self, shape: shapes.DictType, at: str, label: str, value: Json) -> Widget:
        pairs = list(value.items()) + [(None, None)] * self.adds_to(at)
        rows = []
        for n, (key, held) in enumerate(pairs):
            cells = [self._widget(shape.key_type, f"{at}/{n}/key", "which", key)]
            cells.append(
                self._widget(
                    shape.value_type, f"{at}/{n}/value", "value", None if is_blank(held) else held
                )
            )
            if (self.button, self._pointer) != ("drop", f"{at}/{n}"):
                rows.append(Widget("group", f"{at}/{n}", children=cells))
        return Widget("rows", at, label, children=rows)

    def _patch(self, shape: shapes.DictType, at: str, label: str, patch: Json) -> Widget:
        table = self._table(shape, at, label, dict(patch_rows(patch)))
        for path, value in (row.children for row in table.children):
            path.options, value.kind = self.choices.sheet_paths(), "prose"
            value.label = self._words.say("console.patch_value")
        return table
