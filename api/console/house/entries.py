"""From what was chosen in the menus to an entry as an overlay has it, and back."""

from collections.abc import Iterator, Sequence
from typing import Any, NoReturn

from msgspec import to_builtins

from api.console.house import menus, messages
from api.console.house.facts import FactMenu, amount_of
from api.console.house.menus import Test, Then
from domain.input.reading import Loose, read
from domain.refusals import MalformedError, located
from domain.rules import house
from domain.rules.house import listed
from domain.values import Amount, Json, Wording
from domain.wording import Words
from projections.engine.house.reading import EFFECTS

_AS_THEY_ARE = ("who", "start", "min", "max", "scenes", "region", "main", "asks", "about")
_NAMES = {"post": "account", "pay": "account", "raise": "account", "tell": "message"}
_NAMES |= {"mark": "mark", "unmark": "mark", "draw": "table"}
_RANKS = {letter: str(count) for count, letter in enumerate("EDCBA", 1)}
_DETAILS = ("to", "subject", "track", "item", "audience")


def _given(fields: Json) -> Json:
    return {key: value for key, value in fields.items() if value is not None and value != []}


def shown(entry: house.Entry, menu: FactMenu, words: Words) -> Json:
    """A form's data. What the menus cannot say stands as an expression."""

    def own(wording: Wording | None) -> str | None:
        return words.own(wording) if wording else None

    def tests(condition: house.Condition) -> list[Json]:
        return [row for expression in listed(condition) for row in menu.tests_chosen(expression)]

    def then(effect: house.Effect) -> Json:
        told = effect.tell and messages.shown(words.own(effect.tell), words)
        given = to_builtins(effect) | _given({"tell": told})
        does = next(kind for kind in EFFECTS if kind in given)
        row = {"does": does, "only_if": tests(effect.when)} | {k: given.get(k) for k in _DETAILS}
        row |= {_NAMES[does]: given[does]} if does in _NAMES else {}
        return _given(row | ({} if effect.amount is None else menu.amount_chosen(effect.amount)))

    data = {key: value for key, value in to_builtins(entry).items() if key in _AS_THEY_ARE}
    data |= {"name": own(entry.name), "text": own(entry.text)}
    data["do"] = [then(effect) for effect in getattr(entry, "do", None) or ()]
    if isinstance(entry, house.Activity):
        data["needs"] = [{"when": tests(n.when), "refusal": own(n.text)} for n in entry.needs]
    elif isinstance(entry, house.Table):
        data["rows"] = [{"weight": r.weight, "do": list(map(then, r.do))} for r in entry.rows]
    elif isinstance(entry, house.Rule):
        on: tuple[str, ...] = listed(entry.on)
        data |= {"on": next(iter(on), None), "also_on": list(on[1:]), "when": tests(entry.when)}
        data["everyone"] = bool(entry.for_)
        if change := entry.change:
            altered = {"does": "change", "account": change.account}
            data["do"] = [altered | menu.amount_chosen(change.to)]
        data["do"] += [{"does": "forbid"}] * entry.forbid
    return _given(data)


class Writer:
    """Raises MalformedError for a choice that is still open, with its place in the form."""

    def __init__(self, menu: FactMenu, words: Words, old: house.Entry | None) -> None:
        self._menu, self._words, self._old = menu, words, old
        # A text that is left as it was shown keeps its other languages.
        self._translated = {words.own(w).strip(): w for w in _wordings(to_builtins(old))}

    def entry(self, chosen: menus.Entry) -> Json:
        entry: Json = {"name": self._wording(chosen.name), "text": self._wording(chosen.text)}
        entry |= {key: value for key, value in to_builtins(chosen).items() if key in _AS_THEY_ARE}
        if isinstance(chosen, menus.Activity):
            entry["needs"] = [
                self._need(need, f"/needs/{n}") for n, need in enumerate(chosen.needs)
            ]
            entry["do"] = self._effects(chosen.do, "/do")
            entry["asks"] = list(dict.fromkeys([*chosen.asks, *self._needed(chosen)]))
        elif isinstance(chosen, menus.Table):
            entry["rows"] = [
                {"weight": row.weight, "do": self._effects(row.do, f"/rows/{n}/do")}
                for n, row in enumerate(chosen.rows)
            ] or self._missing("/rows")
        elif isinstance(chosen, menus.Rule):
            entry |= self._rule(chosen)
        if isinstance(chosen, menus.Rule | menus.Activity | menus.Table) and not (
            chosen.text or self._old
        ):
            self._missing("/text")  # which is all that players see of it
        return _given(entry | {"off": getattr(self._old, "off", False) or None})

    def _needed(self, chosen: menus.Activity) -> Iterator[str]:
        """What it would be of no use without, whether or not that was ticked."""
        if any(row.does == "mark" and self._menu.has_place(row.mark) for row in chosen.do):
            yield "region"
        if any("target" in (row.to, row.subject, row.whose) for row in chosen.do):
            yield "target"
        if any(row.fact == "action.amount" for row in chosen.do):
            yield "amount"

    def _rule(self, chosen: menus.Rule) -> Json:
        on = list(dict.fromkeys(filter(None, (chosen.on, *chosen.also_on))))
        rule: Json = {
            "on": on[0] if len(on) == 1 else on,
            "when": self._tests(chosen.when, "/when"),
        }
        rule["for"] = "everyone" if chosen.everyone else None
        first = chosen.do[0] if chosen.do else self._missing("/do")
        if not on and first.does != "change":
            self._missing("/on")
        tests = (*chosen.when, *(test for row in chosen.do for test in row.only_if))
        named = {t.whose for t in tests} | {
            p for r in chosen.do for p in (r.to, r.subject, r.whose)
        }
        if not chosen.about and not named.isdisjoint(("other", "other.partner")):
            raise MalformedError.of("no_other", "/about")
        if all(row.does not in ("change", "forbid") for row in chosen.do):
            return rule | {"do": self._effects(chosen.do, "/do")}
        if chosen.do[1:]:
            raise MalformedError.of("stands_alone", "/do")
        if first.does == "forbid":
            return rule | {"forbid": True}
        account = first.account or self._missing("/do/0/account")
        return rule | {"change": {"account": account, "to": self._amount(first, "/do/0")}}

    def _need(self, need: menus.Need, at: str) -> Json:
        when = self._tests(need.when, f"{at}/when") or self._missing(f"{at}/when")
        return _given({"when": when, "text": self._wording(need.refusal)})

    def _wording(self, text: str | None) -> Wording | None:
        return self._translated.get(text, text) if text else None

    def _missing(self, at: str) -> NoReturn:
        raise MalformedError.of("not_chosen", at)

    def _tests(self, rows: Sequence[Test], at: str) -> list[str]:
        tests: list[str] = []
        for n, row in enumerate(rows):
            test = row.expression or self._test(row, f"{at}/{n}")
            if row.or_above and tests:
                tests[-1] += f" || ({test})" if row.expression else f" || {test}"
            else:
                alone = not (row.expression and rows[n + 1 :] and rows[n + 1].or_above)
                tests.append(test if alone else f"({test})")
        return tests

    def _fact(self, row: Test | Then, at: str) -> str:
        return (
            row.fact if row.fact and row.fact in self._menu.offered else self._missing(f"{at}/fact")
        )

    def _test(self, row: Test, at: str) -> str:
        fact, value = self._fact(row, at), row.value
        if row.comparison not in dict(self._menu.comparisons(fact)):
            self._missing(f"{at}/comparison")
        kind = self._menu.offered[fact].kind
        if kind == "integer" and row.than in self._menu.offered:
            return self._menu.test(fact, row.comparison or "", row.than or "")
        if self._menu.offered[fact].fact.vocabulary in ("skill", "stat"):
            value = _RANKS.get(value.upper(), value)
        if (kind != "text" and not value) or (kind == "boolean" and value not in ("true", "false")):
            self._missing(f"{at}/value")
        if kind == "integer":
            with located(at):
                value = str(read(Loose(value=value), dict[str, Amount])["value"])
        return self._menu.test(fact, row.comparison or "", value)

    def _amount(self, row: Then, at: str) -> int | str:
        if row.expression:
            return row.expression
        if row.whose:
            return amount_of(self._fact(row, at), row.number, row.divisor, row.plus)
        if row.number is None:
            self._missing(f"{at}/number")
        return row.number

    def _effects(self, rows: Sequence[Then], at: str) -> list[Json]:
        return [self._effect(row, f"{at}/{n}") for n, row in enumerate(rows)]

    def _effect(self, row: Then, at: str) -> Json:
        does = row.does if row.does in EFFECTS else self._missing(f"{at}/does")
        effect: Json = {does: True}
        if field := _NAMES.get(does):
            named = getattr(row, field) or self._missing(f"{at}/{field}")
            effect[does] = self._wording(messages.written(named)) if does == "tell" else named
        if "amount" in EFFECTS[does]:
            effect["amount"] = self._amount(row, at)
        effect |= {field: getattr(row, field) for field in _DETAILS}
        return _given(effect | {"when": self._tests(row.only_if, f"{at}/only_if")})


def _wordings(data: Any) -> Iterator[Wording]:
    """Those of an entry that are in several languages."""
    for key, inner in data.items() if isinstance(data, dict) else ():
        if key in ("name", "text", "tell") and isinstance(inner, dict):
            yield inner
        for row in inner if isinstance(inner, list | tuple) else ():
            yield from _wordings(row)
