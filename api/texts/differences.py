"""What a difference lists besides balances, as rows and lines for people."""

from collections.abc import Iterator
from functools import cache

from msgspec import convert

from domain.input.patches import narrowed
from domain.rules import house
from domain.rules.changes import RuleChange
from domain.values import Json
from domain.wording import Words
from projections.engine.cast import role_of
from projections.games import GAMES
from replays.corrections.answers import DifferenceView, FieldChange

_LONGEST = 300  # of a value: a whole battle's evidence says nothing at a glance


def _pair(change: RuleChange | FieldChange, words: Words, spec: str = "") -> list[str]:
    field = change.rule.rpartition(".")[2] if isinstance(change, RuleChange) else change.field
    texts = (
        words.value(field, side, spec if _is_text(side) else "")
        for side in narrowed(change.before, change.after)
    )
    return [text if len(text) <= _LONGEST else text[:_LONGEST] + "…" for text in texts]


def _is_text(value: object) -> bool:
    return isinstance(value, str) or (isinstance(value, list) and all(map(_is_text, value)))


def _rule_pair(change: RuleChange, words: Words) -> list[str]:
    """A house entry is shown by its sentence: its fields are for programs."""
    if change.rule.partition(".")[0] not in house.TABLES:
        return _pair(change, words)
    before, after = (_entry(side, change.rule, words) for side in (change.before, change.after))
    after = words.say("house.reworked") if before == after else after
    return _pair(RuleChange(change.rule, before, after), words)


def _entry(entry: Json | None, rule: str, words: Words) -> str | None:
    if entry is None:
        return None
    table, _, key = rule.partition(".")
    text = house.sentence(key, convert(entry, house.KINDS[table]), words)
    return words.say("house.off", text=text) if entry.get("off") else text


def rule_title(change: RuleChange, words: Words) -> str:
    """A house entry goes by its name."""
    value = change.before if change.after is None else change.after
    name = value.get("name") if isinstance(value, dict) else None
    return words.own(name) if name else words.rule(change.rule, value)


def rule_line(change: RuleChange, words: Words) -> str:
    return "{}: {} → {}".format(rule_title(change, words), *_rule_pair(change, words))


def other_rows(difference: DifferenceView, words: Words) -> Iterator[list[str]]:
    """Of what it is, which field, before and after."""
    for rule in difference.rules:
        yield [words.say("heading.rule"), rule_title(rule, words), *_rule_pair(rule, words)]
    for change in (*difference.fields, *difference.sheets, *difference.situation):
        if change.seq is not None:
            whose = f"#{change.seq}"
        elif change.thing == "region":
            whose = words.where(change.held("id"))
        else:
            whose = words.who(change.character or change.held("id") or "")
        shown = _pair(change, words, _named_by(change.field))
        yield [whose, words.term("field", change.field), *shown]


@cache
def _named_by(field: str) -> str:
    """How to show a field that holds ids: by the names of regions, or of the cast."""
    kinds = (kind for game in GAMES.values() for kind in game.procedures)
    roles = {role for kind in kinds if (role := role_of(kind, field))}
    return "" if not roles else "region" if roles == {"region"} else "who"
