"""`/orders`: a panel on which a player gives, revises and withdraws them."""

from collections.abc import Iterator

from api.discord.commands import command, meant
from api.discord.desk import Desk, Orders, character_at, place_of
from api.discord.exchange import Exchange, control, form_control
from api.discord.ledger import Ledger
from api.discord.questions import Questions
from api.discord.reading import clock
from api.discord.replies import (
    MOST_TYPED,
    Blank,
    Button,
    Form,
    Menu,
    Option,
    Reply,
    Row,
    clipped,
    mark,
    stressed,
    text,
)
from api.discord.troubles import TroubleError
from api.texts import markup
from api.texts.markup import Bullet, Heading, Line

_BEARINGS = {"stance": ("usual", "fight", "watch", "avoid"), "row": ("usual", "front", "back")}
_EXCERPT = 600  # letters of a player's own words. The form has them all.


async def _writable(exchange: Exchange) -> dict[str, str]:
    ledger = await exchange.as_player()
    names = await ledger.names()
    return {key: names[key] for key in (await ledger.get("/scenes/current"))["writable"]}


@command("orders", character=_writable)
async def orders(exchange: Exchange, character: str | None = None) -> Reply:
    wanted = meant(character, await _writable(exchange)) if character else None
    return await _opened(exchange, await exchange.as_player(), wanted)


async def _opened(exchange: Exchange, ledger: Ledger, wanted: str | None, *notes: str) -> Reply:
    scene = await ledger.get("/scenes/current")
    if not scene["writable"]:
        key = "ended" if scene["ended"] else "no_orders_to_give" if scene["scene"] else "not_begun"
        return exchange.reply(key)
    choices = [key for key in (wanted or "", *scene["missing"]) if key in scene["writable"]]
    desk = await Desk.of(exchange, ledger, scene, (choices or scene["writable"])[0])
    return await _panel(exchange, desk, *notes)


async def _panel(exchange: Exchange, desk: Desk, *notes: str) -> Reply:
    names = await desk.ledger.names()
    pieces = [
        *text(*notes, Heading(f"{names[desk.character]} · {desk.scene['title']}", 3)),
        *clock(desk.scene, exchange.words),
        *text(*_lines(exchange, desk)),
        *stressed(exchange.say(f"orders.{_standing(desk)}", scene=desk.draft and desk.draft.scene)),
    ]
    if desk.held == Orders():
        usual = (await desk.ledger.get("/standing-orders"))["standing_orders"]
        if any(each["character"] == desk.character for each in usual):
            pieces += text(exchange.say("orders.falls_back"))
    rows = [*_menus(exchange, desk)] if desk.is_open else []
    return Reply(pieces, [*rows, [*_buttons(exchange, desk, names)]])


def _standing(desk: Desk) -> str:
    is_held, is_open = desk.held != Orders(), desk.scene["open"]
    if desk.is_locked:
        return "locked"
    if desk.draft is None or desk.written == desk.held:
        return "held" if is_held else "none" if is_open else "none_in_time"
    if not is_open:
        return "late_over_held" if is_held else "late"
    if desk.draft.scene != desk.scene["scene"]:
        return "left_over"
    if not is_held:
        return "draft"
    return "draft_over_held" if desk.draft.over == mark(desk.held) else "draft_over_newer"


def _lines(exchange: Exchange, desk: Desk) -> Iterator[Line | str]:
    words, written = exchange.words, desk.written
    if desk.is_overriding:
        yield words.say("console.orders.overriding")
    for each in desk.offered["chosen"]:
        # What has been carried out would now be refused, as done already.
        warnings = each["warnings"] if desk.scene["open"] else []
        yield Bullet("\n⚠ ".join([each["text"], *warnings]))
    for field in _BEARINGS:
        if value := getattr(written, field):
            yield Bullet(words.say(f"console.orders.{field}.{value}"))
    if written.text.strip():
        yield Bullet(f"“{clipped(written.text, _EXCERPT)}”")


def _menus(exchange: Exchange, desk: Desk) -> Iterator[Row]:
    words, place = exchange.words, desk.place
    offers = {True: list[Option](), False: list[Option]()}
    for each in desk.offered["offers"]:
        described = " · ".join(filter(None, (each["price"], each["help"])))
        offers[each["main"]].append(Option(mark(each["order"]), each["title"], described))
    yield Menu(words.say("console.orders.main"), choose_main(place), offers[True])
    adding = "console.orders.add" if offers[True] else "console.orders.add_any"
    yield Menu(words.say(adding), choose_extra(place), offers[False])
    chosen = [Option(mark(each["action"]), each["text"]) for each in desk.offered["chosen"]]
    yield Menu(exchange.say("orders.remove"), remove_order(place), chosen)
    if desk.offered["takes_stance"]:
        labels = {
            "stance": words.say("console.orders.bearing"),
            "row": words.say("console.orders.where"),
        }
        bearings = [
            Option(f"{field}.{value}", words.say(f"console.orders.{field}.{value}"), labels[field])
            for field, values in _BEARINGS.items()
            for value in values
        ]
        yield Menu(labels["stance"], set_bearing(place), bearings)


def _buttons(exchange: Exchange, desk: Desk, names: dict[str, str]) -> Iterator[Button]:
    say, place, writable = exchange.say, desk.place, desk.scene["writable"]
    if desk.is_open:
        if desk.written not in (desk.held, Orders()):
            yield Button(say("orders.hand_in"), hand_in(place, mark(desk.written)), "success")
        yield Button(say("orders.own_words"), open_prose(place))
        if desk.written != desk.held:
            yield Button(say("orders.discard"), discard(place, mark(desk.written)))
        elif desk.held != Orders():
            yield Button(say("orders.withdraw"), withdraw(place, mark(desk.held)), "danger")
    if len(writable) > 1:
        other = writable[(writable.index(desk.character) + 1) % len(writable)]
        yield Button(f"→ {names[other]}", show_orders(place_of(desk.scene, other)), "primary")


@control
async def show_orders(exchange: Exchange, place: str) -> Reply:
    ledger = await exchange.as_player()
    scene = await ledger.get("/scenes/current")
    desk = await Desk.of(exchange, ledger, scene, character_at(scene, place))
    return await _panel(exchange, desk)


async def _chosen(exchange: Exchange, place: str) -> Reply:
    desk = await Desk.again(exchange, place)
    for marked in exchange.chosen:
        return await _asking(exchange, desk, Questions(desk.offer(marked)))
    return await _panel(exchange, desk)


@control
async def choose_main(exchange: Exchange, place: str) -> Reply:
    return await _chosen(exchange, place)


@control
async def choose_extra(exchange: Exchange, place: str) -> Reply:
    return await _chosen(exchange, place)


async def _asking(exchange: Exchange, desk: Desk, questions: Questions) -> Reply:
    offer, pick, blanks = questions.offer, questions.next_pick, questions.blanks()
    if pick is None and not blanks:
        await desk.add(questions.order(), is_main=offer["main"])
        return await _panel(exchange, desk)
    asked = (desk.place, mark(offer["order"]), questions.answers)
    rows: list[Row] = []
    if pick and not questions.typed:
        rows.append(Menu(pick["label"], answer(*asked), questions.options(pick, exchange.words)))
    buttons, typed = [], mark(questions.typed)
    if blanks and questions.picks_suffice:
        label = exchange.say("orders.fill_in", labels=[blank.label for blank in blanks])
        buttons.append(Button(label, open_blanks(*asked, typed), "primary"))
    if questions.suffice:
        buttons.append(Button(exchange.say("orders.as_it_is"), add_order(*asked, typed), "primary"))
    buttons.append(Button(exchange.say("back"), show_orders(desk.place)))
    given = (Bullet(f"{each['label']}: {option['label']}") for each, option in questions.picked())
    pieces = text(Heading(offer["title"], 3), offer["price"], offer["help"], *given)
    return Reply(pieces, [*rows, buttons])


@control
async def answer(exchange: Exchange, place: str, offer: str, answers: str) -> Reply:
    desk = await Desk.again(exchange, place)
    questions = Questions(desk.offer(offer), answers).after(exchange.chosen)
    return await _asking(exchange, desk, questions)


@form_control
async def open_blanks(exchange: Exchange, place: str, offer: str, answers: str, typed: str) -> Form:
    desk = await Desk.again(exchange, place)
    questions = Questions(desk.offer(offer), answers, await desk.typed(typed))
    act = add_order(place, offer, answers, typed)
    return Form(questions.offer["title"], act, questions.blanks())


@control
async def add_order(exchange: Exchange, place: str, offer: str, answers: str, typed: str) -> Reply:
    """From a form, or as it is."""
    desk = await Desk.again(exchange, place)
    texts = (*await desk.typed(typed), *exchange.typed)
    questions = Questions(desk.offer(offer), answers, texts)
    order = questions.order()
    if exchange.typed and questions.blanks():
        await desk.keep_typed(texts)
        return await _asking(exchange, desk, questions)
    await desk.add(order, is_main=questions.offer["main"])
    return await _panel(exchange, desk)


@control
async def remove_order(exchange: Exchange, place: str) -> Reply:
    desk = await Desk.again(exchange, place)
    actions = [each["action"] for each in desk.offered["chosen"]]
    if found := [action for action in actions if mark(action) in exchange.chosen]:
        actions.remove(found[0])
        await desk.write(actions=tuple(actions))
    return await _panel(exchange, desk)


@control
async def set_bearing(exchange: Exchange, place: str) -> Reply:
    desk = await Desk.again(exchange, place)
    for field, _, value in (each.partition(".") for each in exchange.chosen):
        await desk.write(**{field: None if value == "usual" else value})
    return await _panel(exchange, desk)


@form_control
async def open_prose(exchange: Exchange, place: str) -> Form:
    prose = (await Desk.again(exchange, place)).written.text
    if markup.length(prose) > MOST_TYPED:  # it came by another door, and the form would cut it
        raise TroubleError("too_long_to_edit", limit=MOST_TYPED)
    blank = Blank(exchange.words.say("console.orders.text"), prose, required=False, is_long=True)
    return Form(exchange.words.say("console.orders.title"), set_prose(place), [blank])


@control
async def set_prose(exchange: Exchange, place: str) -> Reply:
    desk = await Desk.again(exchange, place)
    await desk.write(text=exchange.typed[0].strip())
    return await _panel(exchange, desk)


@control
async def hand_in(exchange: Exchange, place: str, seen: str) -> Reply:
    """Goes on to the next character that has none."""
    desk = await Desk.again(exchange, place)
    if mark(desk.written) != seen:
        return await _panel(exchange, desk, exchange.say("orders.changed"))
    await desk.hand_in()
    scene, names = await desk.ledger.get("/scenes/current"), await desk.ledger.names()
    freed = [key for key in scene["writable"] if key not in desk.scene["writable"]]
    has_doubts = any(each["warnings"] for each in desk.offered["chosen"])
    following = [*freed, *([] if has_doubts else scene["missing"]), desk.character]
    sent = exchange.say("orders.sent", name=names[desk.character])
    return await _opened(exchange, desk.ledger, following[0], sent)


@control
async def discard(exchange: Exchange, place: str, seen: str) -> Reply:
    desk = await Desk.again(exchange, place)
    if mark(desk.written) != seen:
        return await _panel(exchange, desk, exchange.say("orders.changed"))
    await desk.discard()
    return await _opened(exchange, desk.ledger, desk.character)


@control
async def withdraw(exchange: Exchange, place: str, seen: str) -> Reply:
    desk = await Desk.again(exchange, place)
    if not mark(desk.held) == mark(desk.written) == seen:
        return await _panel(exchange, desk, exchange.say("orders.changed"))
    await desk.withdraw()
    return await _opened(exchange, desk.ledger, desk.character, exchange.say("orders.withdrawn"))
