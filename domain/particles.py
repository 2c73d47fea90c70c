"""Korean particles, whose form follows the last sound of the word before them."""

import re
import unicodedata
from functools import lru_cache
from typing import Literal

Ending = Literal["vowel", "rieul", "consonant"]

# As a template writes each: its form after a consonant, and after a vowel.
_FORMS = {
    "이(가)": ("이", "가"),
    "은(는)": ("은", "는"),
    "을(를)": ("을", "를"),
    "과(와)": ("과", "와"),
    "(으)로": ("으로", "로"),
    "(이)라": ("이라", "라"),
}
_EITHER = re.compile(f"({'|'.join(map(re.escape, _FORMS))})")
_LAST_WORD = re.compile(r"([A-Za-z]+|\w)\W*$")
_LONGEST_TAIL = 40

# How Koreans read what is not Hangul. Anything else, such as a hanja, could end either way.
_READINGS: tuple[tuple[Ending, re.Pattern[str]], ...] = (
    ("rieul", re.compile(r"[178]|[A-Z]*[LR]|.*[a-z]l|.*[bcdfgkpt]le")),
    ("consonant", re.compile(r"[036んンっッ]|[A-Z]*[MN]|.*([mn]|ng|ck)")),
    ("vowel", re.compile(r"[2459ぁ-ゖァ-ヺー]|[A-Z]+|.*([adf-joq-su-z]|[^lmnkpt]e|[^aeiou]t)")),
)


@lru_cache(maxsize=4096)
def split(template: str) -> tuple[str, ...]:
    """Its pieces, with a particle in both forms between each two."""
    return tuple(_EITHER.split(template))


def after(text: str, either: str) -> str:
    """The form that fits, or both where the spelling does not tell."""
    if (ending := _ending(text)) is None:
        return either
    is_open = ending == "vowel" or (ending == "rieul" and either == "(으)로")
    return _FORMS[either][is_open]


def _ending(text: str) -> Ending | None:
    last = _LAST_WORD.search(unicodedata.normalize("NFKC", text[-_LONGEST_TAIL:]))
    if last is None:
        return None
    if "가" <= (word := last[1]) <= "힣":
        final = (ord(word) - ord("가")) % 28
        return "vowel" if not final else "rieul" if final == 8 else "consonant"
    return next((ending for ending, pattern in _READINGS if pattern.fullmatch(word)), None)
