"""The page of one action under house rules: when each rule runs, and for whom."""

from collections.abc import Callable, Collection, Sequence, Set
from copy import copy
from itertools import chain
from typing import Any

from domain.actions import Action
from domain.tally import Tally
from projections.engine.book import Book, Bound, Moment
from projections.engine.house import altering, doing, holdings, veiling
from projections.engine.house.altering import Alteration, Run
from projections.engine.house.cel import CelError
from projections.engine.house.expressions import Reads
from projections.engine.house.facts import Occasion, Scope
from projections.engine.house.rules import Program, Rule
from projections.engine.mechanics import Steps
from projections.engine.state import AccountKey, Holder, State

# A rule's run and an effect cost 1 each, and an expression or a text more by its size. Each action
# adds its share to a reserve, so that a replay's time is bounded by its length.
MAX_WORK, SHARE, RESERVE = 50_000, 1_000, 500_000

_NOBODY = ("",)


def _allowance(state: State[Any]) -> int:
    return min(MAX_WORK, RESERVE + SHARE - state.house_work) if state.house_work else MAX_WORK


class HouseBook(Occasion[Any, Any]):
    """With a `team`, it checks a player's order, and reads nothing that is hidden from that."""

    __slots__ = ("_alteration", "_entered", "_is_sheet", "program", "team")

    def __init__(
        self,
        state: State[Any],
        program: Program,
        action: Action,
        luck: int | None,
        team: Set[str] | None,
    ) -> None:
        Book.__init__(self, state, program.rules)
        self.program, self.host = program, program.game.host
        self.action = self.subject = action
        self.luck, self.team, self.partners_before = luck, team, state.partners
        self.trigger, self.parties = action.type, ()
        self.work_left = _allowance(state)
        self._is_sheet = type(action) in program.game.sheets
        self.changing = program.changing[self.trigger]
        self._entered: HouseBook | None = None  # what rules read instead, while a sheet comes in
        self._alteration: Alteration | None = None  # of the posting that is being made

    def check(self, shipped: Steps[Any, Any, Any], subject: object) -> None:
        """Once the action is known to name the right things: its own checks, and then the bans."""
        self.subject = subject
        if self._is_sheet:
            self.parties = (getattr(self.action, "id"),)  # noqa: B009 (each game's is its own type)
        else:
            parties = self.host.parties(self.state, self.action, subject)
            self.parties = self._in_order(parties) if parties and len(parties) > 1 else parties
        for check in shipped:
            check(self, subject)
        if self.refusals and not self.can_stand:
            return
        forbidding = self.program.forbidding.get(self.trigger, ())
        if self._is_sheet and (forbidding or self.changing):
            self._entered = self._with_the_sheet_entered()
        for rule in forbidding:
            self._run(rule, self.parties)

    def _with_the_sheet_entered(self) -> "HouseBook":
        """Its character is not there yet, or only in part, when it is forbidden or altered."""
        page = Book(self.state.copy(), self.rules)
        for effect in self.program.game.procedures[type(self.action)].effects:
            effect(page, self.subject)
        for key in self.parties or ():
            holdings.open_accounts(page, page.state.characters[key])
        return self.trial(page.state)

    def finish(self) -> None:
        """After the shipped effects."""
        if self._is_sheet:
            self._entered = None
            for key in self.parties or ():
                holdings.open_accounts(self, self.state.characters[key])
        for rule in self.program.doing.get(self.trigger, ()):
            self._run(rule, self.parties)
        if self.notices:
            self._follow_events()
        allowed = _allowance(state := self.state)
        state.house_work = max(0, state.house_work + allowed - self.work_left - SHARE)
        if self.work_left <= 0:
            self.tell("house_exhausted", "", "", "gm", limit=max(0, allowed))
        self._alteration = None  # which points back here, while a load keeps the collector off

    def in_moment(self, moment: Moment, steps: Callable[[], None]) -> None:
        if not self.host.in_scene(self.state):
            steps()
            return
        outside = self.trigger, self.parties, self.changing
        self.trigger, self.parties, self.changing = moment, None, self.program.changing[moment]
        steps()
        for rule in self.program.doing.get(moment, ()):
            self._run(rule, None)
        if moment == "scene_end":
            holdings.end_scene(self)
        self.trigger, self.parties, self.changing = outside

    def _follow_events(self) -> None:
        """One round: a sanction or a fall that these rules bring sets off no more."""
        events, rules = self.host.events, self.program.doing
        happened: dict[str, list[str]] = {}
        for notice in self.notices:
            if notice.code in events and events[notice.code] in rules:
                happened.setdefault(events[notice.code], []).append(notice.character)
        if happened:
            due = [(rule.id, event, rule) for event in happened for rule in rules[event]]
            for _, event, rule in sorted(due):  # no two have the same id and event
                self.trigger = event
                for n, who in enumerate(self._in_order(happened[event])):
                    self._run(rule, (who,), n if rule.everyone else 0)

    def _run(self, rule: Rule, parties: Collection[str] | None, round_: int = 0) -> None:
        reading = self._entered or self
        characters, holds = reading.state.characters, rule.when.value
        everyone = parties is None or rule.everyone
        at_fall = self.trigger in ("fall", "retire") and not everyone
        scope = Scope(reading, rule.id, "", "", at_fall, round_)
        for who in characters if parties is None or everyone else parties:
            if everyone and characters[who].fallen:
                continue
            for other in self._others(rule, who) if rule.about else _NOBODY:
                if self.work_left <= 0:
                    return
                self.work_left -= rule.cost
                scope.who, scope.other = who, other
                if self.team is not None and self.must_wait(rule.deeds.reads, scope):
                    continue
                try:
                    if not holds(scope):
                        continue
                    if rule.forbids:
                        self.refuse("house_rule", rule.id, "", text=rule.text, character=who)
                        return
                    doing.do(rule.deeds, scope)
                except CelError as error:
                    self.failed(scope, error)

    def _in_order(self, named: Collection[str]) -> Collection[str]:
        """In which they were added."""
        if len(named) < 2:
            return named
        return list(filter(named.__contains__, chain(self.state.characters, self.state.npcs)))

    def _others(self, rule: Rule, who: str) -> Collection[str]:
        if rule.about == "everyone":
            characters = self.state.characters
            return [key for key in characters if key != who and not characters[key].fallen]
        return self._in_order(set(self.host.others(self, rule.about or "", who)))

    def failed(self, scope: Scope, error: CelError) -> None:
        self.tell("house_failed", scope.rule, scope.who, "gm", failed=scope.rule, cause=error.cause)

    def must_wait(self, reads: Reads, scope: Scope) -> bool:
        """For the GM's draft, since it would tell the player something."""
        return self.team is not None and reads.hidden(scope, self.team)

    def trial(self, state: State[Any] | None = None) -> "HouseBook":
        """It draws nothing, so that no refusal depends on a draw or foretells one."""
        trial = HouseBook(state or self.state, self.program, self.action, None, self.team)
        trial.subject, trial.parties, trial.work_left = self.subject, self.parties, self.work_left
        return trial

    # Altering what the shipped rules post.

    def post(
        self,
        holder: Holder,
        account: AccountKey,
        rule: str,
        change: int | Tally,
        bound: Bound | None = None,
    ) -> int:
        if (account if isinstance(account, str) else account[0]) not in self.changing:
            return Book.enter(self, holder, account, rule, change, bound)
        return self.enter(
            holder, account, rule, *self.altered(holder, account, rule, change, bound)
        )

    def altered(
        self,
        holder: Holder,
        account: AccountKey,
        rule: str,
        change: int | Tally,
        bound: Bound | None,
    ) -> tuple[int | Tally, Bound | None]:
        name = account if isinstance(account, str) else account[0]
        if not (name in self.changing and (runs := self._altering(name, holder, account))):
            return change, bound
        made, amount = None, change if isinstance(change, int) else change.amount
        for run in runs:
            try:
                new = altering.new_amount(run, amount, rule)
            except CelError as error:
                self.failed(run[1], error)
                continue
            if new != amount:
                if made is None:
                    tally = Tally.of(rule, change) if isinstance(change, int) else change
                    made = Alteration(
                        tally, runs, [], copy(tally), bound, self.program.accounts[name]
                    )
                made.tally.alter(run[0].id, amount := new)
                made.fired.append(run)
        if made is None:
            return change, bound
        self._alteration = made
        return made.tally, made.bound(self.rules, holder, account, amount)

    def _altering(self, name: str, holder: Holder, account: AccountKey) -> Sequence[Run]:
        runs, is_party = [], self.parties is None or holder.id in self.parties
        for rule in self.program.changing[self.trigger][name]:
            if self.work_left <= 0 or (rule.on and not (is_party or rule.everyone)):
                continue
            others = self._others(rule, holder.id) if rule.about else _NOBODY
            if rule.about and self.program.accounts[name].per == "subject":
                others = [other for other in others if other == account[1]]
            for other in others:
                self.work_left -= rule.cost
                runs.append((rule, Scope(self._entered or self, rule.id, holder.id, other)))
        return runs

    def enter(
        self,
        holder: Holder,
        account: AccountKey,
        rule: str,
        change: int | Tally,
        bound: Bound | None = None,
    ) -> int:
        made, told = self._alteration, None
        if made is not None and made.tally is change:
            told = altering.as_told(self, made, holder, account, rule)
        amount = Book.enter(self, holder, account, rule, change, bound)
        if told:
            self.postings[-1] = veiling.as_if(self.postings[-1], *told)
        return amount

    def may_hide(self, account: str) -> bool:
        rules = self.program.changing[self.trigger][account] if account in self.changing else ()
        return any(rule.everyone or not rule.deeds.stays_at_home for rule in rules)

    def price(self, holder: Holder, account: str, cost: int, rule: str) -> int:
        """Nothing, for an order whose price would tell the player something."""
        if account not in self.changing or cost <= 0:
            return cost
        trial = self.trial()
        runs = trial._altering(account, holder, account)
        if any(self.must_wait(each.deeds.reads, scope) for each, scope in runs):
            return 0
        trial.altered(holder, account, rule, price := Tally.of(rule, -cost), None)
        return price.size
