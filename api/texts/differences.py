"""What a difference lists besides balances, as rows and lines for people."""

from collections.abc import Iterator

from domain.input.patches import narrowed
from domain.rules.changes import RuleChange
from domain.rules.house import TABLES
from domain.values import Json
from domain.wording import Words
from replays.corrections.answers import DifferenceView, FieldChange

_LONGEST = 300  # of a value: a whole battle's evidence says nothing at a glance


def _pair(change: RuleChange | FieldChange, words: Words) -> list[str]:
    texts = (words.format_field(side, "") for side in narrowed(change.before, change.after))
    return [text if len(text) <= _LONGEST else text[:_LONGEST] + "…" for text in texts]


def _rule_pair(change: RuleChange, words: Words) -> list[str]:
    """A house entry that comes, goes, is switched or is reworded is shown by what it says."""
    if change.rule.partition(".")[0] not in TABLES:
        return _pair(change, words)
    said = [_entry(side, change.rule, words) for side in (change.before, change.after)]
    return _pair(change if said[0] == said[1] else RuleChange(change.rule, *said), words)


def _entry(entry: Json | None, rule: str, words: Words) -> str | None:
    if entry is None:
        return None
    text = words.own(entry.get("text") or entry.get("name") or rule.partition(".")[2])
    return f"[{words.say('console.house.is_off')}] {text}" if entry.get("off") else text


def rule_title(change: RuleChange, words: Words) -> str:
    """Its id, unless it is a house entry with a name."""
    entry = change.after or change.before
    return words.own(entry.get("name") or change.rule) if isinstance(entry, dict) else change.rule


def rule_line(change: RuleChange, words: Words) -> str:
    return "{}: {} → {}".format(rule_title(change, words), *_rule_pair(change, words))


def other_rows(difference: DifferenceView, words: Words) -> Iterator[list[str]]:
    """Of what it is, which field, before and after."""
    for rule in difference.rules:
        yield [words.say("heading.rule"), rule_title(rule, words), *_rule_pair(rule, words)]
    for change in (*difference.fields, *difference.sheets, *difference.situation):
        if change.seq is not None:
            whose = f"#{change.seq}"
        else:
            whose = words.who(change.character or change.held("id") or "")
        yield [whose, words.term("field", change.field), *_pair(change, words)]
