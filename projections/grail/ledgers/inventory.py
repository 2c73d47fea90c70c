"""What a Master owns, and what that gives its team for as long as it is owned."""

from collections.abc import Collection

from domain.grail import ranks
from domain.grail.rules import GrailRules, ItemRule
from domain.input.spelling import nearest
from projections.engine.state import AccountKey
from projections.grail.state import Character, War, WarAccount, WarBook

# For each role: the accounts whose maximum an item may raise, and the parameter that says how far.
_FITTINGS = {"servant": {"hp": "max_hp"}, "master": {"combat": "combat", "magic": "magic"}}


class _Items(WarAccount):
    def subjects(self, state: War, rules: GrailRules, holder: Character) -> Collection[str]:
        return rules.items

    def check_subject(self, book: WarBook, holder: Character, subject: str, amount: int) -> None:
        # What the rules no longer have can still be taken away.
        if amount > 0 or not holder.owned(subject):
            check_known(book, subject, "/subject")

    def move(
        self, book: WarBook, holder: Character, key: AccountKey, rule: str, amount: int
    ) -> None:
        super().move(book, holder, key, rule, amount)
        fit(book, holder)

    def spend(
        self, book: WarBook, holder: Character, key: AccountKey, rule: str, cost: int
    ) -> None:
        super().spend(book, holder, key, rule, cost)
        fit(book, holder)


ACCOUNT = _Items("items", per="item", table="belongings")


def check_known(book: WarBook, item: str, pointer: str = "/item") -> bool:
    if item not in book.rules.items:
        similar = nearest(item, book.rules.items)
        book.reject("unknown_item", "cast.known", pointer, item=item, nearest=similar)
    return item in book.rules.items


def change(
    book: WarBook, owner: Character, item: str, by: int, rule: str, *, fills: bool = True
) -> None:
    book.post(owner, ("items", item, None), rule, by)
    if _lasts(book.rules.items[item]):
        fit(book, owner, fills=fills)


def fit(book: WarBook, character: Character, *, fills: bool = True) -> None:
    """Brings a team's maxima in line with what its Master owns, under the rules in force.

    If it `fills`, a higher maximum raises the balance too.
    """
    master = book.state.master_of(character)
    lasting = [(item, terms) for item, terms in book.rules.items.items() if _lasts(terms)]
    for member in book.state.team(character):
        due = {
            (account, item): getattr(terms, effect) * max(0, master.owned(item)) if master else 0
            for account, effect in _FITTINGS[member.role].items()
            for item, terms in lasting
        }
        for key in {**due, **member.fitted}:
            by = due.get(key, 0) - member.fitted.get(key, 0)
            if by > 0 and not fills:
                book.post_to_sheet(member, f"max_{key[0]}", f"items.{key[1]}", by)
            elif by:
                book.change_maximum(member, key[0], f"items.{key[1]}", by)
        member.fitted = {key: bonus for key, bonus in due.items() if bonus}


def _lasts(terms: ItemRule) -> bool:
    return bool(terms.max_hp or terms.combat or terms.magic)


def _serving(war: War, character: Character, rules: GrailRules) -> list[tuple[str, int]]:
    """The items that serve a character: those of its team's Master."""
    master = war.master_of(character)
    owned = master.items().items() if master else ()
    return [(item, count) for item, count in owned if count > 0 and item in rules.items]


def effective_stats(war: War, servant: Character, rules: GrailRules) -> dict[str, str]:
    stats = servant.stats
    for item, count in _serving(war, servant, rules):
        for _ in range(min(count * rules.items[item].mana_ranks, ranks.TOP + ranks.MAX_PLUSES)):
            higher = ranks.raised(stats["mana"])
            stats["mana"] = ranks.with_plus(higher) if higher == stats["mana"] else higher
    return stats


def card_bonuses(war: War, servant: Character, rules: GrailRules) -> dict[str, dict[str, int]]:
    """For each kind of card, the damage and the extra cards that upgrades and items give."""
    bonuses = {
        card: {"damage": damage, "cards": 0}
        for card, damage in servant.figures_of("card_damage").items()
    }
    for item, count in _serving(war, servant, rules):
        if card := rules.items[item].card:
            bonus = bonuses.setdefault(card, {"damage": 0, "cards": 0})
            bonus["damage"] += count * rules.items[item].damage
            bonus["cards"] += count * rules.items[item].cards
    return bonuses
