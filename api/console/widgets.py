"""The widgets that a type is asked for with."""

import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

from msgspec import inspect as shapes

from api.console.choices import Choices, Options
from api.console.filling import (
    Table,
    actions_of,
    has_made_id,
    has_rows,
    is_blank,
    patch_rows,
    plain_shape,
)
from api.service.callers import new_id
from domain.input.reading import unwrap
from domain.values import Json, pointer_to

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
    says_no: bool = False  # a box that is not ticked means no, and not the default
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
        if self.kind == "check" and self.says_no:
            yield self.name, "false"


class Widgets:
    def __init__(
        self,
        choices: Choices,
        zone: ZoneInfo,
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
        self.choices, self._words, self._zone = choices, choices.words, zone
        self._reshaping, self.vocabulary = reshaping, vocabulary
        self.labels: dict[str, str] = {}  # by pointer
        self.omit, self.hidden = {*omit, "evidence"}, {*hidden, *_PASSED_ON}
        self._seldom = {*seldom, *_SELDOM}

    def label(self, at: str, key: str) -> str:
        is_own = self._words.has(f"term.{self.vocabulary}.{key}")
        return self.labels.get(at) or self._words.term(self.vocabulary if is_own else "field", key)

    def _own_labels(self, shape: shapes.StructType, at: str, vocabulary: str) -> dict[str, str]:
        """Of a record whose fields are the terms of a vocabulary."""
        keys = [each.encode_name for each in shape.fields] if vocabulary else []
        terms = {at + pointer_to(key): self._words.term(vocabulary, key) for key in keys}
        return {pointer: term[:1].upper() + term[1:] for pointer, term in terms.items()}

    def draw(self, annotated: shapes.Type, at: str, key: str, value: Any) -> Widget:
        shape, marks = plain_shape(annotated)
        label = self.label(at, key)
        if key in self.hidden or at in self.hidden:
            return Widget("hidden", at, value=value)
        if members := actions_of(shape):
            member = members.get(value["type"]) if value else None
            return self.draw(member or next(iter(members.values())), at, key, value)
        if isinstance(shape, shapes.StructType):
            self.labels |= self._own_labels(shape, at, marks.get("vocabulary", ""))
            return self._group(shape, at, label, value or {})
        if isinstance(shape, shapes.DictType) and "patch" in marks:
            return self._patch(shape, at, label, {} if value is None else value)
        if isinstance(shape, shapes.DictType):
            return self._table(shape, at, label, {} if value is None else value)
        if isinstance(shape, shapes.VarTupleType) and has_rows(shape.item_type):
            return self._rows(shape, at, label, list(value or ()))
        if isinstance(shape, shapes.DateTimeType):
            return self._time(at, label, value)
        if "graded" in marks:
            lines = (re.sub(r"[\r\n]+", " ", text) for text in value or ())
            return Widget("grades", at, label, "\n".join(lines))
        if isinstance(shape, shapes.VarTupleType):
            one = self.draw(shape.item_type, at, key, None)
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

    def _time(self, at: str, label: str, value: datetime | str | None) -> Widget:
        with suppress(ValueError, OverflowError):
            moment = datetime.fromisoformat(value) if isinstance(value, str) else value
            if moment and moment.tzinfo:
                value = f"{moment.astimezone(self._zone):%Y-%m-%dT%H:%M}"
        zone = Widget("hidden", f"{at}@zone", value=self._zone.key)
        said = self._words.say("console.in_zone", zone=self._words.zone(datetime.now(self._zone)))
        return Widget("time", at, label, value, children=[zone], help=said)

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
            self.hidden |= {f"{at}/{key}" for key in preset.hidden}
        if is_new := has_made_id(shape):
            # It is random, since one made from a name would keep telling that name.
            self.hidden.add(f"{at}/id")
            value = value | {"id": value.get("id") or new_id()}
        leading = ("actor", "id", "name")
        for each in sorted(shape.fields, key=lambda f: (f.name not in leading, not f.required)):
            key, pointer = each.encode_name, at + pointer_to(each.encode_name)
            if key not in self.omit and pointer not in self.omit:
                default = (
                    each.default if isinstance(each.default, str) or each.default is True else None
                )
                child = self.draw(
                    each.type,
                    pointer,
                    key,
                    value.get(key, default if each.name not in self._seldom else None),
                )
                child.required = each.required or bool(preset and key in preset.required)
                child.required |= is_new and key == "name"
                child.says_no = each.required or default is True
                child.seldom = key in self._seldom
                if self._words.has(help_key := f"console.help.{shape.tag}.{key}"):
                    child.help = self._words.say(help_key)
                group.children.append(child)
        return group

    def _rows(self, shape: shapes.VarTupleType, at: str, label: str, items: list[Any]) -> Widget:
        members = actions_of(plain_shape(shape.item_type)[0])
        items += [] if members else [{}] * ((shape.min_length or 0) - len(items))
        rows = [self.draw(shape.item_type, f"{at}/{n}", "", item) for n, item in enumerate(items)]
        return Widget("rows", at, label, None, self.choices.actions(members), rows)

    def _table(self, shape: shapes.DictType, at: str, label: str, value: Json) -> Widget:
        pairs = value.rows if isinstance(value, Table) else value.items()
        rows = []
        for n, (key, held) in enumerate(pairs):
            cells = [self.draw(shape.key_type, f"{at}/{n}/key", "which", key)]
            cells.append(
                self.draw(
                    shape.value_type, f"{at}/{n}/value", "value", None if is_blank(held) else held
                )
            )
            rows.append(Widget("group", f"{at}/{n}", children=cells))
        return Widget("rows", at, label, children=rows)

    def _patch(self, shape: shapes.DictType, at: str, label: str, patch: Json) -> Widget:
        rows = patch if isinstance(patch, Table) else dict(patch_rows(patch))
        table = self._table(shape, at, label, rows)
        for path, value in (row.children for row in table.children):
            path.options, value.kind = self.choices.sheet_paths(), "prose"
            value.label = self._words.say("console.patch_value")
        return table
