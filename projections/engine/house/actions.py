"""The two actions that house rules bring to any game: `perform` and `mark`."""

from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from domain.actions import Perform, SetMark
from domain.refusals import shortfall
from projections.engine.house import doing, effects, holdings
from projections.engine.house.book import HouseBook
from projections.engine.house.cel import CelError
from projections.engine.house.facts import RECIPIENTS, Scope
from projections.engine.house.holdings import AnyBook
from projections.engine.house.rules import Activity, Effect, Need
from projections.engine.ids import unknown_choice
from projections.engine.mechanics import Mechanic, by_team, by_team_of_character
from projections.engine.state import Holder


def _reject_unknown(book: AnyBook, field: str, wanted: str, choices: Sequence[str]) -> None:
    book.refusals.append(replace(unknown_choice(field, wanted, list(choices)), rule="cast.known"))


def _check(book: AnyBook, action: Perform) -> None:
    offered = book.program.activities if isinstance(book, HouseBook) else {}
    if not isinstance(book, HouseBook) or (activity := offered.get(action.activity)) is None:
        _reject_unknown(book, "activity", action.activity, list(offered))
        return
    written, scope = activity.written, Scope(book, activity.id, action.actor)
    for field in (field for field in written.asks if getattr(action, field) is None):
        book.reject("missing_field", activity.id, f"/{field}", field=field)
    book.host.check_activity(book, action)
    if written.who not in ("anyone", book.state.characters[action.actor].role):
        book.refuse(
            "wrong_role", activity.id, "/activity", character=action.actor, role=written.who
        )
    elif book.can_stand:
        for need in activity.needs:
            if not (book.must_wait(need.when.reads, scope) or _is_met(need, scope)):
                book.refuse("house_rule", activity.id, "", text=need.text, character=action.actor)
        if any(effect.does == "pay" for effect in activity.deeds.effects):
            _check_costs(book, action, activity)


def _is_met(need: Need, scope: Scope) -> bool:
    try:
        return bool(need.when.value(scope))
    except CelError:
        return False


def _check_costs(book: HouseBook, action: Perform, activity: Activity) -> None:
    """Tries the effects on a copy, since what comes before a cost may change it or cover it."""
    trial = book.trial(book.state.copy())
    book.host.begin_activity(trial, action)
    scope, listed = Scope(trial, activity.id, action.actor), activity.deeds.effects
    last = max(n for n, effect in enumerate(listed) if effect.does == "pay")
    try:
        for effect in listed[: last + 1]:
            if book.team is not None and RECIPIENTS[effect.written.to](scope) not in book.team:
                continue
            if book.must_wait(effect.reads, scope):
                return
            if effect.does == "pay" and (payer := doing.recipient(effect, scope)):
                _check_cost(book, effect, scope, payer)
            doing.do(replace(activity.deeds, effects=(effect,), may_break_off=False), scope)
    except CelError:
        return  # the GM is told when it is played


def _check_cost(book: HouseBook, effect: Effect, scope: Scope, payer: Holder) -> None:
    account, cost = effect.account, effects.amount_of(effect, scope)
    assert account
    kept = max(0, account.floor[0]) if account.floor else 0
    key = effects.key_of(effect, scope, payer) or ""
    book.quote(payer, key or account.name, cost)
    has = payer.balances.get(key, 0) - kept
    for refusal in shortfall(payer.id, account.name, cost, has, scope.rule, "/activity"):
        if item := effect.written.item:
            refusal = replace(refusal, code="not_enough_of", params=refusal.params | {"item": item})
        book.refusals.append(refusal)


def _perform(book: AnyBook, action: Perform) -> None:
    assert isinstance(book, HouseBook)
    activity = book.program.activities[action.activity]
    book.host.begin_activity(book, action)
    try:
        doing.do(activity.deeds, scope := Scope(book, activity.id, action.actor))
    except CelError as error:
        book.failed(scope, error)


def _check_mark(book: AnyBook, action: SetMark) -> None:
    if action.mark not in book.rules.marks:
        _reject_unknown(book, "mark", action.mark, book.rules.marks)


def _set_mark(book: AnyBook, action: SetMark) -> None:
    assert isinstance(book, HouseBook)
    holder, rule = book.state.characters[action.character], f"marks.{action.mark}"
    if action.remove:
        holdings.unmark(book, holder, action.mark, rule)
    else:
        holdings.mark(book, holder, action.mark, action.region or "", rule)


def mechanic_for(someone: str) -> Mechanic[Any, Any]:
    """`someone` is the character whom the examples name."""
    mechanic = Mechanic[Any, Any]()
    mechanic.declare(
        Perform,
        checks=[_check],
        effects=[_perform],
        seen=by_team("activity", "region", "target", "amount"),
        declarable=True,
        example={"actor": someone, "activity": "supply", "amount": 5},
    )
    mechanic.declare(
        SetMark,
        checks=[_check_mark],
        effects=[_set_mark],
        seen=by_team_of_character("mark", "region", "remove"),
        outside_scenes=True,
        example={"character": someone, "mark": "wanted"},
    )
    return mechanic
