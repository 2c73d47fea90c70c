"""What a story does to its cast in any game: retiring, revising a sheet, and renaming."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, Generic

from msgspec import Struct
from msgspec.structs import replace

from domain.actions import Action, Rename, Retire, ReviseSheet
from domain.input import patching
from domain.input.patches import merge_patch, plain
from domain.input.reading import Loose, read, reread
from domain.refusals import MalformedError, Refusal, RefusedError, located
from domain.values import Json, pointer_to
from projections.engine.book import Book, R, S
from projections.engine.mechanics import (
    Mechanic,
    Onlooker,
    Seen,
    Steps,
    by_all,
    by_team_of_character,
    only,
)
from projections.engine.state import H, Holder, State

RETIRED, REVISED, RENAMED = "cast.retired", "cast.revised", "cast.renamed"

# Who it is, whom it serves, and what belongs to the entry that added it.
FIXED = ("type", "id", "master", *Action.__struct_fields__)


class Revision(Struct, Generic[H], frozen=True):
    """A sheet as it is written, before a patch and after."""

    holder: H
    before: Any
    after: Any
    patch: Json


def understood(action: Action, state: State[Any]) -> Action:
    """As it is stored. A patch can be read only now, since its character says what it is of."""
    if not isinstance(action, ReviseSheet):
        return action
    with located("/patch"):
        if holder := state.characters.get(action.character):
            patch = _unfixed(patching.keyed(action.patch, type(holder.sheet)), holder, state)
            return replace(action, patch=patching.understood(patch, holder.sheet))
        if action.character in state.npcs and [*patching.keyed(action.patch, Rename)] == ["name"]:
            return _as_renaming(action)
    return replace(action, patch={"name": None})  # the fold refuses it, and says who is missing


def amendment(patch: Json, character: str, state: State[Any]) -> Json:
    """A change to a revision's patch, as it is stored. In this, null takes a field out of that."""
    if (holder := state.characters.get(character)) is None:
        return {}
    with located("/patch"):
        patch = _unfixed(patching.keyed(patch, type(holder.sheet)), holder, state)
        values = patching.understood(Loose.like(patch, merge_patch({}, patch)), holder.sheet)
    stated: Json = merge_patch(patch, values)
    return stated


def _as_renaming(action: ReviseSheet) -> Rename:
    """An NPC without a sheet has nothing but its name."""
    common = {field: getattr(action, field) for field in Action.__struct_fields__}
    common["note"] = action.note or action.reason
    return replace(read(action.patch, Rename), character=action.character, **common)


def _unfixed(patch: Json, holder: Holder, state: State[Any]) -> Json:
    """A patch may repeat what cannot change, as one that is made from a whole sheet does."""
    written = plain(holder.sheet)
    for field in (field for field in FIXED if field in patch):
        today = state.partners.get(holder.id) if field == "master" else written.get(field)
        if patch[field] not in (written.get(field), today):
            raise RefusedError.of("not_revisable", pointer_to(field), field=field)
    kept: Json = Loose.like(patch, {key: held for key, held in patch.items() if key not in FIXED})
    if not kept:
        raise MalformedError.of("empty", field="patch")
    return kept


def new_faults(after: Iterable[Refusal], before: Iterable[Refusal], at: str) -> Iterator[Refusal]:
    """What the GM has waived for a sheet need not be waived again for each change to it."""
    had = [replace(fault, pointer="") for fault in before]
    for fault in after:
        if replace(fault, pointer="") not in had:
            yield replace(fault, pointer=at + fault.pointer)


def move_maximum(book: Book[Any, Any], holder: Holder, account: str, by: int) -> None:
    """The balance stays, but for what is above a lower maximum."""
    if not by:
        return
    book.post_to_sheet(holder, f"max_{account}", REVISED, by)
    top = holder.maximum(account)
    params: Json = {"maximum": f"max_{account}", "before": top - by, "after": top}
    book.tell("maximum_revised", REVISED, holder.id, **params)
    if by < 0 and (above := holder.balances[account] - top) > 0:
        book.post(holder, account, REVISED, -above)


def tell_changes(
    book: Book[Any, Any],
    holder: Holder,
    code: str,
    before: Mapping[str, object],
    after: Mapping[str, object],
) -> None:
    """Of ranks or stats, which may be other than the patch says, since growth stays."""
    for key in {**before, **after}:
        if (old := before.get(key)) != (new := after.get(key)):
            book.tell(code, REVISED, holder.id, which=key, before=old, after=new)


def _read_revision(book: Book[Any, Any], action: ReviseSheet) -> Revision[Any] | None:
    holder = book.state.characters[action.character]
    patch = {key: held for key, held in action.patch.items() if key not in FIXED}
    try:
        with located("/patch"):
            after = reread(merge_patch(plain(holder.sheet), patch), type(holder.sheet))
    except MalformedError as error:  # a correction has made it another kind of sheet
        book.refusals += (replace(fault, rule=REVISED) for fault in error.refusals)
        return None
    return Revision(holder, holder.sheet, after, patch)


def _rewrite(book: Book[Any, Any], revision: Revision[Any]) -> None:
    holder = revision.holder
    if revision.after.name != revision.before.name:
        _rename(book, Rename(revision.after.name or holder.id, holder.id))
    holder.sheet = revision.after


def _say_if_idle(book: Book[Any, Any], revision: Revision[Any]) -> None:
    if revision.after == revision.before and not (book.sheet_postings or book.notices):
        book.tell("nothing_revised", REVISED, revision.holder.id, "gm")


def _revision_seen(personal: Iterable[str]) -> Seen[ReviseSheet]:
    """As much as the viewer may see of the sheet."""

    def seen(action: ReviseSheet, onlooker: Onlooker) -> Json | None:
        hidden = () if action.character in onlooker.own else personal
        patch = {key: held for key, held in action.patch.items() if key not in hidden}
        is_told = patch and action.character in onlooker.team
        return only(action, "character") | {"patch": patch} if is_told else None

    return seen


def _check_one_named(book: Book[Any, Any], action: Rename) -> None:
    if bool(action.character) == bool(action.region):
        book.reject("exactly_one", RENAMED, "/character", fields=["character", "region"])
    if not action.name.strip():
        book.reject("empty", RENAMED, "/name", field="name")


def _rename(book: Book[Any, Any], action: Rename) -> None:
    """The notice alone keeps the old name, which players have in the posts of the past."""
    role, key = ("region", action.region) if action.region else ("subject", action.character)
    if (before := book.state.name_of(role, key)) == action.name:
        book.tell("same_name", RENAMED, action.character or "", "gm", name=before)
        return
    book.state.rename(role, key, action.name)
    book.tell("renamed", RENAMED, action.character or "", "public", before=before, name=action.name)


def mechanic_for(
    someone: str,
    *,
    fell: Callable[[Book[S, R], H, str], None],
    revision_checks: Steps[S, R, Revision[H]],
    revision_effects: Steps[S, R, Revision[H]],
    name_checks: Steps[S, R, Rename] = (),
    personal: tuple[str, ...] = (),
) -> Mechanic[S, R]:
    """`someone` is the character whom the examples name, and `personal` what a partner never sees.

    The effects of a revision follow the new sheet's coming into force.
    """

    def retire(book: Book[S, R], action: Retire) -> None:
        if not (holder := book.state.characters[action.character]).fallen:
            fell(book, holder, RETIRED)

    # Other teams hear that it has fallen, and as ever not how.
    by_its_team: Seen[Any] = by_team_of_character()
    mechanic = Mechanic[S, R]()
    mechanic.declare(
        Retire,
        effects=[retire],
        seen=by_its_team,
        outside_scenes=True,
        example={"character": someone, "reason": "Its player has left"},
    )
    mechanic.declare(
        ReviseSheet,
        read=_read_revision,
        checks=revision_checks,
        effects=[_rewrite, *revision_effects, _say_if_idle],
        seen=_revision_seen(personal),
        outside_scenes=True,
        names_the_fallen=True,
        example={"character": someone, "patch": {"secret": "An heir"}, "reason": "A twist"},
    )
    mechanic.declare(
        Rename,
        checks=[_check_one_named, *name_checks],
        effects=[_rename],
        seen=by_all("character", "region", "name"),
        outside_scenes=True,
        names_the_fallen=True,
        example={"character": someone, "name": "The Stranger"},
    )
    return mechanic
