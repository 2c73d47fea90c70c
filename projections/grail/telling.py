"""What an action of the war needs beyond the sentences that its fields choose."""

from collections.abc import Mapping

from domain.values import Json
from domain.wording import Words
from projections.engine import telling
from projections.engine.telling import Telling

_RECORDS = ("blows", "command_spells", "skill_uses")


def tell(action: Json, notices: Mapping[str, Json], words: Words) -> Telling:
    told = telling.tell(action | _in_words(action, words), notices, words)
    for field in ("joined", "fled"):
        for key, turn in action.get(field, {}).items():
            told.details.append(words.say(f"told.{field}.turn", character=key, turn=turn))
    for field in _RECORDS:
        told.details += telling.tell_each(action, field, words)
    return told


def _in_words(action: Json, words: Words) -> Json:
    """The fields that a template could not name by itself."""
    match action["type"]:
        case "battle" | "opening":
            first, *others = (_side(side, words) for side in action["sides"])
            # Who has fled does not see how it ends.
            unsettled = "winner" not in action and "fled" not in action
            return {"first": first, "others": words.together(others), "drawn": unsettled}
        case "spend_experience" | "spend_merit" if target := action.get("target"):
            return {"target": words.any_term(target, *telling.GROWN)}
    return {}


def _side(side: Json, words: Words) -> str:
    rows = [row for row in (side.get("front"), side.get("back")) if row]
    key = "phrase.two_rows" if len(rows) > 1 else "phrase.one_row"
    return words.say(key, front=rows[0], back=rows[-1])
