"""A scene's public post and private messages, and the chronicle, ready to paste."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Annotated

from msgspec import Meta

from api.texts import labels, markup, narration
from api.texts.markup import Format, Heading, Line, Paragraph
from domain.actions import StartScene
from domain.values import Json, Value
from domain.wording import Words
from projections import views
from projections.fold import Outcome
from projections.views import Viewer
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


def _title(start: Outcome, words: Words) -> str:
    title = words.say("phrase.scene", number=start.scene)
    phase = getattr(start.action, "phase", None)
    return f"{title} · {words.term('phase', phase)}" if phase else title


def scene(
    replay: Replay, number: int, readers: Sequence[Reader], layout: Layout, words: Words
) -> Json:
    """A private message leaves out what the public post says."""
    words = replay.speaking(words)
    title = _title(replay.scene_start(number), words) if number else labels.scene_title(None, words)
    outcomes = [outcome for outcome in replay.outcomes() if outcome.scene == number]
    everyone = Viewer(revealed=replay.state.revealed)
    public = [_lines(outcome, everyone, replay, words) for outcome in outcomes]

    def message(name: str, characters: Sequence[str]) -> Iterator[Line]:
        viewer = Viewer(frozenset(characters), everyone.revealed)
        yield Heading(words.say("report.private", title=title, name=name))
        yield from _or_nothing(
            [
                line
                for outcome, told in zip(outcomes, public, strict=True)
                for line in _lines(outcome, viewer, replay, words)
                if line not in told
            ],
            words,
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


def chronicle(replay: Replay, name: str, viewer: Viewer, layout: Layout, words: Words) -> Json:
    words = replay.speaking(words)
    lines: list[Line] = [Heading(name)]
    if (viewer.characters or viewer.revealed) and not replay.state.revealed:
        lines.append(Paragraph(words.say("report.has_secrets")))
    for outcome in replay.outcomes():
        if isinstance(outcome.action, StartScene) and not outcome.skipped:
            lines.append(Heading(_title(outcome, words), 2))
        lines += _lines(outcome, viewer, replay, words)
    return {"format": layout.format, "parts": layout.parts(lines)}
