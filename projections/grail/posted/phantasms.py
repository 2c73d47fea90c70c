"""The Phantasms of a post: where one ends and the next begins, and what each leaves unsaid."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from domain.grail import builds as pricing
from domain.grail import ranks
from domain.grail.rules import GrailRules
from domain.grail.sheets import Phantasm
from domain.input.posts import CLOSING, OPENING, Line, trimmed, unquoted, with_aside
from domain.input.reading import read
from domain.refusals import MalformedError
from domain.values import Json
from projections.engine.posted import Transcript
from projections.grail.posted import builds
from projections.grail.posted.builds import Said, Scan

_LONGEST_NAME = 80
_TWO_NAMES = re.compile(r"\s*[:：/|]\s*|\s[-–—]\s|[—―]+")
_LABELLED = re.compile(r"[:：]|^【[^】]*】\s*[^\s(（《〈]")
_SENTENCE = re.compile(r"(?:[.。!！?？]|[니한된는있없이]다|[まで]す)$")
_FORMS = (
    ("traits", "field"),
    ("units", "army"),
    ("hp_damage", "attack"),
    ("mana_damage", "attack"),
    ("hp_blocked", "defense"),
    ("mana_blocked", "defense"),
)


class _Heading(NamedTuple):
    """A line that may name a Phantasm. The `weight` says how much it looks like that."""

    line: Line
    text: str
    weight: int


@dataclass
class _Draft:
    heading: _Heading | None = None
    tentative: bool = False  # its heading may turn out to be a remark on the one before
    values: Json = field(default_factory=dict)
    lines: dict[str, int] = field(default_factory=dict)


class PhantasmReader:
    def __init__(self, transcript: Transcript, rules: GrailRules) -> None:
        self.out, self.rules = transcript, rules
        self._drafts = [_Draft()]
        self._listing: str | None = None  # the part whose items are being listed

    @property
    def _current(self) -> _Draft:
        return self._drafts[-1]

    def begin(self) -> None:
        self._listing = None
        if self._current.heading or self._current.values:
            self._drafts.append(_Draft())

    def put(self, line: Line, said: Said) -> bool:
        if said.field in ("title", "true_name") and said.field in self._current.values:
            self.begin()
        if self._current.values.setdefault(said.field, said.value) != said.value:
            self.out.leave(line, said.text, "twice")
            return False
        self._current.lines.setdefault(said.field, line.number)
        return True

    def effect(self, line: Line) -> Json:
        """The record in which its effect is written."""
        self._current.lines.setdefault("effect", line.number)
        return self._current.values

    def list_part(self, line: Line, part: str, text: str) -> bool:
        self._listing = part
        return not text or self._take_items(line, text, part)

    def take(self, line: Line, text: str, *, as_name: bool = False) -> bool:
        part = self._listing or ("traits" if self._current.values.get("form") == "field" else None)
        if part and not (as_name or line.after_gap) and self._take_items(line, text, part):
            return True
        self._listing = None
        return self.take_build(line, text) or self._take_heading(line, text, as_name)

    def take_build(self, line: Line, text: str) -> bool:
        if (found := builds.scan(text)).starts_well:
            self._keep(line, found)
        return found.starts_well

    def _keep(self, line: Line, found: Scan) -> None:
        for said in found.said:
            self.put(line, said)
        for part in found.rest:
            self.out.leave(line, part)

    def _take_items(self, line: Line, text: str, part: str) -> bool:
        reader = {"traits": builds.trait, "units": builds.unit, "abilities": builds.ability}[part]
        phrases = [text] if part == "units" else re.split("[,，、/|;]", text)
        items = [(phrase, reader(phrase)) for phrase in phrases]
        if items[0][1] is None or (part == "abilities" and builds.scan(text).starts_well):
            return False
        for phrase, item in items:
            if item is None:
                self.out.leave(line, phrase)
            else:
                self._current.values.setdefault(part, []).append(item)
                self._current.lines.setdefault(part, line.number)
        return True

    def _take_heading(self, line: Line, text: str, labelled: bool) -> bool:
        name, build = _name_and_build(text)
        current = self._current
        if not name or len(name) > _LONGEST_NAME or (_SENTENCE.search(name) and not build):
            return False
        is_empty = current.heading is not None and not current.values
        if is_empty and current.heading and name[0] in "(（《〈" and not build:
            joined = current.heading._replace(text=f"{current.heading.text} {name}")
            current.heading = joined  # its other name, on a line of its own
            return True
        weight = (
            2 * bool(labelled or build or name[-1] in CLOSING)
            + (line.after_gap or line.has_bullet)
            - 2 * bool(_LABELLED.search(name) and not labelled)
        )
        heading = _Heading(line, name, weight)
        if is_empty and current.heading:
            if weight < current.heading.weight + (not current.tentative):
                return False
            self.out.leave(current.heading.line, current.heading.text)
            current.heading = heading
        elif current.values:
            self._drafts.append(_Draft(heading, tentative=True))
        else:
            current.heading = heading
        if build:
            self._keep(line, build)
        return True

    def close(self) -> None:
        for n, draft in enumerate(self._settled()):
            pointer = f"/phantasms/{n}"
            first = draft.heading.line.number if draft.heading else min(draft.lines.values())
            self.out.lines.setdefault("/phantasms", first)
            self.out.lines |= {pointer: first} | {
                f"{pointer}/{key}": line for key, line in draft.lines.items()
            }
            built = {"id": f"np{n + 1}", **draft.values}
            self._name(built, draft.heading, pointer, first)
            self._complete(built, pointer, first)
            self.out.sheet.setdefault("phantasms", []).append(built)

    def _settled(self) -> list[_Draft]:
        """A heading stands if what follows it says again what the Phantasm before has said."""
        settled: list[_Draft] = []
        for draft in (each for each in self._drafts if each.heading or each.values):
            if draft.tentative and draft.heading and settled:
                before = settled[-1]
                is_built = draft.heading.weight >= 2 and draft.values and "rank" in before.values
                if not (is_built or before.values.keys() & draft.values.keys()):
                    self.out.leave(draft.heading.line, draft.heading.text)
                    before.values |= draft.values
                    before.lines |= draft.lines
                    continue
            settled.append(draft)
        return settled

    def _name(self, built: Json, heading: _Heading | None, pointer: str, line: int) -> None:
        missing = [key for key in ("title", "true_name") if key not in built]
        if heading and not missing:
            self.out.leave(heading.line, heading.text, "twice")
        elif heading and len(missing) == 1:
            built[missing[0]] = unquoted(heading.text)
        elif written := heading.text if heading else "true_name" in missing and built.get("title"):
            title, true_name = _two_names(written)
            built |= {"title": title, "true_name": true_name or title}
            code = "phantasm_names" if true_name else "phantasm_name"
            self.out.infer(code, f"{pointer}/true_name", line, title=title, true_name=true_name)
        elif missing == ["title"]:
            built["title"] = built["true_name"]
            self.out.infer("phantasm_name", f"{pointer}/title", line, title=built["title"])
        self.out.infer("phantasm_id", f"{pointer}/id", line, id=built["id"])

    def _complete(self, built: Json, pointer: str, line: int) -> None:
        always_on, blocks = built.pop("always_on", False), built.pop("blocks", False)
        stated, title = built.get("form"), built.get("title", built["id"])
        form = stated or _form_of(built, blocks)
        if form in ("attack", "defense") and (always_on or "amount" in built):
            form = f"passive_{form}"
        if form.endswith("defense"):  # its damage is what it blocks
            for pool in ("hp", "mana"):
                if f"{pool}_damage" in built and f"{pool}_blocked" not in built:
                    built[f"{pool}_blocked"] = built.pop(f"{pool}_damage")
                    self.out.infer(
                        "blocked",
                        f"{pointer}/{pool}_blocked",
                        line,
                        title=title,
                        field=f"{pool}_blocked",
                    )
        built["form"] = form
        if form != stated and not (stated and always_on):
            self.out.infer("phantasm_form", f"{pointer}/form", line, title=title, form=form)
        if always_on and form == "special" and "rank" in built:
            for ability in built.setdefault("abilities", [{"rank": built["rank"]}]):
                ability["always_on"] = True
        if "units" in built:
            self.out.infer("unit_points", f"{pointer}/units", line, title=title)
        if "rank" not in built and (rank := self._rank_of(built)):
            built["rank"] = rank
            self.out.infer("phantasm_rank", f"{pointer}/rank", line, title=title, rank=rank)

    def _rank_of(self, built: Json) -> str | None:
        """That of an army is chosen, and a special one that lists nothing has only its rank."""
        if built["form"] != "army" and (built["form"] != "special" or "abilities" in built):
            with suppress(MalformedError):
                phantasm = read(built | {"rank": "E"}, Phantasm)
                if pricing.charges(phantasm, self.rules):
                    return ranks.letter(pricing.rank_that_follows(phantasm, self.rules))
        return None


def _form_of(built: Json, blocks: bool) -> str:
    if "amount" in built:
        return "defense" if blocks or "hp_blocked" in built else "attack"
    return next((form for key, form in _FORMS if key in built), "special")


def _name_and_build(text: str) -> tuple[str, Scan | None]:
    """`곡산검법 (B, 대인)`. `Iron Defense` is all name: a build here has a rank or a scale."""
    for cut in re.finditer(rf"[\s:：/|,，、{re.escape(OPENING)}]+", text[: _LONGEST_NAME + 1]):
        found = builds.scan(text[cut.end() :])
        is_build = found.starts_well and any(s.field in ("rank", "scale") for s in found.said)
        is_set_off = bool(cut[0].strip())
        if is_build and (is_set_off or (not found.rest and found.said[0].field != "form")):
            return trimmed(text[: cut.start()]), found
    return trimmed(text), None


def _two_names(text: str) -> tuple[str, str]:
    """The title, and the true name if there is a second."""
    title, true_name = with_aside(text)
    if not true_name and len(parts := _TWO_NAMES.split(title, maxsplit=1)) == 2 and all(parts):
        return unquoted(parts[0]), unquoted(parts[1])
    return title, true_name
