"""What the GM does in any game: adjusting a balance, disclosing, publishing and ending."""

from collections.abc import Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from domain.actions import Adjust, Disclose, EndCampaign, Publish
from domain.orders import RefuseOrder
from domain.values import Json
from projections.engine.accounts import ADJUSTED, AnyAccount
from projections.engine.book import Book, R, S
from projections.engine.house import holdings
from projections.engine.ids import unknown_choice
from projections.engine.mechanics import (
    Mechanic,
    Onlooker,
    Step,
    by_all,
    by_team_of_character,
    only,
)
from projections.engine.state import Holder


class _Adjustment(Struct, frozen=True):
    holder: Holder
    account: AnyAccount
    subject: str | None
    track: str | None
    amount: int


def _check_adjustment(book: Book[Any, Any], wanted: _Adjustment) -> None:
    holder, account, subject, track = wanted.holder, wanted.account, wanted.subject, wanted.track
    if account.role not in (None, holder.role):
        book.reject("wrong_role", ADJUSTED, "/account", character=holder.id, role=account.role)
    book.refusals += (replace(f, rule=ADJUSTED) for f in account.key_faults(subject, track))
    for part, value, kept in (("subject", subject, account.per), ("track", track, account.tracked)):
        if kept and value is None:
            book.reject("missing_field", ADJUSTED, f"/{part}", field=part)
    if track and account.tracked and track not in (tracks := account.tracks(book.rules)):
        book.reject("choose_one", ADJUSTED, "/track", field="track", choices=tracks)
    if subject and account.per:
        account.check_subject(book, holder, subject, wanted.amount)


def _adjust(book: Book[Any, Any], wanted: _Adjustment) -> None:
    """It keeps to the account's bounds, and brings no sanction."""
    name = wanted.account.name
    key = (name, wanted.subject, wanted.track) if wanted.subject else name
    wanted.account.move(book, wanted.holder, key, ADJUSTED, wanted.amount)


def _disclosure_seen(action: Disclose, onlooker: Onlooker) -> Json | None:
    """Not even a partner reads it, nor learns who else did."""
    to = [recipient for recipient in action.to if recipient in onlooker.own]
    return only(action, "subject", "text") | {"to": to} if to else None


def _refusal_seen(action: RefuseOrder, onlooker: Onlooker) -> Json | None:
    """The GM's reason may touch on what even a partner does not know."""
    is_told = not onlooker.own.isdisjoint((action.character, action.author))
    return only(action, "character", "text", "order", "causes") if is_told else None


def _end(book: Book[Any, Any], action: EndCampaign) -> None:
    book.state.ended, book.state.revealed = True, action.reveal


def mechanic_for(
    accounts: Sequence[AnyAccount], end_of_scene: Step[S, R, object], someone: str
) -> Mechanic[S, R]:
    """`someone` is the character whom the examples name."""
    shipped = {account.name: account for account in accounts if not account.on_sheet}

    def read_adjustment(book: Book[S, R], action: Adjust) -> _Adjustment | None:
        adjustable = shipped | holdings.accounts(book.rules)
        if (account := holdings.meant(adjustable, action.account)) is None:
            unknown = unknown_choice("account", action.account, list(adjustable))
            book.refusals.append(replace(unknown, rule=ADJUSTED))
            return None
        subject = action.subject and account.meant(action.subject)
        track = account.track_for(book.rules, action.track)
        holder = book.state.characters[action.character]
        return _Adjustment(holder, account, subject, track, action.amount)

    mechanic = Mechanic[S, R]()
    mechanic.declare(
        Adjust,
        read=read_adjustment,
        checks=[_check_adjustment],
        effects=[_adjust],
        seen=by_team_of_character("account", "subject", "track", "amount"),
        outside_scenes=True,
        example={"character": someone, "account": "experience", "amount": 9, "reason": "A quest"},
    )
    mechanic.declare(
        Disclose,
        seen=_disclosure_seen,
        outside_scenes=True,
        names_the_fallen=True,
        example={"to": [someone], "text": "Someone has been following you."},
    )
    mechanic.declare(
        RefuseOrder,
        draw=lambda action, rules, dice: action.storable(),
        seen=_refusal_seen,
        names_the_fallen=True,
        example={"character": someone, "text": "The bridge is closed tonight."},
    )
    mechanic.declare(
        Publish,
        seen=lambda action, onlooker: None,
        outside_scenes=True,
        after_the_end=True,
        example={"public_note": "The bridge is closed for repairs."},
    )
    mechanic.declare(
        EndCampaign,
        effects=[end_of_scene, _end],
        seen=by_all("winners", "reveal"),
        outside_scenes=True,
        names_the_fallen=True,
        example={"winners": [someone], "reveal": True},
    )
    return mechanic
