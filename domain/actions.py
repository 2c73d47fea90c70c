"""The actions that every game has."""

from datetime import datetime
from typing import Annotated, Any, ClassVar

from msgspec import Meta

from domain.refusals import MalformedError
from domain.values import (
    FEW,
    MAX_LIST,
    Amount,
    CharacterId,
    Id,
    Name,
    Reason,
    RegionId,
    SubjectId,
    Text,
    Value,
    Word,
    Words,
    following,
    vocabulary,
)

Deadline = Annotated[datetime, Meta(tz=True)]
SheetPatch = Annotated[dict[str, Any], Meta(min_length=1), FEW]


class Action(Value, frozen=True, kw_only=True, tag_field="type"):
    """A fact of the campaign. It says what happened, never what that was worth."""

    ref: Id | None = None
    note: Text | None = None
    public_note: Text | None = None
    waive: Words = ()
    declaration: Id | None = None

    by_hand: ClassVar[bool] = False
    """People state its numbers, so only a house rule that names its type may alter them."""

    @property
    def type(self) -> str:
        return str(self.__struct_config__.tag)

    @property
    def actors(self) -> tuple[str, ...]:
        """Who does it, and so may declare it."""
        return (getattr(self, "actor", ""),)

    @property
    def aimed_at(self) -> str | None:
        """Whom house rules know as its `target`."""
        return None


def joined_waivers(one: Words, other: Words) -> Words:
    """For an action that gets its waivers from two requests."""
    if len(joined := tuple(dict.fromkeys(one + other))) > max(MAX_LIST, len(one)):
        limit = {"field": "waive", "length": len(joined), "limit": MAX_LIST}
        raise MalformedError.of("too_long", "/waive", **limit)
    return joined


class CreateCampaign(Value, frozen=True, tag_field="type", tag="create_campaign"):
    """The first entry of a journal, with the whole rule set that the campaign starts under."""

    name: Name
    rules: dict[str, Any]
    auto_publish: bool = False
    time_zone: str | None = None


class StartScene(Action, frozen=True, kw_only=True, tag="start_scene"):
    """Ends the scene before and starts the next. Each game says what else a scene has."""

    deadline: Deadline | None = None


class Adjust(Action, frozen=True, tag="adjust"):
    """The GM changes a balance by hand, within the account's bounds."""

    character: CharacterId
    account: Annotated[Word, vocabulary("account")]
    amount: Amount
    reason: Reason
    subject: Annotated[Id, following("account")] | None = None
    track: Annotated[Word, vocabulary("track"), following("account")] | None = None

    by_hand = True


class Retire(Action, frozen=True, tag="retire"):
    """A character leaves the story. It falls, to nobody's credit, and its contract ends."""

    character: CharacterId
    reason: Reason


class ReviseSheet(Action, frozen=True, tag="revise_sheet"):
    """Changes a sheet from now on, by an RFC 7386 patch. Balances stay, and so does growth."""

    character: CharacterId
    patch: SheetPatch
    reason: Reason

    by_hand = True


class Rename(Action, frozen=True, tag="rename"):
    """Gives a character, an NPC or a region another name, in the past too. Its id stays."""

    name: Name
    character: SubjectId | None = None
    region: RegionId | None = None


class Disclose(Action, frozen=True, tag="disclose"):
    """A private message from the GM."""

    to: Annotated[tuple[CharacterId, ...], Meta(min_length=1), FEW]
    text: Reason
    subject: SubjectId | None = None


class Perform(Action, frozen=True, tag="perform"):
    """One of the table's own activities. Its entry in the rules says which fields it asks for."""

    actor: CharacterId
    activity: Annotated[Word, vocabulary("house_activity")]
    region: RegionId | None = None
    target: SubjectId | None = None
    amount: Amount | None = None

    @property
    def aimed_at(self) -> str | None:
        return self.target


class SetMark(Action, frozen=True, tag="mark"):
    """The GM sets or removes one of the table's own marks by hand."""

    character: CharacterId
    mark: Annotated[Word, vocabulary("mark")]
    region: RegionId | None = None
    remove: bool = False


class Publish(Action, frozen=True, tag="publish"):
    """Lets the players see their part of all that has been recorded so far."""


class EndCampaign(Action, frozen=True, tag="end_campaign"):
    """Ends the last scene and the campaign. `reveal` opens every secret to the players."""

    reveal: bool = False
    winners: Annotated[tuple[SubjectId, ...], FEW] = ()
