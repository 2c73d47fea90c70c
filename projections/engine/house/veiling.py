"""A posting's steps must tell a player no more of a hidden fact than its amount does."""

from msgspec.structs import asdict

from domain.tally import Step
from projections.engine.book import Posting, VeiledPosting, is_bounded
from projections.engine.house.expressions import Reads
from projections.engine.house.facts import Scope


def hides(reads: Reads, scope: Scope, character: str) -> bool:
    """Whether that run of a rule rests on anything that the character's team does not know."""
    book = scope.book
    team = (character, book.state.partners.get(character, character))
    if book.trigger in book.host.events.values():
        knows = scope.who in team
    else:
        knows = book.parties is None or team[0] in book.parties or team[1] in book.parties
    return not knows or reads.hidden(scope, team)


def as_if(posting: Posting, unaltered: Posting, hidden_rule: str) -> Posting:
    """For one that a hidden rule altered: as it would be without, and then the result."""
    told = unaltered.steps
    if unaltered.amount != posting.amount:
        result = Step(hidden_rule, "set", posting.amount, posting.amount)
        told = (*told[: len(told) - is_bounded(unaltered)], result)
    return posting if told == posting.steps else VeiledPosting(**asdict(posting), told=told)
