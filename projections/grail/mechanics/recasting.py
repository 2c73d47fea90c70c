"""Retiring, revising and renaming in a war. A sheet changes beneath what play has added to it."""

from msgspec.structs import replace

from domain.actions import Rename
from domain.grail.sheets import AddServant
from projections.engine import recasting
from projections.engine.book import Book
from projections.engine.ids import reject_unknown
from projections.engine.recasting import new_faults
from projections.grail import outdating
from projections.grail.ledgers import sheet
from projections.grail.mechanics import contracts, roster
from projections.grail.state import Character, WarBook

Revision = recasting.Revision[Character]

PERSONAL = ("secret", "mission")


def _check_sheet(book: WarBook, revision: Revision) -> None:
    after, before = (roster.faults(each, book.rules) for each in (revision.after, revision.before))
    book.refusals += new_faults(after, before, "/patch")
    workshop = revision.holder.is_servant and revision.after.workshop
    if workshop and workshop not in book.state.regions:
        reject_unknown(book, workshop, "region", "/patch/workshop")


def _check_name(book: WarBook, action: Rename) -> None:
    if character := book.state.characters.get(action.character or ""):
        sheets = (replace(character.sheet, name=action.name), character.sheet)
        after, before = (roster.faults(each, book.rules) for each in sheets)
        book.refusals += new_faults(after, before, "")


def _move_figures(book: WarBook, revision: Revision) -> None:
    then, now = (roster.character_of(each) for each in (revision.before, revision.after))
    for blank in (then, now):
        roster.open_accounts(Book(book.state, book.rules), blank)
    sheet.revise(book, revision.holder, then.figures, now.figures, revision.patch)


def _follow_servant(book: WarBook, revision: Revision) -> None:
    if isinstance(revision.after, AddServant):
        roster.place_workshop(book, revision.after)
        outdating.follow(book, revision.holder, revision.before)


mechanic = recasting.mechanic_for(
    "seoyeon",
    fell=contracts.fall,
    revision_checks=[_check_sheet],
    revision_effects=[_move_figures, _follow_servant],
    name_checks=[_check_name],
    personal=PERSONAL,
)
