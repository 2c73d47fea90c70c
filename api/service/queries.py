"""Reading a campaign."""

from functools import partial
from hashlib import sha256

import msgspec

from api.service.access import Access
from api.service.errors import ForbiddenError
from domain.refusals import MalformedError, NotFoundError
from domain.values import Json, Seq, Value, as_id
from projections.engine.ids import unknown_id
from projections.views import documents
from replays.corrections.differences import Difference
from replays.journal.periods import changes_made
from replays.journal.replay import Replay
from replays.queries import explanations
from replays.queries.perspective import Perspective


async def about(access: Access) -> Json:
    known, created = await access.known(), access.journal.created
    return {
        "id": access.campaign.id,
        "name": created.name,
        "game": known.game.name,
        "rules": known.rules.name,
        "auto_publish": created.auto_publish,
        "npcs": dict(known.state.npcs),
        **known.game.setting(known.state, secrets=access.caller.is_gm or known.state.revealed),
    }


class Moment(Value, frozen=True):
    """Now, after the seq `at`, or at the end of a `scene`; perhaps as later `corrected`."""

    at: Seq | None = None
    scene: Seq | None = None
    corrected: bool = False


NOW = Moment()


async def _then(access: Access, when: Moment) -> Replay | Perspective:
    """A GM's replay of that moment, or anyone else's sight of it."""
    if when.at is not None and not access.caller.is_gm:
        raise ForbiddenError.of("seq_for_gm", "/at")
    if when.at is not None and when.scene is not None:
        raise MalformedError.of("at_or_scene", "/at")
    if not access.caller.is_gm:
        perspective = await access.perspective()
        return (
            perspective
            if when.scene is None
            else await access.work(partial(perspective.at_scene, when.scene))
        )
    if when.at is None and when.scene is None:
        return access.journal.present
    return await access.work(
        partial(access.journal.travel, when.at, when.scene, corrected=when.corrected)
    )


async def state(access: Access, when: Moment = NOW) -> tuple[Json, str]:
    """The state, and its ETag."""
    if isinstance(view := await _then(access, when), Replay):
        return view.document(access.words), str(view.seq)
    seen = await access.glance(view.state)
    return seen, "v" + sha256(msgspec.json.encode(seen)).hexdigest()[:31]


async def difference(access: Access, start: int, end: int | None, *, corrected: bool) -> Json:
    access.require_gm()

    def compare() -> Difference:
        before, after = (access.journal.travel(seq, corrected=corrected) for seq in (start, end))
        return Difference.between(before, after)

    return (await access.work(compare)).document(access.words)


async def character(access: Access, wanted: str, when: Moment = NOW) -> Json:
    if isinstance(present := await _then(access, when), Perspective):
        return present.character(wanted)
    wanted = as_id(wanted)
    if wanted in present.state.npcs:
        return documents.npc(present.state, wanted)
    if wanted not in present.state.characters:
        raise NotFoundError(unknown_id(present.state, wanted, "subject"))
    game = present.game
    return game.standing(present.state, wanted) | game.sheet(present.state, present.rules, wanted)


async def account(
    access: Access,
    character: str,
    name: str,
    subject: str | None,
    track: str | None,
    when: Moment = NOW,
) -> Json:
    if isinstance(view := await _then(access, when), Perspective):
        return await access.work(partial(view.explain, view.ask(character, name, subject, track)))
    question = explanations.ask(view, character, name, subject, track)
    return await access.work(
        partial(explanations.explain, view, question, access.words, access.journal)
    )


async def rules(access: Access) -> Json:
    """With the standing changes. What is void may never have been published, and is left out."""
    known = await access.known()

    def changes() -> list[Json]:
        made = changes_made(access.journal.history(known.seq).rule_entries)
        return [
            {"type": record.action.type, "scope": record.action.scope, "rules": changed}
            | (explanations.correction(record) if access.caller.is_gm else {})
            for record, changed in made
        ]

    listed = await access.work(changes) if known.marks.latest else []
    return documents.rule_set(known.rules, access.words) | {"changes": listed}
