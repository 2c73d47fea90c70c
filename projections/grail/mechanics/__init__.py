"""One module to a mechanic. Each declares its actions: checks, effects, who sees what, and more."""

from projections.engine import game_master
from projections.engine.house import actions as house_actions
from projections.grail.ledgers import ACCOUNTS
from projections.grail.mechanics import (
    battles,
    command_spells,
    contracts,
    daily_life,
    feeding,
    gifts,
    items,
    merit_uses,
    names,
    recasting,
    resting,
    roster,
    scenes,
    scouting,
    upgrades,
)

_HOUSE = house_actions.mechanic_for("seoyeon")

# In the order in which menus list their actions.
MECHANICS = (
    roster.mechanic,
    scenes.mechanic,
    scouting.mechanic,
    battles.mechanic,
    command_spells.mechanic,
    daily_life.mechanic,
    resting.mechanic,
    feeding.mechanic,
    contracts.mechanic,
    names.mechanic,
    upgrades.mechanic,
    merit_uses.mechanic,
    items.mechanic,
    gifts.mechanic,
    _HOUSE,
    recasting.mechanic,
    game_master.mechanic_for(ACCOUNTS, scenes.END_OF_SCENE, "seoyeon"),
)

# A scene's orders are resolved in this order, and those of any other mechanic after these.
PREPARATIONS = (
    gifts.mechanic,
    items.mechanic,
    upgrades.mechanic,
    merit_uses.mechanic,
    command_spells.mechanic,
)
MAIN_ACTIONS = (
    contracts.mechanic,
    daily_life.mechanic,
    resting.mechanic,
    feeding.mechanic,
    _HOUSE,
    scouting.mechanic,
)
