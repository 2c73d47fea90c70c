"""Bodies that the service reads, since what they may hold depends on the campaign's game."""

from collections.abc import Iterable
from typing import Annotated

from api.service.posting import Batch, WhatIf
from domain.rules.rule_set import shipped_names
from projections.games import GAMES, game_of, resolve_rules
from replays.files.campaigns import CampaignFile
from replays.journal.decoding import action_type

_SYSTEMS = [
    system
    for rules in map(resolve_rules, shipped_names())
    if (system := game_of(rules).battle_system(rules))
]


class OneOf:
    """Marks such a body with the types that it is documented as."""

    def __init__(self, kinds: Iterable[object]) -> None:
        self.kinds = tuple(dict.fromkeys(kinds))


ACTIONS = OneOf(map(action_type, GAMES.values()))

AnyAction = Annotated[object, ACTIONS]
AnySheet = Annotated[object, OneOf(sheet for game in GAMES.values() for sheet in game.sheets)]
AnyOpening = Annotated[object, OneOf(system.opening_type for system in _SYSTEMS)]
AnyTurn = Annotated[object, OneOf(system.turn_type for system in _SYSTEMS)]
AnyClosing = Annotated[object, OneOf(system.closing_type for system in _SYSTEMS)]
AnyBatch = Annotated[object, OneOf([Batch])]
AnyWhatIf = Annotated[object, OneOf([WhatIf])]
AnyCampaign = Annotated[object, OneOf([CampaignFile])]
