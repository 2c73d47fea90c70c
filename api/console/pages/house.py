"""House rules without programming: the gallery, the menus, and overlay files."""

import base64
import re
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import cache
from itertools import count
from typing import Annotated, Any

from litestar.response.base import ASGIResponse
from msgspec import Meta, defstruct
from msgspec.structs import replace

from api.console.forms import Form
from api.console.house import entries, menus
from api.console.house.menus import Adoption
from api.console.page import CAMPAIGN, Page, page
from api.console.pages import actions
from api.http.replies import text_reply
from api.http.request import MIB
from api.service import posting
from api.service.access import GmAccess
from domain.corrections import ChangeRules
from domain.input.patches import merge_patch, plain
from domain.input.reading import Loose, read
from domain.refusals import MalformedError, NotFoundError, RefusedError, located
from domain.rules import gallery, overlays
from domain.rules.house import TABLES, Entry
from domain.rules.rule_set import RuleSet
from domain.values import Json, Name, as_id, pointer_to
from projections.games import resolve_rules
from replays.corrections.answers import DifferenceView
from replays.files import source, yaml_text
from replays.journal.replay import Replay

HOUSE = CAMPAIGN + "/house"
_NOT_IN_AN_ID = re.compile(r"[/?#.\x00-\x1f\x7f-\x9f]")
_LONGEST_ID = 60


def _form(page: Page, kind: type[Adoption], initial: Json | None = None, **options: Any) -> Form:
    return page.form("action", kind, initial, seldom=menus.SELDOM, vocabulary="menu", **options)


async def _propose(
    page: Page,
    access: GmAccess,
    form: Form,
    changes: Callable[[Any], Awaitable[Json]],
    **context: Any,
) -> ASGIResponse:
    """Previews the changes that a form comes to, and then adopts them."""
    action = would_have = None
    if form.submitted:
        with form.catching():
            chosen = form.read()
            action = {
                "type": "change_rules",
                "changes": (changed := await changes(chosen)),
                "scope": chosen.scope,
                "reason": chosen.reason or getattr(chosen, "name", context["title"]),
                "on_conflict": chosen.on_conflict,
            }
            if chosen.scope == "from_now" and form.button != "record":
                would_have = await _so_far(access, changed)
        form.submitted = action is not None
    return await actions.record(
        page, access, form, correction=True, action=action, would_have=would_have, **context
    )


def _from_the_start(changes: Json) -> ChangeRules:
    return ChangeRules(Loose(changes), "retroactive", reason="what if")


async def _so_far(access: GmAccess, changes: Json) -> DifferenceView | None:
    """What the changes would have done, had they and all that they lean on always held."""
    held = access.journal.present.rules.as_data()
    touched = changes.get("house") or {}
    needed = {table: held[table] for table in TABLES}
    needed["house"] = {key: rule for key, rule in held["house"].items() if key in touched}
    for table in TABLES:
        for key, patch in (changes.get(table) or {}).items():
            needed[table][key] = patch and needed[table].get(key, {}) | patch
    with suppress(MalformedError, RefusedError):  # the preview itself says what is wrong
        return await posting.what_if(access, [_from_the_start(changes | needed)])
    return None


@page(HOUSE)
async def offer(page: Page) -> ASGIResponse:
    _, present = await page.enter_as_gm()
    items = {key: item for key, item in gallery.items().items() if item.game == present.game.name}
    held = present.rules.as_data()
    return page.render(
        "gallery.html",
        items={key: (item, _sentences(item, {}, page)) for key, item in items.items()},
        adopted={key for key, item in items.items() if item.has_part_in(held)},
        tables=menus.FORMS,
    )


def _sentences(item: gallery.Item, numbers: dict[str, int], page: Page) -> list[str]:
    written = item.overlay(numbers)
    entries = (e for table in ("activities", "house") for e in written.get(table, {}).values())
    return [page.words.own(entry["text"]) for entry in entries if "text" in entry]


@cache
def _numbers_form(item: str) -> Any:
    """A number may be named like one of the form's other fields."""
    fields: list[Any] = [
        (f"n_{name}", Annotated[int, Meta(ge=number.min, le=number.max)])
        for name, number in gallery.items()[item].numbers.items()
    ]
    return defstruct("Numbers", fields, bases=(Adoption,), frozen=True)


@page(HOUSE + "/gallery/{item}")
async def ready_made(page: Page) -> ASGIResponse:
    access, present = await page.enter_as_gm()
    item = gallery.items().get(page.path["item"])
    if item is None or item.game != present.game.name:
        raise NotFoundError.of("no_route")
    numbers = {name: number.value for name, number in item.numbers.items()}
    numbers |= item.numbers_in(present.rules.as_data())
    form = _form(
        page,
        _numbers_form(page.path["item"]),
        {f"n_{name}": value for name, value in numbers.items()},
    )
    form.labels |= {f"/n_{k}": page.words.own(number.label) for k, number in item.numbers.items()}
    lines = _sentences(item, numbers, page)

    async def changes(chosen: Any) -> Json:
        numbers = {name: getattr(chosen, f"n_{name}") for name in item.numbers}
        lines[:] = _sentences(item, numbers, page)
        return overlays.replacing(item.overlay(numbers), present.rules)

    return await _propose(
        page, access, form, changes, title=page.words.own(item.title), lines=lines
    )


@page(HOUSE + "/new/{table}")
async def new(page: Page) -> ASGIResponse:
    access, present = await page.enter_as_gm()
    if (table := page.path["table"]) not in TABLES:
        raise NotFoundError.of("no_route")
    started: dict[str, Json] = {
        "house": {"do": [{}]},
        "activities": {"main": True, "do": [{}]},
        "tables": {"rows": [{"weight": 1, "do": [{}]}, {"weight": 5}]},
    }
    title = page.words.say(f"console.house.new.{table}")
    return await _build(page, access, present, started.get(table, {}), title)


def _entry(page: Page, rules: RuleSet) -> tuple[str, str, Entry]:
    table, key = page.path["table"], page.path["entry"]
    if table not in TABLES or key not in getattr(rules, table):
        raise NotFoundError.of("no_route")
    return table, key, getattr(rules, table)[key]


@page(HOUSE + "/edit/{table}/{entry}")
async def edit(page: Page) -> ASGIResponse:
    access, present = await page.enter_as_gm()
    table, key, entry = _entry(page, present.rules)
    written = plain(entry)
    on = written.get("on", [])
    outline = {"also_on": [on] if isinstance(on, str) else on}
    outline["do"] = [{"does": "change"}] * ("change" in written)
    menu = menus.fact_menu(table, outline, present, page.choices)
    initial = {"name": key} | entries.shown(entry, menu, page.words)
    return await _build(page, access, present, initial, initial["name"], entry)


async def _build(
    page: Page,
    access: GmAccess,
    present: Replay,
    initial: Json,
    title: str,
    old: Entry | None = None,
) -> ASGIResponse:
    table = page.path["table"]
    form = _form(page, menus.FORMS[table], initial, reshaping=menus.RESHAPING)
    (tailor := menus.Tailor(form, table, present)).fit()
    lines = [page.words.say(f"console.house.help.{table}")]

    async def changes(chosen: menus.Entry) -> Json:
        key = page.path.get("entry") or _free_id(chosen.name, table, present)
        place = pointer_to("changes", table, key)
        form.moved = {f"{place}/change": "/do/0", place: ""}
        entry = entries.Writer(tailor.menu, page.words, old).entry(chosen)
        if old and old.text and old.text == entry.get("text"):
            lines.append(page.words.say("console.house.same_text"))
        return overlays.replacing({table: {key: entry}}, present.rules)

    return await _propose(page, access, form, changes, title=title, lines=lines)


def _free_id(name: str, table: str, present: Replay) -> str:
    """A GM gives only a name."""
    stem = as_id(_NOT_IN_AN_ID.sub(" ", name)[:_LONGEST_ID]) or table
    taken = getattr(present.rules, table)
    return next(key for n in count(1) if (key := stem if n == 1 else f"{stem} {n}") not in taken)


@page(HOUSE + "/switch/{table}/{entry}")
async def switch(page: Page) -> ASGIResponse:
    """`to` is `on`, `off` or `removed`."""
    access, present = await page.enter_as_gm()
    table, key, entry = _entry(page, present.rules)
    patches = {"on": {"off": None}, "off": {"off": True}} if hasattr(entry, "off") else {}
    to = page.params.get("to", "")
    if to not in (*patches, "removed"):
        raise NotFoundError.of("no_route")

    async def changes(_: Adoption) -> Json:
        return {table: {key: patches.get(to)}}

    title = f"{page.words.say(f'console.house.{to}')}: {page.words.own(entry.name or key)}"
    lines = [present.rules.sentence(f"{table}.{key}", page.words)]
    return await _propose(page, access, _form(page, Adoption), changes, title=title, lines=lines)


@page(HOUSE + "/overlay")
async def export(page: Page) -> ASGIResponse:
    _, present = await page.enter_as_gm()
    text = yaml_text.write(overlays.overlay_of(present.rules))
    return text_reply(text.encode(), "application/yaml", "house-rules.yaml")


class _Upload(Adoption, frozen=True):
    """The script puts the chosen file here, so that it lasts from the preview to the adoption."""

    file_name: Name | None = None
    file_data: str | None = None


@page(HOUSE + "/import", max_body=2 * MIB)
async def import_overlay(page: Page) -> ASGIResponse:
    access, present = await page.enter_as_gm()

    async def changes(upload: _Upload) -> Json:
        try:
            name, data = upload.file_name or "", base64.b64decode(upload.file_data or "")
        except ValueError:
            name = ""
        if not name:
            raise MalformedError.of("no_file")
        written = await access.work(lambda: source.parse(name, data))
        with written.blamed("/corrections/0/changes"):
            changed = await access.work(lambda: _changes_in(written.data, present.rules))
            wanted = replace(_from_the_start(changed), scope=upload.scope)
            await posting.what_if(access, [wanted])  # here, so that a fault gets its line
        return changed

    form = _form(page, _Upload, hidden=_Upload.__struct_fields__[:2])
    say = page.words.say
    title, lines = say("console.house.import"), [say("console.house.import_help")]
    return await _propose(page, access, form, changes, title=title, lines=lines, upload=True)


def _changes_in(overlay: object, rules: RuleSet) -> Json:
    """What it says, and what the rule set that it extends adds to the plain edition."""
    written = read(overlay, Json)
    with located("/extends"):
        base = resolve_rules(str(written.pop("extends", "current")), rules)
    if base.game != rules.game:
        raise RefusedError.of("other_game_rules", "/extends", rules=base.name)
    inherited = {} if base == rules else overlays.overlay_of(base)
    changes = merge_patch(inherited, written)
    return overlays.replacing(
        {k: v for k, v in changes.items() if k not in ("extends", "name")}, rules
    )
