"""The values that stand after a label: names, keywords, measures, lists and arms."""

import re

from domain.input.fields import names_of
from domain.input.posts import CLOSE, DELIMITER, OPEN, Line, unquoted, with_aside
from domain.wording import keyword
from projections.engine.posted import Transcript
from projections.grail.posted.words import any_of, compiled, says_none, vocabulary

_KEYWORDS = ("class", "lineage", "origin", "alignment")
_MEASURES = {
    "height": compiled(
        r"\d[\d.]{0,5}\s?(?:cm|㎝|m(?![a-z])|센티(?:미터)?|センチ)|\d'\s?\d{1,2}\"?"
    ),
    "weight": compiled(r"\d[\d.]{0,5}\s?(?:kg|㎏|lbs?|킬로(?:그램)?|キロ)"),
}
# ・ also stands within a name in katakana.
_ITEMS = re.compile(rf"{DELIMITER}|#|(?<={CLOSE})\s*+(?={OPEN})|·|(?<![ァ-ー])・|・(?![ァ-ー])")


def take(out: Transcript, line: Line, field: str, value: str) -> None:
    if says_none(value) and not (field == "true_name" and value == "X"):
        return
    if field in _KEYWORDS:
        _take_keyword(out, line, field, value)
    elif field == "true_name":
        _take_true_name(out, line, value)
    elif field == "master":
        name, aside = with_aside(value)
        out.put(line, value, name, field)
        out.leave(line, aside)
    elif (
        field in _MEASURES
        and _MEASURES["height"].search(value)
        and _MEASURES["weight"].search(value)
    ):
        take_several(out, line, tuple(_MEASURES), value)
    else:
        out.put(line, value, unquoted(value), field)


def _take_keyword(out: Transcript, line: Line, field: str, value: str) -> None:
    """Any other word is kept, for the check or the GM to judge."""
    head, aside = with_aside(value)
    if known := keyword(value, field):
        out.put(line, value, known, field)
    elif known := keyword(head, field) or keyword(aside, field):
        out.put(line, value, known, field)
        for part in (part for part in (head, aside) if keyword(part, field) != known):
            out.leave(line, part)
    else:
        out.put(line, value, unquoted(value), field)


def _take_true_name(out: Transcript, line: Line, value: str) -> None:
    """A guess is judged by the whole name, so `척준경 (拓俊京)` must be two."""
    names = (name for part in with_aside(value) for name in re.split("[/|]", part))
    name, *others = [unquoted(name) for name in names if name.strip()] or [value]
    if out.put(line, value, name, "true_name") and others:
        take_list(out, line, "aliases", "/".join(others))
        out.infer("aliases", "/aliases", line.number, name=name, aliases=others)


def take_several(out: Transcript, line: Line, fields: tuple[str, ...], value: str) -> bool:
    """`신장, 체중 : 188cm, 90kg`. Their units tell those two apart; others go by their order."""
    rest = []
    for field in fields:
        if found := field in _MEASURES and _MEASURES[field].search(value):
            out.put(line, found[0], found[0], field)
            value = value[: found.start()] + value[found.end() :]
        else:
            rest.append(field)
    for separator in ("[/|]", DELIMITER, "[·・]", r"\s"):
        parts = [part for part in re.split(separator, value) if unquoted(part)]
        if len(parts) == len(rest):
            for field, part in zip(rest, parts, strict=True):
                take(out, line, field, part)
            return True
    if len(rest) < len(fields):
        out.leave(line, value)
    return len(rest) < len(fields)


def take_list(out: Transcript, line: Line, field: str, value: str) -> None:
    for item in () if says_none(value) else filter(None, map(unquoted, _ITEMS.split(value))):
        if item not in (items := out.sheet.setdefault(field, [])):
            items.append(item)
        out.lines.setdefault(f"/{field}", line.number)


def take_arms(out: Transcript, line: Line, label: str, value: str) -> bool:
    """`검 (근거리), 방어구`. The rules know an arm only by its kind, so 검 is left."""
    slots = {each: any_of(names_of(each), [each]) for each in ("main", "secondary")}
    arm = vocabulary("arm")
    pattern = compiled(
        rf"(?:(?:(?P<main>{slots['main']})|(?P<secondary>{slots['secondary']}))\W*+)?"
        rf"(?P<arm>{arm.pattern})"
    )
    at = 0
    for found in pattern.finditer(value):
        kind = arm.meaning(found["arm"]) or ""
        stated = next((each for each in slots if found[each] or each == label), None)
        is_second = kind.endswith("armor") or "main" in out.sheet.get("arms", ())
        chosen = stated or ("secondary" if is_second else "main")
        if out.put(line, found[0], kind, "arms", chosen) and not stated:
            out.infer("arm", f"/arms/{chosen}", line.number, arm=kind, field=chosen)
        out.leave(line, value[at : found.start()])
        at = found.end()
    if at:
        out.leave(line, value[at:])
    return bool(at) or says_none(value)
