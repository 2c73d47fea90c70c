"""What the dice edition would take and then ignore or guess. Stored battles may have any of it."""

from collections.abc import Iterator

from domain.grail import effects
from domain.grail.lineups import Closing, refuse
from domain.refusals import located
from projections.grail.combat import boons
from projections.grail.combat.damage import Damage
from projections.grail.combat.dice import Clash, DiceBattle, Strike
from projections.grail.combat.fighter import Fighter

_NEEDS = {"luck_rolls": "luck", "phantasm_damage": "phantasm", "spare": "phantasm"}


def check_clash(untouched: DiceBattle, clash: Clash) -> None:
    battle = DiceBattle(untouched.lineup, untouched.rules)
    battle.declare(clash)
    for n, strike in enumerate(clash.plays):
        with located(f"/plays/{n}"):
            _check_strike(battle, battle.fighters[strike.actor], strike)
    if battle.is_free_for_all:
        # Whom it faces decides which blows count half again, even for one that strikes none.
        for fighter in _struck(battle, clash):
            if len({foe.entrant.side for foe in battle.possible_targets(fighter)}) > 1:
                _ask_for_target(battle, fighter, "plays")


def _check_strike(battle: DiceBattle, fighter: Fighter, strike: Strike) -> None:
    if "max_damage" in strike.spells:
        _check_max_damage(battle, fighter, strike)
    if (strike.attacks or strike.late) and not fighter.standing:
        refuse("not_fighting", "combat.play", "actor", character=fighter.id)
    if strike.late:
        _check_late(battle, fighter)
    if not strike.attacks:
        return
    for field, needed in _NEEDS.items():
        if getattr(strike, field) not in (None, ()) and not getattr(strike, needed):
            refuse("goes_only_with", "combat.play", field, field=field, needed=needed)
    if strike.shares:
        _check_shares(battle, fighter, strike)
    if strike.master_strike and not battle.master_damage(fighter, strike.master_strike):
        refuse("strike_deals_nothing", "dice.master_strike", "master_strike")
    if _target_matters(battle, fighter, strike):
        _ask_for_target(battle, fighter, "target")
    for spared in strike.spare:
        if battle.foe(fighter, spared, "spare") not in battle.phantasm_targets(fighter):
            refuse("spares_in_vain", "dice.half", "spare", character=spared)


def _check_max_damage(battle: DiceBattle, master: Fighter, strike: Strike) -> None:
    servant, rule = battle.partner(master), "command_spells.max_damage"
    assert servant  # or the spell would have been refused
    its = battle.strike_of(servant)
    if not (its.dice or its.rolls or its.luck):
        refuse("no_dice_to_maximize", rule, "spells", character=servant.id)
    if strike.spells.count("max_damage") > 1:
        refuse("cast_twice", rule, "spells", kind="max_damage")


def _check_late(battle: DiceBattle, fighter: Fighter) -> None:
    if battle.is_free_for_all:
        refuse("late_among_many", "dice.half", "late")
    front = (ally for ally in battle.allies(fighter) if ally.row == "front")
    if all(battle.strike_of(ally).late for ally in front):
        refuse("nobody_came_first", "dice.half", "late", character=fighter.id)


def _check_shares(battle: DiceBattle, fighter: Fighter, strike: Strike) -> None:
    if not battle.is_free_for_all:
        refuse("shares_between_two", "dice.split", "shares")
    for wanted in strike.shares:
        battle.foe(fighter, wanted, "shares")
    if not any(strike.shares.values()):
        refuse("no_share", "dice.split", "shares")
    if battle.is_anti_unit(fighter) and strike.shares.get(strike.target or ""):
        refuse("share_of_the_target", "dice.split", "shares", character=strike.target)


def _target_matters(battle: DiceBattle, fighter: Fighter, strike: Strike) -> bool:
    """Whether it is left open, and another choice would deal other damage."""
    possible = battle.possible_targets(fighter)
    bonuses = {battle.bonus_against(fighter, foe, Damage())["hp"] for foe in possible}
    return len(possible) > 1 and (
        len(bonuses) > 1
        or (battle.is_free_for_all and not strike.shares)
        or battle.is_anti_unit(fighter)
        or strike.master_strike is not None
    )


def _struck(battle: DiceBattle, clash: Clash) -> Iterator[Fighter]:
    """Those who take part of a normal total, among three or more sides."""
    for strike in (strike for strike in clash.plays if strike.attacks):
        yield from (battle.fighters[key] for key in battle.shares_of(battle.fighters[strike.actor]))


def _ask_for_target(battle: DiceBattle, fighter: Fighter, field: str) -> None:
    choices = [foe.id for foe in battle.possible_targets(fighter)]
    refuse("needs_a_target", "dice.split", field, character=fighter.id, choices=choices)


def check_closing(battle: DiceBattle, closing: Closing) -> None:
    """A skill that undoes cards would be used up, and there are none to undo."""
    for n, use in enumerate(closing.skill_uses):
        rule = f"skills.{use.skill}"
        with located(f"/skill_uses/{n}"):
            undoing = boons.of(battle, battle.fighter(use.actor, "actor"), effects.Undo)
            if any(boon.why.rule == rule for boon in undoing):
                refuse("no_cards_to_undo", rule, "skill", skill=use.skill)
