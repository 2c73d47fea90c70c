"""Intel (정보점): what a team has found out about each other character."""

from collections.abc import Sequence

from domain.grail.actions import DailyLife, FormContract, HearRumor, Scout, SkillUse
from domain.grail.rules import GrailRules
from domain.grail.sheets import AddServant
from domain.tally import Tally
from projections.book import Bound
from projections.grail import scenes
from projections.grail.fight import Fight, Fighter
from projections.grail.skills import gild
from projections.grail.state import Character, WarBook

TRACKS = ("encounter", "rumor", "combat", "lore")
_HELD_BELOW = {"rumor": ("encounter", "intel.rumor_cap"), "lore": ("combat", "intel.lore_cap")}


def main_tracks(rules: GrailRules) -> tuple[str, ...]:
    return ("general",) if rules.intel.single_track else TRACKS


def track_in(rules: GrailRules, track: str) -> str:
    """Where this edition keeps a track's points."""
    return "general" if rules.intel.single_track and track in TRACKS else track


def best_grade(observer: Character, subject: str, rules: GrailRules) -> int:
    return max(observer.balances.get(("intel", subject, t), 0) for t in main_tracks(rules))


def ceiling(rules: GrailRules, track: str) -> Bound:
    if track == "workshop":
        return (rules.intel.workshop_fought, "intel.workshop_fought")
    return (rules.intel.max, "intel.max")


def gain(
    book: WarBook,
    observer: Character,
    subject: str,
    track: str,
    rule: str,
    cap: Bound | None = None,
    skill_uses: Sequence[SkillUse] = (),
) -> None:
    """One gain for the observer's team, as far as the lowest cap lets it go."""
    war, rules = book.state, book.rules
    account = ("intel", subject, track_in(rules, track))
    if war.on_team(observer, subject):
        book.why_not("own_team", "intel.own_team", observer, account)
        return
    caps = [cap, ceiling(rules, track)] if cap else [ceiling(rules, track)]
    if track == "lore" and not (subject in war.characters and war.characters[subject].is_servant):
        caps.insert(0, (0, "intel.no_lore"))
    if track in _HELD_BELOW and not rules.intel.single_track:
        above, cap_rule = _HELD_BELOW[track]
        caps.append((observer.balances.get(("intel", subject, above), 0), cap_rule))
    points = gild(book, Tally("intel.gain", rules.intel.gain), skill_uses, observer.id, "intel")
    share(book, observer, account, rule, points, min(caps, key=lambda bound: bound[0]))


def share(
    book: WarBook,
    observer: Character,
    account: tuple[str, str, str],
    rule: str,
    points: int | Tally,
    bound: Bound,
) -> None:
    """Posts to both partners. Where the rules say so, enough intel gives the True Name away."""
    war, grade, subject = book.state, book.rules.intel.name_grade, account[1]
    for member in war.team(observer):
        if member.id != subject:
            book.post(member, account, rule, points, bound)
    if grade and (target := war.characters.get(subject)) and target.is_servant:
        reached = best_grade(observer, subject, book.rules) >= grade
        if reached and not observer.knows_name(subject):
            learn_name(book, observer, target, "intel.name_grade")


def learn_name(book: WarBook, learner: Character, servant: Character, rule: str) -> None:
    for member in book.state.team(learner):
        if member is not servant:
            member.known.add((servant.id, "true_name", ""))
    name = servant.servant_sheet.true_name
    book.tell("name_learnt", rule, learner.id, subject=servant.id, true_name=name)


def check_scout(book: WarBook, action: Scout) -> None:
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
        if action.region not in scenes.regions_within(war, here, steps):
            book.refuse("too_far", rule, "/region", region=action.region, start=here, steps=steps)
        if scenes.found_in(war, actor, {here}):
            book.refuse("not_alone", rule, "/method", character=actor.id)


def scout(book: WarBook, action: Scout) -> None:
    war, rule = book.state, f"scouting.{action.method}"
    actor, method = war.characters[action.actor], book.rules.scouting[action.method]
    if method.track:
        for subject in dict.fromkeys(action.found):
            gain(book, actor, subject, method.track, rule, (method.cap, rule), action.skill_uses)
    if action.method == "direct":
        cap = (book.rules.intel.workshop_scouted, "intel.workshop_scouted")
        for caster in war.workshops.get(action.region, ()):
            if not war.characters[caster].fallen:
                gain(book, actor, caster, "workshop", cap[1], cap, action.skill_uses)
        _look_around(book, actor, action.region)


def _look_around(book: WarBook, actor: Character, region: str) -> None:
    """A Master reads the region's notes, and a Servant senses who is next to it."""
    war = book.state
    if not actor.is_servant:
        if notes := war.regions[region].notes:
            book.tell("region_notes", "scouting.direct", actor.id, region=region, notes=notes)
    elif nearby := scenes.found_in(war, actor, war.adjacent[region]):
        # Whereabouts are complete only once the scene is, so it is for the GM to pass this on.
        book.tell("nearby", "scouting.direct", actor.id, "gm", nearby=nearby)


def battle(book: WarBook, fight: Fight) -> None:
    for observer in fight.fighters.values():
        for opponent in fight.opponents(observer):
            if observer.character.is_servant == opponent.character.is_servant:
                _observe(book, fight, observer.character, opponent)
    for caster in book.state.workshops.get(fight.battle.region, ()):
        if caster in fight.fighters:
            _see_workshop(book, fight, fight.fighters[caster])


def _observe(book: WarBook, fight: Fight, observer: Character, opponent: Fighter) -> None:
    subject, uses = opponent.character.id, fight.battle.skill_uses
    account = ("intel", subject, track_in(book.rules, "combat"))
    had, needs = fight.exchanges_between(observer.id, subject), book.rules.intel.combat_exchanges
    if not opponent.front:
        book.why_not("back_row", "intel.combat_front", observer, account)
    elif had < needs:
        book.why_not(
            "few_exchanges", "intel.combat_exchanges", observer, account, had=had, needs=needs
        )
    else:
        gain(book, observer, subject, "combat", "intel.combat_exchanges", skill_uses=uses)
        if opponent.releases:
            gain(book, observer, subject, "lore", "intel.battle_lore", skill_uses=uses)


def _see_workshop(book: WarBook, fight: Fight, caster: Fighter) -> None:
    """Once for each opposing team. Its Servant looks, if it is there, as it may double the gain."""
    subject, uses, seen = caster.character.id, fight.battle.skill_uses, set[str]()
    for opponent in sorted(fight.opponents(caster), key=lambda f: not f.character.is_servant):
        observer = opponent.character
        if observer.id not in seen:
            seen.update(member.id for member in book.state.team(observer))
            gain(book, observer, subject, "workshop", "intel.workshop_fought", skill_uses=uses)


def hear_rumor(book: WarBook, action: HearRumor) -> None:
    gain(book, book.state.characters[action.actor], action.subject, "rumor", "intel.hearsay")


def daily_life(book: WarBook, action: DailyLife) -> None:
    war, rule = book.state, f"daily_life.{action.activity}"
    actor = war.characters[action.actor]
    if action.activity == "romance":
        for companion in dict.fromkeys(action.companions):
            gain(book, actor, companion, "encounter", rule)
    if action.subject is None or (track := _reward(book, action)) is None:
        return
    if action.activity != "outing" or war.partners.get(actor.id) in action.companions:
        gain(book, actor, action.subject, track, rule)
    else:
        account = ("intel", action.subject, track_in(book.rules, track))
        book.why_not("without_partner", rule, actor, account)


def _reward(book: WarBook, action: DailyLife) -> str | None:
    """The track that is asked for. On an outing, naming a subject is asking enough."""
    offered = book.rules.daily_life.outing.rewards if action.activity == "outing" else ()
    asked = (action.reward,) if action.reward else offered
    return next((reward for reward in asked if reward in TRACKS), None)


def pool(book: WarBook, action: FormContract | AddServant) -> None:
    """New partners both rise to the higher value, on everyone but each other."""
    if action.master is None:
        return
    master = book.state.characters[action.master]
    team = book.state.team(master)
    for giver, taker in (team, team[::-1]):
        for account, held in giver.balances.items():
            on_others = account[0] == "intel" and account[1] != taker.id
            if on_others and (more := held - taker.balances.get(account, 0)) > 0:
                book.post(taker, account, "intel.shared", more)
        taker.known |= {fact for fact in giver.known if fact[0] != taker.id}
    master.known.add((team[1].id, "true_name", ""))
