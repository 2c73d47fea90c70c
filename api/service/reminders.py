"""Reminders that a deadline is near: to the players who are missing, the GM and the public."""

from datetime import datetime

from api.service import scheduling
from api.service.access import Access
from domain.answers import Answer
from replays.journal.entries import now
from replays.journal.replay import Replay
from replays.scenes.orders import Orders


class Reminder(Answer):
    """A player is told only of its own characters, and the public of nobody's."""

    scene: int
    deadline: datetime
    missing: list[str]
    text: str


def missing(access: Access, known: Replay, orders: Orders) -> list[str]:
    own = [key for key in scheduling.seated(access, known) if key in access.characters]
    return orders.missing() if access.caller.is_gm else orders.not_in(own, known.state.partners)


def due(access: Access, known: Replay, orders: Orders) -> Reminder | None:
    """The public's comes whoever is missing, or it would tell that somebody is."""
    if orders.reminder_at is None or orders.deadline is None or now() < orders.reminder_at:
        return None
    late = missing(access, known, orders)
    if not late and (access.caller.is_gm or access.caller.role == "player"):
        return None
    text = scheduling.narrator(access, known).reminder(orders.number, orders.deadline, late)
    return Reminder(orders.number, orders.deadline, late, text)
