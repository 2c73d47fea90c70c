"""The ready-made house rules, and changing their numbers."""

from functools import cache
from typing import Annotated, Any

from litestar.response.base import ASGIResponse
from msgspec import Meta, defstruct

from api.console.house import menus, proposing
from api.console.house.menus import Adoption
from api.console.house.proposing import HOUSE
from api.console.page import Page, page
from domain.refusals import NotFoundError
from domain.rules import gallery, overlays
from domain.values import Json


@page(HOUSE)
async def offer(page: Page) -> ASGIResponse:
    _, present = await page.enter_as_gm()
    items = {key: item for key, item in gallery.items().items() if item.game == present.game.name}
    held = present.rules.as_data()
    return page.render(
        "gallery.html",
        items={key: (item, _sentences(item, {}, page)) for key, item in items.items()},
        adopted={key for key, item in items.items() if _is_adopted(item, held)},
        tables=menus.FORMS,
    )


def _is_adopted(item: gallery.Item, held: Json) -> bool:
    """A mark alone may be another item's."""
    return any(table in ("house", "activities") for table, _ in item.standing(held))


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
    numbers |= item.numbers_in(held := present.rules.as_data())
    form = proposing.form(
        page,
        _numbers_form(page.path["item"]),
        {f"n_{name}": value for name, value in numbers.items()},
    )
    form.labels |= {f"/n_{k}": page.words.own(number.label) for k, number in item.numbers.items()}
    lines = _sentences(item, numbers, page)

    async def changes(chosen: Any) -> Json:
        numbers = {name: getattr(chosen, f"n_{name}") for name in item.numbers}
        changed, lines[:] = item.changes(numbers, held), _sentences(item, numbers, page)
        lines.extend(
            page.words.say("console.house.overwrites", name=held[table][key].get("name", key))
            for (table, key), is_as_made in item.standing(held).items()
            if key in changed.get(table, ()) and not is_as_made
        )
        return overlays.replacing(changed, present.rules)

    return await proposing.propose(
        page, access, form, changes, title=page.words.own(item.title), lines=lines
    )
