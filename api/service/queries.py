"""Reading a campaign."""

from functools import partial
from hashlib import sha256

import msgspec

from api.service.access import Access, GmAccess
from api.service.errors import ForbiddenError
from domain.answers import Answer
from domain.refusals import MalformedError, NotFoundError
from domain.values import Seq, Value, Word, as_id
from projections.engine.answers import CharacterView, RegionView
from projections.engine.ids import unknown_id
from projections.views import documents
from projections.views.answers import StateView
from replays.corrections.answers import DifferenceView
from replays.corrections.differences import Difference
from replays.journal.replay import Replay
from replays.queries import explanations
from replays.queries.answers import Explanation
from replays.queries.perspective import Perspective
from replays.queries.rules import RulesView, described, standing_changes


class About(Answer):
    """A campaign's name and setting."""

    id: str
    name: str
    game: str
    rules: str
    auto_publish: bool
    npcs: dict[str, str]
    regions: list[RegionView] | None = None
    shelved: bool | None = None


async def about(access: Access) -> About:
    await access.ledger.refresh()
    known, created = await access.known(), access.journal.created
    secrets = access.caller.is_gm or known.state.revealed
    return About(
        id=access.campaign.id,
        name=access.name,
        game=known.game.name,
        rules=known.rules.name,
        auto_publish=created.auto_publish,
        npcs=dict(known.state.npcs),
        regions=known.game.regions(known.state, secrets=secrets),
        shelved=access.is_shelved or None,
    )


class Moment(Value, frozen=True):
    """Now, after the seq `at`, or at the end of a `scene`; perhaps as later `corrected`."""

    at: Seq | None = None
    scene: Seq | None = None
    corrected: bool = False


class Narrowing(Moment, frozen=True):
    subject: Word | None = None
    track: Word | None = None


NOW = Moment()


async def _then(access: Access, when: Moment) -> Replay | Perspective:
    """A GM's replay of that moment, or anyone else's perspective of it."""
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
    then = await access.work(
        partial(access.journal.travel, when.at, when.scene, corrected=when.corrected)
    )
    return then.named_as(access.journal.present)


async def state(access: Access, when: Moment = NOW) -> tuple[StateView, str]:
    """The state, and its ETag."""
    if isinstance(then := await _then(access, when), Replay):
        return then.view(access.words), str(then.seq)
    seen = await access.glance(then.state)
    return seen, "v" + sha256(msgspec.json.encode(seen)).hexdigest()[:31]


async def difference(
    access: GmAccess, start: int, end: int | None, *, corrected: bool
) -> DifferenceView:

    def compare() -> Difference:
        before, after = (access.journal.travel(seq, corrected=corrected) for seq in (start, end))
        return Difference.between(before, after)

    return (await access.work(compare)).view(access.words)


async def character(access: Access, wanted: str, when: Moment = NOW) -> CharacterView:
    if isinstance(present := await _then(access, when), Perspective):
        return present.character(wanted)
    wanted = as_id(wanted)
    if wanted in present.state.npcs:
        return documents.npc(present.state, wanted)
    if wanted not in present.state.characters:
        raise NotFoundError(unknown_id(present.state, wanted, "subject"))
    return documents.character(present.state, present.rules, wanted)


async def account(
    access: Access,
    character: str,
    name: str,
    subject: str | None,
    track: str | None,
    when: Moment = NOW,
) -> Explanation:
    if isinstance(then := await _then(access, when), Perspective):
        return await access.work(partial(then.explain, then.ask(character, name, subject, track)))
    question = explanations.ask(then, character, name, subject, track)
    return await access.work(
        partial(explanations.of_account, then, question, access.words, access.journal)
    )


async def rules(access: Access) -> RulesView:
    known = await access.known()
    changes = partial(standing_changes, access.journal, known.seq, signed=access.caller.is_gm)
    return described(
        known.rules, await access.work(changes) if known.marks.latest else [], access.words
    )
