"""A campaign as a GM types it: a name, a rule set and a list of actions."""

from random import Random
from typing import Annotated, Any

from msgspec import Meta

from domain.input import times
from domain.input.reading import read
from domain.refusals import located
from domain.values import Id, Name, Value, Word
from projections.engine.ids import MAX_CAST
from projections.games import resolve_rules
from replays.journal.decoding import read_action
from replays.journal.drafts import Dice, Draft
from replays.journal.entries import Stamp
from replays.journal.journal import Journal
from replays.journal.replay import Progress

MAX_ACTIONS = 200_000


class CampaignFile(Value, frozen=True):
    """A new campaign. `rules` is a shipped rule set's name, or an overlay with `extends`."""

    name: Name
    rules: Name | dict[str, Any]
    auto_publish: bool = False
    time_zone: Word | None = None
    actions: Annotated[tuple[Any, ...], Meta(max_length=MAX_ACTIONS)] = ()
    expect: Annotated[dict[Id, dict[str, Any]], Meta(max_length=MAX_CAST)] = {}


def dice_of(name: str) -> Dice:
    """The same file must give the same draws every time that it is replayed."""
    return lambda seq: Random(f"{name}/{seq}")


def begin(data: object, stamp: Stamp, *, progress: Progress = iter) -> tuple[Journal, list[bytes]]:
    """The journal of a campaign file's content, and its lines. All of it passes, or none."""
    campaign = read(data, CampaignFile)
    with located("/rules"):
        rules = resolve_rules(campaign.rules)
    zone = times.zone_name(campaign.time_zone)
    journal, first = Journal.begin(
        campaign.name, rules, stamp, auto_publish=campaign.auto_publish, time_zone=zone
    )
    draft = Draft(journal, stamp, dice_of(campaign.name))
    with times.local_times(times.zone_of(zone)):
        for index, action in enumerate(progress(campaign.actions)):
            with located(f"/actions/{index}", index):
                draft.add(read_action(action, journal.game))
    draft.commit()
    return journal, [first, *draft.lines]
