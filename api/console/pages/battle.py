"""One played battle: the field, the reader's cards, the GM's controls, and its story."""

from typing import Any

from litestar.response.base import ASGIResponse

from api.console.choices import Choices
from api.console.forms import Form
from api.console.hands import Hands
from api.console.page import CAMPAIGN, Page, page
from api.console.toasts import Undo
from api.service import battles
from api.service.access import Access, GmAccess
from api.service.battles import BattleSettings, Hand, PlayedBattleView
from api.service.errors import StaleError
from api.texts import battles as texts
from api.texts import plays
from api.texts.narration import Narrator
from domain.input.patches import plain
from domain.input.reading import Loose
from domain.refusals import ConflictError, RefusedError
from projections.engine.calculator import BattleSystem
from projections.views import viewers
from projections.views.viewers import Viewer
from replays.journal.receipts import ReceiptView
from replays.journal.replay import Replay
from replays.scenes.battles import battle_system_of


@page(CAMPAIGN + "/battles/{battle}")
async def battle(page: Page) -> ASGIResponse:
    access, known = await page.enter()
    view, scene, page.words = await battles.told(access, page.path["battle"])
    page.choices.words, title = page.words, texts.setting(view, scene, page.words)
    if page.posted is not None and view.status != "running":
        raise ConflictError.of("battle_over")
    if answer := await _press(page, access, view):
        return answer
    system, is_gm = battle_system_of(known.rules), access.caller.is_gm
    repertoires = await battles.repertoires(access, view.id, page.words)
    context: dict[str, Any] = {"repertoires": repertoires, "told_play": plays.told}
    if view.status == "running" and (is_gm or view.sealed):
        sealed = view.hands if view.sealed else battles.taken_back(access.as_gm(), view.id)
        page.choices.fixed["actor"] = _named(page, [k for k, f in view.fighters.items() if f.row])
        hands = context["hands"] = Hands(page, system, view, repertoires, sealed, is_gm=is_gm)
        if hands.form.submitted:
            with hands.catching():
                return await _send(page, access, view, hands)
    if view.status == "running" and is_gm:
        joining = context["joining"] = _joining_form(page, known, system, view)
        if joining.submitted:
            with joining.catching():
                return await _join(page, access.as_gm(), view, joining)
        ending = context["ending"] = _Ending(page, access.as_gm(), known, system, view)
        if receipt := await ending.take():
            # Voiding its entry would not let the battle go on, so there is no Undo.
            return page.done(
                page.url("battles", view.id),
                " ".join([page.say("arena.is_over"), *receipt.warnings]),
            )
    if view.status == "ended":
        context["result"] = _result(page, access, known, view.id)
    return page.render("battle.html", log=view, title=title, texts=texts, **context)


def _result(page: Page, access: Access, known: Replay, battle_id: str) -> str | None:
    """Who won, as far as the reader has been told."""
    ended = access.administration.battles[battle_id].ended
    outcome = known.outcome(ended.seq) if ended and ended.seq else None
    viewer = Viewer(frozenset(access.characters), access.caller.is_gm or known.state.revealed)
    seen = viewers.action(outcome, viewer) if outcome else None
    return Narrator(known, page.words).in_a_line(seen, []) if seen else None


def _named(page: Page, characters: list[str]) -> list[tuple[str, str]]:
    return [(key, page.words.who(key)) for key in characters]


def _done(
    page: Page, view: PlayedBattleView, said: str, undo: Undo | None = None, **params: Any
) -> ASGIResponse:
    return page.done(page.url("battles", view.id), page.say(f"arena.{said}", **params), undo=undo)


async def _press(page: Page, access: Access, view: PlayedBattleView) -> ASGIResponse | None:
    """The forms that are one button."""
    number, named = page.shown_number(), page.field("id")
    match page.field("_form"):
        case "withdraw":
            await battles.hand_in(access, view.id, named, Hand((), number))
            return _done(page, view, "withdrawn", character=named)
        case "take back":
            await battles.take_back(access.as_gm(), view.id, number)
            return _done(page, view, "taken_back", turn=number)
        case "pace":
            await battles.change_settings(access.as_gm(), view.id, BattleSettings(named == "auto"))
            return _done(page, view, "pace_auto" if named == "auto" else "pace_confirmed")
        case "unjoin":
            await battles.take_joining_back(access.as_gm(), view.id, named)
            return _done(page, view, "unjoined")
        case "unopen" if view.turns or view.taken_back or any(view.hands.values()):
            raise ConflictError.of("battle_begun")
        case "abandon" | "unopen":
            await battles.abandon(access.as_gm(), view.id)
            return page.done(page.url("battles"), page.say("arena.abandoned"))
    return None


async def _send(page: Page, access: Access, view: PlayedBattleView, hands: Hands) -> ASGIResponse:
    turn, plays_now = page.shown_number(), hands.form.button == "play"
    if turn != view.turns + 1:
        if plays_now and view.sealed and 0 < turn <= view.turns and not hands.is_changed:
            return _done(page, view, "played_already", turn=turn)
        hands.look_again()
        raise ConflictError.of("turn_passed", turn=view.turns + 1)
    undo = Undo("take back", number=turn)
    if not view.sealed:
        await battles.play_turn(access.as_gm(), view.id, Loose(plays=hands.stated(), turn=turn))
        return _done(page, view, "played", undo, turn=turn)
    changed = {key: Hand(tuple(each), turn) for key, each in hands.changed().items()}
    if plays_now:
        await battles.hand_in_together(access, view.id, changed, Loose(hands.gms_word, turn=turn))
        return _done(page, view, "played", undo, turn=turn)
    if hands.gms_word:
        raise RefusedError.of("ruling_needs_a_turn", "/rulings")
    if not (changed or any(seat.sealed for seat in hands.seats if not access.caller.is_gm)):
        raise RefusedError.of("nothing_picked")
    await battles.hand_in_together(access, view.id, changed)
    if (await battles.show(access, view.id)).turns >= turn:
        return _done(page, view, "handed_in_and_played", turn=turn)
    return _done(page, view, "handed_in")


def _joining_form(page: Page, known: Replay, system: BattleSystem, view: PlayedBattleView) -> Form:
    there = {key: fighter for key, fighter in view.fighters.items() if fighter.row}
    others = [k for k, each in known.state.characters.items() if k not in there and not each.fallen]
    choices = Choices(page.words, known)
    choices.fixed = dict.fromkeys(("front", "back"), _named(page, others))
    choices.fixed["beside"] = _named(page, [k for k, f in there.items() if not (f.fled or f.down)])
    return page.form("join", system.joining_type, None, choices)


async def _join(page: Page, access: GmAccess, view: PlayedBattleView, form: Form) -> ASGIResponse:
    await battles.join(access, view.id, form.data)
    come = [*form.data.get("front", ()), *form.data.get("back", ())]
    return _done(page, view, "joined", Undo("unjoin", str(come[0])), characters=come)


class _Ending:
    """The end is booked only while the form, the battle and the journal are as previewed."""

    def __init__(
        self,
        page: Page,
        access: GmAccess,
        known: Replay,
        system: BattleSystem,
        view: PlayedBattleView,
    ) -> None:
        self._page, self._access, self._id = page, access, view.id
        choices = Choices(page.words, known)
        there = _named(page, [key for key, fighter in view.fighters.items() if fighter.row])
        choices.fixed = dict.fromkeys(("winner", "actor"), there)
        omit = ["ref", *["turns"] * view.sealed]
        seldom = ("turns", "skill_uses", "on_conflict")
        self.form = page.form("end", system.closing_type, None, choices, omit=omit, seldom=seldom)
        self.preview: ReceiptView | None = None
        self.seen = self.objection = self.result = ""

    async def take(self) -> ReceiptView | None:
        form, access = self.form, self._access
        if form.submitted:
            with form.catching():
                digest, _, version = self._page.field("_seen").partition(" ")
                if form.button == "record" and digest != form.digest:
                    self.objection = self._page.say("changed_since")
                elif form.button == "record":
                    try:
                        return await battles.end(access, self._id, form.data, previewed=version)
                    except StaleError as error:
                        self.objection = self._page.words.refusal(error.refusals[0])
                self.seen = f"{form.digest} {battles.version(access, self._id)}"
                self.preview = await battles.end(access, self._id, form.data, dry_run=True)
                action = await battles.as_it_would_end(access, self._id, form.data)
                narrator = Narrator(access.journal.present, self._page.words)
                self.result = narrator.in_a_line(plain(action), [])
        return None


@page(CAMPAIGN + "/journal/{seq}/battle")
async def recorded(page: Page) -> ASGIResponse:
    access, known = await page.enter_as_gm()
    log = await battles.show_recorded(access, seq := page.number("seq"))
    outcome = known.outcome(seq)
    title = texts.setting(log, outcome.scene if outcome else known.state.scene, page.words)
    return page.render("battle.html", log=log, title=title, texts=texts, repertoires={})
