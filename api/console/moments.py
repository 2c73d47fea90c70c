"""The moment that a page shows, when that is not the present."""

from msgspec import Struct

from api.service.queries import Moment
from domain.values import Json
from replays.journal.replay import Replay


class Past(Struct, frozen=True):
    at: int | None
    scene: int | None
    corrected: bool

    @property
    def params(self) -> Json:
        """For a link that stays in it."""
        corrected = "true" if self.corrected else None
        return {"at": self.at, "scene": self.scene, "corrected": corrected}


def past_of(when: Moment, known: Replay, *, is_gm: bool) -> Past | None:
    """A player always sees the past as corrected."""
    if when.at in (None, known.seq) and when.scene in (None, known.state.scene):
        return None
    return Past(when.at, when.scene, when.corrected or not is_gm)
