"""Delivers webhooks: in order, at least once, and from where the last delivery stopped."""

import asyncio
import logging
import random
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from datetime import datetime
from http.cookiejar import CookieJar, DefaultCookiePolicy
from typing import Self

import httpx

from api.service import clock, feeds, reminders, reports, scheduling
from api.service.access import Access
from api.service.callers import OPERATOR
from api.service.feeds import Place
from api.service.ledger import Ledger
from api.service.storage.administration import Webhook
from api.service.storage.campaign import Campaign
from api.service.storage.events import WebhookAdded, WebhookAdvanced, WebhookFailed, WebhookRemoved
from api.service.storage.writer import Change
from api.service.webhooks import discord, messages, targets
from api.service.webhooks.messages import Pace
from api.texts.markup import Paragraph
from domain.refusals import LedgerError, NotFoundError, RefusedError
from domain.wording import Words
from projections.engine.fold import FoldError
from projections.views.answers import EventView
from replays.journal.entries import DamagedError, now, timestamp
from replays.scenes.events import Event, Reminded

FIRST_PAUSE, LONGEST_PAUSE, TIMEOUT = 1.0, 3_600.0, 15.0
GONE = "410"
LONGEST_ANSWER = 4_096

log = logging.getLogger("grail")
logging.getLogger("httpx").setLevel(logging.WARNING)  # it would log each URL


class Courier:
    """A webhook has a task only while it has something to deliver."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._tasks: dict[str, asyncio.Task[None]] = {}
        self._paces: dict[str, Pace] = {}
        self._alarms: dict[str, datetime] = {}  # by campaign, which need not stay in memory
        self._client: httpx.AsyncClient | None = None

    @asynccontextmanager
    async def on_duty(self) -> AsyncIterator[Self]:
        # No kept connections: they are shared by address, and each host must prove its own name.
        limits = httpx.Limits(max_keepalive_connections=0)
        # No cookies either: what one receiver set would go to the next at the same address.
        cookies = CookieJar(DefaultCookiePolicy(allowed_domains=()))
        async with httpx.AsyncClient(
            trust_env=False, limits=limits, cookies=cookies, timeout=TIMEOUT
        ) as client:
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
        except (DamagedError, FoldError, NotFoundError) as error:
            log.error("Campaign %s: %s", campaign_id, Words().refusal(error.refusals[0]))

    def notice(self, campaign: Campaign) -> None:
        for webhook_id, webhook in campaign.administration.webhooks.items() if self._client else ():
            if webhook_id not in self._tasks and not webhook.stopped:
                self._tasks[webhook_id] = asyncio.create_task(self._serve(campaign, webhook_id))

    async def _serve(self, campaign: Campaign, webhook_id: str) -> None:
        try:
            while (
                webhook := campaign.administration.webhooks.get(webhook_id)
            ) and not webhook.stopped:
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

    async def _deliver_next(self, campaign: Campaign, webhook: Webhook) -> bool:
        """Delivers the next event, if there is one."""
        added = webhook.added
        access = await Access.begin(self._ledger, OPERATOR, campaign.id, Words(added.language))
        if added.audience != "gm":
            access.look_as(added.audience)
        eyes = access.characters

        def is_wanted() -> bool:
            return access.characters == eyes

        found, _ = await feeds.following(access, Place(webhook.seq, webhook.table), 1)
        for place, event in found:
            own = (0, place.table or 0) if event.table else (place.seq,)
            name = access.administration.cursors.hide(*own)
            bodies = await _bodies(access, added, place.seq, event)
            if await self._deliver_all(access, added, name, bodies, is_wanted):
                await _note(access, added, WebhookAdvanced(added.id, place.seq, place.table))
            return True
        if webhook.table is not None and (alarm := await clock.next_alarm(access)):
            self._set_alarm(campaign.id, alarm)
        return added.gets_reminders and await self._remind(access, added)

    def _set_alarm(self, campaign_id: str, at: datetime) -> None:
        self._alarms[campaign_id] = min(at, self._alarms.get(campaign_id, at))

    async def _remind(self, access: Access, added: WebhookAdded) -> bool:
        """Once for each deadline, and only while it is still of use."""
        known = await access.known()
        orders = scheduling.current(access, known)
        if not (orders and orders.deadline and orders.reminder_at):
            return False
        if now() < orders.reminder_at:
            self._set_alarm(access.campaign.id, orders.reminder_at)
        sent = Reminded(orders.start.seq, added.id, orders.deadline)
        if sent in orders.file.reminded or not (reminder := reminders.due(access, known, orders)):
            return False

        def is_wanted() -> bool:
            as_now = scheduling.orders_of(access, known, reminder.scene)
            return reminders.due(access, known, as_now) == reminder

        bodies = (
            discord.bodies([Paragraph(reminder.text)])
            if added.format == "discord"
            else messages.standard(access.campaign.id, "reminder", reminder, timestamp())
        )
        name = f"r{reminder.scene}t{reminder.deadline.timestamp():.0f}"
        if await self._deliver_all(access, added, name, bodies, is_wanted):
            await _note(access, added, sent)
        return True

    async def ring(self) -> None:
        """Looks at each campaign whose alarm is due: by the wall clock, which never sleeps."""
        for campaign_id in [key for key, at in self._alarms.items() if at <= now()]:
            del self._alarms[campaign_id]
            await self.look_at(campaign_id)

    async def _deliver_all(
        self,
        access: Access,
        added: WebhookAdded,
        name: str,
        bodies: list[bytes],
        is_wanted: Callable[[], bool],
    ) -> bool:
        for part, body in enumerate(bodies):
            message_id = f"msg_{added.id}_{name}_{part}"
            if not await self._deliver(access, added, message_id, body, is_wanted):
                return False
        return True

    async def _deliver(
        self,
        access: Access,
        added: WebhookAdded,
        message_id: str,
        body: bytes,
        is_wanted: Callable[[], bool],
    ) -> bool:
        """Tries until the message is dealt with. False if it is no longer to be sent."""
        loop, attempts = asyncio.get_running_loop(), 0
        pace = self._paces.setdefault(added.id, Pace(discord.RATES if _is_discord(added) else ()))
        while True:
            await asyncio.sleep(pace.wait(loop.time()))
            await self._ledger.campaign(access.campaign.id)  # with what other workers have written
            webhook = access.administration.webhooks.get(added.id)
            if webhook is None or webhook.stopped or not is_wanted():
                return False
            if (failed := await self._send(added, pace, message_id, body)) is None:
                return True
            log.warning("Webhook %s was not delivered: %s", added.id, failed.failure)
            if failed != webhook.trouble:
                await _note(
                    access, added, WebhookRemoved(added.id) if failed.failure == GONE else failed
                )
            if failed.fate != "retried" or failed.failure == GONE:
                return failed.fate == "skipped"
            pause = min(FIRST_PAUSE * 2 ** min(attempts, 20), LONGEST_PAUSE)
            await asyncio.sleep(pause * random.uniform(0.5, 1))
            attempts += 1

    async def _send(
        self, added: WebhookAdded, pace: Pace, message_id: str, body: bytes
    ) -> WebhookFailed | None:
        """Of an error only the name is kept: its text could hold the URL."""
        headers = messages.signed_headers(added.secret, message_id, body)
        try:
            async with asyncio.timeout(TIMEOUT):
                response, answer = await self._post(added, headers, body)
        except RefusedError:
            return WebhookFailed(added.id, "private_target")
        except (OSError, httpx.HTTPError) as error:
            return WebhookFailed(added.id, type(error).__name__)
        pace.sent(asyncio.get_running_loop().time(), messages.asked_wait(response.headers))
        if response.is_success:
            return None
        if _is_discord(added):
            return discord.failure(added, response.status_code, answer)
        return WebhookFailed(added.id, str(response.status_code))

    async def _post(
        self, added: WebhookAdded, headers: dict[str, str], body: bytes
    ) -> tuple[httpx.Response, bytes]:
        """Connects to an address that was checked, not to what the name means a moment later."""
        assert self._client
        url, allowed = targets.parse(added.url), self._ledger.settings.allow_private_webhooks
        headers |= {"host": url.netloc.decode(), "accept-encoding": "identity"}
        if _is_discord(added):
            url, headers["user-agent"] = discord.confirmed(url), discord.USER_AGENT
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
                    if response.is_client_error and _is_discord(added):
                        return response, await anext(response.aiter_raw(LONGEST_ANSWER), b"")
                    return response, b""
            except httpx.ConnectError as error:
                failure = error
        raise failure


def _is_discord(added: WebhookAdded) -> bool:
    return added.format == "discord" or discord.is_address(targets.parse(added.url))


async def _bodies(access: Access, added: WebhookAdded, seq: int, event: EventView) -> list[bytes]:
    if event.table and event.table.type == "deadline_near" and added.gets_reminders:
        return []  # it gets this as a reminder
    if added.format == "discord":
        return discord.bodies(*await reports.messages(access, [(seq, event)]))
    # When an entry was recorded is the GM's to know. The others are told when it was sent.
    at = event.recorded_at or timestamp()
    kind = "history_changed" if event.history_changed else "event"
    kind = event.table.type if event.table else kind
    return messages.standard(access.campaign.id, kind, event, at)


async def _note(access: Access, added: WebhookAdded, event: Event) -> None:
    def plan(change: Change) -> None:
        if added.id in access.administration.webhooks:
            access.note(change, event)

    await access.write(plan)
