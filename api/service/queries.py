"""Reading a campaign."""

from api.service.visit import Visit
from domain.refusals import NotFoundError
from domain.values import Json, as_id
from projections import documents
from projections.accounts import unknown_id
from replays import explanations, feeds
from replays.differences import Difference


def about(visit: Visit) -> Json:
    present, created = visit.journal.present, visit.journal.created
    return {
        "id": visit.campaign.id,
        "name": created.name,
        "game": present.game.name,
        "rules": present.rules.name,
        "auto_publish": created.auto_publish,
    }


async def state(
    visit: Visit, at: int | None = None, scene: int | None = None, *, corrected: bool = False
) -> tuple[Json, str]:
    """The state, and its ETag."""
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


def events(visit: Visit, after: int, limit: int) -> Json:
    present = visit.journal.present
    records = visit.journal.records[after + 1 : min(after + limit, present.seq) + 1]
    words = present.speaking(visit.words)
    page = [feeds.event(visit.journal, present, record, words) for record in records]
    last = records[-1].seq if records else after
    return {"events": page, "next": last, "has_more": last < present.seq}


def character(visit: Visit, wanted: str) -> Json:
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
    present = visit.journal.present
    question = explanations.ask(present, character, name, subject, track)
    return await visit.work(
        lambda: explanations.explain(present, question, visit.words, visit.journal)
    )


def rules(visit: Visit) -> Json:
    return documents.rule_set(visit.journal.present.rules, visit.words)
