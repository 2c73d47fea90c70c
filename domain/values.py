"""The plain values that actions and rule sets are made of, each with its limit."""

import unicodedata
from typing import Annotated, Any, Literal, Self, get_args

from msgspec import Meta, Struct

MAX_LIST = 100
MAX_COUNT = 1_000
ID_PATTERN = r"^[^/?#\x00-\x1f\x7f-\x9f]+$"

Json = dict[str, Any]


class Value(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True, gc=False):
    """An immutable record that people write. It holds no cycles, so the collector may skip it."""

    def __deepcopy__(self, _: object) -> Self:
        return self


def id_of(role: str) -> Meta:
    """Marks a text as an id, and says what it must name."""
    return Meta(
        min_length=1,
        max_length=100,
        extra={"role": role},
        extra_json_schema={"pattern": ID_PATTERN},
    )


def vocabulary(name: str) -> Meta:
    """Marks a keyword, which people may write with any term of that vocabulary."""
    return Meta(extra={"vocabulary": name})


def shown_as(*vocabularies: str) -> Meta:
    """Marks a text that people choose and see by such a term, and that is read as it is."""
    return Meta(extra={"shown_as": vocabularies})


def following(*fields: str) -> Meta:
    """Marks a field whose choices depend on those fields beside it."""
    return Meta(extra={"follows": fields})


def opening(fields: dict[str, tuple[str, ...]]) -> Meta:
    """Marks a keyword, with the fields beside it that only some of its values have a use for."""
    return Meta(extra={"opens": fields})


def ruled_by(*rules: str) -> Meta:
    """Marks a field with the rules that whoever fills it in should know."""
    return Meta(extra={"ruled_by": rules})


def usually(rule: str) -> Meta:
    """Marks a number that is this rule's value when it is left out."""
    return Meta(extra={"usually": rule})


FEW = Meta(max_length=MAX_LIST)

Id = Annotated[str, id_of("any")]
CharacterId = Annotated[str, id_of("character")]
SubjectId = Annotated[str, id_of("subject")]
RegionId = Annotated[str, id_of("region")]

Word = Annotated[str, Meta(min_length=1, max_length=100)]
Name = Annotated[str, Meta(min_length=1, max_length=200)]
Text = Annotated[str, Meta(max_length=10_000, extra={"prose": True})]
Reason = Annotated[str, Meta(min_length=1, max_length=10_000, extra={"prose": True})]
Words = Annotated[tuple[Word, ...], FEW]
Language = Literal["en", "ko", "ja"]
Wording = Text | dict[Language, Text]
"""What a rule set says in its author's words: one text for all, or one for each language."""

Count = Annotated[int, Meta(ge=0, le=MAX_COUNT)]
Positive = Annotated[int, Meta(ge=1, le=MAX_COUNT)]
Points = Annotated[int, Meta(ge=0, le=1_000_000)]
Maximum = Annotated[int, Meta(ge=1, le=1_000_000)]
Amount = Annotated[int, Meta(ge=-1_000_000, le=1_000_000)]
Seq = Annotated[int, Meta(ge=0, le=1_000_000_000)]


def choices_of(keyword: Any) -> tuple[str, ...]:
    """The values of a Literal that is marked with its vocabulary."""
    return get_args(get_args(keyword)[0])


def as_id(text: str) -> str:
    """The form in which ids are stored and compared."""
    return unicodedata.normalize("NFC", text).strip()


def divide_up(dividend: int, divisor: int) -> int:
    return -(-dividend // divisor)


def pointer_to(*path: str | int) -> str:
    """An RFC 6901 pointer."""
    return "".join("/" + str(part).replace("~", "~0").replace("/", "~1") for part in path)
