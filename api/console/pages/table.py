"""The GM's table: standings, who knows whom, the map and charts."""

from collections import defaultdict
from collections.abc import Collection

from litestar.response.base import ASGIResponse

from api.console import drawings, region_map
from api.console.moments import past_of
from api.console.page import CAMPAIGN, Page, page
from api.service.queries import NOW, Moment
from api.texts import labels
from domain.values import Json, Seq
from projections.engine.answers import Standing
from projections.views import documents
from replays.journal.journal import Journal
from replays.journal.replay import Replay


class Slid(Moment, frozen=True):
    """`last` is where the slider ended. That is the present, however many scenes have followed."""

    last: Seq | None = None


@page(CAMPAIGN + "/table")
async def table(page: Page) -> ASGIResponse:
    access, present = await page.enter_as_gm()
    slid = page.query(Slid)
    when = NOW if slid.last is not None and slid.scene == slid.last else slid

    def draw() -> Json:
        words = page.words
        replay = access.journal.travel(when.at, when.scene, corrected=when.corrected)
        replay = replay.named_as(present)
        game, rules = replay.game, replay.rules
        # The past may have had someone or somewhere that has been voided since.
        words.names, words.terms = (
            replay.state.names() | dict(words.names),
            {**replay.terms(), **words.terms},
        )
        state = replay.view(words)
        return {
            "state": state,
            "rules": rules,
            "warnings": game.warnings(replay.state, rules, page.words),
            "accounts": game.accounts_under(rules),
            "charts": drawings.charts(replay),
            "timelines": drawings.timelines(replay),
            **_columns(replay, state.characters.values()),
            **_map(access.journal, replay),
        }

    drawn = await access.work(draw)
    past = past_of(when, present, is_gm=True)
    return page.render("table.html", last=present.state.scene, past=past, slid=slid, **drawn)


def _columns(replay: Replay, standings: Collection[Standing]) -> Json:
    """Each number has a column, and what is learnt has a grid. The rest is listed."""
    learnt = [account for account in replay.game.balances.values() if account.learnt]
    elsewhere = {"status", *(f for account in learnt for f in (account.name, *account.beside))}
    groups = replay.game.columns_under(replay.rules)
    fields = [field for group in groups for field in group if field not in elsewhere]
    numbers = [
        field
        for field in fields
        if any(isinstance(labels.in_column(entry, field), int) for entry in standings)
    ]
    listed = [
        field
        for field in fields
        if field not in numbers and any(labels.in_column(entry, field) for entry in standings)
    ]
    return {"learnt": learnt, "numbers": numbers, "listed": listed}


def _map(journal: Journal, replay: Replay) -> Json:
    """A scene starts with nobody anywhere, so until then it shows how the last one ended."""
    if not (regions := replay.game.regions(replay.state, secrets=True)):
        return {}
    there, seen_in = _whereabouts(replay), None
    if not there and replay.state.scene > 1:
        seen_in = replay.state.scene - 1
        there = _whereabouts(journal.at_scene(seen_in, corrected=True, known=replay))
    return {
        "map": region_map.laid_out(regions),
        "regions": regions,
        "there": there,
        "seen_in": seen_in if there else None,
    }


def _whereabouts(replay: Replay) -> dict[str, list[str]]:
    there = defaultdict(list)
    for key, entry in documents.standings(replay.state, replay.rules).items():
        if entry.held("region") and not entry.held("away"):
            there[entry.held("region")].append(key)
    return dict(there)
