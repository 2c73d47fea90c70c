"""What a player reads, and the dispute of a number."""

from api.discord.commands import command, meant
from api.discord.desk import unsent
from api.discord.exchange import Exchange, control, form_control
from api.discord.ledger import IN_PARTS, Ledger, at
from api.discord.replies import Blank, Button, Form, Reply, mark, moment, stressed, text
from api.discord.troubles import TroubleError
from api.texts.markup import Bullet, Heading
from domain.values import Json
from domain.wording import Words

_LAST_DISPUTES = 3


def clock(scene: Json, words: Words) -> list[str]:
    if scene["ended"] or not scene["scene"]:
        return text(words.say("discord.ended" if scene["ended"] else "discord.not_begun"))
    if not scene["open"]:
        return text(words.say(f"console.orders.closed.{scene['closed_by']}"))
    if scene["deadline"]:
        return [f"{words.say('console.orders.due')} {moment(scene['deadline'])}"]
    return text(words.say(f"console.orders.{'paused' if scene.get('paused') else 'no_deadline'}"))


async def _briefing(ledger: Ledger) -> Json:
    return await ledger.get("/briefing", **IN_PARTS)


@command("status")
async def status(exchange: Exchange) -> Reply:
    ledger, say = await exchange.as_player(), exchange.say
    scene, names = await ledger.get("/scenes/current"), await ledger.names()
    pieces = [*text(Heading(scene["title"], 2)), *clock(scene, exchange.words)]
    if scene["open"] and scene["missing"]:
        pieces += stressed(say("status.missing", names=[names[key] for key in scene["missing"]]))
    if drafted := await unsent(exchange, ledger, scene):
        pieces += stressed(say("status.draft", names=[names[key] for key in drafted]))
    for battle in await ledger.running_battles():
        pieces += stressed(say("status.awaited" if battle["awaited"] else "status.battle"))
    subscription = await (await exchange.war()).subscription(await exchange.seat())
    if subscription and subscription.closed:
        pieces += stressed(TroubleError("closed_dms").said(exchange.words))
    pieces += (await _briefing(ledger))["team"]
    if disputes := (await ledger.get("/disputes"))["disputes"][-_LAST_DISPUTES:]:
        rulings = (f"“{d['claim']}”\n→ {d.get('ruling') or say('status.open')}" for d in disputes)
        pieces += text(Heading(say("status.disputes"), 3), *map(Bullet, rulings))
    return Reply(pieces)


def _dossiers(briefing: Json) -> dict[str, str]:
    return {each["character"]: each["name"] for each in briefing["dossiers"]}


async def _known_characters(exchange: Exchange) -> dict[str, str]:
    return _dossiers(await _briefing(await exchange.as_player()))


@command("dossier", character=_known_characters)
async def dossier(exchange: Exchange, character: str | None = None) -> Reply:
    briefing = await _briefing(await exchange.as_player())
    wanted = meant(character, _dossiers(briefing)) if character else None
    shown = (each for each in briefing["dossiers"] if wanted in (None, each["character"]))
    return Reply(
        [part for each in shown for part in each["parts"]] or text(exchange.say("not_begun"))
    )


@command("results")
async def results(exchange: Exchange, scene: int | None = None) -> Reply:
    return await _results(exchange, scene)


@control
async def show_results(exchange: Exchange, scene: str) -> Reply:
    return await _results(exchange, int(scene))


async def _results(exchange: Exchange, wanted: int | None) -> Reply:
    """By default those of the last scene that is over."""
    ledger = await exchange.as_player()
    present = await ledger.get("/scenes/current")
    last = present["scene"]
    number = max(0, last - (not present["ended"])) if wanted is None else max(0, min(wanted, last))
    report = await ledger.get(at("scenes", number, "report"), **IN_PARTS)
    private = [part for message in report["private"] for part in message["parts"]]
    buttons = [
        Button(exchange.words.say("phrase.scene", number=other), show_results(other))
        for other in (number - 1, number + 1)
        if 0 < other <= last
    ]
    return Reply([*report["public"], *private], [buttons], is_new=True)


def _key(number: Json) -> str:
    return mark(number["character"], number["account"], number["subject"], length=12)


async def _numbers(exchange: Exchange) -> dict[str, Json]:
    return {_key(each): each for each in (await _briefing(await exchange.as_player()))["numbers"]}


def _labels(numbers: dict[str, Json]) -> dict[str, str]:
    return {key: each["label"] for key, each in numbers.items()}


async def _known_numbers(exchange: Exchange) -> dict[str, str]:
    return _labels(await _numbers(exchange))


async def _typed_number(exchange: Exchange, typed: str) -> Json:
    numbers = await _numbers(exchange)
    return numbers[meant(typed, _labels(numbers))]


async def _shown_number(exchange: Exchange, key: str) -> Json:
    if (found := (await _numbers(exchange)).get(key)) is None:
        raise TroubleError("stale")
    return found


@command("why", number=_known_numbers)
async def why(exchange: Exchange, number: str) -> Reply:
    return await _arithmetic(exchange, await _typed_number(exchange, number), 0)


@control
async def show_why(exchange: Exchange, key: str, page: str) -> Reply:
    return await _arithmetic(exchange, await _shown_number(exchange, key), int(page))


async def _arithmetic(exchange: Exchange, number: Json, page: int) -> Reply:
    ledger, key = await exchange.as_player(), _key(number)
    path = at("characters", number["character"], "accounts", number["account"], "text")
    parts = (await ledger.get(path, subject=number["subject"], **IN_PARTS))["parts"]
    page = min(page, len(parts) - 1)
    buttons = [
        Button(exchange.say(label), show_why(key, other))
        for label, other in (("why.later", page - 1), ("why.earlier", page + 1))
        if 0 <= other < len(parts)
    ]
    return Reply([parts[page]], [[*buttons, Button(exchange.say("why.dispute"), open_claim(key))]])


@command("dispute", number=_known_numbers)
async def dispute(exchange: Exchange, number: str, claim: str) -> Reply:
    exchange.typed = [claim]  # to be given back if this fails
    return await _disputed(exchange, await _typed_number(exchange, number), claim)


@form_control
async def open_claim(exchange: Exchange, key: str) -> Form:
    blank = Blank(exchange.say("why.claim"), is_long=True)
    return Form(exchange.say("why.dispute"), send_claim(key), [blank])


@control
async def send_claim(exchange: Exchange, key: str) -> Reply:
    return await _disputed(exchange, await _shown_number(exchange, key), exchange.typed[0])


async def _disputed(exchange: Exchange, number: Json, claim: str) -> Reply:
    ledger = await exchange.as_player()
    about = {field: number[field] for field in ("character", "account", "subject") if number[field]}
    await ledger.send("POST", "/disputes", about | {"claim": claim}, exchange.key)
    return exchange.reply("why.disputed", label=number["label"])
