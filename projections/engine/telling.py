"""An action in sentences. It is told from its document, so it says no more than its reader saw.

The words have a table `told.<type>` for each action. Each sentence whose key holds is said.
A key is conditions with spaces between: `region` (it has that field), `-region` (it has not),
`method=search`, or `+wrong_guess` (that notice followed, and this sentence takes its place).
`{at}` says where it was, if the action has a region.
"""

from collections.abc import Iterator, Mapping
from functools import cache

from msgspec import Struct

from domain.values import Json
from domain.wording import Words, catalog

_SILENT = ("start_scene", "publish", "mark", "rename")  # a heading or a notice says it all


GROWN = ("stat", "skill", "card", "account")
"""The vocabularies of what an upgrade may be for."""


class Telling(Struct):
    """What is said of one action, and the codes of the notices that need not be said again."""

    sentences: list[str] = []
    details: list[str] = []
    covers: set[str] = set()


class Chapter(Struct, frozen=True):
    """A part of the ending."""

    title: str
    entries: list[str]


@cache
def _clauses(table: str) -> list[tuple[str, list[str]]]:
    prefix = f"told.{table}."
    keys = (key for key in catalog("en") if key.startswith(prefix))
    return [(key, key.removeprefix(prefix).split()) for key in keys]


def can_tell(action: Json) -> bool:
    return action["type"] in _SILENT or bool(_clauses(action["type"]))


def _holds(condition: str, facts: Json, notices: Mapping[str, Json]) -> bool:
    if condition.startswith("-"):
        return not _holds(condition[1:], facts, notices)
    if condition.startswith("+"):
        return condition[1:] in notices
    field, _, value = condition.partition("=")
    return str(facts.get(field)) == value if value else bool(facts.get(field))


def tell(action: Json, notices: Mapping[str, Json], words: Words) -> Telling:
    """`notices` has the first of each code that the reader heard."""
    telling, at = Telling(), words.say("phrase.at", **action) if action.get("region") else ""
    if "patch" in action:
        action = action | {"patch": list(action["patch"])}
    for key, conditions in _clauses(action["type"]):
        if all(_holds(condition, action, notices) for condition in conditions):
            params = action | {"at": at}
            for code in (condition[1:] for condition in conditions if condition.startswith("+")):
                telling.covers.add(code)
                params = notices[code] | params
            telling.sentences.append(words.say(key, **params))
    return telling


def tell_each(action: Json, field: str, words: Words) -> Iterator[str]:
    """For a list of records within an action, by the table `told.<field>`."""
    for record in action.get(field, ()):
        yield from tell(record | {"type": field}, {}, words).sentences
