"""A character as the GM sees it: its entry in the state, and its sheet as it is today."""

import msgspec

from domain.answers import Varying, with_fields_of
from domain.grail import ranks
from domain.grail.actions import Phase
from domain.grail.rules import GrailRules
from domain.grail.sheets import MASTER_STATS, AddMaster, AddServant, Phantasm
from domain.values import Json
from projections.engine.accounts import balances_shown, with_balances
from projections.engine.answers import CharacterView, SceneView, Standing
from projections.grail.ledgers import ACCOUNTS
from projections.grail.ledgers.inventory import card_bonuses, effective_stats
from projections.grail.state import Character, War

_NOT_OF_THE_SHEET = ("type", "ref", "note", "public_note", "waive", "declaration", "master")


class WarScene(SceneView):
    day: int
    phase: Phase


class _Circumstances(Standing, kw_only=True):
    role: str
    partner: str | None
    region: str | None
    away: bool
    sanctions: int
    known_names: list[str]


class KnownPhantasm(Varying):
    """A Noble Phantasm, as far as the reader knows it."""

    title: str


_WarStanding = with_balances(_Circumstances, ACCOUNTS)
PhantasmExcerpt = with_fields_of(KnownPhantasm, Phantasm)
WarCharacter = with_fields_of(
    CharacterView,
    AddMaster,
    AddServant,
    _WarStanding,
    leave=_NOT_OF_THE_SHEET,
    stats=dict[str, str | int],
    strategies=dict[str, str | int],
    phantasms=list[KnownPhantasm],
    specialized=list[str],
    card_bonuses=dict[str, dict[str, int]],
)


def standing(war: War, character: Character) -> Standing:
    return _WarStanding(
        name=character.name,
        role=character.role,
        status=character.status,
        partner=war.partners.get(character.id),
        region=war.now.at.get(character.id),
        away=character.id in war.now.away,
        sanctions=character.sanctions,
        known_names=sorted(fact[0] for fact in character.known if fact[1] == "true_name"),
        **balances_shown(character, ACCOUNTS),
    )


def sheet(war: War, character: Character, rules: GrailRules) -> Json:
    written: Json = msgspec.to_builtins(character.sheet)
    today = {key: value for key, value in written.items() if key not in _NOT_OF_THE_SHEET}
    today |= {"max_hp": character.maximum("hp"), "max_mana": character.maximum("mana")}
    if not character.is_servant:
        return today | {
            "stats": {stat: character.maximum(stat) for stat in MASTER_STATS},
            "strategies": character.strategies,
            "specialized": list(character.figures_of("specialized")),
        }
    stats = effective_stats(war, character, rules)
    if phantasms := [phantasm.rank for phantasm in character.servant_sheet.phantasms]:
        ex = rules.ranks.ex_phantasm
        stats["phantasm"] = max(phantasms, key=lambda rank: (ranks.count(rank, ex), len(rank)))
    bonuses = card_bonuses(war, character, rules)
    return today | {"stats": stats, "skills": character.skills, "card_bonuses": bonuses}
