"""What a difference lists besides balances, as rows and lines for people."""

from collections.abc import Iterator

from domain.input.patches import narrowed
from domain.values import Json
from domain.wording import Words

_LONGEST = 300  # of a value: a whole battle's evidence says nothing at a glance


def _pair(change: Json, words: Words) -> list[str]:
    texts = (words.format_field(side, "") for side in narrowed(change["before"], change["after"]))
    return [text if len(text) <= _LONGEST else text[:_LONGEST] + "…" for text in texts]


def rule_line(change: Json, words: Words) -> str:
    return "{}: {} → {}".format(change["rule"], *_pair(change, words))


def other_rows(difference: Json, words: Words) -> Iterator[list[str]]:
    """Of what it is, which field, before and after."""
    for change in difference["rules"]:
        yield [words.say("heading.rule"), change["rule"], *_pair(change, words)]
    for change in (*difference["fields"], *difference["sheets"], *difference["situation"]):
        if "seq" in change:
            whose = f"#{change['seq']}"
        else:
            whose = words.who(change.get("character") or change["id"] or "")
        yield [whose, words.term("field", change["field"]), *_pair(change, words)]
