"""Rule sets as data: the shipped ones in `shipped/`, and overlays on them.

In a shipped file, a table with a `basis` is a rule and its path is the rule's id. Its parameter
is its `value`, or else its other keys. A rule with neither is a check or a reading that has no
number. Its `gallery` lists the ready-made house rules that it has. An overlay gives bare
parameters, and a rule that it changes becomes a house rule.
"""

import copy
import tomllib
from collections.abc import Callable, Container, Iterable, Iterator
from functools import cache
from importlib.resources import files
from typing import Any, Literal, Self

import msgspec

from domain.input.fields import key_for
from domain.input.patches import plain
from domain.input.patching import keyed
from domain.input.reading import MAX_FAULTS, Loose, read
from domain.input.spelling import bare, nearest
from domain.refusals import MalformedError, Refusal
from domain.rules import gallery, house
from domain.values import Json, Name, Value, pointer_to
from domain.wording import Terms, Words

Basis = Literal["source", "reading", "house"]

_FOLDER = files("domain.rules") / "shipped"
_FIXED = ("game", "edition", "basis")


# The field `house` hides the module: from Python 3.14 on, in the fields before it too.
_Accounts = house.Entries[house.Account]
_Marks = house.Entries[house.Mark]
_Activities = house.Entries[house.Activity]
_Tables = house.Entries[house.Table]
_HouseRules = house.Entries[house.Rule]


class Section(Value, frozen=True, omit_defaults=False):
    """Parameters of a rule set. One added later needs a default that turns it off.

    A stored rule set is held to these types, so their limits may be widened and never narrowed.
    """


class _Heading(Section, frozen=True):
    name: Name
    game: str
    edition: str
    basis: dict[str, Basis]


class RuleSet(_Heading, frozen=True, kw_only=True):
    """What the rule sets of all games have. A check is on only if `basis` has its id."""

    accounts: _Accounts = {}
    marks: _Marks = {}
    activities: _Activities = {}
    tables: _Tables = {}
    house: _HouseRules = {}

    @property
    def has_mechanics(self) -> bool:
        """Whether the table has written any of its own."""
        return bool(self.house or self.accounts or self.marks or self.activities or self.tables)

    def terms(self) -> Terms:
        return {
            (vocabulary, key): entry.name or key
            for table, vocabulary in house.VOCABULARIES.items()
            for key, entry in getattr(self, table).items()
        }

    def gaps(self) -> Iterator[Refusal]:
        """What a replay cannot do without. An overlay leaves none, so only a forged set has any."""
        return iter(())

    def faults(self) -> Iterator[Refusal]:
        """Parameters that contradict each other, or would not do what they say.

        A waivable one is merely idle, which files could always be: those open, with a warning.
        """
        return iter(())

    def faults_beyond(self, *earlier: "RuleSet") -> list[Refusal]:
        return new_faults(self.faults(), (fault for rules in earlier for fault in rules.faults()))

    def same_edition(self, other: Self) -> bool:
        """Whether a campaign can go on from these rules to those, with its balances as they are."""
        return self.edition == other.edition

    def as_data(self) -> Json:
        data: Json = plain(self)
        return data

    def path(self, rule: str) -> list[str]:
        """The keys that lead to a rule. The id of a house entry may itself hold dots."""
        keys = rule.split(".")
        value: Any = self
        for n, key in enumerate(keys):
            if isinstance(value, dict):
                return [*keys[:n], ".".join(keys[n:])]
            value = getattr(value, key, None)
        return keys

    def parameter(self, rule: str) -> Any:
        return msgspec.to_builtins(self.held(rule))

    def held(self, rule: str) -> Any:
        value: Any = self
        for key in self.path(rule):
            if isinstance(value, dict):
                value = value.get(key)
            else:
                value = (
                    getattr(value, key) if key in getattr(value, "__struct_fields__", ()) else None
                )
        return value

    def sentence(self, rule: str, words: Words) -> str:
        """The rule in words, with the numbers that are in force."""
        held = self.held(rule)
        if isinstance(held, house.Entry):
            return house.sentence(rule.partition(".")[2], held, words)
        return stated(rule, msgspec.to_builtins(held), words) or words.rule(rule)


def stated(rule: str, value: Any, words: Words) -> str | None:
    """A rule's sentence with that value. A removed entry has none, and nor have removed values."""
    params = value if isinstance(value, dict) else {"value": value}
    if text := words.own(params.get("text") or ""):
        return text
    try:
        return words.say(f"rule.{rule}", **params)
    except (KeyError, TypeError):
        return None


def new_faults(faults: Iterable[Refusal], earlier: Iterable[Refusal]) -> list[Refusal]:
    """What a campaign already lives with must not stand in the way of other changes."""
    found = {(f.code, f.pointer, f.params.get("value")): f for f in faults}
    for fault in earlier if found else ():
        found.pop((fault.code, fault.pointer, fault.params.get("value")), None)
    worst = sorted(found.values(), key=lambda fault: fault.waivable)[:MAX_FAULTS]
    return [_with_nearest(fault) for fault in worst]


def no_effect(*path: str | int) -> Refusal:
    """For a parameter that nothing would ever read."""
    return Refusal(
        "no_effect", {"field": ".".join(map(str, path))}, pointer_to(*path), waivable=True
    )


def _with_nearest(fault: Refusal) -> Refusal:
    if not fault.code.startswith("unknown_") or "choices" not in fault.params:
        return fault
    similar = fault.params.get("nearest") or nearest(fault.params["value"], fault.params["choices"])
    return msgspec.structs.replace(fault, params=fault.params | {"nearest": similar})


def missing_entries(table: str, held: Container[str], keys: Iterable[str]) -> Iterator[Refusal]:
    for key in (key for key in keys if key not in held):
        yield Refusal("missing_field", {"field": f"{table}.{key}"}, pointer_to(table, key))


def shipped_names() -> list[str]:
    return sorted(path.name.removesuffix(".toml") for path in _FOLDER.iterdir())


def resolve(
    wanted: str | Json,
    type_of: Callable[[str], type[RuleSet]],
    current: RuleSet | None = None,
) -> RuleSet:
    """The rule set that a name or an overlay stands for. `type_of` knows each game's type."""
    overlay = {} if isinstance(wanted, str) else read(wanted, Json)
    if isinstance(wanted, str):
        base = _named(wanted, current, "")
    elif isinstance(parent := overlay.pop(key_for(overlay, "extends"), None), str):
        base = _named(parent, current, "/extends")
    else:
        raise MalformedError.of("no_extends", "/extends", choices=shipped_names())
    kind = type_of(base["game"])
    check_fixed(overlay := keyed(overlay, kind))
    before = msgspec.convert(base, kind)
    rules = read(Loose.like(wanted, _without_removed(_merge(base, overlay), overlay, base)), kind)
    from_file = isinstance(wanted, Loose)
    if faults := [f for f in rules.faults_beyond(before) if not (from_file and f.waivable)]:
        raise MalformedError(*faults)
    return rebased(rules, before)


def _without_removed(merged: Json, overlay: Json, base: Json) -> Json:
    """A null removes a house entry. Anywhere else in an overlay it counts as left out."""
    for table in (table for table in house.TABLES if isinstance(overlay.get(table), dict)):
        for key, entry in overlay[table].items():
            if entry is None and key in base.get(table, ()):
                del merged[table][key]
    return merged


def check_fixed(overlay: Json, *more: str) -> None:
    if fixed := next((key for key in (*_FIXED, *more) if key in overlay), None):
        raise MalformedError.of("fixed_key", pointer_to(fixed), field=fixed)


def as_shipped(rules: RuleSet) -> RuleSet:
    """The shipped rule set of the same edition, or these rules if there is none."""
    return _shipped_edition(type(rules), rules.game, rules.edition) or rules


@cache
def _shipped_edition(kind: type[RuleSet], game: str, edition: str) -> RuleSet | None:
    tables = map(_shipped, shipped_names())
    found = next((t for t in tables if (t["game"], t["edition"]) == (game, edition)), None)
    return msgspec.convert(found, kind) if found else None


def rebased(rules: RuleSet, base: RuleSet) -> RuleSet:
    """The rules with the basis of each that differs from the base: house, unless it is set back."""
    basis, shipped = dict(base.basis), as_shipped(base)
    for rule in differing(base, rules):
        if (value := rules.parameter(rule)) is None:
            basis.pop(rule, None)
        else:
            set_back = value == shipped.parameter(rule)
            basis[rule] = shipped.basis.get(rule, "house") if set_back else "house"
    return msgspec.structs.replace(rules, basis=basis)


def differing(before: RuleSet, after: RuleSet) -> list[str]:
    """The ids of the rules whose parameters differ, those that only one of the two has included."""
    ids = before.basis | after.basis
    sections = (key for key in before.__struct_fields__ if key not in _Heading.__struct_fields__)
    return [
        rule
        for key in sections
        if (old := getattr(before, key)) != (new := getattr(after, key))
        for rule in _differing(plain(old) or {}, plain(new) or {}, ids, f"{key}.")
    ]


def _differing(before: Json, after: Json, ids: Container[str], prefix: str) -> Iterator[str]:
    for key in before | after:
        old, new = before.get(key), after.get(key)
        if prefix + key not in ids and isinstance(old, dict) and isinstance(new, dict):
            yield from _differing(old, new, ids, f"{prefix}{key}.")
        elif old != new:
            yield prefix + key


def _named(name: str, current: RuleSet | None, pointer: str) -> Json:
    name = name[:200]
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
    for ready in table.pop("gallery", ()):
        base = _merge(base, entries := gallery.items()[ready].overlay())
        basis |= {f"{name}.{key}": "house" for name in entries for key in entries[name]}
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
