"""Raising and settling disputes."""

from litestar.response.base import ASGIResponse

from api.console.page import CAMPAIGN, Page, page
from api.service import disputes
from api.service.disputes import Audience
from api.texts import dispute_page
from domain.actions import Adjust
from domain.corrections import Correction
from replays.queries.explanations import Question

_ABOUT = ("character", "account", "subject", "track", "target")


@page(CAMPAIGN + "/disputes")
async def listing(page: Page) -> ASGIResponse:
    """A link from a number or an entry says what a new one is about."""
    access, _ = await page.enter()
    about = {field: page.params[field] for field in _ABOUT if field in page.params}
    form = page.form("claim", disputes.Claim, about, hidden=_ABOUT) if about else None
    if form and form.submitted:
        with form.catching():
            return page.redirect(
                page.url("disputes", (await disputes.open_dispute(access, form.read())).id)
            )
    return page.render(
        "disputes.html",
        form=form,
        about=Question(*(about.get(field, "") for field in _ABOUT[:4])),
        disputes=disputes.listing(access)[::-1],
        title_of=dispute_page.title,
    )


@page(CAMPAIGN + "/disputes/{dispute}")
async def dispute(page: Page) -> ASGIResponse:
    access, _ = await page.enter()
    case, form = await disputes.case(access, page.path["dispute"]), None
    if access.caller.is_gm and case.status == "open":
        recent = [
            r for r in access.journal.records[-500:] if isinstance(r.action, Correction | Adjust)
        ]
        page.choices.fixed["corrections"] = [
            (str(r.seq), f"#{r.seq} {page.words.term('action', r.action.type)}: {r.action.reason}")
            for r in recent[-20:]
        ]
        form = page.form("ruling", disputes.Ruling)
        if form.submitted:
            with form.catching():
                await disputes.close_dispute(access.as_gm(), case.id, form.read())
                return page.redirect(page.url("disputes", case.id))
    audience = page.query(Audience).audience or "public"
    audiences = page.choices.terms("audience", ["public"])
    if access.caller.is_gm:
        audiences += [(key, player.name) for key, player in access.administration.players.items()]
        audiences += page.choices.terms("audience", ["gm"])
    text = dispute_page.markdown(await disputes.case(access, case.id, audience), page.words)
    return page.render(
        "dispute.html",
        case=case,
        form=form,
        markdown=text,
        audience=audience,
        audiences=dict(audiences),
        title=dispute_page.title(case, page.words),
    )
