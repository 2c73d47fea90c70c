"""One module to a mechanic. Each declares its actions: checks, effects, who sees what, and more."""

from projections.engine import game_master
from projections.grail.ledgers import ACCOUNTS
from projections.grail.mechanics import (
    battles,
    command_spells,
    contracts,
    daily_life,
    feeding,
    items,
    merit_uses,
    names,
    resting,
    roster,
    scenes,
    scouting,
    upgrades,
)

# A scene's orders are resolved in this order.
MECHANICS = (
    roster.mechanic,
    scenes.mechanic,
    items.mechanic,
    upgrades.mechanic,
    merit_uses.mechanic,
    command_spells.mechanic,
    contracts.mechanic,
    daily_life.mechanic,
    resting.mechanic,
    feeding.mechanic,
    scouting.mechanic,
    battles.mechanic,
    names.mechanic,
    game_master.mechanic_for(ACCOUNTS, scenes.END_OF_SCENE, "seoyeon"),
)
