"""Why a balance is what it is: its postings, with their arithmetic in words."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from msgspec import Struct, to_builtins
from msgspec.structs import asdict, replace

from domain.refusals import NotFoundError
from domain.rules.rule_set import RuleSet
from domain.values import Json, as_id
from domain.wording import Words, keyword
from projections.engine.book import Notice, Posting
from projections.engine.house import holdings
from projections.engine.ids import unknown_choice, unknown_id
from projections.engine.outcome import Outcome
from projections.engine.state import AccountKey, account_fields, parts
from projections.views import documents
from projections.views.answers import CorrectionView
from replays.corrections.differences import Key
from replays.corrections.revisions import Revision, trails
from replays.journal.entries import Record
from replays.journal.journal import Journal
from replays.journal.replay import Replay
from replays.queries.answers import (
    Arithmetic,
    ExplainedPosting,
    ExplainedStep,
    Explanation,
    RemovedPosting,
    RevisionView,
    WhyNot,
)


class Question(Struct, frozen=True, omit_defaults=True):
    """One of a character's accounts. Without its subject or track, it means all of them."""

    character: str
    account: str
    subject: str | None = None
    track: str | None = None

    def covers(self, character: str, account: AccountKey | None) -> bool:
        if character != self.character or account is None:
            return False
        name, subject, track = parts(account)
        return (
            name == self.account and self.subject in (None, subject) and self.track in (None, track)
        )

    def document(self) -> Json:
        return dict(to_builtins(self))


def ask(
    replay: Replay,
    character: str,
    account: str,
    subject: str | None = None,
    track: str | None = None,
) -> Question:
    """The question that those words mean. Raises if there is no such account."""
    state, character = replay.state, as_id(character)
    accounts = replay.game.accounts_under(replay.rules)
    track = track and (keyword(track, "track") or track)
    if character not in state.characters:
        raise NotFoundError(unknown_id(state, character, "character", "/character"))
    if (terms := holdings.meant(accounts, as_id(account))) is None:
        raise NotFoundError(unknown_choice("account", account, list(accounts)))
    if terms.on_sheet and terms.role not in (None, state.characters[character].role):
        raise NotFoundError.of("wrong_role", "/account", character=character, role=terms.role)
    if track is not None and terms.tracked and track not in (tracks := terms.tracks(replay.rules)):
        raise NotFoundError(unknown_choice("track", track, list(tracks)))
    if faults := list(terms.key_faults(subject, track)):
        raise NotFoundError(*faults)
    if subject is not None:
        subject = terms.meant(as_id(subject))
        if subject not in (
            known := terms.subjects(state, replay.rules, state.characters[character])
        ):
            if terms.per == "subject":
                raise NotFoundError(unknown_id(state, subject, "subject", "/subject"))
            raise NotFoundError(unknown_choice("subject", subject, list(known)))
    return Question(character, terms.name, subject, track)


def entries(replay: Replay, question: Question) -> Iterator[tuple[Outcome, Posting | Notice]]:
    """The account's postings, and the notices that say why an action gave it nothing."""
    for outcome in replay.outcomes():
        for entry in outcome.postings + outcome.sheet_postings + outcome.notices:
            # The name first: most are another character's, and a call for each adds up.
            if entry.character == question.character and question.covers(
                entry.character, entry.account
            ):
                yield outcome, entry


def balance(replay: Replay, question: Question) -> int:
    holder = replay.state.characters[question.character]
    held = {**holder.balances, **holder.figures}
    found = [value for key, value in held.items() if question.covers(holder.id, key)]
    key = (question.account, question.subject or "", question.track)
    if not found and question.subject and (resting := replay.game.resting_value(replay.rules, key)):
        return resting[0]
    return sum(found)


def explain(
    replay: Replay, question: Question, words: Words | None = None, journal: Journal | None = None
) -> Json:
    """The GM's explanation, as plain data. Its postings add up to its balance.

    Given the journal, it also says which corrections changed each posting, or removed one.
    """
    return of_account(replay, question, words or Words(), journal).as_json()


def of_account(
    replay: Replay, question: Question, words: Words, journal: Journal | None = None
) -> Explanation:
    words = replay.speaking(words)
    revised = trails(journal, replay, lambda key: question.covers(*key)) if journal else {}
    postings, why_not, counted = [], [], Counter[tuple[int, Key]]()
    for outcome, entry in entries(replay, question):
        if isinstance(entry, Notice):
            why_not.append(_why_not(outcome, entry, words))
            continue
        place = (outcome.seq, (entry.character, entry.account))
        own = revised[place].of(counted[place]) if place in revised else []
        postings.append(
            replace(_posting(outcome, entry, words), corrections=_revisions(own, words))
        )
        counted[place] += 1
    removed = [
        RemovedPosting(seq=seq, **account_fields(key[1]), corrections=_revisions(gone, words))
        for (seq, key), trail in revised.items()
        for gone in trail.removed()
    ]
    return replace(summary(replay, question, postings, why_not, words), removed=removed)


def of_action(replay: Replay, seq: int, words: Words) -> Arithmetic:
    """All that one action did to any account."""
    words, outcome = replay.speaking(words), replay.outcome(seq)
    if outcome is None:
        return Arithmetic(postings=[], why_not=[])
    return Arithmetic(
        postings=[_posting(outcome, posting, words) for posting in outcome.postings],
        why_not=[_why_not(outcome, notice, words) for notice in outcome.notices if notice.account],
    )


def _posting(outcome: Outcome, posting: Posting, words: Words) -> ExplainedPosting:
    return replace(
        worded(posting, outcome.rules, words), seq=outcome.seq, action=to_builtins(outcome.action)
    )


def _why_not(outcome: Outcome, notice: Notice, words: Words) -> WhyNot:
    said = documents.notice(notice, words, WhyNot)
    return replace(said, seq=outcome.seq, scene=outcome.scene, action=to_builtins(outcome.action))


def correction(record: Record[Any]) -> CorrectionView:
    return CorrectionView(
        record.seq, record.by, record.recorded_at, record.action.type, record.action.reason
    )


def _revisions(revisions: Sequence[Revision], words: Words) -> list[RevisionView]:
    told: Iterator[Json] = (
        asdict(correction(r.correction)) | {"before": r.before, "after": r.after} for r in revisions
    )
    return [RevisionView(**each, message=words.say("difference.revised", **each)) for each in told]


def summary(
    replay: Replay,
    question: Question,
    postings: list[ExplainedPosting],
    why_not: list[WhyNot],
    words: Words,
) -> Explanation:
    if not postings and question.subject:
        account = (question.account, question.subject, question.track)
        if resting := replay.game.resting_value(replay.rules, account):
            opening = Posting.opening(question.character, account, *resting)
            postings = [worded(opening, replay.rules, words)]
    total = sum(posting.amount for posting in postings)
    return Explanation(**asdict(question), balance=total, postings=postings, why_not=why_not)


def worded(posting: Posting, rules: RuleSet, words: Words) -> ExplainedPosting:
    """A posting whose steps have their rule's sentence, and say what a bound took off."""
    view, steps, before = documents.posting(posting, rules), [], 0
    for step in view.steps:
        taken_off = abs(before - step.value) if step.op in ("cap", "floor") else None
        text = words.say(
            f"step.{step.op}", operand=step.operand, value=step.value, taken_off=taken_off
        )
        if view.account == holdings.MARKS:
            text = words.say("mark.set" if step.value > 0 else "mark.removed")
        sentence = rules.sentence(step.rule, words)
        steps.append(
            ExplainedStep(**asdict(step), sentence=sentence, text=text, taken_off=taken_off)
        )
        before = step.value
    sentence = rules.sentence(posting.rule, words)
    return ExplainedPosting(**asdict(replace(view, steps=steps)), sentence=sentence)
