"""A scene's public post and private messages, and the chronicle, ready to paste."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Annotated

from msgspec import Meta
from msgspec.structs import replace

from api.texts import labels, markup, narration
from api.texts.markup import Format, Heading, Line, Paragraph
from domain.actions import StartScene
from domain.answers import Answer
from domain.corrections import Correction
from domain.values import Value
from domain.wording import Words
from projections.engine.cast import mentions
from projections.engine.fold import Outcome
from projections.views import viewers
from projections.views.viewers import Viewer
from replays.journal.journal import Journal
from replays.journal.replay import Replay
from replays.queries.publications import EVERYONE, rewritten

Reader = tuple[str, Sequence[str]]
"""A name, and the characters whose messages go to it."""

MIN_LENGTH = 100


class Layout(Value, frozen=True):
    """The text comes in parts of at most `max_length` characters."""

    format: Format = "text"
    max_length: Annotated[int, Meta(ge=MIN_LENGTH, le=10_000_000)] | None = None

    def parts(self, blocks: Iterable[Line]) -> list[str]:
        return markup.split(list(blocks), self.format, self.max_length)


class Message(Answer):
    """What one reader is told of a scene, beyond the public post."""

    name: str
    characters: Sequence[str]
    parts: list[str]


class Report(Answer):
    """A scene's public post and private messages."""

    scene: int
    format: str
    public: list[str]
    private: list[Message]
    unpublished: bool | None = None


class Chronicle(Answer):
    """The story so far."""

    format: str
    parts: list[str]


def unplayed(replay: Replay, readers: Sequence[Reader]) -> list[Reader]:
    """Each character that has no reader, as a reader of its own."""
    played = {character for _, characters in readers for character in characters}
    return [(h.name, [key]) for key, h in replay.state.characters.items() if key not in played]


def _lines(outcome: Outcome, viewer: Viewer, replay: Replay, words: Words) -> list[Line]:
    if (event := viewers.event(outcome, viewer, words)) is None:
        return []
    if not isinstance(outcome.action, StartScene):
        return list(narration.blocks(event, replay.game, words))
    start, event = event.action or {}, replace(event, action=None)
    deadline = (
        [Paragraph(f"{words.term('field', 'deadline')}: {start['deadline']}")]
        if "deadline" in start
        else []
    )
    return [*deadline, *narration.blocks(event, replay.game, words)]


class _Asides:
    """By scene: the public notes of corrections, and the publications that brought any."""

    def __init__(self, journal: Journal, replay: Replay) -> None:
        self._journal, self._by_scene = journal, defaultdict[int, list[str | int]](list)
        scene = 0
        for record in journal.records[1 : replay.seq + 1] if replay.marks.latest else ():
            outcome, written = replay.outcome(record.seq), record.action
            if not isinstance(written, Correction):
                scene = outcome.scene if outcome else scene
            elif written.public_note and not outcome and record.seq not in replay.marks.voided:
                self._by_scene[scene].append(written.public_note)
            if record.seq in journal.correcting:
                self._by_scene[scene].append(record.seq)

    def of(self, scene: int, viewer: Viewer, words: Words) -> list[Line]:
        """Word that the past has changed goes only to those whose past it is."""
        eyes = {EVERYONE, *viewer.characters}
        texts = (
            aside if isinstance(aside, str) else words.say("report.history_changed")
            for aside in self._by_scene.get(scene, ())
            if isinstance(aside, str) or not eyes.isdisjoint(rewritten(self._journal, aside))
        )
        return [*map(Paragraph, dict.fromkeys(texts))]


def _by_character(outcomes: Sequence[Outcome]) -> dict[str, set[int]]:
    """For each character, which of them name it or its partner. Only those can be private to it."""
    found = defaultdict(set)
    for n, outcome in enumerate(outcomes):
        named = {key for key, _ in mentions(outcome.action)}
        for key in named.union(entry.character for entry in outcome.postings + outcome.notices):
            found[key].add(n)
            found[outcome.partners.get(key, key)].add(n)
    return found


def _title(start: Outcome, words: Words) -> str:
    title = words.say("phrase.scene", number=start.scene)
    phase = getattr(start.action, "phase", None)
    return f"{title} · {words.term('phase', phase)}" if phase else title


def scene(
    journal: Journal,
    replay: Replay,
    number: int,
    readers: Sequence[Reader],
    layout: Layout,
    words: Words,
) -> Report:
    """A private message leaves out what the public post says."""
    words = replay.speaking(words)
    title = _title(replay.scene_start(number), words) if number else labels.scene_title(None, words)
    outcomes, asides = replay.scene(number), _Asides(journal, replay)
    concerning = _by_character(outcomes)

    def story(characters: Sequence[str], places: Iterable[int]) -> dict[int, list[Line]]:
        viewer = Viewer(frozenset(characters), replay.state.revealed)
        told = {n: _lines(outcomes[n], viewer, replay, words) for n in places}
        return told | {len(outcomes): asides.of(number, viewer, words)}

    public = story((), range(len(outcomes)))

    def message(name: str, characters: Sequence[str]) -> Iterator[Line]:
        yield Heading(words.say("report.private", title=title, name=name))
        own = story(characters, sorted({n for key in characters for n in concerning.get(key, ())}))
        private = [line for n, lines in own.items() for line in lines if line not in public[n]]
        yield from _or_nothing(private, words)

    post = [
        Heading(title),
        *_or_nothing([line for told in public.values() for line in told], words),
    ]
    private = [Message(name, own, layout.parts(message(name, own))) for name, own in readers]
    return Report(number, layout.format, layout.parts(post), private)


def _or_nothing(lines: list[Line], words: Words) -> list[Line]:
    return lines or [Paragraph(words.say("report.nothing"))]


def chronicle(
    journal: Journal, replay: Replay, viewer: Viewer, layout: Layout, words: Words
) -> Chronicle:
    words = replay.speaking(words)
    asides = _Asides(journal, replay)
    lines: list[Line] = [Heading(journal.created.name)]
    if (viewer.characters or viewer.revealed) and not replay.state.revealed:
        lines.append(Paragraph(words.say("report.has_secrets")))
    for number in range(replay.state.scene + 1):
        outcomes = replay.scene(number)
        lines += [Heading(_title(outcomes[0], words), 2)] if number else []
        lines += [line for outcome in outcomes for line in _lines(outcome, viewer, replay, words)]
        lines += asides.of(number, viewer, words)
    return Chronicle(layout.format, layout.parts(lines))
