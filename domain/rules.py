"""Rule sets as data: the shipped ones in `rulesets/`, and overlays on them.

In a shipped file, a table with a `basis` is a rule and its path is the rule's id. Its parameter
is its `value`, or else its other keys. A rule with neither is a check or a reading that has no
number. An overlay gives bare parameters, and a rule that it changes becomes a house rule.
"""

import copy
import tomllib
from collections.abc import Callable
from functools import cache
from importlib.resources import files
from typing import Any, Literal, Self

import msgspec

from domain.reading import read
from domain.refusals import MalformedError
from domain.spelling import bare, nearest
from domain.values import Json, Name, Value, pointer_to
from domain.wording import Words

Basis = Literal["source", "reading", "house"]

_FOLDER = files("domain") / "rulesets"
_FIXED = ("game", "edition", "basis")


class Section(Value, frozen=True, omit_defaults=False):
    """Parameters of a rule set. One added later needs a default that turns it off."""


class RuleSet(Section, frozen=True):
    """What the rule sets of all games have. A check is on only if `basis` has its id."""

    name: Name
    game: str
    edition: str
    basis: dict[str, Basis]

    def check(self) -> None:
        """Raises MalformedError where parameters contradict each other."""

    def same_edition(self, other: Self) -> bool:
        """Whether a campaign can go on from these rules to those, with its balances as they are."""
        return self.edition == other.edition

    def as_data(self) -> Json:
        data: Json = msgspec.json.decode(msgspec.json.encode(self))
        return data

    def parameter(self, rule: str) -> Any:
        value: Any = self
        for key in rule.split("."):
            value = value.get(key) if isinstance(value, dict) else getattr(value, key, None)
        return msgspec.to_builtins(value)

    def sentence(self, rule: str, words: Words) -> str:
        """The rule in words, with the numbers that are in force."""
        value = self.parameter(rule)
        params = value if isinstance(value, dict) else {"value": value}
        if params.get("text"):
            return str(params["text"])
        return words.say(f"rule.{rule}", **params) if words.has(f"rule.{rule}") else rule


def shipped_names() -> list[str]:
    return sorted(path.name.removesuffix(".toml") for path in _FOLDER.iterdir())


def resolve(
    wanted: str | Json,
    type_of: Callable[[str], type[RuleSet]],
    current: RuleSet | None = None,
    *,
    lenient: bool = False,
) -> RuleSet:
    """The rule set that a name or an overlay stands for. `type_of` knows each game's type."""
    overlay = {} if isinstance(wanted, str) else dict(wanted)
    if isinstance(wanted, str):
        base = _named(wanted, current, "")
    elif isinstance(parent := overlay.pop("extends", None), str):
        base = _named(parent, current, "/extends")
    else:
        raise MalformedError.of("no_extends", "/extends", choices=shipped_names())
    if fixed := next((key for key in _FIXED if key in overlay), None):
        raise MalformedError.of("fixed_key", pointer_to(fixed), field=fixed)
    kind = type_of(base["game"])
    rules = read(_merge(base, overlay), kind, lenient=lenient)
    rules.check()
    changed = _changes(msgspec.convert(base, kind).as_data(), rules.as_data(), rules.basis, "")
    return msgspec.structs.replace(rules, basis=rules.basis | dict.fromkeys(changed, "house"))


def _named(name: str, current: RuleSet | None, pointer: str) -> Json:
    if current is not None and bare(name) == "current":
        return current.as_data()
    choices = shipped_names()
    for choice in choices:
        if bare(choice) == bare(name):
            return _shipped(choice)
    raise MalformedError.of(
        "unknown_rules", pointer, value=name[:100], choices=choices, nearest=nearest(name, choices)
    )


@cache
def _shipped(name: str) -> Json:
    table = tomllib.loads((_FOLDER / f"{name}.toml").read_text(encoding="utf-8"))
    base = _shipped(table.pop("extends")) if "extends" in table else {}
    basis: dict[str, str] = {}
    return _merge(base, _parameters(table, "", basis) | {"basis": basis})


def _parameters(table: Json, prefix: str, basis: dict[str, str]) -> Json:
    """A shipped file's bare parameters. Each rule's basis goes into `basis`."""
    parameters: Json = {}
    for key, entry in table.items():
        if not isinstance(entry, dict):
            parameters[key] = entry
        elif "basis" not in entry:
            if inner := _parameters(entry, f"{prefix}{key}.", basis):
                parameters[key] = inner
        else:
            basis[prefix + key] = entry.pop("basis")
            if entry:
                parameters[key] = entry.get("value", entry)
    return parameters


def _merge(base: Json, overlay: Json) -> Json:
    merged = copy.deepcopy(base)
    for key, value in overlay.items():
        if isinstance(value, dict) and isinstance(merged.get(key), dict):
            merged[key] = _merge(merged[key], value)
        elif value is not None or key not in merged:
            merged[key] = value
    return merged


def _changes(before: Json, after: Json, rules: dict[str, Basis], prefix: str) -> list[str]:
    """The ids of the rules whose parameters differ, new rules included."""
    changed = []
    for key, value in after.items():
        if value == before.get(key):
            continue
        if prefix + key in rules or not isinstance(before.get(key), dict):
            changed += [prefix + key] if prefix else []
        elif isinstance(value, dict):
            changed += _changes(before[key], value, rules, f"{prefix}{key}.")
    return changed
