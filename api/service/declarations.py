"""Declaring, reading and closing a scene's sealed orders, and drafting its actions from them."""

from collections import Counter
from typing import Annotated, Any

import msgspec
from msgspec.structs import replace

from api.service.callers import new_id
from api.service.errors import ForbiddenError
from api.service.scenes import Orders
from api.service.shelf import Change
from api.service.visit import Visit
from domain.patches import plain
from domain.refusals import ConflictError, MalformedError, NotFoundError, Refusal, RefusedError
from domain.values import Json, Text, Value, as_id
from domain.wording import Words
from projections import documents
from projections.accounts import unknown_id
from projections.views import Viewer
from replays import rehearsals
from replays.decoding import read_actions
from replays.entries import Record
from replays.replay import Replay
from replays.table.events import Declared, SceneClosed

MAX_REVISIONS = 100


class Declaration(Value, frozen=True):
    """Orders in prose, with the actions that they come to if the player can say."""

    text: Text = ""
    actions: Annotated[tuple[Any, ...], msgspec.Meta(max_length=20)] = ()


def speaks_for(visit: Visit) -> set[str]:
    """The characters for whom a player or a relay may act."""
    token = visit.table.tokens.get(visit.caller.id or "")
    relayed = (
        visit.table.players.get(player) for player in (token.action.players if token else ())
    )
    return set(visit.characters).union(*(player.characters for player in relayed if player))


def _author(visit: Visit, orders: Orders, known: Replay, character: str) -> str | None:
    """Checks that the caller may write these orders now. Returns who overrides them, if it does."""
    own, overrider = speaks_for(visit), orders.overrides().get(character)
    # A relay never overrides: being allowed to would tell it who is whose partner.
    overriding = visit.caller.is_gm or overrider in visit.characters
    if not (overriding or character in own):
        raise ForbiddenError.of("not_your_character")
    if character not in known.state.characters:
        raise NotFoundError(unknown_id(known.state, character, "character"))
    # The GM may still enter what reached it in time, until it closes the scene.
    if orders.is_closed or not (orders.is_open or visit.caller.is_gm):
        raise ConflictError.of("scene_closed", scene=orders.number)
    if known.state.characters[character].fallen:
        raise RefusedError.of("fallen", character=character)
    # A relay and the player each have their own.
    written = sum(r.by == visit.caller.name for r in orders.revisions.get(character, ()))
    if written >= MAX_REVISIONS and not visit.caller.is_gm:
        raise RefusedError.of("too_many_revisions", limit=MAX_REVISIONS)
    if overrider and overriding:
        return overrider
    if overrider and orders.last(character, overrider) and visit.caller.role == "player":
        raise ConflictError.of("overridden", character=character)
    return None


def writable(visit: Visit, known: Replay) -> list[str]:
    """The characters whose orders a player may write in the present scene."""
    overrides = Orders(visit, known, known.state.scene).overrides()
    own = [
        *visit.characters,
        *(key for key, other in overrides.items() if other in visit.characters),
    ]
    holders = known.state.characters
    return [key for key in dict.fromkeys(own) if key in holders and not holders[key].fallen]


async def declare(
    visit: Visit, number: int, character: str, wanted: Declaration, *, lenient: bool = False
) -> Json:
    known, character = await visit.known(), as_id(character)
    partner = (await visit.campaign.published()).state.partners.get(character)

    def read_orders() -> tuple[tuple[Json, ...], list[Refusal]]:
        _author(visit, Orders(visit, known, number), known, character)
        if not (wanted.text.strip() or wanted.actions):
            raise MalformedError.of("empty", "/text", field="text")
        actions, warnings = rehearsals.read_orders(
            wanted.actions, known, character, lenient=lenient
        )
        eyes = [character] if visit.caller.is_gm else visit.characters
        warnings += rehearsals.check_orders(actions, known, Viewer(frozenset(eyes)))
        return tuple(plain(actions)), warnings

    stored, warnings = await visit.work(read_orders)  # before the lock, which others wait for

    def plan(change: Change) -> Json:
        orders = Orders(visit, known, number)
        overrider = _author(visit, orders, known, character)
        record = orders.last(character, overrider)
        if not record or (record.action.text, record.action.actions) != (wanted.text, stored):
            declared = Declared(
                new_id(), orders.start.seq, character, wanted.text, stored, partner, overrider
            )
            record = visit.note(change, declared)
        words = known.speaking(visit.words)
        answer = orders.summary() | {"warnings": [documents.refusal(w, words) for w in warnings]}
        # A relay is not told even whether the player had said the same before.
        return answer | (
            {"character": character} if visit.caller.role == "relay" else _described(visit, record)
        )

    return await visit.change(plan)


async def withdraw(visit: Visit, number: int, character: str) -> None:
    known, character = await visit.known(), as_id(character)

    def plan(change: Change) -> None:
        orders = Orders(visit, known, number)
        if last := orders.last(character, _author(visit, orders, known, character)):
            visit.note(
                change, replace(last.action, id=new_id(), text="", actions=(), withdrawn=True)
            )

    await visit.change(plan)


async def close(visit: Visit, number: int) -> Json:
    visit.require_gm()

    def plan(change: Change, *_: object) -> None:
        orders = Orders(visit, visit.journal.present, number)
        if not orders.is_closed:
            visit.note(change, SceneClosed(orders.start.seq))

    await visit.write(plan, plan)
    return await listing(visit, number)


def _described(visit: Visit, record: Record[Declared]) -> Json:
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
    return document | {"by": record.by} if visit.caller.is_gm else document


async def listing(visit: Visit, number: int) -> Json:
    """The declarations that the caller may read, each with its revisions."""
    known, own = await visit.known(), set(visit.characters)
    orders = Orders(visit, known, number)

    def readable(record: Record[Declared]) -> bool:
        declared = record.action
        readers = (declared.character, declared.partner, declared.overridden_by)
        return visit.caller.is_gm or known.state.revealed or not own.isdisjoint(readers)

    standing, declarations, withdrawn = orders.standing(), [], []
    for character, records in orders.revisions.items():
        revisions = [_described(visit, record) for record in records if readable(record)]
        if character in standing and readable(standing[character]):
            declarations.append(_described(visit, standing[character]) | {"revisions": revisions})
        elif character not in standing and readable(records[-1]):
            withdrawn.append({"character": character, "revisions": revisions})
    document = orders.summary() | {"declarations": declarations, "withdrawn": withdrawn}
    return document | {"missing": orders.missing()} if visit.caller.is_gm else document


def draft(visit: Visit, number: int) -> Json:
    """What the declarations come to, for the GM to edit and post. It leaves out what is posted."""
    visit.require_gm()
    present = visit.journal.present
    orders, words = Orders(visit, present, number), present.speaking(visit.words)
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
    stage = rehearsals.Stage(present, words)
    findings = present.game.resolve(stage, present.rules, declared, words)
    result = {"actions": stage.actions, "refused": stage.refused, "prose_only": prose}
    return orders.summary() | result | {"missing": orders.missing()} | findings
