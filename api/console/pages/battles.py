"""Played battles."""

from typing import Any

from litestar.response.base import ASGIResponse
from msgspec import inspect as shapes

from api.console.choices import Choices
from api.console.forms import Form, record
from api.console.page import CAMPAIGN, Page, page
from api.service import battles
from api.service.access import Access
from api.service.battles import PlayedBattleView
from domain.input.reading import Loose, shape_of
from replays.journal.replay import Replay
from replays.scenes.battles import battle_system_of

_DETAILS = (
    "more_targets", "arm", "gaze", "hold", "cover", "army", "army_targets", "end_field", "turns",
    "summon_to", "support_spells", "shares", "rolls", "luck_rolls", "phantasm_damage", "spare",
    "rulings", "on_conflict",
)  # fmt: skip


@page(CAMPAIGN + "/battles")
async def listing(page: Page) -> ASGIResponse:
    access, known = await page.enter()
    form = (
        page.form("open", battle_system_of(known.rules).opening_type)
        if access.caller.is_gm
        else None
    )
    if form and form.submitted:
        with form.catching():
            opened = await battles.open_battle(access.as_gm(), form.data, auto_play=True)
            return page.redirect(page.url("battles", opened.id))
    return page.render("battles.html", form=form, battles=await battles.listing(access))


@page(CAMPAIGN + "/battles/{battle}")
async def battle(page: Page) -> ASGIResponse:
    access, known = await page.enter()
    log = await battles.show(access, key := page.path["battle"])
    system, here, forms = battle_system_of(known.rules), page.url("battles", key), {}
    if log.status == "running" and access.caller.is_gm:
        if page.field("_form") == "take back":
            await battles.take_back(access.as_gm(), key, page.shown_number())
            return page.redirect(here)
        if page.field("_form") == "abandon":
            await battles.abandon(access.as_gm(), key)
            return page.redirect(here)
        fighters = log.fighters.items()
        in_front = [k for k, f in fighters if f.row == "front"]
        waiting = [{"actor": k} for k in (log.awaited if log.sealed else in_front)]
        named = [(k, page.words.who(k)) for k, _ in fighters]
        page.choices.fixed = dict.fromkeys(("actor", "target", "winner", "more_targets"), named)
        forms["turn"] = page.form(
            "turn",
            system.turn_type,
            {"plays": waiting},
            omit=["turn"],
            seldom=(*_DETAILS, "spells"),
        )
        forms["end"] = page.form("end", system.closing_type, seldom=_DETAILS)
        for name, step in (("turn", battles.play_turn), ("end", battles.end)):
            if forms[name].submitted:
                with forms[name].catching():
                    # The turn that the form was shown for may have played by itself since.
                    shown = {"turn": page.shown_number() or None} if name == "turn" else {}
                    await step(access.as_gm(), key, Loose(forms[name].data | shown))
                    return page.redirect(here)
    elif log.status == "running" and log.sealed:
        sides = {f.side for f in log.fighters.values() if f.hp is not None and f.row and not f.fled}
        own = (c for c in access.characters if c in log.fighters)
        for character in (c for c in own if log.fighters[c].side in sides):
            form = forms[character] = await _hand_form(page, access, known, log, character)
            if form.submitted:
                with form.catching():
                    hand = battles.Hand(
                        tuple(map(Loose, form.data.get("plays", ()))), page.shown_number()
                    )
                    await battles.hand_in(access, key, character, hand)
                    return page.redirect(here)
    return page.render("battle.html", log=log, forms=forms)


async def _hand_form(
    page: Page, access: Access, known: Replay, log: PlayedBattleView, character: str
) -> Form:
    """It offers only what is open to the character now."""
    options, words = await battles.options(access, log.id, character), page.words
    choices, side = Choices(words, known, [character]), log.fighters[character].side
    standing = (k for k, f in log.fighters.items() if f.side != side and not (f.down or f.fled))
    foes = [(k, words.who(k)) for k in standing]
    choices.fixed = {
        "card": [
            (c.card, words.term("card", c.card) + (f" ×{c.left}" if c.left else ""))
            for c in options.cards
        ],
        "phantasm": [(p.phantasm, p.title) for p in options.phantasms],
        "spells": choices.terms("spell", options.spells),
        **dict.fromkeys(("target", "more_targets"), foes),
    }
    plays: Any = shapes.VarTupleType(
        shape_of(battle_system_of(known.rules).play_type), min_length=1
    )
    omit = ["actor", *(field for field, offered in choices.fixed.items() if not offered)]
    return page.form(
        f"hand {character}",
        record(plays=plays),
        {"plays": log.hands.get(character, [])},
        choices,
        omit=omit,
        seldom=_DETAILS,
    )


@page(CAMPAIGN + "/journal/{seq}/battle")
async def recorded(page: Page) -> ASGIResponse:
    access, _ = await page.enter_as_gm()
    return page.render(
        "battle.html", log=await battles.show_recorded(access, page.number("seq")), forms={}
    )
