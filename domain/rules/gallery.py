"""Ready-made house rules, one to a file of `ready/`, whose numbers a GM may change.

A file has a `game`, a `title`, its `numbers`, and the tables of an overlay. There `${name}` stands
for a number, in expressions and in texts alike.
"""

import re
import tomllib
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import cache
from importlib.resources import files
from typing import Any

from msgspec import convert

from domain.input.patches import plain
from domain.rules import house
from domain.values import Json, Value, Wording

_PLACE = re.compile(r"\$\{(\w+)\}")


class Number(Value, frozen=True):
    label: Wording
    value: int
    min: int = 0
    max: int = 1_000


class Item(Value, frozen=True):
    game: str
    title: Wording
    entries: dict[str, dict[str, Json]]
    numbers: dict[str, Number] = {}

    def overlay(self, numbers: Mapping[str, int] | None = None) -> Json:
        usual = {name: number.value for name, number in self.numbers.items()}
        filled: Json = _filled(self.entries, usual | dict(numbers or {}))
        return filled

    def standing(self, rules: Json) -> dict[tuple[str, str], bool]:
        """Its entries that the rules have, each with whether only its numbers were changed."""
        return {
            (table, key): held | {"off": True}
            == plain(convert(entry, house.KINDS[table])) | {"off": True}
            for table, entries in self.overlay(self.numbers_in(rules)).items()
            for key, entry in entries.items()
            if (held := rules[table].get(key)) is not None
        }

    def changes(self, numbers: Mapping[str, int], rules: Json) -> Json:
        """What the rules lack of it, and what other numbers alter. The rest stays as it is."""
        before, changes = self.overlay(self.numbers_in(rules)), dict[str, Json]()
        for table, entries in self.overlay(numbers).items():
            for key, entry in entries.items():
                if (held := rules[table].get(key)) is None or entry != before[table][key]:
                    switch = {"off": True} if held and held.get("off") else {}
                    changes.setdefault(table, {})[key] = entry | switch
        return changes

    def numbers_in(self, rules: Json) -> dict[str, int]:
        """As far as a rule set's data still has them where this item put them."""
        found = Counter(_found(self.entries, rules))
        return dict(reversed([pair for pair, _ in found.most_common()]))  # the most common counts


def _filled(template: Any, numbers: Mapping[str, int]) -> Any:
    if isinstance(template, dict):
        return {key: _filled(inner, numbers) for key, inner in template.items()}
    if isinstance(template, list):
        return [_filled(inner, numbers) for inner in template]
    if not isinstance(template, str):
        return template
    text = _PLACE.sub(lambda place: str(numbers[place[1]]), template)
    return int(text) if text != template and re.fullmatch(r"-?\d+", text) else text


def _found(template: Any, held: Any) -> Iterator[tuple[str, int]]:
    if isinstance(template, dict) and isinstance(held, dict):
        for key in (key for key in template if key in held):
            yield from _found(template[key], held[key])
    elif isinstance(template, list) and isinstance(held, list):
        for pair in zip(template, held, strict=False):
            yield from _found(*pair)
    elif isinstance(template, str):
        pieces = _PLACE.split(template)
        pattern = "([0-9]{1,7})".join(map(re.escape, pieces[::2]))
        if match := re.fullmatch(pattern, str(held)):
            yield from zip(pieces[1::2], map(int, match.groups()), strict=True)


@cache
def items() -> dict[str, Item]:
    found = {}
    for path in sorted((files("domain.rules") / "ready").iterdir(), key=lambda path: path.name):
        entries = tomllib.loads(path.read_text(encoding="utf-8"))
        own = {key: entries.pop(key) for key in Item.__struct_fields__ if key in entries}
        found[path.name.removesuffix(".toml")] = convert(own | {"entries": entries}, Item)
    return found
