"""The journal, a character's sheet, and an account's explanation."""

from itertools import islice

from litestar.response.base import ASGIResponse

from api.console.page import CAMPAIGN, Page, page
from api.service import queries
from api.service.queries import Moment, Narrowing
from api.texts import records
from domain.input.spelling import bare
from domain.refusals import NotFoundError
from domain.values import Id, Name, Seq, Value, Word
from projections.engine.cast import mentions
from projections.views.answers import EventView
from replays.queries import explanations, feeds

PAGE_LENGTH = 50


class Filter(Value, frozen=True):
    character: Id | None = None
    type: Word | None = None
    scene: Seq | None = None
    text: Name | None = None
    before: Seq | None = None


@page(CAMPAIGN + "/journal")
async def journal(page: Page) -> ASGIResponse:
    access, present = await page.enter_as_gm()
    only = page.query(Filter)

    def matches(seq: int) -> bool:
        outcome = present.outcome(seq)
        action = outcome.action if outcome else access.journal.records[seq].action
        named = [getattr(action, "id", None), *(key for key, _ in mentions(action))]
        return (
            only.type in (None, action.type)
            and only.character in (None, *named)
            and only.scene in (None, outcome and outcome.scene)
            and (only.text is None or bare(only.text) in bare(repr(action)))
        )

    def find() -> list[EventView]:
        seqs = islice(
            filter(matches, range(min(present.seq, (only.before or present.seq + 1) - 1), 0, -1)),
            PAGE_LENGTH,
        )
        return [
            feeds.event(access.journal, present, access.journal.records[seq], page.words)
            for seq in seqs
        ]

    events = await access.work(find)
    return page.render(
        "journal.html",
        events=events,
        only=only,
        more=len(events) == PAGE_LENGTH,
        characters=present.state.characters,
        types=records.action_shapes(present.game),
    )


@page(CAMPAIGN + "/journal/{seq}")
async def entry(page: Page) -> ASGIResponse:
    access, present = await page.enter_as_gm()
    if not 0 < (seq := page.number("seq")) <= present.seq:
        raise NotFoundError.of("no_such_seq", seq=seq, last=present.seq)
    event = feeds.event(access.journal, present, access.journal.records[seq], page.words)
    return page.render(
        "entry.html", event=event, explanation=explanations.of_action(present, seq, page.words)
    )


@page(CAMPAIGN + "/characters/{character}")
async def character(page: Page) -> ASGIResponse:
    access, _ = await page.enter()
    sheet = await queries.character(access, page.path["character"], page.query(Moment))
    return page.render("character.html", sheet=sheet)


@page(CAMPAIGN + "/characters/{character}/{account}")
async def account(page: Page) -> ASGIResponse:
    (access, _), only = await page.enter(), page.query(Narrowing)
    who, name = page.path["character"], page.path["account"]
    return page.render(
        "account.html",
        explanation=await queries.account(access, who, name, only.subject, only.track, only),
    )
