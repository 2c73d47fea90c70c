"""What each kind of effect does to one character."""

import re
from collections.abc import Callable, Mapping
from typing import Any

from domain.values import Wording
from projections.engine.accounts import AnyAccount
from projections.engine.house import holdings
from projections.engine.house.facts import RECIPIENTS, Scope
from projections.engine.house.rules import Effect
from projections.engine.state import AccountKey, Holder

MAX_AMOUNT = 1_000_000
_NAMED = re.compile(r"\{(who|other|target|region)\}")


def limited(amount: int) -> int:
    return max(-MAX_AMOUNT, min(amount, MAX_AMOUNT))


def account_of(effect: Effect) -> AnyAccount:
    assert effect.account
    return effect.account


def amount_of(effect: Effect, scope: Scope) -> int:
    assert effect.amount
    return limited(effect.amount(scope))


def key_of(effect: Effect, scope: Scope, holder: Holder) -> AccountKey | None:
    """None if the character has no such account."""
    account, written = account_of(effect), effect.written
    if account.role not in (None, holder.role):
        return None
    if not account.per:
        return account.name
    subject = RECIPIENTS[written.subject](scope) if written.subject else written.item
    if not subject or (written.subject and subject == holder.id):
        return None
    return (account.name, subject, account.track_for(scope.book.rules, written.track))


def _post(effect: Effect, scope: Scope, holder: Holder) -> None:
    if (key := key_of(effect, scope, holder)) and (amount := amount_of(effect, scope)):
        account_of(effect).award(scope.book, holder, key, scope.rule, amount)


def _pay(effect: Effect, scope: Scope, holder: Holder) -> None:
    if (key := key_of(effect, scope, holder)) and (cost := amount_of(effect, scope)) > 0:
        account_of(effect).spend(scope.book, holder, key, scope.rule, cost)


def _raise(effect: Effect, scope: Scope, holder: Holder) -> None:
    name = account_of(effect).name
    if key_of(effect, scope, holder):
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
    book, written, named = scope.book, effect.written, set[str]()

    def name(place: re.Match[str]) -> str:
        if place[1] == "region":
            return book.host.region_name(book.state, book.region)
        named.add(key := RECIPIENTS[place[1]](scope))
        character = book.state.characters.get(key)
        return str(character.name if character else book.state.npcs.get(key, ""))

    text = _filled(written.tell or "", lambda text: _NAMED.sub(name, text))
    audience = written.audience or "team"
    book.tell("told", scope.rule, holder.id, audience, text=text, names=sorted(named - {""}))


def _filled(wording: Wording, fill: Callable[[str], str]) -> Any:
    if isinstance(wording, str):
        return fill(wording)
    return {language: fill(text) for language, text in wording.items()}


APPLY: Mapping[str, Callable[[Effect, Scope, Holder], None]] = {
    "post": _post,
    "pay": _pay,
    "raise": _raise,
    "mark": _mark,
    "unmark": _unmark,
    "fall": _fall,
    "tell": _tell,
}
