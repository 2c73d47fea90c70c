"""Where teams meet in a drafted scene, and the sides that their orders propose."""

from collections import defaultdict
from collections.abc import Sequence

from domain.grail.battles import Battle
from domain.values import Json
from projections.engine.answers import Encounter
from projections.grail.ledgers import intel
from projections.grail.mechanics import skills
from projections.grail.state import Character, WarDraft


def can_find(draft: WarDraft, seeker: Character, hider: str) -> bool:
    """Who is out for a fight does not hide."""
    needs = skills.concealment(draft.state.characters[hider], draft.rules)
    return (
        draft.stances.get(hider) == "fight" or intel.best_grade(seeker, hider, draft.rules) >= needs
    )


def of_scene(draft: WarDraft) -> list[Encounter]:
    war, present = draft.state, defaultdict(list)
    for key, region in war.now.at.items():
        if key not in war.now.away and not war.characters[key].fallen:
            present[region].append(key)
    fought = {a.region for a in (*draft.posted, *draft.orders) if isinstance(a, Battle)}
    return [
        Encounter(
            region,
            there,
            {key: draft.stances[key] for key in there if key in draft.stances} or None,
            None if region in fought else _sides(draft, there),
        )
        for region, there in present.items()
        if any(not war.on_team(war.characters[there[0]], other) for other in there)
    ]


def _sides(draft: WarDraft, there: Sequence[str]) -> list[Json] | None:
    """Those who came to fight, and any whom they find that neither watch nor avoid them."""
    war, teams = draft.state, defaultdict(list)
    attackers = [war.characters[key] for key in there if draft.stances.get(key) == "fight"]
    for key in (key for key in there if draft.stances.get(key, "fight") == "fight"):
        if any(war.on_team(each, key) or can_find(draft, each, key) for each in attackers):
            teams[min(key, war.partners.get(key, key))].append(key)
    return [_rows(draft, team) for team in teams.values()] if len(teams) > 1 else None


def _rows(draft: WarDraft, team: Sequence[str]) -> Json:
    """Unless their orders say otherwise, a Servant stands in front of its Master."""
    usual = {key: "front" if draft.state.characters[key].is_servant else "back" for key in team}
    front = [key for key in team if draft.rows.get(key, usual[key]) == "front"]
    front = front or [key for key in team if key not in draft.rows] or list(team)
    back = [key for key in team if key not in front]
    return {"front": front, "back": back} if back else {"front": front}
