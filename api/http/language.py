"""The reader's language: `?lang=`, or else the best of Accept-Language."""

import re
from functools import lru_cache
from typing import Any

from litestar import Request

from domain.wording import LANGUAGES, Words


def words_for(request: Request[Any, Any, Any]) -> Words:
    chosen = request.query_params.get("lang") if request.scope["query_string"] else None
    if chosen in LANGUAGES:
        return Words(chosen)
    return Words(preferred(request.headers.get("accept-language", "")[:200]))


@lru_cache(maxsize=256)
def preferred(header: str) -> str:
    offers = re.findall(r"([a-z]+)[^,;]*(?:;\s*q=([01](?:\.\d+)?))?", header.lower())
    weights = [(float(weight or 1), language) for language, weight in offers]
    known = [offer for offer in weights if offer[1] in LANGUAGES and offer[0] > 0]
    return str(max(known, key=lambda offer: offer[0])[1]) if known else "en"
