"""Running a scene: its deadline, its draft, and finishing it."""

from typing import Annotated

from api.http.bodies import OneOf
from api.http.routing import CAMPAIGN, KEY, SCENE, Routes, SceneNumber
from api.service import drafts, orders, scheduling
from api.service.access import Access, GmAccess
from api.service.drafts import DraftEdits, Finished, Finishing
from api.service.orders import Declarations
from api.service.scheduling import NewDeadline, ScheduleStatus
from api.texts.reports import Layout
from replays.scenes.draft_views import SceneDraftView
from replays.scenes.orders import OrdersStatus
from replays.scenes.schedule import Schedule

route = Routes("Orders")


@route("GET", SCENE + "/draft")
async def draft_scene(access: GmAccess, n: SceneNumber) -> SceneDraftView:
    """What the scene's orders come to, line by line, with the GM's edits."""
    return await drafts.show(access, n)


@route("POST", SCENE + "/draft/edits", headers=KEY)
async def edit_draft(access: GmAccess, n: int, body: DraftEdits) -> SceneDraftView:
    """Change, reject or add lines of the draft. Edits last while the orders come and go."""
    return await drafts.edit(access, n, body)


@route("POST", SCENE + "/finish", 201, headers=KEY)
async def finish_scene(access: GmAccess, n: int, query: Layout, body: Finishing) -> Finished:
    """Record the draft, publish and start the next scene, all or nothing."""
    return await drafts.finish(access, n, body, query)


@route("POST", SCENE + "/close", headers=KEY)
async def close_scene(access: GmAccess, n: int) -> Declarations:
    """Take no more orders for the scene."""
    await scheduling.close(access, n)
    return await orders.listing(access, n)


@route("POST", SCENE + "/reopen", headers=KEY)
async def reopen_scene(access: GmAccess, n: int) -> Declarations:
    """Take orders again. A deadline that has passed is lifted."""
    await scheduling.reopen(access, n)
    return await orders.listing(access, n)


@route("PUT", SCENE + "/deadline")
async def move_deadline(
    access: GmAccess, n: int, body: Annotated[object, OneOf([NewDeadline])]
) -> OrdersStatus:
    """Set, move or lift the scene's deadline. Players see it at once."""
    return await scheduling.move_deadline(access, n, body)


@route("GET", CAMPAIGN + "/schedule")
async def get_schedule(access: Access) -> ScheduleStatus:
    """The campaign's time zone, and when its scenes usually close."""
    return scheduling.show(access)


@route("PUT", CAMPAIGN + "/schedule")
async def set_schedule(access: GmAccess, body: Schedule) -> ScheduleStatus:
    """Set the time zone, the usual deadline, reminders, and closing when all orders are in."""
    return await scheduling.set_schedule(access, body)


@route("PUT", CAMPAIGN + "/pause")
async def pause(access: GmAccess) -> ScheduleStatus:
    """Stop the clock: orders are still taken, but nothing closes and nobody is reminded."""
    return await scheduling.pause(access)


@route("DELETE", CAMPAIGN + "/pause")
async def resume(access: GmAccess) -> ScheduleStatus:
    """End the pause. The scene gets back the time that it had left."""
    return await scheduling.resume(access)
