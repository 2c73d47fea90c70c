"""Sessions, and the awards at their end."""

from collections.abc import Iterator

from domain.spell_cards.actions import EndSession, StartSession
from domain.tally import Tally
from domain.wording import Caution
from projections.engine.mechanics import at_moment, by_all
from projections.spell_cards import tokens
from projections.spell_cards.state import Story, StoryBook, StoryMechanic


def check_running(book: StoryBook, _: object) -> None:
    if not book.state.in_session:
        book.reject("no_session", "session.running", "")


def check_no_duel(book: StoryBook, _: object) -> None:
    if book.state.seats:
        book.reject("duel_running", "duel.conduct", "")


def _close(book: StoryBook, _: object) -> None:
    tokens.discard(book)
    book.state.in_session, book.state.npc_tokens_spent = False, 0


END_OF_SCENE = at_moment("scene_end", _close)


def before_next(story: Story) -> Iterator[Caution]:
    if story.in_session:
        yield "session_not_ended", {"scene": story.scene}


def _warn_of_awards(book: StoryBook, _: object) -> None:
    for code, params in before_next(book.state):
        book.warn(code, "session.running", "", **params)


def _start(book: StoryBook, _: object) -> None:
    book.state.scene += 1
    book.state.in_session, book.state.acted = True, frozenset()


def _deal_tokens(book: StoryBook, _: object) -> None:
    for duelist in book.state.characters.values():
        book.post(duelist, "tokens", "tokens.start", book.rules.tokens.start)


def _award(book: StoryBook, action: EndSession) -> None:
    story, rules, share = book.state, book.rules.session, "session.npc_token_divisor"
    terms, rule = (
        (rules.success, "session.success") if action.success else (rules.failure, "session.failure")
    )
    players = [
        key for key, duelist in story.characters.items() if not (duelist.npc or duelist.fallen)
    ]
    for key in dict.fromkeys(action.participants or players):
        sp = Tally(share, story.npc_tokens_spent).over(share, rules.npc_token_divisor)
        book.post(story.characters[key], "sp", rule, sp.plus(rule, terms.sp))
        book.post(story.characters[key], "stat_points", rule, terms.stat_points)


mechanic = StoryMechanic()

mechanic.declare(
    StartSession,
    checks=[check_no_duel],
    effects=[_warn_of_awards, END_OF_SCENE, _start, at_moment("scene_start", _deal_tokens)],
    seen=by_all("phase", "deadline"),
    example={},
)
mechanic.declare(
    EndSession,
    checks=[check_running, check_no_duel],
    effects=[_award, END_OF_SCENE],
    seen=by_all("success", "participants"),
    example={"success": True},
)
