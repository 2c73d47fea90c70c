"""Reading a campaign."""

from functools import partial
from hashlib import sha256

import msgspec

from api.service.errors import ForbiddenError
from api.service.visit import Visit
from domain.refusals import MalformedError, NotFoundError
from domain.values import Json, Seq, Value, as_id
from projections import documents
from projections.accounts import unknown_id
from replays import explanations
from replays.differences import Difference
from replays.periods import changes_made
from replays.replay import Replay
from replays.sight import Sight


async def about(visit: Visit) -> Json:
    known, created = await visit.known(), visit.journal.created
    return {
        "id": visit.campaign.id,
        "name": created.name,
        "game": known.game.name,
        "rules": known.rules.name,
        "auto_publish": created.auto_publish,
        "npcs": dict(known.state.npcs),
        **known.game.setting(known.state, secrets=visit.caller.is_gm or known.state.revealed),
    }


class Moment(Value, frozen=True):
    """Now, after the seq `at`, or at the end of a `scene`; perhaps as later `corrected`."""

    at: Seq | None = None
    scene: Seq | None = None
    corrected: bool = False


NOW = Moment()


async def _then(visit: Visit, when: Moment) -> Replay | Sight:
    """A GM's replay of that moment, or anyone else's sight of it."""
    if when.at is not None and not visit.caller.is_gm:
        raise ForbiddenError.of("seq_for_gm", "/at")
    if when.at is not None and when.scene is not None:
        raise MalformedError.of("at_or_scene", "/at")
    if not visit.caller.is_gm:
        sight = await visit.sight()
        return (
            sight if when.scene is None else await visit.work(partial(sight.at_scene, when.scene))
        )
    if when.at is None and when.scene is None:
        return visit.journal.present
    return await visit.work(
        partial(visit.journal.travel, when.at, when.scene, corrected=when.corrected)
    )


async def state(visit: Visit, when: Moment = NOW) -> tuple[Json, str]:
    """The state, and its ETag."""
    if isinstance(view := await _then(visit, when), Replay):
        return view.document(visit.words), str(view.seq)
    seen = await visit.glance(view.state)
    return seen, "v" + sha256(msgspec.json.encode(seen)).hexdigest()[:31]


async def difference(visit: Visit, start: int, end: int | None, *, corrected: bool) -> Json:
    visit.require_gm()

    def compare() -> Difference:
        before, after = (visit.journal.travel(seq, corrected=corrected) for seq in (start, end))
        return Difference.between(before, after)

    return (await visit.work(compare)).document(visit.words)


async def character(visit: Visit, wanted: str, when: Moment = NOW) -> Json:
    if isinstance(present := await _then(visit, when), Sight):
        return present.character(wanted)
    wanted = as_id(wanted)
    if wanted in present.state.npcs:
        return documents.npc(present.state, wanted)
    if wanted not in present.state.characters:
        raise NotFoundError(unknown_id(present.state, wanted, "subject"))
    game = present.game
    return game.standing(present.state, wanted) | game.sheet(present.state, present.rules, wanted)


async def account(
    visit: Visit,
    character: str,
    name: str,
    subject: str | None,
    track: str | None,
    when: Moment = NOW,
) -> Json:
    if isinstance(view := await _then(visit, when), Sight):
        return await visit.work(partial(view.explain, view.ask(character, name, subject, track)))
    question = explanations.ask(view, character, name, subject, track)
    return await visit.work(
        partial(explanations.explain, view, question, visit.words, visit.journal)
    )


async def rules(visit: Visit) -> Json:
    """With the standing changes. What is void may never have been published, and is left out."""
    known = await visit.known()

    def changes() -> list[Json]:
        made = changes_made(visit.journal.history(known.seq).rule_entries)
        return [
            {"type": record.action.type, "scope": record.action.scope, "rules": changed}
            | (explanations.correction(record) if visit.caller.is_gm else {})
            for record, changed in made
        ]

    listed = await visit.work(changes) if known.marks.latest else []
    return documents.rule_set(known.rules, visit.words) | {"changes": listed}
