"""Slash commands. Their names and help are in `words/*/discord.toml`."""

import asyncio
import functools
from collections.abc import Awaitable, Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import discord
from discord import app_commands
from discord.app_commands import Choice, TranslationContextTypes, locale_str

from api.discord.exchange import AT_ONCE, Exchange
from api.discord.replies import MOST_OPTIONS, Reply, clipped, mark
from api.discord.troubles import TroubleError
from domain.input.spelling import bare
from domain.wording import LANGUAGES, Words

Handler = Callable[..., Awaitable[Reply]]
Suggest = Callable[[Exchange], Awaitable[Mapping[str, str]]]
"""All that the member could mean: each label, by its id."""


@dataclass(frozen=True)
class Command:
    """Its options are its handler's parameters."""

    name: str
    handle: Handler
    suggest: Mapping[str, Suggest] = field(default_factory=dict)


def command(name: str, **suggest: Suggest) -> Callable[[Handler], Command]:
    return lambda handle: Command(name, handle, suggest)


def meant(typed: str, labels: Mapping[str, str], *, exactly: bool = False) -> str:
    """Discord lets a member send anything, so it is looked up among what would be suggested."""
    for found in (
        [key for key in labels if typed in (mark(key, length=12), key)],
        [key for key, label in labels.items() if bare(typed) == bare(label)],
        [] if exactly else _fitting(typed, labels),
    ):
        if len(found) == 1:
            return found[0]
    raise TroubleError("pick_one", typed=typed)


def _fitting(typed: str, labels: Mapping[str, str]) -> list[str]:
    wanted = [bare(word) for word in typed.split()]
    return [key for key, label in labels.items() if all(w in bare(label) for w in wanted)]


def _worded(key: str) -> locale_str:
    return locale_str(Words().say(f"discord.{key}"), key=f"discord.{key}")


class Translator(app_commands.Translator):
    async def translate(
        self, string: locale_str, locale: discord.Locale, context: TranslationContextTypes
    ) -> str | None:
        key = string.extras.get("key")
        return Words(locale.value).say(key) if key and locale.value in LANGUAGES else None


Begin = Callable[[discord.Interaction], tuple[Exchange, asyncio.Lock]]


def declared(each: Command, begin: Begin) -> app_commands.Command[Any, ..., None]:
    @functools.wraps(each.handle)
    async def callback(interaction: discord.Interaction, **options: Any) -> None:
        exchange, turn = begin(interaction)
        await exchange.answer(lambda: each.handle(exchange, **options), turn)

    made: app_commands.Command[Any, ..., None] = app_commands.Command(
        name=_worded(f"command.{each.name}.name"),
        description=_worded(f"command.{each.name}.help"),
        callback=callback,
    )
    options = [parameter.name for parameter in made.parameters]
    app_commands.rename(**{key: _worded(f"option.{key}") for key in options})(made)
    helps = {key: _worded(f"command.{each.name}.options.{key}") for key in options}
    app_commands.describe(**helps)(made)
    for option, suggest in each.suggest.items():
        made.autocomplete(option)(_suggesting(suggest, begin))
    return made


def group(name: str, commands: Iterable[Command], begin: Begin) -> app_commands.Group:
    made = app_commands.Group(
        name=_worded(f"command.{name}.name"),
        description=_worded(f"command.{name}.help"),
        allowed_contexts=app_commands.AppCommandContext(guild=True),
    )
    for each in commands:
        made.add_command(declared(each, begin))
    return made


def _suggesting(suggest: Suggest, begin: Begin) -> Any:
    async def suggestions(interaction: discord.Interaction, typed: str) -> list[Choice[str]]:
        """None at all if anything is amiss. Sending the command then says what."""
        try:
            async with asyncio.timeout(AT_ONCE):
                labels = await suggest(begin(interaction)[0])
        except (TroubleError, TimeoutError):
            return []
        return [
            Choice(name=clipped(labels[key], 100), value=mark(key, length=12))
            for key in _fitting(typed, labels)[:MOST_OPTIONS]
        ]

    return suggestions
