"""The facts of house rules as menus, and the expressions that choices from them stand for."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

from msgspec import Struct

from api.console.choices import Choices, Grouped, Options
from domain.values import Json
from projections.engine.house import catalog
from projections.engine.house.cel import Kind
from projections.engine.house.facts import PERSONS, Fact
from replays.journal.replay import Replay

_SIGNS = {"is": "==", "is_not": "!=", "at_least": ">=", "at_most": "<=", "above": ">", "below": "<"}
_COMPARISONS: dict[Kind, tuple[str, ...]] = {
    "integer": tuple(_SIGNS),
    "boolean": ("is",),
    "text": ("is", "is_not"),
    "list": ("has", "lacks"),
}
_IDS = ("subject", "character", "master", "servant")
_FACT = "/"  # before a value that is another fact. No id has one
_NOWHERE = "/"  # not "", which is the region of an action that has none
_VALUE = r'(?P<value>"(?:[^"\\]|\\.)*"|-?\d+|[a-z.]+)'
_TESTS = {
    **{name: re.compile(rf"(?P<fact>.+) {sign} {_VALUE}") for name, sign in _SIGNS.items()},
    "has": re.compile(rf"{_VALUE} in (?P<fact>\S+)"),
    "lacks": re.compile(rf"!\({_VALUE} in (?P<fact>\S+)\)"),
}
_AMOUNT = re.compile(
    r"(?P<fact>.+?)(?: \* (?P<number>-?\d+))?(?: / (?P<divisor>\d+))?(?: \+ (?P<plus>-?\d+))?"
)
_LONGEST_LABEL = 80


class Offered(Struct, frozen=True):
    whose: str
    label: str
    kind: Kind
    fact: Fact


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


class FactMenu:
    """Each fact is known by the expression that reads it."""

    def __init__(
        self, known: Replay, choices: Choices, on: Sequence[str], *, of_a_posting: bool
    ) -> None:
        self._rules, self._choices, self._words = known.rules, choices, choices.words
        facts = catalog.facts_for(known.game, on, of_a_posting=of_a_posting)
        nobody = {"partner": not known.game.host.roles, "target": on and "perform" not in on}
        self.offered = dict(
            each
            for name, fact in facts.items()
            if not nobody.get(name.partition(".")[0])
            for each in self._of(name, fact)
        )

    def _of(self, name: str, fact: Fact) -> Iterator[tuple[str, Offered]]:
        owner, _, part = name.partition(".")
        whose = owner if owner in (*PERSONS, "action") else "scene" if part else "posting"
        label, term = (
            self._label(whose, part if whose in (*PERSONS, "action") else name),
            self._term,
        )
        keys = fact.choices(self._rules) if fact.choices else ()
        if fact.kind == "counts":
            for key in keys:
                title = term(fact, key) if part == "accounts" else f"{label}: {term(fact, key)}"
                yield f"{name}[{_quoted(key)}]", Offered(whose, title, "integer", fact)
        elif fact.kind == "marks":
            yield name, Offered(whose, label, "list", fact)
            place = Fact("text", fact.read, vocabulary="region")
            for key in (key for key in keys if self._rules.marks[key].region):
                title = self._words.say("console.house.place_of", mark=key)
                read = f'({_quoted(key)} in {name} ? {name}[{_quoted(key)}] : "{_NOWHERE}")'
                yield read, Offered(whose, title, "text", place)
        else:
            yield name, Offered(whose, label, fact.kind, fact)
        if part.startswith("max_") and whose in PERSONS:
            title = self._words.say("console.house.percent_of", account=part.removeprefix("max_"))
            read = f"({name} > 0 ? {name.replace('max_', '')} * 100 / {name} : 0)"
            yield read, Offered(whose, title, "integer", fact)

    def _label(self, whose: str, part: str) -> str:
        words, key = self._words, part.replace(".", "_")
        if whose == "action":
            return words.say("heading.action") if part == "type" else words.term("field", part)
        return words.term("house_fact" if words.has(f"term.house_fact.{key}") else "account", key)

    def _term(self, fact: Fact, value: str) -> str:
        words = self._words
        if fact.vocabulary == "rule":
            sentence = words.rule(value)
            short = sentence[:_LONGEST_LABEL] + "…" * (len(sentence) > _LONGEST_LABEL)
            return Grouped(words.term("section", value.partition(".")[0]), short)
        if fact.vocabulary == "stat" and not words.has(f"term.stat.{value}"):
            return words.term("account", value)
        return words.term(fact.vocabulary, value)

    def owners(self) -> Options:
        return [
            (whose, self._words.term("person" if whose in PERSONS else "whose", whose))
            for whose in dict.fromkeys(offered.whose for offered in self.offered.values())
        ]

    def numbers(self) -> Options:
        """Those that another number may be compared with."""
        return [
            (key, Grouped(owner, f"{owner} · {label}"))
            for whose, owner in self.owners()
            for key, label in self.facts(whose, numbers=True)
        ]

    def facts(self, whose: str | None, *, numbers: bool) -> Options:
        return [
            (key, offered.label)
            for key, offered in self.offered.items()
            if offered.whose == whose and (offered.kind == "integer" or not numbers)
        ]

    def has_place(self, mark: str | None) -> bool:
        return mark in self._rules.marks and self._rules.marks[mark].region

    def comparisons(self, fact: str) -> Options:
        return self._choices.terms("comparison", _COMPARISONS[self.offered[fact].kind])

    def values(self, key: str) -> Options | None:
        """None where the value is typed."""
        offered, words = self.offered[key], self._words
        fact = offered.fact
        if offered.kind == "boolean":
            return [(str(truth).lower(), words.format_field(truth, "")) for truth in (True, False)]
        if offered.kind == "integer":
            return None
        if fact.choices:
            return [(v, self._term(fact, v)) for v in dict.fromkeys(fact.choices(self._rules))]
        if fact.vocabulary == "region":
            here = (f"{_FACT}region.id", words.term("house_fact", "region_id"))
            return [here, *self._choices.ids("region")]
        if fact.vocabulary in _IDS:
            persons = [(f"{_FACT}{person}.id", words.term("person", person)) for person in PERSONS]
            return persons + self._choices.ids("subject")
        if fact.vocabulary in ("account", "track", "background", "tag"):
            return self._choices.terms(fact.vocabulary)
        return None

    def test(self, fact: str, comparison: str, value: str) -> str:
        if value.startswith(_FACT) and value in dict(self.values(fact) or ()):
            value = value.removeprefix(_FACT)
        elif self.offered[fact].kind in ("text", "list"):
            value = _quoted(value)
        if self.offered[fact].kind == "boolean":
            return fact if value == "true" else f"!{fact}"
        if comparison in _SIGNS:
            return f"{fact} {_SIGNS[comparison]} {value}"
        return f"{value} in {fact}" if comparison == "has" else f"!({value} in {fact})"

    def tests_chosen(self, expression: str) -> list[Json]:
        """The choices that give exactly this expression, or else the expression as it is."""
        either = " && " not in expression
        rows = [self._test_chosen(part) for part in expression.split(" || " if either else " && ")]
        if not all(rows):
            return [{"expression": expression}]
        return [row | {"or_above": either and n > 0} for n, row in enumerate(filter(None, rows))]

    def _test_chosen(self, expression: str) -> Json | None:
        if (bare := self.offered.get(fact := expression.removeprefix("!"))) is not None:
            truth = str(fact == expression).lower()
            return {"whose": bare.whose, "fact": fact, "comparison": "is", "value": truth}
        for comparison, sign in _SIGNS.items():
            sides = [self.offered.get(side) for side in expression.split(f" {sign} ")]
            if len(sides) == 2 and sides[0] and all(s and s.kind == "integer" for s in sides):
                fact, than = expression.split(f" {sign} ")
                return {
                    "whose": sides[0].whose,
                    "fact": fact,
                    "comparison": comparison,
                    "than": than,
                }
        for comparison, pattern in _TESTS.items():
            found = pattern.fullmatch(expression)
            if not found or (offered := self.offered.get(fact := found["fact"])) is None:
                continue
            value = found["value"]
            if offered.kind in ("text", "list"):
                value = value[1:-1] if value.startswith('"') else _FACT + value
            listed = dict(self.values(fact) or [(value, "")])
            fits = (
                value.lstrip("-").isdecimal()
                if offered.kind == "integer"
                else value in (*listed, "") or offered.fact.vocabulary == "tag"
            )
            if (
                fits
                and comparison in _COMPARISONS[offered.kind]
                and self.test(fact, comparison, value) == expression
            ):
                return {
                    "whose": offered.whose,
                    "fact": fact,
                    "comparison": comparison,
                    "value": value,
                }
        return None

    def amount_chosen(self, amount: int | str) -> Json:
        if isinstance(amount, int):
            return {"number": amount}
        found = _AMOUNT.fullmatch(amount)
        if found and (offered := self.offered.get(found["fact"])) and offered.kind == "integer":
            given: dict[str, Any] = found.groupdict()
            return {"whose": offered.whose} | {key: part for key, part in given.items() if part}
        return {"expression": amount}


def amount_of(fact: str, number: int | None, divisor: int | None, plus: int | None) -> str:
    steps = zip("*/+", (number, divisor, plus), strict=True)
    return " ".join([fact, *(f"{sign} {by}" for sign, by in steps if by is not None)])
