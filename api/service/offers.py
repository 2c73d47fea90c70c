"""What a character can order, in words, for a client that puts orders together from menus."""

from typing import Annotated, Any, Literal

from msgspec import Meta

from api.service import orders
from api.service.access import Access
from api.service.errors import ForbiddenError
from api.texts import ordering
from domain.answers import Answer
from domain.input.patches import plain
from domain.values import Json, Value, as_id
from domain.wording import Words
from projections.engine.ordering import Ask, Offer, Pick
from replays.journal.replay import Replay
from replays.scenes import declaring
from replays.scenes.offering import Outlook, answered


class OrdersSoFar(Value, frozen=True):
    """The actions that have been chosen already. Their prices count against what is offered."""

    actions: Annotated[tuple[Any, ...], Meta(max_length=orders.MAX_ACTIONS)] = ()


class ChosenOrder(Answer):
    """One of the actions that were sent."""

    action: Json
    text: str
    main: bool
    warnings: list[str]


class OrderAnswer(Answer):
    """One way to answer a question."""

    fields: Json
    label: str
    price: str


class OrderQuestion(Answer):
    """What is left to say of an order."""

    field: str
    label: str
    kind: Literal["pick", "number", "text"]
    required: bool
    options: list[OrderAnswer]
    preset: Json | None = None


class OfferedOrder(Answer):
    """An order that would pass as things stand, as far as it is settled."""

    order: Json
    title: str
    price: str
    help: str
    main: bool
    questions: list[OrderQuestion]


class Offers(Answer):
    """What has been chosen, and what can be."""

    chosen: list[ChosenOrder]
    offers: list[OfferedOrder]
    takes_stance: bool


def _question(ask: Ask, words: Words) -> OrderQuestion:
    label = ordering.question(ask, words)
    if isinstance(ask, Pick):
        options = [
            OrderAnswer(
                o.fields, ordering.named(o.terms, words), ordering.price_with(o, ask, words)
            )
            for o in ask.options
        ]
        preset = options[0].fields if ask.preset else None
        return OrderQuestion(ask.field, label, "pick", ask.required, options, preset)
    kind: Any = "number" if isinstance(ask.samples[0], int) else "text"
    preset = ask.filled(ask.samples[0]) if ask.preset else None
    return OrderQuestion(ask.field, label, kind, ask.required, [], preset)


def _offered(offer: Offer, known: Replay, words: Words) -> OfferedOrder:
    return OfferedOrder(
        offer.order,
        ordering.named(offer.terms, words),
        ordering.fixed_price(offer, words),
        ordering.help_for(offer, known, words),
        offer.main,
        [_question(ask, words) for ask in offer.asks if ordering.is_asked(ask)],
    )


async def listing(access: Access, character: str, wanted: OrdersSoFar) -> Offers:
    known, character = await access.known(), as_id(character)
    if not (access.caller.is_gm or character in orders.writable(access, known)):
        raise ForbiddenError.of("not_your_character")
    orders.check_character(known, character)
    words, viewer = known.speaking(access.words), orders.viewer_for(access, character)

    def work_out() -> Offers:
        actions = plain(declaring.read_orders(wanted.actions, known, character)[0])
        # Another main action would take the place of the one that is chosen.
        without_main, chosen = Outlook(known, viewer, character), []
        mains = [offer for offer in without_main.proposed() if offer.main]
        lines = ordering.in_lines(actions, Outlook(known, viewer, character), known, words)
        for action, (text, refusals) in zip(actions, lines, strict=True):
            if not (is_main := any(answered(offer, action) is not None for offer in mains)):
                without_main.add(action)
            chosen.append(ChosenOrder(action, text, is_main, [*map(words.refusal, refusals)]))
        offers = [_offered(offer, known, words) for offer in without_main.offers()]
        return Offers(chosen, offers, known.game.host.has_map)

    return await access.work(work_out)
