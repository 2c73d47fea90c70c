"""Goes through a post line by line, and hands each cell to the reader of its section."""

import re
import unicodedata
from typing import NamedTuple

from domain.grail.rules import GrailRules
from domain.grail.sheets import AddMaster, AddServant
from domain.input.posts import CLOSE, OPEN, Line, unquoted
from domain.values import Json
from domain.wording import keyword
from projections.engine.posted import Transcript
from projections.grail.posted import particulars
from projections.grail.posted.builds import Said
from projections.grail.posted.cells import (
    BUILD,
    HEADINGS,
    LISTS,
    PARTS,
    PROSE,
    SECTIONS,
    SINGLE,
    Cell,
    cells_of,
)
from projections.grail.posted.dossier import DossierReader
from projections.grail.posted.phantasms import PhantasmReader
from projections.grail.posted.ranked import SkillReader, StatReader, has_servant_stats
from projections.grail.posted.words import RANK, compiled, says_none, speaks_of_phantasm

_OF_A_SERVANT = ("class", "true_name", "phantasms", "servant")
_OF_A_PHANTASM = (*BUILD, *PARTS, "title", "phantasm_name", "effect")
_FOREIGN_LABEL = re.compile(
    rf"[^\s:：.。,，、][^:：.。,，、]{{0,19}}[:：](?!\d|//)|【[^】]{{1,20}}】|{OPEN}.{{1,20}}{CLOSE}$"
)
_ONLY_RANK = compiled(rf"{OPEN}?{RANK}{CLOSE}?(?:\s*+[(（]?\d.*)?|[?？]+")
_LONGEST_CELL = 500  # but for prose: trying every way to read a longer one would be slow
_FULL_LINE = 50  # cells of a terminal, from which a text is taken to run on


class _Prose(NamedTuple):
    """A text that further lines may go on with."""

    record: Json
    field: str
    last: Line
    below_label: bool


class Post:
    def __init__(self, lines: list[Line], rules: GrailRules) -> None:
        self.rows = [(line, cells_of(line.text)) for line in lines]
        cells = [cell for _, row in self.rows for cell in row]
        self.marked = [label for cell in cells if cell.marked for label in cell.labels]
        self.is_terse = len(self.marked) < 2  # it parts labels from values by spaces alone
        self.servant = any(map(_is_of_a_servant, cells))
        kind = AddServant if self.servant else AddMaster
        self.fields = {*kind.__struct_encode_fields__, *HEADINGS, "master"} - {"foreign"}
        self.fields |= {"main", "secondary", *_OF_A_PHANTASM} if self.servant else {"class"}
        self.out = out = Transcript({"type": kind.__struct_config__.tag})
        self.stats, self.dossier = StatReader(out, self.servant), DossierReader(out)
        self.skills = SkillReader(out, "skills" if self.servant else "strategies", rules.skills)
        self.phantasms = PhantasmReader(out, rules)
        self.section: str | None = None
        self.awaited: tuple[str, ...] = ()  # labels whose value may be on the next line
        self.prose: _Prose | None = None

    def read(self) -> Transcript:
        for line, cells in self.rows:
            if self._is_of_another_sheet(cells[0]):
                self.out.leave(line, line.text, "other_sheet")
            elif self.dossier.take_track(line, within=self.section == "dossier"):
                self._enter("dossier")
            elif not self._runs_on(line, cells[0]):
                for cell in cells:
                    self._take(line, cell)
        for reader in (self.stats, self.skills, self.phantasms):
            reader.close()
        sheet = self.out.sheet
        if self.servant and "name" in sheet and "true_name" not in sheet:
            # A display name is public, so this is the safer of the two readings.
            sheet["true_name"] = sheet.pop("name")
            self.out.infer(
                "true_name", "/true_name", self.out.lines["/name"], name=sheet["true_name"]
            )
        self.out.close()
        return self.out

    def _enter(self, section: str | None) -> None:
        self.section, self.awaited, self.prose = section, (), None

    def _is_of_another_sheet(self, cell: Cell) -> bool:
        """A Master's sheet beside its Servant's, or a second Servant's."""
        label, held = cell.labels[0] if cell.labels else None, self.out.sheet.get("class")
        is_masters = label == "master_sheet" or (label == "name" and self.awaited == ("master",))
        if label == "class" and held and (keyword(cell.value, "class") or held) != held:
            self._enter("second_sheet")
        elif self.section == "master_sheet" and label in _OF_A_SERVANT:
            self._enter(None)
        elif self.servant and self.section != "second_sheet" and is_masters:
            self._enter("master_sheet")
        return self.section in ("master_sheet", "second_sheet")

    def _runs_on(self, line: Line, first: Cell) -> bool:
        """Whether the line goes on with a secret, a mission, a look or an effect."""
        if (prose := self.prose) is None:
            return False
        self.prose, written = None, prose.record.get(prose.field, "")
        starts_anew = first.marked or not first.value or line.has_bullet or self.is_terse
        if (first.labels and starts_anew) or has_servant_stats(line.text):
            return False
        if _FOREIGN_LABEL.match(line.text) or (written and line.after_gap):
            return False
        if written and self.section == "phantasms" and self.phantasms.take_build(line, line.text):
            return True
        if not prose.below_label and line.indent <= prose.last.indent:
            if line.has_bullet or _width(prose.last.prose) < _FULL_LINE:
                return False
            self.out.infer("runs_on", f"/{prose.field}", line.number, field=prose.field)
        prose.record[prose.field] = f"{written}\n{line.prose}" if written else line.text
        self.prose = prose._replace(last=line, below_label=True)
        return True

    def _take(self, line: Line, cell: Cell) -> None:
        awaited, self.awaited = self.awaited, ()
        if len(cell.text) > _LONGEST_CELL and not self._may_be_long(cell):
            self.out.leave(line, cell.text)
            return
        if awaited and self._is_value(cell) and self._take_value(line, awaited, cell.text):
            return
        if cell.labels and (cell.marked or not cell.value):
            taken = self._take_labelled(line, cell)
        elif self.section == "phantasms" and self.phantasms.take_build(line, cell.text):
            taken = True
        else:
            taken = self._take_weakly_labelled(line, cell) or self._take_plain(line, cell.text)
        if not taken:
            is_foreign = cell.marked and not self.fields.issuperset(cell.labels)
            self.out.leave(line, cell.text, "no_such_field" if is_foreign else "unknown")

    def _may_be_long(self, cell: Cell) -> bool:
        return cell.labels[0] in (*PROSE, "dossier") if cell.labels else self.section == "dossier"

    def _is_value(self, cell: Cell) -> bool:
        is_labelled = cell.labels and (cell.marked or not cell.value or self.is_terse)
        return not (
            is_labelled or re.search("[:：]|^【", cell.text) or has_servant_stats(cell.text)
        )

    def _take_weakly_labelled(self, line: Line, cell: Cell) -> bool:
        """`진명 척준경`, which could also be the start of `진명 추측 금지` or of a description."""
        label = cell.labels[0] if cell.labels else None
        if (
            label is None
            or label in HEADINGS
            or (label in SINGLE and cell.value[-1] in "!?.！？。")
        ):
            return False
        if self.section in ("skills", "strategies") and self.skills.take(line, cell.text):
            return True
        if label in SECTIONS and not self.is_terse:
            return self._takes_as_section(line, label, cell)
        if label in self.marked or (self.section == "phantasms" and not self.is_terse):
            return False
        if not self._take_labelled(line, cell):
            return False
        if self.marked and label in (*SINGLE, *LISTS, *PROSE):
            self.out.infer("label", f"/{label}", line.number, field=label, value=cell.value)
        return True

    def _takes_as_section(self, line: Line, label: str, cell: Cell) -> bool:
        """`보구 2 쌍검` and `스킬 직감 A` begin one, and `보구 사용 시…` does not."""
        is_numbered = re.search(r"[\d①-⑨]", cell.text.removesuffix(cell.value)) is not None
        has_rank = label != "phantasms" and re.search(RANK, cell.value, re.IGNORECASE) is not None
        is_heading = is_numbered or has_rank or re.match(OPEN, cell.value) is not None
        return is_heading and self._take_labelled(line, cell)

    def _take_labelled(self, line: Line, cell: Cell) -> bool:
        label, value = cell.labels[0], cell.value
        if label == "name" and self.section == "phantasms":
            label = "title"
        elif label == "true_name" and self.section == "phantasms" and self._is_named_elsewhere():
            label = "phantasm_name"
        if label == "rank" and self.section in ("skills", "strategies"):
            return self.skills.take(line, cell.text, within=True)
        if not self.fields.issuperset(cell.labels):
            self._enter("phantasms" if self.section == "phantasms" and value else None)
            return False
        self.out.leave(line, cell.aside)
        if label in _OF_A_PHANTASM:
            return self._take_of_phantasm(line, label, cell)
        if label in HEADINGS:
            self._enter(None)
            return not value or self._take_plain(line, value)
        if label in (*SINGLE, *LISTS, *PROSE):
            self._enter(label if label in LISTS and not value else None)
            return self._take_value(line, cell.labels, value)
        return self._take_section(line, label, value)

    def _is_named_elsewhere(self) -> bool:
        """Whether the Servant has its True Name, so that this one is a Phantasm's."""
        return "true_name" in self.out.sheet or "name" in self.out.sheet

    def _take_value(self, line: Line, labels: tuple[str, ...], value: str) -> bool:
        label = labels[0]
        if label in PROSE:
            self._begin_prose(line, self.out.sheet, label, value)
            self.out.lines.setdefault(f"/{label}", line.number)
        elif label in LISTS:
            particulars.take_list(self.out, line, label, value)
        elif not value:
            self.awaited = labels
        elif label in ("title", "phantasm_name"):
            field = "title" if label == "title" else "true_name"
            self.phantasms.put(line, Said(field, unquoted(value), value))
        elif len(labels) > 1:
            return set(SINGLE) >= set(labels) and particulars.take_several(
                self.out, line, labels, value
            )
        elif self.servant or label != "class":  # a Master's class can only say that it is one
            field = "name" if label == "master" and not self.servant else label
            particulars.take(self.out, line, field, value)
        return True

    def _begin_prose(self, line: Line, record: Json, field: str, value: str) -> None:
        if field in record:
            self.out.leave(line, line.text, "twice")
        elif not says_none(value):
            record |= {field: value} if value else {}
            self.prose = _Prose(record, field, line, below_label=not value)

    def _take_of_phantasm(self, line: Line, label: str, cell: Cell) -> bool:
        if label in ("title", "phantasm_name"):
            if self.section != "phantasms" and not speaks_of_phantasm(cell.text):
                return False  # the Servant's own title
            self._enter("phantasms")
            return self._take_value(line, (label,), cell.value)
        if self.section != "phantasms":
            return label == "rank" and self._take_section(line, "phantasms", cell.value, stat=True)
        if label == "effect":
            self._begin_prose(line, self.phantasms.effect(line), label, cell.value)
            return True
        if label in PARTS:
            listed = bool(cell.value) or not self.phantasms.take_build(line, cell.text)
            return not listed or self.phantasms.list_part(line, label, cell.value)
        return self.phantasms.take_build(line, cell.text) or self.phantasms.take_build(
            line, cell.value
        )

    def _take_section(self, line: Line, label: str, value: str, *, stat: bool = False) -> bool:
        if label == "phantasms" and (says_none(value) or _ONLY_RANK.fullmatch(value)):
            return says_none(value) or self.stats.take(line, f"phantasm {value}")
        if stat:
            return False
        if value and label in ("arms", "main", "secondary"):
            self._enter(None)
            return particulars.take_arms(self.out, line, label, value)
        self._enter(label)
        if label == "phantasms":
            self.phantasms.begin()
        if not value or says_none(value):
            return True
        if not self._take_within(line, value, labelled=True):
            self.out.leave(line, value)
        return True

    def _take_within(self, line: Line, text: str, *, labelled: bool = False) -> bool:
        match self.section:
            case "stats":
                return self.stats.take(line, text, within=True)
            case "skills" | "strategies":
                return self.skills.take(line, text, within=True)
            case "phantasms":
                return self.phantasms.take(line, text, as_name=labelled)
            case "dossier":
                return self.dossier.take(line, text, labelled=labelled)
            case "arms" | "main" | "secondary":
                return particulars.take_arms(self.out, line, self.section, text)
            case str(field) if field in LISTS and not _FOREIGN_LABEL.match(text):
                if line.has_bullet or field not in self.out.sheet:
                    particulars.take_list(self.out, line, field, text)
                    return True
        return False

    def _take_plain(self, line: Line, text: str) -> bool:
        """A stat or a known skill is one wherever it stands."""
        if says_none(text) and self.section:
            return True
        if self.section != "dossier" and (
            self.stats.take(line, text)
            or (self.servant and self.section != "skills" and self.skills.take(line, text))
        ):
            return True
        if self._take_within(line, text):
            return True
        if _FOREIGN_LABEL.fullmatch(text):  # the heading of something else
            self._enter(None)
        if self.servant and "class" not in self.marked and (known := keyword(text, "class")):
            if self.out.put(line, text, known, "class"):
                self.out.infer("class", "/class", line.number, value=known)
            return True
        return False


def _is_of_a_servant(cell: Cell) -> bool:
    if cell.labels[:1] == ("class",):
        return keyword(cell.value, "role") != "master"
    is_label = cell.marked or not cell.value
    return (
        is_label and not {"true_name", "phantasms"}.isdisjoint(cell.labels)
    ) or has_servant_stats(cell.text)


def _width(text: str) -> int:
    return sum(1 + (unicodedata.east_asian_width(letter) in "WF") for letter in text)
