"""What a house rule tells, with the names of the day on which it is read."""

import re
from functools import lru_cache

from domain.values import Wording
from domain.wording import Words
from projections.engine.book import Notice

LONGEST_TEXT = 10_000
_NAMED = re.compile(r"\{(who|other|target|region)\}")

Places = tuple[tuple[str, str, str], ...]
"""Each place in a text, with the id that stands there and its name at the time."""


class Told(Notice, frozen=True, kw_only=True):
    """Its parameter `text` has the names of its own time."""

    written: Wording
    places: Places

    def text_in(self, words: Words) -> Wording:
        today = (
            words.terms.get(("region", key)) if place == "region" else words.names.get(key)
            for place, key, _ in self.places
        )
        places = zip(self.places, today, strict=True)
        return filled(self.written, tuple((p, k, str(now or then)) for (p, k, then), now in places))


def places_in(wording: Wording) -> tuple[str, ...]:
    """Those of `{who}`, `{other}`, `{target}` and `{region}` that it has."""
    texts = [wording] if isinstance(wording, str) else wording.values()
    return tuple(dict.fromkeys(place for text in texts for place in _NAMED.findall(text)))


def filled(wording: Wording, places: Places) -> Wording:
    if not places:
        return wording
    if isinstance(wording, str):
        return _filled(wording, places)
    return {language: _filled(text, places) for language, text in wording.items()}


@lru_cache(maxsize=1024)
def _filled(text: str, places: Places) -> str:
    """In one pass, so that a name which looks like a place stays a name."""
    names = {place: name for place, _, name in places}
    return _NAMED.sub(lambda place: names[place[1]], text)[:LONGEST_TEXT]
