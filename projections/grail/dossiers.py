"""What each grade of intel opens of a sheet."""

from collections.abc import Iterator, Mapping, Sequence

from domain.grail.rules import GrailRules
from domain.grail.sheets import AddServant, Phantasm
from domain.values import Json
from projections.engine.mechanics import only
from projections.grail.state import Character, WarBook

TRACKS = ("encounter", "rumor", "combat", "lore")
Grades = Mapping[str, int]

# What each grade of `intel.shows` opens of a sheet.
_SHOWN = {
    "looks": ("class", "appearance", "gender", "height", "weight"),
    "origin": ("lineage", "origin", "gender_differs"),
    "values": ("alignment",),
    "abilities": ("stats", "skills", "strategies"),
}
_MASTERS = {"stats": "master_stats"}  # which have terms of their own


def main_tracks(rules: GrailRules) -> tuple[str, ...]:
    return ("general",) if rules.intel.single_track else TRACKS


def track_in(rules: GrailRules, track: str) -> str:
    """Where this edition keeps a track's points."""
    return "general" if rules.intel.single_track and track in TRACKS else track


def grades(observers: Sequence[Character], subject: str, rules: GrailRules) -> Grades:
    return {
        track: max((o.balances.get(("intel", subject, track), 0) for o in observers), default=0)
        for track in (*main_tracks(rules), "workshop")
    }


def best_of(held: Grades) -> int:
    return max(grade for track, grade in held.items() if track != "workshop")


def fields(subject: Character, rules: GrailRules, low: int, high: int) -> Json:
    """Those that open above one best grade, and up to another."""
    opened = (
        field
        for step, fields in _SHOWN.items()
        if low < max(1, getattr(rules.intel.shows, step)) <= high
        for field in fields
    )
    shown = {key: held for key, held in only(subject.sheet, *opened).items() if key != "type"}
    shown.get("stats", {}).pop("phantasm", None)  # it would tell the best Phantasm's rank
    return shown


def opened_at(subject: Character, rules: GrailRules, grade: int) -> Json:
    """The fields of that one grade, under the keys that the words have for them."""
    shown = fields(subject, rules, grade - 1, grade)
    return {_MASTERS.get(k, k) if subject.role == "master" else k: v for k, v in shown.items()}


def texts(subject: Character, rules: GrailRules, held: Grades) -> dict[str, tuple[str, ...]]:
    return {
        track: written[: held.get(track_in(rules, track), best_of(held))]
        for track, written in subject.sheet.dossier.items()
    }


def opens_phantasms(rules: GrailRules, best: int) -> bool:
    return 0 < rules.intel.name_grade <= best


def whole(phantasm: Phantasm) -> Json:
    return only(phantasm, "title", "true_name", "effect", "form", "rank", "scale")


def announce(book: WarBook, observer: Character, subject: str, before: Grades) -> None:
    """Tells the team what its intel opens now and did not before."""
    if (about := book.state.characters.get(subject)) is None:
        return
    after = grades([observer], subject, book.rules)
    for code, params in _opened(about, book.rules, before, after):
        book.tell(code, "intel.shows", observer.id, subject=subject, **params)


def _opened(
    subject: Character, rules: GrailRules, before: Grades, after: Grades
) -> Iterator[tuple[str, Json]]:
    sheet, low, high = subject.sheet, best_of(before), best_of(after)
    for grade in range(low + 1, high + 1):
        if shown := opened_at(subject, rules, grade):
            yield "sheet_opened", {"grade": grade, "shown": shown}
    if isinstance(sheet, AddServant):
        if sheet.workshop and not before["workshop"] and after["workshop"]:
            yield "workshop_found", {"region": sheet.workshop}
        if opens_phantasms(rules, high) and not opens_phantasms(rules, low):
            for phantasm in sorted(sheet.phantasms, key=lambda each: each.title):
                yield "sheet_opened", {"grade": rules.intel.name_grade, "shown": whole(phantasm)}
    had = texts(subject, rules, before)
    for track, written in texts(subject, rules, after).items():
        for grade, text in enumerate(written, 1):
            if grade > len(had[track]) and text.strip():
                yield "dossier_opened", {"track": track, "grade": grade, "text": text}
