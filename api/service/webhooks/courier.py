"""Delivers webhooks: in order, at least once, and from where the last delivery stopped."""

import asyncio
import logging
import random
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from typing import Self

import httpx

from api.service import feeds
from api.service.callers import OPERATOR
from api.service.campaign import Campaign
from api.service.ledger import Ledger
from api.service.shelf import Change
from api.service.visit import Visit
from api.service.webhooks import messages, targets
from api.service.webhooks.messages import Pace
from domain.refusals import LedgerError, NotFoundError, RefusedError
from domain.values import Json
from domain.wording import Words
from replays.entries import DamagedError
from replays.table.events import WebhookAdded, WebhookAdvanced, WebhookRemoved

FIRST_PAUSE, LONGEST_PAUSE, TIMEOUT = 1.0, 3_600.0, 15.0
GONE = 410

log = logging.getLogger("grail")
logging.getLogger("httpx").setLevel(logging.WARNING)  # it would log each URL


class Courier:
    """A webhook has a task only while it has something to deliver."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._tasks: dict[str, asyncio.Task[None]] = {}
        self._paces: dict[str, Pace] = {}
        self._client: httpx.AsyncClient | None = None

    @asynccontextmanager
    async def on_duty(self) -> AsyncIterator[Self]:
        # No kept connections: they are shared by address, and each host must prove its own name.
        limits = httpx.Limits(max_keepalive_connections=0)
        async with httpx.AsyncClient(trust_env=False, limits=limits, timeout=TIMEOUT) as client:
            self._client, self._ledger.on_change = client, self.notice
            try:
                yield self
            finally:
                self._client = None
                for task in self._tasks.values():
                    task.cancel()

    async def look_at(self, campaign_id: str) -> None:
        try:
            self.notice(await self._ledger.campaign(campaign_id))
        except (DamagedError, NotFoundError) as error:
            log.error("Campaign %s: %s", campaign_id, Words().refusal(error.refusals[0]))

    def notice(self, campaign: Campaign) -> None:
        for webhook_id in campaign.table.webhooks if self._client else ():
            if webhook_id not in self._tasks:
                self._tasks[webhook_id] = asyncio.create_task(self._serve(campaign, webhook_id))

    async def _serve(self, campaign: Campaign, webhook_id: str) -> None:
        try:
            while webhook := campaign.table.webhooks.get(webhook_id):
                news = campaign.news()
                try:
                    if not await self._deliver_next(campaign, webhook) and not news.is_set():
                        return
                except LedgerError as error:
                    log.error("Webhook %s: %s", webhook_id, Words().refusal(error.refusals[0]))
                    await asyncio.sleep(FIRST_PAUSE)
            self._paces.pop(webhook_id, None)
        finally:
            del self._tasks[webhook_id]

    async def _deliver_next(self, campaign: Campaign, webhook: WebhookAdded) -> bool:
        """Delivers the next event, if there is one."""
        visit = await Visit.begin(self._ledger, OPERATOR, campaign.id, Words(webhook.language))
        if webhook.audience != "gm":
            visit.look_as(webhook.audience)
        for seq, event in await feeds.after(visit, webhook.seq, 1):
            outcome = await self._send_all(visit, webhook, seq, event)
            if outcome:
                await visit.change(partial(_note, visit, outcome))
            return True
        return False

    async def _send_all(
        self, visit: Visit, webhook: WebhookAdded, seq: int, event: Json
    ) -> WebhookAdvanced | WebhookRemoved | None:
        known, failures = await visit.known(), visit.campaign.webhook_failures
        if webhook.format == "discord":
            bodies = messages.discord(event, known.game, known.speaking(visit.words))
        else:
            bodies = messages.standard(
                visit.campaign.id, event, visit.journal.records[seq].recorded_at
            )
        for part, body in enumerate(bodies):
            message_id = f"msg_{webhook.id}_{visit.table.cursors.hide(seq)}_{part}"
            attempts = 0
            while (status := await self._send(webhook, message_id, body)) not in range(200, 300):
                if status == GONE:
                    return WebhookRemoved(webhook.id)
                failures[webhook.id] = str(status)
                log.warning("Webhook %s was not delivered: %s", webhook.id, status)
                pause = min(FIRST_PAUSE * 2 ** min(attempts, 20), LONGEST_PAUSE)
                await asyncio.sleep(pause * random.uniform(0.5, 1))
                attempts += 1
                if webhook.id not in visit.table.webhooks:
                    return None
        failures.pop(webhook.id, None)
        return WebhookAdvanced(webhook.id, seq)

    async def _send(self, webhook: WebhookAdded, message_id: str, body: bytes) -> int | str:
        """The answer's status, or the name of what went wrong: its text could hold the URL."""
        loop = asyncio.get_running_loop()
        rates = messages.DISCORD_RATES if webhook.format == "discord" else ()
        pace = self._paces.setdefault(webhook.id, Pace(rates))
        await asyncio.sleep(pace.wait(loop.time()))
        try:
            async with asyncio.timeout(TIMEOUT):
                response = await self._post(
                    webhook, messages.signed_headers(webhook.secret, message_id, body), body
                )
        except RefusedError:
            return "private_target"
        except (OSError, httpx.HTTPError) as error:
            return type(error).__name__
        pace.sent(loop.time(), messages.asked_wait(response.headers))
        return response.status_code

    async def _post(
        self, webhook: WebhookAdded, headers: dict[str, str], body: bytes
    ) -> httpx.Response:
        """Connects to an address that was checked, not to what the name means a moment later."""
        assert self._client
        url, allowed = targets.parse(webhook.url), self._ledger.settings.allow_private_webhooks
        headers["host"] = url.netloc.decode()
        failure: Exception = OSError()
        for address in await targets.addresses(url, allow_private=allowed):
            try:
                async with self._client.stream(
                    "POST",
                    url.copy_with(host=address),
                    content=body,
                    headers=headers,
                    extensions={"sni_hostname": url.raw_host.decode()},
                ) as response:
                    return response  # its body is never read
            except httpx.ConnectError as error:
                failure = error
        raise failure


def _note(visit: Visit, event: WebhookAdvanced | WebhookRemoved, change: Change) -> None:
    if event.id in visit.table.webhooks:
        visit.note(change, event)
