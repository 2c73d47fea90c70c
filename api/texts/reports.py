"""A scene's public post and private messages, and the chronicle, ready to paste."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import datetime
from typing import Annotated

from msgspec import Meta, Struct

from api.texts import battles, ending, markup, standings
from api.texts.markup import Bullet, Format, Heading, Line, Paragraph
from api.texts.narration import Narrator
from domain.actions import Publish, StartScene
from domain.answers import Answer
from domain.corrections import Correction
from domain.values import Value
from domain.wording import Words
from projections.engine.cast import mentions
from projections.engine.outcome import Outcome
from projections.views import viewers
from projections.views.answers import EventView
from projections.views.viewers import Viewer
from replays.journal.journal import Journal
from replays.journal.replay import Replay
from replays.queries.publications import EVERYONE, corrected, is_late_battle
from replays.scenes.battle_logs import recorded_log

Reader = tuple[str, Sequence[str]]
"""A name, and the characters whose messages go to it."""

Deadlines = Callable[[int], datetime | None]

MIN_LENGTH = 100
MaxLength = Annotated[int, Meta(ge=MIN_LENGTH, le=10_000_000)]


class Layout(Value, frozen=True):
    """The text comes in parts of at most `max_length` characters."""

    format: Format = "text"
    max_length: MaxLength | None = None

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
    """A text to post, such as the story so far."""

    format: str
    parts: list[str]


class Passage(Struct, frozen=True):
    """One event of a story. It has a `seq` if it moved a number that its reader could dispute."""

    lines: list[Line]
    type: str | None = None
    seq: int | None = None
    turns: list[Line] = []


def unplayed(replay: Replay, readers: Sequence[Reader]) -> list[Reader]:
    """Each character that has no reader, as a reader of its own."""
    played = {character for _, characters in readers for character in characters}
    return [(h.name, [key]) for key, h in replay.state.characters.items() if key not in played]


class _Asides:
    """By scene: corrections' public notes, the publications that brought any, and late battles."""

    def __init__(self, journal: Journal, replay: Replay) -> None:
        self._journal, self._by_scene = journal, defaultdict[int, list[str | int]](list)
        self.late_battles, scene = defaultdict[int, list[Outcome]](list), 0
        for record in journal.records[1 : replay.seq + 1] if replay.marks.latest else ():
            outcome, written = replay.outcome(record.seq), record.action
            if not isinstance(written, Correction):
                scene = outcome.scene if outcome else scene
            elif written.public_note and not outcome and record.seq not in replay.marks.voided:
                self._by_scene[scene].append(written.public_note)
            elif is_late_battle(written) and outcome and outcome.scene < scene:
                self.late_battles[scene].append(outcome)
            if record.seq in journal.correcting:
                self._by_scene[scene].append(record.seq)

    def of(self, scene: int, viewer: Viewer, words: Words) -> list[Line]:
        """Word that the past has changed goes only to those whose past it is."""
        eyes = {EVERYONE, *viewer.characters}
        texts = (
            aside if isinstance(aside, str) else words.say("report.history_changed")
            for aside in self._by_scene.get(scene, ())
            if isinstance(aside, str) or not eyes.isdisjoint(corrected(self._journal, aside))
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


class Reporter:
    """Writes of a journal as far as it is `known`. `deadline` gives a scene's as it now stands."""

    def __init__(
        self,
        journal: Journal,
        narrator: Narrator,
        layout: Layout,
        deadline: Deadlines | None = None,
        name: str | None = None,
    ) -> None:
        self._name = name or journal.created.name
        self._journal, self._narrator, self._layout = journal, narrator, layout
        self._known, self._words = narrator.known, narrator.words
        self._deadline = deadline or self._written_deadline
        self._asides = _Asides(journal, self._known)

    def _written_deadline(self, scene: int) -> datetime | None:
        start = self._known.scene_start(scene).action
        assert isinstance(start, StartScene)
        return start.deadline

    def _told(self, outcome: Outcome, viewer: Viewer) -> list[Line]:
        event = viewers.event(outcome, viewer, self._words)
        if event is None or (
            outcome.action.type in self._known.game.interim and not event.public_note
        ):
            return []
        return list(self._narrator.lines(event))

    def _closing(self, scene: int) -> list[Line]:
        """The next deadline: that of the scene after, once it has started."""
        state = self._known.state
        if state.ended or not (coming := min(scene + 1, state.scene)):
            return []
        deadline = self._deadline(coming)
        return [Paragraph(self._narrator.due(coming, deadline))] if deadline else []

    def _ending(self) -> list[Line]:
        return list(ending.lines(self._narrator)) if self._known.state.revealed else []

    def scene(self, number: int, readers: Sequence[Reader]) -> Report:
        """A private message leaves out what the public post says."""
        known, words, layout = self._known, self._words, self._layout
        if number:
            known.scene_start(number)
        title, outcomes = self._narrator.title(number), known.scene(number)
        outcomes[:0] = self._asides.late_battles.get(number, ())
        concerning, closing = _by_character(outcomes), self._closing(number)
        then = self._journal.at_scene(number, corrected=True, known=known) if readers else known

        def story(viewer: Viewer, places: Iterable[int]) -> dict[int, list[Line]]:
            told = {n: self._told(outcomes[n], viewer) for n in places}
            for n in (n for n, lines in told.items() if lines and outcomes[n].scene < number):
                told[n].insert(
                    0, Paragraph(words.say("report.late_battle", scene=outcomes[n].scene))
                )
            return told | {len(outcomes): self._asides.of(number, viewer, words)}

        public = story(Viewer(revealed=known.state.revealed), range(len(outcomes)))

        # A reveal opens the public post, and leaves each private message as it was.
        common = story(Viewer(), range(len(outcomes))) if known.state.revealed else public

        def message(name: str, characters: Sequence[str]) -> Iterator[Line]:
            viewer = Viewer(frozenset(characters))
            own = story(viewer, sorted({n for key in characters for n in concerning.get(key, ())}))
            private = [line for n, lines in own.items() for line in _beyond(lines, common[n])]
            yield Heading(words.say("report.private", title=title, name=name))
            yield from _or_nothing(private, words)
            yield from self._turns(outcomes, viewer)
            yield from standings.of_team(then, viewer, words)
            yield from closing

        post = [
            Heading(title),
            *_or_nothing([line for told in public.values() for line in told], words),
            *(self._ending() if number == known.state.scene else ()),
            *closing,
        ]
        private = [Message(name, own, layout.parts(message(name, own))) for name, own in readers]
        return Report(number, layout.format, layout.parts(post), private)

    def message(self, seq: int, event: EventView, viewer: Viewer | None) -> list[Line]:
        """A new scene, or a bare publication, ends as a report does. The GM is no `viewer`."""
        if event.table:
            return [Paragraph(event.text or "")]
        known, kind = self._known, (event.action or {}).get("type")
        lines = [*self._narrator.opening(event), *self._narrator.lines(event)]
        if viewer and (outcome := known.outcome(seq)):
            lines += self._turns([outcome], viewer)
        if viewer and kind == "end_campaign":
            lines += self._ending()
        is_bare = isinstance(self._journal.records[seq].action, Publish) and not event.public_note
        if kind == "start_scene" or (is_bare and viewer and viewer.characters):
            then = known if seq == known.seq else self._journal.corrected(seq, known.seq)
            lines += standings.of_team(then, viewer, self._words) if viewer else ()
            lines += (
                self._closing(known.state.scene) if then.state.scene == known.state.scene else ()
            )
        return lines

    def _turns(self, outcomes: Iterable[Outcome], viewer: Viewer) -> Iterator[Line]:
        """Each played battle that the viewer was in, turn by turn."""
        words = self._words
        for played in (each for each in outcomes if getattr(each.action, "evidence", None)):
            log = recorded_log(self._journal, self._known, played.seq, viewer, words)
            if log and (turns := battles.turn_by_turn(log, words)):
                yield Heading(words.say("tale.title", region=log.region), 2)
                yield from turns

    def passages(self, number: int, viewer: Viewer) -> Iterator[Passage]:
        """A scene as one reader knows it, the public and the private together."""
        for outcome in (*self._asides.late_battles.get(number, ()), *self._known.scene(number)):
            if lines := self._told(outcome, viewer):
                if outcome.scene < number:
                    late = self._words.say("report.late_battle", scene=outcome.scene)
                    lines.insert(0, Paragraph(late))
                seen = viewers.action(outcome, viewer) or {}
                moved = viewers.perceived(outcome, viewer)[0]
                turns = list(self._turns([outcome], viewer))
                yield Passage(lines, seen.get("type"), outcome.seq if moved else None, turns)
        if asides := self._asides.of(number, viewer, self._words):
            yield Passage(asides)

    def chronicle(self, viewer: Viewer) -> Chronicle:
        known, words = self._known, self._words
        lines = self._opening(secret=bool(viewer.characters or viewer.revealed))
        for number in range(known.state.scene + 1):
            lines += [Heading(self._narrator.title(number), 2)] if number else []
            lines += [line for each in known.scene(number) for line in self._told(each, viewer)]
            lines += self._asides.of(number, viewer, words)
            lines += self._turns(known.scene(number), viewer)
        return Chronicle(self._layout.format, self._layout.parts(lines + self._ending()))

    def ending(self) -> Chronicle:
        lines = [*self._opening(secret=True), *ending.lines(self._narrator)]
        return Chronicle(self._layout.format, self._layout.parts(lines))

    def _opening(self, *, secret: bool) -> list[Line]:
        lines: list[Line] = [Heading(self._name)]
        if secret and not self._known.state.revealed:
            lines.append(Paragraph(self._words.say("report.has_secrets")))
        return lines


def _beyond(own: list[Line], public: list[Line]) -> list[Line]:
    """Private details of a public action keep the sentence that they belong to."""
    told = {line.text for line in public}
    private = [line for line in own if line.text not in told]
    is_orphan = private and isinstance(private[0], Bullet) and isinstance(own[0], Paragraph)
    return [own[0], *private] if is_orphan else private


def _or_nothing(lines: list[Line], words: Words) -> list[Line]:
    return lines or [Paragraph(words.say("report.nothing"))]
