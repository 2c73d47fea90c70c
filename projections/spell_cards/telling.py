"""What an action of the story needs beyond the sentences that its fields choose, and the ending."""

from collections.abc import Iterator

from domain.values import Json
from domain.wording import Words
from projections.engine.telling import Chapter
from projections.spell_cards.state import Duelist, Story


def in_words(action: Json, words: Words) -> Json:
    match action["type"]:
        case "start_duel":
            first, *others = (words.format_field(s["duelists"], "all") for s in action["sides"])
            return {"first": first, "others": words.together(others)}
        case "attack":
            return {"targets": [each["target"] for each in action["targets"]]}
        case "set_duel_terms" if own := action.get("damage_by"):
            dealt = (f"{words.who(key)} {damage}" for key, damage in own.items())
            return {"damage_by": list(dealt)}
    return {}


def chapters(story: Story, words: Words) -> list[Chapter]:
    cast = ["\n".join(_portrait(duelist, words)) for duelist in story.characters.values()]
    return [Chapter(words.say("ending.cast"), cast)]


def _portrait(duelist: Duelist, words: Words) -> Iterator[str]:
    yield words.who(duelist.id)
    if duelist.cards:
        yield words.say("ending.cards", cards=list(duelist.cards))
    if duelist.sheet.secret:
        yield words.say("ending.secret", text=duelist.sheet.secret)
