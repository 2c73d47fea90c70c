"""What experience buys."""

from collections.abc import Collection

from msgspec import Struct

from domain.grail import ranks
from domain.grail.actions import UPGRADES, SpendExperience
from domain.grail.rules import GrailRules, UpgradeRule
from domain.grail.sheets import MASTER_STATS, STATS
from domain.input.spelling import nearest
from domain.tally import Tally, loss
from domain.wording import keyword
from projections.engine.mechanics import by_team
from projections.grail.ledgers import sheet
from projections.grail.state import Character, WarBook, WarMechanic


class Purchase(Struct, frozen=True):
    buyer: Character
    upgrade: str
    target: str
    rule: str
    terms: UpgradeRule

    def cost(self) -> Tally:
        rank = self.buyer.strategies.get(self.target, 0)
        return loss(self.rule, self.terms.cost).plus(self.rule, self.terms.per_rank * rank)


def _read(book: WarBook, action: SpendExperience) -> Purchase | None:
    buyer, upgrade = book.state.characters[action.actor], action.upgrade
    offered = book.rules.upgrades.servant if buyer.is_servant else book.rules.upgrades.master
    # A Master has no ranks, whatever a stored rule set offers.
    if upgrade not in offered or (upgrade.startswith("stat_") and not buyer.is_servant):
        role = "master" if buyer.is_servant else "servant"
        book.reject("wrong_role", "cast.role", "/upgrade", character=buyer.id, role=role)
        return None
    rule = f"upgrades.{buyer.role}.{upgrade}"
    target = action.target or ""
    if choices := targets_of(buyer, upgrade, book.rules):
        allowed, vocabulary = choices
        if target not in allowed:
            target = keyword(target, vocabulary) or target
        if target not in allowed:
            similar = nearest(target, allowed) if target else None
            book.reject(
                "choose_one",
                rule,
                "/target",
                field="target",
                choices=list(allowed),
                nearest=similar,
            )
    elif upgrade == "new_strategy" and not target:
        book.reject("missing_field", rule, "/target", field="target")
    return Purchase(buyer, upgrade, target, rule, offered[upgrade])


def targets_of(
    buyer: Character, upgrade: str, rules: GrailRules
) -> tuple[Collection[str], str] | None:
    """What an upgrade may be for, and the vocabulary in which people name that."""
    targets: dict[str, tuple[Collection[str], str]] = {
        "strategy_rank": (buyer.strategies, "strategy"),
        "specialize": ((*MASTER_STATS, "hp", "mana"), "account"),
        "card_damage": (rules.cards, "card"),
        "stat_rank": (STATS, "stat"),
        "stat_plus": (STATS, "stat"),
        "skill_rank": (buyer.skills, "skill"),
    }
    return targets.get(upgrade)


def _check(book: WarBook, purchase: Purchase) -> None:
    buyer, upgrade, target = purchase.buyer, purchase.upgrade, purchase.target
    book.afford(buyer, "experience", purchase.cost().size, purchase.rule, "/upgrade")
    if upgrade not in (choices := UPGRADES[buyer.role]):
        offer = {"value": upgrade, "role": buyer.role, "choices": choices}
        book.refuse("upgrade_not_for", purchase.rule, "/upgrade", **offer)
    if (upgrade == "new_strategy" and target in buyer.strategies) or (
        upgrade == "specialize" and target in buyer.figures_of("specialized")
    ):
        book.refuse("has_already", purchase.rule, "/target", character=buyer.id, target=target)
    rank = (buyer.skills if upgrade == "skill_rank" else buyer.stats).get(target, "")
    if (upgrade in ("stat_rank", "skill_rank") and ranks.raised(rank) == rank) or (
        upgrade == "stat_plus" and ranks.with_plus(rank) == rank
    ):
        book.refuse("top_rank", "upgrades.top_rank", "/target", target=target, rank=rank)


def _buy(book: WarBook, purchase: Purchase) -> None:
    buyer, target, terms, rule = purchase.buyer, purchase.target, purchase.terms, purchase.rule
    book.post(buyer, "experience", rule, purchase.cost())
    match purchase.upgrade:
        case "new_strategy" | "strategy_rank":
            book.post_to_sheet(buyer, ("strategies", target, None), rule, 1)
        case "specialize":
            book.post_to_sheet(buyer, ("specialized", target, None), rule, 1)
        case "card_damage":
            book.post_to_sheet(buyer, ("card_damage", target, None), rule, terms.gain)
        case "stat_rank":
            sheet.set_rank(book, buyer, "stats", target, ranks.raised(buyer.stats[target]), rule)
        case "stat_plus":
            sheet.set_rank(book, buyer, "stats", target, ranks.with_plus(buyer.stats[target]), rule)
        case "skill_rank":
            sheet.set_rank(book, buyer, "skills", target, ranks.raised(buyer.skills[target]), rule)
        case account if f"max_{account}" in buyer.figures:
            book.change_maximum(buyer, account, rule, terms.gain)
            if terms.recovery:
                book.post_to_sheet(buyer, ("recovery", account, None), rule, terms.recovery)


mechanic = WarMechanic()

mechanic.declare(
    SpendExperience,
    read=_read,
    checks=[_check],
    effects=[_buy],
    seen=by_team("upgrade", "target"),
    declarable=True,
    example={"actor": "seoyeon", "upgrade": "luck"},
)
