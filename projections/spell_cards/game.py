"""Gensou Engi, as the rest of the ledger sees it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence, Set

from domain.actions import Action
from domain.bills import Bill
from domain.spell_cards import actions as act
from domain.spell_cards.decks import bill
from domain.spell_cards.rules import SpellCardRules
from domain.values import Json
from domain.wording import Caution, Words
from projections.engine import game_master
from projections.engine.answers import SceneView, Standing
from projections.engine.cast import places
from projections.engine.game import Game
from projections.engine.house import actions as house_actions
from projections.engine.ids import reject_unknown
from projections.engine.mechanics import Procedure
from projections.engine.outcome import Outcome
from projections.engine.state import Fact
from projections.engine.telling import Chapter, Telling
from projections.spell_cards import attacks, cast, decks, duels, exchanges, sessions, telling, views
from projections.spell_cards.accounts import ACCOUNTS
from projections.spell_cards.house import StoryHost
from projections.spell_cards.live import LiveDuels
from projections.spell_cards.ordering import StoryOffering
from projections.spell_cards.state import Story, StoryBook


class GensouEngi(Game[Story, SpellCardRules]):
    name = "spell_cards"
    rules_type = SpellCardRules
    character_type = views.DuelistView
    usual_rules = "gensou-engi"
    sheets = (act.AddDuelist,)
    host = StoryHost()
    offering = StoryOffering()
    live_play = LiveDuels()
    milestones = frozenset(
        {"start_duel", "activate_card", "end_session", "retire", "duel_won", "duel_drawn"}
    )
    interim = frozenset({"open_attack", "roll_check", "settle_check", "state_damage"})
    circumstances = ("name", "npc")

    def __init__(self) -> None:
        own = (each.mechanic for each in (decks, cast, sessions, duels, attacks, exchanges))
        by_hand = game_master.mechanic_for(ACCOUNTS, sessions.END_OF_SCENE, "akari")
        super().__init__([*own, house_actions.mechanic_for("akari"), by_hand], ACCOUNTS)

    def new_state(self) -> Story:
        return Story()

    def admit(self, book: StoryBook, action: Action, procedure: Procedure) -> None:
        for (named, role), pointer in places(action):
            if role == "region" or named not in book.state.characters:
                reject_unknown(book, named, role, pointer)
            elif book.state.characters[named].fallen and not procedure.names_the_fallen:
                book.refuse("fallen", "cast.known", pointer, character=named)

    def scene(self, state: Story) -> SceneView:
        return views.scene(state)

    def standing(self, state: Story, character: str) -> Standing:
        return views.standing(state.characters[character])

    def sheet(self, state: Story, rules: SpellCardRules, character: str) -> Json:
        return views.sheet(state.characters[character], rules)

    def bill(self, sheet: act.AddDuelist, rules: SpellCardRules) -> Bill:
        return bill(sheet, rules)

    def knowledge(self, state: Story, character: str) -> Iterable[Fact]:
        others = (duelist for key, duelist in state.characters.items() if key != character)
        return [
            (other.id, "card", name)
            for other in others
            for name in other.named | other.shown.keys()
        ]

    def dossier(
        self, state: Story, rules: SpellCardRules, character: str, observers: Sequence[str]
    ) -> Json:
        return views.dossier(state.characters[character])

    def before_next_scene(self, state: Story) -> Iterator[Caution]:
        return sessions.before_next(state)

    def tell(self, action: Json, notices: Mapping[str, Json], words: Words) -> Telling:
        return super().tell(action | telling.in_words(action, words), notices, words)

    def ending(self, state: Story, outcomes: Sequence[Outcome], words: Words) -> list[Chapter]:
        return telling.chapters(state, words)

    def as_known(self, state: Story, team: Set[str]) -> Story:
        """The checks of what may be declared read only the actor's own sheet and the open duel."""
        return state.copy()
