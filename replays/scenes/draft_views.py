"""A scene's draft, as the GM is shown it."""

from collections.abc import Callable

from msgspec import to_builtins
from msgspec.structs import asdict, replace

from domain.answers import Answer
from domain.orders import RefuseOrder
from domain.values import Json
from domain.wording import Words
from projections.engine.answers import Encounter
from projections.views import documents
from projections.views.answers import Fault, NoticeView
from replays.scenes.drafting import SceneDraft
from replays.scenes.events import Declared
from replays.scenes.lines import Line, Source, Status
from replays.scenes.orders import Orders, OrdersStatus

Teller = Callable[[Json, list[NoticeView]], str]


class RefusedOrder(Answer):
    """An order that the rules would refuse."""

    action: Json
    errors: list[Fault]


class ProseOrder(Answer):
    """Orders that came without actions, for the GM to turn into some."""

    id: str
    character: str
    text: str


class DraftLine(Answer, kw_only=True):
    """One order or addition, and what would become of it."""

    id: str
    source: Source
    status: Status
    character: str | None = None
    text: str
    action: Json | None = None
    order: Json | None = None
    opening: Json | None = None
    rejection: str | None = None
    edited: bool = False
    errors: list[Fault] | None = None
    notices: list[NoticeView] | None = None
    warnings: list[str] | None = None


class OutdatedEdit(Answer):
    """The GM's word on an order that its player has since changed. It is not recorded."""

    line: str
    character: str
    action: Json | None = None
    rejection: str | None = None


class SceneDraftView(OrdersStatus, kw_only=True):
    """What a scene's orders come to, with the GM's edits."""

    version: str
    lines: list[DraftLine]
    outdated: list[OutdatedEdit]
    warnings: list[str]
    actions: list[Json]
    refused: list[RefusedOrder]
    prose_only: list[ProseOrder]
    missing: list[str]
    away: list[str] | None = None
    encounters: list[Encounter] | None = None


def encounters(draft: SceneDraft, orders: Orders) -> list[Encounter] | None:
    """No sides are proposed where the draft has a battle to be played."""
    played = {edit.opening.get("region") for edit in orders.file.edits.values() if edit.opening}
    found = draft.findings.encounters
    return found and [replace(e, sides=None) if e.region in played else e for e in found]


def view(draft: SceneDraft, orders: Orders, words: Words, tell: Teller) -> SceneDraftView:
    lines = [_as_recorded(line, orders, words, tell) for line in draft.lines]
    current, settled = {line.id for line in lines}, orders.file.settled
    cited = {action.declaration for action in draft.posted}
    cited |= {line.declared.id for line in draft.lines if line.declared and line.edit}
    return SceneDraftView(
        **asdict(orders.status()),
        version=draft.version,
        lines=lines,
        outdated=[
            OutdatedEdit(key, edit.character, edit.action, edit.rejection)
            for key, edit in orders.file.edits.items()
            if edit.character and key not in current and key not in settled
        ],
        warnings=[],
        # Who posts these by hand also decides for those who have no orders.
        actions=[
            line.action
            for line in lines
            if line.action
            and line.status == "ready"
            and (line.source != "no_orders" or line.edited)
        ],
        refused=[
            RefusedOrder(line.action, line.errors) for line in lines if line.action and line.errors
        ],
        prose_only=[
            ProseOrder(d.id, d.character, d.text)
            for d in draft.declared.values()
            if type(d) is Declared and not d.actions and d.id not in cited
        ],
        missing=orders.missing(),
        away=draft.findings.away,
        encounters=encounters(draft, orders),
    )


def _as_recorded(line: Line, orders: Orders, words: Words, tell: Teller) -> DraftLine:
    """Its order alone says neither who was found, nor that it was turned down."""
    if (outcome := orders.present.outcome(line.seq) if line.seq else None) is None:
        return _line(line, words, tell)
    recorded = _line(replace(line, action=outcome.action, outcome=outcome), words, tell)
    is_refusal = isinstance(outcome.action, RefuseOrder)
    return replace(recorded, action=to_builtins(line.action)) if is_refusal else recorded


def _line(line: Line, words: Words, tell: Teller) -> DraftLine:
    edit, action = line.edit, to_builtins(line.action)
    opening, prose = edit.opening if edit else None, line.declared.text if line.declared else ""
    _, notices, warnings = documents.effects(line.outcome, words)
    return DraftLine(
        id=line.id,
        source=line.source,
        status=line.status,
        character=line.character,
        text=tell(told, notices)
        if (told := action or (opening and {"type": "opening"} | opening))
        else prose,
        action=action,
        order=to_builtins(line.order) if edit else None,
        opening=opening,
        rejection=edit.rejection if edit else None,
        edited=edit is not None,
        errors=[documents.refusal(refusal, words) for refusal in line.refusals] or None,
        notices=notices or None,
        warnings=warnings or None,
    )
