"""Daily life (일상생활): what each activity needs. Each ledger posts its own part of the reward."""

from collections.abc import Callable
from random import Random

from msgspec.structs import replace

from domain.grail.actions import DailyLife
from domain.grail.rules import ActivityRule, GrailRules
from domain.grail.sheets import AddMaster
from projections.grail import items, purse, scenes, vitals
from projections.grail.state import WarBook


def draw(action: DailyLife, rules: GrailRules, dice: Callable[[], Random]) -> DailyLife:
    if action.reward == "item" and action.item is None:
        return replace(action, item=dice().choice(rules.daily_life.consumables))
    return action


def check(book: WarBook, action: DailyLife) -> None:
    activity: ActivityRule = getattr(book.rules.daily_life, action.activity)
    rule = f"daily_life.{action.activity}"
    _check_needs(book, action, activity, rule)
    _check_reward(book, action, activity, rule)
    _check_company(book, action, rule)


def _check_needs(book: WarBook, action: DailyLife, activity: ActivityRule, rule: str) -> None:
    actor = book.state.characters[action.actor]
    master = actor.sheet if isinstance(actor.sheet, AddMaster) else None
    if (needed := activity.background) and not (master and needed in master.backgrounds):
        book.refuse("lacks_background", rule, "/activity", character=actor.id, background=needed)
    if activity.needs_group and not (master and master.groups):
        book.refuse("lacks_group", rule, "/activity", character=actor.id)
    if activity.tags:
        region = book.state.regions.get(action.region or "")
        if region is None or set(region.tags).isdisjoint(activity.tags):
            book.refuse(
                "wrong_region", rule, "/region", activity=action.activity, tags=activity.tags
            )
    if activity.cost:
        purse.check(book, actor, "funds", activity.cost, rule, "/activity")


def _check_reward(book: WarBook, action: DailyLife, activity: ActivityRule, rule: str) -> None:
    if action.reward and action.reward not in activity.rewards:
        book.refuse(
            "no_such_reward", rule, "/reward", activity=action.activity, choices=activity.rewards
        )
    elif action.reward in ("rumor", "lore") and action.subject is None:
        book.reject("missing_field", rule, "/subject", field="subject")
    found = book.rules.daily_life.consumables
    if action.item and items.check_known(book, action.item) and action.item not in found:
        book.refuse("choose_one", "daily_life.consumables", "/item", field="item", choices=found)


def _check_company(book: WarBook, action: DailyLife, rule: str) -> None:
    if action.actor in action.companions:
        book.reject("own_companion", "daily_life.companions", "/companions", character=action.actor)
    elif action.companions and action.activity not in scenes.LEAVING_ACTIVITIES:
        book.refuse(
            "no_companions", "daily_life.companions", "/companions", activity=action.activity
        )
    elif action.activity == "romance" and not action.companions:
        book.refuse("needs_companion", rule, "/companions")
    if abs(action.trust_change) > (most := book.rules.trust.move):
        book.refuse(
            "out_of_range",
            "trust.move",
            "/trust_change",
            field="trust_change",
            low=-most,
            high=most,
        )


def restore(book: WarBook, action: DailyLife) -> None:
    actor = book.state.characters[action.actor]
    points = getattr(book.rules.daily_life, action.activity).restores
    if points and action.restore and not actor.is_servant:
        vitals.heal(book, actor, action.restore, f"daily_life.{action.activity}", points)
