"""Adding, listing and removing a campaign's webhooks."""

import base64
import secrets
from contextlib import suppress
from typing import Annotated, Any, Literal

from msgspec import Meta

from api.service import tokens
from api.service.callers import new_id
from api.service.shelf import Change
from api.service.visit import Visit
from api.service.webhooks import targets
from domain.refusals import NotFoundError, RefusedError
from domain.values import Json, Name, Value
from replays.entries import Record, Stamp
from replays.table.directory import STREAM
from replays.table.events import WebhookAdded, WebhookRemoved, WebhooksUsed

MAX_WEBHOOKS = 50


class NewWebhook(Value, frozen=True):
    """`audience` is `gm`, `public`, or a player's id or name: whose view it is sent."""

    url: Annotated[str, Meta(min_length=1, max_length=2_000)]
    audience: Name
    format: Literal["json", "discord"] = "json"
    language: Literal["en", "ko", "ja"] | None = None


def _described(visit: Visit, webhook: WebhookAdded) -> Json:
    """With the host alone: the rest of a webhook's URL is often its password."""
    return {
        "id": webhook.id,
        "host": targets.parse(webhook.url).host,
        "audience": webhook.audience,
        "format": webhook.format,
        "language": webhook.language,
        "delivered_seq": webhook.seq,
        "failure": visit.campaign.webhook_failures.get(webhook.id),
    }


def listing(visit: Visit) -> list[Json]:
    visit.require_gm()
    return [_described(visit, webhook) for webhook in visit.table.webhooks.values()]


async def add(visit: Visit, wanted: NewWebhook) -> Json:
    """It gets what happens from now on."""
    visit.require_gm()
    ledger, url = visit.ledger, targets.parse(wanted.url)
    with suppress(OSError):  # a host that cannot be found now is checked again at each delivery
        await targets.addresses(url, allow_private=ledger.settings.allow_private_webhooks)
    if visit.campaign.id not in ledger.directory.with_webhooks:
        used = WebhooksUsed(visit.campaign.id)
        await ledger.write(
            Stamp(visit.caller.name), lambda c: c.note(STREAM, ledger.directory, used)
        )

    def plan(change: Change) -> WebhookAdded:
        if len(visit.table.webhooks) >= MAX_WEBHOOKS:
            raise RefusedError.of("too_many", limit=MAX_WEBHOOKS)
        audience, journal = wanted.audience, visit.journal
        if audience not in ("gm", "public"):
            audience = tokens.player_id(visit, audience, "/audience")
        secret = "whsec_" + base64.b64encode(secrets.token_bytes(32)).decode()
        seq = journal.present.seq if audience == "gm" else journal.publications[-1]
        language = wanted.language or visit.words.language
        added = WebhookAdded(new_id(), wanted.url, audience, wanted.format, secret, seq, language)
        return visit.note(change, added).action

    def again(change: Change, earlier: list[Record[Any]]) -> WebhookAdded:
        added: WebhookAdded = earlier[0].action
        return added

    webhook = await visit.write(plan, again)
    return _described(visit, webhook) | {"secret": webhook.secret}


async def remove(visit: Visit, webhook_id: str) -> None:
    visit.require_gm()

    def plan(change: Change) -> None:
        if webhook_id not in visit.table.webhooks:
            raise NotFoundError.of("not_found", thing="webhook")
        visit.note(change, WebhookRemoved(webhook_id))

    await visit.change(plan)
