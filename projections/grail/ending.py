"""The end of a war: who everyone was, who felled whom, and how the guesses went."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from domain.grail import near_misses
from domain.grail.actions import GuessName, Scout
from domain.grail.battles import Battle
from domain.grail.sheets import AddServant
from domain.wording import Words
from projections.engine.outcome import Outcome
from projections.engine.telling import Chapter
from projections.grail.mechanics.names import names_of
from projections.grail.state import Character, War

_GUESSES = 3  # of the best, and of the worst


def chapters(war: War, outcomes: Sequence[Outcome], words: Words) -> list[Chapter]:
    best, worst = _guesses(war, outcomes, words)
    entries = {
        "cast": ["\n".join(_portrait(each, outcomes, words)) for each in war.characters.values()],
        "falls": list(_falls(outcomes, words)),
        "best_guesses": best,
        "worst_guesses": worst,
    }
    return [Chapter(words.say(f"ending.{key}"), told) for key, told in entries.items() if told]


def _portrait(character: Character, outcomes: Sequence[Outcome], words: Words) -> Iterator[str]:
    sheet, who = character.sheet, {"character": character.id}
    if isinstance(sheet, AddServant):
        yield words.say("ending.servant", **who, kind=sheet.class_, true_name=sheet.true_name)
        formed = (n for o in outcomes for n in o.notices if n.code == "contract_formed")
        masters = [n.params["partner"] for n in formed if n.character == sheet.id and n.params]
        if masters:
            yield words.say("ending.masters", masters=list(dict.fromkeys(masters)))
        for phantasm in sheet.phantasms:
            names = {"title": phantasm.title, "true_name": phantasm.true_name}
            told = words.say("ending.phantasm", **names, rank=phantasm.rank)
            yield " — ".join(filter(None, (told, phantasm.effect)))
        if sheet.keywords:
            yield words.say("ending.keywords", keywords=sheet.keywords)
    else:
        yield words.say("ending.master", **who)
    for field in ("secret", "mission"):
        if text := getattr(sheet, field):
            yield words.say(f"ending.{field}", text=text)


def _falls(outcomes: Sequence[Outcome], words: Words) -> Iterator[str]:
    wounded_by: dict[str, str | None] = {}
    for outcome in outcomes:
        if isinstance(battle := outcome.action, Battle):
            saved = (notice.character for notice in outcome.notices if notice.code == "retreated")
            wounded_by |= {key: battle.victor_over(key) for key in saved}
        for fall in (notice for notice in outcome.notices if notice.code == "fell"):
            action, about = outcome.action, {"character": fall.character, "scene": outcome.scene}
            if fall.rule == "battle.fall" and isinstance(action, Battle):
                victor = action.victor_over(fall.character)
                key = "felled" if victor else "fell_in_battle"
                yield words.say(f"ending.{key}", **about, victor=victor, region=action.region)
            elif fall.rule == "battle.fall" and isinstance(action, Scout):
                yield words.say("ending.shot", **about, victor=action.actor)
            elif fall.rule == "command_spells.retreat" and wounded_by.get(fall.character):
                yield words.say("ending.succumbed", **about, victor=wounded_by[fall.character])
            else:
                yield words.say("ending.fell_otherwise", **about)


class _Guess(Struct, frozen=True):
    action: GuessName
    scene: int
    sheet: AddServant

    @property
    def likeness(self) -> float:
        return max(near_misses.likeness(self.action.guess, n) for n in names_of(self.sheet))

    def told(self, key: str, words: Words) -> str:
        who = {"actor": self.action.actor, "subject": self.sheet.id, "scene": self.scene}
        names = {"guess": self.action.guess, "true_name": self.sheet.true_name}
        return words.say(f"ending.{key}", **who, **names)


def _guesses(war: War, outcomes: Sequence[Outcome], words: Words) -> tuple[list[str], list[str]]:
    """The best are the first that were right. The worst are the least like the name."""
    right: list[_Guess] = []
    wrong: list[_Guess] = []
    for outcome in outcomes:
        if isinstance(action := outcome.action, GuessName):
            guess = _Guess(action, outcome.scene, war.characters[action.subject].servant_sheet)
            codes = {notice.code for notice in outcome.notices}
            if "wrong_guess" in codes:
                wrong.append(guess)
            elif "name_learnt" in codes:
                right.append(guess)
    wrong.sort(key=lambda guess: guess.likeness)
    return (
        [guess.told("right_guess", words) for guess in right[:_GUESSES]],
        [guess.told("wrong_guess", words) for guess in wrong[:_GUESSES]],
    )
