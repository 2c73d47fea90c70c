"""Keeping a scene's draft true while the GM posts actions by hand."""

from collections.abc import Iterator

from msgspec.structs import replace

from api.service import battles, scheduling
from api.service.access import Access
from domain.actions import Action
from domain.corrections import Amend
from domain.refusals import ConflictError
from domain.wording import Caution
from replays.journal.drafts import Draft
from replays.journal.replay import Replay
from replays.scenes import lines
from replays.scenes.drafting import SceneDraft
from replays.scenes.orders import Orders


def loose_ends(access: Access, draft: Draft) -> Iterator[Caution]:
    """What would be left behind if the running scene ended after the draft's actions."""
    if count := battles.count_running(access):
        yield "battles_running", {"count": count}
    orders = scheduling.current(access, access.journal.present)
    if orders is None or draft.fold.state.scene != orders.number or draft.fold.state.ended:
        return
    if count := unrecorded(access, draft.replay() if draft.records else orders.present):
        yield "draft_unrecorded", {"count": count, "scene": orders.number}


def unrecorded(access: Access, present: Replay) -> int:
    """How many orders and edits wait in the running scene's draft."""
    if not present.state.scene or present.state.ended:
        return 0
    sealed = access.administration.orders
    orders = Orders(sealed, present, present, present.state.scene)
    if not (orders.file.revisions or orders.file.edits or sealed.standing):
        return 0
    drafted = SceneDraft.of(orders).lines
    waiting = (line for line in drafted if line.status in ("ready", "to_play", "prose"))
    return sum(bool(line.declared or line.edit) for line in waiting)


def check_not_recorded(access: Access, action: Action) -> None:
    """A drafted action that is posted by hand, as from a second tab, may not count twice."""
    sealed, present = access.administration.orders, access.journal.present
    if not ((cited := action.declaration) and (orders := scheduling.current(access, present))):
        return
    if start := present.outcome(sealed.scene_of.get(cited, 0)):
        orders = scheduling.orders_of(access, present, start.scene or orders.number)
    since = (o for n in range(orders.number, present.state.scene + 1) for o in present.scene(n))
    same = [outcome.seq for outcome in since if outcome.action == action]
    if same and 0 < lines.ordered(orders, cited, action.type) <= len(same):
        raise ConflictError.of("order_recorded", "/declaration", seq=same[-1])


def still_citing(access: Access, action: Action) -> Action:
    """An amendment that states the whole action anew does not give its order back to the draft."""
    if not (isinstance(action, Amend) and action.action and not action.action.declaration):
        return action
    journal, target = access.journal, action.target
    outcome = journal.present.outcome(
        target if isinstance(target, int) else journal.refs.get(target, 0)
    )
    if outcome is None or outcome.action.declaration not in access.administration.orders.scene_of:
        return action
    return replace(action, action=replace(action.action, declaration=outcome.action.declaration))
