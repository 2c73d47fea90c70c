"""The words of each language, from `words/<language>/*.toml`.

A template names its parameters in braces. `{item:item}` shows the value as a term of the
vocabulary after the colon, `{subject:who}` as a character's display name, `{found:all}` as several
with an "and", and `{text:own}` as a rule set's own wording. Korean writes a particle as `이(가)`.
"""

import json
import re
import string
import tomllib
from collections.abc import Mapping, Sequence
from copy import copy
from datetime import datetime
from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable
from typing import Any, Self, get_args

from domain import particles
from domain.input.spelling import bare
from domain.refusals import Refusal
from domain.values import Json, Language, Wording

LANGUAGES: tuple[str, ...] = get_args(Language)
LONGEST_TERM = 200

Caution = tuple[str, Json]
"""The key of a warning's words, and their parameters."""

Terms = Mapping[tuple[str, str], Wording]
"""What a table calls its regions, accounts, marks and activities, by vocabulary and id."""

_FOLDERS = [files("domain") / "words"]


def include(folder: Traversable) -> None:
    """Adds the words that a package above this one keeps, in the same layout."""
    _FOLDERS.append(folder)
    catalog.cache_clear()
    spellings.cache_clear()


@cache
def catalog(language: str) -> Json:
    """Every text of a language by its dotted key. A term may be a list: the first is shown."""
    texts: Json = {}
    for path in (path for folder in _FOLDERS for path in (folder / language).iterdir()):
        texts |= _flatten(tomllib.loads(path.read_text(encoding="utf-8")))
    return texts


def _flatten(table: Json, prefix: str = "") -> Json:
    flat: Json = {}
    for key, value in table.items():
        flat |= (
            _flatten(value, f"{prefix}{key}.") if isinstance(value, dict) else {prefix + key: value}
        )
    return flat


@cache
def spellings(vocabulary: str) -> dict[str, str]:
    """From each way to write a keyword, in any language, to its id."""
    prefix = f"term.{vocabulary}."
    by_term, by_id = {}, {}
    for language in LANGUAGES:
        for key, terms in catalog(language).items():
            if key.startswith(prefix):
                keyword = key.removeprefix(prefix)
                by_id[bare(keyword)] = by_id[keyword] = keyword
                for term in [terms] if isinstance(terms, str) else terms:
                    by_term[bare(term)] = keyword
    return by_term | by_id


def keyword(text: str, *vocabularies: str) -> str | None:
    """The id that a text stands for in the first of the vocabularies to have it."""
    for vocabulary in vocabularies if len(text) <= LONGEST_TERM else ():
        known = spellings(vocabulary)
        if found := known.get(text) or known.get(bare(text)):
            return found
    return None


class Words(string.Formatter):
    """Speaks one language, and calls characters and regions by their display names."""

    def __init__(
        self,
        language: str = "en",
        names: Mapping[str, str] | None = None,
        terms: Terms | None = None,
    ) -> None:
        self.language = language
        self.names = names or {}
        self.terms = terms or {}

    def knowing(self, names: Mapping[str, str], terms: Terms) -> Self:
        known = copy(self)
        known.names, known.terms = names, terms
        return known

    def has(self, key: str) -> bool:
        return key in catalog("en")

    def template(self, key: str) -> str:
        return str(catalog(self.language).get(key, catalog("en")[key]))

    def say(self, key: str, /, **params: Any) -> str:
        first, *more = particles.split(self.template(key))
        text = self.vformat(first, (), params)
        for particle, piece in zip(more[::2], more[1::2], strict=True):
            text += particles.after(text, particle) + self.vformat(piece, (), params)
        return text

    def term(self, vocabulary: str, value: str) -> str:
        if named := self.terms.get((vocabulary, value)):
            return self.own(named)
        key = f"term.{vocabulary}.{value}"
        terms = catalog(self.language).get(key) or catalog("en").get(key, value)
        return terms if isinstance(terms, str) else str(terms[0])

    def any_term(self, value: str, *vocabularies: str) -> str:
        """By the first of them that has it."""
        return self.term(
            next((v for v in vocabularies if self.has(f"term.{v}.{value}")), ""), value
        )

    def own(self, wording: str | Mapping[Any, str]) -> str:
        """In this language, if its author wrote it in that."""
        if isinstance(wording, str):
            return wording
        return next(filter(None, map(wording.get, (self.language, *LANGUAGES))), "")

    def who(self, character: str) -> str:
        return self.names.get(character, character)

    def where(self, region: str) -> str:
        return self.term("region", region)

    def rule(self, rule: str, value: Any = None) -> str:
        """What a rule is called, perhaps with that value. To those who write keys, its id."""
        return rule

    def value(self, field: str, held: Any, format_spec: str = "") -> str:
        """What a field holds. To those who write keys, its keywords are as they are written."""
        return self.format_field(held, format_spec)

    def part(self, holder: str, key: str) -> str | None:
        """What a field is called within that other, if it has a name of its own there."""
        return None

    def told(self, record: Json) -> Json:
        """Those of its fields that are shown. To those who write keys, all."""
        return record

    def together(self, parts: Sequence[str]) -> str:
        *first, last = parts or [self.say("phrase.none")]
        listed = self.say("phrase.comma").join(first)
        return self.say("phrase.and", first=listed, last=last) if first else last

    def zone(self, moment: datetime) -> str:
        if (name := moment.tzname() or "").isalpha():
            return name
        offset = re.sub(r"(.)0?(\d+)(\d\d)", r"\1\2:\3", f"{moment:%z}")
        return "UTC" + offset.removesuffix(":00")

    def time(self, moment: datetime) -> str:
        """In the moment's own zone, which is named."""
        month, weekday = str(moment.month), str(moment.isoweekday())
        day = {"year": moment.year, "month": month, "day": moment.day, "weekday": weekday}
        return self.say("phrase.time", **day, clock=f"{moment:%H:%M}", zone=self.zone(moment))

    def refusal(self, refusal: Refusal) -> str:
        message = self.say(f"refusal.{refusal.code}", **refusal.params)
        if suggestion := refusal.params.get("nearest"):
            message += " " + self.say("phrase.nearest", nearest=suggestion)
        return message

    def warning(self, caution: Caution) -> str:
        return self.say(f"warning.{caution[0]}", **caution[1])

    def format_field(self, value: Any, format_spec: str) -> str:
        if format_spec == "own":
            return self.own(value)
        if format_spec == "data":  # as a file would have it
            return json.dumps(value, ensure_ascii=False)
        if format_spec == "all":
            return self.together([self.who(each) for each in value])
        if format_spec == "shown":  # each field by a template of its own
            told = (self.say(f"shown.{key}", value=held) for key, held in value.items())
            return self.say("phrase.and_so").join(told)
        if format_spec == "whereabouts":
            told = (self.say("phrase.whereabouts", region=k, there=v) for k, v in value.items())
            return self.say("phrase.and_so").join(told)
        if isinstance(value, datetime):
            return self.time(value)
        if isinstance(value, list | tuple):
            items = (self.format_field(item, format_spec) or "–" for item in value)
            return self.say("phrase.comma").join(items) or self.say("phrase.none")
        if isinstance(value, dict) and format_spec:  # ranks or numbers, by a vocabulary's terms
            pairs = (f"{self.term(format_spec, key)} {held}" for key, held in value.items())
            return self.say("phrase.comma").join(pairs)
        if isinstance(value, dict):
            pairs = (
                f"{self.term('field', k)} {self.format_field(v, '')}" for k, v in value.items()
            )
            return f"({self.say('phrase.comma').join(pairs)})"
        if value is None:
            return self.say("phrase.none")
        if isinstance(value, bool):
            return self.say("phrase.yes" if value else "phrase.no")
        if format_spec == "who":
            return self.who(value)
        if format_spec.isidentifier():
            return self.term(format_spec, str(value))
        return format(value, format_spec)
