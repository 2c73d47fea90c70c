"""Building, editing, switching and removing house entries."""

import re
from itertools import count

from litestar.response.base import ASGIResponse

from api.console.house import entries, menus, proposing
from api.console.house.menus import Adoption
from api.console.house.proposing import HOUSE
from api.console.page import Page, page
from api.console.recording import is_repeated
from api.service.access import GmAccess
from domain.input.patches import plain
from domain.input.spelling import bare
from domain.refusals import MalformedError, NotFoundError, RefusedError
from domain.rules import overlays
from domain.rules.house import TABLES, Entry
from domain.rules.rule_set import RuleSet
from domain.values import Json, as_id, pointer_to
from domain.wording import Words
from replays.journal.replay import Replay

_NOT_IN_AN_ID = re.compile(r"[/?#.\x00-\x1f\x7f-\x9f]")
_LONGEST_ID = 60


@page(HOUSE + "/new/{table}")
async def new(page: Page) -> ASGIResponse:
    access, present = await page.enter_as_gm()
    if (table := page.path["table"]) not in TABLES:
        raise NotFoundError.of("no_route")
    started: dict[str, Json] = {
        "house": {"do": [{}]},
        "activities": {"main": present.game.host.has_map, "do": [{}]},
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
    form = proposing.form(page, menus.FORMS[table], initial, reshaping=menus.RESHAPING)
    (tailor := menus.Tailor(form, table, present)).fit()
    lines = [page.words.say(f"console.house.help.{table}")]

    async def changes(chosen: menus.Entry) -> Json:
        if not is_repeated(access):
            _check_name(chosen.name, table, old, present, page.words)
        key = page.path.get("entry") or _free_id(chosen.name, table, present)
        place = pointer_to("changes", table, key)
        form.moved = {f"{place}/change": "/do/0", place: ""}
        entry = entries.Writer(tailor.menu, page.words, old).entry(chosen)
        if old and old.text and old.text == entry.get("text"):
            lines.append(page.words.say("console.house.same_text"))
        return overlays.replacing({table: {key: entry}}, present.rules)

    return await proposing.propose(page, access, form, changes, title=title, lines=lines)


def _check_name(name: str, table: str, old: Entry | None, present: Replay, words: Words) -> None:
    """Menus and standings show only names."""
    entries = getattr(present.rules, table).items()
    taken = [words.own(entry.name or key) for key, entry in entries if entry is not old]
    if table == "accounts":
        shipped = (*present.game.accounts, *present.game.column_fields)
        taken += (words.term("account", field) for field in shipped)
    if (bare(name) or name) in {bare(each) or each for each in taken}:
        raise MalformedError.of("name_taken", "/name", name=name)


def _free_id(name: str, table: str, present: Replay) -> str:
    """A GM gives only a name."""
    stem = as_id(_NOT_IN_AN_ID.sub(" ", name)[:_LONGEST_ID]) or table
    taken = getattr(present.rules, table)
    return next(key for n in count(1) if (key := stem if n == 1 else f"{stem} {n}") not in taken)


def _name(rule: str, rules: RuleSet, words: Words) -> str:
    return words.own(getattr(rules.held(rule), "name", None) or rule.partition(".")[2])


@page(HOUSE + "/switch/{table}/{entry}")
async def switch(page: Page) -> ASGIResponse:
    """`to` is `on`, `off` or `removed`."""
    access, present = await page.enter_as_gm()
    if page.posted and present.rules.held(f"{page.path['table']}.{page.path['entry']}") is None:
        return page.redirect(page.url("rules"))  # a second click
    table, key, entry = _entry(page, present.rules)
    patches = {"on": {"off": None}, "off": {"off": True}} if hasattr(entry, "off") else {}
    to = page.params.get("to", "")
    if to not in (*patches, "removed"):
        raise NotFoundError.of("no_route")

    async def changes(_: Adoption) -> Json:
        changed = {table: {key: patches.get(to)}}
        try:
            await proposing.what_if(access, changed, "from_now")
        except MalformedError as error:
            users = dict.fromkeys(refusal.rule or "" for refusal in error.refusals)
            names = [_name(rule, present.rules, page.words) for rule in users]
            raise RefusedError.of("still_used", names=names) from None
        return changed

    name = _name(f"{table}.{key}", present.rules, page.words)
    title = f"{page.words.say(f'console.house.{to}')}: {name}"
    lines = [present.rules.sentence(f"{table}.{key}", page.words)]
    return await proposing.propose(
        page, access, proposing.form(page, Adoption), changes, title=title, lines=lines
    )
