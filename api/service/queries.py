"""Reading a campaign."""

import msgspec

from api.service.visit import Visit
from domain.refusals import NotFoundError
from domain.values import Json, as_id
from projections import documents
from projections.accounts import unknown_id
from replays import explanations


def about(visit: Visit) -> Json:
    present, created = visit.journal.present, visit.journal.created
    return {
        "id": visit.campaign.id,
        "name": created.name,
        "game": present.game.name,
        "rules": present.rules.name,
        "auto_publish": created.auto_publish,
    }


def state(visit: Visit) -> tuple[Json, str]:
    """The state, and its ETag."""
    present = visit.journal.present
    return present.document(visit.words), str(present.seq)


def events(visit: Visit, after: int, limit: int) -> Json:
    present = visit.journal.present
    words = present.speaking(visit.words)
    page = []
    for record in visit.journal.records[after + 1 : min(after + limit, present.seq) + 1]:
        outcome = present.outcome(record.seq)
        page.append(
            {
                "seq": record.seq,
                "hash": record.hash,
                "recorded_at": record.recorded_at,
                "by": record.by,
                "action": msgspec.to_builtins(record.action),
                **(
                    documents.effects(outcome, words)
                    if outcome
                    else {"postings": [], "notices": []}
                ),
            }
        )
    last = page[-1]["seq"] if page else after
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
    return await visit.work(lambda: explanations.explain(present, question, visit.words))


def rules(visit: Visit) -> Json:
    return documents.rule_set(visit.journal.present.rules, visit.words)
