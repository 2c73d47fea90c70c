"""Takes from the war all that a played battle needs of those who enter it."""

from collections.abc import Container, Iterable

from domain.grail.battles import Side
from domain.grail.lineups import Entrant, Row
from domain.grail.rules import GrailRules
from domain.grail.sheets import MASTER_STATS, Arms
from projections.grail.ledgers import intel, inventory
from projections.grail.mechanics import command_spells
from projections.grail.state import Character, War


def of(
    war: War,
    rules: GrailRules,
    region: str,
    sides: Iterable[tuple[int, Side]],
    known: Container[str] = (),
) -> tuple[Entrant, ...]:
    """Those of the numbered sides, and their absent partners unless the battle has them."""
    places: dict[str, tuple[int, Row | None]] = {}
    for n, side in sides:
        places |= dict.fromkeys(side.front, (n, "front")) | dict.fromkeys(side.back, (n, "back"))
    for key, (n, _) in list(places.items()):
        if (partner := war.partners.get(key)) is None or partner in known:
            continue
        # A Master casts spells from anywhere, but a Servant who has left cannot be summoned.
        if not (war.characters[partner].is_servant and partner in war.now.away):
            places.setdefault(partner, (n, None))
    return tuple(
        _entrant(war, rules, war.characters[key], *at, region) for key, at in places.items()
    )


def _entrant(
    war: War, rules: GrailRules, character: Character, side: int, row: Row | None, region: str
) -> Entrant:
    balances, others = (
        character.balances,
        [c for c in war.characters.values() if c is not character],
    )
    servant = character.is_servant
    in_workshop = character.id in war.workshops.get(region, ())
    unaware = (
        o.id
        for o in others
        if o.balances.get(("intel", character.id, "workshop"), 0) < rules.intel.workshop_fought
    )
    return Entrant(
        id=character.id,
        side=side,
        row=row,
        partner=war.partners.get(character.id),
        is_servant=servant,
        hp=balances["hp"],
        max_hp=character.maximum("hp"),
        mana=balances["mana"],
        merit=balances.get("merit", 0),
        command_spells=balances.get("command_spells", 0),
        may_retreat=not command_spells.is_used_up(character, "retreat", rules),
        stats=dict(inventory.effective_stats(war, character, rules))
        if servant
        else {stat: balances[stat] for stat in MASTER_STATS},
        skills=character.skills,
        arms=character.servant_sheet.arms if servant else Arms(),
        phantasms=character.servant_sheet.phantasms if servant else (),
        card_bonuses=inventory.card_bonuses(war, character, rules) if servant else {},
        assault=character.id in war.now.assault,
        known_names=tuple(other.id for other in others if character.knows_name(other.id)),
        intel={o.id: grade for o in others if (grade := intel.best_grade(character, o.id, rules))},
        workshop_against=tuple(unaware) if in_workshop else (),
    )
