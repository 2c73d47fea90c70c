"""A scene's public post and private messages, and the chronicle, ready to paste."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Annotated

from msgspec import Meta

from api.texts import labels, markup, narration
from api.texts.markup import Format, Heading, Line, Paragraph
from domain.actions import StartScene
from domain.corrections import Correction
from domain.values import Json, Value
from domain.wording import Words
from projections import views
from projections.fold import Outcome
from projections.views import Viewer
from replays.journal import Journal
from replays.publications import EVERYONE, Published
from replays.replay import Replay

Reader = tuple[str, Sequence[str]]
"""A name, and the characters whose messages go to it."""

MIN_LENGTH = 100


class Layout(Value, frozen=True):
    """The text comes in parts of at most `max_length` characters."""

    format: Format = "text"
    max_length: Annotated[int, Meta(ge=MIN_LENGTH, le=10_000_000)] | None = None

    def parts(self, blocks: Iterable[Line]) -> list[str]:
        return markup.split(list(blocks), self.format, self.max_length)


def unplayed(replay: Replay, readers: Sequence[Reader]) -> list[Reader]:
    """Each character that has no reader, as a reader of its own."""
    played = {character for _, characters in readers for character in characters}
    return [(h.name, [key]) for key, h in replay.state.characters.items() if key not in played]


def _lines(outcome: Outcome, viewer: Viewer, replay: Replay, words: Words) -> list[Line]:
    if (event := views.event(outcome, viewer, words)) is None:
        return []
    if not isinstance(outcome.action, StartScene):
        return list(narration.blocks(event, replay.game, words))
    start = event.pop("action")
    deadline = (
        [Paragraph(f"{words.term('field', 'deadline')}: {start['deadline']}")]
        if "deadline" in start
        else []
    )
    return [*deadline, *narration.blocks(event, replay.game, words)]


def _asides(
    journal: Journal, published: Published, viewer: Viewer, words: Words
) -> dict[int, list[Line]]:
    """By scene: the public notes of corrections, and word that the reader's past has changed."""
    replay, asides, scene = published.replay, defaultdict(list), 0
    for record in journal.records[1 : replay.seq + 1] if replay.marks.latest else ():
        outcome, written = replay.outcome(record.seq), record.action
        if not isinstance(written, Correction):
            scene = outcome.scene if outcome else scene
        elif written.public_note and not outcome and record.seq not in replay.marks.voided:
            asides[scene].append(written.public_note)
        if not published.rewritten.get(record.seq, frozenset()).isdisjoint(
            {EVERYONE, *viewer.characters}
        ):
            asides[scene].append(words.say("report.history_changed"))
    return {number: [*map(Paragraph, dict.fromkeys(texts))] for number, texts in asides.items()}


def _title(start: Outcome, words: Words) -> str:
    title = words.say("phrase.scene", number=start.scene)
    phase = getattr(start.action, "phase", None)
    return f"{title} · {words.term('phase', phase)}" if phase else title


def scene(
    journal: Journal,
    published: Published,
    number: int,
    readers: Sequence[Reader],
    layout: Layout,
    words: Words,
) -> Json:
    """A private message leaves out what the public post says."""
    replay = published.replay
    words = replay.speaking(words)
    title = _title(replay.scene_start(number), words) if number else labels.scene_title(None, words)

    def story(characters: Sequence[str]) -> list[list[Line]]:
        viewer = Viewer(frozenset(characters), replay.state.revealed)
        asides = _asides(journal, published, viewer, words).get(number, [])
        return [
            *(_lines(outcome, viewer, replay, words) for outcome in replay.scene(number)),
            asides,
        ]

    public = story(())

    def message(name: str, characters: Sequence[str]) -> Iterator[Line]:
        yield Heading(words.say("report.private", title=title, name=name))
        both = zip(story(characters), public, strict=True)
        yield from _or_nothing(
            [line for own, told in both for line in own if line not in told], words
        )

    post = [Heading(title), *_or_nothing([line for told in public for line in told], words)]
    return {
        "scene": number,
        "format": layout.format,
        "public": layout.parts(post),
        "private": [
            {
                "name": name,
                "characters": characters,
                "parts": layout.parts(message(name, characters)),
            }
            for name, characters in readers
        ],
    }


def _or_nothing(lines: list[Line], words: Words) -> list[Line]:
    return lines or [Paragraph(words.say("report.nothing"))]


def chronicle(
    journal: Journal, published: Published, viewer: Viewer, layout: Layout, words: Words
) -> Json:
    replay = published.replay
    words = replay.speaking(words)
    asides = _asides(journal, published, viewer, words)
    lines: list[Line] = [Heading(journal.created.name)]
    if (viewer.characters or viewer.revealed) and not replay.state.revealed:
        lines.append(Paragraph(words.say("report.has_secrets")))
    for number in range(replay.state.scene + 1):
        outcomes = replay.scene(number)
        lines += [Heading(_title(outcomes[0], words), 2)] if number else []
        lines += [line for outcome in outcomes for line in _lines(outcome, viewer, replay, words)]
        lines += asides.get(number, [])
    return {"format": layout.format, "parts": layout.parts(lines)}
