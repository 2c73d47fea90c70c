"""A character as the GM sees it: its entry in the state, and its sheet as it is today."""

import msgspec

from domain.grail import ranks
from domain.grail.rules import GrailRules
from domain.grail.sheets import MASTER_STATS
from domain.values import Json
from projections.engine.accounts import balances_shown
from projections.grail.ledgers import ACCOUNTS
from projections.grail.ledgers.inventory import card_bonuses, effective_stats
from projections.grail.state import Character, War

_NOT_OF_THE_SHEET = ("type", "ref", "note", "public_note", "waive", "declaration", "master")


def standing(war: War, character: Character) -> Json:
    entry: Json = {
        "name": character.name,
        "role": character.role,
        "status": character.status,
        "partner": war.partners.get(character.id),
        "region": war.now.at.get(character.id),
        "away": character.id in war.now.away,
        "sanctions": character.sanctions,
        "known_names": sorted(fact[0] for fact in character.known if fact[1] == "true_name"),
    }
    return entry | balances_shown(character, ACCOUNTS)


def sheet(war: War, character: Character, rules: GrailRules) -> Json:
    written: Json = msgspec.to_builtins(character.sheet)
    today = {key: value for key, value in written.items() if key not in _NOT_OF_THE_SHEET}
    today |= {"max_hp": character.maximum("hp"), "max_mana": character.maximum("mana")}
    if not character.is_servant:
        return today | {
            "stats": {stat: character.maximum(stat) for stat in MASTER_STATS},
            "strategies": character.figures_of("strategies"),
            "specialized": list(character.figures_of("specialized")),
        }
    stats = effective_stats(war, character, rules)
    if phantasms := [phantasm.rank for phantasm in character.servant_sheet.phantasms]:
        ex = rules.ranks.ex_phantasm
        stats["phantasm"] = max(phantasms, key=lambda rank: (ranks.count(rank, ex), len(rank)))
    bonuses = card_bonuses(war, character, rules)
    return today | {"stats": stats, "skills": character.skills, "card_bonuses": bonuses}
