"""What scenes, accounts and values are called, for every door that shows them to people."""

from collections.abc import Sequence
from typing import Any, Protocol

from msgspec.structs import asdict

from domain.values import Json
from domain.wording import Words
from projections.engine.answers import CharacterView, SceneView, Standing
from projections.engine.house.holdings import MARKS
from projections.engine.telling import GROWN
from projections.games import GAMES
from replays.corrections.answers import BalanceChange, Disclosure, Firing
from replays.queries.answers import ExplainedPosting, WhyNot

_SHIPPED_COLUMNS = {MARKS, *(f for game in GAMES.values() for f in game.column_fields)}


def headings(words: Words, *keys: str) -> list[str]:
    return [words.say(f"heading.{key}") for key in keys]


class AboutAccount(Protocol):
    @property
    def account(self) -> str | None: ...

    @property
    def subject(self) -> str | None: ...

    @property
    def track(self) -> str | None: ...


def scene_title(scene: SceneView | None, words: Words) -> str:
    if scene is None:
        return words.say("phrase.before_first_scene")
    title = words.say("phrase.scene", number=scene.number)
    if scene.held("day"):
        return f"{title} · {words.say('phrase.day', **scene.as_json())}"
    return title


def subject_name(account: str, subject: str, words: Words) -> str:
    if account == MARKS:
        return words.term("mark", subject)
    # Both games may have an account of that name, each with terms of its own.
    kept_per = [game.accounts[account].per for game in GAMES.values() if account in game.accounts]
    if "subject" in kept_per:
        return words.who(subject)
    known = (per for per in kept_per if per and words.has(f"term.{per}.{subject}"))
    return words.term(next(known, ""), subject)


def account_title(about: AboutAccount, words: Words) -> str:
    named = [words.term("account", account := about.account or "")]
    if about.subject:
        named.append(subject_name(account, about.subject, words))
    if about.track:
        named.append(words.term("track", about.track))
    return " · ".join(named)


def action_title(action: Json, words: Words) -> str:
    """A house activity goes by its own name."""
    if action["type"] == "perform" and "activity" in action:
        return words.term("house_activity", action["activity"])
    return words.term("action", action["type"])


def order_title(order: Json, words: Words) -> str:
    """Its kind, and what tells it from another order of that kind. No type has checked it."""
    order = {field: str(value) for field, value in order.items()}
    title = action_title(order, words)
    vocabularies = {"kind": "spell", "item": "item", "upgrade": "upgrade", "region": "region"}
    if order["type"] != "perform":
        vocabularies = {"activity": "activity", **vocabularies}
    parts = [words.who(order[field]) for field in ("subject", "to") if field in order]
    if target := order.get("target"):
        parts += [
            words.who(target) if order["type"] == "perform" else words.any_term(target, *GROWN)
        ]
    parts += [words.term(kind, order[f]) for f, kind in vocabularies.items() if f in order]
    return words.say("report.order", title=title, parts=parts) if parts else title


def cause(entry: ExplainedPosting | WhyNot, words: Words, *, keys: bool = True) -> str:
    """The action behind a posting, as far as its reader may know it."""
    parts = [f"#{entry.seq}"] if entry.seq is not None else []
    parts.append(words.say("phrase.scene", number=entry.scene) if entry.scene else "")
    if action := entry.action:
        parts.append(action_title(action, words))
        parts.append(f"({action['ref']})" if keys and "ref" in action else "")
    return " ".join(filter(None, parts)) or words.say("phrase.before_first_scene")


def posting_title(posting: ExplainedPosting, words: Words, *, keys: bool = True) -> str:
    return f"{cause(posting, words, keys=keys)}: {posting_change(posting, words)}"


def posting_change(posting: ExplainedPosting, words: Words) -> str:
    if posting.account == MARKS:
        return f"{account_title(posting, words)}: {posting.steps[-1].text}"
    return f"{account_title(posting, words)} {posting.amount:+} → {posting.balance}"


def step_rows(posting: ExplainedPosting, words: Words, *, keys: bool = True) -> list[list[str]]:
    return [
        [step.text, words.term("basis", step.basis), step.sentence + f" [{step.rule}]" * keys]
        for step in posting.steps
    ]


def change_rows(changes: Sequence[BalanceChange], words: Words) -> list[list[str]]:
    return [
        [
            words.who(change.character),
            account_title(change, words),
            *(_side(change, held, words) for held in (change.before, change.after)),
            str(change.first_seq or ""),
        ]
        for change in changes
    ]


def _side(change: BalanceChange, held: object, words: Words) -> str:
    if change.account == MARKS and held == "":
        return words.say("phrase.yes")
    return value(change.account, held, words) or "-"


def firing_rows(firings: Sequence[Firing], words: Words) -> list[list[str]]:
    return [
        [
            firing.rule,
            str(place.seq),
            str(place.scene),
            words.term("action", place.type),
            words.format_field(place.characters, "who"),
        ]
        for firing in firings
        for place in firing.places
    ]


def disclosure(entry: Disclosure, words: Words) -> str:
    return words.say(f"difference.{entry.change}", **asdict(entry))


def in_column(entry: Standing | CharacterView, field: str) -> Any:
    """A house account may have the name of any field of a sheet."""
    if field in (accounts := entry.held("accounts") or {}):
        return accounts[field]
    return entry.held(field) if field in _SHIPPED_COLUMNS else None


def cell(entry: Standing | CharacterView, field: str, words: Words) -> str:
    """One field of a character's standing, in a few words."""
    if field in _SHIPPED_COLUMNS and (maximum := entry.held(f"max_{field}")) is not None:
        return f"{entry.held(field)}/{maximum}"
    return value(field, in_column(entry, field), words)


def value(field: str, held: object, words: Words) -> str:
    if isinstance(held, dict):
        return "\n".join(
            _by_subject(field, subject, inner, words) for subject, inner in held.items()
        )
    if isinstance(held, list):
        return "\n".join(map(words.who, held))
    if isinstance(held, str):
        return words.term(field, held) if field in ("status", "region") else words.who(held)
    return "" if held is None else str(held)


def _by_subject(account: str, subject: str, held: int | str | Json, words: Words) -> str:
    name = subject_name(account, subject, words)
    if isinstance(held, str):
        return f"{name} ({words.where(held)})" if held else name
    if isinstance(held, int):
        return f"{name} {held}"
    return f"{name}: {words.format_field(held, 'track')}"
