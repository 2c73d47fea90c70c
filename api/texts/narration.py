"""An event in words. It is told from its document, so it can say no more than its viewer sees."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime, tzinfo
from functools import cached_property

from msgspec.structs import asdict

from api.texts import changes, differences, labels, markup, records
from api.texts.markup import Bullet, Heading, Line, Paragraph
from domain.refusals import Refusal
from domain.values import Json
from domain.wording import Words
from projections.engine import telling
from projections.engine.answers import SceneView
from projections.engine.telling import Telling
from projections.views.answers import EventView, NoticeView, TableEvent
from replays.journal.replay import Replay


class Narrator:
    """Tells a campaign as far as it is known, in one language and in the campaign's time zone."""

    def __init__(self, known: Replay, words: Words, zone: tzinfo | None = None) -> None:
        self.known, self.game, self.words = known, known.game, known.speaking(words)
        self._zone = zone

    @cached_property
    def calendar(self) -> list[SceneView]:
        scenes = range(1, self.known.state.scene + 1)
        return self.game.calendar([self.known.scene_start(number).action for number in scenes])

    def title(self, scene: int) -> str:
        held = 0 < scene <= len(self.calendar)
        return labels.scene_title(self.calendar[scene - 1] if held else None, self.words)

    def local(self, moment: datetime) -> datetime:
        return moment.astimezone(self._zone) if self._zone else moment

    def due(self, scene: int, deadline: datetime) -> str:
        return self.words.say("report.due", scene=scene, deadline=self.local(deadline))

    def reminder(self, scene: int, deadline: datetime, missing: Sequence[str]) -> str:
        awaited = [self.words.say("report.awaited", missing=missing)] if missing else []
        return self.sentences([self.due(scene, deadline), *awaited])

    def text(self, event: EventView) -> str:
        """For a feed. The deadline is the one that the scene started with."""
        lines, action = [*self.opening(event), *self.lines(event)], event.action or {}
        if event.scene and (deadline := action.get("deadline")):
            lines.append(Paragraph(self.due(event.scene, datetime.fromisoformat(deadline))))
        return "".join(markup.split(lines, "text"))

    def of_table(self, event: TableEvent) -> str:
        deadline = self.local(event.deadline) if isinstance(event.deadline, datetime) else None
        if event.type == "deadline_near" and event.scene and deadline:
            return self.reminder(event.scene, deadline, event.missing or ())
        is_lifted = event.type == "deadline_moved" and deadline is None
        key: str = "deadline_lifted" if is_lifted else event.type
        key = f"closed_by_{event.closed_by}" if event.closed_by else key
        return self.words.say(f"table.{key}", **asdict(event) | {"deadline": deadline})

    def opening(self, event: EventView) -> Iterator[Line]:
        """What comes first where an event stands by itself."""
        if event.corrected:
            yield Paragraph(self.words.say("report.history_changed"))
        if event.scene and (event.action or {}).get("type") == "start_scene":
            yield Heading(self.title(event.scene), 2)

    def lines(self, event: EventView) -> Iterator[Line]:
        action, rules, words = event.action or {}, self.known.rules, self.words
        told = self.tell(action, event.notices) if action else Telling()
        moved = [] if self._is_sheet(action) else list(changes.moves(event.postings, rules, words))
        if told.sentences:
            yield Paragraph(self.sentences(told.sentences))
            yield from map(Bullet, told.details)
        elif moved and action.get("type") in (None, "start_scene"):
            yield Paragraph(words.say("report.between_scenes" if action else "report.unseen_cause"))
        if note := event.public_note or action.get("public_note"):
            yield Paragraph(note)
        yield from (Bullet(differences.rule_line(rule, words)) for rule in event.rules or ())
        # With nothing of its own above it, a notice would seem to belong to the event before.
        kind = Bullet if told.sentences or moved or note else Paragraph
        yield from map(kind, _heard(event.notices, told.covers))
        yield from map(Bullet, moved)
        if self.game.action_types.get(action.get("type", "")) in self.game.declarable:
            yield from map(Bullet, changes.standstills(event.postings, rules, words))

    def sentences(self, said: Sequence[str]) -> str:
        return self.words.say("phrase.space").join(said)

    def as_written(self, action: Json) -> str:
        """Field by field, for checking. A refusal's fields are for no one's eyes."""
        if action["type"] == "refuse_order":
            return self.in_a_line(action, [])
        return records.told(action, self.game, self.words)

    def in_a_line(self, action: Json, notices: list[NoticeView]) -> str:
        return self.sentences(self.tell(action, notices).sentences)

    def in_short(self, event: EventView) -> str:
        """Only what the ending recalls of it."""
        action, milestones = event.action or {}, self.game.milestones
        notices = [notice for notice in event.notices if notice.code in milestones]
        told = self.tell(action, event.notices) if action.get("type") in milestones else Telling()
        return self.sentences(told.sentences + _heard(notices, told.covers))

    def tell(self, action: Json, notices: list[NoticeView]) -> Telling:
        if action["type"] == "refuse_order":
            return Telling(list(self._refusal(action)))
        if telling.can_tell(action):
            heard = {notice.code: notice.as_json() for notice in reversed(notices)}
            return self.game.tell(action, heard, self.words)
        return Telling([records.told(action, self.game, self.words)])

    def _is_sheet(self, action: Json) -> bool:
        return self.game.action_types.get(action.get("type", "")) in self.game.sheets

    def _refusal(self, action: Json) -> Iterator[str]:
        words, order = self.words, action.get("order", {})
        title = labels.order_title(order, words) if "type" in order else ""
        key = "report.order_refused" if title else "report.orders_refused"
        yield words.say(key, character=action["character"], order=title)
        for cause in action.get("causes", ()):
            with suppress(
                LookupError, TypeError, ValueError, AttributeError
            ):  # anyone may write one
                yield words.refusal(Refusal(cause["code"], cause.get("params", {})))
        if text := action.get("text"):
            yield words.say("report.gm_says", text=text)
        elif not action.get("causes"):
            yield words.say("report.hidden_cause")


def _heard(notices: list[NoticeView], covered: set[str]) -> list[str]:
    """What befalls a pair has a notice for each of the two, and is said once."""
    said: dict[object, str] = {}
    for notice in (notice for notice in notices if notice.code not in covered):
        partner = notice.held("partner")
        pair = (notice.code, frozenset((notice.character, partner)))
        said.setdefault(pair if partner else notice.message, notice.message)
    return list(said.values())
