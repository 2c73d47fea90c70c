"""Merit (공적점): what a battle earns and spends."""

from domain.tally import Tally
from projections.grail.fight import Fight, Participant
from projections.grail.ledgers import purse
from projections.grail.ledgers.golden_rule import gild
from projections.grail.state import Character, WarAccount, WarBook

ACCOUNT = WarAccount("merit", charted=True, table="points")


def battle(book: WarBook, fight: Fight) -> None:
    for name, spent in fight.battle.merit_spent.items():
        purse.pay(book, book.state.characters[name], "merit", spent, "merit.in_battle")
    for fighter in fight.fighters.values():
        met = fight.as_met_by(fighter)
        if fighter.won:
            _victory(book, met, fighter)
        if fighter.down and not fighter.would_escape:
            _defeat(book, fight, fighter)
        if fighter.character.is_servant:
            _outnumbered(book, met, fighter)
            _meet_the_told(book, fight, fighter)


def _victory(book: WarBook, fight: Fight, winner: Participant) -> None:
    if not winner.front:
        book.why_not("won_in_back_row", "merit.victory", winner.character, "merit")
        return
    points, own = book.rules.merit, fight.parties[winner.side]
    shortfalls = (
        other.fronts - own.fronts
        for other in fight.opposing(winner.side)
        if other.is_alliance and len(other.members) > len(own.members)
    )
    gain = Tally("merit.victory", points.victory)
    gain.plus("merit.against_alliance", max((0, *shortfalls)) * points.against_alliance)
    if _is_master_over_servant(fight, winner):
        gain.times("merit.master_factor", points.master_factor)
    _earn(book, fight, winner, gain, book.state.master_of(winner.character))


def _defeat(book: WarBook, fight: Fight, victim: Participant) -> None:
    if victor := fight.victor_over(victim):
        gain = Tally("merit.defeat", book.rules.merit.defeat)
        if victim.character.is_servant and _is_master_over_servant(fight, victor):
            gain.times("merit.master_factor", book.rules.merit.master_factor)
        _earn(book, fight, victor, gain, book.state.servant_of(victor.character))


def _is_master_over_servant(fight: Fight, fighter: Participant) -> bool:
    """A Master who won in the front row against a front-row Servant."""
    return (
        not fighter.character.is_servant
        and fighter.front
        and fighter.won
        and any(other.front_servants for other in fight.opposing(fighter.side))
    )


def _outnumbered(book: WarBook, fight: Fight, servant: Participant) -> None:
    if (each := book.rules.merit.outnumbered) and servant.front:
        largest = max(other.fronts for other in fight.opposing(servant.side))
        if (shortfall := largest - fight.parties[servant.side].fronts) > 0:
            gain = Tally("merit.outnumbered", each).times("merit.outnumbered", shortfall)
            _earn(book, fight, servant, gain)


def _meet_the_told(book: WarBook, fight: Fight, servant: Participant) -> None:
    """Pays for the first battle against each Servant that was told the name."""
    points = book.rules.merit.revealed_name
    for opponent in fight.opponents(servant):
        if told := servant.character.counted(key := ("told", opponent.character.id)):
            servant.character.count(key, -told)
            if points:
                _earn(book, fight, servant, Tally("merit.revealed_name", points))


def _earn(
    book: WarBook, fight: Fight, earner: Participant, gain: Tally, keeper: Character | None = None
) -> None:
    """Where merit is pooled, the team's `keeper` holds it instead of the earner."""
    gild(book, gain, fight.battle.skill_uses, earner.character.id, "merit")
    holder = keeper if keeper and book.rules.merit.pooled else earner.character
    book.post(holder, "merit", gain.steps[0].rule, gain)


def check_battle(book: WarBook, fight: Fight) -> None:
    spent = fight.battle.merit_spent
    for name, cost in spent.items():
        spender = book.state.characters[name]
        promised = spent.get(book.state.partners.get(name, ""), 0)
        spare = max(0, purse.spare(book, spender, "merit") - promised)
        book.afford(spender, "merit", cost, "merit.in_battle", "/merit_spent", spare)
