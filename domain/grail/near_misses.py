"""How close a wrong guess came. No rule turns on it: it is for the GM's eye, and the ending."""

import unicodedata
from collections.abc import Sequence
from difflib import SequenceMatcher

from domain.input.spelling import bare

_NEAR = 0.7
_COMPARED = 40  # letters, since the time grows with their square


def _letters(text: str) -> str:
    """Hangul is compared letter by letter, and accents count for little."""
    return unicodedata.normalize("NFKD", bare(text)[:_COMPARED])


def likeness(guess: str, answer: str) -> float:
    """From 0 to 1. A part of the name, or the name with a title, is always near."""
    ratio = SequenceMatcher(None, _letters(guess), _letters(answer)).ratio()
    short, long = sorted((bare(guess), bare(answer)), key=len)
    is_part = short in long and len(short) >= (4 if short.isascii() else 2)
    return max(ratio, _NEAR) if is_part else ratio


def closest(guess: str, answers: Sequence[str]) -> str | None:
    near = [answer for answer in answers if likeness(guess, answer) >= _NEAR]
    return max(near, key=lambda answer: likeness(guess, answer), default=None)


def _scripts(text: str) -> set[str]:
    return {unicodedata.name(letter, "").partition(" ")[0] for letter in bare(text)} - {"DIGIT"}


def share_a_script(guess: str, answers: Sequence[str]) -> bool:
    return any(_scripts(guess) & _scripts(answer) for answer in answers)
