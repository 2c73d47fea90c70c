"""Daily life (일상생활): a scene spent on study, work, chores, an outing, romance or a mission."""

from collections.abc import Callable, Sequence
from random import Random

from msgspec.structs import replace

from domain.grail.actions import Award, DailyLife
from domain.grail.rules import ActivityRule, GrailRules
from domain.grail.sheets import AddMaster
from domain.refusals import Refusal
from domain.values import Json
from projections.engine.mechanics import Onlooker, only
from projections.grail import dossiers, whereabouts
from projections.grail.ledgers import intel, inventory, purse, secrecy, trust, vitals
from projections.grail.state import Character, War, WarBook, WarDraft, WarMechanic

GOING_OUT = ("outing", "romance")
_AWARD = "daily_life.award"


def _terms(book: WarBook, action: DailyLife) -> tuple[ActivityRule, str]:
    return getattr(book.rules.daily_life, action.activity), f"daily_life.{action.activity}"


def _taking_part(war: War, action: DailyLife) -> dict[str, str]:
    """Whose main action this is, each with the field that names it."""
    busy = {action.actor: "/actor"}
    for n, companion in enumerate(action.companions):
        if companion in war.characters:
            busy.setdefault(companion, f"/companions/{n}")
    return busy


def _check(book: WarBook, action: DailyLife) -> None:
    activity, rule = _terms(book, action)
    for character, pointer in _taking_part(book.state, action).items():
        whereabouts.check_free(book, character, pointer)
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
    if action.award and action.activity != "mission":
        book.reject("award_needs_mission", _AWARD, "/award", activity=action.activity)
    elif action.award and action.award.item:
        inventory.check_known(book, action.award.item, "/award/item")
    # Only the GM sets an award, and may give any reward with it.
    if action.reward and action.reward not in activity.rewards and not action.award:
        book.refuse(
            "no_such_reward", rule, "/reward", activity=action.activity, choices=activity.rewards
        )
    elif action.reward in ("rumor", "lore") and action.subject is None:
        book.reject("missing_field", rule, "/subject", field="subject")
    found = book.rules.daily_life.consumables
    if action.item and inventory.check_known(book, action.item) and action.item not in found:
        book.refuse("choose_one", "daily_life.consumables", "/item", field="item", choices=found)


def _check_company(book: WarBook, action: DailyLife, rule: str) -> None:
    if action.actor in action.companions:
        book.reject("own_companion", "daily_life.companions", "/companions", character=action.actor)
    elif action.companions and action.activity not in GOING_OUT:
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


def _live(book: WarBook, action: DailyLife) -> None:
    war, (activity, rule) = book.state, _terms(book, action)
    actor = war.characters[action.actor]

    # 1. All who take part spend their scene on it, and are a little less talked about.
    for name in _taking_part(war, action):
        whereabouts.occupy(war, name, action.region)
        if action.activity in GOING_OUT:
            war.now.away.add(name)
        recovery = book.rules.secrecy.recovery
        secrecy.ACCOUNT.award(book, war.characters[name], "secrecy", "secrecy.recovery", recovery)

    # 2. What it costs, and what it pays.
    if activity.cost:
        purse.pay(book, actor, "funds", activity.cost, rule)
    if activity.funds:
        book.post(actor, "funds", rule, activity.funds)
    if action.reward == "experience" and (activity.experience or not action.award):
        book.post(actor, "experience", rule, activity.experience)
    if action.award:
        _pay_award(book, actor, action.award)
    elif action.activity == "mission" and action.declaration:  # an order cannot state one
        book.warn("no_award_stated", _AWARD, actor.id)

    # 3. What is learnt of others, and how company goes.
    _learn(book, action, actor, activity, rule)
    if action.trust_change and action.activity in GOING_OUT:
        _grow_closer(book, action, actor)

    # 4. What is found, and what a Master regains.
    if action.reward == "item" and action.item:
        owner = war.master_of(actor) or actor
        inventory.change(book, owner, action.item, 1, "daily_life.consumables")
    if activity.restores and action.restore and not actor.is_servant:
        vitals.heal(book, actor, action.restore, rule, activity.restores)


def _pay_award(book: WarBook, actor: Character, award: Award) -> None:
    for account in ("experience", "funds", "merit"):
        if points := getattr(award, account):
            book.post(actor, account, _AWARD, points)
    if award.item:
        inventory.change(book, book.state.master_of(actor) or actor, award.item, 1, _AWARD)


def _learn(
    book: WarBook, action: DailyLife, actor: Character, activity: ActivityRule, rule: str
) -> None:
    if action.activity == "romance":
        for companion in dict.fromkeys(action.companions):
            intel.gain(book, actor, companion, "encounter", rule)
    if action.subject is None:
        return
    # On an outing, naming a subject is asking enough.
    offered = activity.rewards if action.activity == "outing" else ()
    asked = (action.reward,) if action.reward else offered
    if (track := next((reward for reward in asked if reward in dossiers.TRACKS), None)) is None:
        return
    if action.activity != "outing" or book.state.partners.get(actor.id) in action.companions:
        intel.gain(book, actor, action.subject, track, rule)
    else:
        account = ("intel", action.subject, dossiers.track_in(book.rules, track))
        book.why_not("without_partner", rule, actor, account)


def _grow_closer(book: WarBook, action: DailyLife, actor: Character) -> None:
    for companion in dict.fromkeys(action.companions):
        if action.activity == "outing" and companion != book.state.partners.get(actor.id):
            book.why_not("without_partner", "daily_life.outing", actor, ("trust", companion, None))
        else:
            trust.spend_time(book, actor, companion, action.trust_change)


def _as_awarded(action: DailyLife, rules: GrailRules) -> DailyLife:
    """A mission's `reward` that the GM records is an award. An order never gets this far."""
    if action.activity != "mission" or action.reward in (None, *rules.daily_life.mission.rewards):
        return action
    if action.award or "daily_life.mission" in action.waive:
        return action
    points = (rules.daily_life.study.experience or 1) if action.reward == "experience" else 0
    return replace(action, award=Award(experience=points))


def _draw(action: DailyLife, rules: GrailRules, dice: Callable[[], Random]) -> DailyLife:
    action = _as_awarded(action, rules)
    if action.reward == "item" and action.item is None:
        return replace(action, item=dice().choice(rules.daily_life.consumables))
    return action


def _seen(action: DailyLife, onlooker: Onlooker) -> Json | None:
    """A companion's team sees the day, but not what the actor got out of it."""
    shared = ("actor", "activity", "region", "companions", "trust_change")
    if action.actor in onlooker.team:
        return only(action, *shared, "reward", "subject", "item", "restore", "award")
    return None if onlooker.team.isdisjoint(action.companions) else only(action, *shared)


def _keep_company(draft: WarDraft, outings: Sequence[DailyLife]) -> None:
    """A companion loses its main action, so it must agree. A partner with no plans does."""
    war = draft.state
    planned = {who for a in draft.orders if whereabouts.is_main(a, draft.rules) for who in a.actors}
    invited = {(a.actor, a.activity, companion) for a in outings for companion in a.companions}
    along = {
        (c, a.activity) for a in draft.posted if isinstance(a, DailyLife) for c in a.companions
    }
    for outing in outings:
        if outing.companions and (outing.actor, outing.activity) in along:
            continue
        unwilling = [
            companion
            for companion in outing.companions
            if companion in war.characters
            and (companion, outing.activity, outing.actor) not in invited
            and (companion in planned or companion != war.partners.get(outing.actor))
        ]
        if unwilling:
            params = {"character": unwilling[0]}
            draft.set_aside(outing, Refusal("unwilling", params, rule="daily_life.companions"))
        else:
            along |= {(c, outing.activity) for c in outing.companions if draft.passes(outing)}
            draft.attempt(outing)


mechanic = WarMechanic()

mechanic.declare(
    DailyLife,
    checks=[_check],
    effects=[_live],
    draw=_draw,
    seen=_seen,
    declarable=True,
    gm_decides=("item", "award"),
    draft=_keep_company,
    example={"actor": "seoyeon", "activity": "study", "reward": "experience"},
)
