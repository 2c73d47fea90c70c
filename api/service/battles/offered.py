"""What the caller's fighters can play, in words, for a client that shows cards to tap."""

from collections.abc import Sequence

from api.service.access import Access
from api.service.battles.reading import told
from api.service.battles.turns import repertoires
from api.texts import plays
from domain.answers import Answer
from domain.values import Json
from domain.wording import Words
from projections.engine.offers import Offer


class OfferedPlay(Answer):
    """One thing to put into a play."""

    play: Json
    title: str
    help: str
    weighty: bool
    targets: dict[str, str]


class FighterChoices(Answer):
    """A play is one of the `picks`, with any of the `extras`."""

    character: str
    name: str
    picks: list[OfferedPlay]
    extras: list[OfferedPlay]
    handed_in: list[str]


class Choices(Answer):
    """What each of the caller's characters can play in the next turn."""

    turn: int
    fighters: list[FighterChoices]


def _open_ones(offers: Sequence[Offer], words: Words) -> list[OfferedPlay]:
    def described(offer: Offer) -> OfferedPlay:
        costs = (f"{words.term('account', key)} −{cost}" for key, cost in offer.costs.items())
        left = [] if offer.left is None else [words.say("console.arena.left", count=offer.left)]
        targets = {key: words.who(key) for key in offer.targets}
        does = " · ".join([*offer.does, *costs, *left])
        is_weighty = bool(offer.play) and offer.kind in ("phantasm", "option")
        return OfferedPlay(offer.play, offer.title, does, is_weighty, targets)

    return [described(offer) for offer in offers if not offer.why_not]


async def choices(access: Access, battle_id: str) -> Choices:
    view, _, words = await told(access, battle_id)
    fighters = [
        FighterChoices(
            key,
            words.who(key),
            _open_ones(repertoire.picks, words),
            _open_ones(repertoire.extras, words),
            [plays.told(play, repertoire, words) for play in view.hands.get(key, ())],
        )
        for key, repertoire in (await repertoires(access, battle_id, words)).items()
    ]
    return Choices(view.turns + 1, fighters)
