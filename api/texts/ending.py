"""A campaign's ending: everyone unmasked, and the story day by day."""

from collections.abc import Iterator
from itertools import groupby

from api.texts.markup import Bullet, Heading, Line
from api.texts.narration import Narrator
from projections.engine.outcome import Outcome
from projections.views import viewers
from projections.views.viewers import Viewer

_ALL_SEEING = Viewer(revealed=True)


def lines(narrator: Narrator) -> Iterator[Line]:
    """It holds every secret, but none of the GM's notes."""
    known, words = narrator.known, narrator.words
    outcomes = [outcome for outcome in known.outcomes() if not outcome.skipped]
    for chapter in known.game.ending(known.state, outcomes, words):
        yield Heading(chapter.title, 2)
        yield from map(Bullet, chapter.entries)
    if days := list(_day_by_day(narrator, outcomes)):
        yield Heading(words.say("ending.day_by_day"), 2)
        yield from days


def _day_by_day(narrator: Narrator, outcomes: list[Outcome]) -> Iterator[Line]:
    for scene, played in groupby(outcomes, key=lambda outcome: outcome.scene):
        if scene:
            told = [text for outcome in played if (text := _recalled(narrator, outcome))]
            yield Heading(narrator.title(scene), 3)
            yield from map(Bullet, told or [narrator.words.say("ending.quiet")])


def _recalled(narrator: Narrator, outcome: Outcome) -> str:
    milestones, words = narrator.game.milestones, narrator.words
    kinds = {outcome.action.type, *(notice.code for notice in outcome.notices)}
    event = None if milestones.isdisjoint(kinds) else viewers.event(outcome, _ALL_SEEING, words)
    told = (event and narrator.in_short(event), outcome.action.public_note)
    return narrator.sentences([text for text in told if isinstance(text, str) and text])
