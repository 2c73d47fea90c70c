"""Setting a table up: the channel, who plays whom, and who is a GM."""

from dataclasses import replace
from typing import Literal

import discord
import msgspec

from api.discord.commands import command, meant
from api.discord.exchange import Exchange
from api.discord.ledger import at
from api.discord.posting import account_of, refused_in_channel
from api.discord.reading import clock
from api.discord.replies import Reply, text
from api.discord.troubles import TroubleError
from api.discord.wars import Binding, new_key
from api.texts.markup import Heading
from domain.input.spelling import bare
from domain.values import Json
from domain.wording import Words

NEEDED = discord.Permissions(
    view_channel=True, send_messages=True, send_messages_in_threads=True, read_message_history=True
)


def _check_owner(exchange: Exchange) -> None:
    """Anyone may invite a bot, or run a server. Only its owner also holds the ledger's token."""
    application = exchange.wars.client.application
    assert application
    team = application.team
    if exchange.member != (team.owner_id if team else application.owner.id):
        raise TroubleError("not_owner")


async def _campaigns(exchange: Exchange) -> dict[str, str]:
    _check_owner(exchange)
    latest_first = reversed(await exchange.wars.campaigns())
    return {each["id"]: each["name"] for each in latest_first if not each.get("shelved")}


def _check_permissions(exchange: Exchange) -> None:
    interaction = exchange.interaction
    unused = (
        "send_messages"
        if isinstance(interaction.channel, discord.Thread)
        else "send_messages_in_threads"
    )
    lacking = [
        name for name, is_set in NEEDED & ~interaction.app_permissions if is_set and name != unused
    ]
    if lacking:
        names = [exchange.say(f"permission.{name}") for name in lacking]
        raise TroubleError("lacks_permissions", names=names)


@command("bind", war=_campaigns)
async def bind(
    exchange: Exchange, war: str | None = None, language: Literal["ko", "ja", "en"] | None = None
) -> Reply:
    interaction, campaigns = exchange.interaction, await _campaigns(exchange)
    if not campaigns or (war is None and len(campaigns) > 1):
        raise TroubleError("name_a_war" if campaigns else "no_wars")
    campaign, channel = meant(war or "", campaigns), str(interaction.channel_id)
    if any(other.binding.channel == channel and other.id != campaign for other in exchange.wars):
        raise TroubleError("channel_taken")
    _check_permissions(exchange)
    spoken, gms = language or exchange.language, (str(exchange.member),)
    wanted = Binding(str(interaction.guild_id), channel, spoken, gms, new_key())
    bound = await exchange.wars.bind(campaign, wanted, interaction.id)
    words, scene = Words(spoken), await replace(bound.bot, language=spoken).get("/scenes/current")
    welcome = text(Heading(campaigns[campaign], 2), words.say("discord.welcome"), scene["title"])
    try:
        for message in Reply([*welcome, *clock(scene, words)]).messages():
            await exchange.wars.client.get_partial_messageable(int(channel)).send(message)
    except discord.HTTPException as error:
        raise refused_in_channel(error) from None
    return exchange.reply("seats.bound", name=campaigns[campaign])


@command("unbind")
async def unbind(exchange: Exchange) -> Reply:
    """Only in the channel itself, so that no other war is meant."""
    await exchange.as_gm()
    if (war := await exchange.war()).binding.channel != str(exchange.interaction.channel_id):
        raise TroubleError("which_war")
    await exchange.wars.unbind(war)
    return exchange.reply("seats.unbound")


async def _cast(exchange: Exchange) -> dict[str, str]:
    return await (await exchange.as_gm()).names()


@command("seat", character=_cast, second=_cast)
async def seat(
    exchange: Exchange, member: discord.User, character: str, second: str | None = None
) -> Reply:
    """The member plays those and no others, so seating them again mends a slip."""
    ledger, names, account = await exchange.as_gm(), await _cast(exchange), account_of(member.id)
    wanted = list(dict.fromkeys(meant(typed, names) for typed in (character, second) if typed))
    players = (await ledger.get("/players"))["players"]
    for other in (p for p in players if p.get("external_id") not in (None, account)):
        if taken := [names[key] for key in wanted if key in other["characters"]]:
            raise TroubleError("seat_taken", names=taken, player=other["name"])
    own = [p for p in players if p.get("external_id") == account]
    vacant = [p for p in players if not p.get("external_id") and {*p["characters"]} == {*wanted}]
    body: Json = {"characters": wanted, "external_id": account}
    if found := own or vacant:
        seated = await ledger.send("PATCH", at("players", found[0]["id"]), body)
    else:
        body["name"] = _free_name(member, players)
        seated = await ledger.send("POST", "/players", body, exchange.key)
    said = exchange.say(
        "seats.seated", member=member.display_name, names=[names[k] for k in wanted]
    )
    return Reply(text(said, *(f"⚠ {warning}" for warning in seated.get("warnings", ()))))


def _free_name(member: discord.User, players: list[Json]) -> str:
    """Anyone can take any display name, so a namesake's seat is never taken for theirs."""
    taken = {bare(each["name"]) for each in players} | {"", "public", "gm"}
    names = (member.display_name, member.name, f"{member.name} {len(players) + 1}")
    return next((name for name in names if bare(name) not in taken), str(member.id))


@command("unseat")
async def unseat(exchange: Exchange, member: discord.User) -> Reply:
    ledger, war = await exchange.as_gm(), await exchange.war()
    if (player := await war.seat_of(member.id)) is None:
        raise TroubleError("has_no_seat", member=member.display_name)
    await ledger.send("PATCH", at("players", player["id"]), {"external_id": ""})
    await war.hush(player["id"])
    return exchange.reply("seats.unseated", member=member.display_name)


@command("cogm")
async def cogm(exchange: Exchange, member: discord.User, on: bool) -> Reply:
    _check_owner(exchange)
    war = await exchange.war()
    gms = [each for each in war.binding.gms if each != str(member.id)] + [str(member.id)] * on
    await war.amend(msgspec.structs.replace(war.binding, gms=tuple(gms)))
    return exchange.reply("seats.is_gm" if on else "seats.is_no_gm", member=member.display_name)
