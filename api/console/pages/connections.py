"""The part of Manage for co-GMs, bots and webhooks."""

from litestar.response.base import ASGIResponse

from api.console.choices import Choices
from api.console.page import Page
from api.console.toasts import Undo
from api.service import founding, tokens
from api.service.access import GmAccess
from api.service.storage.events import WebhookAdded
from api.service.tokens import Token
from api.service.webhooks import registry, targets
from domain.values import Json

_TAIL = 4  # characters: enough to know an address by, and too few to guess it from


class Connections:
    def __init__(self, page: Page, access: GmAccess) -> None:
        self._page, self._access = page, access
        self._players = {p.id: p.name for p in access.administration.players.values()}
        choices = Choices(page.words, access.journal.present)
        self._audiences = dict(choices.terms("audience", ("public", "gm"))) | self._players
        choices.fixed = {
            "players": [*self._players.items()],
            "audience": [*self._audiences.items()],
        }
        self.token = page.form("token", tokens.NewToken, {"role": "gm"}, choices)
        self.webhook = page.form(
            "webhook",
            registry.NewWebhook,
            {"audience": "public"},
            choices,
            seldom=["format", "language", "reminders", "table"],
        )

    def _token_row(self, token: Token, number: int) -> Json:
        is_first = token.id == founding.FIRST_TOKEN
        return token.as_json() | {
            "number": number,
            "name": self._page.say("helpers.first") if is_first else token.name,
            "players": [self._players[key] for key in token.players if key in self._players],
        }

    def tokens(self) -> dict[str, Json]:
        listed = enumerate(tokens.listing(self._access), 1)
        return {token.id: self._token_row(token, number) for number, token in listed}

    def webhooks(self) -> dict[str, Json]:
        """Each keeps its number when others are removed."""
        records = (
            r for r in self._access.administration.records if isinstance(r.action, WebhookAdded)
        )
        added = {record.action.id: (number, record) for number, record in enumerate(records, 1)}
        rows = {}
        for hook in registry.listing(self._access):
            number, record = added[hook.id]
            audience = self._audiences.get(hook.audience, "")
            path = targets.parse(record.action.url).path
            rows[hook.id] = hook.as_json() | {
                "name": self._page.say(
                    "helpers.webhook", number=number, audience=audience, host=hook.host
                ),
                "tail": path[-_TAIL:] if len(path) > _TAIL else None,
                "added_at": record.recorded_at,
            }
        return rows

    async def take(self) -> ASGIResponse | None:
        page, access = self._page, self._access
        here, key = page.url("manage"), page.field("id")
        if self.token.submitted:
            with self.token.catching():
                token = await tokens.issue(access, self.token.read())
                said, undo = (
                    page.say("helpers.issued", name=token.name),
                    Undo("revoke token", token.id),
                )
                return page.done(here, said, undo=undo, carry={token.id: token.token})
        if self.webhook.submitted:
            with self.webhook.catching():
                hook = await registry.add(access, self.webhook.read())
                said = page.say("helpers.added", name=self.webhooks()[hook.id]["name"])
                carry = {hook.id: hook.secret if hook.format == "json" else None}
                return page.done(here, said, undo=Undo("remove webhook", hook.id), carry=carry)
        match page.field("_form"):
            case "revoke token":
                before = self.tokens()
                await tokens.revoke(access, key)
                return page.done(here, page.say("helpers.revoked", name=before[key]["name"]))
            case "remove webhook":
                before = self.webhooks()
                await registry.remove(access, key)
                return page.done(here, page.say("helpers.removed", name=before[key]["name"]))
        return None
