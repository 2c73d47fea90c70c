"""Gensou Engi, as the rest of the ledger sees it: for each action its checks, then its effects."""

from collections.abc import Callable, Iterable, Sequence, Set
from random import Random

from domain.actions import Action, Adjust, Disclose, EndCampaign, Publish
from domain.bills import Bill
from domain.spell_cards import actions as act
from domain.spell_cards.decks import bill
from domain.spell_cards.examples import EXAMPLES
from domain.spell_cards.rules import SpellCardRules
from domain.values import Json
from projections import accounts
from projections.cast import mentions, place
from projections.game import Game, Play, end_campaign
from projections.spell_cards import attacks, decks, dice, duels, sessions, views
from projections.spell_cards.state import Story, StoryBook
from projections.state import Fact

ACCOUNTS: dict[str, tuple[str, ...]] = dict.fromkeys(views.ACCOUNTS, ())


def _check_adjust(book: StoryBook, action: Adjust) -> None:
    book.refusals += accounts.account_faults(
        ACCOUNTS, (), action.account, action.subject, action.track
    )


def _adjust(book: StoryBook, action: Adjust) -> None:
    duelist = book.state.characters[action.character]
    cap = (duelist.max_hp, "duelists.hp") if action.account == "hp" else None
    bound = cap if action.amount > 0 else (0, "campaign.no_debt")
    book.post(duelist, action.account, "campaign.adjust", action.amount, bound)


_CHANGE_CARD = Play(checks=(decks.check_card,), effects=(decks.set_card,))
_IN_SESSION = (sessions.check_running, sessions.check_no_duel)

PLAYS: dict[type[Action], Play] = {
    act.AddDuelist: Play(checks=(decks.check_duelist,), effects=(decks.add_duelist,)),
    act.AddCard: _CHANGE_CARD,
    act.StrengthenCard: _CHANGE_CARD,
    act.RebuildCard: _CHANGE_CARD,
    act.RaiseStat: Play(checks=(decks.check_stat,), effects=(decks.raise_stat,)),
    act.StartSession: Play(
        checks=(sessions.check_no_duel,), effects=(sessions.close, sessions.start)
    ),
    act.EndSession: Play(checks=_IN_SESSION, effects=(sessions.award, sessions.close)),
    act.StartDuel: Play(checks=(*_IN_SESSION, duels.check_start), effects=(duels.start,)),
    act.DeclareCards: Play(checks=(duels.check_declare,), effects=(duels.declare,)),
    act.RollOrder: Play(checks=(duels.check_order,), effects=(duels.roll_order,)),
    act.TakeTurn: Play(checks=(duels.check_turn,), effects=(duels.take_turn,)),
    act.ActivateCard: Play(checks=(duels.check_activate,), effects=(duels.activate,)),
    act.Attack: Play(checks=(attacks.check,), effects=(attacks.attack,)),
    act.EndDuel: Play(checks=(duels.check_end,), effects=(duels.end,)),
    Adjust: Play(checks=(_check_adjust,), effects=(_adjust,)),
    Disclose: Play(),
    Publish: Play(),
    EndCampaign: Play(effects=(sessions.close, end_campaign)),
}


class GensouEngi(Game[Story, SpellCardRules]):
    name = "spell_cards"
    rules_type = SpellCardRules
    plays = PLAYS
    usual_rules = "gensou-engi"
    sheets = (act.AddDuelist,)
    accounts = ACCOUNTS
    examples = EXAMPLES
    circumstances = ("name", "npc")
    charted = ("sp", "experience")
    columns = (views.ACCOUNTS,)
    declarable = dict.fromkeys(
        (act.RaiseStat, act.AddCard, act.StrengthenCard, act.DeclareCards, act.ActivateCard), ()
    )

    def new_state(self) -> Story:
        return Story()

    def admit(self, book: StoryBook, action: Action) -> None:
        for named, role, path in mentions(action):
            if named not in book.state.characters:
                accounts.reject_unknown(book, named, role, place(path))

    def draw(self, action: Action, rules: SpellCardRules, random: Callable[[], Random]) -> Action:
        return dice.draw(action, rules, random)

    def scene(self, state: Story) -> Json:
        return views.scene(state)

    def standing(self, state: Story, character: str) -> Json:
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

    def witnessed(self, action: Action, team: Set[str]) -> Json | None:
        return views.witnessed(action, team)

    def dossier(
        self, state: Story, rules: SpellCardRules, character: str, observers: Sequence[str]
    ) -> Json:
        return views.dossier(state.characters[character])

    def as_known(self, state: Story, team: Set[str]) -> Story:
        """The checks of what may be declared read only the actor's own sheet and the open duel."""
        return state.copy()
