"""A city for seven teams: an old town and a new one, with a river between them."""

from collections.abc import Iterator

from msgspec.structs import replace

from domain.grail.sheets import AddRegion
from domain.wording import Words

# The tags are those that the ready-made house rules look for.
_CITY = (
    AddRegion("school"),
    AddRegion("market", adjacent=("school",)),
    AddRegion("homes", adjacent=("school", "market")),
    AddRegion("temple", adjacent=("school",), tags=("leyline",), exposure="secluded"),
    AddRegion("forest", adjacent=("temple", "homes"), exposure="none"),
    AddRegion("riverside", adjacent=("market", "homes")),
    AddRegion("bridge", adjacent=("market", "riverside")),
    AddRegion("station", adjacent=("bridge",)),
    AddRegion("harbor", adjacent=("bridge", "station"), exposure="secluded"),
    AddRegion("park", adjacent=("station",), tags=("leyline",)),
    AddRegion("towers", adjacent=("station", "harbor", "park")),
    AddRegion("church", adjacent=("park",), tags=("sanctuary",), exposure="secluded"),
)


def regions(words: Words) -> Iterator[AddRegion]:
    return (replace(each, name=words.say(f"ready_map.{each.id}")) for each in _CITY)
