"""How a reader's team stands, to end a message with."""

from collections.abc import Container, Iterator

from api.texts import labels
from api.texts.markup import Bullet, Heading, Line
from domain.wording import Words
from projections.engine.answers import Standing
from projections.views import documents, viewers
from projections.views.viewers import Viewer
from replays.journal.replay import Replay

_SAID_ELSEWHERE = ("status", "partner")


def of_team(then: Replay, viewer: Viewer, words: Words) -> Iterator[Line]:
    state, game, team = then.state, then.game, viewer.team(then.state.partners)
    fields = [field for column in game.columns_under(then.rules) for field in column]
    learnt = [f for a in game.accounts.values() if a.learnt for f in (a.name, *a.beside)]
    own = [field for field in fields if field not in (*learnt, *_SAID_ELSEWHERE)]
    members, knowledge = [key for key in state.characters if key in team], list[str]()
    if members:
        yield Heading(words.say("report.standing"), 2)
    for n, key in enumerate(members):
        if state.characters[key].fallen:
            yield Bullet(words.say("report.has_fallen", character=key))
            continue
        standing = documents.standing(state, then.rules, key)
        cells = (_cell(then, standing, field, members[:n], words) for field in own)
        yield Bullet(words.say("report.stands", character=key, held=_row(cells, words)))
        knowledge += (_known(then, viewer, standing, field, words) for field in learnt)
    yield from map(Bullet, filter(None, dict.fromkeys(knowledge)))


def _row(cells: Iterator[str] | list[str], words: Words) -> str:
    return words.say("phrase.and_so").join(filter(None, cells))


def _cell(then: Replay, standing: Standing, field: str, told: Container[str], words: Words) -> str:
    """Of what it has none, only the charted accounts are named. A pair's number is `told` once."""
    held, account = labels.in_column(standing, field), then.game.accounts.get(field)
    if isinstance(held, int):
        cell = labels.cell(standing, field, words)
        is_shown = cell != "0" or (account and account.charted)
        return f"{words.term('account', field)} {cell}" if is_shown else ""
    if isinstance(held, dict) and account and account.per == "subject":
        held = {subject: number for subject, number in held.items() if subject not in told}
    listed = labels.value(field, held, words).splitlines()
    return words.say("report.list", account=field, held=listed) if listed else ""


def _known(then: Replay, viewer: Viewer, standing: Standing, field: str, words: Words) -> str:
    """What it has found out about other teams: points by track, or the names themselves."""
    held, team = standing.held(field) or (), viewer.team(then.state.partners)
    found = []
    for subject in (subject for subject in held if subject not in team):
        if isinstance(held, dict):
            what = words.format_field(held[subject], "track")
        else:
            what = viewers.character(then.state, then.rules, viewer, subject).held("true_name")
        found.append(words.say("report.about", subject=subject, held=what) if what else "")
    told = _row(found, words)
    return words.say("report.known", account=field, held=told) if told else ""
