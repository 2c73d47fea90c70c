"""Skills whose uses are counted for the whole war, Golden Rule among them."""

from collections import Counter
from collections.abc import Sequence

from domain.grail.actions import Battle, Guess, Scout, SkillUse
from domain.spelling import nearest
from domain.tally import Tally
from projections.grail.state import WarBook

GOLDEN_CHOICES = ("intel", "merit")


def check_uses(book: WarBook, action: Scout | Guess | Battle) -> None:
    if not (uses := action.skill_uses):
        return
    times: Counter[tuple[str, str]] = Counter()
    for n, use in enumerate(uses):
        times[use.actor, use.skill] += 1
        pointer = f"/skill_uses/{n}"
        if not isinstance(action, Battle) and use.actor != action.actor:
            book.refuse(
                "not_the_actor", "battle.skill_use", f"{pointer}/actor", character=use.actor
            )
        _check_use(book, use, times[use.actor, use.skill], pointer)


def _check_use(book: WarBook, use: SkillUse, nth: int, pointer: str) -> None:
    servant, rule = book.state.characters[use.actor], book.rules.skills.get(use.skill)
    rank, used = servant.skill(use.skill, book.rules), servant.counted(("skill", use.skill))
    who = {"character": use.actor, "skill": use.skill}
    if not rank:
        similar = nearest(use.skill, servant.skills)
        book.refuse("lacks_skill", "battle.skill_use", f"{pointer}/skill", **who, nearest=similar)
    elif rule and rule.per_war and used + nth > rank:
        book.refuse("skill_used_up", f"skills.{use.skill}", pointer, **who, limit=rank)
    if use.skill != "golden_rule":
        return
    if use.choice not in GOLDEN_CHOICES:
        at = f"{pointer}/choice"
        book.reject("choose_one", "skills.golden_rule", at, field="choice", choices=GOLDEN_CHOICES)
    elif nth > 1:
        book.refuse("once_an_action", "skills.golden_rule", pointer, **who)


def count_uses(book: WarBook, action: Scout | Guess | Battle) -> None:
    for use in action.skill_uses:
        book.state.characters[use.actor].count(("skill", use.skill))


def gild(book: WarBook, gain: Tally, uses: Sequence[SkillUse], earner: str, choice: str) -> Tally:
    """Doubles a gain if its earner used Golden Rule for that kind of point."""
    for use in uses:
        if use.actor == earner and use.skill == "golden_rule" and use.choice == choice:
            return gain.times("golden_rule.factor", book.rules.golden_rule.factor)
    return gain
