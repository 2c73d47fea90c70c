"""Days and nights: what happens as one scene ends, and as the next begins."""

from domain.grail.actions import StartWarScene
from domain.tally import Tally
from projections.engine.mechanics import at_moment, by_all
from projections.grail.ledgers import golden_rule, vitals
from projections.grail.mechanics import command_spells, contracts
from projections.grail.state import Scene, WarBook, WarMechanic


def _settle_surplus(book: WarBook, _: object) -> None:
    """As a scene ends, a reactor's spare mana turns into HP and a guard's spare HP goes."""
    for servant in book.state.active_servants():
        if (surplus := servant.balances["mana"] - servant.maximum("mana")) > 0:
            book.post(servant, "mana", "scenes.reactor_surplus", -surplus, vitals.NO_MANA)
            vitals.heal(book, servant, "hp", "scenes.reactor_surplus", surplus)
        if (surplus := servant.balances["hp"] - servant.maximum("hp")) > 0:
            book.post(servant, "hp", "command_spells.guard_ends", -surplus)


def day_of(start: StartWarScene, before: int) -> int:
    """The first scene is on day 1, and each later day scene starts the next."""
    return before + (start.phase == "day" or not before)


def _begin(book: WarBook, action: StartWarScene) -> None:
    war = book.state
    war.day = day_of(action, war.day)
    war.scene += 1
    war.last_at, war.now = war.now.at, Scene(phase=action.phase)


def _run_reactors(book: WarBook, _: object) -> None:
    for servant in book.state.active_servants():
        if rank := servant.skill("mana_reactor", book.rules):
            gain = Tally("scenes.reactor_mana", book.rules.scenes.reactor_mana)
            book.post(
                servant, "mana", "scenes.reactor_mana", gain.times("scenes.reactor_mana", rank)
            )


END_OF_SCENE = at_moment(
    "scene_end", contracts.pay_upkeep, _settle_surplus, command_spells.end_retreats
)

mechanic = WarMechanic()

mechanic.declare(
    StartWarScene,
    effects=[END_OF_SCENE, _begin, at_moment("scene_start", _run_reactors, golden_rule.pay_day)],
    seen=by_all("phase", "deadline"),
    outside_scenes=True,
    example={"phase": "night"},
)
