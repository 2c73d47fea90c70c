"""What the GM asks of a draft's lines, read into what is stored."""

from collections.abc import Callable
from typing import Any

from msgspec import to_builtins

from domain.actions import Action, EndCampaign, Publish, StartScene
from domain.input.patches import merge_patch, plain
from domain.input.reading import Loose, read
from domain.refusals import ConflictError, MalformedError, RefusedError, located
from domain.values import Id, Reason, Value
from projections.engine.game import AnyGame
from replays.journal.decoding import read_action
from replays.scenes.battles import battle_system_of
from replays.scenes.drafting import SceneDraft
from replays.scenes.events import LineEdited
from replays.scenes.lines import Line
from replays.scenes.orders import Orders

MAX_ADDED = 200
_WAYS = ("action", "patch", "opening", "reject", "undo")


class LineEdit(Value, frozen=True):
    """One change to a draft: `action`, `patch`, `opening`, `reject` or `undo`.

    Without a `line`, it adds an `action`, or the `opening` of a battle that is to be played.
    """

    line: Id | None = None
    action: dict[str, Any] | None = None
    patch: dict[str, Any] | None = None
    opening: dict[str, Any] | None = None
    reject: Reason | None = None
    undo: bool = False


def edited(wanted: LineEdit, orders: Orders, new_id: Callable[[], str]) -> LineEdited:
    if sum(getattr(wanted, way) not in (None, False) for way in _WAYS) != 1:
        raise MalformedError.of("one_edit", choices=_WAYS)
    line, game = _line(wanted, orders, new_id), orders.present.game
    place = (orders.start.seq, line.id, line.character)
    if wanted.undo:
        return LineEdited(*place)
    if wanted.reject and line.character:
        return LineEdited(*place, rejection=wanted.reject)
    if wanted.opening is not None and not line.character:
        with located("/opening"):
            opening = read(wanted.opening, battle_system_of(orders.present.rules).opening_type)
        return LineEdited(*place, opening=plain(opening))
    if wanted.action is None and (wanted.patch is None or line.action is None):
        raise RefusedError.of("edit_unfit", "/line")
    with located("/patch" if wanted.action is None else "/action"):
        action = _action(wanted, line, game)
    return LineEdited(*place, plain(action), _pinned(wanted, action, line, game))


def _line(wanted: LineEdit, orders: Orders, new_id: Callable[[], str]) -> Line:
    edits, settled = orders.file.edits, orders.file.settled
    if wanted.line is None:
        if wanted.action is None and wanted.opening is None:
            raise MalformedError.of("missing_field", "/line", field="line")
        if sum(edit.character is None for edit in edits.values()) >= MAX_ADDED:
            raise RefusedError.of("too_many", limit=MAX_ADDED)
        return Line(id=new_id(), source="gm")
    line = next((line for line in SceneDraft.of(orders).lines if line.id == wanted.line), None)
    if line is None and wanted.undo and wanted.line in edits and wanted.line not in settled:
        return Line(id=wanted.line, source="order")
    if line is None:
        raise ConflictError.of("line_gone", "/line")
    if line.status == "recorded" and not (line.id in settled and settled[line.id].refused):
        raise ConflictError.of("line_recorded", "/line")
    return line


def _action(wanted: LineEdit, line: Line, game: AnyGame) -> Action:
    data = wanted.action
    if data is None:
        data = Loose.like(wanted.patch, merge_patch(plain(line.action), wanted.patch))
    action = read_action(data, game)
    if type(action) not in game.procedures or isinstance(
        action, StartScene | Publish | EndCampaign
    ):
        raise RefusedError.of("not_in_a_draft", "/type", type=action.type)
    return action


def _pinned(wanted: LineEdit, action: Action, line: Line, game: AnyGame) -> tuple[str, ...]:
    """What the GM has decided. A field that comes back as drafted still follows the orders."""
    same_kind = type(line.action) is type(action)
    before = set(line.edit.pinned if line.edit and same_kind else ())
    pinned = []
    for field in game.declarable.get(type(action), ()):
        if wanted.patch is not None and field in wanted.patch:
            is_decided = wanted.patch[field] is not None
        elif same_kind:
            is_decided = field in before or getattr(action, field) != getattr(line.action, field)
        else:
            is_decided = field in (wanted.action or ()) or field in to_builtins(action)
        pinned += [field] * is_decided
    return tuple(pinned)
