"""What each kind of effect does to one character."""

import re
from collections.abc import Callable, Mapping
from functools import lru_cache

from domain.values import Wording
from projections.engine.house import holdings
from projections.engine.house.facts import RECIPIENTS, Scope
from projections.engine.house.rules import Effect
from projections.engine.state import AccountKey, Holder

MAX_AMOUNT, LONGEST_TEXT = 1_000_000, 10_000
_LETTERS_A_STEP = 100
_NAMED = re.compile(r"\{(who|other|target|region)\}")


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
    book, written = scope.book, effect.written
    state, names, named = book.state, {}, set()
    for place in effect.places:
        if place == "region":
            names[place] = book.host.region_name(state, book.region)
        elif character := state.characters.get(key := RECIPIENTS[place](scope)):
            names[place] = character.name
            named.add(key)
        else:
            names[place] = state.npcs.get(key, "")
    text = written.tell or ""
    if names and isinstance(text, str):
        text = _filled(text, *names.items())
    elif names and isinstance(text, dict):
        text = {language: _filled(each, *names.items()) for language, each in text.items()}
    book.work_left -= len(str(text)) // _LETTERS_A_STEP
    book.tell(
        "told", scope.rule, holder.id, written.audience or "team", text=text, names=sorted(named)
    )


def places_in(wording: Wording) -> tuple[str, ...]:
    """Those of `{who}`, `{other}`, `{target}` and `{region}` that it has."""
    texts = [wording] if isinstance(wording, str) else wording.values()
    return tuple(dict.fromkeys(place for text in texts for place in _NAMED.findall(text)))


@lru_cache(maxsize=1024)
def _filled(text: str, *names: tuple[str, str]) -> str:
    """In one pass, so that a name which looks like a place stays a name."""
    return _NAMED.sub(lambda place: dict(names)[place[1]], text)[:LONGEST_TEXT]


APPLY: Mapping[str, Callable[[Effect, Scope, Holder], None]] = {
    "post": _post,
    "pay": _pay,
    "raise": _raise,
    "mark": _mark,
    "unmark": _unmark,
    "fall": _fall,
    "tell": _tell,
}
