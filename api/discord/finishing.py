"""`/gm finish`: what the orders come to, its battles, and the button that records it."""

from collections.abc import Iterator

from api.discord.commands import command
from api.discord.exchange import Exchange, control, form_control
from api.discord.ledger import Ledger, at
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
from api.discord.scenes import Situation, overview
from api.discord.troubles import TroubleError
from api.texts.markup import Bullet, Heading, Line
from domain.values import Json

_MOST_BATTLES = 4 * MOST_IN_A_ROW  # buttons, beside the row that finishes


@command("finish")
async def finish(exchange: Exchange) -> Reply:
    return await _preview(exchange, await exchange.as_gm())


async def _preview(exchange: Exchange, ledger: Ledger, note: str = "") -> Reply:
    now, say = await Situation.of(ledger), exchange.say
    draft = await ledger.get(at("scenes", now.scene["scene"], "draft"))
    orders = (await ledger.get(at("scenes", now.scene["scene"], "declarations")))["declarations"]
    shown, buttons = (draft["scene"], draft["version"]), [*_about_battles(exchange, draft, now)]
    opens = any(line["status"] == "to_play" for line in draft["lines"])
    label = exchange.words.say(f"console.finishing.{'open_battles' if opens else 'finish'}")
    last = [
        Button(label, finish_scene(*shown), "danger"),
        Button(say("scene.with_note"), open_note(*shown), "danger"),
    ]
    held_up = bool(now.battles) and not opens
    pieces = [
        *text(note),
        *await overview(exchange, ledger, now),
        *text(*_lines(exchange, draft, orders, now.names)),
        *stressed(say("scene.held_up" if held_up else "scene.sure")),
    ]
    return Reply(pieces, [*in_rows(buttons[:_MOST_BATTLES]), [] if held_up else last])


def _about_battles(exchange: Exchange, draft: Json, now: Situation) -> Iterator[Button]:
    def label(key: str, about: Json) -> str:
        return exchange.say(f"scene.{key}", region=now.regions.get(about["region"], ""))

    shown = draft["scene"], draft["version"]
    for each in (each for each in draft.get("encounters", ()) if each.get("sides")):
        yield Button(label("play", each), play_battle(*shown, mark(each["region"])))
    for line in (line for line in draft["lines"] if line["status"] == "to_play"):
        yield Button(label("leave_out", line["opening"]), leave_out(*shown, line["id"]))
    for each in (each for each in now.battles if each["decided"]):
        yield Button(label("end", each), end_battle(each["id"], mark(each["log"])), "danger")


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
    draft = await ledger.get(at("scenes", number, "draft"))
    for found in (e for e in draft["encounters"] if mark(e["region"]) == region and e.get("sides")):
        opening = {"region": found["region"], "sides": found["sides"]}
        return await _edited(exchange, number, version, {"opening": opening})
    raise TroubleError("stale")


@control
async def leave_out(exchange: Exchange, number: str, version: str, line: str) -> Reply:
    return await _edited(exchange, number, version, {"line": line, "undo": True})


async def _edited(exchange: Exchange, number: str, version: str, edit: Json) -> Reply:
    ledger, edits = await exchange.as_gm(), {"version": version, "edits": [edit]}
    await ledger.send("POST", at("scenes", number, "draft", "edits"), edits, exchange.key)
    return await _preview(exchange, ledger)


@control
async def end_battle(exchange: Exchange, key: str, seen: str) -> Reply:
    ledger = await exchange.as_gm()
    if mark((await ledger.get(at("battles", key)))["log"]) != seen:
        raise TroubleError("stale")
    await ledger.send("POST", at("battles", key, "end"), {}, exchange.key)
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
    done = await ledger.send("POST", at("scenes", number, "finish"), body, exchange.key)
    said = exchange.say(
        "scene.battles_opened" if done["battles"] else "scene.finished", scene=number
    )
    return Reply([*text(said), *await overview(exchange, ledger, await Situation.of(ledger))])
