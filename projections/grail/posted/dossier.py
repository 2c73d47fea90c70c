"""What others can learn of a character: by track, a text for each grade."""

import re
from functools import cache

from domain.input.fields import names_of
from domain.input.posts import CLOSE, COLON, OPEN, Line
from projections.engine.posted import Transcript
from projections.grail.posted.words import any_of, compiled, terms, vocabulary

_MOST_GRADES = 20
_STEP = r"(?:grade|level|lv\.?|등급|단계|점|段階|ランク|点)"
_GRADE = rf"{_STEP}?\s?(?P<grade>\d{{1,2}})\s?{_STEP}?"
_MARK = rf"\s*+(?:{CLOSE}\s*+{COLON}?|{COLON}|-\s|$)\s*+"
_GRADED = compiled(rf"{OPEN}?{_GRADE}{_MARK}")


@cache
def _track() -> re.Pattern[str]:
    intel = any_of(names_of("dossier"), terms("account")["intel"])
    return compiled(
        rf"{OPEN}?(?P<track>{vocabulary('track').pattern})\s?(?P<intel>{intel})?\s?(?:{_GRADE})?{_MARK}"
    )


class DossierReader:
    def __init__(self, transcript: Transcript) -> None:
        self.out = transcript
        self._track: str | None = None

    def take_track(self, line: Line, *, within: bool) -> bool:
        """Outside the dossier 전투 and 공방 are other things, unless 정보 follows."""
        if not (found := _track().match(line.text)):
            return False
        track = vocabulary("track").meaning(found["track"])
        if not (within or found["intel"] or track in ("encounter", "rumor", "lore")):
            return False
        self._track = track
        if text := line.text[found.end() :]:
            for n, each in enumerate(re.split(r"\s[/|]\s", text)):
                self._add(line, each, 0 if n else int(found["grade"] or 0))
        return True

    def take(self, line: Line, text: str, *, labelled: bool = False) -> bool:
        if graded := _GRADED.match(text):
            self._add(line, text[graded.end() :], int(graded["grade"]))
        elif labelled or line.has_bullet or not (line.after_gap or re.search(COLON, text)):
            self._add(line, text, 0 if labelled else line.ordinal or 0)
        else:
            return False
        return True

    def _add(self, line: Line, text: str, grade: int) -> None:
        track = self._track or "general"
        texts = self.out.sheet.setdefault("dossier", {}).setdefault(track, [])
        if 0 < grade <= len(texts) or max(grade, len(texts) + 1) > _MOST_GRADES:
            self.out.leave(line, text, "twice")
            return
        texts += [*[""] * (grade - 1 - len(texts)), text]
        self.out.lines.setdefault(f"/dossier/{track}", line.number)
        if not (grade and self._track):
            pointer = f"/dossier/{track}/{len(texts) - 1}"
            self.out.infer("grade", pointer, line.number, track=track, grade=len(texts))
