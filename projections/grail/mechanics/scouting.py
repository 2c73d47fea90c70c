"""Scouting (정찰) and rumors: how a team looks for the others, and what it finds out."""

from collections.abc import Sequence
from functools import lru_cache, partial

from msgspec.structs import replace

from domain.grail.actions import HearRumor, Scout, Sighting
from domain.grail.rules import GrailRules
from projections.engine.book import Audience, Notice
from projections.engine.mechanics import by_team
from projections.grail import encounters, whereabouts
from projections.grail.ledgers import intel
from projections.grail.mechanics import skills
from projections.grail.state import Character, War, WarBook, WarDraft, WarMechanic

_FROM_AFAR = ("clairvoyance", "crystal_ball")


def _check(book: WarBook, action: Scout) -> None:
    whereabouts.check_free(book, action.actor, "/actor")
    _check_method(book, action)
    if action.method != "residue":
        for n, found in enumerate(action.found):
            whereabouts.check_present(book, found, f"/found/{n}")
    if action.skill_uses:
        skills.check_uses(book, action.skill_uses, action.actor)
        skills.check_shot(book, action)


def _check_method(book: WarBook, action: Scout) -> None:
    actor, rule = book.state.characters[action.actor], f"scouting.{action.method}"
    method = book.rules.scouting[action.method]
    if method.who not in ("anyone", actor.role):
        book.refuse("wrong_role", rule, "/method", character=actor.id, role=method.who)
    elif action.method == "clairvoyance":
        _check_clairvoyance(book, action, actor, rule)
    elif action.method == "crystal_ball":
        if actor.owned("crystal_ball") < 1:
            book.refuse("lacks_item", rule, "/method", character=actor.id, item="crystal_ball")
        if book.state.now.at.get(actor.id) == action.region:
            book.refuse("own_region", rule, "/region", character=actor.id)


def _check_clairvoyance(book: WarBook, action: Scout, actor: Character, rule: str) -> None:
    war, rank = book.state, actor.skill("clairvoyance", book.rules)
    if not rank:
        book.refuse("lacks_skill", rule, "/method", character=actor.id, skill="clairvoyance")
    elif here := war.now.at.get(actor.id):
        steps = rank * book.rules.scouting["clairvoyance"].steps
        if action.region not in whereabouts.regions_within(war, here, steps):
            book.refuse("too_far", rule, "/region", region=action.region, start=here, steps=steps)
        if whereabouts.found_in(war, actor, {here}):
            book.refuse("not_alone", rule, "/method", character=actor.id)


def _set_out(war: War, action: Scout) -> None:
    whereabouts.occupy(war, action.actor, None if action.method in _FROM_AFAR else action.region)


def _scout(book: WarBook, action: Scout) -> None:
    _set_out(book.state, action)
    _find_out(book, action)
    _earn(book, action)
    if action.skill_uses:
        skills.count_uses(book, action.skill_uses)
        skills.shoot(book, action)


def _find_out(book: WarBook, action: Scout) -> None:
    war, rule = book.state, f"scouting.{action.method}"
    actor, method = war.characters[action.actor], book.rules.scouting[action.method]
    if method.track:
        for subject in dict.fromkeys(action.found):
            intel.gain(
                book, actor, subject, method.track, rule, (method.cap, rule), action.skill_uses
            )
    if action.method == "direct":
        cap = (book.rules.intel.workshop_scouted, "intel.workshop_scouted")
        for caster in war.workshops.get(action.region, ()):
            if not war.characters[caster].fallen:
                intel.gain(book, actor, caster, "workshop", cap[1], cap, action.skill_uses)
        if not actor.is_servant and (notes := war.regions[action.region].notes):
            book.tell("region_notes", rule, actor.id, region=action.region, notes=notes)
    _sense(book, action)


def _senses(war: War, action: Scout) -> bool:
    return action.method == "direct" and war.characters[action.actor].is_servant


def _sense(book: WarBook, action: Scout) -> None:
    """A Servant senses who is next to it. That is known only once all have moved, as in a draft."""
    war, actor = book.state, book.state.characters[action.actor]
    if action.sensed:
        book.notices.append(_nearby(actor.id, action.sensed, "team"))
    elif action.sensed is not None:
        book.tell("nobody_nearby", "scouting.direct", actor.id)
    elif _senses(war, action) and (so_far := _around(war, action)):
        book.notices.append(_nearby(actor.id, tuple(so_far), "gm"))
        book.warn("nearby_untold", "scouting.direct", actor.id)


def _around(war: War, scout: Scout) -> list[Sighting]:
    there = whereabouts.found_in(war, war.characters[scout.actor], war.adjacent[scout.region])
    return [Sighting(key, war.now.at[key]) for key in there]


@lru_cache(maxsize=4096)  # a long war repeats them, and keeps every notice
def _nearby(actor: str, sensed: tuple[Sighting, ...], to: Audience) -> Notice:
    regions: dict[str, list[str]] = {}
    for sighting in sensed:
        regions.setdefault(sighting.region, []).append(sighting.character)
    params = {"nearby": [sighting.character for sighting in sensed], "regions": regions}
    return Notice("nearby", "scouting.direct", actor, to, params)


def _earn(book: WarBook, action: Scout) -> None:
    actor, rule = book.state.characters[action.actor], "experience.scout"
    if not book.rules.scouting[action.method].experience:
        book.why_not("method_pays_nothing", rule, actor, "experience", method=action.method)
    elif book.gained("intel"):
        book.post(actor, "experience", rule, book.rules.experience.scout)
    else:
        book.why_not("no_intel_gained", rule, actor, "experience")


def _scout_together(draft: WarDraft, scouts: Sequence[Scout]) -> None:
    """All set out at once, so each can find the others."""
    planned = draft.state.copy()
    for scout in scouts:
        if draft.passes(scout) and scout.actor not in planned.now.acted:
            _set_out(planned, scout)
    for scout in scouts:
        if not draft.passes(scout):
            draft.attempt(scout)
            continue
        actor = planned.characters[scout.actor]
        # Concealment goes by the intel that the seeker had as all set out.
        finds = partial(encounters.can_find, draft, actor)
        scout = replace(scout, found=tuple(filter(finds, _found(planned, draft.rules, scout))))
        if _senses(planned, scout) and planned.adjacent[scout.region]:
            sensed = (each for each in _around(planned, scout) if finds(each.character))
            scout = replace(scout, sensed=tuple(sensed))
        draft.attempt(scout)


def _found(war: War, rules: GrailRules, scout: Scout) -> list[str]:
    actor, regions = war.characters[scout.actor], {scout.region}
    if scout.method == "residue":
        # Whoever has been there, in this scene or the last, left something behind.
        visits = (*war.last_at.items(), *war.now.at.items())
        there = dict.fromkeys(key for key, region in visits if region == scout.region)
        return [key for key in there if not (war.on_team(actor, key) or war.characters[key].fallen)]
    if scout.method == "crystal_ball":
        regions = whereabouts.regions_within(
            war, scout.region, rules.scouting["crystal_ball"].steps
        )
        regions.discard(war.now.at.get(actor.id, ""))
    if scout.method == "clairvoyance":
        # It looks out from where it is, and past that only if nobody is there.
        here, rank = war.now.at.get(actor.id), actor.skill("clairvoyance", rules)
        if here and (close_by := whereabouts.found_in(war, actor, {here})):
            return close_by
        steps = rank * rules.scouting["clairvoyance"].steps
        regions = whereabouts.regions_within(war, here or scout.region, steps)
    return whereabouts.found_in(war, actor, regions)


def _hear(book: WarBook, action: HearRumor) -> None:
    intel.gain(book, book.state.characters[action.actor], action.subject, "rumor", "intel.hearsay")


mechanic = WarMechanic()

mechanic.declare(
    Scout,
    checks=[_check],
    effects=[_scout],
    seen=by_team("region", "method", "found", "sensed", "skill_uses"),
    declarable=True,
    gm_decides=("found", "sensed"),
    draft=_scout_together,
    example={"actor": "seoyeon", "region": "bridge", "found": ["crimson"]},
)
mechanic.declare(
    HearRumor,
    effects=[_hear],
    seen=by_team("subject", "source"),
    example={"actor": "seoyeon", "subject": "crimson", "source": "florist"},
)
