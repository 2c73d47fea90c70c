"""Running a scene: who is missing, the deadline, and the draft that finishes it."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta

from discord.app_commands import Range

from api.discord.commands import command
from api.discord.exchange import Exchange, control, form_control
from api.discord.ledger import Ledger
from api.discord.ledger import at as path
from api.discord.posting import account_of
from api.discord.reading import clock
from api.discord.replies import (
    MOST_IN_A_ROW,
    Blank,
    Button,
    Form,
    Reply,
    in_rows,
    mark,
    stressed,
    text,
)
from api.discord.troubles import TroubleError
from api.texts.markup import Bullet, Heading, Line
from domain.values import Json

_MOST_BATTLES = 4 * MOST_IN_A_ROW  # buttons, beside the row that finishes


async def _running(ledger: Ledger) -> Json:
    scene = await ledger.get("/scenes/current")
    if scene["ended"] or not scene["scene"]:
        raise TroubleError("no_scene")
    return scene


async def _battles(ledger: Ledger) -> list[Json]:
    listed = (await ledger.get("/battles"))["battles"]
    return [await ledger.get(path("battles", b["id"])) for b in listed if b["status"] == "running"]


async def _regions(ledger: Ledger) -> dict[str, str]:
    regions = (await ledger.get("")).get("regions", ())
    return {each["id"]: each.get("name") or each["id"] for each in regions}


async def _overview(exchange: Exchange, ledger: Ledger, scene: Json) -> list[str]:
    """All that waits for someone."""
    say, words, names = exchange.say, exchange.words, await ledger.names()
    players = (await ledger.get("/players"))["players"]

    def awaited(characters: list[str]) -> Iterator[str]:
        """A mention in an answer that only the GM sees is a link, and pings nobody."""
        for key in characters:
            accounts = (p.get("external_id", "") for p in players if key in p["characters"])
            members = (each.removeprefix(account_of("")) for each in accounts if each)
            links = [f"<@{each}>" for each in members if each.isdecimal()][:MOST_IN_A_ROW]
            yield " ".join([*text(Bullet(names.get(key, key))), *links])

    pieces = [*text(Heading(scene["title"], 2)), *clock(scene, words)]
    if (poster := (await exchange.war()).poster) and poster.trouble:
        pieces += stressed(poster.trouble.said(words))
    if not (absent := scene["missing"]):
        pieces += text(say("scene.all_in"))
    elif scene.get("closed_by") != "gm":
        pieces += [*text(words.say("console.agenda.missing", count=len(absent))), *awaited(absent)]
    regions = await _regions(ledger)
    for battle in await _battles(ledger):
        key = "awaits" if battle["awaited"] else "decided" if battle["decided"] else "is_stuck"
        pieces += text(say(f"scene.battle_{key}", region=regions.get(battle["region"], "")))
        pieces += awaited(battle["awaited"])
    disputes = (await ledger.get("/disputes"))["disputes"]
    if count := sum(each["status"] == "open" for each in disputes):
        pieces += stressed(say("scene.disputes", count=count))
    return pieces


@command("missing")
async def missing(exchange: Exchange) -> Reply:
    ledger = await exchange.as_gm()
    return Reply(await _overview(exchange, ledger, await _running(ledger)))


@command("deadline")
async def deadline(
    exchange: Exchange,
    at: str | None = None,
    hours: Range[int, 1, 1000] | None = None,
    lift: bool = False,
) -> Reply:
    ledger = await exchange.as_gm()
    scene = await _running(ledger)
    if [bool(at), bool(hours), lift].count(True) != 1:
        raise TroubleError("one_deadline")
    if hours:
        start = datetime.now(UTC).replace(second=0, microsecond=0)
        start = (
            max(start, datetime.fromisoformat(scene["deadline"])) if scene["deadline"] else start
        )
        at = (start + timedelta(hours=hours)).isoformat()
    await ledger.send("PUT", path("scenes", scene["scene"], "deadline"), {"deadline": at})
    moved = await ledger.get("/scenes/current")
    is_shut = moved.get("closed_by") in ("gm", "all_in")
    buttons = [Button(exchange.words.say("console.clock.reopen"), reopen(moved["scene"]))] * is_shut
    said = text(exchange.words.say("console.pressed.deadline"))
    return Reply([*said, *clock(moved, exchange.words)], [buttons])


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


@command("finish")
async def finish(exchange: Exchange) -> Reply:
    return await _preview(exchange, await exchange.as_gm())


async def _preview(exchange: Exchange, ledger: Ledger, note: str = "") -> Reply:
    scene, say = await _running(ledger), exchange.say
    number, regions = scene["scene"], await _regions(ledger)
    draft = await ledger.get(path("scenes", number, "draft"))
    orders = (await ledger.get(path("scenes", number, "declarations")))["declarations"]
    battles, shown = await _battles(ledger), (number, draft["version"])
    buttons = [
        Button(
            say("scene.play", region=regions[e["region"]]), play_battle(*shown, mark(e["region"]))
        )
        for e in draft.get("encounters", ())
        if e.get("sides")
    ] + [
        Button(say("scene.end", region=regions[b["region"]]), end_battle(b["id"], mark(b["log"])))
        for b in battles
        if b["decided"]
    ]
    opens = any(line["status"] == "to_play" for line in draft["lines"])
    label = exchange.words.say(f"console.finishing.{'open_battles' if opens else 'finish'}")
    last = [
        Button(label, finish_scene(*shown), "danger"),
        Button(say("scene.with_note"), open_note(*shown), "danger"),
    ]
    held_up = bool(battles) and not opens
    pieces = [
        *text(note),
        *await _overview(exchange, ledger, scene),
        *text(*_lines(exchange, draft, orders, await ledger.names())),
        *stressed(say("scene.held_up" if held_up else "scene.sure")),
    ]
    return Reply(pieces, [*in_rows(buttons[:_MOST_BATTLES]), [] if held_up else last])


def _lines(
    exchange: Exchange, draft: Json, orders: list[Json], names: dict[str, str]
) -> Iterator[Line | str]:
    words, idle = exchange.words, 0
    yield Heading(words.say("console.draft.title"), 3)
    for line in (each for each in draft["lines"] if each["status"] not in ("prose", "recorded")):
        if line["source"] == "no_orders" and not line.get("edited"):
            idle += 1
            continue
        key = f"console.draft.status.{line['status']}"
        faults = [each["message"] for each in line.get("errors", ())] + line.get("warnings", [])
        tag = f" ({words.say(key)})" if words.has(key) else ""
        yield Bullet("\n⚠ ".join([line["text"] + tag, *faults]))
    if idle:
        yield Bullet(words.say("console.draft.idle", count=idle))
    if written := [each for each in orders if each["text"].strip()]:
        yield Heading(exchange.say("scene.own_words"), 3)
        yield from (Bullet(f"{names.get(d['character'], '')}: {d['text']}") for d in written)
    yield from (f"⚠ {warning}" for warning in draft["warnings"])


@control
async def play_battle(exchange: Exchange, number: str, version: str, region: str) -> Reply:
    ledger = await exchange.as_gm()
    draft = await ledger.get(path("scenes", number, "draft"))
    for found in (e for e in draft["encounters"] if mark(e["region"]) == region and e.get("sides")):
        opening = {"region": found["region"], "sides": found["sides"], "auto_play": True}
        edits = {"version": version, "edits": [{"opening": opening}]}
        await ledger.send("POST", path("scenes", number, "draft", "edits"), edits, exchange.key)
        return await _preview(exchange, ledger)
    raise TroubleError("stale")


@control
async def end_battle(exchange: Exchange, key: str, seen: str) -> Reply:
    ledger = await exchange.as_gm()
    if mark((await ledger.get(path("battles", key)))["log"]) != seen:
        raise TroubleError("stale")
    await ledger.send("POST", path("battles", key, "end"), {}, exchange.key)
    return await _preview(exchange, ledger, exchange.say("scene.battle_ended"))


@form_control
async def open_note(exchange: Exchange, number: str, version: str) -> Form:
    await exchange.as_gm()
    blank = Blank(exchange.say("scene.note"), is_long=True)
    return Form(
        exchange.words.say("console.finishing.title"), finish_scene(number, version), [blank]
    )


@control
async def finish_scene(exchange: Exchange, number: str, version: str) -> Reply:
    ledger, note = await exchange.as_gm(), "".join(exchange.typed).strip()
    body = {"version": version} | ({"public_note": note} if note else {})
    done = await ledger.send("POST", path("scenes", number, "finish"), body, exchange.key)
    said = exchange.say(
        "scene.battles_opened" if done["battles"] else "scene.finished", scene=number
    )
    return Reply([*text(said), *await _overview(exchange, ledger, await _running(ledger))])
