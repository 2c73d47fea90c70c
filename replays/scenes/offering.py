"""What a character can order, and at what price: a game's offers, as far as the checks pass them.

Only checks run, and only on the state as the team knows it. So an offer tells a player nothing
that the refusal of an order would not.
"""

from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import islice, product

from msgspec.structs import replace

from domain.actions import Action
from domain.input.patches import merge_patch
from domain.input.reading import read
from domain.refusals import MalformedError, Refusal
from domain.values import Json
from projections.engine.book import Price
from projections.engine.fold import Fold
from projections.engine.ordering import Ask, Blank, Offer, Option, Pick, answers
from projections.views.viewers import Viewer
from replays.journal.replay import Replay

MOST_TRIES = 2_000  # of one offer's answers together


class Outlook:
    """One character's prospects, as its orders are added one after another."""

    def __init__(
        self, known: Replay, viewer: Viewer, character: str, *, for_now: bool = True
    ) -> None:
        self._game, self._character = known.game, character
        self._team = viewer.team(known.state.partners)
        self._fold = Fold(known.rules, known.game.as_known(known.state, self._team))
        if not for_now:
            self._game.offering.begin_anew(self._fold.state)

    def proposed(self) -> Iterator[Offer]:
        """All that the game has, open or not."""
        return self._game.offering.offers(self._fold.state, self._fold.rules, self._character)

    def offers(self) -> list[Offer]:
        return [offer for offer in map(self.narrowed, self.proposed()) if offer]

    def add(self, order: Json) -> list[Refusal]:
        """What may keep it from being carried out. If nothing does, later orders count it in."""
        if (action := self.read(order)) is None:
            return []
        state, (refusals, prices) = self._fold.state, self._fold.quote(action, self._team)
        if not refusals:
            for price in prices:
                balances = state.characters[price.payer].balances
                balances[price.account] = balances.get(price.account, 0) - price.amount
            self._game.offering.foresee(state, self._fold.rules, action)
        return refusals

    def narrowed(self, offer: Offer) -> Offer | None:
        """With only the answers that pass, and their prices. None if it cannot be ordered."""
        required = [ask for ask in offer.asks if ask.required]
        for tried in islice(product(*map(answers, required)), MOST_TRIES):
            if (prices := self._prices(offer, tried)) is not None:
                break
        else:
            return None
        asks: list[Ask] = []
        for ask in offer.asks:
            others = [given for of, given in zip(required, tried, strict=True) if of is not ask]
            if isinstance(ask, Blank):
                asks.append(ask)
                prices = self._whatever_the_number(offer, ask, others, prices)
            elif (open_ones := self._open_ones(offer, ask, others)).options:
                asks.append(open_ones)
        return replace(offer, asks=asks, prices=prices)

    def _open_ones(self, offer: Offer, ask: Pick, others: Sequence[Json]) -> Pick:
        quoted = ((each, self._prices(offer, [*others, each.fields])) for each in ask.options)
        priced = [replace(each, prices=prices) for each, prices in quoted if prices is not None]
        return replace(ask, options=priced)

    def _whatever_the_number(
        self, offer: Offer, ask: Blank, others: Sequence[Json], prices: tuple[Price, ...]
    ) -> tuple[Price, ...]:
        """A price that goes by a number which is yet to be typed cannot be named."""
        for number in (n + 1 for n in ask.samples[:3] if isinstance(n, int) and prices):
            if action := self._with(offer, [*others, ask.filled(number)]):
                then = self._fold.quote(action, self._team)[1]
                prices = tuple(price for price in prices if price in then)
        return prices

    def _prices(self, offer: Offer, given: Sequence[Json]) -> tuple[Price, ...] | None:
        """None if it is refused."""
        if (action := self._with(offer, given)) is None:
            return None
        refusals, prices = self._fold.quote(action, self._team)
        secret = {f"/{ask.field}" for ask in offer.asks if isinstance(ask, Pick) and ask.secret}
        return tuple(prices) if all(each.pointer in secret for each in refusals) else None

    def _with(self, offer: Offer, given: Sequence[Json]) -> Action | None:
        return self.read(reduce(merge_patch, given, offer.order))

    def read(self, order: Json) -> Action | None:
        kind = self._game.action_types.get(str(order.get("type")))
        try:
            action: Action | None = read(order, kind) if kind in self._game.declarable else None
        except MalformedError:
            return None
        return action if action and self._character in action.actors else None


def answered(offer: Offer, order: Json) -> list[Option | int | str | None] | None:
    """The order's answer to each question. None unless the offer and those make up all of it."""
    if not _within(offer.order, order):
        return None
    given: list[Option | int | str | None] = []
    rebuilt = offer.order
    for ask in offer.asks:
        if isinstance(ask, Pick):
            fitting = (option for option in ask.options if _within(option.fields, order))
            given.append(option := max(fitting, key=lambda each: len(each.fields), default=None))
            rebuilt = merge_patch(rebuilt, option.fields) if option else rebuilt
        else:
            given.append(value := _at(ask.field, order))
            rebuilt = rebuilt if value is None else merge_patch(rebuilt, ask.filled(value))
    return given if rebuilt == order else None


def _within(part: Json, whole: Json) -> bool:
    return bool(merge_patch(whole, part) == whole)


def _at(path: str, data: object) -> int | str | None:
    for key in path.split("/"):
        data = data.get(key) if isinstance(data, dict) else None
    return data if isinstance(data, int | str) else None
