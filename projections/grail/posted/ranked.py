"""Stats and skills: names with a rank or a number, any number of them to a line."""

import re
from collections.abc import Iterable
from functools import cache

from domain.grail.sheets import MASTER_STATS, STATS
from domain.input.fields import names_of
from domain.input.posts import CLOSE, COLON, DELIMITER, Lexicon, Line, has_words, trimmed, unquoted
from domain.input.spelling import bare
from domain.wording import keyword
from projections.engine.posted import Transcript
from projections.grail.posted import words
from projections.grail.posted.words import GLUE, RANK, as_rank, compiled, posted, ranked

_IN_ORDER = (*STATS, "phantasm")
_LEAST_MANA = 20  # below which a number after 마력 is a stat, and no maximum
_LONGEST_NAME = 60
_BETWEEN = re.compile(rf"(?:[-\s·・\u2500-\u25ff]|{DELIMITER}|{CLOSE})*+")
_ASIDE = re.compile(r"[(（\[][^)）\]]{0,30}[)）\]]")
_UNKNOWN_NAME = re.compile(r"[^\W\d][^\s,、。.!?:：]{0,15}(?: [^\s,、。.!?:：]{1,15}){0,2}")
_ITEM_END = re.compile(rf"\s*+(?:$|{DELIMITER}|{COLON}|{CLOSE}|[-–—(（])|\u3000|\t|\s\s")


@cache
def _stats(servant: bool) -> Lexicon:
    own = words.terms("stat" if servant else "master_stat")
    pools = {
        "max_hp": [*names_of("max_hp"), *posted("hp")],
        "max_mana": [*names_of("max_mana"), *posted("mp"), "mana"],
    }
    return Lexicon(own | pools)


@cache
def _stat_pair(servant: bool) -> re.Pattern[str]:
    value = rf"{ranked()}|(?P<number>\d{{1,6}})(?![\d.])|(?P<none>[-—―?？](?=\s*+(?:$|[/|,])))"
    glue = GLUE.replace("*+", "*?")
    return compiled(rf"[【\[〈《<(（]?(?P<stat>{_stats(servant).pattern}){glue}(?:{value})")


def has_servant_stats(text: str) -> bool:
    found = (_stats(True).meaning(pair["stat"]) for pair in _stat_pair(True).finditer(text[:300]))
    return any(stat in ("strength", "endurance", "agility") for stat in found)


class StatReader:
    def __init__(self, transcript: Transcript, servant: bool) -> None:
        self.out, self.servant = transcript, servant
        self._columns: tuple[Line, list[str]] | None = None

    def take(self, line: Line, text: str, *, within: bool = False) -> bool:
        """Whether the text is of stats. Outside their section it must start with one."""
        if self._take_row(line, text) or self._take_columns(line, text):
            return True
        pattern = _stat_pair(self.servant)
        if not (pattern.match(text) or (within and re.match(r"[(（\[\d]", text))):
            return within and self._take_in_order(line, text)
        rest, count = pattern.subn("", text)
        is_expected = within and re.search(RANK, text, re.IGNORECASE)
        if count == 1 and not is_expected and has_words(_ASIDE.sub("", rest)):
            return False  # a sentence, such as 생명력 10 회복
        at = 0
        for pair in pattern.finditer(text):
            # 대마력 C is no 마력 C.
            starts_word = pair.start() == at or not text[pair.start() - 1].isalpha()
            if starts_word and self._put(line, pair):
                self.out.leave(line, text[at : pair.start()])
                at = pair.end()
        if at:
            self.out.leave(line, text[at:])
        return bool(at)

    def _put(self, line: Line, pair: re.Match[str]) -> bool:
        stat, number = _stats(self.servant).meaning(pair["stat"]) or "", int(pair["number"] or 0)
        if pair["none"]:
            return stat == "phantasm"
        if pair["rank"] and stat in _IN_ORDER and self.servant:
            self.out.put(line, pair[0], as_rank(pair["rank"]), "stats", stat)
        elif pair["rank"]:
            return False
        elif keyword(pair["stat"], "stat") == "mana" and number >= _LEAST_MANA:
            if self.out.put(line, pair[0], number, "max_mana"):
                self.out.infer("max_mana", "/max_mana", line.number, value=number)
        elif stat in ("max_hp", "max_mana"):
            self.out.put(line, pair[0], number, stat)
        elif stat in MASTER_STATS and not self.servant:
            self.out.put(line, pair[0], number, "stats", stat)
        else:
            return False
        return True

    def _take_columns(self, line: Line, text: str) -> bool:
        """A table's head, or labels that come before their values: 근력/내구 : A/B."""
        names = compiled(_stats(self.servant).pattern)
        head, *values = re.split(COLON, text, maxsplit=1)
        if len(found := names.findall(head)) < 3 or has_words(names.sub("", head)):
            return False
        self.close()
        self._columns = line, found
        if values and not self._take_row(line, values[0]):
            self.close()
        return True

    def _take_row(self, line: Line, text: str) -> bool:
        if self._columns is None:
            return False
        values = _values(text)
        if len(values) != len(self._columns[1]):
            return False
        names, self._columns = self._columns[1], None
        for cell in map(" ".join, zip(names, values, strict=True)):
            pair = _stat_pair(self.servant).match(cell)
            if not (pair and self._put(line, pair)):
                self.out.leave(line, cell)
        return True

    def _take_in_order(self, line: Line, text: str) -> bool:
        values = _values(text)
        if not self.servant or len(values) not in (5, 6) or not all(v[0].isalpha() for v in values):
            return False
        for stat, rank in zip(_IN_ORDER, values, strict=False):
            self.out.put(line, rank, as_rank(rank), "stats", stat)
        self.out.infer("stat_order", "/stats", line.number, stats=_IN_ORDER[: len(values)])
        return True

    def close(self) -> None:
        """A head that no row has followed."""
        if self._columns:
            self.out.leave(self._columns[0], self._columns[0].text)
            self._columns = None


def _values(text: str) -> list[str]:
    """Nothing, unless the text has only ranks, numbers and dashes."""
    value = compiled(rf"{RANK}|\d{{1,6}}|(?<!\S)[-—―?](?!\S)")
    return [] if has_words(value.sub("", text)) else value.findall(text)


@cache
def _level(numbers: bool) -> re.Pattern[str]:
    return compiled(ranked() + (r"|(?:Lv\.?\s?)?(?P<number>\d{1,3})(?![\d.])" if numbers else ""))


class SkillReader:
    """A Servant's `skills`, or a Master's `strategies`, whose levels may be numbers."""

    def __init__(self, transcript: Transcript, field: str, known: Iterable[str] = ()) -> None:
        self.out, self.field = transcript, field
        self._house = {bare(skill): skill for skill in known}
        self._unranked: tuple[Line, str] | None = None

    def known(self, name: str) -> str | None:
        return self._house.get(bare(name)) or keyword(name, "skill")

    def take(self, line: Line, text: str, *, within: bool = False) -> bool:
        """A skill that the rules lack is kept only within the section, for the check to name."""
        at, levels = 0, _level(self.field == "strategies")
        for level in levels.finditer(text):
            name, rest = unquoted(text[at : level.start()].rstrip("-.… ")), text[level.end() :]
            is_item = at or line.has_bullet or _ITEM_END.match(rest) or levels.search(rest)
            if is_item and (skill := self._skill(name, rest, within)):
                value = as_rank(level["rank"]) if level["rank"] else int(level["number"])
                self.out.put(line, text[at : level.end()], value, self.field, skill)
                between = _BETWEEN.match(text, level.end())
                at = between.end() if between else level.end()
                if re.match(rf"{COLON}|[-–—]\s", rest.lstrip(")）]】 ")):
                    within = False  # what follows describes it
            elif at or level.start() > _LONGEST_NAME:
                break
        if at:
            self.out.leave(line, text[at:])
        elif within and self.known(trimmed(text)):
            self.close()
            self._unranked = line, trimmed(text)
            return True
        return bool(at)

    def _skill(self, name: str, rest: str, within: bool) -> str | None:
        if not name and self._unranked and _ITEM_END.match(rest):
            name, self._unranked = self._unranked[1], None
        if skill := self.known(name):
            return skill
        return name if within and _UNKNOWN_NAME.fullmatch(name) and _ITEM_END.match(rest) else None

    def close(self) -> None:
        if self._unranked:
            self.out.leave(*self._unranked, "no_rank")
            self._unranked = None
