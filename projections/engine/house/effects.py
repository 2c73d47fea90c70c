"""What each kind of effect does to one character."""

from collections.abc import Callable, Mapping

from projections.engine.house import holdings, told
from projections.engine.house.facts import RECIPIENTS, Scope
from projections.engine.house.rules import Effect
from projections.engine.state import AccountKey, Holder

MAX_AMOUNT = 1_000_000
_LETTERS_A_STEP = 100


def limited(amount: int) -> int:
    return amount if abs(amount) <= MAX_AMOUNT else MAX_AMOUNT if amount > 0 else -MAX_AMOUNT


def amount_of(effect: Effect, scope: Scope) -> int:
    assert effect.amount
    return limited(effect.amount.value(scope))


def key_of(effect: Effect, scope: Scope, holder: Holder) -> AccountKey | None:
    """None if the character has no such account."""
    account, written = effect.account, effect.written
    if account is None or account.role not in (None, holder.role):
        return None
    if not account.per:
        return account.name
    subject = RECIPIENTS[written.subject](scope) if written.subject else written.item
    if not subject or (written.subject and subject == holder.id):
        return None
    return (account.name, subject, account.track_for(scope.book.rules, written.track))


def _post(effect: Effect, scope: Scope, holder: Holder) -> None:
    key = key_of(effect, scope, holder)
    if effect.account and key and (amount := amount_of(effect, scope)):
        effect.account.award(scope.book, holder, key, scope.rule, amount)


def _pay(effect: Effect, scope: Scope, holder: Holder) -> None:
    key = key_of(effect, scope, holder)
    if effect.account and key and (cost := amount_of(effect, scope)) > 0:
        # Only a cost that was refused and waived leaves a debt. A draw before it is not foreseen.
        if not scope.book.refusals:
            effect.account.award(scope.book, holder, key, scope.rule, -cost)
            return
        effect.account.spend(scope.book, holder, key, scope.rule, cost)


def _raise(effect: Effect, scope: Scope, holder: Holder) -> None:
    if isinstance(name := key_of(effect, scope, holder), str):
        least = min(holder.maximum(name), int(name == "hp"))  # as on a sheet
        if by := max(amount_of(effect, scope), least - holder.maximum(name)):
            scope.book.change_maximum(holder, name, scope.rule, by)


def _mark(effect: Effect, scope: Scope, holder: Holder) -> None:
    holdings.mark(scope.book, holder, effect.written.mark or "", scope.book.region, scope.rule)


def _unmark(effect: Effect, scope: Scope, holder: Holder) -> None:
    holdings.unmark(scope.book, holder, effect.written.unmark or "", scope.rule)


def _fall(_: Effect, scope: Scope, holder: Holder) -> None:
    scope.book.host.fell(scope.book, holder, scope.rule)


def _tell(effect: Effect, scope: Scope, holder: Holder) -> None:
    book, written = scope.book, effect.written.tell or ""
    places = tuple([(place, *_named(scope, place)) for place in effect.places])
    text = told.filled(written, places)
    book.work_left -= len(str(text)) // _LETTERS_A_STEP
    named = {key for place, key, _ in places if place != "region" and key in book.state.characters}
    about = ("told", scope.rule, holder.id, effect.written.audience or "team")
    params = {"text": text, "names": sorted(named)}
    book.notices.append(told.Told(*about, params, written=written, places=places))


def _named(scope: Scope, place: str) -> tuple[str, str]:
    """The id that stands in a place of a text, and its name."""
    book = scope.book
    if place == "region":
        return book.region, book.host.region_name(book.state, book.region)
    key = RECIPIENTS[place](scope)
    return key, key and book.state.name_of("subject", key)


APPLY: Mapping[str, Callable[[Effect, Scope, Holder], None]] = {
    "post": _post,
    "pay": _pay,
    "raise": _raise,
    "mark": _mark,
    "unmark": _unmark,
    "fall": _fall,
    "tell": _tell,
}
