"""What every page that changes house rules ends in: a preview, and then the adoption."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import Any

from litestar.response.base import ASGIResponse

from api.console.forms import Form
from api.console.house import menus
from api.console.house.menus import Adoption
from api.console.page import CAMPAIGN, Page
from api.console.recording import record
from api.service import posting
from api.service.access import GmAccess
from domain.corrections import ChangeRules, Scope
from domain.input.reading import Loose
from domain.refusals import MalformedError, RefusedError
from domain.rules import house, overlays
from domain.values import Json
from replays.corrections.answers import DifferenceView
from replays.journal.replay import Replay

HOUSE = CAMPAIGN + "/house"


def form(page: Page, kind: type[Adoption], initial: Json | None = None, **options: Any) -> Form:
    return page.form("action", kind, initial, seldom=menus.SELDOM, vocabulary="menu", **options)


async def propose(
    page: Page,
    access: GmAccess,
    form: Form,
    changes: Callable[[Any], Awaitable[Json]],
    **context: Any,
) -> ASGIResponse:
    """`changes` makes those of `change_rules` from what was chosen in the form."""
    action = so_far = None
    if form.submitted:
        with form.catching():
            chosen = form.read()
            changed = await changes(chosen)
            _learn_names(page, changed)
            if chosen.scope == "retroactive":
                changed = _always(changed, access.journal.present)
            else:
                so_far = partial(_so_far, access, changed)
            action = {
                "type": "change_rules",
                "changes": changed,
                "scope": chosen.scope,
                "reason": chosen.reason or getattr(chosen, "name", context["title"]),
                "on_conflict": chosen.on_conflict,
            }
        form.submitted = action is not None
    return await record(
        page, access, form, correction=True, action=action, so_far=so_far, **context
    )


def _learn_names(page: Page, changes: Json) -> None:
    """The preview speaks of accounts and marks that are not there yet."""
    page.words.terms = dict(page.words.terms) | {
        (vocabulary, key): entry["name"]
        for table, vocabulary in house.VOCABULARIES.items()
        for key, entry in changes.get(table, {}).items()
        if entry and entry.get("name")
    }


def _always(changes: Json, present: Replay) -> Json:
    """A rule can hold from the start only if all that it names does."""
    return overlays.with_what_they_need(changes, present.rules, [p.rules for p in present.periods])


async def what_if(access: GmAccess, changes: Json, scope: Scope) -> DifferenceView:
    return await posting.what_if(access, [ChangeRules(Loose(changes), scope, reason="what if")])


async def _so_far(access: GmAccess, changes: Json) -> DifferenceView | None:
    with suppress(MalformedError, RefusedError):  # the preview itself says what is wrong
        return await what_if(access, _always(changes, access.journal.present), "retroactive")
    return None
