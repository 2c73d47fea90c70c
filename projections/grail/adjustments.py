"""The GM's changes by hand. They keep to each account's bounds and bring no sanction."""

from msgspec.structs import replace

from domain.actions import Adjust
from domain.grail.sheets import MASTER_STATS
from domain.wording import keyword
from projections.accounts import unknown_choice, unknown_id
from projections.book import Bound
from projections.grail import intel, items, trust
from projections.grail.state import Character, WarBook
from projections.grail.vitals import NO_MANA

RULE = "campaign.adjust"
_EMPTY: Bound = (0, "campaign.no_debt")
ACCOUNTS: dict[str, tuple[str, ...]] = {
    **dict.fromkeys(
        ("secrecy", "experience", "merit", "funds", "command_spells", "hp", "mana"), ()
    ),
    **dict.fromkeys(MASTER_STATS, ()),
    "intel": ("subject", "track"),
    "trust": ("subject",),
    "items": ("subject",),
}


def read(book: WarBook, action: Adjust) -> Adjust:
    """The adjustment in this edition's terms."""
    if action.account == "items" and action.subject:
        return replace(action, subject=keyword(action.subject, "item") or action.subject)
    if action.account == "intel" and (action.track or book.rules.intel.single_track):
        return replace(action, track=intel.track_in(book.rules, action.track or "general"))
    return action


def check(book: WarBook, action: Adjust) -> None:
    character, kept_by = book.state.characters[action.character], ACCOUNTS.get(action.account)
    if kept_by is None:
        book.refusals.append(
            replace(unknown_choice("account", action.account, list(ACCOUNTS)), rule=RULE)
        )
        return
    if character.is_servant and action.account in (*MASTER_STATS, "command_spells"):
        book.reject("wrong_role", RULE, "/account", character=character.id, role="master")
    for field, value in (("subject", action.subject), ("track", action.track)):
        if field not in kept_by and value is not None:
            book.reject("not_kept_by", RULE, f"/{field}", account=action.account, field=field)
        elif field in kept_by and value is None:
            book.reject("missing_field", RULE, f"/{field}", field=field)
    tracks = (*intel.main_tracks(book.rules), "workshop")
    if action.track and "track" in kept_by and action.track not in tracks:
        book.reject("choose_one", RULE, "/track", field="track", choices=tracks)
    if action.subject and "subject" in kept_by:
        _check_subject(book, action, action.subject)


def _check_subject(book: WarBook, action: Adjust, subject: str) -> None:
    if action.account == "items":
        # What the rules no longer have can still be taken away.
        if action.amount > 0 or not book.state.characters[action.character].owned(subject):
            items.check_known(book, subject, "/subject")
    elif subject not in book.state.ids("subject"):
        book.refusals.append(unknown_id(book.state, subject, "subject", "/subject"))
    elif subject == action.character:
        book.reject("own_subject", RULE, "/subject", character=subject)


def adjust(book: WarBook, action: Adjust) -> None:
    character, amount = book.state.characters[action.character], action.amount
    subject = action.subject or ""
    if action.account == "trust":
        trust.move(book, character, subject, RULE, amount)
    elif action.account == "items":
        account = ("items", subject, None)
        book.post(character, account, RULE, amount, None if amount > 0 else _EMPTY)
        items.fit(book, character)
    elif action.track:
        bound = intel.ceiling(book.rules, action.track) if amount > 0 else _EMPTY
        intel.share(book, character, ("intel", subject, action.track), RULE, amount, bound)
    else:
        book.post(character, action.account, RULE, amount, _bound(book, character, action))


def _bound(book: WarBook, character: Character, action: Adjust) -> Bound | None:
    if action.amount < 0:
        return {"hp": None, "mana": NO_MANA, "secrecy": (0, "secrecy.floor")}.get(
            action.account, _EMPTY
        )
    if action.account == "secrecy":
        return (book.rules.secrecy.start, "secrecy.start")
    maximum = character.maxima.get(action.account)
    return None if maximum is None else (maximum, "vitals.maximum")
