"""Skills that count beyond one battle: their uses in a war, grafts, and shots from afar."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

from domain.grail import effects, ranks
from domain.grail.actions import Scout, SkillUse
from domain.grail.rules import GrailRules
from domain.grail.sheets import STATS
from domain.input.spelling import nearest
from domain.wording import keyword
from projections.grail.fight import Fight
from projections.grail.ledgers import golden_rule, sheet, vitals
from projections.grail.mechanics import contracts
from projections.grail.state import Character, WarBook

E = TypeVar("E", bound=effects.Effect)


def check_uses(book: WarBook, uses: Sequence[SkillUse], actor: str | None = None) -> None:
    """Outside battle, they must be the `actor`'s own."""
    for n, use in enumerate(uses):
        pointer = f"/skill_uses/{n}"
        if actor not in (None, use.actor):
            book.refuse(
                "not_the_actor", "battle.skill_use", f"{pointer}/actor", character=use.actor
            )
        nth = sum((each.actor, each.skill) == (use.actor, use.skill) for each in uses[: n + 1])
        _check_use(book, use, nth, pointer)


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
    if use.choice not in golden_rule.CHOICES:
        at = f"{pointer}/choice"
        book.reject(
            "choose_one", "skills.golden_rule", at, field="choice", choices=golden_rule.CHOICES
        )
    elif nth > 1:
        book.refuse("once_an_action", "skills.golden_rule", pointer, **who)


def count_uses(book: WarBook, uses: Sequence[SkillUse]) -> None:
    for use in uses:
        book.state.characters[use.actor].count(("skill", use.skill))


def _effect(book: WarBook, skill: str, kind: type[E]) -> E | None:
    rule = book.rules.skills.get(skill)
    return next((each for each in rule.in_play() if isinstance(each, kind)), None) if rule else None


def concealment(character: Character, rules: GrailRules) -> int:
    """The intel that it takes to find the character."""
    return max(
        (
            effects.size(effect, character.skill(skill, rules))
            for skill in character.skills
            if skill in rules.skills
            for effect in rules.skills[skill].in_play()
            if isinstance(effect, effects.Conceal)
        ),
        default=0,
    )


def _grafts(book: WarBook, uses: Sequence[SkillUse]) -> Iterator[tuple[str, SkillUse, str]]:
    for n, use in enumerate(uses):
        if use.choice and _effect(book, use.skill, effects.Graft):
            yield f"/skill_uses/{n}", use, keyword(use.choice, "stat", "skill") or use.choice


def check_grafts(book: WarBook, fight: Fight) -> None:
    for at, use, choice in _grafts(book, fight.battle.skill_uses):
        fighter, rule = fight.fighters[use.actor], f"skills.{use.skill}"
        own, victim = fighter.character.skills, fight.fighters.get(use.target or "")
        choices = [*STATS, *(victim.character.skills if victim else ())]
        if use.target and not (victim and victim.character.is_servant):
            book.reject("not_felled", rule, f"{at}/target", character=use.actor, subject=use.target)
        elif choice not in choices:
            book.reject("choose_one", rule, f"{at}/choice", field="choice", choices=choices)
        elif victim is None:
            if not fighter.won:
                book.refuse("needs_victory", rule, at, character=use.actor)
        elif victim.would_escape or not (
            vitals.would_fall(book, fight, victim) and fight.victor_over(victim) is fighter
        ):
            book.refuse("not_felled", rule, f"{at}/target", character=use.actor, subject=use.target)
        elif choice not in STATS and (count := len({*own, choice} - {use.drop})) > (
            limit := book.rules.servants.skill_count
        ):
            book.refuse("too_many_skills", rule, f"{at}/drop", count=count, limit=limit)


def graft(book: WarBook, fight: Fight) -> None:
    for _, use, choice in _grafts(book, fight.battle.skill_uses):
        servant, rule = book.state.characters[use.actor], f"skills.{use.skill}"
        victim = book.state.characters.get(use.target or "")
        if choice in STATS:
            rank = victim.stats[choice] if victim else ranks.raised(servant.stats[choice])
            sheet.set_rank(book, servant, "stats", choice, rank, rule)
            book.tell("stat_grafted", rule, servant.id, stat=choice, rank=rank)
        elif victim and (rank := victim.skills.get(choice, "")):
            if use.drop:
                sheet.set_rank(book, servant, "skills", use.drop, None, rule)
            sheet.set_rank(book, servant, "skills", choice, rank, rule)
            book.tell("skill_grafted", rule, servant.id, skill=choice, rank=rank)


def _shots(book: WarBook, scout: Scout) -> Iterator[tuple[SkillUse, str, effects.Shoot]]:
    for use in scout.skill_uses:
        if use.target and (effect := _effect(book, use.skill, effects.Shoot)):
            yield use, use.target, effect


def check_shot(book: WarBook, scout: Scout) -> None:
    for n, (use, target, _) in enumerate(_shots(book, scout)):
        rule = f"skills.{use.skill}"
        if n:
            book.refuse("once_an_action", rule, "/skill_uses", character=use.actor, skill=use.skill)
        elif target not in scout.found:
            book.refuse("choose_one", rule, "/skill_uses", field="target", choices=scout.found)


def shoot(book: WarBook, scout: Scout) -> None:
    for use, key, effect in _shots(book, scout):
        target, rule = book.state.characters[key], f"skills.{use.skill}"
        if not _dodges(book, target):
            rank = book.state.characters[use.actor].skill(use.skill, book.rules)
            book.post(target, "hp", rule, -effects.size(effect, rank))
            if target.balances["hp"] <= 0 and not target.fallen:
                contracts.fall(book, target, "battle.fall")


def _dodges(book: WarBook, target: Character) -> bool:
    """Outside battle, the uses renew each scene."""
    dodged = book.state.now.dodged
    for skill in target.skills:
        effect, used = _effect(book, skill, effects.Dodge), dodged.get((target.id, skill), 0)
        if effect and effects.has_use_left(effect, target.skill(skill, book.rules), used):
            dodged[target.id, skill] = used + 1
            return True
    return False
