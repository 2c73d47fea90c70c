"""The page of one action under house rules: when each rule runs, and for whom."""

from collections.abc import Callable, Collection, Iterable, Iterator, Set
from typing import Any

from domain.actions import Action, Adjust
from domain.tally import Tally
from projections.engine.book import Book, Bound, Moment
from projections.engine.house import doing, holdings, veiling
from projections.engine.house.catalog import MOMENTS
from projections.engine.house.cel import CelError
from projections.engine.house.effects import limited
from projections.engine.house.expressions import Reads
from projections.engine.house.facts import Occasion, Scope, team_of
from projections.engine.house.rules import Deeds, Program, Rule
from projections.engine.state import AccountKey, Holder, State

MAX_WORK = 50_000
"""For one action: a rule's run and an effect cost 1 each, and an expression by its size."""


class HouseBook(Occasion[Any, Any]):
    """With a `team`, it checks a player's order, and reads nothing that is hidden from that."""

    __slots__ = ("_by_house", "_causes", "program", "team")

    def __init__(
        self,
        state: State[Any],
        program: Program,
        action: Action,
        luck: int | None,
        team: Set[str] | None,
    ) -> None:
        super().__init__(state, program.rules)
        self.program, self.host, self.action, self.subject = (
            program,
            program.game.host,
            action,
            action,
        )
        self.luck, self.team, self.partners_before = luck, team, state.partners
        self.trigger, self.parties, self.work_left = action.type, (), MAX_WORK
        self._by_house = False  # what a house rule posts, no other alters
        self._causes: list[tuple[str, str, str, Reads]] = []  # of the posting that is being made

    @property
    def _is_sheet(self) -> bool:
        return type(self.action) in self.program.game.sheets

    def begin(self, subject: object) -> None:
        """Once the action is known to name the right things."""
        self.subject = subject
        if self._is_sheet:
            self.parties = (getattr(self.action, "id"),)  # noqa: B009 (each game's is its own type)
        else:
            self.parties = self.host.parties(self.state, self.action, subject)
        for rule in self.program.forbidding.get(self.trigger, ()):
            self._forbid(rule)

    def finish(self) -> None:
        """After the shipped effects."""
        if self._is_sheet:
            for key in self.parties or ():
                holdings.open_accounts(self, self.state.characters[key])
        for rule in self.program.doing.get(self.trigger, ()):
            self._do(rule, self.parties)
        if self.notices:
            self._follow_events()
        if self.work_left <= 0:
            self.tell("house_exhausted", "", "", "gm", limit=MAX_WORK)

    def in_moment(self, moment: Moment, steps: Callable[[], None]) -> None:
        if not self.host.in_scene(self.state):
            steps()
            return
        self.trigger = moment
        steps()
        for rule in self.program.doing.get(moment, ()):
            self._do(rule, None)
        if moment == "scene_end":
            holdings.end_scene(self)
        self.trigger = self.action.type

    def _follow_events(self) -> None:
        """One round: a sanction or a fall that these rules bring sets off no more."""
        happened: dict[str, list[str]] = {}
        for notice in self.notices:
            if (event := self.host.events.get(notice.code, "")) in self.program.doing:
                happened.setdefault(event, []).append(notice.character)
        due = [(rule, event) for event in happened for rule in self.program.doing[event]]
        for rule, event in sorted(due, key=lambda each: (each[0].id, each[1])):
            self.trigger = event
            self._do(rule, happened[event])

    def _runs(self, rule: Rule, parties: Collection[str] | None) -> Iterator[Scope]:
        characters = self.state.characters
        everyone = parties is None or rule.everyone
        at_fall = self.trigger == "fall" and not everyone
        for who in characters if everyone else self._in_order(parties or ()):
            if everyone and characters[who].fallen:
                continue
            for other in self._others(rule, who) if rule.about else ("",):
                if self.work_left <= 0:
                    return
                self.work_left -= rule.cost
                yield Scope(self, rule.id, who, other, at_fall=at_fall)

    def _in_order(self, named: Collection[str]) -> Collection[str]:
        """In which they were added."""
        if len(named) < 2:
            return named
        return [key for key in (*self.state.characters, *self.state.npcs) if key in named]

    def _others(self, rule: Rule, who: str) -> Iterable[str]:
        if rule.about == "everyone":
            return [
                k for k, holder in self.state.characters.items() if k != who and not holder.fallen
            ]
        return self._in_order(set(self.host.others(self, rule.about or "", who)))

    def _do(self, rule: Rule, parties: Collection[str] | None) -> None:
        for scope in self._runs(rule, parties):
            try:
                if doing.holds(rule.when, scope):
                    self.do(rule.deeds, scope)
            except CelError as error:
                self.failed(scope, error)

    def do(self, deeds: Deeds, scope: Scope) -> None:
        """Raises CelError, and has then changed nothing."""
        self._by_house, self._causes = True, [(scope.rule, scope.who, scope.other, deeds.reads)]
        try:
            doing.do(deeds, scope)
        finally:
            self._by_house = False

    def failed(self, scope: Scope, error: CelError) -> None:
        self.tell("house_failed", scope.rule, scope.who, "gm", failed=scope.rule, cause=error.cause)

    def must_wait(self, reads: Reads, scope: Scope) -> bool:
        """For the GM's draft, since it would tell the player something."""
        return self.team is not None and reads.hidden(scope, self.team)

    def _forbid(self, rule: Rule) -> None:
        for scope in self._runs(rule, self.parties):
            try:
                if not self.must_wait(rule.deeds.reads, scope) and doing.holds(rule.when, scope):
                    self.refuse("house_rule", rule.id, "", text=rule.text, character=scope.who)
                    return
            except CelError as error:
                self.failed(scope, error)

    # Altering what the shipped rules post.

    def post(
        self,
        holder: Holder,
        account: AccountKey,
        rule: str,
        change: int | Tally,
        bound: Bound | None = None,
    ) -> int:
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
        if self._by_house or name not in self.program.changing:
            return change, bound
        self._causes = []
        amount = shipped = change if isinstance(change, int) else change.sign * change.size
        for altering, scope in self._changes(name, holder, account):
            scope.amount, scope.shipped_rule = amount, rule
            if (new := self._new_amount(altering, scope)) != amount:
                if isinstance(change, int):
                    change = Tally(rule, abs(change), -1 if change < 0 else 1)
                change.becomes(altering.id, change.sign * (amount := new))
                self._causes.append((altering.id, scope.who, scope.other, altering.deeds.reads))
        if self._causes and amount * shipped <= 0:  # the shipped bound is for the other direction
            bound = self.program.accounts[name].bound(self.rules, holder, account, amount)
        return change, bound

    def _changes(
        self, name: str, holder: Holder, account: AccountKey
    ) -> Iterator[tuple[Rule, Scope]]:
        for rule in self.program.changing[name]:
            if not self._alters_now(rule, holder):
                continue
            others = self._others(rule, holder.id) if rule.about else ("",)
            if rule.about and self.program.accounts[name].per == "subject":
                others = [other for other in others if other == account[1]]
            for other in others if self.work_left > 0 else ():
                self.work_left -= rule.cost
                yield rule, Scope(self, rule.id, holder.id, other)

    def _alters_now(self, rule: Rule, holder: Holder) -> bool:
        if not rule.on:  # any action, but for the numbers that the GM states by hand
            return not (self._is_sheet or isinstance(self.action, Adjust))
        if self.trigger in MOMENTS and self.trigger in rule.on:
            return True
        is_party = rule.everyone or self.parties is None or holder.id in self.parties
        return is_party and self.action.type in rule.on

    def _new_amount(self, rule: Rule, scope: Scope) -> int:
        assert rule.to
        try:
            if doing.holds(rule.when, scope) and (new := rule.to(scope)) != scope.amount:
                return limited(new)
        except CelError as error:
            self.failed(scope, error)
        return scope.amount

    def enter(
        self,
        holder: Holder,
        account: AccountKey,
        rule: str,
        change: int | Tally,
        bound: Bound | None = None,
    ) -> int:
        amount = Book.enter(self, holder, account, rule, change, bound)
        if self._causes and veiling.is_bounded(self.postings[-1]):
            self.postings[-1] = veiling.veiled(self.postings[-1], self._hiding_from(holder))
        return amount

    def _hiding_from(self, holder: Holder) -> set[str]:
        team = team_of(self, holder.id)
        took_part = self.parties is None or not team.isdisjoint(self.parties)
        return {
            rule
            for rule, who, other, reads in self._causes
            if not took_part
            or (self.trigger in self.host.events.values() and who not in team)
            or reads.hidden(Scope(self, rule, who, other), team)
        }

    def price(self, holder: Holder, account: str, cost: int, rule: str) -> int:
        """Nothing, for an order whose price would tell the player something."""
        if account not in self.program.changing or cost <= 0:
            return cost
        trial = self.trial()
        altering = trial._changes(account, holder, account)
        if any(self.must_wait(each.deeds.reads, scope) for each, scope in altering):
            return 0
        trial.altered(holder, account, rule, price := Tally(rule, cost, -1), None)
        return price.size

    def trial(self, state: State[Any] | None = None) -> "HouseBook":
        """It draws nothing, so that no refusal depends on a draw or foretells one."""
        trial = HouseBook(state or self.state, self.program, self.action, None, self.team)
        trial.subject, trial.parties, trial.work_left = self.subject, self.parties, self.work_left
        return trial
