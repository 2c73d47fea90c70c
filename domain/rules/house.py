"""House rules that are mechanics, as a GM writes them. `docs/house-rules.md` is their manual."""

from typing import Annotated, Literal, TypeVar

from msgspec import Meta, field
from msgspec.structs import force_setattr

from domain.values import ID_PATTERN, Amount, Points, Positive, Value, Word, Wording, vocabulary
from domain.wording import Words

T = TypeVar("T")

TABLES = ("accounts", "marks", "activities", "house", "tables")
VOCABULARIES = {
    "accounts": "account",
    "marks": "mark",
    "activities": "house_activity",
    "tables": "chance_table",
}
ANYONE = "anyone"
MAX_ENTRIES, MAX_EFFECTS, MAX_EXPRESSION = 200, 20, 500

# Shorter than other ids, so that `activities.ID` fits into `waive`.
HouseId = Annotated[
    str,
    Meta(
        min_length=1,
        max_length=80,
        extra={"role": "any"},
        extra_json_schema={"pattern": ID_PATTERN},
    ),
]
Entries = Annotated[dict[HouseId, T], Meta(max_length=MAX_ENTRIES)]
Several = Annotated[tuple[T, ...], Meta(max_length=MAX_EFFECTS)]

Expression = Annotated[str, Meta(min_length=1, max_length=MAX_EXPRESSION)]
Number = Expression | Annotated[int, Meta(ge=-(2**63) + 1, le=2**63 - 1)]
Condition = Expression | Several[Expression]

Who = Annotated[Word, vocabulary("role")]
Trigger = Annotated[Word, vocabulary("action")]
AccountName = Annotated[Word, vocabulary("account")]
Person = Annotated[
    Literal["who", "partner", "other", "target", "other.partner", "target.partner"],
    vocabulary("person"),
]
Asked = Annotated[Literal["region", "target", "amount"], vocabulary("field")]
About = Annotated[Literal["opponents", "fighters", "found", "everyone"], vocabulary("about")]
Audience = Annotated[Literal["team", "public", "gm"], vocabulary("audience")]


def listed(one_or_more: T | tuple[T, ...]) -> tuple[T, ...]:
    return one_or_more if isinstance(one_or_more, tuple) else (one_or_more,)


class Effect(Value, frozen=True):
    """One thing that a rule does. Exactly one of its first eight fields says what."""

    post: AccountName | None = None
    pay: AccountName | None = None
    raise_: AccountName | None = field(default=None, name="raise")
    mark: HouseId | None = None
    unmark: HouseId | None = None
    fall: bool = False
    tell: Wording | None = None
    draw: HouseId | None = None
    amount: Number | None = None
    subject: Person | None = None
    track: Annotated[Word, vocabulary("track")] | None = None
    item: Annotated[Word, vocabulary("item")] | None = None
    audience: Audience | None = None
    to: Person = "who"
    when: Condition = ()


class Entry(Value, frozen=True, kw_only=True):
    name: Wording | None = None
    text: Wording | None = None

    def __post_init__(self) -> None:
        """msgspec tells a default by identity, and equal entries must be written alike."""
        if getattr(self, "who", None) == ANYONE:
            force_setattr(self, "who", ANYONE)


class Account(Entry, frozen=True):
    who: Who = ANYONE
    start: Amount = 0
    min: Amount | None = None
    max: Amount | None = None


class Mark(Entry, frozen=True):
    scenes: Positive | None = None
    region: bool = False


class Need(Value, frozen=True):
    when: Condition
    text: Wording | None = None


class Activity(Entry, frozen=True):
    """Unless it says, it is a `main` action in a game that has those."""

    who: Who = ANYONE
    main: bool | None = None
    asks: Several[Asked] = ()
    needs: Several[Need] = ()
    do: Several[Effect] = ()
    off: bool = False


class Change(Value, frozen=True):
    account: AccountName
    to: Number


class Rule(Entry, frozen=True):
    on: Trigger | Annotated[tuple[Trigger, ...], Meta(max_length=50)] = ()
    for_: Literal["everyone"] | None = field(default=None, name="for")
    about: About | None = None
    when: Condition = ()
    do: Several[Effect] | None = None
    change: Change | None = None
    forbid: bool = False
    off: bool = False


class Row(Value, frozen=True):
    weight: Points = 1
    do: Several[Effect] = ()


class Table(Entry, frozen=True):
    rows: Annotated[tuple[Row, ...], Meta(min_length=1, max_length=MAX_ENTRIES)]


KINDS: dict[str, type[Entry]] = dict(
    zip(TABLES, (Account, Mark, Activity, Rule, Table), strict=True)
)


def sentence(key: str, entry: Entry, words: Words) -> str:
    """Its author's, or else a plain one."""
    if text := words.own(entry.text or ""):
        return text
    said = [words.own(entry.name or key)]
    if isinstance(entry, Account):
        numbers = {"start": entry.start, "min": entry.min, "max": entry.max}
        said += (words.say(f"house.{k}", number=n) for k, n in numbers.items() if n is not None)
    elif isinstance(entry, Mark):
        said.append(
            words.say("house.scenes" if entry.scenes else "house.lasting", number=entry.scenes)
        )
        said += [words.say("house.region")] * entry.region
    return f"{said[0]}: {' '.join(said[1:])}" if said[1:] else said[0]
