"""A form for every action, and the menu that leads to them."""

from collections import defaultdict
from functools import cache
from typing import Any

from litestar.response.base import ASGIResponse
from msgspec import Struct

from api.console import builder
from api.console.page import CAMPAIGN, Page, page
from api.console.recording import DETAILS, DRAFTED, entry_at, first_shown_at, record
from api.console.revising import revise
from api.service.access import Access, GmAccess
from domain.actions import ReviseSheet
from domain.corrections import Insert
from domain.input.reading import Typed
from domain.refusals import NotFoundError
from domain.values import Json
from domain.wording import catalog
from projections.views.answers import EventView
from replays.journal.replay import Replay

_PREFILLED = ("actor", "character", "account", "subject", "track", "region", "activity")


class _Link(Struct, frozen=True):
    label: str
    url: str
    help: str = ""


@cache
def _groups() -> dict[str, str]:
    """Of each type of action, in the menu's order: where the words have its line of help."""
    keys = (key.split(".") for key in catalog("en") if key.startswith("console.does."))
    return {tag: group for *_, group, tag in keys}


def _help(page: Page, tag: str) -> str:
    return page.say(f"does.{_groups()[tag]}.{tag}")


def _onward(page: Page, tag: str, **params: str | None) -> str:
    kept = {key: page.params.get(key) for key in ("after", "dispute", "back")}
    return page.url("actions", tag, **kept | params)


def _inserted_after(page: Page, access: Access) -> EventView | None:
    """The campaign's creation is not shown, and a label is looked up only when it is posted."""
    after = page.params.get("after", "")
    seq = int(after) if after.isdecimal() and len(after) < 10 else 0
    return entry_at(access, seq) if 0 < seq <= access.journal.present.seq else None


@page(CAMPAIGN + "/actions")
async def menu(page: Page) -> ASGIResponse:
    access, known = await page.enter_as_gm()
    groups: dict[str, list[_Link]] = defaultdict(list)
    tags = sorted(known.game.action_types, key=list(_groups()).index)
    for option, label in page.choices.actions(tags):
        tag, _, activity = option.partition("/")
        own = page.choices.preset(tag, {"activity": activity})
        url, said = _onward(page, tag, activity=activity or None), own and own.help
        heading = page.say(f"action_group.{_groups()[tag]}")
        groups[heading].append(_Link(label, url, said or _help(page, tag)))
    entry = _inserted_after(page, access)
    said = page.say("recording.goes_after" if entry else "recording.help")
    return page.render("actions.html", groups=groups, help=said, entry=entry)


@page(CAMPAIGN + "/actions/{type}")
async def act(page: Page) -> ASGIResponse:
    """With `after`, it is inserted there. A sheet has a builder, which is open to players."""
    access, known = await page.enter()
    tag, after = page.path["type"], page.params.get("after", "")
    if (kind := known.game.action_types.get(tag)) is None:
        raise NotFoundError.of("no_route")
    if kind in known.game.sheets and not after:
        return await builder.build(page, access, known, DETAILS)
    gm = access.as_gm()
    initial: Json = {key: page.params[key] for key in _PREFILLED if key in page.params}
    if kind is ReviseSheet:
        return await _revise(page, gm, known)
    if after:
        return await _insert(page, gm, kind, {"after": after, "action": initial})
    form = page.form("action", kind, initial, omit=DRAFTED, seldom=DETAILS)
    return await record(page, gm, form, lines=[] if "activity" in initial else [_help(page, tag)])


async def _insert(page: Page, access: GmAccess, kind: Any, initial: Json) -> ASGIResponse:
    insert: Any = Insert
    omit = ["/ref", "/waive", "/note", "/action/stats/phantasm", *DRAFTED]
    form = page.form("action", insert[kind], initial, hidden=["/after"], omit=omit, seldom=DETAILS)
    entry = _inserted_after(page, access)
    lines = [page.say("recording.goes_after")] if entry else []
    return await record(page, access, form, correction=True, lines=lines, entry=entry)


async def _revise(page: Page, access: GmAccess, present: Replay) -> ASGIResponse:
    """From the sheet as it was first shown, or as it was where the revision is inserted."""
    shown_at, entry = first_shown_at(page, present), _inserted_after(page, access)
    seq = min(entry.seq or 0, shown_at) if entry else shown_at
    then = await access.work(lambda: access.journal.corrected(seq, shown_at))
    said = page.say("recording.goes_after") if entry else _help(page, "revise_sheet")
    if (holder := then.state.characters.get(page.params.get("character", ""))) is None:
        links = [
            _Link(page.words.who(key), _onward(page, "revise_sheet", character=key))
            for key in then.state.characters
        ]
        groups = {page.say("recording.whose_sheet"): links}
        title = page.words.term("action", "revise_sheet")
        return page.render("actions.html", title=title, help=said, entry=entry, groups=groups)

    def inserting(revision: Json) -> Json:
        return {"type": "insert", "after": Typed(page.params["after"]), "action": revision}

    correcting = inserting if page.params.get("after") else None
    context = {"lines": [said], "entry": entry, "shown_at": shown_at}
    return await revise(page, access, holder.sheet, correcting, **context)
