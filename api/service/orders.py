"""Declaring, reading and closing a scene's sealed orders, and drafting its actions from them."""

from collections import Counter
from typing import Annotated, Any

import msgspec
from msgspec.structs import replace

from api.service.access import Access
from api.service.callers import new_id
from api.service.errors import ForbiddenError
from api.service.storage.events import Declared, SceneClosed
from api.service.storage.writer import Change
from domain.input.patches import plain
from domain.refusals import ConflictError, MalformedError, NotFoundError, Refusal, RefusedError
from domain.values import Json, Text, Value, as_id
from domain.wording import Words
from projections.engine.ids import unknown_id
from projections.views import documents
from projections.views.viewers import Viewer
from replays.journal.decoding import read_actions
from replays.journal.entries import Record
from replays.journal.replay import Replay
from replays.scenes import drafting
from replays.scenes.orders import Orders

MAX_REVISIONS = 100


class Declaration(Value, frozen=True):
    """Orders in prose, with the actions that they come to if the player can say."""

    text: Text = ""
    actions: Annotated[tuple[Any, ...], msgspec.Meta(max_length=20)] = ()


def speaks_for(access: Access) -> set[str]:
    """The characters for whom a player or a relay may act."""
    token = access.administration.tokens.get(access.caller.id or "")
    relayed = (
        access.administration.players.get(player)
        for player in (token.action.players if token else ())
    )
    return set(access.characters).union(*(player.characters for player in relayed if player))


def _author(access: Access, orders: Orders, known: Replay, character: str) -> str | None:
    """Checks that the caller may write these orders now. Returns who overrides them, if it does."""
    own, overrider = speaks_for(access), orders.overrides().get(character)
    # A relay never overrides: being allowed to would tell it who is whose partner.
    overriding = access.caller.is_gm or overrider in access.characters
    if not (overriding or character in own):
        raise ForbiddenError.of("not_your_character")
    if character not in known.state.characters:
        raise NotFoundError(unknown_id(known.state, character, "character"))
    # The GM may still enter what reached it in time, until it closes the scene.
    if orders.is_closed or not (orders.is_open or access.caller.is_gm):
        raise ConflictError.of("scene_closed", scene=orders.number)
    if known.state.characters[character].fallen:
        raise RefusedError.of("fallen", character=character)
    # A relay and the player each have their own.
    written = sum(r.by == access.caller.name for r in orders.revisions.get(character, ()))
    if written >= MAX_REVISIONS and not access.caller.is_gm:
        raise RefusedError.of("too_many_revisions", limit=MAX_REVISIONS)
    if overrider and overriding:
        return overrider
    if overrider and orders.last(character, overrider) and access.caller.role == "player":
        raise ConflictError.of("overridden", character=character)
    return None


def writable(access: Access, known: Replay) -> list[str]:
    """The characters whose orders a player may write in the present scene."""
    overrides = Orders(access, known, known.state.scene).overrides()
    own = [
        *access.characters,
        *(key for key, other in overrides.items() if other in access.characters),
    ]
    holders = known.state.characters
    return [key for key in dict.fromkeys(own) if key in holders and not holders[key].fallen]


async def declare(
    access: Access, number: int, character: str, wanted: Declaration, *, lenient: bool = False
) -> Json:
    known, character = await access.known(), as_id(character)
    partner = (await access.campaign.published()).state.partners.get(character)

    def read_orders() -> tuple[tuple[Json, ...], list[Refusal]]:
        _author(access, Orders(access, known, number), known, character)
        if not (wanted.text.strip() or wanted.actions):
            raise MalformedError.of("empty", "/text", field="text")
        actions, warnings = drafting.read_orders(wanted.actions, known, character, lenient=lenient)
        eyes = [character] if access.caller.is_gm else access.characters
        warnings += drafting.check_orders(actions, known, Viewer(frozenset(eyes)))
        return tuple(plain(actions)), warnings

    stored, warnings = await access.work(read_orders)  # before the lock, which others wait for

    def plan(change: Change) -> Json:
        orders = Orders(access, known, number)
        overrider = _author(access, orders, known, character)
        record = orders.last(character, overrider)
        if not record or (record.action.text, record.action.actions) != (wanted.text, stored):
            declared = Declared(
                new_id(), orders.start.seq, character, wanted.text, stored, partner, overrider
            )
            record = access.note(change, declared)
        words = known.speaking(access.words)
        answer = orders.summary() | {"warnings": [documents.refusal(w, words) for w in warnings]}
        # A relay is not told even whether the player had said the same before.
        return answer | (
            {"character": character}
            if access.caller.role == "relay"
            else _described(access, record)
        )

    return await access.change(plan)


async def withdraw(access: Access, number: int, character: str) -> None:
    known, character = await access.known(), as_id(character)

    def plan(change: Change) -> None:
        orders = Orders(access, known, number)
        if last := orders.last(character, _author(access, orders, known, character)):
            access.note(
                change, replace(last.action, id=new_id(), text="", actions=(), withdrawn=True)
            )

    await access.change(plan)


async def close(access: Access, number: int) -> Json:
    access.require_gm()

    def plan(change: Change, *_: object) -> None:
        orders = Orders(access, access.journal.present, number)
        if not orders.is_closed:
            access.note(change, SceneClosed(orders.start.seq))

    await access.write(plan, plan)
    return await listing(access, number)


def _described(access: Access, record: Record[Declared]) -> Json:
    declared = record.action
    document = {
        "id": declared.id,
        "character": declared.character,
        "text": declared.text,
        "actions": declared.actions,
        "declared_at": record.recorded_at,
        "withdrawn": declared.withdrawn,
        "overridden_by": declared.overridden_by,
    }
    return document | {"by": record.by} if access.caller.is_gm else document


async def listing(access: Access, number: int) -> Json:
    """The declarations that the caller may read, each with its revisions."""
    known, own = await access.known(), set(access.characters)
    orders = Orders(access, known, number)

    def readable(record: Record[Declared]) -> bool:
        declared = record.action
        readers = (declared.character, declared.partner, declared.overridden_by)
        return access.caller.is_gm or known.state.revealed or not own.isdisjoint(readers)

    standing, declarations, withdrawn = orders.standing(), [], []
    for character, records in orders.revisions.items():
        revisions = [_described(access, record) for record in records if readable(record)]
        if character in standing and readable(standing[character]):
            declarations.append(_described(access, standing[character]) | {"revisions": revisions})
        elif character not in standing and readable(records[-1]):
            withdrawn.append({"character": character, "revisions": revisions})
    document = orders.summary() | {"declarations": declarations, "withdrawn": withdrawn}
    return document | {"missing": orders.missing()} if access.caller.is_gm else document


def draft(access: Access, number: int) -> Json:
    """What the declarations come to, for the GM to edit and post. It leaves out what is posted."""
    access.require_gm()
    present = access.journal.present
    orders, words = Orders(access, present, number), present.speaking(access.words)
    if not orders.is_current:
        raise ConflictError.of("scene_over", scene=number)
    draft = _rehearse(orders, present, words)
    # A Servant keeps its own orders if the spell that was to rewrite them is refused.
    refused = read_actions((entry["action"] for entry in draft["refused"]), present.game)
    orders.failed_overriders = set(map(present.game.overrider, refused)) - {None}
    return _rehearse(orders, present, words) if orders.failed_overriders else draft


def _rehearse(orders: Orders, present: Replay, words: Words) -> Json:
    posted = Counter((action.declaration, action.type) for action in orders.posted())
    cited = {declaration for declaration, _ in posted}
    declared, prose = [], []
    for record in orders.standing().values():
        if not record.action.actions and record.action.id not in cited:
            prose.append(
                {
                    "id": record.action.id,
                    "character": record.action.character,
                    "text": record.action.text,
                }
            )
        for action in orders.actions(record):
            posted[record.action.id, action.type] -= 1
            if posted[record.action.id, action.type] < 0:
                declared.append(replace(action, declaration=record.action.id))
    draft = drafting.SceneDraft(present, declared, words)
    findings = present.game.resolve(draft)
    result = {"actions": draft.actions, "refused": draft.refused, "prose_only": prose}
    return orders.summary() | result | {"missing": orders.missing()} | findings
