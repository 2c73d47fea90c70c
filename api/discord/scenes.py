"""Running a scene: who is missing, and the deadline."""

from collections.abc import Container, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Self

from discord.app_commands import Range

from api.discord.commands import command
from api.discord.exchange import Exchange, control
from api.discord.ledger import Ledger
from api.discord.ledger import at as path
from api.discord.reading import clock
from api.discord.replies import Button, Reply, stressed, text
from api.discord.seats import members_of
from api.discord.troubles import TroubleError
from api.texts.markup import Bullet, Heading
from domain.input import times
from domain.values import Json

_LONG_AGO = datetime.min.replace(tzinfo=UTC)
_MOST_LINKS = 5


async def _running_scene(ledger: Ledger) -> Json:
    scene = await ledger.get("/scenes/current")
    if scene["ended"] or not scene["scene"]:
        raise TroubleError("ended" if scene["ended"] else "no_scene")
    return scene


@dataclass(frozen=True)
class Situation:
    """The running scene and its battles, with the names of characters and of regions."""

    scene: Json
    battles: list[Json]
    names: dict[str, str]
    regions: dict[str, str]

    @classmethod
    async def of(cls, ledger: Ledger) -> Self:
        scene, running = await _running_scene(ledger), await ledger.running_battles()
        battles = [await ledger.get(path("battles", each["id"])) for each in running]
        regions = (await ledger.get("")).get("regions", ())
        named = {each["id"]: each.get("name") or each["id"] for each in regions}
        return cls(scene, battles, await ledger.names(), named)


async def overview(exchange: Exchange, ledger: Ledger, now: Situation) -> list[str]:
    """All that waits for someone."""
    say, words, scene, names = exchange.say, exchange.words, now.scene, now.names
    players = (await ledger.get("/players"))["players"]

    def awaited(characters: list[str], tagged: Container[str] = (), tag: str = "") -> Iterator[str]:
        """A mention in an answer that only the GM sees is a link, and pings nobody."""
        for key in characters:
            members = members_of([each for each in players if key in each["characters"]])
            name = names.get(key, key) + (f" ({tag})" if key in tagged else "")
            yield " ".join([*text(Bullet(name)), *(f"<@{id_}>" for id_ in members[:_MOST_LINKS])])

    pieces = [*text(Heading(scene["title"], 2)), *clock(scene, words)]
    if (poster := (await exchange.war()).poster) and poster.trouble:
        pieces += stressed(poster.trouble.said(words))
    if not (absent := scene["missing"]):
        pieces += text(say("scene.all_in"))
    elif scene.get("closed_by") != "gm":
        usual = {o["character"] for o in (await ledger.get("/standing-orders"))["standing_orders"]}
        pieces += text(words.say("console.agenda.missing", count=len(absent)))
        pieces += awaited(absent, usual, words.say("console.draft.standing"))
    for battle in now.battles:
        key = "awaits" if battle["awaited"] else "decided" if battle["decided"] else "is_stuck"
        pieces += text(say(f"scene.battle_{key}", region=now.regions.get(battle["region"], "")))
        pieces += awaited(battle["awaited"])
    disputes = (await ledger.get("/disputes"))["disputes"]
    if count := sum(each["status"] == "open" for each in disputes):
        pieces += stressed(say("scene.disputes", count=count))
    return pieces


@command("missing")
async def missing(exchange: Exchange) -> Reply:
    ledger = await exchange.as_gm()
    return Reply(await overview(exchange, ledger, await Situation.of(ledger)))


@command("deadline")
async def deadline(
    exchange: Exchange,
    at: str | None = None,
    hours: Range[int, 1, 1000] | None = None,
    lift: bool = False,
) -> Reply:
    ledger = await exchange.as_gm()
    scene = await _running_scene(ledger)
    if [bool(at), bool(hours), lift].count(True) != 1:
        raise TroubleError("one_deadline")
    if (await (await exchange.war()).bot.get("/scenes/current"))["scene"] != scene["scene"]:
        raise TroubleError("publish_first")
    now = datetime.now(UTC)
    if hours and scene.get("paused"):
        raise TroubleError("paused")
    if hours:
        present = datetime.fromisoformat(scene["deadline"]) if scene["deadline"] else _LONG_AGO
        start = max(present, now.replace(second=0, microsecond=0))
        at = (start + timedelta(hours=hours)).isoformat()
    elif at:
        with times.local_times(times.zone_of((await ledger.get("/schedule"))["time_zone"])):
            if (wanted := times.moment(at)) and wanted < now:  # which would close the scene
                raise TroubleError("past_deadline")
    await ledger.send("PUT", path("scenes", scene["scene"], "deadline"), {"deadline": at})
    moved = await ledger.get("/scenes/current")
    pieces = [*text(exchange.words.say("console.pressed.deadline")), *clock(moved, exchange.words)]
    button = Button(exchange.words.say("console.clock.reopen"), reopen(moved["scene"]))
    return Reply(pieces, [] if moved["open"] else [[button]])


@control
async def reopen(exchange: Exchange, number: str) -> Reply:
    ledger = await exchange.as_gm()
    await ledger.send("POST", path("scenes", number, "reopen"), key=exchange.key)
    said = text(exchange.words.say("console.pressed.reopen"))
    return Reply([*said, *clock(await ledger.get("/scenes/current"), exchange.words)])


@command("remind")
async def remind(exchange: Exchange, minutes: Range[int, 0, 10_080]) -> Reply:
    ledger = await exchange.as_gm()
    habits = await ledger.get("/schedule") | {"remind_minutes": minutes or None, "paused": None}
    await ledger.send("PUT", "/schedule", {k: v for k, v in habits.items() if v is not None})
    return exchange.reply("scene.reminds" if minutes else "scene.reminds_not", minutes=minutes)
