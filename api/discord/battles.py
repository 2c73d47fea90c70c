"""`/battle`: the last turn, and the cards to tap for the next."""

from collections.abc import Iterator, Sequence

from api.discord.commands import command
from api.discord.exchange import Exchange, control
from api.discord.hands import Hand, play_of
from api.discord.ledger import IN_PARTS, at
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
from api.texts.markup import Bullet, Heading
from domain.values import Json

_MOST_BUTTONS = 3 * MOST_IN_A_ROW  # the other two rows are for the extras and the way on


@command("battle")
async def battle(exchange: Exchange) -> Reply:
    if not (running := await (await exchange.as_player()).running_battles()):
        return exchange.reply("battle.none")
    return await _panel(exchange, max(running, key=lambda each: bool(each["awaited"]))["id"])


async def _panel(exchange: Exchange, key: str, who: str = "", note: str = "") -> Reply:
    """`who` is the mark of a character. By default it is the one that the turn waits for."""
    ledger, words = await exchange.as_player(), exchange.words
    view = await ledger.get(at("battles", key))
    told = await ledger.get(at("battles", key, "text"), from_turn=view["turns"], **IN_PARTS)
    pieces, awaited = [*text(note), *told["parts"]], view["awaited"]
    if view["status"] != "running":
        return Reply([*pieces, *stressed(words.say("console.arena.is_over"))])
    if not view["sealed"]:
        return Reply([*pieces, *stressed(exchange.say("battle.dice"))])
    pieces += text(*(f"⚠ {stall['fault']['message']}" for stall in view["stalls"]))
    buttons = [Button(exchange.say("battle.refresh"), show_battle(key, ""))]
    if others := [each["id"] for each in await ledger.running_battles() if each["id"] != key]:
        following = min(others, key=lambda other: (other < key, other))
        buttons.append(Button(exchange.say("battle.other"), show_battle(following, "")))
    if not (hands := await Hand.all_in(exchange, ledger, key)):
        return Reply([*pieces, *text(exchange.say("battle.nothing_due"))], [buttons])

    def urgency(hand: Hand) -> tuple[bool, bool, int]:
        return mark(hand.character) == who, hand.character in awaited, len(hand.fighter["picks"])

    hand = max(hands, key=urgency)
    if (other := hands[(hands.index(hand) + 1) % len(hands)]) is not hand:
        act = show_battle(key, mark(other.character))
        buttons.append(Button(f"→ {other.fighter['name']}", act, "primary"))
    if hand.fighter["handed_in"]:
        label = words.say("console.arena.withdraw")
        buttons.append(Button(label, take_back(key, hand.mark), "danger"))
    pieces += _described(exchange, hand, hand.character in awaited, other is not hand)
    pieces += _ticked(exchange, hands)
    return Reply(pieces, [*_choices(exchange, hand), buttons])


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


def _choices(exchange: Exchange, hand: Hand) -> Iterator[Row]:
    picks, chosen, about = hand.fighter["picks"], hand.extras, (hand.battle, hand.mark)
    extras = [
        Option(str(n), each["title"], each["help"], each in chosen)
        for n, each in enumerate(hand.fighter["extras"])
    ]
    yield Menu(exchange.say("battle.extras"), set_extras(*about), extras, several=True)
    if len(picks) > _MOST_BUTTONS:
        options = [Option(str(n), each["title"], each["help"]) for n, each in enumerate(picks)]
        yield Menu(exchange.words.say("console.arena.choose"), pick_card(*about), options)
    elif picks:
        taps = enumerate(each["title"] for each in picks)
        yield from in_rows([Button(title, tap(*about, n), "success") for n, title in taps])
    elif chosen:
        yield [Button(exchange.say("orders.hand_in"), confirm_card(*about, ""), "success")]


async def _hand(exchange: Exchange, key: str, marked: str) -> Hand | None:
    hands = await Hand.all_in(exchange, await exchange.as_player(), key)
    return next((hand for hand in hands if hand.mark == marked), None)


async def _moved_on(exchange: Exchange, key: str) -> Reply:
    return await _panel(exchange, key, note=exchange.say("battle.moved_on"))


@control
async def show_battle(exchange: Exchange, key: str, who: str) -> Reply:
    return await _panel(exchange, key, who)


@control
async def set_extras(exchange: Exchange, key: str, marked: str) -> Reply:
    if (hand := await _hand(exchange, key, marked)) is None:
        return await _moved_on(exchange, key)
    await hand.choose_extras([int(n) for n in exchange.chosen])
    return await _panel(exchange, key, mark(hand.character))


@control
async def tap(exchange: Exchange, key: str, marked: str, pick: str) -> Reply:
    if (hand := await _hand(exchange, key, marked)) is None:
        return await _moved_on(exchange, key)
    return await _picked(exchange, hand, pick)


@control
async def pick_card(exchange: Exchange, key: str, marked: str) -> Reply:
    if (hand := await _hand(exchange, key, marked)) is None:
        return await _moved_on(exchange, key)
    for pick in exchange.chosen:
        return await _picked(exchange, hand, pick)
    return await _panel(exchange, key, mark(hand.character))


async def _picked(exchange: Exchange, hand: Hand, pick: str) -> Reply:
    """A plain card goes in at once. Anything more is shown whole first, since the turn may play."""
    offer, act = hand.fighter["picks"][int(pick)], confirm_card(hand.battle, hand.mark, pick)
    extras, forgotten = hand.extras, _ticked(exchange, hand.others)
    if len(offer["targets"]) > 1:
        options = [Option(mark(key), name) for key, name in offer["targets"].items()]
        asking: Row = Menu(exchange.say("battle.target"), act, options)
    elif offer["weighty"] or extras or forgotten:
        asking = [Button(exchange.say("orders.hand_in"), act, "danger")]
    else:
        return await _hand_in(exchange, hand, [offer])
    back = Button(exchange.say("back"), show_battle(hand.battle, mark(hand.character)))
    parts = (Bullet(f"{each['title']}: {each['help']}") for each in (offer, *extras))
    return Reply([*text(Heading(hand.fighter["name"], 3), *parts), *forgotten], [asking, [back]])


def _ticked(exchange: Exchange, hands: Sequence[Hand]) -> list[str]:
    """A warning of each that has extras chosen, and nothing handed in."""
    pieces = []
    for hand in (hand for hand in hands if not hand.fighter["handed_in"]):
        if titles := [each["title"] for each in hand.extras]:
            name = hand.fighter["name"]
            pieces += stressed(exchange.say("battle.ticked", name=name, titles=titles))
    return pieces


@control
async def confirm_card(exchange: Exchange, key: str, marked: str, pick: str) -> Reply:
    if (hand := await _hand(exchange, key, marked)) is None:
        return await _moved_on(exchange, key)
    picked = [hand.fighter["picks"][int(pick)]] if pick else []
    targets = [target for offer in picked for target in offer["targets"]]
    if len(targets) > 1 and not exchange.chosen:
        return await _picked(exchange, hand, pick)
    aimed = [each for each in targets if mark(each) in exchange.chosen]
    return await _hand_in(exchange, hand, picked, aimed)


async def _hand_in(
    exchange: Exchange, hand: Hand, picked: list[Json], aimed: list[str] | None = None
) -> Reply:
    play = play_of(parts := [*picked, *hand.extras])
    if targets := aimed or [target for offer in picked for target in offer["targets"]]:
        play["target"] = targets[0]
    await hand.hand_in([play])
    titles = " + ".join(each["title"] for each in parts)
    note = exchange.say("battle.sent", name=hand.fighter["name"], play=titles)
    return await _panel(exchange, hand.battle, note=note)


@control
async def take_back(exchange: Exchange, key: str, marked: str) -> Reply:
    if (hand := await _hand(exchange, key, marked)) is None:
        return await _moved_on(exchange, key)
    await hand.hand_in([])
    await hand.choose_extras([])
    return await _panel(exchange, key, mark(hand.character))
