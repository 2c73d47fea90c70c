"""The GM's journal in sentences: each entry as it stands, with its fields for checking."""

from collections.abc import Iterator
from typing import Any

from msgspec import Struct, to_builtins
from msgspec.structs import replace

from api.texts import labels, records
from api.texts.markup import Bullet
from api.texts.narration import Narrator
from domain.input.spelling import bare
from domain.values import Json
from domain.wording import Words
from projections.views.answers import EventView
from replays.journal.journal import Journal
from replays.journal.replay import Replay

_FOR_PROGRAMS = ("id", "ref", "causes")
_SAID_ALREADY = ("reason", "note", "target", "after", "action")  # of a correction


class Reading(Struct, kw_only=True):
    """All that the journal says of one entry."""

    sentence: str
    details: list[str] = []
    effects: list[str] = []
    remarks: list[str] = []  # the GM's own words: a reason, a note
    public_note: str | None = None
    fields: list[str] = []
    original: list[str] = []  # the fields that an amendment replaced
    about: int | None = None  # the entry that it corrects
    is_published: bool = True


class JournalReader:
    def __init__(self, journal: Journal, present: Replay, words: Words) -> None:
        self._journal, self._game = journal, present.game
        self.narrator = Narrator(present, words)
        self.words = self.narrator.words = _with_voided(self.narrator.words, journal, present)

    def read(self, event: EventView) -> Reading:
        written = event.action or {}
        brought = written["action"] if written["type"] == "insert" else written
        action = event.amended_action or brought
        is_correction = event.history_changed and action is written
        reading = self._correction(event, action) if is_correction else self._play(event, action)
        if written["type"] == "insert":
            reading.about = self._seq(written["after"])
            reading.details.insert(0, self.words.say("journal.inserted", seq=reading.about))
        if event.amended_action:
            reading.original = self._fields(brought)
        lines = self.narrator.lines(replace(event, action=None if is_correction else action))
        bullets = [line.text for line in lines if isinstance(line, Bullet)]
        reading.effects = [line for line in bullets if line not in reading.details]
        remarks = (each.get(key) for each in (written, action) for key in ("reason", "note"))
        reading.remarks = list(dict.fromkeys(filter(None, remarks)))
        reading.public_note = action.get("public_note") or written.get("public_note")
        reading.is_published = (event.seq or 0) <= self._journal.publications[-1]
        return reading

    def _play(self, event: EventView, action: Json) -> Reading:
        sentence = self._sentence(action, event)
        return Reading(sentence=sentence, fields=self._fields(action))

    def _correction(self, event: EventView, action: Json) -> Reading:
        own = {key: held for key, held in action.items() if key not in _SAID_ALREADY}
        reading = Reading(sentence=self._sentence(action, event), fields=self._fields(own))
        if "target" not in action:
            return reading
        reading.about = target = self._seq(action["target"])
        before = self._version(target, (event.seq or 0) - 1)
        reading.details = [self._sentence(before)]
        if action["type"] == "amend":
            reading.details += self._changed(before, action["action"])
        return reading

    def _sentence(self, action: Json, event: EventView | None = None) -> str:
        kind, words = action["type"], self.words
        if kind == "start_scene" and event and event.scene:
            return words.say("journal.scene_began", title=self.narrator.title(event.scene))
        if words.has(f"journal.told.{kind}"):
            seq = self._seq(action["target"]) if "target" in action else None
            return words.say(f"journal.told.{kind}", **action, seq=seq)
        return self.narrator.in_a_line(action, event.notices if event else [])

    def _seq(self, target: int | str) -> int:
        return target if isinstance(target, int) else self._journal.refs[target]

    def _version(self, seq: int, as_of: int) -> Json:
        standing = self._journal.history(as_of).version(seq)
        return dict(to_builtins(standing or self._journal.records[seq].action))

    def _changed(self, before: Json, after: Json) -> Iterator[str]:
        for key in before | after:
            old, new = (self._value(each, key) for each in (before, after))
            if old != new:
                yield f"{self.words.term('field', key)}: {old} → {new}"

    def _value(self, action: Json, key: str) -> str:
        if key == "actor":
            return self.words.who(action.get(key, ""))
        lines = self._fields({k: action[k] for k in ("type", key) if k in action})
        values = (line.partition(": ")[2] for line in lines)
        return " / ".join(values) or self.words.say("phrase.none")

    def _fields(self, action: Json) -> list[str]:
        if action["type"] == "create_campaign":
            return []
        shown = _without_ids(action)
        if action["type"] == "adjust" and "subject" in action:
            account, subject = action["account"], action["subject"]
            shown["subject"] = labels.subject_name(account, subject, self.words)
        return list(records.fields(shown, self._game, self.words))

    def mentions(self, event: EventView, wanted: str) -> bool:
        """Whether each word is in what the journal says of it, or in what a program wrote."""
        reading, conflict = self.read(event), event.conflict
        corrections = filter(None, (event.amended_by, event.voided_by))
        said = [
            *_texts(to_builtins(reading)),
            *_texts([event.action, event.amended_action, event.warnings]),
            *(correction.reason for correction in corrections),
            conflict.message if conflict else "",
            labels.action_title(event.action or {}, self.words),
            self.words.term("author", event.by or ""),
        ]
        text = bare("\0".join(said))
        return all(bare(word) in text for word in wanted.split())


def _with_voided(words: Words, journal: Journal, present: Replay) -> Words:
    """Whoever was added and then voided is in no state, and still has a name."""
    added = (journal.records[seq].action for seq in present.marks.voided)
    names = {a.id: a.name for a in added if getattr(a, "id", None) and getattr(a, "name", None)}
    regions = {("region", key): name for key, name in names.items()}
    return words.knowing({**names, **words.names}, {**regions, **words.terms})


def _without_ids(data: Any) -> Any:
    if isinstance(data, dict):
        # A number under such a key is a table's row, which may be any character's.
        kept = (k for k, held in data.items() if k not in _FOR_PROGRAMS or isinstance(held, int))
        return {key: _without_ids(data[key]) for key in kept}
    return [_without_ids(each) for each in data] if isinstance(data, list | tuple) else data


def _texts(data: object) -> Iterator[str]:
    if isinstance(data, str):
        yield data
    elif isinstance(data, dict):
        for key, held in data.items():
            yield from _texts(held) if key not in ("evidence", "rules") else ()
    elif isinstance(data, list | tuple):
        for each in data:
            yield from _texts(each)
