"""Raising disputes, and settling one: correcting, ruling and publishing."""

from collections.abc import Callable, Sequence
from typing import Any

from litestar.response.base import ASGIResponse
from msgspec.structs import replace

from api.console.page import CAMPAIGN, Page, page
from api.service import dispute_views, disputes, posting
from api.service.access import Access, GmAccess
from api.service.dispute_views import DisputeView
from api.service.disputes import Audience, Proposal, Ruling
from api.texts import arithmetic, dispute_page, labels
from domain.actions import Publish
from domain.input.reading import read
from domain.values import Json
from projections.views.answers import EventView
from replays.queries import feeds
from replays.queries.answers import Explanation
from replays.queries.explanations import Question
from replays.queries.settlements import Matter

_ABOUT = ("character", "account", "subject", "track", "target")


@page(CAMPAIGN + "/disputes")
async def listing(page: Page) -> ASGIResponse:
    """A link from a number or an entry says what a new one is about."""
    access, _ = await page.enter()
    about = {field: page.params[field] for field in _ABOUT if field in page.params}
    form = page.form("claim", disputes.Claim, about, hidden=_ABOUT) if about else None
    if form and form.submitted:
        with form.catching():
            opened = await disputes.open_dispute(access, form.read())
            return page.done(page.url("disputes", opened.id), page.say("case.raised"))
    named, listed = await _naming(page, access), disputes.listing(access, hold=True)[::-1]
    return page.render(
        "disputes.html",
        form=form,
        about=named(_claimed(access, about)) if about else None,
        disputes=sorted(
            listed, key=lambda each: (each.status != "open", each.published is not False)
        ),
        titles={each.id: named(_matter(access, each)) for each in listed},
    )


def _matter(access: Access, case: DisputeView) -> Matter:
    return dispute_views.matter_of(disputes.find(access, case.id))


def _claimed(access: Access, about: dict[str, str]) -> Matter:
    if not (target := about.get("target")):
        return Question(*(about.get(field, "") for field in _ABOUT[:4]))
    if not access.caller.is_gm:
        return access.administration.cursors.find(target) or 0
    return int(target) if target.isdecimal() and len(target) < 10 else 0


async def _naming(page: Page, access: Access) -> Callable[[Matter], str]:
    """An action is named by as much as the reader saw of it."""
    words, known = page.words, await access.known()
    seen = None if access.caller.is_gm else await access.perspective()

    def named(matter: Matter) -> str:
        if isinstance(matter, Question):
            return f"{words.who(matter.character)} · {labels.account_title(matter, words)}"
        event = None
        if 0 < matter <= known.seq:
            event = seen.event(matter) if seen else _event(page, access, matter)
        action = (event and (event.amended_action or event.action)) or {}
        parts = [
            event and event.seq and f"#{event.seq}",
            event and event.scene and words.say("phrase.scene", number=event.scene),
            words.who(action.get("actor") or action.get("character") or ""),
            labels.action_title(action, words) if action else page.say("case.an_event"),
            words.where(action.get("region") or ""),
        ]
        return " · ".join(str(part) for part in parts if part)

    return named


def _event(page: Page, access: Access, seq: int) -> EventView:
    journal = access.journal
    return feeds.event(journal, journal.present, journal.records[seq], page.words)


@page(CAMPAIGN + "/disputes/{dispute}")
async def dispute(page: Page) -> ASGIResponse:
    access, _ = await page.enter()
    case, steps = await disputes.case(access, page.path["dispute"], hold=True), dict[str, Any]()
    if page.field("_form") == "publish":
        access.expected_seqs = [str(page.shown_number())]
        await posting.post(access.as_gm(), Publish())
        return page.done(page.url("disputes", case.id), page.say("case.told"))
    if access.caller.is_gm:
        gm, proposal = access.as_gm(), None
        if case.status == "open":
            proposal = await disputes.propose(gm, case.id, *map(_ticked(page), ("also", "without")))
        steps = _steps(page, gm, case, proposal)
        if page.field("_form") == "ruling" and page.field("_do") != "reshape":
            if proposal is None or page.field("_seen") == steps["seen"]:
                return await _rule(page, gm, case, proposal.cited if proposal else ())
            steps["has_changed"] = True
    before = case.before
    return page.render(
        "dispute.html",
        case=case,
        about=(await _naming(page, access))(_matter(access, case)),
        held=arithmetic.held(before, page.words) if isinstance(before, Explanation) else None,
        **steps,
        **await _text(page, access, case),
    )


def _ticked(page: Page) -> Callable[[str], set[int]]:
    posted = page.posted or {}
    return lambda name: {int(n) for n in posted.get(name, ()) if n.isdecimal() and len(n) < 10}


def _steps(page: Page, access: GmAccess, case: DisputeView, proposal: Proposal | None) -> Json:
    """What a GM is shown besides."""
    journal = access.journal
    cited = proposal.cited if proposal else [each.seq for each in case.cited or ()]
    offered = [*proposal.likely, *proposal.others] if proposal else []
    unpublished = range(journal.publications[-1] + 1, journal.present.seq + 1)
    is_waiting = any(seq in unpublished for seq in cited)
    return {
        "proposal": proposal,
        "cited": cited,
        "events": {
            seq: _event(page, access, seq) for seq in (*cited, *offered, case.target) if seq
        },
        "is_waiting": is_waiting,
        "others_waiting": sum(seq not in cited for seq in unpublished),
        "head": journal.present.seq,
        # With something to publish, the ruling is for the whole journal as it was shown.
        "seen": f"{cited} {journal.present.seq if is_waiting else ''}",
    }


async def _rule(
    page: Page, access: GmAccess, case: DisputeView, cited: Sequence[int]
) -> ASGIResponse:
    written = read({"ruling": page.field("ruling").replace("\r\n", "\n")}, Ruling)
    publish = page.field("_do") == "publish"
    ruling = replace(written, corrections=tuple(cited), hold=True, publish=publish)
    closed = await disputes.close_dispute(access, case.id, ruling)
    said = page.say("case.told" if closed.published else "case.kept")
    return page.done(page.url("disputes", case.id), said)


async def _text(page: Page, access: Access, case: DisputeView) -> Json:
    """The dispute as a text to paste, and whom else it could be written for."""
    audience = page.query(Audience).audience or "public"
    audiences = page.choices.terms("audience", ["public"])
    if access.caller.is_gm:
        audiences += [(key, player.name) for key, player in access.administration.players.items()]
        audiences += page.choices.terms("audience", ["gm"])
    shown = await disputes.case(access, case.id, audience, hold=True)
    return {
        "markdown": dispute_page.markdown(shown, page.words, keys=False),
        "audience": audience,
        "audiences": dict(audiences),
    }
