"""The journal, a character's sheet, and an account's explanation."""

from litestar.response.base import ASGIResponse
from msgspec import Struct

from api.console.moments import past_of
from api.console.page import CAMPAIGN, Page, page
from api.service import disputes, queries
from api.service.queries import Moment, Narrowing
from api.texts import arithmetic, records
from api.texts.journal import JournalReader
from domain.refusals import NotFoundError
from domain.values import Id, Name, Seq, Value, Word
from projections.engine.cast import mentions
from projections.views.answers import EventView
from replays.journal.journal import Journal
from replays.journal.replay import Replay
from replays.queries import explanations, feeds, settlements

PAGE_LENGTH = 50
MOST_SEARCHED = 2_000  # by one request, since each entry must be put into words first


class Filter(Value, frozen=True):
    character: Id | None = None
    type: Word | None = None
    scene: Seq | None = None
    text: Name | None = None
    before: Seq | None = None


class Found(Struct, frozen=True):
    events: list[EventView]
    stopped_at: int | None  # if there are earlier entries to look at


@page(CAMPAIGN + "/journal")
async def journal(page: Page) -> ASGIResponse:
    access, present = await page.enter_as_gm()
    only, reader = page.query(Filter), JournalReader(access.journal, present, page.words)
    return page.render(
        "journal.html",
        found=await access.work(lambda: _search(access.journal, present, reader, only)),
        only=only,
        scene_title=reader.narrator.title,
        characters=present.state.characters,
        types=records.action_shapes(present.game),
    )


def _search(journal: Journal, present: Replay, reader: JournalReader, only: Filter) -> Found:
    events: list[EventView] = []
    seqs = range(min(present.seq, (only.before or present.seq + 1) - 1), 0, -1)
    for searched, seq in enumerate(seq for seq in seqs if _passes(journal, present, seq, only)):
        if len(events) == PAGE_LENGTH or searched == MOST_SEARCHED:
            return Found(events, seq + 1)
        event = feeds.event(journal, present, journal.records[seq], reader.words)
        events += [event] if only.text is None or reader.mentions(event, only.text) else []
    return Found(events, None)


def _passes(journal: Journal, present: Replay, seq: int, only: Filter) -> bool:
    outcome, written = present.outcome(seq), journal.records[seq].action
    action = outcome.action if outcome else written
    return (
        only.type in (None, action.type, written.type)
        and only.scene in (None, outcome and outcome.scene)
        and (
            only.character in (None, getattr(action, "id", None))
            or any(key == only.character for key, _ in mentions(action))
        )
    )


@page(CAMPAIGN + "/journal/{seq}")
async def entry(page: Page) -> ASGIResponse:
    access, present = await page.enter_as_gm()
    if not 0 < (seq := page.number("seq")) <= present.seq:
        raise NotFoundError.of("no_such_seq", seq=seq, last=present.seq)
    return page.render(
        "entry.html",
        event=feeds.event(access.journal, present, access.journal.records[seq], page.words),
        explanation=explanations.of_action(present, seq, page.words),
        last=present.seq,
        disputes=[each for each in disputes.listing(access) if each.target == seq],
    )


@page(CAMPAIGN + "/characters/{character}")
async def character(page: Page) -> ASGIResponse:
    (access, known), when = await page.enter(), page.query(Moment)
    return page.render(
        "character.html",
        sheet=await queries.character(access, page.path["character"], when),
        past=past_of(when, known, is_gm=access.caller.is_gm),
    )


@page(CAMPAIGN + "/characters/{character}/{account}")
async def account(page: Page) -> ASGIResponse:
    (access, known), only = await page.enter(), page.query(Narrowing)
    who, name = page.path["character"], page.path["account"]
    explanation = await queries.account(access, who, name, only.subject, only.track, only)
    terms = known.game.accounts_under(known.rules).get(explanation.account)
    tracks = {key[3] or "": held for key, held in settlements.balances(explanation).items()}
    is_graded = terms and terms.tracked and explanation.subject and not explanation.track
    return page.render(
        "account.html",
        explanation=explanation,
        title=arithmetic.title(explanation, page.words),
        grade=terms.grade(known.rules, tracks) if terms and is_graded else None,
        past=past_of(only, known, is_gm=access.caller.is_gm),
    )
