"""Turns a file's bytes into text, whichever way an editor saved them."""

import codecs

from domain.refusals import MalformedError

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def decode(data: bytes) -> str:
    """Unicode in any form, or CP949 or Shift-JIS where that is beyond doubt."""
    encoding = next((name for mark, name in _MARKS if data.startswith(mark)), None)
    if encoding is None and (start := data[:200]).count(0) > len(start) // 8:
        encoding = "utf-16-be" if start[::2].count(0) > start[1::2].count(0) else "utf-16-le"
    try:
        text = data.decode(encoding or "utf-8")
    except UnicodeDecodeError as error:
        if encoding is None and (legacy := _korean_or_japanese(data)):
            text = legacy
        else:
            line = data.count(b"\n", 0, error.start) + 1
            raise MalformedError.of("bad_encoding", line=line) from None
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")


def _korean_or_japanese(data: bytes) -> str | None:
    """The text in CP949 or Shift-JIS, if it reads as everyday writing in just one of them."""
    readings = []
    for encoding, is_everyday in (("cp949", _is_everyday_korean), ("cp932", _is_everyday_japanese)):
        try:
            text = data.decode(encoding)
        except UnicodeDecodeError:
            continue
        letters = [letter for letter in text if not letter.isascii()]
        if sum(map(is_everyday, letters)) >= 0.8 * len(letters):
            readings.append(text)
    return readings[0] if len(readings) == 1 else None


def _is_everyday_korean(letter: str) -> bool:
    # Shift-JIS read as CP949 gives rare syllables, which EUC-KR cannot write in two bytes.
    # Its first rows hold the bullets, brackets and wide letters that a posted sheet is full of.
    encoded = letter.encode("euc-kr", "ignore")
    return len(encoded) == 2 and ("가" <= letter <= "힣" or encoded[0] <= 0xA9)


def _is_everyday_japanese(letter: str) -> bool:
    # CP949 read as Shift-JIS gives half-width kana and rare kanji, which lie past 0x98.
    encoded = letter.encode("cp932", "ignore")
    return len(encoded) == 2 and encoded[0] <= 0x98
