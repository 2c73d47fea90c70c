"""Experience (경험점): what a battle earns."""

from domain.tally import Tally
from projections.grail.fight import Fight, Participant
from projections.grail.state import WarAccount, WarBook

ACCOUNT = WarAccount("experience", charted=True, table="points")


def battle(book: WarBook, fight: Fight) -> None:
    points = book.rules.experience
    for fighter in fight.fighters.values():
        met = fight.as_met_by(fighter)
        bonus = odds(met, fighter.side) * points.odds
        _earn(book, fighter, "experience.battle", points.battle, "experience.odds", bonus)
        if fighter.front:
            _stand_in_front(book, met, fighter)
        if fighter.won:
            again = bonus if fighter.front else 0
            _earn(book, fighter, "experience.victory", points.victory, "experience.odds", again)
    for victim in fight.fighters.values():
        if victim.down and (victor := fight.victor_over(victim)):
            book.post(victor.character, "experience", "experience.defeat", points.defeat)


def odds(fight: Fight, side: int) -> int:
    """By how many heads or teams a side falls short of the largest opposing alliance."""
    own = fight.parties[side]
    shortfalls = (
        max(len(other.members) - len(own.members), other.teams - own.teams)
        for other in fight.opposing(side)
        if other.is_alliance
    )
    return max((0, *shortfalls))


def _stand_in_front(book: WarBook, fight: Fight, fighter: Participant) -> None:
    points = book.rules.experience
    if fighter.character.is_servant:
        book.post(fighter.character, "experience", "experience.servant_front", points.servant_front)
    else:
        faced = sum(other.front_servants for other in fight.opposing(fighter.side))
        bonus, why = faced * points.facing_servant, "experience.facing_servant"
        _earn(book, fighter, "experience.master_front", points.master_front, why, bonus)


def _earn(
    book: WarBook, fighter: Participant, rule: str, points: int, why: str, bonus: int
) -> None:
    gain = Tally(rule, points).plus(why, bonus) if bonus else points
    book.post(fighter.character, "experience", rule, gain)
