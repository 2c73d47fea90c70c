"""The names in braces in a house rule's message, which people write in their own language."""

import re

from domain.wording import Words, keyword

_BRACED = re.compile(r"{([^{}]+)}")


def shown(message: str, words: Words) -> str:
    return _BRACED.sub(lambda name: f"{{{words.term('placeholder', name[1])}}}", message)


def written(message: str) -> str:
    return _BRACED.sub(lambda name: f"{{{keyword(name[1], 'placeholder') or name[1]}}}", message)
