"""`/dm`: a player's own news by direct message, for one who asks for that."""

import discord
from msgspec.structs import replace

from api.discord.commands import command
from api.discord.exchange import Exchange
from api.discord.posting import Subscription, refused_in_private
from api.discord.replies import Reply


@command("dm")
async def dm(exchange: Exchange, on: bool) -> Reply:
    """What could not be delivered while they were closed comes now."""
    war, seat, ledger = await exchange.war(), await exchange.seat(), await exchange.as_player()
    if not on:
        await war.unsubscribe(seat["id"])
        return exchange.reply("dm.off")
    try:
        greeting = await exchange.interaction.user.send(exchange.say("dm.greeting"))
    except discord.HTTPException as error:
        raise refused_in_private(error) from None
    await war.hush(seat["id"])  # so that its progress stands still
    wanted = await war.subscription(seat) or Subscription(
        after=await ledger.latest(),
        last=str(greeting.id),
        member=str(exchange.member),
        language=exchange.language,
    )
    await war.subscribe(seat["id"], replace(wanted, language=exchange.language, closed=False))
    return exchange.reply("dm.on")
