"""The open table as one viewer sees it."""

from collections.abc import Iterator
from itertools import islice

from msgspec.structs import asdict

from domain.refusals import Refusal
from domain.wording import Words
from projections.engine.answers import CharacterView, SceneView
from projections.engine.live import Awaiting, Board, MoveOption
from projections.views import documents, viewers
from projections.views.answers import EventView, Fault
from projections.views.viewers import Viewer
from replays.journal.replay import Replay
from replays.scenes.open_table import OpenTable, is_move

MOST_EVENTS = 50


class LiveView(Awaiting, kw_only=True):
    """The game as it is being played: all that is published, and every move since."""

    version: str
    scene: SceneView | None
    board: Board
    characters: dict[str, CharacterView]
    options: list[MoveOption]
    events: list[EventView]
    warnings: list[Fault] | None = None


def of_player(
    table: OpenTable, characters: tuple[str, ...], version: str, words: Words
) -> LiveView:
    """With no characters, it is the public's."""
    own = [key for key in characters if key in table.state.characters]
    return _view(table, Viewer(frozenset(own), table.state.revealed), own, version, words)


def of_gm(table: OpenTable, present: Replay, version: str, words: Words) -> LiveView:
    """The same table, with everyone's books and moves, and with what holds it up."""
    state = table.state
    viewer, playing = Viewer(frozenset(state.characters)), list(table.live.contestants(state))
    view = _view(table, viewer, playing, version, words)
    view.options += () if state.ended else table.live.gm_options(state)
    view.warnings = [documents.refusal(w, table.speaking(words)) for w in _warnings(table, present)]
    return view


def _view(table: OpenTable, viewer: Viewer, own: list[str], version: str, words: Words) -> LiveView:
    live, state, rules, words = table.live, table.state, table.rules, table.speaking(words)
    eyes = [key for key in state.characters if viewer.sees_books_of(key, state.partners)]
    shown = (*live.contestants(state), *own)
    latest = (viewers.event(outcome, viewer, words) for outcome in reversed(table.contest()))
    return LiveView(
        **asdict(live.awaiting(state, rules)),
        version=version,
        scene=documents.progress(state, rules).scene,
        board=live.board(state, rules, eyes),
        characters={key: viewers.character(state, rules, viewer, key) for key in shown},
        options=[] if state.ended else [each for key in own for each in live.options(table, key)],
        events=list(islice(filter(None, latest), MOST_EVENTS))[::-1],
    )


def _warnings(table: OpenTable, present: Replay) -> Iterator[Refusal]:
    if not table.agrees_with(present):
        yield Refusal("publish_first")
    elif table.has_unpublished:
        yield Refusal("played_as_published")
    if due := table.due():
        yield from table.refusals(due, due.actors[0])
    for outcome in table.outcomes:
        if is_move(action := outcome.action) and action.waive:
            yield Refusal("move_waived", {"seq": outcome.seq, "rules": list(action.waive)})
