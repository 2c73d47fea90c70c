"""A house rule's expression: checked once, and then read from the state as often as needed."""

import re
import unicodedata
from collections.abc import Callable, Collection, Container, Iterator, Mapping, Sequence
from functools import lru_cache, partial, reduce
from operator import or_
from typing import Any

from msgspec import Struct

from domain.refusals import MalformedError
from domain.rules.rule_set import RuleSet
from domain.wording import keyword
from projections.engine.house import cel
from projections.engine.house.cel import CelError, Kind, Node
from projections.engine.house.facts import NO_WAY, PERSONS, RECIPIENTS, Fact, Roads, Scope

FUNCTIONS = ("steps", "size", "contains", "startsWith", "endsWith", "matches", "int", "string")
_SLOW_PATTERN = re.compile(r"\{|\\[pP]")

Reader = Callable[[Scope], Any]


class Reads(Struct, frozen=True):
    """What a rule reads that not every player knows."""

    persons: frozenset[str] = frozenset()  # whose team alone knows it
    secret: bool = False

    def __or__(self, other: "Reads") -> "Reads":
        return Reads(self.persons | other.persons, self.secret or other.secret)

    @classmethod
    def of_naming(cls, person: str) -> "Reads":
        """Who is whose partner is hidden too."""
        owner = "who" if person == "partner" else person.removesuffix(".partner")
        return cls(frozenset({owner} - {person}))

    def hidden(self, scope: Scope, team: Container[str]) -> bool:
        characters = scope.book.state.characters
        for person in self.persons:
            if (key := RECIPIENTS[person](scope)) in characters and key not in team:
                return True
        return self.secret


class Expression(Struct, frozen=True):
    """Its `value` raises CelError where it fails. Its `cost` is in about ten microseconds."""

    value: Reader
    reads: Reads = Reads()
    cost: int = 0


def read(written: str | int, wanted: Kind, facts: Mapping[str, Fact], rules: RuleSet) -> Expression:
    """Raises MalformedError, with no pointer."""
    if isinstance(written, int):
        return Expression(lambda _: written)
    compiled = _compile(unicodedata.normalize("NFC", written), facts)
    nodes = list(compiled.tree.walk())
    for node in nodes:
        _check_language(node, facts)
    for node in nodes:
        _check_names(node, facts, rules)
    if compiled.kind != wanted:
        raise MalformedError.of("expression_gives", wanted=wanted)
    used = {node.name: facts[node.name] for node in nodes if node.kind == "fact"}
    keys = {name: _keys(name, nodes, fact, rules) for name, fact in used.items()}
    readers = [_reader(fact, keys[name]) for name, fact in used.items()]
    if has_steps := any(node.name == "steps" for node in nodes if node.kind == "call"):
        readers.append(lambda scope: scope.book.host.roads(scope.book.state))

    def value(held: tuple[Any, ...]) -> Any:
        given = {
            name: _unpacked(fact, keys[name], each)
            for (name, fact), each in zip(used.items(), held, strict=False)
        }
        return compiled.evaluate(given, partial(_steps, held[-1]) if has_steps else None)

    cost = 1 + (len(nodes) + sum(map(len, keys.values()))) // 20
    return Expression(_of_scope(value, readers), _reads(used), cost)


def all_of(conditions: Sequence[Expression]) -> Expression:
    values = [condition.value for condition in conditions]

    def every(scope: Scope) -> bool:
        for value in values:  # noqa: SIM110 (a generator would double the time)
            if not value(scope):
                return False
        return True

    reads = reduce(or_, (condition.reads for condition in conditions), Reads())
    cost = sum(condition.cost for condition in conditions)
    return Expression(values[0] if len(values) == 1 else every, reads, cost)


# The same few values come again and again, and the library takes twenty times a lookup.
@lru_cache(maxsize=32_768)
def _remembered(value: Callable[[tuple[Any, ...]], Any], *held: Any) -> Any:
    return value(held)


def _of_scope(value: Callable[[tuple[Any, ...]], Any], readers: list[Reader]) -> Reader:
    """Most expressions read a fact or two, and a loop over those would double their time."""
    match readers:
        case [only]:
            return lambda scope: _remembered(value, only(scope))
        case [first, second]:
            return lambda scope: _remembered(value, first(scope), second(scope))
    return lambda scope: _remembered(value, *[read(scope) for read in readers])


def _compile(source: str, facts: Mapping[str, Fact]) -> cel.Compiled:
    try:
        return cel.compiled(source, frozenset((name, fact.kind) for name, fact in facts.items()))
    except CelError as error:
        if error.unknown not in (None, *FUNCTIONS):
            choices = [*facts, *FUNCTIONS, "true", "false"]
            raise MalformedError.of("unknown_fact", value=error.unknown, choices=choices) from None
        # The library calls a function unknown when it gets too few or too many arguments.
        code = "expression_types" if error.is_mistyped or error.unknown else "expression_syntax"
        raise MalformedError.of(code, column=error.column, cause=error.cause) from None


def _check_language(node: Node, facts: Mapping[str, Fact]) -> None:
    if node.kind == "loop":
        raise MalformedError.of("looping_macro")
    if node.kind == "other" or (node.kind == "fact" and node.name not in facts):  # a type's name
        raise MalformedError.of("expression_value")
    if node.kind != "call" or not node.name[0].isalpha():
        return
    if node.name not in FUNCTIONS:
        raise MalformedError.of("unknown_fact", value=node.name, choices=list(FUNCTIONS))
    if node.name == "matches":
        _check_pattern(node.parts[-1])


def _check_pattern(pattern: Node) -> None:
    """The library reads a pattern only when it is used, so it is tried once."""
    if pattern.kind != "value" or _SLOW_PATTERN.search(pattern.name):
        raise MalformedError.of("slow_pattern")
    trial = cel.compiled('"".matches(pattern)', frozenset({("pattern", "text")}))
    try:
        trial.evaluate({"pattern": pattern.name}, None)
    except CelError as error:
        raise MalformedError.of("bad_pattern", cause=error.cause) from None


def _check_names(node: Node, facts: Mapping[str, Fact], rules: RuleSet) -> None:
    """A text that a fact can never be, or have as a key, is a misspelling."""
    for fact, text in _held_against(node):
        known = facts[fact]
        meant = keyword(text, known.vocabulary)
        # Where any text may stand, a term is still stored as its id.
        choices = known.choices(rules) if known.choices else [meant or text]
        if text and text not in choices:
            similar = meant if meant in choices else None
            raise MalformedError.of(
                "unknown_name", fact=fact, value=text, choices=list(choices), nearest=similar
            )


def _held_against(node: Node) -> Iterator[tuple[str, str]]:
    """Each fact that this part compares with a text, or looks a text up in."""
    if node.kind == "field" and node.parts[0].kind == "fact":
        yield node.parts[0].name, node.name
    elif node.kind == "call" and node.name in ("_==_", "_!=_", "@in", "_[_]"):
        for one, other in (node.parts, node.parts[::-1]):
            for value in other.parts if other.kind == "list" else (other,):
                if one.kind == "fact" and value.kind == "value" and isinstance(value.name, str):
                    yield one.name, value.name


def _keys(name: str, nodes: list[Node], fact: Fact, rules: RuleSet) -> tuple[str, ...]:
    """Of `counts`, which have every known id: only those that are named, if that is all it uses."""
    if fact.kind != "counts" or not fact.choices:
        return ()
    named = [text for node in nodes for held, text in _held_against(node) if held == name]
    uses = sum(node.kind == "fact" and node.name == name for node in nodes)
    known: Collection[str] = fact.choices(rules)
    return tuple(key for key in known if key in named or len(named) != uses)


def _reader(fact: Fact, keys: tuple[str, ...]) -> Reader:
    if fact.kind != "counts":
        return fact.read
    read = fact.read
    if len(keys) == 1:
        return lambda scope: (read(scope, keys[0]),)
    return lambda scope: tuple([read(scope, key) for key in keys])


def _unpacked(fact: Fact, keys: tuple[str, ...], held: Any) -> Any:
    if fact.kind == "counts":
        return dict(zip(keys, held, strict=True))
    if fact.kind == "marks":
        return dict(held)
    return list(held) if fact.kind == "list" else held


def _reads(used: Mapping[str, Fact]) -> Reads:
    reads = Reads(secret=any(fact.secret for fact in used.values()))
    for person, _, part in (name.partition(".") for name in used):
        if person in PERSONS:
            reads |= Reads.of_naming(person)
            if part not in ("id", "fallen") and person != "partner":
                reads |= Reads(frozenset({person}))
    return reads


def _steps(roads: Roads, start: str, end: str) -> int:
    return _distances(roads, start).get(end, NO_WAY)


@lru_cache(maxsize=1024)
def _distances(roads: Roads, start: str) -> dict[str, int]:
    neighbors = dict(roads)
    waiting = [start] if start in neighbors else []
    found = dict.fromkeys(waiting, 0)
    for region in waiting:
        for neighbor in neighbors[region] - found.keys():
            found[neighbor] = found[region] + 1
            waiting.append(neighbor)
    return found
