"""`/battle`: the last turn, and the cards to tap for the next."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

from api.discord.commands import command
from api.discord.exchange import Exchange, control
from api.discord.ledger import IN_PARTS, Ledger, at
from api.discord.replies import (
    MOST_IN_A_ROW,
    Button,
    Menu,
    Option,
    Reply,
    Row,
    in_rows,
    mark,
    stressed,
    text,
)
from api.discord.troubles import TroubleError
from api.texts.markup import Bullet, Heading
from domain.values import Json

_MOST_BUTTONS = 3 * MOST_IN_A_ROW  # the other two rows are for the extras and the way on


@dataclass(frozen=True)
class Hand:
    """A fighter's choices in a turn. Its `mark` changes with either, so numbers can name them."""

    battle: str
    turn: int
    fighter: Json

    @classmethod
    async def all_of(cls, ledger: Ledger, battle: str) -> list[Self]:
        choices = await ledger.get(at("battles", battle, "choices"))
        able = (f for f in choices["fighters"] if f["picks"] or f["extras"] or f["handed_in"])
        return [cls(battle, choices["turn"], fighter) for fighter in able]

    @property
    def character(self) -> str:
        return str(self.fighter["character"])

    @property
    def mark(self) -> str:
        return mark(self.turn, self.character, self.fighter["picks"], self.fighter["extras"])

    def extras(self, bits: int) -> list[Json]:
        return [extra for n, extra in enumerate(self.fighter["extras"]) if bits >> n & 1]

    async def hand_in(self, ledger: Ledger, plays: Sequence[Json]) -> None:
        path = at("battles", self.battle, "cards", self.character)
        await ledger.send("PUT", path, {"plays": plays, "turn": self.turn})


def _play(offers: Sequence[Json]) -> Json:
    play: Json = {}
    for offer in offers:
        for field, value in offer["play"].items():
            if field in play and not isinstance(value, list):
                raise TroubleError(
                    "one_of", titles=[o["title"] for o in offers if field in o["play"]]
                )
            play[field] = play[field] + value if field in play else value
    return play


async def _running(ledger: Ledger) -> list[Json]:
    return [b for b in (await ledger.get("/battles"))["battles"] if b["status"] == "running"]


@command("battle")
async def battle(exchange: Exchange) -> Reply:
    ledger = await exchange.as_player()
    if not (running := await _running(ledger)):
        return exchange.reply("battle.none")
    return await _panel(
        exchange, ledger, max(running, key=lambda each: bool(each["awaited"]))["id"]
    )


async def _panel(
    exchange: Exchange, ledger: Ledger, key: str, who: str = "", bits: int = 0, note: str = ""
) -> Reply:
    """`who` is the mark of a character. By default it is the one that the turn waits for."""
    view, words = await ledger.get(at("battles", key)), exchange.words
    told = await ledger.get(at("battles", key, "text"), from_turn=view["turns"], **IN_PARTS)
    pieces = [*text(note), *told["parts"]]
    if view["status"] != "running":
        return Reply([*pieces, *stressed(words.say("console.arena.is_over"))])
    if not view["sealed"]:
        return Reply([*pieces, *stressed(exchange.say("battle.dice"))])
    pieces += text(*(f"⚠ {stall['fault']['message']}" for stall in view["stalls"]))
    hands = await Hand.all_of(ledger, key)
    buttons = [Button(exchange.say("battle.refresh"), show_battle(key, ""))]
    if others := [each["id"] for each in await _running(ledger) if each["id"] != key]:
        following = min(others, key=lambda other: (other < key, other))
        buttons.append(Button(exchange.say("battle.other"), show_battle(following, "")))
    if not hands:
        return Reply([*pieces, *text(exchange.say("battle.nothing_due"))], [buttons])
    hand = max(
        hands,
        key=lambda h: (
            mark(h.character) == who,
            h.character in view["awaited"],
            len(h.fighter["picks"]),
        ),
    )
    if len(hands) > 1:
        other = hands[(hands.index(hand) + 1) % len(hands)]
        act = show_battle(key, mark(other.character))
        buttons.append(Button(f"→ {other.fighter['name']}", act, "primary"))
    if hand.fighter["handed_in"]:
        buttons.append(
            Button(words.say("console.arena.withdraw"), take_back(key, hand.mark), "danger")
        )
    pieces += _described(exchange, hand, hand.character in view["awaited"], len(hands) > 1)
    return Reply(pieces, [*_choices(exchange, hand, bits), buttons])


def _described(exchange: Exchange, hand: Hand, is_awaited: bool, has_others: bool) -> list[str]:
    fighter, say = hand.fighter, exchange.say
    title = exchange.words.say("console.arena.pick_for", character=fighter["name"], turn=hand.turn)
    cards = (
        Bullet(f"{each['title']}: {each['help']}") for each in fighter["picks"] if each["help"]
    )
    if fighter["handed_in"]:
        standing = say("battle.handed_in", plays=fighter["handed_in"])
    else:
        standing = say("battle.awaited" if is_awaited else "battle.nothing_due")
    hint = say("battle.others_first") if has_others and is_awaited else ""
    return [*text(Heading(title, 3), *cards, hint), *stressed(standing)]


def _choices(exchange: Exchange, hand: Hand, bits: int) -> Iterator[Row]:
    picks, about = hand.fighter["picks"], (hand.battle, hand.mark)
    extras = [
        Option(str(n), each["title"], each["help"], bool(bits >> n & 1))
        for n, each in enumerate(hand.fighter["extras"])
    ]
    yield Menu(exchange.say("battle.extras"), set_extras(*about), extras, several=True)
    if len(picks) > _MOST_BUTTONS:
        options = [Option(str(n), each["title"], each["help"]) for n, each in enumerate(picks)]
        yield Menu(exchange.words.say("console.arena.choose"), pick_card(*about, bits), options)
    elif picks:
        taps = enumerate(each["title"] for each in picks)
        yield from in_rows([Button(title, tap(*about, bits, n), "success") for n, title in taps])
    elif bits:
        yield [Button(exchange.say("orders.hand_in"), tap(*about, bits, ""), "success")]


async def _hand(ledger: Ledger, key: str, marked: str) -> Hand | None:
    return next((hand for hand in await Hand.all_of(ledger, key) if hand.mark == marked), None)


async def _moved_on(exchange: Exchange, ledger: Ledger, key: str) -> Reply:
    return await _panel(exchange, ledger, key, note=exchange.say("battle.moved_on"))


@control
async def show_battle(exchange: Exchange, key: str, who: str) -> Reply:
    return await _panel(exchange, await exchange.as_player(), key, who)


@control
async def set_extras(exchange: Exchange, key: str, marked: str) -> Reply:
    ledger = await exchange.as_player()
    if (hand := await _hand(ledger, key, marked)) is None:
        return await _moved_on(exchange, ledger, key)
    bits = sum(1 << int(n) for n in exchange.chosen)
    return await _panel(exchange, ledger, key, mark(hand.character), bits)


@control
async def tap(exchange: Exchange, key: str, marked: str, bits: str, pick: str) -> Reply:
    """It is also the menu of targets, where a card leaves a choice."""
    ledger = await exchange.as_player()
    if (hand := await _hand(ledger, key, marked)) is None:
        return await _moved_on(exchange, ledger, key)
    picked = [hand.fighter["picks"][int(pick)]] if pick else []
    play = _play([*picked, *hand.extras(int(bits))])
    targets = {mark(each): (each, name) for o in picked for each, name in o["targets"].items()}
    if len(targets) > 1 and not exchange.chosen:
        options = [Option(value, name) for value, (_, name) in targets.items()]
        menu = Menu(exchange.say("battle.target"), tap(key, marked, bits, pick), options)
        back = Button(exchange.say("back"), show_battle(key, mark(hand.character)))
        return Reply(text(Heading(picked[0]["title"], 3), picked[0]["help"]), [menu, [back]])
    if targets:
        play["target"] = targets[next(iter(exchange.chosen or targets))][0]
    await hand.hand_in(ledger, [play])
    return await _panel(exchange, ledger, key, note=exchange.words.say("console.arena.handed_in"))


@control
async def pick_card(exchange: Exchange, key: str, marked: str, bits: str) -> Reply:
    if not exchange.chosen:
        ledger = await exchange.as_player()
        hand = await _hand(ledger, key, marked)
        return await _panel(exchange, ledger, key, mark(hand and hand.character), int(bits))
    answer = await tap.handle(exchange, key, marked, bits, exchange.chosen.pop())
    assert isinstance(answer, Reply)
    return answer


@control
async def take_back(exchange: Exchange, key: str, marked: str) -> Reply:
    ledger = await exchange.as_player()
    if (hand := await _hand(ledger, key, marked)) is None:
        return await _moved_on(exchange, ledger, key)
    await hand.hand_in(ledger, [])
    return await _panel(exchange, ledger, key, mark(hand.character))
