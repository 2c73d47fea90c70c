"""Checking a sheet that comes as an action or as a pasted text."""

from typing import Annotated

from msgspec import Meta
from msgspec.structs import replace

from api.service.access import Access
from domain.actions import Action
from domain.input.patches import merge_patch
from domain.input.reading import read
from domain.refusals import located
from domain.values import Json, Value
from domain.wording import Words
from projections.games import resolve_rules
from projections.views import documents
from replays.files import sheets as written_sheets
from replays.files.sheets import MAX_POST, Written
from replays.journal.replay import Replay
from replays.queries import sheets
from replays.queries.sheets import BillView

_NAME = "text"  # in a fault's place, as in `text:12`


class Pasted(Value, frozen=True):
    """A sheet as a player posted it, or the content of a sheet's file."""

    text: Annotated[
        str, Meta(min_length=1, max_length=MAX_POST, extra={"prose": True, "verbatim": True})
    ]


def pasted_in(body: object) -> str | None:
    """No sheet has a `text`, so a body with one is a paste."""
    is_paste = isinstance(body, dict) and "text" in body and "type" not in body
    return read(body, Pasted).text if is_paste else None


def parse(text: str, access: Access, known: Replay) -> Written:
    """A made id is public. Each caller's are its own, so a rival cannot try guesses against one."""
    salt = f"{access.administration.records[0].hash}/{access.caller.id}"
    return written_sheets.parse(_NAME, text.encode(), known.rules, known.state, salt)


def check_alone(body: object, rules_name: str | None, words: Words) -> BillView:
    text = pasted_in(body)
    if rules_name:
        with located("/rules"):
            rules = resolve_rules(rules_name)
    elif text is None:
        rules = sheets.usual_rules(body)
    else:
        rules = written_sheets.usual_rules(_NAME, text.encode())
    if text is None:
        return sheets.check(body, rules, words)
    return written_sheets.check(written_sheets.parse(_NAME, text.encode(), rules), rules, words)


async def check(access: Access, body: object) -> BillView:
    """A Master is found by its name only as far as the caller knows the cast."""
    known = await access.known()

    def work_out() -> BillView:
        if (text := pasted_in(body)) is None:
            return sheets.check(body, known.rules, access.words)
        written = parse(text, access, known)
        return written_sheets.check(written, known.rules, access.words, known.state)

    return await access.work(work_out)


def in_campaign(checked: BillView, sheet: Action, known: Replay, words: Words) -> BillView:
    """With what only the campaign has against it, which is not for a player to find out."""
    named = {(fault.code, fault.pointer or "") for fault in checked.faults}
    more = (r for r in known.resume().check(sheet) if (r.code, r.pointer) not in named)
    faults = checked.faults + [documents.refusal(refusal, words) for refusal in more]
    return replace(checked, faults=faults, ok=not faults)


async def check_patched(access: Access, checked: BillView, patch: Json) -> BillView:
    """A sheet that has been read, as it would be recorded with the patch."""
    known = await access.known()

    def work_out() -> BillView:
        sheet = sheets.read_sheet(merge_patch(checked.sheet, patch), known.rules)
        view = sheets.priced(sheet, known.rules, access.words)
        view = replace(
            view,
            inferred=checked.inferred,
            unread=checked.unread,
            unread_lines=checked.unread_lines,
        )
        return in_campaign(view, sheet, known, access.words) if access.caller.is_gm else view

    return await access.work(work_out)
