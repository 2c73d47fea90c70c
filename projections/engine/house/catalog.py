"""All the facts of one game, by the names that expressions use."""

from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import replace
from functools import cache
from typing import Any

from msgspec import inspect as shapes

from domain.actions import Action
from domain.input.reading import shape_of, unwrap
from domain.wording import spellings
from projections.engine.game import AnyGame
from projections.engine.house import facts
from projections.engine.house.cel import Kind
from projections.engine.house.facts import BLANK, PERSONS, Fact, Scope

MOMENTS = ("scene_start", "scene_end")

# The table of a rule set that has all the keywords of a vocabulary.
_LISTED_IN = {"item": "items", "skill": "skills", "mark": "marks", "house_activity": "activities"}
_OF_AN_NPC = {"role": "npc", "npc": True}  # one without a sheet
_PYTHON: dict[Kind, type] = {"integer": int, "boolean": bool, "text": str, "list": tuple}


def triggers(game: AnyGame) -> list[str]:
    return [*MOMENTS, *game.host.events.values(), *game.action_types]


@cache
def of_persons(game: AnyGame) -> dict[str, Fact]:
    """By what follows `who.`, but for the `id`, which even nobody has."""
    plain = [account for account in game.accounts.values() if not account.per]
    return {
        **game.host.of_persons,
        **{a.name: (facts.maximum if a.on_sheet else facts.balance)(a.name) for a in plain},
        **facts.OF_ANY_PERSON,
    }


def facts_for(game: AnyGame, on: Iterable[str], *, of_a_posting: bool = False) -> dict[str, Fact]:
    """Each is read from a scope. A rule that may run in any action has the fields of all."""
    types, named = game.action_types, set(on)
    wanted = named if named and named <= types.keys() else types.keys()
    found = dict(_timeless(game))
    for tag in (tag for tag in types if tag in wanted):
        for name, fact in _fields(game, types[tag]).items():
            found[name] = _either(found[name], fact) if name in found else fact
    return found | facts.OF_A_POSTING if of_a_posting else found


@cache
def _timeless(game: AnyGame) -> dict[str, Fact]:
    found = {}
    for person, whose in PERSONS.items():
        found[f"{person}.id"] = Fact("text", whose, vocabulary="subject")
        found |= {f"{person}.{k}": _bound(k, whose, fact) for k, fact in of_persons(game).items()}
    return found | {
        "scene.number": Fact("integer", lambda scope: scope.book.state.scene),
        **game.host.of_the_scene,
        "action.type": Fact(
            "text", lambda scope: scope.book.action.type, lambda _: game.action_types, "action"
        ),
    }


def _bound(name: str, whose: Callable[[Scope], str], fact: Fact) -> Fact:
    blank, of_holder = BLANK[fact.kind], fact.read

    def read(scope: Scope) -> Any:
        book = scope.book
        if (holder := book.state.characters.get(whose(scope))) is not None:
            return of_holder(book, holder)
        return _OF_AN_NPC.get(name, blank) if whose(scope) in book.state.npcs else blank

    def of_who(scope: Scope) -> Any:  # who is always somebody, and is asked about most
        book = scope.book
        return of_holder(book, book.state.characters[scope.who])

    def count(scope: Scope, key: str) -> Any:
        holder = scope.book.state.characters.get(whose(scope))
        return blank if holder is None else of_holder(scope.book, holder, key)

    if fact.kind == "counts":
        return replace(fact, read=count)
    return replace(fact, read=of_who if whose is PERSONS["who"] else read)


@cache
def _fields(game: AnyGame, kind: type[Action]) -> dict[str, Fact]:
    shape: Any = shape_of(kind)
    decided_later = game.declarable.get(kind, ())
    return {
        f"action.{field.encode_name}": replace(fact, secret=field.name in decided_later)
        for field in shape.fields
        if field.name not in Action.__struct_fields__
        for fact in _field(game, field.name, field.type)
    }


def _field(
    game: AnyGame, name: str, annotated: shapes.Type, *, in_list: bool = False
) -> Iterator[Fact]:
    """None for free text, and for what has parts of its own."""
    shape, marks = unwrap(annotated)
    if isinstance(shape, shapes.UnionType):
        yield from _field(game, name, shape.types[0])
    elif isinstance(shape, shapes.VarTupleType):
        yield from _field(game, name, shape.item_type, in_list=True)
    elif isinstance(shape, shapes.IntType | shapes.BoolType) and not in_list:
        yield _of_action(name, "integer" if isinstance(shape, shapes.IntType) else "boolean")
    elif isinstance(shape, shapes.LiteralType | shapes.StrType):
        vocabulary = marks.get("vocabulary") or marks.get("role", "")
        if vocabulary or "verbatim" in marks or isinstance(shape, shapes.LiteralType):
            fact = _of_action(name, "list" if in_list else "text")
            yield replace(fact, choices=_choices(game, shape, vocabulary), vocabulary=vocabulary)


def _choices(game: AnyGame, shape: Any, vocabulary: str) -> Callable[[Any], Collection[str]] | None:
    if isinstance(shape, shapes.LiteralType):
        return lambda _: [str(value) for value in shape.values]
    if vocabulary == "account":
        return lambda rules: [*game.balances, *rules.accounts]
    if vocabulary == "track":
        return lambda _: list(dict.fromkeys(spellings(vocabulary).values()))
    if table := _LISTED_IN.get(vocabulary):
        return lambda rules: getattr(rules, table)
    return None


def _of_action(name: str, kind: Kind) -> Fact:
    wanted, blank = _PYTHON[kind], BLANK[kind]

    def read(scope: Scope) -> Any:
        value: Any = scope.book.host.field(scope.book.action, name)
        # Another action may have something else under that name.
        of_parts = isinstance(value, tuple) and value and not isinstance(value[0], str)
        return value if type(value) is wanted and not of_parts else blank

    return Fact(kind, read)


def _either(one: Fact, other: Fact) -> Fact:
    """Of two actions' fields with one name. Where their types differ, the first counts."""
    if one.kind != other.kind:
        return one
    first, second = one.choices, other.choices
    both = (lambda rules: [*first(rules), *second(rules)]) if first and second else None
    return replace(one, choices=both, secret=one.secret or other.secret)
