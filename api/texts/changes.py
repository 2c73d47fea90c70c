"""Postings in words: what moved, and what could not."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from msgspec import Struct

from api.texts import labels
from domain.rules.rule_set import RuleSet
from domain.wording import Words
from projections.engine.house.holdings import MARKS
from projections.games import game_of
from projections.views.answers import PostingView, StepView


class _Move(Struct):
    """All that one action did to one account."""

    last: PostingView
    amount: int = 0

    @property
    def key(self) -> tuple[object, ...]:
        last = self.last
        return last.account, last.subject, last.track, self.amount, last.balance


def _summed(postings: Sequence[PostingView], rules: RuleSet) -> list[_Move]:
    """An account's opening value is no change, and a mark has its notice."""
    moves: dict[tuple[object, ...], _Move] = {}
    for posting in postings:
        opening = game_of(rules).resting_value(rules, posting.account)
        if posting.account != MARKS and not (opening and posting.rule == opening[1]):
            key = (posting.character, posting.account, posting.subject, posting.track)
            move = moves.setdefault(key, _Move(posting))
            move.last, move.amount = posting, move.amount + posting.amount
    return list(moves.values())


def _by_holders(moves: Sequence[_Move], rules: RuleSet) -> dict[tuple[str, ...], list[_Move]]:
    """What a team learns together is said once, and so is a number that a pair shares."""
    accounts = game_of(rules).accounts
    holders: dict[tuple[object, ...], tuple[list[str], _Move]] = {}
    for move in moves:
        last, (account, subject, *rest) = move.last, move.key
        is_learnt = last.account in accounts and accounts[last.account].learnt
        if is_learnt or (subject, account, last.character, *rest) not in holders:
            key = move.key if is_learnt else (last.character, *move.key)
            holders.setdefault(key, ([], move))[0].append(last.character)
    grouped = defaultdict(list)
    for sharing, move in holders.values():
        grouped[tuple(sharing)].append(move)
    return grouped


def _title(posting: PostingView, words: Words) -> str:
    if not posting.subject:
        return words.term("account", posting.account)
    subject = labels.subject_name(posting.account, posting.subject, words)
    own = f"change.title.{posting.account}"
    key = own if words.has(own) else "change.title.other"
    return words.say(key, account=posting.account, subject=subject, track=posting.track)


def signed(amount: int) -> str:
    return f"{amount:+}".replace("-", "−")


def moves(postings: Sequence[PostingView], rules: RuleSet, words: Words) -> Iterator[str]:
    """A line for each character: every account that moved, by how much and to what."""
    moved = [move for move in _summed(postings, rules) if move.amount]
    for holders, own in _by_holders(moved, rules).items():
        told = [
            f"{_title(m.last, words)} {signed(m.amount)} → {signed(m.last.balance).lstrip('+')}"
            for m in own
        ]
        yield words.say("change.line", holders=holders, changes=told)


def _is_held(step: StepView) -> bool:
    """A loss that a floor stops is no news, unless something special holds the account."""
    return step.op == "cap" or (step.op == "floor" and step.rule.endswith(".bind"))


def standstills(postings: Sequence[PostingView], rules: RuleSet, words: Words) -> Iterator[str]:
    """Why a gain came to nothing."""
    moves = _summed(postings, rules)
    capped = [move for move in moves if not move.amount and _is_held(move.last.steps[-1])]
    sharing = defaultdict[tuple[str, str], list[str]](list)
    for holders, own in _by_holders(capped, rules).items():
        by_reason = defaultdict(list)
        for move in own:
            by_reason[_reason(move.last.steps[-1].rule, words)].append(_title(move.last, words))
        for key, titles in by_reason.items():
            sharing[key, words.together(titles)] += holders
    for (key, accounts), stuck in sharing.items():
        yield words.say(key, holders=stuck, accounts=accounts)


def _reason(rule: str, words: Words) -> str:
    section, _, name = rule.partition(".")
    keys = (f"change.held_by.{name}", f"change.held.{section}", "change.held.other")
    return next(filter(words.has, keys))
