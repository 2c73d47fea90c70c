"""The orders of a war, as they are put to a player."""

from collections.abc import Iterator

from msgspec.structs import replace

from domain.actions import Action
from domain.grail import actions as act
from domain.grail.rules import ActivityRule, GrailRules
from projections.engine.book import Price
from projections.engine.ordering import (
    Ask,
    Blank,
    Offer,
    Offering,
    Option,
    Pick,
    offer,
    options,
    pick,
    standing,
)
from projections.engine.state import AccountKey
from projections.grail import whereabouts
from projections.grail.mechanics import daily_life, items, upgrades
from projections.grail.state import Character, Scene, War

_ACTIVITIES = ("study", "work", "chores", "outing", "romance", "mission")
_MOST_NUMBERS = 20  # to pick from


class WarOffering(Offering[War, GrailRules]):
    has_main_actions = True

    def offers(self, state: War, rules: GrailRules, actor: str) -> Iterator[Offer]:
        character = state.characters[actor]
        yield from (replace(each, main=True) for each in _main(state, rules, character))
        yield from super().offers(state, rules, actor)
        yield from _names(state, character)
        yield from _spells(rules, character)
        yield from _spending(rules, character)
        yield from _trade(state, rules, character)

    def foresee(self, state: War, rules: GrailRules, order: Action) -> None:
        if whereabouts.is_main(order, rules):
            state.now.acted.update(order.actors)
        match order:
            case act.BuyItem():
                _add(state, order.actor, ("items", order.item, None), 1)
            case act.SellItem():
                _add(state, order.actor, ("items", order.item, None), -1)
                _add(state, order.actor, "funds", items.proceeds(order.item, rules).size)
            case act.UseItem():
                _add(state, order.actor, ("items", order.item, None), -1)
            case act.Give():
                given = ("items", order.item, None) if order.item else "funds"
                _add(state, order.actor, given, -order.amount)
            case act.Guess():
                made = (order.actor, order.type, order.subject)
                state.now.guesses[made] = state.now.guesses.get(made, 0) + 1
            case act.CommandSpell():
                state.characters[order.actor].count(("spell", order.kind))

    def begin_anew(self, state: War) -> None:
        state.scene, state.now = max(1, state.scene), Scene(phase=state.now.phase)


def _add(war: War, character: str, account: AccountKey, amount: int) -> None:
    balances = war.characters[character].balances
    balances[account] = balances.get(account, 0) + amount


def _others(war: War, actor: Character, role: str) -> list[str]:
    return [key for key in standing(war, role) if not war.on_team(actor, key)]


def _main(war: War, rules: GrailRules, actor: Character) -> Iterator[Offer]:
    region = pick("region", "region", war.regions)
    anywhere = replace(region, required=False)
    methods = [
        Option({} if key == "direct" else {"method": key}, (("method", key),))
        for key in rules.scouting
    ]
    method = Pick("method", methods, preset=True)
    yield offer(act.Scout, actor.id, region, method, _golden_rule(actor, "intel"))
    yield offer(act.Rest, actor.id, anywhere)
    for activity in _ACTIVITIES:
        asks = _daily_asks(war, rules, actor, activity)
        day = offer(act.DailyLife, actor.id, *asks, activity=("activity", activity))
        yield replace(day, terms=day.terms[1:])
    yield offer(act.Feed, actor.id, region, Blank("victims", (1,), preset=True))
    yield offer(act.DissolveContract, actor.id, anywhere)
    if actor.id not in war.partners:
        other = "master" if actor.is_servant else "servant"
        partner = pick(other, "who", _others(war, actor, "character"))
        order = {"type": "form_contract", actor.role: actor.id}
        yield Offer(order, (("action", "form_contract"),), [partner, anywhere])


def _daily_asks(war: War, rules: GrailRules, actor: Character, activity: str) -> Iterator[Ask]:
    terms: ActivityRule = getattr(rules.daily_life, activity)
    if rewards := list(_rewards(war, actor, terms)):
        # A reward that is not asked for is not given, so one that needs no subject is preset.
        yield Pick("reward", rewards, required=False, preset="subject" not in rewards[0].fields)
    if activity in daily_life.GOING_OUT:
        partner = [war.partners[actor.id]] if actor.id in war.partners else []
        company = [[key] for key in (*partner, *_others(war, actor, "subject"))]
        company += [partner + one for one in company[1:] if partner]
        yield pick("companions", "who", company, required=activity == "romance")
        most = min(rules.trust.move, _MOST_NUMBERS)
        yield pick(
            "trust_change", "+", (*range(most, 0, -1), *range(-1, -most - 1, -1)), required=False
        )
    if terms.restores and not actor.is_servant:
        yield pick("restore", "account", ("luck", "conviction"), required=False)
    # Which regions have the tags that it needs is the GM's to know.
    yield replace(pick("region", "region", war.regions, required=bool(terms.tags)), secret=True)


def _rewards(war: War, actor: Character, terms: ActivityRule) -> Iterator[Option]:
    of_others = [reward for reward in terms.rewards if reward in ("rumor", "lore")]
    yield from options("reward", "reward", (r for r in terms.rewards if r not in of_others))
    for reward in of_others:
        for key in _others(war, actor, "subject"):
            yield Option({"reward": reward, "subject": key}, (("reward", reward), ("who", key)))


def _golden_rule(actor: Character, choice: str) -> Pick:
    use = {"actor": actor.id, "skill": "golden_rule", "choice": choice}
    option = Option({"skill_uses": [use]}, (("skill", "golden_rule"), ("choice", choice)))
    return Pick("skill_uses", [option] if "golden_rule" in actor.skills else [], required=False)


def _names(war: War, actor: Character) -> Iterator[Offer]:
    others = _others(war, actor, "character")
    subject, guess = pick("subject", "who", others), Blank("guess", ("?",))
    yield offer(act.GuessName, actor.id, subject, guess, _golden_rule(actor, "merit"))
    yield offer(act.GuessKeyword, actor.id, subject, guess)
    if actor.is_servant:
        yield offer(act.RevealName, actor.id, pick("to", "who", others))
        for phantasm in actor.servant_sheet.phantasms:
            use = offer(act.UsePhantasm, actor.id, phantasm=("", phantasm.id))
            yield replace(use, terms=(use.terms[0], ("", phantasm.title)))


def _spells(rules: GrailRules, actor: Character) -> Iterator[Offer]:
    for kind in rules.command_spells.outside_battle:
        asks = [pick("trust_to", "trust_to", ("max", "min"))] if kind == "bind" else []
        yield offer(act.CommandSpell, actor.id, *asks, kind=("spell", kind))


def _spending(rules: GrailRules, actor: Character) -> Iterator[Offer]:
    for upgrade in act.UPGRADES[actor.role]:
        asks: list[Ask] = [Blank("target", ("a", "b"))] if upgrade == "new_strategy" else []
        if targets := upgrades.targets_of(actor, upgrade, rules):
            asks.append(pick("target", targets[1], targets[0]))
        yield offer(act.SpendExperience, actor.id, *asks, upgrade=("upgrade", upgrade))
    for use in rules.merit_uses:
        stats = ("combat", "magic") if use == "restore_stat" else ()
        target = pick("target", "account", stats, required=False)
        yield offer(act.SpendMerit, actor.id, target, use=("use", use))


def _trade(war: War, rules: GrailRules, actor: Character) -> Iterator[Offer]:
    for item, terms in rules.items.items():
        shares = dict.fromkeys([*range(min(terms.price, _MOST_NUMBERS)), terms.price])
        splits = [Option({"funds": n} if n else {}, (("", n),)) for n in shares]
        yield offer(act.BuyItem, actor.id, Pick("funds", splits, preset=True), item=("item", item))
    owned = [item for item in actor.items() if item in rules.items]
    yield from (offer(act.UseItem, actor.id, item=("item", item)) for item in owned)
    for item in owned:
        paid = Price(actor.id, "funds", items.proceeds(item, rules).size)
        yield replace(offer(act.SellItem, actor.id, item=("item", item)), proceeds=(paid,))
    asks = (pick("to", "who", standing(war, "character")), Blank("amount", (1,), preset=True))
    yield offer(act.Give, actor.id, *asks, account=("account", "funds"))
    for item in owned:
        gift = offer(act.Give, actor.id, *asks, item=("item", item))
        yield replace(gift, order=gift.order | {"account": "items"})
