"""A sheet in a file or a pasted text: an `add_…` action as data, or a post in a player's words."""

import re
from typing import Any, NamedTuple

from msgspec.structs import replace

from domain.input.fields import fields_named
from domain.input.reading import Loose
from domain.refusals import MalformedError, Refusal
from domain.rules.rule_set import RuleSet
from domain.wording import Words, keyword
from projections.engine.posted import Transcript
from projections.engine.state import State
from projections.games import game_of
from replays.files import source
from replays.files.source import Source
from replays.queries import sheets
from replays.queries.sheets import BillView

MAX_POST = 30_000  # letters
_PAIR = re.compile(
    r"""(?:^|[{,])[ \t"']*+(\w{1,10})["' ]*+[:=][ \t"']*+([\w ]{1,30})""", re.MULTILINE
)


class Written(NamedTuple):
    source: Source
    transcript: Transcript | None = None  # if it is a post


def _is_data(name: str, text: str) -> bool:
    """Data says which action it is, as no post does."""
    if source.ending_of(name) in ("yaml", "yml", "json", "toml") or text.lstrip().startswith('{"'):
        return True
    return any(
        fields_named(key, ("type",)) and (value.startswith("add_") or keyword(value, "action"))
        for key, value in _PAIR.findall(text[:MAX_POST])
    )


def usual_rules(name: str, data: bytes) -> RuleSet:
    is_data = _is_data(name, source.text_of(name, data))
    return sheets.usual_rules(source.parse(name, data).data if is_data else None)


def parse(
    name: str, data: bytes, rules: RuleSet, state: State[Any] | None = None, salt: str = ""
) -> Written:
    """The `state` is that of a campaign, as far as the reader may know it."""
    text, reader = source.text_of(name, data), game_of(rules).sheet_reader
    if _is_data(name, text) or not text.strip():
        return Written(source.parse(name, data))
    if reader is None:
        if isinstance((written := source.parse(name, data)).data, dict):
            return Written(written)
        raise MalformedError.of("no_posted_sheets", rules=rules.name)
    if len(text) > MAX_POST:
        raise MalformedError.of("too_long", field=name, length=len(text), limit=MAX_POST)
    transcript = reader.read(text, rules, state.names() if state else (), salt)
    return Written(Source(name, Loose(transcript.sheet), lambda: transcript.lines), transcript)


def check(
    written: Written, rules: RuleSet, words: Words, state: State[Any] | None = None
) -> BillView:
    """Whatever is wrong with it is a fault with its line, so that what was read is still shown."""
    transcript = written.transcript
    try:
        sheet = sheets.read_sheet(written.source.data, rules)
    except MalformedError as error:
        view = BillView.unreadable(error.refusals, words)
        if transcript:
            told = (words.refusal(_in_words(refusal, words)) for refusal in error.refusals)
            faults = [replace(f, message=text) for f, text in zip(view.faults, told, strict=True)]
            view = replace(view, faults=faults, sheet=transcript.sheet)
    else:
        if transcript or state:
            sheet, links = sheets.linked(sheet, state)
            transcript = transcript or Transcript()
            transcript = replace(transcript, inferred=transcript.inferred + links)
        view = sheets.priced(sheet, rules, words)
    placed = [replace(f, place=written.source.place(f.pointer or "")) for f in view.faults]
    view = replace(view, faults=placed)
    return view.of_post(transcript, words) if transcript else view


def _in_words(refusal: Refusal, words: Words) -> Refusal:
    """Whoever wrote a post has never seen a field's key."""
    field = words.term("field", refusal.params.get("field", ""))
    return replace(refusal, params=refusal.params | {"field": field})
