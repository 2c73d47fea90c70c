"""What an action of the war needs beyond the sentences that its fields choose."""

from collections.abc import Mapping

from domain.grail.sheets import AddServant
from domain.values import Json
from domain.wording import Words
from projections.engine import telling
from projections.engine.telling import Telling
from projections.grail.state import War

_RECORDS = ("blows", "command_spells", "skill_uses")


def tell(war: War, action: Json, notices: Mapping[str, Json], words: Words) -> Telling:
    told = telling.tell(action | _in_words(war, action, words), notices, words)
    for field in ("joined", "fled"):
        for key, turn in action.get(field, {}).items():
            told.details.append(words.say(f"told.{field}.turn", character=key, turn=turn))
    for field in _RECORDS:
        told.details += telling.tell_each(action, field, words)
    return told


def _in_words(war: War, action: Json, words: Words) -> Json:
    """The fields that a template could not name by itself."""
    match action["type"]:
        case "battle" | "opening":
            first, *others = (_side(side, words) for side in action["sides"])
            # Who has fled does not see how it ends.
            unsettled = "winner" not in action and "fled" not in action
            return {"first": first, "others": words.together(others), "drawn": unsettled}
        case "use_phantasm":
            # A correction or a revision may since have taken it, or its owner, away.
            sheet = getattr(war.characters.get(action["actor"]), "sheet", None)
            phantasm = sheet.phantasm(action["phantasm"]) if isinstance(sheet, AddServant) else None
            return {"title": phantasm and phantasm.title}
        case "spend_experience" | "spend_merit" if target := action.get("target"):
            kinds = ("stat", "skill", "card", "account")
            known = (kind for kind in kinds if words.has(f"term.{kind}.{target}"))
            return {"target": words.term(next(known, ""), target)}
    return {}


def _side(side: Json, words: Words) -> str:
    rows = [row for row in (side.get("front"), side.get("back")) if row]
    key = "phrase.two_rows" if len(rows) > 1 else "phrase.one_row"
    return words.say(key, front=rows[0], back=rows[-1])
