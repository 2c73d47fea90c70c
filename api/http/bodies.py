"""Bodies that the service reads, since what they may hold depends on the campaign's game."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Annotated

from api.service.posting import Batch, WhatIf
from domain.rules.rule_set import shipped_names
from projections.engine.calculator import BattleSystem
from projections.games import GAMES, game_of, resolve_rules
from replays.files.campaigns import CampaignFile
from replays.journal.decoding import action_type


def _battle_systems() -> Iterator[BattleSystem]:
    for rules in map(resolve_rules, shipped_names()):
        if system := game_of(rules).battle_system(rules):
            yield system


class OneOf:
    """Marks such a body with the types that it is documented as."""

    def __init__(self, kinds: Iterable[object]) -> None:
        self._kinds = kinds

    @cached_property
    def kinds(self) -> tuple[object, ...]:
        """Not at import, or every command would first read all the shipped rule sets."""
        return tuple(dict.fromkeys(self._kinds))


ACTIONS = OneOf(map(action_type, GAMES.values()))
SHEETS = [sheet for game in GAMES.values() for sheet in game.sheets]

AnyAction = Annotated[object, ACTIONS]
AnyOpening = Annotated[object, OneOf(system.opening_type for system in _battle_systems())]
AnyJoining = Annotated[object, OneOf(system.joining_type for system in _battle_systems())]
AnyTurn = Annotated[object, OneOf(system.turn_type for system in _battle_systems())]
AnyClosing = Annotated[object, OneOf(system.closing_type for system in _battle_systems())]
AnyBatch = Annotated[object, OneOf([Batch])]
AnyWhatIf = Annotated[object, OneOf([WhatIf])]
AnyCampaign = Annotated[object, OneOf([CampaignFile])]
