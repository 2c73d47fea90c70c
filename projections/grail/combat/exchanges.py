"""Which of two cards wins."""

from domain.grail.rules import GrailRules
from projections.grail.combat.attacks import Attack


def result(attack: Attack, answer: Attack | None, rules: GrailRules) -> str:
    """`won`, `lost` or `tied`; or `unanswered`, where the target played nothing at the attacker."""
    if answer is None:
        return "unanswered"
    if attack.phantasm and attack.ex:
        return "won"
    if answer.phantasm and answer.ex:
        return "lost"
    if attack.follows and answer.kind not in ("critical", "phantasm"):
        return "won"
    edge = _edge(attack, answer, rules) - _edge(answer, attack, rules)
    lead = edge or attack.strength - answer.strength
    return "won" if lead > 0 else "lost" if lead < 0 else "tied"


def _edge(card: Attack, other: Attack, rules: GrailRules) -> int:
    """2 where a `+` overturns the table, 1 where the card is the stronger by the table, or 0."""
    if _beats(card, other, rules):
        return 1
    if card.plus and _beats(other, card, rules):
        return 2 * (card.rank - other.rank >= rules.combat.plus.ranks_above)
    return int(card.plus and card.card == other.card and card.base > other.base)


def _beats(card: Attack, other: Attack, rules: GrailRules) -> bool:
    if card.phantasm or other.phantasm:
        return other.phantasm is None
    if card.kind == other.kind:
        unforced = rules.cards[card.card].kind == card.kind
        return unforced and other.card in rules.cards[card.card].beats
    return other.kind in getattr(rules.combat.beats, card.kind)
