"""What a line says of a Phantasm's build: `등급 : B / 대인 보구, 생명력 피해 8`."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

from domain.input.fields import names_of
from domain.input.posts import CLOSE, DELIMITER, OPEN, Lexicon, has_words, trimmed, unquoted
from domain.values import Json
from projections.grail.posted.words import (
    GLUE,
    any_of,
    as_rank,
    compiled,
    posted,
    ranked,
    terms,
)

BREAK = re.compile(rf"{DELIMITER}|{OPEN}|{CLOSE}|\t|\s[-–—]\s")
_SPACE = re.compile(rf"(?:[-\s:：=·・–—.。&]|\+(?!\d)|{DELIMITER}|{OPEN}|{CLOSE})*+")
_PARTICLE = r"(?:\s*+(?:에|을|를|의|に|を|の|(?:to|of|on|from)\b))?"


class Said(NamedTuple):
    field: str
    value: Any
    text: str


class Scan(NamedTuple):
    said: list[Said]
    rest: list[str]
    starts_well: bool


@cache
def _measured() -> Lexicon:
    """What damage is done to, or what kind of it is meant."""
    mana = [*terms("stat")["mana"], *posted("mp")]
    phantasm = terms("stat")["phantasm"]
    return Lexicon({"hp": posted("hp"), **terms("kind"), "mana": mana, "phantasm": phantasm})


@cache
def _keywords() -> Lexicon:
    return Lexicon(
        {f"scale {key}": words for key, words in terms("scale").items()}
        | {f"form {key}": words for key, words in terms("form").items()}
        | {f"kind {key}": words for key, words in terms("kind").items()}
        | {"always_on ": posted("always_on"), "needs_weapon ": names_of("needs_weapon")}
        | {"": _idle_words()}
    )


def _idle_words() -> Iterator[str]:
    for field in ("phantasm", "scale", "form", "kind"):
        yield from names_of(field)
    for key in ("phantasm", "type", "damage", "per_card", "released"):
        yield from posted(key)


@cache
def _measures() -> tuple[re.Pattern[str], ...]:
    what, damage = _measured().pattern, any_of(posted("damage"))
    blocks, near = any_of(posted("blocks")), rf"{_PARTICLE}\s*+"
    glue = _PARTICLE + GLUE
    lead = rf"(?:(?P<lead>{blocks}){GLUE})?"
    number = rf"(?P<sign>[-+]?)(?P<number>\d{{1,4}})(?!\d|[.~]\d)(?:\s?{any_of(posted('points'))})?"
    tail = rf"(?(lead)|(?:{near}(?P<tail>{blocks})(?![형型]))?)"
    return tuple(
        map(
            compiled,
            (
                rf"{lead}(?P<what>{what}){glue}(?:(?P<hurt>{damage}){glue})?"
                rf"(?:(?P<mid>{blocks}){GLUE})?{number}(?(hurt)|(?:{near}(?P<late>{damage}))?){tail}",
                rf"{lead}(?:{damage}{GLUE})?{number}{near}(?:{damage}{near})?(?P<what>{what})"
                rf"(?!\s*+(?:{damage})?{GLUE}\d)(?:{near}(?P<hurt>{damage}))?{tail}",
                rf"{lead}(?P<hurt>{damage}){glue}{number}{tail}",
                rf"(?P<amount>{any_of(names_of('amount'))}){GLUE}{number}",
            ),
        )
    )


def _measure(found: re.Match[str]) -> Iterator[Said]:
    parts = found.groupdict()
    what, number = _measured().meaning(parts.get("what") or ""), int(found["number"])
    blocks = found["sign"] == "-" or any(map(parts.get, ("lead", "mid", "tail")))
    if parts.get("amount"):
        yield Said("amount", number, found[0])
    elif what in ("hp", "mana", None):
        pool = what or "hp"
        yield Said(f"{pool}_blocked" if blocks else f"{pool}_damage", number, found[0])
    elif what == "phantasm":
        yield Said("hp_blocked" if blocks else "hp_damage", number, found[0])
    else:
        yield from (Said("kind", what, found[0]), Said("amount", number, found[0]))
        if blocks:
            yield Said("blocks", True, found[0])


@cache
def _others() -> tuple[re.Pattern[str], re.Pattern[str]]:
    return compiled(ranked()), compiled(_keywords().pattern)


def _word_at(text: str, at: int) -> tuple[list[Said], int, bool] | None:
    """What it says, where it ends, and whether it could not be a word of a sentence."""
    if found := next(filter(None, (each.match(text, at) for each in _measures())), None):
        is_damage = any(map(found.groupdict().get, ("hurt", "late", "lead", "mid", "tail")))
        return list(_measure(found)), found.end(), is_damage
    rank, keyword = _others()
    if found := rank.match(text, at):
        labelled = found.start("rank") > at
        return [Said("rank", as_rank(found["rank"]), found[0])], found.end(), labelled
    if found := keyword.match(text, at):
        field, _, value = (_keywords().meaning(found[0]) or "").partition(" ")
        return [Said(field, value or True, found[0])] if field else [], found.end(), False
    return None


def scan(text: str) -> Scan:
    """Phrase by phrase. In one that has an unknown word, `A` or `attack` is taken for prose."""
    said: list[Said] = []
    rest: list[str] = []
    pending: list[Said] = []
    at = start = 0
    starts_well = True
    while True:
        space = _SPACE.match(text, at)
        assert space
        if space.end() == len(text) or (pending and BREAK.search(space[0])):
            said, pending, start = said + pending, [], space.end()
        if (at := space.end()) == len(text):
            return Scan(said, rest, starts_well and bool(said))
        if word := _word_at(text, at):
            found, at, is_sure = word
            pending += found
            if is_sure:
                said, pending, start = said + pending, [], at
        else:
            at = end.start() if (end := BREAK.search(text, at + 1)) else len(text)
            starts_well = starts_well and bool(said)
            rest.append(text[start:at])
            pending, start = [], at


@cache
def _details() -> tuple[Lexicon, re.Pattern[str]]:
    details = Lexicon(
        {f"trait {key}": words for key, words in terms("trait").items()}
        | {f"kind {key}": words for key, words in terms("kind").items()}
        | {f"stat {key}": words for key, words in terms("stat").items() if key != "phantasm"}
        | {f"skill {key}": words for key, words in terms("skill").items()}
        | {"hp ": [*posted("hp"), *names_of("extra_hp")], "always_on ": posted("always_on")}
        | {"": [*posted("damage"), *names_of("rank"), *names_of("stat"), *names_of("trait")]}
    )
    level = rf"{ranked()}|(?P<number>\d{{1,2}})(?!\d)"
    return details, compiled(rf"(?P<word>{details.pattern})|{level}")


def _detailed(text: str) -> tuple[list[tuple[str, Any]], str]:
    """The known words of a trait or an ability, and what is left."""
    details, pattern = _details()
    found: list[tuple[str, Any]] = []
    for each in pattern.finditer(text):
        if each["word"]:
            field, _, value = (details.meaning(each["word"]) or "").partition(" ")
            found += [(field, value)] if field else []
        else:
            found.append(("rank", as_rank(each["rank"]) if each["rank"] else int(each["number"])))
    return found, pattern.sub("", text)


def trait(text: str) -> Json | None:
    """`공격 2 (마술)`, `강화: 근력 1`."""
    found, left = _detailed(text)
    if has_words(left) or not found or found[0][0] != "trait":
        return None
    details = dict(found[1:])
    if len(details) < len(found) - 1 or "rank" not in details or "always_on" in details:
        return None
    built: Json = {"trait": found[0][1]}
    if built["trait"] == "boost":
        raised = next((key for key in ("stat", "skill", "hp") if key in details), None)
        built["boost"] = raised or details.pop("trait", "attack")
        details.pop("hp", None)
    return None if details.keys() & {"trait", "hp"} else built | details


def ability(text: str) -> Json | None:
    """`투명화 C (상시)`, `근력 강화 2`."""
    found, _ = _detailed(text)
    levels = [each for each in _details()[1].finditer(text) if not each["word"]]
    if len(levels) != 1 or has_words(_detailed(text[levels[0].end() :])[1]):
        return None
    built: Json = {"rank": dict(found)["rank"]}
    name = unquoted(text[: levels[0].start()])
    if "always_on" in dict(found):
        built["always_on"] = True
    in_name, left = _detailed(name)
    if not has_words(left):  # it is one of those that the ledger plays
        meant = dict(in_name)
        built |= {"stat": meant["stat"]} if "stat" in meant else {}
        built |= {"extra_hp": True} if "hp" in meant else {}
    return built | ({"name": name} if name else {})


def unit(text: str) -> Json | None:
    """`생명력 피해 2, 생명력 1`, in unit points."""
    built: Json = {}
    for phrase in filter(None, map(trimmed, re.split(DELIMITER, text))):
        found = _measures()[0].fullmatch(phrase) or _measures()[1].fullmatch(phrase)
        what = _measured().meaning(found["what"]) if found else None
        if found is None or what not in ("hp", "mana"):
            return None
        hurts = what == "mana" or found["hurt"] or found.groupdict().get("late")
        built[f"{what}_damage" if hurts else "hp"] = int(found["number"])
    return built or None
