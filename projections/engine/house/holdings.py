"""What a character holds by house rules: the table's own accounts, and its marks."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from domain.rules import house
from domain.rules.rule_set import RuleSet
from domain.wording import keyword
from projections.engine.accounts import Account, AnyAccount, SheetAccount
from projections.engine.book import Book, Bound, Notice
from projections.engine.house.facts import Occasion
from projections.engine.state import AccountKey, Holder, Marked

MARKS = "marks"

AnyBook = Book[Any, Any]


@dataclass(frozen=True, kw_only=True)
class _HouseAccount(Account[Any, Any, Any]):
    top: Bound | None

    def ceiling(self, rules: RuleSet, holder: Holder, key: AccountKey) -> Bound | None:
        return self.top


class _Marks(SheetAccount[Any, Any, Any]):
    """1 for each mark that is held, so that a mark can be explained like a rank."""

    def subjects(self, state: object, rules: RuleSet, holder: Holder) -> Collection[str]:
        return rules.marks


def accounts(rules: RuleSet) -> dict[str, AnyAccount]:
    return {
        key: _HouseAccount(
            key,
            role=None if terms.who == "anyone" else terms.who,
            floor=None if terms.min is None else (terms.min, f"accounts.{key}"),
            top=None if terms.max is None else (terms.max, f"accounts.{key}"),
            charted=True,
        )
        for key, terms in rules.accounts.items()
    }


def mark_account(rules: RuleSet) -> dict[str, AnyAccount]:
    return {MARKS: _Marks(MARKS, per="mark")} if rules.marks else {}


def meant(among: Mapping[str, AnyAccount], written: str) -> AnyAccount | None:
    """By its id or a term. A house id may itself be a term of another game, and be read as that."""
    if found := among.get(written):
        return found
    wanted = keyword(written, "account") or written
    return next((a for key, a in among.items() if (keyword(key, "account") or key) == wanted), None)


def _has(holder: Holder, terms: house.Account | None) -> bool:
    return terms is not None and terms.who in ("anyone", holder.role)


def open_accounts(book: AnyBook, holder: Holder) -> None:
    for key, terms in book.rules.accounts.items():
        if _has(holder, terms) and key not in holder.balances:
            holder.balances[key] = 0
            if terms.start:
                book.enter(holder, key, f"accounts.{key}", terms.start)


def follow_rules(book: AnyBook, before: RuleSet) -> None:
    """From now on: opens the new accounts, and takes away what the rules no longer have."""
    for holder in book.state.characters.values():
        for key in before.accounts:
            if key in holder.balances and not _has(holder, book.rules.accounts.get(key)):
                if left := holder.balances[key]:
                    book.enter(holder, key, f"accounts.{key}", -left)
                del holder.balances[key]
        open_accounts(book, holder)
        for key in [key for key in holder.marks if key not in book.rules.marks]:
            unmark(book, holder, key, f"marks.{key}")


def mark_key(mark: str) -> AccountKey:
    return (MARKS, mark, None)


def mark(book: Occasion[Any, Any], holder: Holder, key: str, region: str, rule: str) -> None:
    """Setting one that is held starts its time anew. Between scenes, that starts with the next."""
    held, region = holder.marks.get(key), region if book.rules.marks[key].region else ""
    since = book.state.scene + (not book.host.in_scene(book.state))
    holder.marks = {**holder.marks, key: Marked(region, since)}
    if held is None:
        book.post_to_sheet(holder, mark_key(key), rule, 1)
    if held is None or held.region != region:
        book.notices.append(
            _notice("marked_at" if region else "marked", rule, holder.id, key, region)
        )


def unmark(book: AnyBook, holder: Holder, key: str, rule: str) -> None:
    if key in holder.marks:
        holder.marks = {other: held for other, held in holder.marks.items() if other != key}
        book.post_to_sheet(holder, mark_key(key), rule, -1)
        book.notices.append(_notice("unmarked", rule, holder.id, key, ""))


@lru_cache(maxsize=4096)
def _notice(code: str, rule: str, character: str, mark: str, region: str) -> Notice:
    # A long war repeats a few hundred of these, and keeps every one in memory.
    params = {"mark": mark, "region": region} if region else {"mark": mark}
    return Notice(code, rule, character, "team", params, None, mark_key(mark))


def end_scene(book: AnyBook) -> None:
    for holder in book.state.characters.values():
        for key, held in holder.marks.items():
            scenes = book.rules.marks[key].scenes
            if scenes and book.state.scene - held.since + 1 >= scenes:
                unmark(book, holder, key, f"marks.{key}")
