"""Offers, their prices and the orders that are made of them, in words."""

from collections.abc import Iterable, Iterator, Sequence

from api.texts import labels, records
from domain.refusals import Refusal
from domain.values import Json
from domain.wording import Words
from projections.engine.book import Price
from projections.engine.ordering import Ask, Offer, Option, Pick, Term
from projections.engine.state import parts
from replays.journal.replay import Replay
from replays.scenes.offering import Outlook, answered

_AND = " · "


def named(terms: Iterable[Term], words: Words) -> str:
    return _AND.join(words.format_field(value, vocabulary) for vocabulary, value in terms)


def question(ask: Ask, words: Words) -> str:
    return words.term("field", ask.field.rpartition("/")[2])


def is_asked(ask: Ask) -> bool:
    """A question whose only answer is the default goes unsaid."""
    return not isinstance(ask, Pick) or any(option.fields for option in ask.options)


def priced(prices: Sequence[Price], words: Words, sign: str = "−") -> str:
    def amount(price: Price) -> str:
        account, subject, _ = parts(price.account)
        what = labels.subject_name(account, subject, words) if subject else None
        return f"{what or words.term('account', account)} {sign}{price.amount}"

    return words.say("phrase.comma").join(map(amount, prices))


def price_of(offer: Offer, words: Words) -> str:
    return priced(offer.prices, words) or priced(offer.proceeds, words, "+")


def _sets_price(ask: Ask) -> bool:
    return isinstance(ask, Pick) and len({option.prices for option in ask.options}) > 1


def fixed_price(offer: Offer, words: Words) -> str:
    """Blank if it goes by an answer, beside which it then stands."""
    return "" if any(map(_sets_price, offer.asks)) else price_of(offer, words)


def price_with(option: Option, ask: Pick, words: Words) -> str:
    return priced(option.prices, words) if _sets_price(ask) else ""


def help_for(offer: Offer, known: Replay, words: Words) -> str:
    """A house activity's own text, an item's rule, or else the help of its last term."""
    if offer.order["type"] == "perform":
        return words.own(known.rules.activities[offer.order["activity"]].text or "")
    if (rule := f"items.{dict(offer.terms).get('item')}") in known.rules.basis:
        return known.rules.sentence(rule, words)
    keys = (f"ordering.{vocabulary}.{value}" for vocabulary, value in reversed(offer.terms))
    return next((words.say(key) for key in keys if words.has(key)), "")


def in_a_line(order: Json, offers: Iterable[Offer], known: Replay, words: Words) -> str:
    """As it was put together. One that no offer makes, such as a bot's, is told field by field."""
    for offer in offers:
        if (given := answered(offer, order)) is not None:
            told = (_answer(*each, words) for each in zip(offer.asks, given, strict=True))
            return _AND.join(filter(None, [named(offer.terms, words), *told]))
    return records.told({k: v for k, v in order.items() if k != "actor"}, known.game, words)


def in_lines(
    actions: Iterable[Json], outlook: Outlook, known: Replay, words: Words
) -> Iterator[tuple[str, list[Refusal]]]:
    """Adds each to the outlook, and tells what may keep it from being carried out."""
    proposed = list(outlook.proposed())
    for order in actions:
        line = in_a_line(order, [*proposed, *outlook.proposed()], known, words)
        yield line, outlook.add(order)


def _answer(ask: Ask, given: Option | int | str | None, words: Words) -> str:
    if isinstance(given, Option):
        if not given.fields:
            return ""
        if all(isinstance(value, str | list) for _, value in given.terms) and not any(
            vocabulary == "boolean" for vocabulary, _ in given.terms
        ):
            return named(given.terms, words)
        given = named(given.terms, words)
    return "" if given is None else f"{question(ask, words)}: {given}"
