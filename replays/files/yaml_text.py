"""YAML as plain data, with the line of every value.

Unquoted values stay text, so `no`, `007` and `21:30` mean what their field needs them to mean.
"""

import io
import re
from collections.abc import Iterator
from typing import Any

from ruamel.yaml import YAML, events
from ruamel.yaml.error import MarkedYAMLError, YAMLError
from ruamel.yaml.reader import ReaderError

from domain.input.reading import MAX_DEPTH, Typed
from domain.refusals import MalformedError
from domain.values import pointer_to

MAX_REPEATED = 100_000  # values that aliases may add
_LONGEST_KEY = 100  # in a pointer, which each value under it repeats
_LAYOUT = re.compile(r"^[ \xa0\u3000-]*\w+:[\xa0\u3000]?", re.MULTILINE)
_NOTHING = ("", "~", "null", "Null", "NULL")


def parse(text: str) -> tuple[Any, dict[str, int]]:
    """The document, and for each pointer into it a line."""
    # The parser's time grows with the square of the depth, so it is stopped before it starts.
    if (deep := _first_too_deep(text)) is not None:
        raise MalformedError.of("too_deep", limit=MAX_DEPTH, line=deep)
    # Pasting from a page, or an input method, leaves wide spaces where YAML needs plain ones.
    text = _LAYOUT.sub(lambda found: re.sub("[\xa0\u3000]", " ", found[0]), text)
    builder = _Builder(YAML(typ="safe", pure=True).parse(text))
    try:
        return builder.document(), builder.lines
    except MarkedYAMLError as error:
        mark = error.context_mark if "while scanning" in (error.context or "") else None
        mark = mark or error.problem_mark or error.context_mark
        cause, line = error.problem or error.context, mark.line + 1 if mark else 1
        for at in (mark.line for mark in (error.problem_mark, error.context_mark) if mark):
            if re.match(r"[ -]*\t", "".join(text.split("\n", at + 1)[at : at + 1])):
                raise MalformedError.of("tab_indent", line=at + 1) from None
    except ReaderError as error:
        cause, line = error.reason, text.count("\n", 0, error.position) + 1
    except OverflowError:
        cause, line = "an escape names no character", builder.line
    except (YAMLError, ValueError, AssertionError) as error:
        cause, line = str(error)[:200], builder.line
    raise MalformedError.of("bad_syntax", format="YAML", cause=cause, line=line)


def _first_too_deep(text: str) -> int | None:
    for number, line in enumerate(text.split("\n"), 1):
        if line.count("[") + line.count("{") - line.count("]") - line.count("}") > 10 * MAX_DEPTH:
            return number
    return None


class _Builder:
    def __init__(self, stream: Iterator[Any]) -> None:
        self.stream = stream
        self.lines: dict[str, int] = {}
        self.anchors: dict[str, tuple[Any, int]] = {}
        self.size = self.repeated = 0
        self.line = 1  # that it has come to

    def document(self) -> Any:
        data = None
        for event in self.stream:
            if isinstance(event, events.NodeEvent):
                value = self.value(event, "", 0)
                if data is not None and value is not None:
                    raise MalformedError.of("many_documents", line=_line(event))
                data = value if data is None else data
        return data

    def value(self, event: Any, pointer: str, depth: int) -> Any:
        self.line = _line(event)
        self.lines.setdefault(pointer, self.line)
        if depth > MAX_DEPTH:
            raise MalformedError.of("too_deep", limit=MAX_DEPTH, line=_line(event))
        if isinstance(event, events.AliasEvent):
            return self.alias(event)
        size, self.size = self.size, self.size + 1
        value: Any
        if isinstance(event, events.ScalarEvent):
            value = _scalar(event)
        elif isinstance(event, events.SequenceStartEvent):
            items = enumerate(self.until(events.SequenceEndEvent))
            value = [self.value(item, f"{pointer}/{n}", depth + 1) for n, item in items]
        else:
            value = self.mapping(pointer, depth)
        if event.anchor:
            self.anchors[event.anchor] = (value, self.size - size)
        return value

    def alias(self, event: Any) -> Any:
        if event.anchor not in self.anchors:
            raise MalformedError.of("unknown_alias", value=event.anchor, line=_line(event))
        value, size = self.anchors[event.anchor]
        self.size += size
        self.repeated += size
        if self.repeated > MAX_REPEATED:
            raise MalformedError.of("too_many_aliases", limit=MAX_REPEATED, line=_line(event))
        return value

    def mapping(self, pointer: str, depth: int) -> dict[str, Any]:
        table: dict[str, Any] = {}
        merged: dict[str, Any] = {}
        for key in self.until(events.MappingEndEvent):
            if not isinstance(key, events.ScalarEvent):
                raise MalformedError.of("bad_key", line=_line(key))
            if (name := _paired(key.value)) in table:
                raise MalformedError.of("duplicate_key", field=name[:_LONGEST_KEY], line=_line(key))
            place = pointer + pointer_to(name[:_LONGEST_KEY])
            self.line = self.lines[place] = _line(key)
            value = self.value(next(self.stream), place, depth + 1)
            sources = value if isinstance(value, list) else [value]
            if name == "<<" and all(isinstance(source, dict) for source in sources):
                for source in sources:
                    merged = source | merged
            else:
                table[name] = value
        return merged | table

    def until(self, end: type) -> Iterator[Any]:
        while not isinstance(event := next(self.stream), end):
            yield event


def _scalar(event: Any) -> str | None:
    if event.style or event.tag:
        return _paired(event.value)
    return None if event.value in _NOTHING else Typed(event.value)


def _paired(text: str) -> str:
    """JSON escapes an emoji as two halves, and YAML is to read what JSON writes."""
    return text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "surrogatepass")


def _line(event: Any) -> int:
    return int(event.start_mark.line) + 1


def write(document: object) -> str:
    """With its keys in their order, and each text on one line."""
    yaml, text = YAML(typ="safe", pure=True), io.StringIO()
    yaml.default_flow_style, yaml.width = False, 100_000
    yaml.representer.sort_base_mapping_type_on_output = False
    yaml.dump(document, text)
    return text.getvalue()
