"""A player's own team, and what it knows of everyone else."""

from collections.abc import Iterator

from msgspec import Struct

from api.texts import labels, records
from domain.wording import Words
from projections.engine.answers import CharacterView
from replays.queries.perspective import Perspective


class Figure(Struct, frozen=True):
    """A number, or one subject's of an account. Only one that is `explained` has arithmetic."""

    account: str
    text: str
    subject: str | None = None
    explained: bool = True
    held: int = 0
    most: int | None = None
    track: str | None = None


class Member(Struct, frozen=True):
    view: CharacterView
    numbers: list[Figure]
    lists: dict[str, list[Figure]]
    sheet: list[str]


class Dossier(Struct, frozen=True):
    """`grades` has what each opened. `tracks` is the intel behind them, as its `holder` has it."""

    view: CharacterView
    grades: list[list[str]]
    besides: list[str]
    tracks: list[tuple[str, Figure]]

    @property
    def true_name(self) -> str | None:
        name: str | None = self.view.held("true_name")
        return name

    @property
    def is_blank(self) -> bool:
        return not (self.grades or self.besides or self.tracks)


def _team(seen: Perspective) -> list[str]:
    """The player's own come first."""
    state, own = seen.replay.state, seen.viewer.characters
    team = (key for key in state.characters if key in seen.viewer.team(state.partners))
    return sorted(team, key=lambda key: key not in own)


def members(seen: Perspective) -> Iterator[Member]:
    game, rules, words = seen.replay.game, seen.replay.rules, seen.words
    accounts, standings = game.accounts_under(rules), seen.state().characters
    # What it has learnt is in the dossiers.
    elsewhere = {f for a in accounts.values() if a.learnt for f in (a.name, *a.beside)}
    columns = [field for column in game.columns_under(rules) for field in column]
    fields = [f for f in dict.fromkeys([*columns, *game.balances]) if f not in elsewhere]
    for key in _team(seen):
        view, entry = seen.character(key), standings[key]
        member = Member(view, [], {}, records.sheet(view, game, words))
        for field in fields:
            held = entry.held(field) if field in game.balances else labels.in_column(entry, field)
            is_its_own = field in accounts and accounts[field].role in (None, view.role)
            if isinstance(held, int) and (held or is_its_own):
                most = entry.held(f"max_{field}") if field in game.balances else None
                text = str(held) if most is None else f"{held}/{most}"
                member.numbers.append(Figure(field, text, None, field in accounts, held, most))
            elif isinstance(held, dict) and held:
                member.lists[field] = [
                    Figure(field, labels.value(field, {subject: inner}, words), subject)
                    for subject, inner in held.items()
                ]
        yield member


def dossiers(seen: Perspective) -> list[Dossier]:
    """The best known first, and the fallen last."""
    state, team = seen.replay.state, _team(seen)
    standings = seen.state().characters
    learnt = [a.name for a in seen.replay.game.balances.values() if a.learnt]

    def tracks(subject: str) -> list[tuple[str, Figure]]:
        by_text = {
            _tracks(held, seen.words): (key, account)
            for key in reversed(team)
            for account in learnt
            if (held := (standings[key].held(account) or {}).get(subject))
        }
        return [(key, Figure(account, text, subject)) for text, (key, account) in by_text.items()]

    others = [key for key in state.ids("subject") if key not in team]
    found = [_dossier(seen, key, tracks(key)) for key in others]
    return sorted(
        found,
        key=lambda d: (d.view.status == "fallen", not d.true_name, -len(d.grades), d.is_blank),
    )


def _tracks(held: object, words: Words) -> str:
    return words.format_field(held, "track" if isinstance(held, dict) else "")


def _dossier(seen: Perspective, key: str, tracks: list[tuple[str, Figure]]) -> Dossier:
    known, view, words = seen.replay, seen.character(key), seen.words
    if seen.viewer.revealed or key not in known.state.characters:
        return Dossier(view, [], records.sheet(view, known.game, words), tracks)
    observers = sorted(seen.viewer.characters & known.state.characters.keys())
    graded = known.game.graded_dossier(known.state, known.rules, key, observers, words)
    rest = known.game.character_type.from_json({"id": key, "name": view.name} | graded.besides)
    return Dossier(view, graded.grades, records.sheet(rest, known.game, words), tracks)
