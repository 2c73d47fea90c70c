"""Reading a campaign."""

from hashlib import sha256

import msgspec

from api.service.errors import ForbiddenError
from api.service.visit import Visit
from domain.refusals import NotFoundError
from domain.values import Json, as_id
from projections import documents
from projections.accounts import unknown_id
from replays import explanations
from replays.differences import Difference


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


async def state(
    visit: Visit, at: int | None = None, scene: int | None = None, *, corrected: bool = False
) -> tuple[Json, str]:
    """The state, and its ETag."""
    if not visit.caller.is_gm:
        if at is not None:
            raise ForbiddenError.of("seq_for_gm", "/at")
        sight = await visit.sight()
        seen = sight.state() if scene is None else await visit.work(lambda: sight.state(scene))
        return seen, "v" + sha256(msgspec.json.encode(seen)).hexdigest()[:31]
    replay = visit.journal.present
    if at is not None or scene is not None:
        replay = await visit.work(lambda: visit.journal.travel(at, scene, corrected=corrected))
    return replay.document(visit.words), str(replay.seq)


async def difference(visit: Visit, start: int, end: int | None, *, corrected: bool) -> Json:
    visit.require_gm()

    def compare() -> Difference:
        before, after = (visit.journal.travel(seq, corrected=corrected) for seq in (start, end))
        return Difference.between(before, after)

    return (await visit.work(compare)).document(visit.words)


async def character(visit: Visit, wanted: str) -> Json:
    if not visit.caller.is_gm:
        return (await visit.sight()).character(wanted)
    present, wanted = visit.journal.present, as_id(wanted)
    if wanted in present.state.npcs:
        return {"id": wanted, "name": present.state.npcs[wanted], "role": "npc"}
    if wanted not in present.state.characters:
        raise NotFoundError(unknown_id(present.state, wanted, "subject"))
    game = present.game
    return game.standing(present.state, wanted) | game.sheet(present.state, present.rules, wanted)


async def account(
    visit: Visit, character: str, name: str, subject: str | None, track: str | None
) -> Json:
    if not visit.caller.is_gm:
        sight = await visit.sight()
        return await visit.work(lambda: sight.explain(sight.ask(character, name, subject, track)))
    present = visit.journal.present
    question = explanations.ask(present, character, name, subject, track)
    return await visit.work(
        lambda: explanations.explain(present, question, visit.words, visit.journal)
    )


async def rules(visit: Visit) -> Json:
    return documents.rule_set((await visit.known()).rules, visit.words)
