"""The rules in force, and changing one."""

from functools import reduce
from typing import Any

from litestar.response.base import ASGIResponse
from msgspec import inspect as shapes

from api.console.filling import plain_shape
from api.console.forms import record
from api.console.page import CAMPAIGN, Page, page
from api.console.pages import actions
from api.service import queries
from domain.corrections import AdoptRules
from domain.reading import shape_of
from domain.refusals import NotFoundError
from domain.rules import shipped_names
from domain.values import Json
from projections.games import resolve_rules

_OMIT = ("ref", "note", "waive")


@page(CAMPAIGN + "/rules")
async def listing(page: Page) -> ASGIResponse:
    visit, _ = await page.enter()
    return page.render("rules.html", rules=await queries.rules(visit))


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
    empty: dict[type, Any] = {shapes.BoolType: False, shapes.VarTupleType: []}
    return empty.get(type(shape)) if typed is None else typed


@page(CAMPAIGN + "/rules/{rule}")
async def change(page: Page) -> ASGIResponse:
    """One rule's value, or under `edition` the whole rule set."""
    visit, present = await page.enter(gm=True)
    rule, rules = page.path["rule"], present.rules
    if rule == "edition":
        names = [name for name in shipped_names() if resolve_rules(name).game == rules.game]
        page.choices.fixed["rules"] = page.choices.terms("rule_set", names)
        form = page.form(
            "action", AdoptRules, {"rules": rules.name, "scope": "retroactive"}, omit=_OMIT
        )
        return await actions.record(page, visit, form, correction=True)
    if rule not in rules.basis or (value := rules.parameter(rule)) is None:
        raise NotFoundError.of("no_route")
    path, adoption = rule.split("."), shape_of(AdoptRules)
    assert isinstance(adoption, shapes.StructType)
    parameter = reduce(_inner, path, shape_of(type(rules)))
    common = {field.name: field.type for field in adoption.fields if field.name != "rules"}
    form = page.form(
        "action",
        record(value=parameter, **common),
        {"value": value, "scope": "retroactive"},
        omit=_OMIT,
    )
    overlay = reduce(
        lambda inner, key: {key: inner}, path[::-1], _unticked(parameter, form.data.get("value"))
    )
    action: Json = {key: typed for key, typed in form.data.items() if key != "value"}
    action |= {"type": "adopt_rules", "rules": {"extends": "current", **overlay}}
    form.moved = {"/rules/" + "/".join(path): "/value"}
    context = {
        "title": f"{page.words.term('section', path[0])} · {rule}",
        "lead": rules.sentence(rule, page.words),
        "basis": rules.basis[rule],
    }
    return await actions.record(page, visit, form, correction=True, action=action, **context)
