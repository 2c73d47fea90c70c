"""Why a balance is what it is: its postings, with their arithmetic in words."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from msgspec import Struct, to_builtins

from domain.refusals import NotFoundError
from domain.rules.rule_set import RuleSet
from domain.values import Json, as_id
from domain.wording import Words, keyword
from projections.engine.book import Notice, Posting
from projections.engine.fold import Outcome
from projections.engine.ids import unknown_choice, unknown_id
from projections.engine.state import AccountKey, account_fields, parts
from projections.views import documents
from replays.corrections.differences import Key
from replays.corrections.revisions import Revision, trails
from replays.journal.entries import Record
from replays.journal.journal import Journal
from replays.journal.replay import Replay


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
    account = keyword(account, "account") or account
    track = track and (keyword(track, "track") or track)
    if character not in state.characters:
        raise NotFoundError(unknown_id(state, character, "character", "/character"))
    if (terms := replay.game.accounts.get(account)) is None:
        raise NotFoundError(unknown_choice("account", account, list(replay.game.accounts)))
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
    return Question(character, account, subject, track)


def entries(replay: Replay, question: Question) -> Iterator[tuple[Outcome, Posting | Notice]]:
    """The account's postings, and the notices that say why an action gave it nothing."""
    for outcome in replay.outcomes():
        for entry in outcome.postings + outcome.sheet_postings + outcome.notices:
            if question.covers(entry.character, entry.account):
                yield outcome, entry


def explain(
    replay: Replay, question: Question, words: Words | None = None, journal: Journal | None = None
) -> Json:
    """The GM's explanation. Its postings add up to its balance.

    Given the journal, it also says which corrections changed each posting, or removed one.
    """
    words = replay.speaking(words or Words())
    revised = trails(journal, replay, lambda key: question.covers(*key)) if journal else {}
    postings, why_not, counted = [], [], Counter[tuple[int, Key]]()
    for outcome, entry in entries(replay, question):
        document = _entry(outcome, entry, words)
        if isinstance(entry, Notice):
            why_not.append(document)
            continue
        place = (outcome.seq, (entry.character, entry.account))
        own = revised[place].of(counted[place]) if place in revised else []
        postings.append(document | {"corrections": [_revision(r, words) for r in own]})
        counted[place] += 1
    removed = [
        {"seq": seq, **account_fields(key[1]), "corrections": [_revision(r, words) for r in gone]}
        for (seq, key), trail in revised.items()
        for gone in trail.removed()
    ]
    return summary(replay, question, postings, why_not, words) | {"removed": removed}


def explain_action(replay: Replay, seq: int, words: Words) -> Json:
    """All that one action did to any account."""
    words, outcome = replay.speaking(words), replay.outcome(seq)
    if outcome is None:
        return {"postings": [], "why_not": []}
    return {
        "postings": [_entry(outcome, posting, words) for posting in outcome.postings],
        "why_not": [_entry(outcome, notice, words) for notice in outcome.notices if notice.account],
    }


def _entry(outcome: Outcome, entry: Posting | Notice, words: Words) -> Json:
    cause = {"seq": outcome.seq, "scene": outcome.scene, "action": to_builtins(outcome.action)}
    if isinstance(entry, Posting):
        return cause | worded(entry, outcome.rules, words)
    return cause | documents.notice(entry, words)


def correction(record: Record[Any]) -> Json:
    """Who corrected, when and why."""
    signed = {"seq": record.seq, "by": record.by, "recorded_at": record.recorded_at}
    return signed | {"type": record.action.type, "reason": record.action.reason}


def _revision(revision: Revision, words: Words) -> Json:
    document = correction(revision.correction) | {
        "before": revision.before,
        "after": revision.after,
    }
    return document | {"message": words.say("difference.revised", **document)}


def summary(
    replay: Replay, question: Question, postings: list[Json], why_not: list[Json], words: Words
) -> Json:
    if not postings and question.subject:
        account = (question.account, question.subject, question.track)
        if resting := replay.game.resting_value(replay.rules, account):
            opening = Posting.opening(question.character, account, *resting)
            postings = [worded(opening, replay.rules, words)]
    balance = sum(posting["amount"] for posting in postings)
    return question.document() | {"balance": balance, "postings": postings, "why_not": why_not}


def worded(posting: Posting, rules: RuleSet, words: Words) -> Json:
    """A posting whose steps have their rule's sentence, and say what a bound took off."""
    document = documents.posting(posting, rules)
    document["sentence"] = rules.sentence(posting.rule, words)
    before = 0
    for step in document["steps"]:
        step["sentence"] = rules.sentence(step["rule"], words)
        if step["op"] in ("cap", "floor"):
            step["taken_off"] = abs(before - step["value"])
        step["text"] = words.say(f"step.{step['op']}", **step)
        before = step["value"]
    return document
