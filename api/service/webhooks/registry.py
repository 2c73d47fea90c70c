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
from api.service.webhooks import discord, targets
from domain.refusals import NotFoundError, RefusedError
from domain.values import Json, Name, Value
from domain.wording import Words
from replays.entries import Record, Stamp
from replays.table.directory import STREAM
from replays.table.events import WebhookAdded, WebhookFailed, WebhookRemoved, WebhooksUsed
from replays.table.table import Webhook

MAX_WEBHOOKS = 50


class NewWebhook(Value, frozen=True):
    """`audience` is `gm`, `public`, or a player's id or name: whose view it is sent.

    Without a `format`, it is `discord` for one of Discord's addresses, and otherwise `json`.
    """

    url: Annotated[str, Meta(min_length=1, max_length=2_000)]
    audience: Name
    format: Literal["json", "discord"] | None = None
    language: Literal["en", "ko", "ja"] | None = None


def _described(visit: Visit, webhook: Webhook) -> Json:
    """With the host alone: the rest of a webhook's URL is often its password."""
    added, failed = webhook.added, webhook.trouble or webhook.last_skipped
    return {
        "id": added.id,
        "host": targets.parse(added.url).host,
        "audience": added.audience,
        "format": added.format,
        "language": added.language,
        "delivered_seq": webhook.seq,
        "failure": failed and failed.failure,
        "reason": failed and _reason(webhook, failed, visit.words),
        "stopped": webhook.stopped,
        "skipped": webhook.skipped,
    }


def _reason(webhook: Webhook, failed: WebhookFailed, words: Words) -> str:
    """What went wrong and its remedy, and then what has become of the messages."""
    if failed.fate == "stopped" and failed.failure == "400":
        cause = "wrong_format"
    elif failed.failure.isdecimal():
        known = words.has(f"webhook.discord_{failed.code}")
        cause = f"discord_{failed.code}" if known else f"answer_{failed.fate}"
    else:
        cause = failed.failure if words.has(f"webhook.{failed.failure}") else "unreachable"
    answer = f"{failed.failure} {failed.text}".strip()
    fate = words.say(f"webhook.{failed.fate}", count=webhook.skipped)
    return f"{words.say(f'webhook.{cause}', answer=answer)} {fate}"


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
        style = wanted.format or ("discord" if discord.is_address(url) else "json")
        token = visit.holder.id or "operator"
        added = WebhookAdded(new_id(), wanted.url, audience, style, secret, seq, language, token)
        return visit.note(change, added).action

    def again(change: Change, earlier: list[Record[Any]]) -> WebhookAdded:
        added: WebhookAdded = earlier[0].action
        return added

    added = await visit.write(plan, again)
    return _described(visit, Webhook(added, added.seq)) | {"secret": added.secret}


async def remove(visit: Visit, webhook_id: str) -> None:
    visit.require_gm()

    def plan(change: Change) -> None:
        if webhook_id not in visit.table.webhooks:
            raise NotFoundError.of("not_found", thing="webhook")
        visit.note(change, WebhookRemoved(webhook_id))

    await visit.change(plan)
