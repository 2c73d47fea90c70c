"""The form of each kind of house entry. It shows only what the choices so far leave open."""

from collections.abc import Iterator
from typing import Annotated

from msgspec import Meta

from api.console.choices import Choices, Options
from api.console.forms import Form
from api.console.house.facts import FactMenu
from domain.corrections import OnConflict, Scope
from domain.rules.house import MAX_ENTRIES, About, Asked, Audience, Expression, Person, Several
from domain.values import (
    Amount,
    Json,
    Maximum,
    Name,
    Points,
    Positive,
    Reason,
    Text,
    Value,
    Word,
    choices_of,
)
from projections.engine.house import catalog
from projections.engine.house.reading import EFFECTS, accounts_for
from replays.journal.replay import Replay

RESHAPING = ("on", "about", "whose", "fact", "does", "account", "than")
SELDOM = ("than", "expression", "only_if", "also_on", "on_conflict")

Choice = Annotated[str, Meta(max_length=1_000)]


class Test(Value, frozen=True):
    """It has a `whose` from the start, so that one which is left blank is asked about."""

    whose: Word = "who"
    fact: Choice | None = None
    comparison: Word | None = None
    value: Choice = ""
    or_above: bool = False
    than: Choice | None = None
    expression: Expression | None = None


class Then(Value, frozen=True):
    does: Word | None = None
    to: Person | None = None
    account: Word | None = None
    subject: Person | None = None
    track: Word | None = None
    item: Word | None = None
    mark: Word | None = None
    table: Word | None = None
    message: Text | None = None
    audience: Audience | None = None
    whose: Word | None = None
    fact: Choice | None = None
    number: Amount | None = None
    divisor: Maximum | None = None
    plus: Amount | None = None
    expression: Expression | None = None
    only_if: Several[Test] = ()


class Need(Value, frozen=True):
    when: Several[Test] = ()
    refusal: Text | None = None


class Row(Value, frozen=True):
    weight: Points = 1
    do: Several[Then] = ()


class Adoption(Value, frozen=True, kw_only=True):
    """What any change of the rules is asked, below its own fields."""

    scope: Scope = "from_now"
    reason: Reason | None = None
    on_conflict: OnConflict = "refuse"


class Entry(Adoption, frozen=True):
    name: Name
    text: Text | None = None


class Account(Entry, frozen=True):
    who: Word = "anyone"
    start: Amount = 0
    min: Amount | None = None
    max: Amount | None = None


class Mark(Entry, frozen=True):
    scenes: Positive | None = None
    region: bool = False


class Activity(Entry, frozen=True):
    who: Word = "anyone"
    main: bool | None = None
    asks: Several[Asked] = ()
    needs: Several[Need] = ()
    do: Several[Then] = ()


class Rule(Entry, frozen=True):
    on: Word | None = None
    also_on: Annotated[tuple[Word, ...], Meta(max_length=50)] = ()
    everyone: bool = False
    about: About | None = None
    when: Several[Test] = ()
    do: Several[Then] = ()


class Table(Entry, frozen=True):
    rows: Annotated[tuple[Row, ...], Meta(max_length=MAX_ENTRIES)] = ()


FORMS: dict[str, type[Entry]] = {
    "house": Rule,
    "activities": Activity,
    "accounts": Account,
    "marks": Mark,
    "tables": Table,
}
_AMOUNT = ("whose", "fact", "number", "divisor", "plus", "expression")
_ASKS = {
    "mark": ("mark",),
    "unmark": ("mark",),
    "tell": ("message", "audience"),
    "draw": ("table",),
    **dict.fromkeys(("post", "pay", "raise", "change"), ("account", *_AMOUNT)),
}


def fact_menu(table: str, data: Json, known: Replay, choices: Choices) -> FactMenu:
    on = ["perform"] if table == "activities" else [data.get("on"), *data.get("also_on", ())]
    alters = any(row.get("does") == "change" for row in data.get("do", ()))
    return FactMenu(known, choices, list(filter(None, on)), of_a_posting=alters)


class Tailor:
    """Fits a form to its data: which fields each row has, and what each of them offers."""

    def __init__(self, form: Form, table: str, known: Replay) -> None:
        self._form, self._table, self._known = form, table, known
        self._terms, self._words = form.choices.terms, form.choices.words
        self.menu = fact_menu(table, form.data, known, form.choices)

    def fit(self) -> None:
        data, host = self._form.data, self._known.game.host
        self._offer("/who", data, self._terms("role", ("anyone", *host.roles)))
        self._offer("/about", data, self._terms("about", (*host.about, "everyone")))
        types = self._known.game.action_types
        self._form.choices.fixed["on"] = self._form.choices.fixed["also_on"] = [
            (key, self._words.term("action" if key in types else "trigger", key))
            for key in catalog.triggers(self._known.game)
            if key != "start_scene" or key in (data.get("on"), *data.get("also_on", ()))
        ]
        if not host.has_map:
            self._form.omit.add("/region")
            self._form.labels["/main"] = self._words.term("menu", "once")
            self._form.choices.fixed["/asks"] = self._terms("field", ("target", "amount"))
        self._fit_part("", data)

    def _fit_part(self, at: str, part: Json) -> None:
        for field, fit in (
            ("when", self._fit_test),
            ("only_if", self._fit_test),
            ("do", self._fit_effect),
            ("needs", self._fit_part),
            ("rows", self._fit_part),
        ):
            for place, row in self._rows(f"{at}/{field}", part.get(field, [])):
                fit(place, row)

    def _rows(self, at: str, rows: list[Json]) -> Iterator[tuple[str, Json]]:
        return ((f"{at}/{n}", row) for n, row in enumerate(rows))

    def _offer(self, at: str, row: Json, options: Options) -> None:
        """A choice that an earlier one has just ruled out is cleared."""
        self._form.choices.fixed[at], key = options, at.rpartition("/")[2]
        if self._form.button == "reshape" and row.get(key) not in dict(options):
            row.pop(key, None)

    def _keep(self, at: str, row: Json, kind: type[Value], kept: list[str]) -> None:
        for field in (field for field in kind.__struct_fields__ if field not in kept):
            self._form.omit.add(f"{at}/{field}")
            row.pop(field, None)

    def _fit_fact(self, at: str, row: Json, *, numbers: bool) -> list[str]:
        """The fields that name a fact, as far as they are asked by now."""
        if row.get("expression"):
            return []
        self._offer(f"{at}/whose", row, self.menu.owners())
        self._offer(f"{at}/fact", row, self.menu.facts(row.get("whose"), numbers=numbers))
        return ["whose", "fact"] if row.get("whose") else ["whose"]

    def _fit_test(self, at: str, row: Json) -> None:
        row.setdefault("whose", "who")
        kept = self._fit_fact(at, row, numbers=False)
        if "fact" in kept and (fact := row.get("fact", "")) in self.menu.offered:
            kept += ["comparison", "value"]
            self._offer(f"{at}/comparison", row, comparisons := self.menu.comparisons(fact))
            row.setdefault("comparison", comparisons[0][0])
            if (values := self.menu.values(fact)) is not None:
                is_tag = self.menu.offered[fact].fact.vocabulary == "tag"
                if is_tag and (tag := row.get("value")) and tag not in dict(values):
                    values.append((tag, tag))  # no region has it yet
                self._offer(f"{at}/value", row, values)
            elif self.menu.offered[fact].kind == "integer":
                self._offer(f"{at}/than", row, self.menu.numbers())
                kept[-1:] = ["than"] if row.get("than") else ["value", "than"]
        self._keep(at, row, Test, [*kept, "expression", *["or_above"] * (not at.endswith("/0"))])

    def _fit_effect(self, at: str, row: Json) -> None:
        rules, table = self._known.rules, self._table
        kinds = [
            kind
            for kind in (*EFFECTS, "change", "forbid")
            if {"pay": table == "activities", "draw": table != "tables"}.get(kind, True)
            and (table == "house" or kind in EFFECTS)
        ]
        self._offer(f"{at}/does", row, self._terms("effect", kinds))
        does = row.get("does", "")
        kept = ["does", *_ASKS.get(does, ()), *(("to", "only_if") if does in EFFECTS else ())]
        persons = [
            p for p in choices_of(Person) if self._known.game.host.roles or "partner" not in p
        ]
        self._form.choices.fixed[f"{at}/to"] = self._terms("person", persons)
        if does == "tell":
            self._form.labels[f"{at}/to"] = self._words.term("menu", "told_of")
        self._offer(f"{at}/mark", row, self._terms("mark", rules.marks))
        self._offer(f"{at}/table", row, self._terms("chance_table", rules.tables))
        if "account" in kept:
            kept = [field for field in kept if field not in _AMOUNT[:-1]]
            kept += self._fit_account(at, row, does) + self._fit_fact(at, row, numbers=True)
            if "whose" in kept:
                kept += ["number", "divisor", "plus"] if row.get("whose") else ["number"]
                label = "times" if row.get("whose") else "instead" if does == "change" else "number"
                self._form.labels[f"{at}/number"] = self._words.term("menu", label)
                self._form.labels[f"{at}/whose"] = self._words.term("menu", "based_on")
        self._keep(at, row, Then, kept)
        self._fit_part(at, row)

    def _fit_account(self, at: str, row: Json, does: str) -> list[str]:
        rules = self._known.rules
        accounts = accounts_for(does, self._known.game.accounts_under(rules))
        self._offer(f"{at}/account", row, self._terms("account", accounts))
        account = accounts.get(row.get("account", ""))
        if account is None or not account.per or does == "change":
            return []
        if account.per != "subject":
            self._offer(f"{at}/item", row, self._terms(account.per))
            return ["item"]
        self._offer(f"{at}/track", row, self._terms("track", account.tracks(rules)))
        return ["subject", "track"] if account.tracked else ["subject"]
