"""What others had learnt of a Servant, when its sheet is revised.

A dossier shows the sheet's present words for each fact that is known. So whoever learnt the old
name must lose it, or would be handed the new one.
"""

from collections.abc import Iterable, Iterator

from domain.grail.sheets import AddServant
from domain.input.spelling import bare
from projections.engine.recasting import REVISED
from projections.engine.state import Fact
from projections.grail.ledgers import intel
from projections.grail.state import Character, WarBook

_OF_A_PHANTASM = ("phantasm_title", "phantasm_effect", "phantasm_name")


def follow(book: WarBook, servant: Character, before: AddServant) -> None:
    war, outdated = book.state, set(_outdated(before, servant.servant_sheet))
    _reset_uses(servant, {which for _, what, which in outdated if what == "phantasm_name"})
    if void := war.public & outdated:
        war.public -= void
        book.tell("outdated", REVISED, servant.id, "public", subject=servant.id, what=_kinds(void))
    told = {member.id for member in war.team(servant)}
    for other in war.characters.values():
        if war.on_team(servant, other.id):
            other.known -= {fact for fact in outdated if fact[1] != "true_name"}
        elif lost := other.known & outdated:
            other.known -= lost
            if other.id not in told:
                told.update(member.id for member in war.team(other))
                book.tell("outdated", REVISED, other.id, subject=servant.id, what=_kinds(lost))
    name_by_intel(book, servant)


def name_by_intel(book: WarBook, servant: Character) -> None:
    """Where enough intel gives a True Name away, it also gives one that is new."""
    war, grade = book.state, book.rules.intel.name_grade
    for other in war.characters.values() if grade else ():
        is_due = intel.best_grade(other, servant.id, book.rules) >= grade
        if is_due and not (other.knows_name(servant.id) or war.on_team(servant, other.id)):
            intel.learn_name(book, other, servant, "intel.name_grade")


def _outdated(before: AddServant, after: AddServant) -> Iterator[Fact]:
    names = (after.true_name, *after.aliases)
    if not (_among(before.true_name, names) or _among(after.true_name, before.aliases)):
        yield (before.id, "true_name", "")
    for keyword in before.keywords:
        if not _among(keyword, after.keywords):
            yield (before.id, "keyword", keyword)
    for old in before.phantasms:
        new = after.phantasm(old.id)
        if new is None or not _among(old.true_name, [new.true_name]):
            yield from ((before.id, what, old.id) for what in _OF_A_PHANTASM)
        elif new.effect != old.effect:
            yield (before.id, "phantasm_effect", old.id)


def _among(text: str, spellings: Iterable[str]) -> bool:
    """As a guess is matched."""
    return (bare(text) or text) in (bare(each) or each for each in spellings)


def _reset_uses(servant: Character, phantasms: set[str]) -> None:
    """What others learn by seeing one used starts anew for one that has been replaced."""
    servant.counts = {
        what: count
        for what, count in servant.counts.items()
        if not (what[0] in ("drama", "passive") and what[1] in phantasms)
    }


def _kinds(facts: Iterable[Fact]) -> list[str]:
    return sorted({what for _, what, _ in facts})
