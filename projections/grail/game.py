"""The Holy Grail War, as the rest of the ledger sees it."""

from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from random import Random

from domain.actions import Action
from domain.bills import Bill
from domain.grail import sheet_check
from domain.grail.actions import DailyLife
from domain.grail.examples import EXAMPLES
from domain.grail.rules import GrailRules
from domain.grail.sheets import AddMaster, AddServant
from domain.refusals import NotFoundError
from domain.values import Json
from domain.wording import Words, keyword
from projections.accounts import unknown_choice, unknown_id
from projections.arena import Arena
from projections.game import Game, Rehearsal
from projections.grail import adjustments, daily_life, intel, orders, roster, standings, views
from projections.grail.arena import CardArena, DiceArena
from projections.grail.plays import PLAYS
from projections.grail.state import War, WarBook
from projections.state import Account, Fact


class GrailWar(Game[War, GrailRules]):
    name = "grail"
    rules_type = GrailRules
    plays = PLAYS
    usual_rules = "grail-cards"
    sheets = (AddServant, AddMaster)
    accounts = adjustments.ACCOUNTS
    examples = EXAMPLES
    learnt = ("intel",)
    circumstances = ("role", "region", "away")
    personal = ("secret", "mission")
    declarable = orders.DECLARABLE
    charted = ("secrecy", "experience", "merit")
    columns = (
        ("status", "partner", "hp", "mana"),
        ("secrecy", "sanctions", "experience", "merit", "funds"),
        ("command_spells", "items", "trust"),
        ("intel", "known_names"),
    )

    def new_state(self) -> War:
        return War()

    def admit(self, book: WarBook, action: Action) -> None:
        roster.admit(book, action)

    def draw(self, action: Action, rules: GrailRules, random: Callable[[], Random]) -> Action:
        return daily_life.draw(action, rules, random) if isinstance(action, DailyLife) else action

    def scene(self, state: War) -> Json:
        return {"number": state.scene, "day": state.day, "phase": state.now.phase}

    def standing(self, state: War, character: str) -> Json:
        return standings.standing(state, state.characters[character])

    def sheet(self, state: War, rules: GrailRules, character: str) -> Json:
        return standings.sheet(state, state.characters[character], rules)

    def subject(self, state: War, rules: GrailRules, account: str, written: str) -> str:
        if account == "items":
            if (item := keyword(written, "item") or written) not in rules.items:
                raise NotFoundError(unknown_choice("subject", item, list(rules.items)))
            return item
        if written not in state.ids("subject"):
            raise NotFoundError(unknown_id(state, written, "subject", "/subject"))
        return written

    def bill(self, sheet: AddServant | AddMaster, rules: GrailRules) -> Bill:
        if isinstance(sheet, AddMaster):
            return Bill(list(sheet_check.master_faults(sheet, rules)))
        return sheet_check.bill(sheet, rules)

    def arena(self, rules: GrailRules) -> Arena:
        return DiceArena() if rules.dice else CardArena()

    def warnings(self, state: War, rules: GrailRules, words: Words) -> list[str]:
        return [
            words.say(f"warning.{code}", character=key, **params)
            for key, character in state.characters.items()
            for code, params in standings.warnings(state, character, rules)
        ]

    def tracks(self, rules: GrailRules) -> tuple[str, ...]:
        return (*intel.main_tracks(rules), "workshop")

    def resting_value(self, rules: GrailRules, account: Account) -> tuple[int, str] | None:
        return (rules.trust.start, "trust.start") if account[0] == "trust" else None

    def conditions(self, state: War, character: str) -> Mapping[str, object]:
        standing = self.standing(state, character)
        return {field: standing[field] for field in ("status", "partner", "sanctions")}

    def knowledge(self, state: War, character: str) -> Iterable[Fact]:
        return state.characters[character].known | {f for f in state.public if f[0] != character}

    def witnessed(self, action: Action, team: Set[str]) -> Json | None:
        return views.witnessed(action, team)

    def dossier(
        self, state: War, rules: GrailRules, character: str, observers: Sequence[str]
    ) -> Json:
        looking = [state.characters[observer] for observer in observers]
        return views.dossier(state, rules, state.characters[character], looking)

    def as_known(self, state: War, team: Set[str]) -> War:
        return views.as_known(state, team)

    def setting(self, state: War, *, secrets: bool) -> Json:
        return views.setting(state, secrets=secrets)

    def actors(self, action: Action) -> tuple[str, ...]:
        return orders.actors(action)

    def overrider(self, action: Action) -> str | None:
        return orders.overrider(action)

    def resolve(
        self, stage: Rehearsal[War], rules: GrailRules, declared: Sequence[Action], words: Words
    ) -> Json:
        return orders.resolve(stage, rules, declared, words)
