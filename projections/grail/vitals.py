"""HP and mana, and the other accounts that have a maximum."""

from domain.grail.actions import Feed, Rest
from domain.grail.phantasms import mana_costs
from domain.tally import Tally
from projections.book import Book, Bound
from projections.grail.fight import Fight, Fighter
from projections.grail.state import Character, WarBook

NO_MANA: Bound = (0, "vitals.mana_floor")


def heal(book: WarBook, character: Character, account: str, rule: str, gain: int | Tally) -> None:
    book.post(character, account, rule, gain, (character.maxima[account], "vitals.maximum"))


def change_maximum(book: WarBook, character: Character, account: str, rule: str, by: int) -> None:
    """A higher maximum raises the balance as much. A lower one takes only what is above it."""
    character.maxima[account] = maximum = character.maxima[account] + by
    change = by if by > 0 else min(0, maximum - character.balances[account])
    if change:
        book.post(character, account, rule, change)


def rest(book: WarBook, action: Rest) -> None:
    character = book.state.characters[action.actor]
    rules = book.rules.vitals
    usual = rules.servant_rest if character.is_servant else rules.master_rest
    rule = "vitals.servant_rest" if character.is_servant else "vitals.master_rest"
    for account, points in (("hp", usual.hp), ("mana", usual.mana)):
        gain = Tally(rule, points)
        gain.plus(f"upgrades.{character.role}.{account}", character.counted(("recovery", account)))
        heal(book, character, account, rule, gain)
    book.state.now.rested.add(character.id)


def feed(book: WarBook, action: Feed) -> None:
    if action.mana_gained:
        heal(
            book, book.state.characters[action.actor], "mana", "vitals.feeding", action.mana_gained
        )


def run_reactors(book: WarBook, _: object) -> None:
    for servant in book.state.active_servants():
        if rank := servant.skill("mana_reactor", book.rules):
            gain = Tally("scenes.reactor_mana", book.rules.scenes.reactor_mana)
            book.post(
                servant, "mana", "scenes.reactor_mana", gain.times("scenes.reactor_mana", rank)
            )


def settle_surplus(book: WarBook, _: object) -> None:
    """As a scene ends, a reactor's spare mana turns into HP and a guard's spare HP goes."""
    for servant in book.state.active_servants():
        if (surplus := servant.balances["mana"] - servant.maxima["mana"]) > 0:
            book.post(servant, "mana", "scenes.reactor_surplus", -surplus)
            heal(book, servant, "hp", "scenes.reactor_surplus", surplus)
        if (surplus := servant.balances["hp"] - servant.maxima["hp"]) > 0:
            book.post(servant, "hp", "command_spells.guard_ends", -surplus)


def check_phantasm_mana(book: WarBook, fight: Fight) -> None:
    for fighter in fight.fighters.values():
        if not fighter.releases:
            continue
        cost = sum(cost.size for cost in _phantasm_costs(book, fighter))
        book.afford(fighter.character, "mana", cost, "phantasms.mana", "/phantasms")
        _check_fields(book, fight, fighter)


def _check_fields(book: WarBook, fight: Fight, fighter: Fighter) -> None:
    """So many a battle, and one at a time as far as the report states their turns."""
    servant, rule = fighter.character.id, "phantasms.field_limit"
    fields = {r.phantasm.id for r in fighter.releases if r.phantasm.form == "field"}
    uses = [u for u in fight.battle.phantasms if u.actor == servant and u.phantasm in fields]
    turns = sum(use.turns or 0 for use in uses)
    if len(uses) > (limit := book.rules.phantasms.field_limit):
        book.refuse("too_many_fields", rule, "/phantasms", character=servant, limit=limit)
    elif len(uses) > 1 and turns > fight.battle.turns:
        book.refuse("outlasts_battle", rule, "/phantasms", turns=turns, limit=fight.battle.turns)


def _phantasm_costs(book: WarBook, fighter: Fighter) -> list[Tally]:
    return mana_costs(fighter.releases, fighter.spells.count("empower"), book.rules)


def battle(book: WarBook, fight: Fight) -> None:
    for name, fighter in fight.fighters.items():
        character = fighter.character
        if fighter.releases:
            for cost in _phantasm_costs(book, fighter):
                book.post(character, "mana", "phantasms.mana", cost, NO_MANA)
        if spent := fight.battle.mana_spent.get(name):
            book.post(character, "mana", "battle.mana_spent", -spent, NO_MANA)
        if fighter.mana_taken:
            book.post(character, "mana", "battle.damage", -fighter.mana_taken, NO_MANA)
        fighter.down = _land_blows(book, fight, fighter, character)


def would_fall(book: WarBook, fight: Fight, fighter: Fighter) -> bool:
    """Tries the blows on a copy, since a check may change nothing."""
    return _land_blows(Book(book.state, book.rules), fight, fighter, fighter.character.copy())


def _land_blows(book: WarBook, fight: Fight, fighter: Fighter, character: Character) -> bool:
    """Posts the battle's HP changes, and says whether they bring the character down."""
    healed = fight.battle.healed.get(character.id)
    if healed is None:
        for _ in range(fighter.spells.count("guard")):
            heal(
                book, character, "hp", "command_spells.guard", book.rules.command_spells.guard.heals
            )
    if fighter.hp_taken:
        book.post(character, "hp", "battle.damage", -fighter.hp_taken)
    if healed:
        heal(book, character, "hp", "battle.healed", healed)
    if character.id in fight.battle.fallen and character.balances["hp"] > 0:
        book.post(character, "hp", "battle.fall", -character.balances["hp"])
    return character.balances["hp"] <= 0 and not character.fallen
