"""True Names, keywords and Noble Phantasms: how they become known."""

from msgspec import Struct

from domain.grail import near_misses
from domain.grail.actions import GuessKeyword, GuessName, RevealName, UsePhantasm
from domain.grail.sheets import AddServant, Phantasm
from domain.input.spelling import bare
from domain.tally import Tally
from domain.values import Json
from projections.engine.mechanics import by_team
from projections.grail.fight import Fight, find_phantasm
from projections.grail.ledgers import intel
from projections.grail.ledgers.golden_rule import gild
from projections.grail.mechanics import skills
from projections.grail.state import Character, WarBook, WarMechanic


class Verdict(Struct, frozen=True):
    """A guess, judged. `found` is the name or keyword that it hit, if the team lacked it."""

    action: GuessName | GuessKeyword
    actor: Character
    subject: Character
    right: bool
    found: str | None


def names_of(sheet: AddServant) -> tuple[str, ...]:
    return (sheet.true_name, *sheet.aliases)


def _judge_name(book: WarBook, action: GuessName) -> Verdict:
    actor, subject = book.state.characters[action.actor], book.state.characters[action.subject]
    sheet = subject.servant_sheet
    matched = _match(action.guess, names_of(sheet)) is not None
    right = matched if action.correct is None else action.correct
    is_new = right and not actor.knows_name(subject.id) and actor is not subject
    return Verdict(action, actor, subject, right, sheet.true_name if is_new else None)


def _judge_keyword(book: WarBook, action: GuessKeyword) -> Verdict:
    actor, subject = book.state.characters[action.actor], book.state.characters[action.subject]
    keywords = subject.servant_sheet.keywords
    had = [fact[2] for fact in actor.known if fact[:2] == (subject.id, "keyword")]
    matched = _match(action.guess, keywords)
    right = matched is not None if action.correct is None else action.correct
    # What the GM accepts without a match counts as a keyword of its own.
    keyword = matched or action.guess
    is_new = not _match(keyword, had) and len(had) < max(len(keywords), book.rules.names.keywords)
    return Verdict(action, actor, subject, right, keyword if right and is_new else None)


def _match(guess: str, answers: tuple[str, ...] | list[str]) -> str | None:
    wanted = bare(guess) or guess
    return next((answer for answer in answers if (bare(answer) or answer) == wanted), None)


def _check_guess(book: WarBook, verdict: Verdict) -> None:
    actor, subject, limit = verdict.actor, verdict.subject.id, book.rules.names.guesses
    if book.state.on_team(actor, subject):
        book.refuse("own_team", "intel.own_team", "/subject", character=actor.id, subject=subject)
    if _guesses(book, verdict) >= limit:
        book.refuse("guessed_already", "names.guesses", "/subject", subject=subject, limit=limit)
    skills.check_uses(book, verdict.action.skill_uses, actor.id)


def _guesses(book: WarBook, verdict: Verdict) -> int:
    made, team = book.state.now.guesses, book.state.team(verdict.actor)
    return max(made.get((m.id, verdict.action.type, verdict.subject.id), 0) for m in team)


def _check_name_guess(book: WarBook, verdict: Verdict) -> None:
    actor, subject = verdict.actor, verdict.subject.id
    has, needs = intel.best_grade(actor, subject, book.rules), book.rules.names.guess_grade
    if actor.knows_name(subject):
        book.refuse("name_known", "names.known", "/subject", character=actor.id, subject=subject)
    elif has < needs and not any(f[:2] == (subject, "phantasm_name") for f in actor.known):
        rule = "names.guess_grade"
        book.refuse("too_little_intel", rule, "/subject", subject=subject, needs=needs, has=has)


def _guess(book: WarBook, verdict: Verdict) -> None:
    actor, subject, action = verdict.actor, verdict.subject, verdict.action
    team, made = book.state.team(actor), _guesses(book, verdict) + 1
    for member in team:
        book.state.now.guesses[member.id, action.type, subject.id] = made
    skills.count_uses(book, action.skill_uses)
    if verdict.found is None:
        code = "found_before" if verdict.right else "wrong_guess"
        book.why_not(code, "names.guesses", actor, "experience", subject=subject.id)
        if not verdict.right and action.correct is None:
            _doubt(book, action, subject.servant_sheet)
    elif isinstance(action, GuessName):
        intel.learn_name(book, actor, subject, "names.guess_grade")
        book.post(actor, "experience", "experience.true_name", book.rules.experience.true_name)
        gain = Tally("merit.true_name", book.rules.merit.true_name)
        gild(book, gain, action.skill_uses, actor.id, "merit")
        book.post(actor, "merit", "merit.true_name", gain)
    else:
        for member in team:
            member.known |= {(subject.id, "keyword", verdict.found)}
        book.tell(
            "keyword_found", "names.keywords", actor.id, subject=subject.id, keyword=verdict.found
        )
        book.post(actor, "experience", "experience.keyword", book.rules.experience.keyword)


def _doubt(book: WarBook, action: GuessName | GuessKeyword, sheet: AddServant) -> None:
    """Matching is exact, so the GM should look at a guess that may be another spelling."""
    answers = names_of(sheet) if isinstance(action, GuessName) else sheet.keywords
    about: Json = {"subject": sheet.id, "guess": action.guess}
    if near := near_misses.closest(action.guess, answers):
        book.warn("near_miss", "names.guesses", action.actor, answer=near, **about)
    elif answers and not near_misses.share_a_script(action.guess, answers):
        book.warn("other_script", "names.guesses", action.actor, answer=answers[0], **about)


def _check_reveal(book: WarBook, action: RevealName) -> None:
    war = book.state
    if war.on_team(war.characters[action.actor], action.to):
        book.refuse("own_team", "names.reveal", "/to", character=action.actor, subject=action.to)
    elif war.characters[action.to].knows_name(action.actor):
        book.refuse("name_known", "names.reveal", "/to", character=action.to, subject=action.actor)


def _reveal(book: WarBook, action: RevealName) -> None:
    servant = book.state.characters[action.actor]
    intel.learn_name(book, book.state.characters[action.to], servant, "names.reveal")
    servant.count(("told", action.to))


def _check_drama(book: WarBook, action: UsePhantasm) -> None:
    find_phantasm(book, book.state.characters[action.actor], action.phantasm, "phantasm")


def _drama(book: WarBook, action: UsePhantasm) -> None:
    servant, at = book.state.characters[action.actor], book.rules.names.drama
    phantasm = servant.servant_sheet.phantasm(action.phantasm)
    assert phantasm
    uses = servant.count(("drama", phantasm.id))
    book.tell("phantasm_used", "names.drama", servant.id, "public")
    book.tell("own_phantasm", "names.drama", servant.id, title=phantasm.title)
    for what, needed in (
        ("phantasm_title", at.title),
        ("phantasm_effect", at.effect),
        ("phantasm_name", at.true_name),
    ):
        if uses >= needed:
            book.state.public.add((servant.id, what, phantasm.id))
            params = intel.phantasm_told(servant, phantasm, what)
            book.tell(what, "names.drama", servant.id, "public", **params)


def battle(book: WarBook, fight: Fight) -> None:
    at = book.rules.names.passive
    for fighter in fight.fighters.values():
        if not (fighter.releases or fighter.passives):
            continue
        servant = fighter.character
        opponents = [opponent.character for opponent in fight.opponents(fighter)]
        for phantasm in dict.fromkeys(release.phantasm for release in fighter.releases):
            book.state.public.add((servant.id, "phantasm_title", phantasm.id))
            params = intel.phantasm_told(servant, phantasm, "phantasm_title")
            book.tell("phantasm_released", "names.released", servant.id, "public", **params)
            for witness in fight.witnesses(fighter, phantasm.id):
                learner = witness.character
                _learn(book, learner, servant, phantasm, "phantasm_name", "names.released")
        for phantasm in fighter.passives:
            for opponent in opponents:
                uses = servant.count(("passive", phantasm.id, opponent.id))
                if uses >= at.title:
                    _learn(book, opponent, servant, phantasm, "phantasm_title", "names.passive")
                    _learn(book, opponent, servant, phantasm, "phantasm_effect", "names.passive")
                if uses >= at.true_name:
                    _learn(book, opponent, servant, phantasm, "phantasm_name", "names.passive")


def _learn(
    book: WarBook, learner: Character, servant: Character, phantasm: Phantasm, what: str, rule: str
) -> None:
    fact = (servant.id, what, phantasm.id)
    if fact not in learner.known and not book.state.on_team(learner, servant.id):
        for member in book.state.team(learner):
            member.known |= {fact}
        book.tell(what, rule, learner.id, **intel.phantasm_told(servant, phantasm, what))


mechanic = WarMechanic()

mechanic.declare(
    UsePhantasm,
    checks=[_check_drama],
    effects=[_drama],
    seen=by_team("phantasm"),
    declarable=True,
    example={"actor": "azure", "phantasm": "horn"},
)
mechanic.declare(
    RevealName,
    checks=[_check_reveal],
    effects=[_reveal],
    seen=by_team("to"),
    declarable=True,
    example={"actor": "crimson", "to": "azure"},
)
mechanic.declare(
    GuessKeyword,
    read=_judge_keyword,
    checks=[_check_guess],
    effects=[_guess],
    seen=by_team("subject", "guess", "skill_uses"),
    declarable=True,
    gm_decides=("correct",),
    example={"actor": "seoyeon", "subject": "crimson", "guess": "egg"},
)
mechanic.declare(
    GuessName,
    read=_judge_name,
    checks=[_check_guess, _check_name_guess],
    effects=[_guess],
    seen=by_team("subject", "guess", "skill_uses"),
    declarable=True,
    gm_decides=("correct",),
    example={"actor": "crimson", "subject": "azure", "guess": "Roland"},
)
