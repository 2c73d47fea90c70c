"""The Holy Grail War, as the rest of the ledger sees it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence, Set

from domain.actions import Action
from domain.bills import Bill
from domain.grail import ready_map, sheet_check
from domain.grail.actions import Rest, StartWarScene
from domain.grail.rules import GrailRules
from domain.grail.sheets import AddMaster, AddServant
from domain.values import Json
from domain.wording import Caution, Words
from projections.engine.answers import Findings, GradedDossier, RegionView, SceneView, Standing
from projections.engine.calculator import BattleSystem
from projections.engine.game import Game, Offered
from projections.engine.mechanics import Procedure, one_by_one
from projections.engine.outcome import Outcome
from projections.engine.state import Fact
from projections.engine.telling import Chapter, Telling
from projections.grail import encounters, ending, standings, telling, victory, views
from projections.grail.combat.calculator import CardBattles, DiceBattles
from projections.grail.house import WarHost, goes_first
from projections.grail.ledgers import ACCOUNTS, inventory, secrecy
from projections.grail.mechanics import (
    MAIN_ACTIONS,
    MECHANICS,
    PREPARATIONS,
    battles,
    command_spells,
    contracts,
    recasting,
    roster,
    upgrades,
)
from projections.grail.mechanics.scenes import day_of
from projections.grail.ordering import WarOffering
from projections.grail.posted import WarSheetReader
from projections.grail.state import War, WarBook, WarDraft


class GrailWar(Game[War, GrailRules]):
    name = "grail"
    rules_type = GrailRules
    character_type = standings.WarCharacter
    usual_rules = "grail-cards"
    sheets = (AddServant, AddMaster)
    sheet_reader = WarSheetReader()
    host = WarHost()
    offering = WarOffering()
    circumstances = ("role", "region", "away")
    personal = recasting.PERSONAL
    milestones = frozenset(
        {"battle", "feed", "retire", "form_contract", "dissolve_contract", "reveal_name"}
        | {"name_learnt", "phantasm_released", "sanction", "fell"}
    )
    first_columns = ("status", "partner")

    def __init__(self) -> None:
        super().__init__(MECHANICS, ACCOUNTS)

    def new_state(self) -> War:
        return War()

    def admit(self, book: WarBook, action: Action, procedure: Procedure) -> None:
        roster.admit(book, action, procedure)

    def follow_rules(self, book: WarBook) -> None:
        for character in book.state.characters.values():
            inventory.fit(book, character)

    def scene(self, state: War) -> SceneView:
        return standings.WarScene(state.scene, state.day, state.now.phase)

    def standing(self, state: War, character: str) -> Standing:
        return standings.standing(state, state.characters[character])

    def sheet(self, state: War, rules: GrailRules, character: str) -> Json:
        return standings.sheet(state, state.characters[character], rules)

    def bill(self, sheet: AddServant | AddMaster, rules: GrailRules) -> Bill:
        if isinstance(sheet, AddMaster):
            return Bill(list(sheet_check.master_faults(sheet, rules)))
        return sheet_check.bill(sheet, rules)

    def options(self, state: War, rules: GrailRules, action: Json, field: str) -> Offered | None:
        if (
            "upgrade" not in action
            or (buyer := state.characters.get(action.get("actor", ""))) is None
        ):
            return super().options(state, rules, action, field)
        if action["upgrade"] == "new_strategy":
            return None
        return Offered(*upgrades.targets_of(buyer, action["upgrade"], rules) or ((), ""))

    def battle_system(self, rules: GrailRules) -> BattleSystem:
        return DiceBattles() if rules.dice else CardBattles()

    def warnings(self, state: War, rules: GrailRules, words: Words) -> list[str]:
        if state.ended:
            return []
        won = [words.warning(caution) for caution in victory.warnings(state)]
        return won + [
            words.say(f"warning.{code}", character=key, **params)
            for key, character in state.characters.items()
            if not character.fallen
            for warnings in (secrecy.warnings, contracts.warnings, command_spells.warnings)
            for code, params in warnings(state, character, rules)
        ]

    def conditions(self, state: War, character: str) -> Mapping[str, int | str | None]:
        standing = self.standing(state, character)
        return {field: standing.held(field) for field in ("status", "partner", "sanctions")}

    def knowledge(self, state: War, character: str) -> Iterable[Fact]:
        return state.characters[character].known | {f for f in state.public if f[0] != character}

    def dossier(
        self, state: War, rules: GrailRules, character: str, observers: Sequence[str]
    ) -> Json:
        looking = [state.characters[observer] for observer in observers]
        return views.dossier(state, rules, state.characters[character], looking)

    def graded_dossier(
        self, state: War, rules: GrailRules, character: str, observers: Sequence[str], words: Words
    ) -> GradedDossier:
        looking = [state.characters[observer] for observer in observers]
        return views.graded_dossier(state, rules, state.characters[character], looking, words)

    def as_known(self, state: War, team: Set[str]) -> War:
        return views.as_known(state, team)

    def regions(self, state: War, *, secrets: bool) -> list[RegionView]:
        return views.regions(state, secrets=secrets)

    def ready_map(self, words: Words) -> list[Action]:
        return list(ready_map.regions(words))

    def calendar(self, starts: Sequence[Action]) -> list[SceneView]:
        scenes: list[SceneView] = []
        day = 0
        for number, start in enumerate(starts, 1):
            assert isinstance(start, StartWarScene)
            day = day_of(start, day)
            scenes.append(standings.WarScene(number, day, start.phase))
        return scenes

    def tell(self, action: Json, notices: Mapping[str, Json], words: Words) -> Telling:
        return telling.tell(action, notices, words)

    def ending(self, state: War, outcomes: Sequence[Outcome], words: Words) -> list[Chapter]:
        return ending.chapters(state, outcomes, words)

    def overrider(self, action: Action) -> str | None:
        return command_spells.overrider(action)

    def idle_order(self, character: str) -> Action:
        return Rest(character)

    def next_scene(self, state: War) -> Json:
        return {"phase": "night" if state.scene and state.now.phase == "day" else "day"}

    def before_next_scene(self, state: War) -> Iterator[Caution]:
        yield from victory.warnings(state)
        for servant in state.active_servants():
            if servant.retreat_ends == state.scene and servant.balances["hp"] <= 0:
                yield "retreating", {"character": servant.id, "scene": state.scene}

    def review(self, book: WarBook) -> None:
        victory.review(book)

    def resolve(self, draft: WarDraft) -> Findings:
        first = [order for order in draft.orders if goes_first(order, draft.orders, draft.rules)]
        rest = [order for order in draft.orders if not any(order is each for each in first)]
        for mechanic in dict.fromkeys((*PREPARATIONS, *MAIN_ACTIONS, *MECHANICS)):
            if mechanic is MAIN_ACTIONS[0]:
                one_by_one(draft, first)
            for procedure in mechanic.procedures:
                if orders := [order for order in rest if type(order) is procedure.kind]:
                    procedure.draft(draft, orders)
            if mechanic is MAIN_ACTIONS[-1]:
                one_by_one(draft, [order for order in draft.idle if draft.passes(order)])
            elif mechanic is battles.mechanic:
                draft.play_battles()
        return Findings(sorted(draft.state.now.away), encounters.of_scene(draft))
