"""What a player knows now, as text for a chat: its team's numbers, and its dossiers."""

from collections.abc import Iterator

from api.texts import labels, teams
from api.texts.markup import Bullet, Heading, Line, Paragraph
from api.texts.reports import Layout
from api.texts.teams import Dossier, Figure, Member
from domain.answers import Answer
from domain.wording import Words
from projections.engine.answers import CharacterView
from replays.queries.perspective import Perspective


class DossierText(Answer):
    """What the reader knows of one character. Of its own team, that is the sheet."""

    character: str
    name: str
    parts: list[str]


class KnownNumber(Answer):
    """A number that the reader may have explained, or dispute."""

    character: str
    account: str
    subject: str | None
    label: str


class Briefing(Answer):
    """A player's team, and what it knows of everyone else."""

    format: str
    team: list[str]
    dossiers: list[DossierText]
    numbers: list[KnownNumber]


def of(seen: Perspective, layout: Layout) -> Briefing:
    words, team, others = seen.words, list(teams.members(seen)), teams.dossiers(seen)
    pages = [(m.view, [*_standing(m, words), *map(Bullet, m.sheet)]) for m in team]
    pages += [(each.view, [*_dossier(each, words)]) for each in others]
    figures = [
        (member.view.id, figure)
        for member in team
        for figures in (member.numbers, *member.lists.values())
        for figure in figures
    ]
    figures += [track for each in others for track in each.tracks]
    return Briefing(
        layout.format,
        layout.parts(line for member in team for line in _standing(member, words)),
        [DossierText(view.id, view.name, layout.parts(lines)) for view, lines in pages],
        [_number(key, figure, words) for key, figure in figures if figure.explained],
    )


def _number(character: str, figure: Figure, words: Words) -> KnownNumber:
    label = f"{words.who(character)} · {labels.account_title(figure, words)}"
    return KnownNumber(character, figure.account, figure.subject, label)


def _heading(view: CharacterView, words: Words) -> Heading:
    has_fallen = view.status == "fallen"
    return Heading(view.name + f" ({words.term('status', 'fallen')})" * has_fallen, 3)


def _standing(member: Member, words: Words) -> Iterator[Line]:
    yield _heading(member.view, words)
    numbers = (f"{words.term('account', each.account)} {each.text}" for each in member.numbers)
    yield Paragraph(" · ".join(numbers))
    for account, figures in member.lists.items():
        yield Bullet(f"{words.term('account', account)}: {' · '.join(f.text for f in figures)}")


def _dossier(dossier: Dossier, words: Words) -> Iterator[Line]:
    yield _heading(dossier.view, words)
    if dossier.is_blank:
        yield Paragraph(words.say("report.nothing_known"))
    if dossier.true_name:
        yield Paragraph(words.say("console.player.true_name", name=dossier.true_name))
    for _, figure in dossier.tracks:
        yield Paragraph(f"{words.term('account', figure.account)}: {figure.text}")
    for grade, lines in enumerate(dossier.grades, 1):
        yield Paragraph(words.say("console.player.grade", grade=grade))
        yield from map(Bullet, lines or [words.say("console.player.nothing_at_grade")])
    if dossier.besides and dossier.grades:
        yield Paragraph(words.say("console.player.besides"))
    yield from map(Bullet, dossier.besides)
