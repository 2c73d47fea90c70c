"""A battle as the GM reports it. Each ledger scores its own part, in the order at the end."""

from collections.abc import Set

from msgspec import to_builtins
from msgspec.structs import replace

from domain.grail.battles import WHOLE_BATTLE, Battle, Side
from domain.values import Json
from projections.engine.mechanics import Onlooker, only
from projections.grail import whereabouts
from projections.grail.fight import Fight, Participant, read_fight
from projections.grail.ledgers import experience, intel, merit, secrecy, vitals
from projections.grail.mechanics import command_spells, contracts, names, skills
from projections.grail.state import WarBook, WarMechanic


def _check_fighters(book: WarBook, fight: Fight) -> None:
    for fighter in fight.fighters:
        whereabouts.check_present(book, fighter, "/sides")


def _check_phantasms(book: WarBook, fight: Fight) -> None:
    for fighter in fight.fighters.values():
        if not fighter.releases:
            continue
        servant, rule = fighter.character, "phantasms.mana"
        costs = vitals.phantasm_costs(book, fighter)
        price = sum(book.price(servant, "mana", cost.size, rule) for cost in costs)
        book.cover(servant, "mana", price, rule, "/phantasms")
        _check_fields(book, fight, fighter)


def _check_fields(book: WarBook, fight: Fight, fighter: Participant) -> None:
    """So many a battle, and one at a time as far as the report states their turns."""
    servant, rule = fighter.character.id, "phantasms.field_limit"
    fields = {r.phantasm.id for r in fighter.releases if r.phantasm.form == "field"}
    uses = [u for u in fight.battle.phantasms if u.actor == servant and u.phantasm in fields]
    turns = sum(use.turns or 0 for use in uses)
    if len(uses) > (limit := book.rules.phantasms.field_limit):
        book.refuse("too_many_fields", rule, "/phantasms", character=servant, limit=limit)
    elif len(uses) > 1 and turns > fight.battle.turns:
        book.refuse("outlasts_battle", rule, "/phantasms", turns=turns, limit=fight.battle.turns)


def _check_skills(book: WarBook, fight: Fight) -> None:
    if fight.battle.skill_uses:
        skills.check_grafts(book, fight)
        skills.check_uses(book, fight.battle.skill_uses)


def _meet(book: WarBook, fight: Fight) -> None:
    book.state.now.at.update(dict.fromkeys(fight.fighters, fight.battle.region))


def _use_skills(book: WarBook, fight: Fight) -> None:
    if fight.battle.skill_uses:
        skills.count_uses(book, fight.battle.skill_uses)
        skills.graft(book, fight)


def _fall(book: WarBook, fight: Fight) -> None:
    """Last, so that the battle's points were given to the teams as they fought."""
    for fighter in fight.fighters.values():
        if fighter.down and fighter.would_escape:
            command_spells.carry_off(book, fighter.character)
        elif fighter.down:
            contracts.fall(book, fighter.character, "battle.fall")


def _seen(battle: Battle, onlooker: Onlooker) -> Json | None:
    """What anyone on the field saw, and the team's own costs. Others' releases are notices."""
    team = onlooker.team
    if all(team.isdisjoint(side.front + side.back) for side in battle.sides):
        return None
    if battle.has_comings_and_goings:
        battle = _witnessed(battle, team)
    seen = only(battle, "region", "turns", "sides", "winner", "magic", "blows", "fallen")
    seen |= only(battle, "joined", "fled")
    for field in ("support_spells", "mana_spent", "merit_spent", "healed"):
        if own := {key: value for key, value in getattr(battle, field).items() if key in team}:
            seen[field] = own
    for field in ("phantasms", "command_spells", "skill_uses"):
        if uses := [to_builtins(use) for use in getattr(battle, field) if use.actor in team]:
            seen[field] = uses
    return seen


def _witnessed(battle: Battle, team: Set[str]) -> Battle:
    """The report, without what happened before a team joined or after it fled."""
    everyone = [key for side in battle.sides for key in side.front + side.back]
    stays = [battle.stay(key) for key in everyone if key in team]
    if WHOLE_BATTLE in stays:
        return battle
    met = {key for key in everyone if any(map(battle.stay(key).meets, stays))}
    sides = (
        Side(*(tuple(key for key in row if key in met) for row in (side.front, side.back)))
        for side in battle.sides
    )
    saw_the_end = any(stay.last is None for stay in stays)
    turns = max(stay.last or battle.turns for stay in stays)
    return replace(
        battle,
        turns=turns,
        sides=tuple(side for side in sides if side.front or side.back),
        winner=battle.winner if saw_the_end and battle.winner in met else None,
        magic=False,
        blows=tuple(blow for blow in battle.blows if not team.isdisjoint((blow.from_, blow.to))),
        fallen=tuple(key for key in battle.fallen if key in met),
        joined={key: turn for key, turn in battle.joined.items() if key in met},
        fled={key: turn for key, turn in battle.fled.items() if key in met and turn <= turns},
    )


mechanic = WarMechanic()

mechanic.declare(
    Battle,
    read=read_fight,
    checks=[
        _check_fighters,
        command_spells.check_battle,
        _check_phantasms,
        merit.check_battle,
        _check_skills,
    ],
    effects=[
        _meet,
        command_spells.battle,
        vitals.battle,
        names.battle,
        intel.battle,
        experience.battle,
        merit.battle,
        secrecy.battle,
        _use_skills,
        _fall,
    ],
    seen=_seen,
    example={
        "region": "bridge",
        "turns": 12,
        "sides": [{"front": ["azure"], "back": ["seoyeon"]}, {"front": ["crimson"]}],
        "winner": "azure",
        "phantasms": [{"actor": "azure", "phantasm": "horn"}],
        "blows": [{"from": "azure", "to": "crimson", "exchanges": 6, "hp_damage": 38}],
    },
)
