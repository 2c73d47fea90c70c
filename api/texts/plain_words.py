"""Words for people, where the usual ones are for those who write keys.

Fields go by their labels, keywords by their terms, rules by their sentences and entries by their
numbers. Where that is not enough, `words/*/plain.toml` has another wording.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime, tzinfo
from functools import cache
from typing import Any, Self

from api.texts.keywords import WHO, every_vocabulary, holder_of, is_written, vocabularies_of
from domain.input import times
from domain.refusals import Refusal
from domain.rules.house import TABLES
from domain.rules.rule_set import RuleSet, stated
from domain.values import Json
from domain.wording import Words, catalog
from replays.journal.replay import Replay

_LABELS = ("field", "parameter", "menu", "situation", "section")
_GROWN = ("stat", "skill", "card", "account")
_HEADED = ("skill", "item", "card")
_TO_WRITE = ("unknown_rules", "no_extends")  # into a file, which reads no term for them
_MOST_CHOICES = 20
_MADE_ID = re.compile("[0-9a-f]{16}")
_NAMED = (WHO, "region", "phantasm")
_UNMARKED = {"type": ("action",), "id": _NAMED}


@cache
def _plainly(language: str, template: str) -> str:
    quoted: str = catalog(language)["plain.phrase.quoted"]
    if language == "ja":  # whose spaces only set Latin letters apart
        template = re.sub(r" ?(`{field}`|{rule}) ?", r"\1", template)
    template = template.replace("`{field}`", quoted.format(text="{field}"))
    return re.sub(r"[Ss]eq (?={)", "#", template).replace("{rule}", "{rule:rule}")


class PlainWords(Words):
    rules: RuleSet | None = None
    time_zone: tzinfo = UTC
    titles: Mapping[str, str] = {}

    @classmethod
    def within(cls, known: Replay, language: str, zone: tzinfo, own: Iterable[str] | None) -> Self:
        """`own` are the characters whose sheets the reader has: None for a GM, who has all."""
        words = cls(language, known.state.names(), known.terms())
        words.rules, words.time_zone, cast = known.rules, zone, known.state.characters
        sheets = (cast[key].sheet for key in (cast if own is None else own) if key in cast)
        words.titles = {p.id: p.title for s in sheets for p in getattr(s, "phantasms", ())}
        return words

    def template(self, key: str) -> str:
        own = f"plain.{key}"
        return _plainly(self.language, super().template(own if self.has(own) else key))

    def say(self, key: str, /, **params: Any) -> str:
        if key == "difference.back_dates":
            field = params["rule"].rpartition(".")[2]
            params |= {side: self.value(field, params[side]) for side in ("before", "after")}
        return super().say(key, **params)

    def who(self, character: str) -> str:
        return self._unless_gone(super().who(character), "character")

    def _unless_gone(self, name: str, role: str) -> str:
        """An id that was made says nothing, once the entry that named it is void."""
        return self.say(f"console.gone.{role}") if _MADE_ID.fullmatch(name) else name

    def term(self, vocabulary: str, value: str) -> str:
        if vocabulary == "region":
            return self._unless_gone(super().term(vocabulary, value), "region")
        if self.has(own := f"plain.term.{vocabulary}.{value}"):
            return self.say(own)
        if vocabulary == "field":
            field = "name" if value == "id" else value  # an id is shown as its name
            return super().term(self._best([field], _LABELS), field)
        if vocabulary == "phantasm":
            return self.titles.get(value, value)
        return self.who(value) if vocabulary == WHO else super().term(vocabulary, value)

    def part(self, holder: str, key: str) -> str | None:
        return self.say(own) if self.has(own := f"plain.part.{holder}.{key}") else None

    def refusal(self, refusal: Refusal) -> str:
        return super().refusal(Refusal(refusal.code, refusal.params | self._named(refusal)))

    def _named(self, refusal: Refusal) -> Json:
        """Those of its parameters that are keys, keywords or ids, as people know them."""
        params, named = refusal.params, dict[str, Any]()
        field = str(params.get("field", "")).rpartition(".")[2]
        if "field" in params and refusal.code != "unknown_field":
            own = self.part(holder_of(refusal.pointer), field)
            named["field"] = own or self._label(params["field"], field)
        if "fields" in params:
            named["fields"] = self._called(params["fields"], ("effect", *_LABELS))
        if "target" in params:
            named["target"] = self.term(self._best([params["target"]], _GROWN), params["target"])
        if refusal.code == "unknown_id" and params.get("nearest"):
            named["nearest"] = self._called([params["nearest"]], (WHO, "region"))[0]
        template = self.template(f"refusal.{refusal.code}")
        if refusal.code in _TO_WRITE:
            return named
        if "{choices}" in template:
            choices = [str(choice) for choice in params["choices"]]
            likely = (*vocabularies_of(field), field, WHO, "action", *_GROWN, *every_vocabulary())
            vocabulary = self._best(choices, likely)
            shown = [self.term(vocabulary, choice) for choice in choices[:_MOST_CHOICES]]
            named["choices"] = shown + ["…"] * (len(choices) > _MOST_CHOICES)
            for key in (key for key in ("value", "nearest") if params.get(key)):
                named[key] = self.term(vocabulary, params[key])
        elif "{value}" in template and isinstance(params.get("value"), str):
            is_keyword = refusal.code == "unknown_name"
            named["value"] = self.value("" if is_keyword else field, params["value"])
        return named

    def _label(self, written: str, field: str) -> str:
        """A row of a table has its key for a field, and a whole request has none."""
        if written in ("", "$"):
            return self.say("phrase.this_field")
        vocabulary = self._best([field], (*_LABELS, WHO, *every_vocabulary()))
        return self.term(vocabulary, field) if self._knows(vocabulary, field) else written

    def _knows(self, vocabulary: str, value: str) -> bool:
        if vocabulary == WHO:
            return value in self.names
        if vocabulary == "phantasm":
            return value in self.titles
        return (vocabulary, value) in self.terms or self.has(f"term.{vocabulary}.{value}")

    def _best(self, values: Sequence[str], vocabularies: Iterable[str]) -> str:
        """The first of those that know the most of the values."""
        return max(vocabularies, key=lambda each: sum(self._knows(each, v) for v in values))

    def _called(self, values: Sequence[str], vocabularies: Sequence[str]) -> list[str]:
        return [self.term(self._best([value], vocabularies), value) for value in values]

    def called(self, value: str) -> str:
        """A keyword or an id of whatever kind."""
        return self._called([value], (*_NAMED, *every_vocabulary()))[0]

    def value(self, field: str, held: Any, format_spec: str = "") -> str:
        if isinstance(held, dict) and field == "text":
            return self.own(held)
        if isinstance(held, dict):
            comma = self.say("phrase.comma")
            pairs = (
                f"{self._key(field, k)} {self.value(k, v)}" for k, v in self.told(held).items()
            )
            return f"({comma.join(pairs)})"
        if isinstance(held, list | tuple):
            return self.format_field([self.value(field, each) for each in held], "")
        if not isinstance(held, str):
            return self.format_field(held, "")
        if field == "waive":
            return self.format_field(held, "rule")
        if field == "deadline" and (moment := times.moment(held)):
            return self.time(moment)
        if not is_written(field) and self._knows(field, held):
            return self.term(field, held)
        if not is_written(field):
            return self.called(held)
        return self._called([held], (*vocabularies_of(field), *_UNMARKED.get(field, ()), ""))[0]

    def _key(self, field: str, key: str) -> str:
        """Of a record or a table that the field holds."""
        if key == "id":
            return self.term("field", key)
        first = vocabularies_of(field) if is_written(field) else ("situation",)
        return self._called([key], (*first, WHO, *_LABELS, *every_vocabulary()))[0]

    def told(self, record: Json) -> Json:
        is_named = "name" in record or "title" in record
        return {key: held for key, held in record.items() if key != "id" or not is_named}

    def time(self, moment: datetime) -> str:
        return super().time(moment.astimezone(self.time_zone))

    def rule(self, rule: str, value: Any = None) -> str:
        """By its name if it has one, or else by its sentence."""
        section, _, key = rule.partition(".")
        if section in TABLES:
            entries = getattr(self.rules, section, {})
            entry = entries.get(key) or entries.get(key.partition(".")[0])  # or a part of it
            return self.own((value or {}).get("name") or (entry and entry.name) or key)
        if value is None and self.rules:
            value = self.rules.parameter(rule)
        sentence = stated(rule, value, self) or f"{self.term('section', section)} · {key}"
        return self.headed(rule, sentence).rstrip(".。")

    def headed(self, rule: str, sentence: str) -> str:
        """The sentence of a skill does not say which skill it is of."""
        section, _, key = rule.partition(".")
        vocabulary = section.removesuffix("s")
        name = self.term(vocabulary, key) if vocabulary in _HEADED else ""
        return sentence if name.lower() in sentence.lower() else f"{name}: {sentence}"

    def format_field(self, value: Any, format_spec: str) -> str:
        if format_spec == "entries":
            return self.format_field([f"#{seq}" for seq in value], "")
        if format_spec == "rule" and isinstance(value, str):
            return self.say("phrase.quoted", text=self.rule(value))
        return super().format_field(value, format_spec)
