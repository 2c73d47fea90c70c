"""A duel, which is played in the open: each player's own moves, and the GM's running of it."""

from collections.abc import Iterator
from contextlib import nullcontext
from typing import Any

from litestar.response.base import ASGIResponse

from api.console import recording
from api.console.forms import Form
from api.console.page import CAMPAIGN, Page, page
from api.service import by_hand, play, posting
from api.service.access import Access, GmAccess
from api.texts.narration import Narrator
from domain.input.reading import Loose
from domain.refusals import ConflictError, NotFoundError
from domain.values import Json
from replays.journal.decoding import read_action
from replays.journal.replay import Replay
from replays.scenes.play_views import LiveView

_LABELS = ("ref", "note", "public_note")
_SELDOM = ("damage_by", "as_rolled", "order_each_round", "may_rebuild", "publish_moves", "target")


@page(CAMPAIGN + "/duel")
async def duel(page: Page) -> ASGIResponse:
    access, known = await page.enter()
    if (live := known.game.live_play) is None:
        return page.redirect(page.url("battles"))
    kinds = {str(kind.__struct_config__.tag): kind for kind in (*live.moves, *live.rulings)}
    view = await play.show(access)
    rulings, growth = dict(_rulings(page, view, kinds)), list(_growth(page, view, kinds))
    closing = page.form(
        "end session", known.game.action_types["end_session"], omit=["success", "waive", *_LABELS]
    )
    name = page.field("_form")
    if name.startswith("move "):
        shown = {form.name: form for form in (*rulings.values(), *dict(growth).values())}
        if (tag := name.split(" ")[1]) not in kinds:
            raise NotFoundError.of("no_route")
        # A move that was tapped has no field to stand beside, so its refusal is a toast.
        form = shown.get(name) or page.form(name, kinds[tag])
        if form.submitted:
            with form.catching() if name in shown else nullcontext():
                await play.move(access, Loose(form.data, type=tag), page.field("_number") or None)
                return page.done(page.url("duel"), page.say(f"duels.made.{tag}"))
    elif name in ("publish", "start session") or closing.submitted:
        return await _run_session(page, access.as_gm(), known, closing)
    narrator = Narrator(known, page.words)
    return page.render(
        "duel.html",
        view=view,
        sheets={key: character.as_json() for key, character in view.characters.items()},
        moves=_moves(view),
        rulings=rulings,
        growth=growth,
        closing=closing,
        seq=known.seq if access.caller.is_gm else None,
        unrecorded=await _unrecorded(page, access, known),
        story=list(filter(None, map(narrator.text, reversed(view.events)))),
    )


async def _unrecorded(page: Page, access: Access, known: Replay) -> str:
    """For the question before a new session, which would leave them behind."""
    if not access.caller.is_gm:
        return ""
    count = await access.work(lambda: by_hand.unrecorded(access, known))
    caution = ("draft_unrecorded", {"count": count, "scene": known.state.scene})
    return "\n" + page.words.warning(caution) if count else ""


def _moves(view: LiveView) -> dict[str, list[Json]]:
    """Of each duelist that the duel waits for, and that the reader may move."""
    moves: dict[str, list[Json]] = {}
    for option in view.options:
        if option.actor and (option.actor in view.awaited or option.type == "go_on"):
            moves.setdefault(option.actor, []).append(option.as_json())
    return moves


def _rulings(page: Page, view: LiveView, kinds: dict[str, Any]) -> Iterator[tuple[str, Form]]:
    """The GM's moves, which are nobody's."""
    board = view.board.as_json()
    duelists = [(key, page.words.who(key)) for key in view.characters]
    page.choices.fixed = dict.fromkeys(("/winner", "/target"), duelists)
    for tag in (option.type for option in view.options if option.actor is None):
        omit, initial = [*_LABELS], board["terms"] if tag == "set_duel_terms" else None
        if tag == "state_damage":
            omit += ["damage"] if board["attack"].get("feint") else ["hit_penalty", "evade_penalty"]
        if tag != "call_off_attack":
            yield tag, page.form(f"move {tag}", kinds[tag], initial, omit=omit, seldom=_SELDOM)


def _growth(page: Page, view: LiveView, kinds: dict[str, Any]) -> Iterator[tuple[str, Form]]:
    """What a player changes on a sheet between duels: a form for each card that it may change."""
    for option in (each.as_json() for each in view.options if each.actor):
        tag, actor = option["type"], option["actor"]
        if tag not in ("add_card", "strengthen_card", "rebuild_card", "raise_stat"):
            continue
        deck = {card["name"]: card for card in view.characters[actor].as_json().get("cards", ())}
        for card in option.get("cards") or [""]:
            initial = {"actor": actor, "card": deck.get(card, {}), "replaces": card}
            hidden = [
                "actor",
                "replaces",
                *["/card/name", "/card/type"] * (tag == "strengthen_card"),
            ]
            title = " · ".join(
                filter(None, (page.words.who(actor), page.words.term("action", tag), card))
            )
            yield (
                title,
                page.form(f"move {tag} {actor} {card}".strip(), kinds[tag], initial, hidden=hidden),
            )


async def _run_session(page: Page, access: GmAccess, known: Replay, closing: Form) -> ASGIResponse:
    """Players move by what is published, so each of these is. A session's start always is."""
    actions: list[Json] = [{"type": "publish"}]
    said = "published"
    if page.field("_form") == "publish":
        recording.check_all_seen(access, page.shown_number())
    else:
        if page.shown_number() != known.state.scene:
            raise ConflictError.of("play_went_on")
        access.expected_seqs = [str(known.seq)]
        actions, said = [{"type": "start_scene"}], "session_started"
    if closing.submitted:
        success = closing.button == "success"
        actions = [closing.data | {"type": "end_session", "success": success}, {"type": "publish"}]
        said = "succeeded" if success else "failed"
    await posting.post_all(access, [read_action(Loose(each), known.game) for each in actions], None)
    return page.done(page.url("duel"), page.say(f"duels.{said}"))
