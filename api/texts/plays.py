"""Between a play and its row in a form: a `pick`, some `extras`, a `target`, and any details."""

from collections.abc import Iterator
from itertools import islice

from domain.input.reading import Loose
from domain.refusals import RefusedError
from domain.values import Json
from domain.wording import Words
from projections.engine.offers import Offer, Repertoire


def targets(repertoire: Repertoire) -> list[str]:
    """Those to choose among, if any pick leaves a choice."""
    choices = (offer.targets for offer in repertoire.picks if len(offer.targets) > 1)
    return list(dict.fromkeys(target for each in choices for target in each))


def is_blank(row: Json, repertoire: Repertoire) -> bool:
    """A target is ticked from the start, and means nothing by itself."""
    idle = ("/queued",) if repertoire.stated else ("/queued", "/target")
    return all(path in idle for path, _ in filled(row))


def filled(data: object, at: str = "") -> Iterator[tuple[str, str]]:
    """Its values as texts, alike whether they were typed or stored."""
    if isinstance(data, dict):
        for key, value in data.items():
            yield from filled(value, f"{at}/{key}")
    elif isinstance(data, list | tuple):
        for n, value in enumerate(data):
            yield from filled(value, f"{at}/{n}")
    elif data is not None and data is not False:
        yield at, str(data)


def _chosen(row: Json, repertoire: Repertoire) -> list[Offer]:
    picked = [offer for offer in repertoire.picks if offer.key == row.get("pick")]
    return picked + [offer for offer in repertoire.extras if offer.key in row.get("extras", ())]


def play_of(row: Json, repertoire: Repertoire, at: str) -> Json:
    offers, play = _chosen(row, repertoire), Loose()
    if len(offers) < ("pick" in row) + len(row.get("extras", ())):
        raise RefusedError.of("no_longer_offered", at)
    for offer in offers:
        for field, value in offer.play.items():
            if field in play and not isinstance(value, list):
                alike = [each.title for each in offers if field in each.play]
                raise RefusedError.of("one_of_these", at, titles=alike)
            play[field] = play[field] + value if field in play else value
    for field, value in row.items():
        if field not in ("pick", "extras", "queued") and value is not False:
            play[field] = play.get(field, {}) | value if isinstance(value, dict) else value
    if repertoire.picks:
        reached = offers[0].targets if offers else ()
        target = play.pop("target", None)
        if reached:
            play["target"] = target if target and reached[1:] else reached[0]
    return play


def _without(play: Json, part: Json) -> Json:
    left: Json = {}
    for field, value in play.items():
        if isinstance(value, dict):
            left[field] = _without(value, part.get(field, {}))
        elif isinstance(value, list | tuple):
            left[field] = [each for each in value if each not in part.get(field, ())]
        elif value != part.get(field):
            left[field] = value
    return {field: value for field, value in left.items() if value not in ([], {})}


def _is_in(offer: Offer, play: Json) -> bool:
    """By its first field, which says what it is. Any other says how it is best played."""
    what = dict(islice(offer.play.items(), 1))
    return bool(what) and not _without(what, play)


def row_of(play: Json, repertoire: Repertoire) -> Json:
    """What is on offer no more stays in the row as it is."""
    pick = next((offer for offer in repertoire.picks if _is_in(offer, play)), None)
    extras = [offer for offer in repertoire.extras if _is_in(offer, play)]
    row = {field: value for field, value in play.items() if field != "actor"}
    for offer in filter(None, (pick, *extras)):
        row = _without(row, offer.play)
    if repertoire.picks:
        row["pick"] = (pick or repertoire.picks[-1]).key
    return row | {"extras": [offer.key for offer in extras]}


def told(play: Json, repertoire: Repertoire, words: Words) -> str:
    """In a few words, for a list of what is handed in."""
    row = row_of(play, repertoire)
    offers = _chosen(row, repertoire)
    titles = [offer.title for offer in offers if offer.play]
    # What was handed in may be on offer no more, and is then why the turn waits.
    titles += (words.term("spell", spell) for spell in row.get("spells", ()))
    titles += [words.term("card", row["card"])] if "card" in row else []
    aim = f" → {words.who(play['target'])}" if "target" in play else ""
    return " + ".join(titles or [offer.title for offer in offers]) + aim
