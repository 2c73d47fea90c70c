"""How two replays of one campaign differ."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from msgspec import Struct

from domain.actions import Disclose
from domain.rules.changes import RuleChange, compared
from domain.values import Json
from domain.wording import Caution, Terms, Words
from projections.engine.house import holdings
from projections.engine.outcome import Outcome
from projections.engine.state import AccountKey, Fact, account_fields
from projections.views import documents
from replays.corrections import comparing, firings
from replays.corrections.accepting import new_conflicts
from replays.corrections.answers import (
    BalanceChange,
    DifferenceView,
    Disclosure,
    FieldChange,
    Firing,
)
from replays.journal.replay import Replay

Key = tuple[str, AccountKey]
"""A character, and one of its accounts or conditions."""


def pairs(before: Replay, after: Replay) -> Iterator[tuple[int, Outcome | None, Outcome | None]]:
    """Each action that may differ, in order, with what came of it in the one and the other."""
    later = iter(after.since_parting(before))
    for old in before.since_parting(after):
        if after.outcome(old.seq) is None:
            yield old.seq, old, None
            continue
        for new in later:
            yield new.seq, (old if new.seq == old.seq else None), new
            if new.seq == old.seq:
                break
    for new in later:
        yield new.seq, None, new


def effects(outcome: Outcome | None) -> dict[Key, int]:
    """By how much an action moved each account, and how often it changed each condition."""
    moved: defaultdict[Key, int] = defaultdict(int)
    for posting in outcome.postings if outcome else ():
        moved[posting.character, posting.account] += posting.amount
    for notice in outcome.notices if outcome else ():
        if notice.changes:
            moved[notice.character, notice.changes] += 1
    return moved


def partings(before: Replay, after: Replay) -> Iterator[tuple[int, Key, int | None, int | None]]:
    """Wherever an action did something else to an account: its seq, the account, then and now."""
    for seq, old, new in pairs(before, after):
        if old and new and old.postings == new.postings and old.notices == new.notices:
            continue
        then, now = effects(old), effects(new)
        for key in then | now:
            if then.get(key, 0) != now.get(key, 0):
                yield seq, key, then.get(key), now.get(key)


class Difference(Struct, frozen=True):
    balances: list[BalanceChange]
    conflicts: list[Outcome]
    passing_again: list[int]
    gained: list[tuple[str, Fact]]
    lost: list[tuple[str, Fact]]
    taken_back: list[Caution]
    names: Mapping[str, str]
    sheets: list[FieldChange] = []
    rules: list[RuleChange] = []
    fields: list[FieldChange] = []
    situation: list[FieldChange] = []
    cautions: list[Caution] = []
    idle_waivers: tuple[str, ...] = ()
    firings: list[Firing] = []
    terms: Terms = {}

    @classmethod
    def between(cls, before: Replay, after: Replay) -> "Difference":
        knew, knows = _knowledge(before), _knowledge(after)
        changes, lost = _changes(before, after), sorted(knew - knows)
        still = {outcome.seq for outcome in after.conflicts}
        return cls(
            balances=changes,
            conflicts=new_conflicts(before, after),
            passing_again=[
                o.seq for o in before.conflicts if o.seq not in still and after.outcome(o.seq)
            ],
            gained=sorted(knows - knew),
            lost=lost,
            taken_back=list(_taken_back(before, after, changes, lost)),
            names=before.state.names() | after.state.names(),
            sheets=comparing.sheets(before, after),
            rules=compared(before.rules, after.rules),
            fields=comparing.amended_fields(before, after),
            situation=comparing.situation(before, after),
            cautions=list(comparing.cautions(before, after)),
            firings=firings.of_new_rules(before, after),
            terms={**before.terms(), **after.terms()},
        )

    def speaking(self, words: Words) -> Words:
        return words.knowing(self.names, self.terms)

    @property
    def changes(self) -> list[Json]:
        return [change.as_json() for change in self.balances]

    def document(self, words: Words | None = None) -> Json:
        return self.view(words or Words()).as_json()

    def view(self, words: Words) -> DifferenceView:
        words = self.speaking(words)
        disclosures = [
            *(
                Disclosure(who, about, what, "gained", which)
                for who, (about, what, which) in self.gained
            ),
            *(
                Disclosure(who, about, what, "lost", which)
                for who, (about, what, which) in self.lost
            ),
        ]
        counted = (self.balances, self.conflicts, disclosures, self.passing_again)
        unchanged = not any((*counted, self.sheets, self.rules, self.fields, self.situation))
        waivers = [("idle_waiver", {"rule": rule}) for rule in self.idle_waivers]
        return DifferenceView(
            summary=words.say("difference.none") if unchanged else self._summary(words),
            unchanged=unchanged,
            changes=self.balances,
            sheets=self.sheets,
            rules=self.rules,
            fields=self.fields,
            situation=self.situation,
            conflicts=documents.conflicts(self.conflicts, words),
            passing_again=self.passing_again,
            disclosures=disclosures,
            firings=self.firings or None,
            warnings=[
                words.say(f"difference.{key}", **params)
                for key, params in (*self.taken_back, *self.cautions, *waivers)
            ],
        )

    def _summary(self, words: Words) -> str:
        said = words.say(
            "difference.some", changes=len(self.balances), conflicts=len(self.conflicts)
        )
        more = len(self.sheets) + len(self.rules) + len(self.fields) + len(self.situation)
        return f"{said} {words.say('difference.more', count=more)}" if more else said


def _values(replay: Replay) -> dict[Key, int | str | None]:
    values: dict[Key, int | str | None] = {}
    for key, holder in replay.state.characters.items():
        marks = {holdings.mark_key(mark): held.region for mark, held in holder.marks.items()}
        held = {**replay.game.conditions(replay.state, key), **holder.balances, **marks}
        values |= {(key, account): value for account, value in held.items()}
    return values


def _value(replay: Replay, values: dict[Key, int | str | None], key: Key) -> int | str | None:
    """Null for a character who is not there, and for a mark that is not held."""
    if key in values or key[0] not in replay.state.characters or key[1][0] == holdings.MARKS:
        return values.get(key)
    resting = replay.game.resting_value(replay.rules, key[1])
    return resting[0] if resting else 0


def _changes(before: Replay, after: Replay) -> list[BalanceChange]:
    old, new = _values(before), _values(after)
    values = {key: (_value(before, old, key), _value(after, new, key)) for key in old | new}
    changed = {key: pair for key, pair in values.items() if pair[0] != pair[1]}
    first: dict[Key, int] = {}
    for seq, key, _, _ in partings(before, after) if changed else ():
        if key in changed:
            first.setdefault(key, seq)
            if len(first) == len(changed):
                break
    order = {
        character: n for n, character in enumerate(before.state.characters | after.state.characters)
    }
    return [
        BalanceChange(
            character=key[0],
            **account_fields(key[1]),
            before=then,
            after=now,
            first_seq=first.get(key) or _first_about(key[0], before, after),
        )
        for key, (then, now) in sorted(changed.items(), key=lambda item: order[item[0][0]])
    ]


def _first_about(character: str, before: Replay, after: Replay) -> int | None:
    """For what no posting changes, such as the status of a character that only one history has."""
    for seq, old, new in pairs(before, after):
        about = [
            [entry for entry in o.postings + o.notices if entry.character == character] if o else []
            for o in (old, new)
        ]
        if about[0] != about[1]:
            return seq
    return None


def _knowledge(replay: Replay) -> set[tuple[str, Fact]]:
    state = replay.state
    return {(key, fact) for key in state.characters for fact in replay.game.knowledge(state, key)}


def _taken_back(
    before: Replay, after: Replay, changes: list[BalanceChange], lost: list[tuple[str, Fact]]
) -> Iterator[Caution]:
    """Warnings: the ledger can forget, and the players cannot."""
    knowers = defaultdict(list)
    for character, fact in lost:
        knowers[fact].append(character)
    for (subject, what, _), characters in knowers.items():
        yield "forgets", {"characters": characters, "subject": subject, "what": what}
    informed = defaultdict(list)
    learnt = {name for name, account in before.game.balances.items() if account.learnt}
    for change in changes:
        if change.account in learnt and int(change.after or 0) < int(change.before or 0):
            informed[change.account, change.subject or ""].append(change.character)
    for (account, subject), characters in informed.items():
        params = {"characters": list(dict.fromkeys(characters)), "subject": subject}
        yield "knows_less", params | {"account": account}
    for seq in after.marks.voided | after.marks.amended:
        old, new = before.outcome(seq), after.outcome(seq)
        if old and isinstance(old.action, Disclose) and (new is None or new.action != old.action):
            yield "unsaid", {"characters": old.action.to, "seq": seq}
