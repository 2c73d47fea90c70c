"""Noticing that a war may be over. Whether it is, is the GM's to say."""

from collections.abc import Iterator

from domain.wording import Caution
from projections.grail.state import War, WarBook


def warnings(war: War) -> Iterator[Caution]:
    if war.ended or not any(character.fallen for character in war.characters.values()):
        return
    teams = war.teams_standing()
    armed = [team for team in teams if any(war.characters[key].is_servant for key in team)]
    if len(teams) == 1:
        yield "one_team_left", {"team": teams[0]}
    elif len(armed) == 1:
        yield "one_servant_left", {"team": armed[0]}


def review(book: WarBook) -> None:
    if any(notice.code in ("fell", "contract_formed") for notice in book.notices):
        for code, params in warnings(book.state):
            book.warn(code, "cast.fallen", params["team"][0], **params)
