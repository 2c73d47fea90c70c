"""The rules in force, and changing one."""

from collections import defaultdict
from functools import partial, reduce
from typing import Any

from litestar.response.base import ASGIResponse
from msgspec import inspect as shapes

from api.console import recording
from api.console.filling import plain_shape
from api.console.forms import Form, record
from api.console.house import chances, menus
from api.console.page import CAMPAIGN, Page, page
from api.service import queries
from domain.corrections import AdoptRules, ChangeRules
from domain.input.patches import patch_between
from domain.input.reading import shape_of
from domain.input.spelling import bare
from domain.refusals import NotFoundError
from domain.rules import gallery
from domain.rules.house import TABLES
from domain.rules.rule_set import shipped_names
from domain.values import Json, pointer_to
from domain.wording import Words
from projections.games import house_faults, resolve_rules
from replays.queries.rules import RuleView

_OMIT = ("ref", "note", "waive")


@page(CAMPAIGN + "/rules")
async def listing(page: Page) -> ASGIResponse:
    access, known = await page.enter()
    held, items = known.rules.as_data(), gallery.items().items()
    rules, query = await queries.rules(access), page.params.get("q", "").strip()[:100]
    found = [rule for rule in rules.rules if not query or _speaks_of(rule, query, page.words)]
    topics: dict[str, list[RuleView]] = defaultdict(list)
    for rule in found:
        topics[rule.id.partition(".")[0]].append(rule)
    return page.render(
        "rules.html",
        rules=rules,
        query=query,
        found={rule.id: rule for rule in found},
        topics={topic: listed for topic, listed in topics.items() if topic not in TABLES},
        chances=partial(chances.rows, words=page.words, for_gm=access.caller.is_gm),
        faults=house_faults(known.rules) if access.caller.is_gm else [],
        house={table: getattr(known.rules, table) for table in menus.FORMS},
        ready={
            entry: key
            for key, item in items
            for entry, is_as_made in item.standing(held).items()
            if item.numbers and is_as_made
        },
    )


def _speaks_of(rule: RuleView, query: str, words: Words) -> bool:
    """Each word is looked for in all that the page shows of the rule."""
    topic, basis = words.term("section", rule.id.partition(".")[0]), words.term("basis", rule.basis)
    shown = bare(" ".join([topic, basis, words.rule(rule.id), rule.sentence]))
    return all(bare(word) in shown for word in query.split())


def _inner(shape: shapes.Type, key: str) -> shapes.Type:
    outer: Any = plain_shape(shape)[0]
    if isinstance(outer, shapes.DictType):
        return outer.value_type
    fields: dict[str, shapes.Type] = {field.name: field.type for field in outer.fields}
    return fields[key]


def _unticked(shape: shapes.Type, typed: Any) -> Any:
    """A box that is not ticked, or a list that is emptied, posts nothing, yet means something."""
    shape = plain_shape(shape)[0]
    if isinstance(shape, shapes.StructType):
        fields = {f.name: _unticked(f.type, (typed or {}).get(f.name)) for f in shape.fields}
        return {key: value for key, value in fields.items() if value is not None}
    if isinstance(shape, shapes.VarTupleType) and typed:
        return [_unticked(shape.item_type, item) for item in typed]
    empty: dict[type, Any] = {shapes.BoolType: False, shapes.VarTupleType: [], shapes.DictType: {}}
    return empty.get(type(shape)) if typed is None else typed


def _changed(form: Form, shape: shapes.Type) -> Any:
    """Of a rule's values, those that were changed. If none was, all: the scope may be the point."""
    shown, typed = (_unticked(shape, data.get("value")) for data in (form.untouched(), form.data))
    return (patch_between(shown, typed) or typed) if isinstance(typed, dict) else typed


@page(CAMPAIGN + "/rules/{rule}")
async def change(page: Page) -> ASGIResponse:
    """One rule's value, or under `edition` the whole rule set."""
    access, present = await page.enter_as_gm()
    rule, rules = page.path["rule"], present.rules
    if rule == "edition":
        names = [name for name in shipped_names() if resolve_rules(name).game == rules.game]
        page.choices.fixed["rules"] = page.choices.terms("rule_set", names)
        form = page.form(
            "action", AdoptRules, {"rules": rules.name, "scope": "retroactive"}, omit=_OMIT
        )
        title, lines = page.say("change_edition"), [page.say("rulebook.edition_help")]
        return await recording.record(page, access, form, correction=True, title=title, lines=lines)
    if (table := rule.partition("."))[0] in TABLES and table[2]:
        dispute = page.params.get("dispute")
        return page.redirect(page.url("house", "edit", table[0], table[2], dispute=dispute))
    shown_at = recording.first_shown_at(page, present)
    if (
        rule not in rules.basis
        or (value := access.journal.rules_at(shown_at).parameter(rule)) is None
    ):
        raise NotFoundError.of("no_route")
    path, correction = rules.path(rule), shape_of(ChangeRules)
    assert isinstance(correction, shapes.StructType)
    parameter = reduce(_inner, path, shape_of(type(rules)))
    common = {f.name: f.type for f in correction.fields if f.name not in ("changes", "adds")}
    if isinstance(value, dict) and value.get("text"):
        value["text"] = page.words.own(value["text"])
    initial = {"value": value, "scope": "retroactive"}
    form = page.form(
        "action", record(value=parameter, **common), initial, omit=_OMIT, vocabulary="parameter"
    )
    action: Json = {key: typed for key, typed in form.data.items() if key != "value"}
    if form.submitted:
        changes = reduce(lambda inner, key: {key: inner}, path[::-1], _changed(form, parameter))
        action |= {"type": "change_rules", "changes": changes}
    form.moved = {pointer_to("changes", *path): "/value"}
    context: Json = {
        "title": page.say("rulebook.change_title", section=page.words.term("section", path[0])),
        "lead": rules.sentence(rule, page.words),
        "basis": rules.basis[rule],
        "shown_at": shown_at,
    }
    return await recording.record(page, access, form, correction=True, action=action, **context)
