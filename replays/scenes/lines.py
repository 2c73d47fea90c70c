"""The lines of a scene's draft: each order, with what the GM has said of it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from hashlib import sha256
from typing import Any, Literal

import msgspec
from msgspec import Struct, to_builtins

from domain.actions import Action
from domain.input.reading import reread
from domain.refusals import Refusal
from projections.engine.game import AnyGame
from projections.engine.outcome import Outcome
from replays.journal.decoding import game_action_type
from replays.journal.entries import Record
from replays.scenes.events import Declared, LineEdited
from replays.scenes.orders import Orders

Source = Literal["order", "standing_order", "no_orders", "gm"]
Status = Literal["ready", "refused", "rejected", "prose", "joined", "to_play", "recorded"]


class Line(Struct, kw_only=True):
    """Its id follows from the order itself, so it outlasts revisions that leave that order be."""

    id: str
    source: Source
    character: str | None = None
    declared: Declared | None = None
    order: Action | None = None
    edit: LineEdited | None = None
    action: Action | None = None  # as edited, and then as drafted
    status: Status = "joined"  # until it is tried: another's action has taken it along
    outcome: Outcome | None = None
    refusals: Sequence[Refusal] = ()
    causes: Sequence[Refusal] = ()  # as its player may be told
    follows_battles: bool = False
    seq: int | None = None  # of its entry, or of its refusal's, once it is recorded


def digest(*parts: object) -> str:
    return sha256(msgspec.json.encode(parts, order="sorted")).hexdigest()[:16]


def orders_in_force(orders: Orders) -> dict[str, Record[Any]]:
    """Each character's declaration, or else its standing order."""
    found: dict[str, Record[Any]] = dict(orders.holding())
    for key, holder in orders.present.state.characters.items():
        if key not in found and not holder.fallen and (standing := orders.standing_order(key)):
            found[key] = standing
    return found


def collect(orders: Orders) -> list[Line]:
    in_force, lines = orders_in_force(orders), []
    for key in dict.fromkeys([*in_force, *orders.missing()]):
        record = in_force.get(key)
        if record and not (record.action.actions or record.action.text.strip()):
            record = orders.standing_order(key)  # a stance alone goes with the standing order
        own = list(_of_character(orders, key, record))
        _mark_recorded(orders, key, own)
        lines += own
    for edit in orders.file.edits.values():
        if edit.character is None:
            lines.append(Line(id=edit.line, source="gm"))
    done: dict[str | None, int | None] = {a.declaration: seq for seq, a in orders.posted().items()}
    done |= {key: settled.seq for key, settled in orders.file.settled.items()}
    for line in lines:
        if line.id in done:
            line.status, line.seq = "recorded", done[line.id]
        _take_edit(line, orders.file.edits.get(line.id), orders.present.game)
    return lines


def _of_character(orders: Orders, key: str, record: Record[Any] | None) -> Iterator[Line]:
    declared = record.action if record else None
    source: Source = "order" if type(declared) is Declared else "standing_order"
    alike = Counter[str]()
    for order in orders.actions(record):
        alike[content := digest(order)] += 1
        line = digest(key, content, alike[content])
        yield Line(id=line, source=source, character=key, declared=declared, order=order)
    if alike:
        return
    if declared and declared.text.strip():
        line = digest(key, declared.text)
        yield Line(id=line, source=source, character=key, declared=declared, status="prose")
    elif idle := orders.present.game.idle_order(key):
        yield Line(id=digest(key), source="no_orders", character=key, order=idle)


def _mark_recorded(orders: Orders, key: str, lines: Sequence[Line]) -> None:
    """An order is recorded once: a revision of it, of the same type, is not another order."""
    settled, posted = orders.file.settled, orders.posted()
    ids, by_hand = {line.id for line in lines}, Counter[str]()
    revised = Counter(
        each.order_type
        for each in settled.values()
        if each.character == key and each.line not in ids and each.seq in posted
    )
    for line in lines:
        line.status = "recorded" if line.id in settled else line.status
    # The GM may also post actions by hand, citing any revision.
    cited = {r.action.id for r in orders.file.revisions.get(key, ())} | orders.standing_ids(key)
    from_draft = {each.seq for each in settled.values()}
    for seq, action in posted.items():
        if action.declaration in cited and seq not in from_draft:
            waiting = (line for line in lines if line.status != "recorded")
            if same := next((line for line in waiting if _is_line_of(action, line, orders)), None):
                same.status, same.seq = "recorded", seq
            else:
                by_hand[action.type] += 1
    for line in lines:
        if line.order is None or line.status == "recorded":
            continue
        if by_hand[kind := line.order.type]:
            by_hand[kind] -= 1
            line.status = "recorded"
        elif revised[kind]:
            revised[kind] -= 1
            line.status = "refused"
            line.refusals = line.causes = [Refusal("revised_too_late")]


def _is_line_of(action: Action, line: Line, orders: Orders) -> bool:
    edit, game = orders.file.edits.get(line.id), orders.present.game
    if edit and edit.action and edit.action["type"] == action.type:
        return True
    if line.order is None:
        return line.declared is not None and line.declared.id == action.declaration
    gms = (*Action.__struct_fields__, *game.declarable.get(type(action), ()))
    ordered = {key: value for key, value in to_builtins(action).items() if key not in gms}
    return bool(ordered == to_builtins(line.order))


def _take_edit(line: Line, edit: LineEdited | None, game: AnyGame) -> None:
    line.edit, line.action = edit, line.order
    if edit and edit.action:
        line.action = reread(edit.action, game_action_type(game))
    if edit and line.status != "recorded":
        line.status = "rejected" if edit.rejection else "to_play" if edit.opening else "joined"
        line.refusals = line.causes = ()


def ordered(orders: Orders, cited: str, kind: str) -> int:
    """How many actions of that type the draft could have for what is cited."""
    edits = orders.file.edits
    if cited in edits:
        return 1
    standing = map(orders.standing_order, orders.present.state.characters)
    written = (r for revisions in orders.file.revisions.values() for r in revisions)
    record = next((r for r in (*written, *standing) if r and r.action.id == cited), None)
    if record is None:
        return 0
    edited = (e.action for e in edits.values() if e.character == record.action.character)
    declared = sum(order["type"] == kind for order in record.action.actions)
    return declared or sum(action["type"] == kind for action in edited if action)
