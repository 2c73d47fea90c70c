"""Command spells (령주). What they do to HP and mana in a battle is in `vitals.py`."""

from collections import Counter

from domain.grail.actions import BattleSpell, CommandSpell
from projections.grail import scenes, trust, vitals
from projections.grail.fight import Fight, Fighter
from projections.grail.state import Character, WarBook

_CAST_TOGETHER = ("assault", "guard", "restore")


def _check_cast(
    book: WarBook, spell: CommandSpell | BattleSpell, at: str, nth: int = 1
) -> Character | None:
    """What every spell needs. Returns the Servant that it is for, if it can be cast at all."""
    rules, master = book.rules.command_spells, book.state.characters[spell.actor]
    when = "in_battle" if isinstance(spell, BattleSpell) else "outside_battle"
    kinds = getattr(rules, when)
    if spell.kind not in kinds:
        rule = f"command_spells.{when}"
        book.reject(f"spell_not_{when}", rule, f"{at}/kind", kind=spell.kind, choices=kinds)
        return None
    book.afford(master, "command_spells", nth * rules.cost, "command_spells.count", f"{at}/actor")
    limit = {"retreat": rules.retreat.limit, "restore": rules.restore.limit}.get(spell.kind)
    if limit and master.counted(("spell", spell.kind)) >= limit:
        rule = f"command_spells.{spell.kind}"
        book.refuse("spell_used_up", rule, f"{at}/kind", kind=spell.kind, limit=limit)
    if (servant := book.state.partner(master)) is None:
        book.reject("no_contract", "command_spells.contract", f"{at}/actor", character=master.id)
    return servant


def _charge(book: WarBook, spell: CommandSpell | BattleSpell) -> Character:
    master, rule = book.state.characters[spell.actor], f"command_spells.{spell.kind}"
    book.post(master, "command_spells", rule, -book.rules.command_spells.cost)
    master.count(("spell", spell.kind))
    return master


def check(book: WarBook, spell: CommandSpell) -> None:
    if (servant := _check_cast(book, spell, "")) is None:
        return
    master = book.state.characters[spell.actor]
    if spell.kind in _CAST_TOGETHER and not scenes.together(book.state, master, servant):
        book.refuse("apart", "scenes.together", "/kind", character=master.id, partner=servant.id)
    if spell.kind == "bind" and spell.trust_to is None:
        choices = ("max", "min")
        book.reject(
            "choose_one", "command_spells.bind", "/trust_to", field="trust_to", choices=choices
        )


def cast(book: WarBook, spell: CommandSpell) -> None:
    master, rule = _charge(book, spell), f"command_spells.{spell.kind}"
    servant = book.state.characters[book.state.partners[master.id]]
    if spell.kind == "assault":
        book.state.now.assault.add(servant.id)
    elif spell.kind == "guard":
        hp = servant.maxima["hp"] + book.rules.command_spells.guard.surplus
        book.post(servant, "hp", rule, hp - servant.balances["hp"])
    elif spell.kind == "restore":
        for account in ("hp", "mana"):
            book.post(
                servant, account, rule, max(0, servant.maxima[account] - servant.balances[account])
            )
    elif spell.kind == "bind" and spell.trust_to:
        trust.bind(book, master, servant, spell.trust_to)


def check_battle(book: WarBook, fight: Fight) -> None:
    if not fight.battle.command_spells:
        return
    cast_by: Counter[str] = Counter()
    of_kind: Counter[BattleSpell] = Counter()
    for n, spell in enumerate(fight.battle.command_spells):
        at = f"/command_spells/{n}"
        cast_by[spell.actor] += 1
        of_kind[spell] += 1
        if (servant := _check_cast(book, spell, at, cast_by[spell.actor])) is None:
            continue
        if (fighter := fight.fighters.get(servant.id)) is None:
            book.reject("not_fighting", "command_spells.contract", at, character=servant.id)
        elif code := _unmet_condition(book, fight, spell, fighter, of_kind[spell]):
            rule = f"command_spells.{spell.kind}"
            book.refuse(code, rule, at, character=spell.actor, partner=servant.id, kind=spell.kind)


def _unmet_condition(
    book: WarBook, fight: Fight, spell: BattleSpell, servant: Fighter, nth: int
) -> str | None:
    master_fights = spell.actor in fight.fighters
    if spell.kind in ("summon", "empower") and not master_fights:
        return "master_absent"
    if spell.kind == "empower" and nth > len(servant.releases):
        return "nothing_to_empower"
    if spell.kind == "retreat" and master_fights:
        return "master_present"
    if spell.kind == "retreat" and (nth > 1 or not vitals.would_fall(book, fight, servant)):
        return "does_not_fall"
    return None


def battle(book: WarBook, fight: Fight) -> None:
    for spell in fight.battle.command_spells:
        _charge(book, spell)
    book.state.now.assault.difference_update(fight.fighters)
