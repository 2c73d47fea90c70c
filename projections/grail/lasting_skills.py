"""Skills whose effect outlasts a battle or happens outside one: grafts and far shots."""

from collections.abc import Iterator, Sequence

from domain.grail import ranks
from domain.grail.actions import Scout, SkillUse
from domain.grail.combat_rules import Effect
from domain.grail.sheets import STATS
from domain.wording import keyword
from projections.grail import contracts, vitals
from projections.grail.fight import Fight
from projections.grail.state import Character, WarBook


def _effect(book: WarBook, skill: str, does: str) -> Effect | None:
    effects = rule.effects if (rule := book.rules.skills.get(skill)) else ()
    return next((effect for effect in effects if effect.does == does), None)


def _grafts(book: WarBook, uses: Sequence[SkillUse]) -> Iterator[tuple[str, SkillUse, str]]:
    for n, use in enumerate(uses):
        if use.choice and _effect(book, use.skill, "graft"):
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
            if not fight.parties[fighter.side].won:
                book.refuse("needs_victory", rule, at, character=use.actor)
        elif "retreat" in victim.spells or not (
            vitals.would_fall(book, fight, victim) and fight.victor_over(victim) is fighter
        ):
            book.refuse("not_felled", rule, f"{at}/target", character=use.actor, subject=use.target)
        elif choice not in STATS and (count := len({*own, choice} - {use.drop})) > (
            limit := book.rules.servants.skill_count
        ):
            book.refuse("too_many_skills", rule, f"{at}/drop", count=count, limit=limit)


def graft(book: WarBook, fight: Fight) -> None:
    for _, use, choice in _grafts(book, fight.battle.skill_uses):
        servant, victim = (
            book.state.characters[use.actor],
            book.state.characters.get(use.target or ""),
        )
        if choice in STATS:
            rank = servant.stats[choice] = (
                victim.stats[choice] if victim else ranks.raised(servant.stats[choice])
            )
            book.tell("stat_grafted", f"skills.{use.skill}", servant.id, stat=choice, rank=rank)
        elif victim and (rank := victim.skills.get(choice, "")):
            servant.skills.pop(use.drop or "", None)
            servant.skills[choice] = rank
            book.tell("skill_grafted", f"skills.{use.skill}", servant.id, skill=choice, rank=rank)


def _shots(book: WarBook, scout: Scout) -> Iterator[tuple[SkillUse, str, Effect]]:
    for use in scout.skill_uses:
        if use.target and (effect := _effect(book, use.skill, "shoot")):
            yield use, use.target, effect


def check_shot(book: WarBook, scout: Scout) -> None:
    for n, (use, target, _) in enumerate(_shots(book, scout) if scout.skill_uses else ()):
        if n:
            book.refuse(
                "once_an_action",
                f"skills.{use.skill}",
                "/skill_uses",
                character=use.actor,
                skill=use.skill,
            )
        elif target not in scout.found:
            book.refuse(
                "choose_one",
                f"skills.{use.skill}",
                "/skill_uses",
                field="target",
                choices=scout.found,
            )


def shoot(book: WarBook, scout: Scout) -> None:
    for use, key, effect in _shots(book, scout) if scout.skill_uses else ():
        target, rule = book.state.characters[key], f"skills.{use.skill}"
        if not _dodges(book, target):
            rank = book.state.characters[use.actor].skill(use.skill, book.rules)
            book.post(target, "hp", rule, -(effect.amount + effect.per_rank * rank))
            if target.balances["hp"] <= 0 and not target.fallen:
                contracts.fall(book, target, "battle.fall")


def _dodges(book: WarBook, target: Character) -> bool:
    """Outside battle, the count renews each scene."""
    dodged = book.state.now.dodged
    effects = ((skill, _effect(book, skill, "dodge")) for skill in target.skills)
    allowed = sum(
        effect.times * target.skill(skill, book.rules) for skill, effect in effects if effect
    )
    dodged[target.id] = dodged.get(target.id, 0) + 1
    return dodged[target.id] <= allowed
