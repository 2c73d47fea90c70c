"""One thing that a member did, and the answer, which only that member sees."""

import asyncio
import inspect
from collections.abc import Awaitable, Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any, cast

import discord

from api.discord import replies
from api.discord.ledger import Ledger
from api.discord.posting import OFFLINE, log
from api.discord.replies import NEXT_PAGE, Act, Drawing, Form, Reply, mark
from api.discord.troubles import TroubleError
from api.discord.wars import War, Wars
from domain.values import Json, Language
from domain.wording import LANGUAGES, Words

Handler = Callable[..., Awaitable[Reply | Form]]

AT_ONCE = 2  # seconds for what cannot be deferred. Discord waits for 3.


@dataclass(frozen=True)
class Control:
    """The handler of a button, a menu or a form. A menu's is given no choice for a new page."""

    handle: Handler
    opens_form: bool

    def __call__(self, *arguments: object) -> Act:
        return self.handle.__name__, *map(str, arguments)


_CONTROLS: dict[str, Control] = {}


def control(handle: Handler, *, opens_form: bool = False) -> Control:
    assert handle.__name__ not in _CONTROLS
    return _CONTROLS.setdefault(handle.__name__, Control(handle, opens_form))


def form_control(handle: Handler) -> Control:
    """A form has to be the first answer, so this one is not deferred."""
    return control(handle, opens_form=True)


class Exchange:
    def __init__(self, interaction: discord.Interaction, wars: Wars) -> None:
        self.interaction, self.wars, self.member = interaction, wars, interaction.user.id
        language = interaction.locale.value[:2]
        self.language = cast(Language, language if language in LANGUAGES else "en")
        self.words, self._data = Words(self.language), cast(Json, interaction.data or {})
        self.key = f"discord-{interaction.id}"  # for a write that must happen once
        self.typed = list(_typed(self._data))
        self.chosen: list[str] = self._data.get("values", [])
        self._war: War | None = None
        self._seat: Json | None = None
        self._turned: tuple[str, int] = ("", 0)

    def say(self, key: str, /, **params: Any) -> str:
        return self.words.say(f"discord.{key}", **params)

    def reply(self, key: str, /, **params: Any) -> Reply:
        return Reply(replies.text(self.say(key, **params)))

    async def war(self) -> War:
        if self._war is None:
            found = await self._wars_in_sight()
            if len(found) != 1:
                raise TroubleError("which_war" if found else "not_bound")
            self._war = found[0]
        return self._war

    def settle_on(self, war: War) -> None:
        """For an answer whose buttons are about another war than this channel's."""
        self._war = war

    async def _wars_in_sight(self) -> list[War]:
        """The channel's, or its thread's, or else the server's. In private, the member's own."""
        interaction = self.interaction
        if interaction.guild_id is None:
            return await self._own_wars()
        here = [war for war in self.wars if war.binding.server == str(interaction.guild_id)]
        for channel in (interaction.channel_id, getattr(interaction.channel, "parent_id", None)):
            if found := [war for war in here if war.binding.channel == str(channel)]:
                return found
        return here

    async def _own_wars(self) -> list[War]:
        """Another table's trouble matters only if it may be the member's own."""
        own, troubles = [], []
        for war in self.wars:
            try:
                own += [war] if await war.seat_of(self.member) else []
            except TroubleError as trouble:
                troubles.append(trouble)
        if troubles and not own:
            raise troubles[0]
        return own

    async def seat(self) -> Json:
        self._seat = self._seat or await (await self.war()).seat_of(self.member)
        if self._seat is None:
            raise TroubleError("not_seated")
        return self._seat

    async def as_player(self) -> Ledger:
        player = (await self.seat())["id"]
        return replace((await self.war()).bot, player=player, language=self.language)

    async def as_gm(self) -> Ledger:
        war = await self.war()
        if str(self.member) not in war.binding.gms:
            raise TroubleError("not_gm")
        return replace(war.gm, language=self.language)

    def _seal(self, war: War | None) -> str:
        """Ties a control to its war and to its member."""
        return mark(war and war.id, self.member, length=8)

    async def run_control(self, turn: asyncio.Lock) -> None:
        seal, name, arguments = replies.read_id(self._data["custom_id"])
        found = _CONTROLS.get(name)
        self._war = next((war for war in self.wars if self._seal(war) == seal), None)
        if pages := [value for value in self.chosen if value.startswith(NEXT_PAGE)]:
            self.chosen, self._turned = [], (name, int(pages[0]))

        async def handle() -> Reply | Form:
            if self._war is None:
                raise TroubleError("not_yours")
            if not found or len(inspect.signature(found.handle).parameters) != 1 + len(arguments):
                raise TroubleError("stale")  # of another release
            return await found.handle(self, *arguments)

        await self.answer(handle, None if found and found.opens_form else turn)

    async def answer(
        self, handle: Callable[[], Awaitable[Reply | Form]], turn: asyncio.Lock | None
    ) -> None:
        """A member's requests take their `turn`, so that a double tap cannot overtake itself."""
        is_command = self.interaction.type is discord.InteractionType.application_command
        try:
            if turn:
                await self.interaction.response.defer(ephemeral=True, thinking=is_command)
            try:
                async with turn or asyncio.timeout(AT_ONCE):
                    answer = await handle()
                is_new = isinstance(answer, Reply) and answer.is_new
                await self._send(answer, in_place=is_command or not is_new)
            except Exception as failure:
                await self._send(self._apology(failure), in_place=is_command)
        except (discord.HTTPException, *OFFLINE) as error:
            # The error's own text may have the address, with the interaction's token in it.
            cause = error.text if isinstance(error, discord.HTTPException) else type(error).__name__
            self.wars.tell(TroubleError("not_answered", cause=cause))

    def _apology(self, failure: Exception) -> Reply:
        """What was typed into a form comes back, since Discord does not keep it."""
        if isinstance(failure, OFFLINE):
            failure = TroubleError("slow")
        elif isinstance(failure, discord.HTTPException):
            failure = TroubleError("post_refused", cause=failure.text)
        elif not isinstance(failure, TroubleError):
            log.error("A command failed", exc_info=failure)
            failure = TroubleError("internal")
        typed = [self.say("you_wrote"), *self.typed] if any(self.typed) else []
        return Reply(replies.text(failure.said(self.words), *typed))

    async def _send(self, answer: Reply | Form, *, in_place: bool) -> None:
        """The controls go on the last message."""
        interaction = self.interaction
        drawing = Drawing(self._seal(self._war), self.words, *self._turned)
        if isinstance(answer, Form):
            await interaction.response.send_modal(drawing.modal(answer))
            return
        messages = answer.messages()
        for n, content in enumerate(messages, 1):
            view = drawing.view(answer.rows if n == len(messages) else ())
            if not interaction.response.is_done():
                await interaction.response.send_message(content, view=view, ephemeral=True)
            elif in_place and n == 1:
                await interaction.edit_original_response(content=content, view=view)
            else:
                await interaction.followup.send(content, view=view, ephemeral=True)


def _typed(data: Json) -> Iterator[str]:
    for part in data.get("components", ()):
        yield part.get("component", {}).get("value") or ""
