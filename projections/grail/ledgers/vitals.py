"""What is used up in play: HP, mana, a Master's stats and its command spells."""

from domain.grail import ranks
from domain.grail.phantasms import mana_costs
from domain.grail.rules import GrailRules
from domain.grail.sheets import MASTER_STATS, AddServant
from domain.tally import Tally
from projections.engine.book import Bound
from projections.engine.state import AccountKey
from projections.grail.fight import Fight, Participant
from projections.grail.state import Character, WarAccount, WarBook

NO_MANA: Bound = (0, "vitals.mana_floor")


class _Vital(WarAccount):
    """It opens full: at what the sheet states, or else at what the rules give."""

    def open(self, book: WarBook, holder: Character) -> None:
        sheet, rules = holder.sheet, book.rules
        if isinstance(sheet, AddServant):
            rule, terms = f"servants.{self.name}", getattr(rules.servants, self.name)
            rank = sheet.stats.endurance if self.name == "hp" else sheet.stats.mana
            stated, usual = (
                getattr(sheet, f"max_{self.name}"),
                terms.base + terms.per_rank * ranks.count(rank),
            )
        elif self.name in MASTER_STATS:
            rule, stated, usual = (
                "masters.stat",
                getattr(sheet.stats, self.name),
                rules.masters.stat,
            )
        else:
            rule = f"masters.{self.name}"
            stated, usual = getattr(sheet, f"max_{self.name}"), getattr(rules.masters, self.name)
        full = usual if stated is None else stated
        book.post_to_sheet(holder, f"max_{self.name}", rule, full)
        book.post(holder, self.name, rule, full)

    def ceiling(self, rules: GrailRules, holder: Character, key: AccountKey) -> Bound:
        return (holder.maximum(self.name), "vitals.maximum")


class _CommandSpells(WarAccount):
    def open(self, book: WarBook, holder: Character) -> None:
        book.post(holder, self.name, "command_spells.count", book.rules.command_spells.count)


ACCOUNTS = (
    _Vital("hp", floor=None, has_maximum=True, table="vitals"),
    _Vital("mana", floor=NO_MANA, has_maximum=True, table="vitals"),
    *(_Vital(stat, role="master", has_maximum=True) for stat in MASTER_STATS),
    _CommandSpells("command_spells", role="master", table="belongings"),
)


def heal(book: WarBook, character: Character, account: str, rule: str, gain: int | Tally) -> None:
    book.post(character, account, rule, gain, (character.maximum(account), "vitals.maximum"))


def phantasm_costs(book: WarBook, fighter: Participant) -> list[Tally]:
    return mana_costs(fighter.releases, fighter.spells.count("empower"), book.rules)


def battle(book: WarBook, fight: Fight) -> None:
    for name, fighter in fight.fighters.items():
        character = fighter.character
        if fighter.releases:
            for cost in phantasm_costs(book, fighter):
                book.post(character, "mana", "phantasms.mana", cost, NO_MANA)
        if spent := fight.battle.mana_spent.get(name):
            book.post(character, "mana", "battle.mana_spent", -spent, NO_MANA)
        if fighter.mana_taken:
            book.post(character, "mana", "battle.damage", -fighter.mana_taken, NO_MANA)
        fighter.down = _land_blows(book, fight, fighter, character)


def would_fall(book: WarBook, fight: Fight, fighter: Participant) -> bool:
    """Tries the blows on a copy, since a check may change nothing."""
    return _land_blows(book.trial(), fight, fighter, fighter.character.copy())


def _land_blows(book: WarBook, fight: Fight, fighter: Participant, character: Character) -> bool:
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
        book.enter(character, "hp", "battle.fall", -character.balances["hp"])
    return character.balances["hp"] <= 0 and not character.fallen
