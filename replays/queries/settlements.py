"""What a dispute is about, worked out again as corrections make it and without later play."""

from collections.abc import Iterable
from typing import Any

from msgspec.structs import replace

from domain.actions import Adjust
from domain.corrections import Correction, Insert
from projections.engine.cast import mentions
from replays.corrections.answers import BalanceChange
from replays.journal.entries import Record
from replays.journal.journal import Journal
from replays.journal.replay import Replay
from replays.queries import explanations
from replays.queries.answers import Arithmetic, ExplainedPosting, Explanation
from replays.queries.explanations import Question

Matter = Question | int
"""An account, or the seq of an action."""

_Key = tuple[str, str, str | None, str | None]


def can_carry_out(record: Record[Any]) -> bool:
    """A ruling is carried out by a correction, or by an adjustment."""
    return isinstance(record.action, Correction | Adjust)


def rewriting(journal: Journal, matter: Matter, start: int) -> list[int]:
    """The corrections since `start` that have changed the matter as it stood then."""
    seqs = [record.seq for record in journal.corrections if record.seq > start]
    if not seqs:
        return []
    versions = [_facts(journal.corrected(start, as_of=seq), matter) for seq in (start, *seqs)]
    return [seq for n, seq in enumerate(seqs) if versions[n] != versions[n + 1]]


def _facts(replay: Replay, matter: Matter) -> object:
    if isinstance(matter, Question):
        return [entry for _, entry in explanations.entries(replay, matter)]
    outcome = replay.outcome(matter)
    return outcome and (outcome.action, outcome.postings, outcome.notices)


def adding(journal: Journal, matter: Matter, start: int) -> list[int]:
    """The adjustments and insertions since `start` that seem to make up for the matter."""
    later = (record for record in journal.records[start + 1 :] if can_carry_out(record))
    return [record.seq for record in later if _adds_to(journal, matter, record)]


def _adds_to(journal: Journal, matter: Matter, record: Record[Any]) -> bool:
    written, outcome = record.action, journal.present.outcome(record.seq)
    if outcome is None or not isinstance(written, Adjust | Insert):
        return False
    if isinstance(matter, Question):
        return any(matter.covers(each.character, each.account) for each in outcome.postings)
    if isinstance(written, Insert):
        return journal.refs.get(str(written.after), written.after) == matter
    disputed = journal.present.outcome(matter)
    involved = {key for key, _ in mentions(journal.records[matter].action)}
    involved.update(each.character for each in (disputed.postings if disputed else ()))
    return written.character in involved


def _key(posting: ExplainedPosting) -> _Key:
    return posting.character, posting.account, posting.subject, posting.track


def balances(arithmetic: Arithmetic) -> dict[_Key, int]:
    """Where it leaves each account that it touches."""
    return {_key(posting): posting.balance for posting in arithmetic.postings}


def extended(arithmetic: Arithmetic, more: Iterable[ExplainedPosting]) -> Arithmetic:
    """With later postings, as though nothing had been played before them."""
    held, postings = balances(arithmetic), list(arithmetic.postings)
    for posting in more:
        if isinstance(arithmetic, Explanation):
            if not _is_about(arithmetic, posting):
                continue
            held.setdefault(_key(posting), 0)
        had = held.get(_key(posting), posting.balance - posting.amount)
        held[_key(posting)] = had + posting.amount
        # A GM's account lists each posting's corrections, also where there are none.
        is_listed = postings and postings[0].corrections is not None
        corrections = (posting.corrections or []) if is_listed else posting.corrections
        postings.append(replace(posting, balance=had + posting.amount, corrections=corrections))
    if isinstance(arithmetic, Explanation):
        return replace(arithmetic, postings=postings, balance=sum(p.amount for p in postings))
    return replace(arithmetic, postings=postings)


def _is_about(asked: Explanation, posting: ExplainedPosting) -> bool:
    wanted = (asked.character, asked.account, asked.subject, asked.track)
    return all(part in (None, held) for part, held in zip(wanted, _key(posting), strict=True))


def outcome(before: Arithmetic, after: Arithmetic) -> list[BalanceChange]:
    """Each balance that the two leave otherwise."""
    # Where one of them does not touch an account, it stays as the other found it.
    both = reversed([*before.postings, *after.postings])
    found = {_key(posting): posting.balance - posting.amount for posting in both}
    old, new = found | balances(before), found | balances(after)
    return [
        BalanceChange(
            character=key[0],
            account=key[1],
            subject=key[2],
            track=key[3],
            before=old[key],
            after=new[key],
            first_seq=None,
        )
        for key in balances(before) | balances(after)
        if old[key] != new[key]
    ]
