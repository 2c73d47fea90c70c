"""What a viewer who is no GM may see. Every door gets its answers from here.

Everything is built up from an allow-list, so a field that is added elsewhere stays hidden.
"""

from collections.abc import Mapping
from typing import Any

from msgspec import Struct, to_builtins
from msgspec.structs import replace

from domain.corrections import Correction
from domain.rules.rule_set import RuleSet
from domain.values import Json
from domain.wording import Words
from projections.engine.answers import CharacterView, Standing
from projections.engine.book import Notice, Posting, VeiledPosting
from projections.engine.mechanics import Onlooker
from projections.engine.outcome import Outcome
from projections.engine.state import State
from projections.games import game_of
from projections.views import documents
from projections.views.answers import EventView, NoticeView

_GM_ONLY = ("ref", "note", "waive", "reason", "declaration", "evidence")  # even after the reveal


class Viewer(Struct, frozen=True):
    """The player of some characters. With none, it is the public."""

    characters: frozenset[str] = frozenset()
    revealed: bool = False  # the campaign has ended with `reveal`

    def team(self, partners: Mapping[str, str]) -> frozenset[str]:
        """Its characters, and their partners at that time."""
        return self.characters.union(partners[c] for c in self.characters if c in partners)

    def sees_books_of(self, character: str, partners: Mapping[str, str]) -> bool:
        return (
            self.revealed
            or character in self.characters
            or partners.get(character) in self.characters
        )


def standings(state: State[Any], rules: RuleSet, viewer: Viewer) -> dict[str, Standing]:
    return {
        key: documents.standing(state, rules, key)
        if viewer.sees_books_of(key, state.partners)
        else Standing(name=holder.name, status=holder.status)
        for key, holder in state.characters.items()
    }


def character(state: State[Any], rules: RuleSet, viewer: Viewer, wanted: str) -> CharacterView:
    game, holder = game_of(rules), state.characters[wanted]
    if viewer.sees_books_of(wanted, state.partners):
        is_own = viewer.revealed or wanted in viewer.characters
        return documents.character(state, rules, wanted, () if is_own else game.personal)
    observers = sorted(viewer.characters & state.characters.keys())
    known = {"id": wanted, "name": holder.name, "status": holder.status}
    return game.character_type.from_json(known | game.dossier(state, rules, wanted, observers))


def action(outcome: Outcome, viewer: Viewer) -> Json | None:
    """As much of an action as the viewer witnessed."""
    done, team = outcome.action, viewer.team(outcome.partners)
    if outcome.skipped or isinstance(done, Correction):
        return None
    if viewer.revealed:
        return {key: value for key, value in to_builtins(done).items() if key not in _GM_ONLY}
    procedure = game_of(outcome.rules).procedures[type(done)]
    return procedure.seen(done, Onlooker(viewer.characters, team))


def hears(notice: Notice, outcome: Outcome, viewer: Viewer) -> bool:
    if notice.audience == "team":
        return viewer.sees_books_of(notice.character, outcome.partners)
    return notice.audience == "public"


def notice(heard: Notice, outcome: Outcome, viewer: Viewer, words: Words) -> NoticeView:
    view = documents.notice(heard, words, NoticeView)
    if viewer.sees_books_of(heard.character, outcome.partners):
        return view
    return replace(view, rule=None)  # which would tell how someone fell


def _heard(outcome: Outcome, viewer: Viewer) -> list[Notice]:
    """A house rule tells only what it says: not whom that is about, nor how often it ran."""
    heard: list[Notice] = []
    said = set[str]()
    for each in (each for each in outcome.notices if hears(each, outcome, viewer)):
        if each.code == "told" and each.params:
            if (text := str(each.params["text"])) in said:
                continue
            said.add(text)
            is_named = viewer.revealed or each.character in each.params["names"]
            if each.audience == "public" and not is_named:
                each = replace(each, character="", rule="")
        heard.append(each)
    return heard


def posting(made: Posting, viewer: Viewer) -> Posting | None:
    """As a viewer who sees its account is told of it, if at all."""
    if viewer.revealed or not isinstance(made, VeiledPosting):
        return made
    return made.as_told()


def perceived(outcome: Outcome, viewer: Viewer) -> tuple[list[Posting], list[Notice]]:
    """The postings that the viewer sees of an action, and the notices that it hears."""
    postings = [
        told
        for made in outcome.postings
        if viewer.sees_books_of(made.character, outcome.partners)
        and (told := posting(made, viewer))
    ]
    return postings, _heard(outcome, viewer) if outcome.notices else []


def event(outcome: Outcome, viewer: Viewer, words: Words) -> EventView | None:
    """What the viewer learns from one action, if anything."""
    if outcome.skipped:
        return None
    postings, notices = perceived(outcome, viewer)
    seen, note = action(outcome, viewer), outcome.action.public_note
    if not (seen or note or postings or notices):
        return None
    return EventView(
        scene=outcome.scene,
        action=seen,
        public_note=note,
        postings=[documents.posting(each, outcome.rules) for each in postings],
        notices=[notice(heard, outcome, viewer, words) for heard in notices],
    )
