"""What is stored of a scene's orders, beside the journal. None of it is in an archive."""

from typing import Any

from msgspec import Struct


class Event(Struct, frozen=True, tag_field="type", omit_defaults=True):
    pass


class Declared(Event, frozen=True, tag="declared"):
    """One revision of a character's orders for the scene that the seq `scene` started."""

    id: str
    scene: int
    character: str
    text: str
    actions: tuple[dict[str, Any], ...] = ()
    partner: str | None = None  # at the time: its player may read this
    overridden_by: str | None = None
    withdrawn: bool = False
    stance: str | None = None


class SceneClosed(Event, frozen=True, tag="scene_closed"):
    scene: int


SceneEvent = Declared | SceneClosed
