"""Intel (정보점): what a team has found out about each other character."""

from collections.abc import Mapping, Sequence

from domain.grail.actions import SkillUse
from domain.grail.rules import GrailRules
from domain.grail.sheets import Phantasm
from domain.tally import Tally
from domain.values import Json
from projections.engine.book import Bound
from projections.engine.state import AccountKey
from projections.grail import dossiers
from projections.grail.dossiers import main_tracks, track_in
from projections.grail.fight import Fight, Participant
from projections.grail.ledgers.golden_rule import gild
from projections.grail.state import Character, WarAccount, WarBook

_HELD_BELOW = {"rumor": ("encounter", "intel.rumor_cap"), "lore": ("combat", "intel.lore_cap")}


class _Intel(WarAccount):
    tracked = True

    def tracks(self, rules: GrailRules) -> tuple[str, ...]:
        return (*main_tracks(rules), "workshop")

    def track_for(self, rules: GrailRules, written: str | None) -> str | None:
        return track_in(rules, written or "general") if rules.intel.single_track else written

    def grade(self, rules: GrailRules, tracks: Mapping[str, int]) -> int:
        return max(tracks.get(track, 0) for track in main_tracks(rules))

    def ceiling(self, rules: GrailRules, holder: Character, key: AccountKey) -> Bound:
        return ceiling(rules, key[2] or "")

    def move(
        self, book: WarBook, holder: Character, key: AccountKey, rule: str, amount: int
    ) -> None:
        share(book, holder, key, rule, amount, self.bound(book.rules, holder, key, amount))

    def award(
        self, book: WarBook, holder: Character, key: AccountKey, rule: str, amount: int
    ) -> None:
        if amount < 0:
            self.move(book, holder, key, rule, amount)
        elif not book.state.on_team(holder, key[1]):
            share(book, holder, key, rule, amount, _lowest_cap(book, holder, key[1], key[2] or ""))


ACCOUNT = _Intel("intel", per="subject", learnt=True, table="knowledge", beside=("known_names",))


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
    points = gild(book, Tally("intel.gain", rules.intel.gain), skill_uses, observer.id, "intel")
    share(book, observer, account, rule, points, _lowest_cap(book, observer, subject, track, cap))


def _lowest_cap(
    book: WarBook, observer: Character, subject: str, track: str, cap: Bound | None = None
) -> Bound:
    war, rules = book.state, book.rules
    caps = [cap, ceiling(rules, track)] if cap else [ceiling(rules, track)]
    if track == "lore" and not (subject in war.characters and war.characters[subject].is_servant):
        caps.insert(0, (0, "intel.no_lore"))
    if track in _HELD_BELOW and not rules.intel.single_track:
        above, cap_rule = _HELD_BELOW[track]
        caps.append((observer.balances.get(("intel", subject, above), 0), cap_rule))
    return min(caps, key=lambda bound: bound[0])


def share(
    book: WarBook,
    observer: Character,
    account: AccountKey,
    rule: str,
    points: int | Tally,
    bound: Bound | None,
) -> None:
    """Posts to both partners. Where the rules say so, enough intel gives the True Name away."""
    war, grade, subject = book.state, book.rules.intel.name_grade, account[1]
    points, bound = book.altered(observer, account, rule, points, bound)
    for member in war.team(observer):
        if member.id == subject:
            continue
        gained = book.enter(member, account, rule, points, bound)
        if gained > 0 and member is observer:
            now, track = dossiers.grades([member], subject, book.rules), account[2] or ""
            dossiers.announce(book, member, subject, {**now, track: now.get(track, 0) - gained})
    if grade and (target := war.characters.get(subject)) and target.is_servant:
        reached = best_grade(observer, subject, book.rules) >= grade
        if reached and not observer.knows_name(subject):
            learn_name(book, observer, target, "intel.name_grade")


def learn_name(book: WarBook, learner: Character, servant: Character, rule: str) -> None:
    for member in book.state.team(learner):
        if member is not servant:
            member.known |= {(servant.id, "true_name", "")}
    name = servant.servant_sheet.true_name
    book.tell("name_learnt", rule, learner.id, subject=servant.id, true_name=name)


def battle(book: WarBook, fight: Fight) -> None:
    for observer in fight.fighters.values():
        for opponent in fight.opponents(observer):
            if observer.character.is_servant == opponent.character.is_servant:
                _observe(book, fight, observer.character, opponent)
    for caster in book.state.workshops.get(fight.battle.region, ()):
        if caster in fight.fighters:
            _see_workshop(book, fight, fight.fighters[caster])


def _observe(book: WarBook, fight: Fight, observer: Character, opponent: Participant) -> None:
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


def _see_workshop(book: WarBook, fight: Fight, caster: Participant) -> None:
    """Once for each opposing team. Its Servant looks, if it is there, as it may double the gain."""
    subject, uses, seen = caster.character.id, fight.battle.skill_uses, set[str]()
    for opponent in sorted(fight.opponents(caster), key=lambda f: not f.character.is_servant):
        observer = opponent.character
        if observer.id not in seen:
            seen.update(member.id for member in book.state.team(observer))
            gain(book, observer, subject, "workshop", "intel.workshop_fought", skill_uses=uses)


def pool(book: WarBook, master: Character) -> None:
    """New partners both rise to the higher value, on everyone but each other."""
    team = book.state.team(master)
    for giver, taker in (team, team[::-1]):
        before: dict[str, dossiers.Grades] = {}
        for account, held in giver.balances.items():
            on_others = account[0] == "intel" and (subject := account[1]) != taker.id
            if on_others and (more := held - taker.balances.get(account, 0)) > 0:
                before.setdefault(subject, dossiers.grades([taker], subject, book.rules))
                book.enter(taker, account, "intel.shared", more)
        for subject, grades in before.items():
            dossiers.announce(book, taker, subject, grades)
        _pass_on(book, giver, taker)
    master.known |= {(team[1].id, "true_name", "")}


def _pass_on(book: WarBook, giver: Character, taker: Character) -> None:
    news = sorted(fact for fact in giver.known - taker.known if fact[0] != taker.id)
    taker.known = taker.known.union(news)
    for subject, what, which in news:
        if subject != giver.id and (told := fact_told(book.state.characters[subject], what, which)):
            book.tell(told[0], "intel.shared", taker.id, **told[1])


def fact_told(servant: Character, what: str, which: str) -> tuple[str, Json] | None:
    """The notice for something learnt of a Servant, unless its sheet no longer has that."""
    about, sheet = {"subject": servant.id}, servant.servant_sheet
    if what == "true_name":
        return "name_learnt", about | {"true_name": sheet.true_name}
    if what == "keyword":
        return "keyword_found", about | {"keyword": which}
    phantasm = sheet.phantasm(which)
    return (what, phantasm_told(servant, phantasm, what)) if phantasm else None


def phantasm_told(servant: Character, phantasm: Phantasm, what: str) -> Json:
    shown = {"subject": servant.id, "title": phantasm.title}
    if what == "phantasm_effect":
        return shown | {"effect": phantasm.effect}
    return shown | {"true_name": phantasm.true_name} if what == "phantasm_name" else shown
