"""Adding, listing and removing a campaign's webhooks."""

import base64
import secrets
from contextlib import suppress
from typing import Annotated, Any, Literal

from msgspec import Meta
from msgspec.structs import replace

from api.service import clock, table_events, tokens
from api.service.access import Access, GmAccess
from api.service.callers import new_id
from api.service.storage.administration import Webhook
from api.service.storage.events import WebhookAdded, WebhookFailed, WebhookRemoved, WebhooksUsed
from api.service.storage.writer import Change
from api.service.webhooks import discord, targets
from domain.answers import Answer
from domain.refusals import NotFoundError, RefusedError
from domain.values import Name, Value
from domain.wording import Words
from replays.journal.entries import Record

MAX_WEBHOOKS = 50


class NewWebhook(Value, frozen=True):
    """`audience` is `gm`, `public`, or a player's id or name: whose view it is sent.

    Without a `format`, it is `discord` for one of Discord's addresses, and otherwise `json`.
    Unless `reminders` says otherwise, one in Discord's format gets them, and any other does not.
    """

    url: Annotated[str, Meta(min_length=1, max_length=2_000)]
    audience: Name
    format: Literal["json", "discord"] | None = None
    language: Literal["en", "ko", "ja"] | None = None
    reminders: bool | None = None
    table: bool = False


class WebhookView(Answer):
    """A webhook, by its host alone: the rest of its URL is often its password."""

    id: str
    host: str
    audience: str
    format: str
    language: str
    delivered_seq: int
    failure: str | None
    reason: str | None
    stopped: bool
    skipped: int
    secret: str | None = None
    table: bool = False


class Webhooks(Answer):
    """All the webhooks."""

    webhooks: list[WebhookView]


def _described(access: Access, webhook: Webhook) -> WebhookView:
    added, failed = webhook.added, webhook.trouble or webhook.last_skipped
    return WebhookView(
        id=added.id,
        host=targets.parse(added.url).host,
        audience=added.audience,
        format=added.format,
        language=added.language,
        delivered_seq=webhook.seq,
        failure=failed.failure if failed else None,
        reason=_reason(webhook, failed, access.words) if failed else None,
        stopped=webhook.stopped,
        skipped=webhook.skipped,
        table=added.table is not None,
    )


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


def listing(access: GmAccess) -> list[WebhookView]:
    return [_described(access, webhook) for webhook in access.administration.webhooks.values()]


async def add(access: GmAccess, wanted: NewWebhook) -> WebhookView:
    """It gets what happens from now on."""
    ledger, url = access.ledger, targets.parse(wanted.url)
    with suppress(OSError):  # a host that cannot be found now is checked again at each delivery
        await targets.addresses(url, allow_private=ledger.settings.allow_private_webhooks)
    if access.campaign.id not in ledger.directory.with_webhooks:
        await ledger.note(access.caller.name, WebhooksUsed(access.campaign.id))
    if wanted.table:
        await clock.catch_up(access)

    def plan(change: Change) -> WebhookAdded:
        if len(access.administration.webhooks) >= MAX_WEBHOOKS:
            raise RefusedError.of("too_many", limit=MAX_WEBHOOKS)
        audience, journal = wanted.audience, access.journal
        if audience not in ("gm", "public"):
            audience = tokens.player_id(access, audience, "/audience")
        secret = "whsec_" + base64.b64encode(secrets.token_bytes(32)).decode()
        seq = journal.present.seq if audience == "gm" else journal.publications[-1]
        language = wanted.language or access.words.language
        style = wanted.format or ("discord" if discord.is_address(url) else "json")
        token = access.holder.id or "operator"
        added = WebhookAdded(new_id(), wanted.url, audience, style, secret, seq, language, token)
        table = table_events.last_place(access) if wanted.table else None
        return access.note(change, replace(added, reminders=wanted.reminders, table=table)).action

    def again(change: Change, earlier: list[Record[Any]]) -> WebhookAdded:
        added: WebhookAdded = earlier[0].action
        return added

    added = await access.write(plan, again)
    return replace(_described(access, Webhook(added, added.seq)), secret=added.secret)


async def remove(access: GmAccess, webhook_id: str) -> None:

    def plan(change: Change) -> None:
        if webhook_id not in access.administration.webhooks:
            raise NotFoundError.of("not_found", thing="webhook")
        access.note(change, WebhookRemoved(webhook_id))

    await access.write(plan)
