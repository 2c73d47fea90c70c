"""Played battles: opened and ended by the GM, with cards that players hand in sealed."""

from api.service.battles.answers import Battles, BattleText, PlayedBattleView, SealedHand
from api.service.battles.reading import Told, all_told, listing, show, show_recorded, text, told
from api.service.battles.running import (
    BattleSettings,
    abandon,
    change_settings,
    check_not_fighting,
    count_running,
    end,
    join,
    open_battle,
    open_in,
    take_joining_back,
    version,
)
from api.service.battles.turns import (
    Hand,
    hand_in,
    hand_in_together,
    options,
    play_turn,
    repertoires,
    take_back,
)

__all__ = [
    "BattleSettings",
    "BattleText",
    "Battles",
    "Hand",
    "PlayedBattleView",
    "SealedHand",
    "Told",
    "abandon",
    "all_told",
    "change_settings",
    "check_not_fighting",
    "count_running",
    "end",
    "hand_in",
    "hand_in_together",
    "join",
    "listing",
    "open_battle",
    "open_in",
    "options",
    "play_turn",
    "repertoires",
    "show",
    "show_recorded",
    "take_back",
    "take_joining_back",
    "text",
    "told",
    "version",
]
