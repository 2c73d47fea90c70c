"""From a scene's declared actions to a draft of what happened."""

from collections import defaultdict
from collections.abc import Sequence

from msgspec.structs import replace

from domain.actions import Action, Disclose
from domain.grail import actions as act
from domain.grail.rules import GrailRules
from domain.refusals import Refusal
from domain.values import Json
from domain.wording import Words
from projections.game import Rehearsal
from projections.grail import scenes
from projections.grail.state import War

# What a player may declare, in the order in which it is resolved, with the fields that are the
# GM's to decide.
DECLARABLE: dict[type[Action], tuple[str, ...]] = {
    act.SellItem: (),
    act.BuyItem: (),
    act.UseItem: (),
    act.SpendExperience: (),
    act.SpendMerit: (),
    act.CommandSpell: (),
    act.DissolveContract: (),
    act.FormContract: (),
    act.DailyLife: ("item",),
    act.Rest: (),
    act.Feed: ("mana_gained",),
    act.Scout: ("found",),
    act.UsePhantasm: (),
    act.RevealName: (),
    act.GuessKeyword: ("correct",),
    act.GuessName: ("correct",),
}


def actors(action: Action) -> tuple[str, ...]:
    if isinstance(action, act.FormContract):
        return (action.master, action.servant)
    return (getattr(action, "actor", ""),)


def overrider(action: Action) -> str | None:
    return (
        action.actor if isinstance(action, act.CommandSpell) and action.kind == "override" else None
    )


def resolve(
    stage: Rehearsal[War], rules: GrailRules, declared: Sequence[Action], words: Words
) -> Json:
    """Tries each action in turn. All scouts set out at once, so each can find the others."""
    by_type = defaultdict(list)
    for action in declared:
        by_type[type(action)].append(action)
    for kind in DECLARABLE:
        if kind is act.Scout:
            _scout_together(stage, rules, [a for a in declared if isinstance(a, act.Scout)], words)
        elif kind is act.DailyLife:
            _keep_company(stage, declared)
        elif kind is act.FormContract:
            _sign(stage, [a for a in declared if isinstance(a, act.FormContract)])
        else:
            for action in by_type[kind]:
                stage.attempt(action)
    return {"away": sorted(stage.state.now.away), "encounters": _encounters(stage.state)}


def _sign(stage: Rehearsal[War], offers: list[act.FormContract]) -> None:
    """A contract takes the main action of both, so both must have declared it."""
    by_pair = defaultdict(list)
    for offer in offers:
        by_pair[offer.master, offer.servant].append(offer)
    for first, *others in by_pair.values():
        if any(other.declaration != first.declaration for other in others):
            stage.attempt(first)
        else:
            stage.set_aside(first, Refusal("one_sided_contract", rule="contracts.partners"))


def _keep_company(stage: Rehearsal[War], declared: Sequence[Action]) -> None:
    """A companion loses its main action, so it must agree. A partner with no plans does."""
    war, outings = stage.state, [a for a in declared if isinstance(a, act.DailyLife)]
    planned = {who for a in declared if isinstance(a, scenes.MainAction) for who in actors(a)}
    invited = {(a.actor, a.activity, companion) for a in outings for companion in a.companions}
    along: set[tuple[str, str]] = set()
    for outing in outings:
        unwilling = [
            companion
            for companion in outing.companions
            if companion in war.characters
            and (companion, outing.activity, outing.actor) not in invited
            and (companion in planned or companion != war.partners.get(outing.actor))
        ]
        if unwilling:
            params = {"character": unwilling[0]}
            stage.set_aside(outing, Refusal("unwilling", params, rule="daily_life.companions"))
        elif (outing.actor, outing.activity) not in along:
            along |= {(c, outing.activity) for c in outing.companions if stage.passes(outing)}
            stage.attempt(outing)


def _scout_together(
    stage: Rehearsal[War], rules: GrailRules, scouts: list[act.Scout], words: Words
) -> None:
    planned = stage.state.copy()
    for scout in scouts:
        if stage.passes(scout) and scout.actor not in planned.now.acted:
            planned.now.acted.add(scout.actor)
            if scout.method not in scenes.REMOTE_METHODS:
                planned.now.at[scout.actor] = scout.region
    for scout in scouts:
        if not stage.passes(scout):
            stage.attempt(scout)
            continue
        stage.attempt(replace(scout, found=tuple(_found(planned, rules, scout))))
        actor = planned.characters[scout.actor]
        nearby = scenes.found_in(planned, actor, planned.adjacent[scout.region])
        if nearby and actor.is_servant and scout.method == "direct":
            text = words.say("notice.nearby", character=actor.id, nearby=nearby)
            to = tuple(member.id for member in planned.team(actor))
            stage.attempt(Disclose(to, text, declaration=scout.declaration))


def _found(war: War, rules: GrailRules, scout: act.Scout) -> list[str]:
    actor, regions = war.characters[scout.actor], {scout.region}
    if scout.method == "residue":
        # Whoever has been there, in this scene or the last, left something behind.
        visits = (*war.last_at.items(), *war.now.at.items())
        there = dict.fromkeys(key for key, region in visits if region == scout.region)
        return [key for key in there if not (war.on_team(actor, key) or war.characters[key].fallen)]
    if scout.method == "crystal_ball":
        regions = scenes.regions_within(war, scout.region, rules.scouting["crystal_ball"].steps)
        regions.discard(war.now.at.get(actor.id, ""))
    return scenes.found_in(war, actor, regions)


def _encounters(war: War) -> list[Json]:
    """Where more than one team is, and so a battle may follow."""
    present = defaultdict(list)
    for key, region in war.now.at.items():
        if key not in war.now.away and not war.characters[key].fallen:
            present[region].append(key)
    return [
        {"region": region, "characters": there}
        for region, there in present.items()
        if any(not war.on_team(war.characters[there[0]], other) for other in there)
    ]
