"""What a difference lists besides balances, as rows and lines for people."""

from collections.abc import Iterator

from domain.input.patches import narrowed
from domain.rules.changes import RuleChange
from domain.rules.house import TABLES
from domain.wording import Words
from replays.corrections.answers import DifferenceView, FieldChange

_LONGEST = 300  # of a value: a whole battle's evidence says nothing at a glance


def _pair(change: RuleChange | FieldChange, words: Words) -> list[str]:
    texts = (words.format_field(side, "") for side in narrowed(change.before, change.after))
    return [text if len(text) <= _LONGEST else text[:_LONGEST] + "…" for text in texts]


def _rule_pair(change: RuleChange, words: Words) -> list[str]:
    """A house entry that comes, goes or is reworded is shown by its sentence."""
    sides = (change.before, change.after)
    texts = [side.get("text") if isinstance(side, dict) else None for side in sides]
    if change.rule.partition(".")[0] not in TABLES or texts[0] == texts[1]:
        return _pair(change, words)
    worded = (words.own(text) if text else side for text, side in zip(texts, sides, strict=True))
    return _pair(RuleChange(change.rule, *worded), words)


def rule_line(change: RuleChange, words: Words) -> str:
    return "{}: {} → {}".format(change.rule, *_rule_pair(change, words))


def other_rows(difference: DifferenceView, words: Words) -> Iterator[list[str]]:
    """Of what it is, which field, before and after."""
    for rule in difference.rules:
        yield [words.say("heading.rule"), rule.rule, *_rule_pair(rule, words)]
    for change in (*difference.fields, *difference.sheets, *difference.situation):
        if change.seq is not None:
            whose = f"#{change.seq}"
        else:
            whose = words.who(change.character or change.held("id") or "")
        yield [whose, words.term("field", change.field), *_pair(change, words)]
