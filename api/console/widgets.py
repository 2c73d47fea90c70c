"""The widgets that a type is asked for with."""

import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from itertools import chain
from typing import Any
from zoneinfo import ZoneInfo

from msgspec import inspect as shapes

from api.console.choices import Choices, Offer, Options
from api.console.filling import (
    Table,
    actions_of,
    has_made_id,
    has_rows,
    is_blank,
    plain_shape,
)
from api.service.callers import new_id
from api.texts.keywords import holder_of
from domain.input.reading import unwrap
from domain.values import Json, pointer_to

_SELDOM = ("ref", "note", "public_note")
_PASSED_ON = ("declaration",)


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
    placeholder: str = ""
    explained: Options = field(default_factory=list)  # what each choice means
    waivers: list[tuple[str, str, str]] = field(default_factory=list)
    """Boxes beside its errors: the field that each posts to, a rule, and the rule's sentence."""

    @property
    def matters(self) -> bool:
        """Whether it must not stay folded away."""
        return bool(self.errors or self.value) or any(child.matters for child in self.children)

    def within(self) -> Iterator["Widget"]:
        yield self
        for child in self.children:
            yield from child.within()

    def leading_to(self, pointer: str) -> list["Widget"]:
        """From itself down to the nearest widget that holds the pointer."""
        for child in self.children:
            if f"{pointer}/".startswith(f"{child.name}/") and child.kind != "hidden":
                return [self, *child.leading_to(pointer)]
        return [self]

    def offer_waivers(self, pointer: str, rules: Options) -> None:
        """Beside the refusal, each once, for the waivers of the action that was refused."""
        path = self.leading_to(pointer)
        nearest = (w for outer in path[::-1] for w in outer.within() if w.kind == "waivers")
        if (held := next(nearest, None)) is None:
            return
        offered = {(name, rule) for widget in self.within() for name, rule, _ in widget.waivers}
        offered |= {(held.name, rule) for rule, _ in held.options}
        path[-1].waivers += [(held.name, *r) for r in rules if (held.name, r[0]) not in offered]

    def sent(self) -> Iterator[tuple[str, str]]:
        """What a browser posts of it if nobody touches it."""
        for child in self.children:
            if self.kind == "rows":
                yield f"{self.name}#", child.name.rpartition("/")[2]
            yield from child.sent()
        if self.kind in ("checks", "open_checks", "waivers"):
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
        self.hints: dict[str, tuple[str, str]] = {}  # a help and a placeholder, by pointer
        self.omit, self.hidden = {*omit, "evidence"}, {*hidden, *_PASSED_ON}
        self.seldom = {*seldom, *_SELDOM}

    def label(self, at: str, key: str) -> str:
        is_own = self._words.has(f"term.{self.vocabulary}.{key}")
        return (
            self.labels.get(at)
            or self._words.part(holder_of(at), at.rpartition("/")[2])
            or self._words.term(self.vocabulary if is_own else "field", key)
        )

    def _own_labels(self, shape: shapes.StructType, at: str, vocabulary: str) -> dict[str, str]:
        """Of a record whose fields are the terms of a vocabulary."""
        keys = [each.encode_name for each in shape.fields] if vocabulary else []
        terms = {at + pointer_to(key): self._words.term(vocabulary, key) for key in keys}
        return {pointer: term[:1].upper() + term[1:] for pointer, term in terms.items()}

    def draw(
        self, annotated: shapes.Type, at: str, key: str, value: Any, record: Json | None = None
    ) -> Widget:
        """The `record` is the one that has this field."""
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
        if isinstance(shape, shapes.DictType):
            return self._table(shape, at, label, {} if value is None else value)
        if isinstance(shape, shapes.VarTupleType) and has_rows(shape.item_type):
            return self._rows(shape, at, label, list(value or ()))
        if isinstance(shape, shapes.DateTimeType):
            return self._time(at, label, value)
        if "graded" in marks:
            lines = (re.sub(r"[\r\n]+", " ", text) for text in value or ())
            return Widget("grades", at, label, "\n".join(lines))
        if key == "waive":
            rules = [*(value or ()), *dict(self._fixed(at, key) or ())]
            return Widget("waivers", at, label, list(value or ()), self.choices.waivers(rules))
        if isinstance(shape, shapes.VarTupleType):
            return self._several(self.draw(shape.item_type, at, key, None), list(value or ()))
        fixed = self._fixed(at, key)
        offer = (
            self.choices.offer(shape, marks, key, record or {}) if fixed is None else Offer(fixed)
        )
        widget = Widget(self._input(annotated, offer), at, label, value)
        widget.options, widget.reshapes = offer.options if offer else [], key in self._reshaping
        widget.explained = self.choices.explained(key, widget.options)
        if widget.kind == "select" and value is not None:
            widget.value = str(value)
        elif widget.kind == "text" and "vocabulary" in marks:
            widget.value = dict(widget.options).get(value, value)  # a term is read as its keyword
        return widget

    def _fixed(self, at: str, key: str) -> Options | None:
        return self.choices.fixed.get(at, self.choices.fixed.get(key))

    def _several(self, one: Widget, values: list[Any]) -> Widget:
        if one.kind == "number":
            return Widget("text", one.name, one.label, " ".join(map(str, values)))
        if one.kind != "select" and not one.options:
            return Widget("lines", one.name, one.label, "\n".join(map(str, values)))
        # What is ticked comes first and in its order, or saving would reorder or lose it.
        labels = dict(one.options)
        options = [(key, labels.get(key, key)) for key in dict.fromkeys([*values, *labels])]
        kind = "checks" if one.kind == "select" else "open_checks"
        return Widget(kind, one.name, one.label, values, options)

    def _time(self, at: str, label: str, value: datetime | str | None) -> Widget:
        with suppress(ValueError, OverflowError):
            moment = datetime.fromisoformat(value) if isinstance(value, str) else value
            if moment and moment.tzinfo:
                value = f"{moment.astimezone(self._zone):%Y-%m-%dT%H:%M}"
        zone = Widget("hidden", f"{at}@zone", value=self._zone.key)
        said = self._words.say("console.in_zone", zone=self._words.zone(datetime.now(self._zone)))
        return Widget("time", at, label, value, children=[zone], help=said)

    def _input(self, annotated: shapes.Type, offer: Offer | None) -> str:
        shape, marks = plain_shape(annotated)
        if isinstance(shape, shapes.BoolType):
            return "maybe" if isinstance(unwrap(annotated)[0], shapes.UnionType) else "check"
        if offer and offer.closed:
            return "select"
        if isinstance(shape, shapes.IntType):
            return "number"
        return "prose" if "prose" in marks else "text"

    def _group(self, shape: shapes.StructType, at: str, label: str, value: Json) -> Widget:
        group = Widget("group", at, label)
        if shape.tag:
            group.label = self.labels.get(at) or self._words.term("action", str(shape.tag))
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
                    value.get(key, default if each.name not in self.seldom else None),
                    value,
                )
                child.required = each.required or bool(preset and key in preset.required)
                child.required |= is_new and key == "name"
                child.says_no = each.required or default is True
                child.seldom = key in self.seldom
                self._explain(child, plain_shape(each.type)[1], shape.tag or holder_of(pointer))
                group.children.append(child)
        self._follow(shape, group)
        self._leave_unopened(shape, group)
        return group

    def _explain(self, widget: Widget, marks: Json, holder: object) -> None:
        key = f"console.help.{holder}.{widget.name.rpartition('/')[2]}"
        said = self._words.say(key) if self._words.has(key) else self.choices.ruling(marks)
        usual = (said or widget.help, self.choices.usual(marks))
        widget.help, widget.placeholder = self.hints.get(widget.name, usual)

    def _leave_unopened(self, shape: shapes.StructType, group: Widget) -> None:
        """A field of no use to what is chosen beside it goes, unless it holds something."""
        drawn = {child.name.rpartition("/")[2]: child for child in group.children}
        for each in shape.fields:
            opens = plain_shape(each.type)[1].get("opens")
            if opens and (leader := drawn.get(each.encode_name)):
                leader.reshapes = True
                unused = {*chain(*opens.values())} - {*opens.get(leader.value, ())}
                gone = [drawn[key] for key in unused & drawn.keys() if not drawn[key].matters]
                group.children = [child for child in group.children if child not in gone]

    def _follow(self, shape: shapes.StructType, group: Widget) -> None:
        """A field that follows others is drawn anew with them, and only if there is a choice."""
        drawn = {child.name.rpartition("/")[2]: child for child in group.children}
        for each in (each for each in shape.fields if each.encode_name in drawn):
            child, leaders = drawn[each.encode_name], plain_shape(each.type)[1].get("follows", ())
            for leader in filter(None, map(drawn.get, leaders)):
                leader.reshapes = True
            if leaders and child.kind == "select" and not child.options:
                group.children.remove(child)
            elif leaders and child.kind == "select" and child.value not in dict(child.options):
                child.value = None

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
