"""What a form offers for each field, from what its user may know of the campaign."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Self

from msgspec import Struct
from msgspec import inspect as shapes

from api.texts.keywords import marked_with
from domain.input.patches import plain
from domain.rules.rule_set import stated
from domain.values import Json
from domain.wording import Words, spellings
from replays.journal.replay import Replay

Options = list[tuple[str, str]]
"""Each value, with its label."""

_OPEN = ("lineage", "origin", "alignment", "background", "kind")
"""The vocabularies to which a table may add words of its own."""
_ON_A_SHEET = {"phantasm": ("phantasms", "id", "title"), "spell_card": ("cards", "name", "name")}
"""Where a sheet lists them, and each one's value and label."""


class Grouped(str):
    """A label that a long menu lists under a heading."""

    __slots__ = ("group",)
    group: str

    def __new__(cls, group: str, label: str) -> Self:
        made = super().__new__(cls, label)
        made.group = group
        return made


class Offer(Struct, frozen=True):
    options: Options
    closed: bool = True
    """Whether nothing else may be entered."""


class Preset(Struct, frozen=True):
    """A house activity has a form of its own, though all share one type of action."""

    label: str
    help: str
    required: tuple[str, ...]
    hidden: list[str]


class Choices:
    def __init__(
        self, words: Words, known: Replay | None = None, own: Iterable[str] | None = None
    ) -> None:
        """`own` are the characters whose sheets may be drawn on: None for a GM, who has all."""
        self.words, self._known, self._is_gm = words, known, own is None
        self._own = list(known.state.characters if known and own is None else own or ())
        self.fixed: dict[str, Options] = {}  # by field name or pointer, where a page knows better
        self.defaults: Json = {}  # of an action that is added to a list

    def ids(self, role: str) -> Options:
        if self._known is None:
            return []
        state = self._known.state
        hidden_role = role in ("master", "servant") and len(self._own) < len(state.characters)
        name = self.words.where if role == "region" else self.words.who
        return [(key, name(key)) for key in state.ids("character" if hidden_role else role)]

    def terms(self, vocabulary: str, values: Iterable[str] | None = None) -> Options:
        """The rule set's own list where it has one, so that house items and skills are offered."""
        if values is None and self._known and vocabulary == "account":
            values = [*self._known.game.balances, *self._known.rules.accounts]
        if values is None and vocabulary == "house_activity":
            values = self._activities()
        if values is None and vocabulary == "tag":
            values = self._tags()
        if values is None and self._known:
            table = getattr(self._known.rules, f"{vocabulary}s", None)
            values = table if isinstance(table, dict) else None
        values = dict.fromkeys(spellings(vocabulary).values()) if values is None else values
        return [(value, self.words.term(vocabulary, value)) for value in values]

    def _activities(self) -> list[str]:
        """Those that are switched on, and open to the actor if that is settled."""
        if self._known is None:
            return []
        actor = self._known.state.characters.get(self.defaults.get("actor", ""))
        return [
            key
            for key, activity in self._known.rules.activities.items()
            if not activity.off and (actor is None or activity.who in ("anyone", actor.role))
        ]

    def actions(self, tags: Iterable[str]) -> Options:
        """Each house activity under its own name, as `perform/ID`."""
        options: Options = []
        for tag in tags:
            if tag == "perform":
                options += [(f"{tag}/{key}", name) for key, name in self.terms("house_activity")]
            elif tag != "mark" or (self._known and self._known.rules.marks):
                options.append((tag, self.words.term("action", tag)))
        return options

    def begun(self, option: str) -> Json:
        """The action that one of `actions` starts."""
        tag, _, activity = option.partition("/")
        return {"type": tag} | self.defaults | ({"activity": activity} if activity else {})

    def preset(self, tag: object, action: Json) -> Preset | None:
        rules, key = self._known and self._known.rules, action.get("activity", "")
        if tag != "perform" or not rules or (activity := rules.activities.get(key)) is None:
            return None
        unasked = {"region", "target", "amount"} - {*activity.asks, *action}
        if activity.main is not False and self.ids("region"):
            unasked.discard("region")  # any main action may say where it is spent
        return Preset(
            self.words.term("house_activity", key),
            self.words.own(activity.text or ""),
            activity.asks,
            ["activity", *unasked],
        )

    def waivers(self, rules: Iterable[str]) -> Options:
        return [(rule, self.words.rule(rule)) for rule in dict.fromkeys(rules)]

    def ruling(self, marks: Json) -> str:
        """The sentences of the rules that a field is marked with, as this table has them."""
        if self._known is None:
            return ""
        rules = self._known.rules
        held = (rule for rule in marks.get("ruled_by", ()) if rule in rules.basis)
        return " ".join(stated(rule, rules.parameter(rule), self.words) or "" for rule in held)

    def usual(self, marks: Json) -> str:
        """What a field comes to if it is left blank."""
        rule = marks.get("usually")
        return str(self._known.rules.parameter(rule)) if rule and self._known else ""

    def explained(self, field: str, options: Options) -> Options:
        """The labels of those choices that have a line of help, with that."""
        keys = ((label, f"console.recording.{field}.{value}") for value, label in options)
        return [(label, self.words.say(key)) for label, key in keys if self.words.has(key)]

    def offer(self, shape: shapes.Type, marks: Json, key: str, record: Json) -> Offer | None:
        """For one value of the `record`. None where there is nothing to choose from."""
        vocabularies = marked_with(marks)
        if isinstance(shape, shapes.LiteralType):
            # In the order of the words, since a shape has them by the alphabet of their keywords.
            vocabulary, values = next(iter(vocabularies), key), [*map(str, shape.values)]
            ordered = dict.fromkeys([*spellings(vocabulary).values(), *values])
            return Offer(self.terms(vocabulary, (each for each in ordered if each in values)))
        if "offered" in marks:
            return Offer([(each, each) for each in marks["offered"]])
        if "follows" in marks and self._known and self._may_ask(record):
            return self._following(self._known, key, record)
        if (role := marks.get("role", "any")) != "any":
            return Offer(self.ids(role))
        if not vocabularies:
            return None
        if vocabularies[0] in _ON_A_SHEET:
            return Offer(self._on_sheets(*_ON_A_SHEET[vocabularies[0]]))
        options = dict(option for each in vocabularies for option in self.terms(each))
        if vocabularies[0] in _OPEN and "vocabulary" not in marks:  # its terms are not read
            options = {word: word for word in self._in_use(vocabularies[0])} | options
        is_open = vocabularies[0] == "tag" or marks.get("vocabulary") in _OPEN
        return Offer(list(options.items()), closed=not is_open)

    def _in_use(self, field: str) -> Iterator[str]:
        for sheet in self._sheets:
            yield from filter(None, (sheet.get(field), *sheet.get(f"{field}s", ())))

    def _may_ask(self, record: Json) -> bool:
        """What a player is offered must tell nothing of another's sheet."""
        return "actor" not in record or record["actor"] in self._own

    def _following(self, known: Replay, key: str, record: Json) -> Offer | None:
        if (offered := known.game.options(known.state, known.rules, record, key)) is None:
            return None
        values, vocabulary = offered
        if vocabulary == "subject":
            return Offer([(each, self.words.who(each)) for each in values or ()])
        return Offer(self.terms(vocabulary, values))

    def _on_sheets(self, listed: str, value: str, label: str) -> Options:
        """Under their owners, of whom the actor is the only one if that is settled."""
        actor = self.defaults.get("actor")
        sheets = [sheet for sheet in self._sheets if actor in (None, sheet["id"])]
        return [
            (entry[value], Grouped(self.words.who(sheet["id"]), entry[label]))
            for sheet in sheets
            for entry in sheet.get(listed, ())
        ]

    def _tags(self) -> list[str]:
        """The usual ones, and those that the map has if its reader may know."""
        known = self._known
        regions = known.game.regions(known.state, secrets=self._is_gm) if known else None
        used = [tag for region in regions or () for tag in region.held("tags") or ()]
        named = {self.words.term("tag", tag) for tag in used}
        usual = (t for t in spellings("tag").values() if self.words.term("tag", t) not in named)
        return list(dict.fromkeys([*used, *usual]))

    @cached_property
    def _sheets(self) -> list[Json]:
        known = self._known
        return (
            [
                plain(known.game.sheet(known.state, known.rules, key))
                for key in self._own
                if key in known.state.characters
            ]
            if known
            else []
        )
