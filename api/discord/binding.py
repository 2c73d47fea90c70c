"""Which channel a war is played in, and who runs it there."""

from collections import Counter
from dataclasses import replace
from typing import Literal, cast

import discord
import msgspec

from api.discord.commands import command, meant
from api.discord.exchange import Exchange, control
from api.discord.posting import refused_in_channel
from api.discord.reading import clock
from api.discord.replies import Button, Reply, text
from api.discord.troubles import TroubleError
from api.discord.wars import Binding, War, new_key
from api.texts.markup import Heading
from domain.values import Language
from domain.wording import Words

NEEDED = discord.Permissions(
    view_channel=True, send_messages=True, send_messages_in_threads=True, read_message_history=True
)
_TO_BEGIN_WITH = ("orders", "status", "results", "dm")


def _check_owner(exchange: Exchange) -> None:
    """Anyone may invite a bot, or run a server. Only its owner also holds the ledger's token."""
    application = exchange.wars.client.application
    assert application
    team = application.team
    if exchange.member != (team.owner_id if team else application.owner.id):
        raise TroubleError("not_owner")


async def _campaigns(exchange: Exchange) -> dict[str, str]:
    """The latest first. Namesakes are told apart by when they were made."""
    _check_owner(exchange)
    found = [each for each in reversed(await exchange.wars.campaigns()) if not each.get("shelved")]
    named = Counter(each["name"] for each in found)
    made = {e["id"]: f" ({e['created_at'][:16]})" for e in found if named[e["name"]] > 1}
    return {each["id"]: each["name"] + made.get(each["id"], "") for each in found}


def _check_permissions(exchange: Exchange) -> None:
    in_thread = isinstance(exchange.interaction.channel, discord.Thread)
    unused = "send_messages" if in_thread else "send_messages_in_threads"
    lacking = NEEDED & ~exchange.interaction.app_permissions
    if names := [name for name, is_set in lacking if is_set and name != unused]:
        said = [exchange.say(f"permission.{name}") for name in names]
        raise TroubleError("lacks_permissions", names=said)


@command("bind", war=_campaigns)
async def bind(
    exchange: Exchange, war: str | None = None, language: Literal["ko", "ja", "en"] | None = None
) -> Reply:
    campaigns, channel = await _campaigns(exchange), str(exchange.interaction.channel_id)
    if not campaigns or (war is None and len(campaigns) > 1):
        raise TroubleError("name_a_war" if campaigns else "no_wars")
    campaign = meant(war or "", campaigns)
    bound = next((each for each in exchange.wars if each.id == campaign), None)
    spoken = language or (bound.binding.language if bound else exchange.language)
    if bound is None or bound.binding.channel == channel:
        return await _bind(exchange, campaign, spoken)
    exchange.settle_on(bound)
    asked = text(exchange.say("seats.sure_move", name=campaigns[campaign]))
    button = Button(exchange.say("seats.move"), move_war(spoken), "danger")
    return Reply([*asked, f"<#{bound.binding.channel}>"], [[button]])


@control
async def move_war(exchange: Exchange, language: str) -> Reply:
    _check_owner(exchange)
    return await _bind(exchange, (await exchange.war()).id, cast(Language, language))


async def _bind(exchange: Exchange, campaign: str, language: Language) -> Reply:
    interaction, channel = exchange.interaction, str(exchange.interaction.channel_id)
    if any(other.binding.channel == channel and other.id != campaign for other in exchange.wars):
        raise TroubleError("channel_taken")
    _check_permissions(exchange)
    gms = (str(exchange.member),)
    wanted = Binding(str(interaction.guild_id), channel, language, gms, new_key())
    war = await exchange.wars.bind(campaign, wanted, interaction.id)
    name = (await war.bot.get(""))["name"]
    await _welcome(exchange, war, name)
    return exchange.reply("seats.bound", name=name)


async def _welcome(exchange: Exchange, war: War, name: str) -> None:
    words = Words(war.binding.language)
    scene = await replace(war.bot, language=words.language).get("/scenes/current")
    pieces = [
        *text(Heading(name, 2), words.say("discord.welcome")),
        " ".join(exchange.wars.mentions[each] for each in _TO_BEGIN_WITH),
        *text(scene["title"]),
        *clock(scene, words),
    ]
    channel = exchange.wars.client.get_partial_messageable(int(war.binding.channel))
    try:
        for message in Reply(pieces).messages():
            await channel.send(message)
    except discord.HTTPException as error:
        raise refused_in_channel(error) from None


@command("unbind")
async def unbind(exchange: Exchange) -> Reply:
    """Only in the channel itself, so that no other war is meant."""
    await exchange.as_gm()
    if (war := await exchange.war()).binding.channel != str(exchange.interaction.channel_id):
        raise TroubleError("which_war")
    await exchange.wars.unbind(war)
    return exchange.reply("seats.unbound")


@command("cogm")
async def cogm(exchange: Exchange, member: discord.User, on: bool) -> Reply:
    _check_owner(exchange)
    war, named = await exchange.war(), {str(member.id)}
    gms = named.union(war.binding.gms) if on else set(war.binding.gms) - named
    await war.amend(msgspec.structs.replace(war.binding, gms=tuple(sorted(gms))))
    return exchange.reply("seats.is_gm" if on else "seats.is_no_gm", member=member.display_name)
