"""Running the effects of one rule for one character: all of them, or none."""

from collections.abc import Sequence
from hashlib import sha256
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from domain.rules.house import MAX_EFFECTS
from projections.engine.book import VeiledPosting, is_bounded
from projections.engine.house import veiling
from projections.engine.house.cel import CelError
from projections.engine.house.effects import APPLY
from projections.engine.house.facts import RECIPIENTS, Occasion, Scope
from projections.engine.house.rules import Deeds, Effect
from projections.engine.state import Holder


def recipient(effect: Effect, scope: Scope) -> Holder | None:
    """Nobody, if the effect is not to happen. The fallen can still be told, and told of."""
    holder = scope.book.state.characters.get(RECIPIENTS[effect.written.to](scope))
    if holder is None or (holder.fallen and effect.does != "tell"):
        return None
    return holder if not effect.when.cost or effect.when.value(scope) else None


def do(deeds: Deeds, scope: Scope) -> None:
    """Raises CelError, and has then changed nothing."""
    book, undo = scope.book, _Undo(scope.book) if deeds.may_break_off else None
    postings, start = book.postings, len(book.postings)
    changing, book.changing = book.changing, ()  # what a house rule posts, no other alters
    try:
        _run(deeds.effects, scope, undo)
    except CelError:
        if undo:
            undo.restore()
        raise
    finally:
        book.changing = changing
    if deeds.stays_at_home and (book.parties is None or scope.who in book.parties):
        return
    for n in range(start, len(postings)):
        made = postings[n]
        if is_bounded(made) and veiling.hides(deeds.reads, scope, made.character):
            postings[n] = VeiledPosting.with_only_its_result(made)


def _run(effects: Sequence[Effect], scope: Scope, undo: "_Undo | None") -> None:
    book = scope.book
    for n, effect in enumerate(effects):
        book.work_left -= effect.cost
        if (holder := recipient(effect, scope)) is None:
            continue
        if effect.does == "draw":
            _run(_drawn(effects[: n + 1], scope, holder), _as_who(scope, holder), undo)
            continue
        if undo:
            subject = effect.written.subject
            undo.keep(holder.id, RECIPIENTS[subject](scope) if subject else "")
        APPLY[effect.does](effect, scope, holder)


def _as_who(scope: Scope, holder: Holder) -> Scope:
    return scope if holder.id == scope.who else replace(scope, who=holder.id, at_fall=False)


def _drawn(so_far: Sequence[Effect], scope: Scope, holder: Holder) -> Sequence[Effect]:
    """The row for the last of the effects. Stored wars depend on every part of this key."""
    book, effect, table = scope.book, so_far[-1], so_far[-1].written.draw
    if book.luck is None or not effect.rows:
        return ()
    nth = [each.written.draw for each in so_far].count(table) + MAX_EFFECTS * scope.round
    key = (book.luck, scope.rule, book.trigger, scope.who, scope.other, table, nth)
    digest = sha256("\n".join(map(str, key)).encode()).digest()
    point = int.from_bytes(digest[:16]) % sum(weight for weight, _ in effect.rows)
    number = 0
    while (point := point - effect.rows[number][0]) >= 0:
        number += 1
    book.tell("drew", scope.rule, holder.id, "gm", table=table, row=number + 1)
    return effect.rows[number][1]


class _Undo:
    """Effects change the state's own fields only by replacing them, and characters in place."""

    __slots__ = ("_book", "_holders", "_lengths", "_state", "_totals")

    def __init__(self, book: Occasion[Any, Any]) -> None:
        self._book, self._state, self._totals = book, replace(book.state), book.totals.copy()
        self._lengths = len(book.postings), len(book.sheet_postings), len(book.notices)
        self._holders: dict[str, Holder] = {}

    def keep(self, recipient: str, subject: str) -> None:
        state = self._book.state
        for key in (recipient, state.partners.get(recipient), subject):
            if key not in self._holders and key in state.characters:
                self._holders[key] = state.characters[key].copy()

    def restore(self) -> None:
        book = self._book
        _set_back(book.state, self._state)
        for key, holder in self._holders.items():
            _set_back(book.state.characters[key], holder)
        book.totals = self._totals
        pages: tuple[list[Any], ...] = (book.postings, book.sheet_postings, book.notices)
        for page, length in zip(pages, self._lengths, strict=True):
            del page[length:]


def _set_back(changed: Struct, kept: Struct) -> None:
    for field in kept.__struct_fields__:
        setattr(changed, field, getattr(kept, field))
