"""The list of played battles, and opening one."""

from collections import defaultdict
from typing import Any

from litestar.response.base import ASGIResponse
from msgspec import inspect as shapes

from api.console import battle_rows, draft_forms
from api.console.forms import Form, record
from api.console.page import CAMPAIGN, Page, page
from api.console.toasts import Undo
from api.service import battles, by_hand
from api.service.access import GmAccess
from domain.input.reading import Loose, shape_of
from domain.refusals import RefusedError
from domain.values import Json
from replays.journal.replay import Replay
from replays.scenes.battles import battle_system_of
from replays.scenes.editing import LineEdit


@page(CAMPAIGN + "/battles")
async def listing(page: Page) -> ASGIResponse:
    access, known = await page.enter()
    if known.game.live_play:
        return page.redirect(page.url("duel"))
    system, teams = battle_system_of(known.rules), _teams(known)
    form, ahead = None, 0
    if access.caller.is_gm:
        form = _opening_form(page, system.opening_type, teams)
        if form.submitted:
            with form.catching():
                opening = _opening(form)
                if form.button == "open":
                    ahead = await access.work(lambda: by_hand.unrecorded(access, known))
                if not ahead:
                    return await _open(
                        page, access.as_gm(), opening, drafted=form.button == "draft"
                    )
    return page.render(
        "battles.html",
        form=form,
        ahead=ahead,
        teams=teams,
        running=await battle_rows.running(access),
        over=await battle_rows.over(access),
    )


async def _open(page: Page, access: GmAccess, opening: Json, *, drafted: bool) -> ASGIResponse:
    if drafted:
        edit = LineEdit(opening=Loose(opening))
        return await draft_forms.save(page, access, page.shown_number(), edit)
    opened = await battles.open_battle(access, opening, auto_play=True)
    return page.done(page.url("battles", opened.id), page.say("arena.opened"), undo=Undo("unopen"))


def _teams(known: Replay) -> list[list[str]]:
    """Those who can fight, each team's usual front row first."""
    state, teams = known.state, dict[frozenset[str], list[str]]()
    standing = [key for key, character in state.characters.items() if not character.fallen]
    for key in sorted(standing, key=lambda key: state.characters[key].role == "master"):
        teams.setdefault(frozenset((key, state.partners.get(key, key))), []).append(key)
    return list(teams.values())


def _opening_form(page: Page, opening_type: Any, teams: list[list[str]]) -> Form:
    opening: Any = shape_of(opening_type)
    fields = {
        field.name: field.type for field in opening.fields if field.name in ("region", "waive")
    }
    places = shapes.VarTupleType(record(character=str, side=str, row=str))
    usual = [
        {"character": key, "row": "back" if n else "front"}
        for team in teams
        for n, key in enumerate(team)
    ]
    initial = {"places": usual, "region": page.params.get("region")}
    return page.form("open", record(**fields, places=places), initial)


def _opening(form: Form) -> Json:
    sides: defaultdict[str, Json] = defaultdict(lambda: {"front": [], "back": []})
    for place in form.data.get("places", ()):
        if "side" in place:
            row = "back" if place.get("row") == "back" else "front"
            sides[place["side"]][row].append(place.get("character"))
    if len(sides) < 2:
        raise RefusedError.of("two_sides_needed", "/places")
    # Someone who is alone on a side has nobody to stand behind.
    lined_up = [
        side if side["front"] else {"front": side["back"]} for _, side in sorted(sides.items())
    ]
    rest = {field: value for field, value in form.data.items() if field != "places"}
    return Loose(rest | {"sides": lined_up})
