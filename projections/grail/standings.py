"""A character as the GM sees it: its entry in the state, and its sheet as it is today."""

from collections.abc import Iterator

import msgspec

from domain.grail import ranks
from domain.grail.rules import GrailRules
from domain.grail.sheets import MASTER_STATS
from domain.values import Json
from projections.grail.contracts import upkeep_of
from projections.grail.state import Character, War

_PLAIN_ACCOUNTS = ("secrecy", "experience", "merit", "funds", "command_spells")
_NOT_OF_THE_SHEET = ("type", "ref", "note", "public_note", "waive", "declaration", "master")


def standing(war: War, character: Character) -> Json:
    balances, maxima = character.balances, character.maxima
    entry: Json = {
        "name": character.name,
        "role": character.role,
        "status": character.status,
        "partner": war.partners.get(character.id),
        "region": war.now.at.get(character.id),
        "away": character.id in war.now.away,
    }
    for account, maximum in maxima.items():
        entry[account], entry[f"max_{account}"] = balances[account], maximum
    for account in _PLAIN_ACCOUNTS:
        entry[account] = balances.get(account, 0)
    entry |= {"sanctions": character.sanctions, "items": {}, "intel": {}, "trust": {}}
    for key, balance in balances.items():
        if isinstance(key, str):
            continue
        name, subject, track = key
        if track and balance:
            entry[name].setdefault(subject, {})[track] = balance
        elif name == "trust" or balance:
            entry[name][subject] = balance
    entry["known_names"] = sorted(fact[0] for fact in character.known if fact[1] == "true_name")
    return entry


def owned_items(war: War, character: Character, rules: GrailRules) -> list[tuple[str, int]]:
    """The items that serve a character: those of its team's Master."""
    master = war.master_of(character)
    owned = master.items().items() if master else ()
    return [(item, count) for item, count in owned if count > 0 and item in rules.items]


def effective_stats(war: War, servant: Character, rules: GrailRules) -> dict[str, str]:
    stats = dict(servant.stats)
    for item, count in owned_items(war, servant, rules):
        for _ in range(min(count * rules.items[item].mana_ranks, ranks.TOP + ranks.MAX_PLUSES)):
            higher = ranks.raised(stats["mana"])
            stats["mana"] = ranks.with_plus(higher) if higher == stats["mana"] else higher
    return stats


def card_bonuses(war: War, servant: Character, rules: GrailRules) -> dict[str, dict[str, int]]:
    """For each kind of card, the damage and the extra cards that upgrades and items give."""
    bonuses = {
        key[1]: {"damage": count, "cards": 0}
        for key, count in servant.counts.items()
        if key[0] == "card_damage"
    }
    for item, count in owned_items(war, servant, rules):
        if card := rules.items[item].card:
            bonus = bonuses.setdefault(card, {"damage": 0, "cards": 0})
            bonus["damage"] += count * rules.items[item].damage
            bonus["cards"] += count * rules.items[item].cards
    return bonuses


def sheet(war: War, character: Character, rules: GrailRules) -> Json:
    written: Json = msgspec.to_builtins(character.sheet)
    today = {key: value for key, value in written.items() if key not in _NOT_OF_THE_SHEET}
    today |= {"max_hp": character.maxima["hp"], "max_mana": character.maxima["mana"]}
    if not character.is_servant:
        return today | {
            "stats": {stat: character.maxima[stat] for stat in MASTER_STATS},
            "strategies": dict(character.strategies),
            "specialized": [key[1] for key in character.counts if key[0] == "specialized"],
        }
    stats = effective_stats(war, character, rules)
    if phantasms := [phantasm.rank for phantasm in character.servant_sheet.phantasms]:
        ex = rules.ranks.ex_phantasm
        stats["phantasm"] = max(phantasms, key=lambda rank: (ranks.count(rank, ex), len(rank)))
    bonuses = card_bonuses(war, character, rules)
    return today | {"stats": stats, "skills": dict(character.skills), "card_bonuses": bonuses}


def warnings(war: War, character: Character, rules: GrailRules) -> Iterator[tuple[str, Json]]:
    balances = character.balances
    if character.fallen:
        return
    if balances["secrecy"] <= rules.secrecy.sanction_at:
        yield "low_secrecy", {"secrecy": balances["secrecy"]}
    if character.sanctions:
        yield "sanctioned", {"count": character.sanctions}
    if character.is_servant and (needs := upkeep_of(war, character, rules).size) > balances["mana"]:
        yield "starving", {"needs": needs, "has": balances["mana"]}
    if character.retreat_ends is not None and balances["hp"] <= 0:
        yield "retreating", {"scene": character.retreat_ends}
