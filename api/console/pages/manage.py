"""Players, tokens, webhooks and exports."""

from litestar.response.base import ASGIResponse

from api.console.choices import Choices
from api.console.page import CAMPAIGN, Page, page
from api.http.replies import text_reply
from api.service import archiving, players, tokens
from api.service.webhooks import registry
from api.texts import spreadsheets
from domain.refusals import NotFoundError
from domain.values import Json
from replays.files import archives

_REMOVALS = {
    "remove player": players.remove,
    "revoke token": tokens.revoke,
    "remove webhook": registry.remove,
}


@page(CAMPAIGN + "/manage")
async def manage(page: Page) -> ASGIResponse:
    access, present = await page.enter_as_gm()
    if remove := _REMOVALS.get(page.field("_form")):
        await remove(access, page.field("id"))
        return page.redirect(page.url("manage"))
    seated = [(player.id, player.name) for player in players.listing(access)]
    choices = Choices(page.words, present)
    audiences = choices.terms("audience", ("public", "gm"))
    choices.fixed = {"players": seated, "audience": [*audiences, *seated]}
    forms = {
        "player": page.form("player", players.NewPlayer),
        "token": page.form("token", tokens.NewToken, {"role": "gm"}, choices),
        "webhook": page.form("webhook", registry.NewWebhook, {"audience": "public"}, choices),
    }
    # What is made is shown in this answer, and never again.
    made: object = (
        await players.rotate(access, page.field("id")) if page.field("_form") == "rotate" else None
    )
    for name, make in (("player", players.add), ("token", tokens.issue), ("webhook", registry.add)):
        if (form := forms[name]).submitted:
            with form.catching():
                made, form.data = await make(access, form.read()), {}
    changes = {
        p.id: page.form(f"change {p.id}", players.PlayerChange, p.as_json())
        for p in players.listing(access)
    }
    for key, form in changes.items():
        if form.submitted:
            with form.catching():
                form.data.setdefault("characters", [])
                await players.update(access, key, form.read())
                return page.redirect(page.url("manage"))
    lists: Json = {
        "players": players.listing(access),
        "tokens": tokens.listing(access),
        "webhooks": registry.listing(access),
        "audiences": dict(choices.fixed["audience"]),
    }
    origin = f"{page.raw.url.scheme}://{page.raw.headers.get('host', '')}"
    return page.render(
        "manage.html", forms=forms, changes=changes, made=made, origin=origin, **lists
    )


@page(CAMPAIGN + "/export/{file}")
async def export(page: Page) -> ASGIResponse:
    access, present = await page.enter_as_gm()
    if (name := page.path["file"]) == "archive":
        return text_reply(
            await archiving.export(access), archives.MEDIA_TYPE, f"{access.campaign.id}.jsonl"
        )
    if name not in spreadsheets.SHEETS:
        raise NotFoundError.of("no_route")
    data = await access.work(lambda: spreadsheets.export(name, present, page.words))
    return text_reply(data, spreadsheets.MEDIA_TYPE, f"{name}.csv")
