"""One form for a team's orders. It has what each character is offered, and what was typed.

An input's value is the part of an order that it stands for, so a post is read without the offers.
Those may have changed since it was shown, and it is for the checks to say what still stands.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import reduce
from itertools import chain, count, groupby
from typing import Literal

import msgspec
from msgspec.structs import asdict, replace

from api.console.filling import Posted, check_size
from api.service import orders
from api.service.orders import Declaration
from api.service.team_orders import Desk, Version
from api.texts import ordering
from domain.input.patches import at_path, merge_patch, plain
from domain.input.reading import read
from domain.refusals import LedgerError, MalformedError, located
from domain.values import Json, pointer_to
from domain.wording import Words
from projections.engine.ordering import Ask, Blank, Offer, Option
from replays.scenes.lines import digest
from replays.scenes.offering import Outlook, answered

_MOST_ROWS = 120
_MOST_NESTED = 200  # records and lists in one input


@dataclass
class Input:
    kind: Literal["pick", "number", "text"]
    path: str
    label: str
    value: str
    required: bool
    options: list[tuple[str, str]] = field(default_factory=list)


@dataclass
class Line:
    """An order in the form, or a main action that could be chosen."""

    key: str
    settled: str
    title: str
    price: str = ""
    help: str = ""
    inputs: list[Input] = field(default_factory=list)
    chosen: bool = True
    warnings: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)

    @property
    def order(self) -> Json:
        return _order(self.settled, [(each.kind, each.path, each.value) for each in self.inputs])


@dataclass
class Part:
    """One character's share of the form. `seen` and `shown` say what it started from."""

    character: str
    seen: str
    shown: str
    written: Declaration
    extras: list[Line] = field(default_factory=list)
    mains: list[Line] = field(default_factory=list)
    addable: list[tuple[str, list[tuple[str, str]]]] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    overrides: bool = False  # it lets its character write the partner's orders

    @property
    def at(self) -> str:
        return pointer_to(self.character)

    @property
    def lines(self) -> list[Line]:
        """The main action comes last, so that it can count on what is bought for it."""
        return self.extras + [line for line in self.mains if line.chosen]

    @property
    def is_changed(self) -> bool:
        return _mark(self.written) != self.shown


def _mark(written: Declaration) -> str:
    return digest(asdict(written))


def _encoded(part: Json) -> str:
    return msgspec.json.encode(part).decode()


def _decoded(text: str) -> Json:
    with suppress(msgspec.DecodeError):
        if text.count("{") + text.count("[") <= _MOST_NESTED:
            return msgspec.json.decode(text, type=Json)
    raise MalformedError.of("bad_csrf")


def _order(settled: str, inputs: Sequence[tuple[str, str, str]]) -> Json:
    def part(kind: str, path: str, text: str) -> Json:
        if kind == "pick":
            return _decoded(text)
        with suppress(ValueError):
            return at_path(path, int(text) if kind == "number" else text)
        return at_path(path, text)

    given = (part(*each) for each in inputs if each[2].strip() and each[1].count("/") < 2)
    order: Json = reduce(merge_patch, given, _decoded(settled))
    return order


class OrderForm:
    def __init__(self, desk: Desk, words: Words, posted: Posted | None) -> None:
        self.desk, self._words, self._posted = desk, words, posted or {}
        self.button, _, self._dropped = self._value("_do").partition(" ")
        self.submitted = posted is not None and self.button not in ("reshape", "drop", "add")
        self.parts: list[Part] = []
        self.errors: list[str] = []
        check_size(self._posted, _MOST_ROWS)

    def include(self, character: str) -> Part:
        """As it was typed. A part that nobody has changed follows the orders that now hold."""
        at, held = pointer_to(character), self.desk.held(character)
        part = Part(character, self._value(f"{at}/seen"), self._value(f"{at}/shown"), held.orders)
        keys: list[str] = []
        if part.shown:
            part.written, keys = self._typed(at)
        if is_fresh := not (part.shown and part.is_changed):
            part.seen, part.written = held.id, held.orders
        self._lay_out(part, keys)
        if is_fresh:
            part.shown = _mark(part.written)
        self.parts.append(part)
        return part

    def has_typed(self, character: str) -> bool:
        shown = self._value(f"{(at := pointer_to(character))}/shown")
        return bool(shown) and _mark(self._typed(at)[0]) != shown

    def wanted(self) -> dict[str, Version]:
        found = {}
        for part in (part for part in self.parts if part.is_changed):
            with located(part.at):
                given = {key: held for key, held in asdict(part.written).items() if held}
                found[part.character] = Version(read(given, Declaration), part.seen)
        return found

    def catch_up(self) -> list[Part]:
        """Returns those that have been overtaken. Sending again replaces what holds now."""
        behind = [part for part in self.parts if part.seen != self.desk.held(part.character).id]
        for part in behind:
            part.seen = self.desk.held(part.character).id
        return behind

    def refuse(self, error: LedgerError) -> None:
        """Each refusal goes beside the order that it is about, or else with its character."""
        places = {part.at: part.errors for part in self.parts}
        for part in self.parts:
            at = f"{part.at}/actions"
            places |= {f"{at}/{n}": line.errors for n, line in enumerate(part.lines)}
        for refusal in error.refusals:
            within = [at for at in places if f"{refusal.pointer}/".startswith(f"{at}/")]
            beside = places[max(within, key=len)] if within else self.errors
            beside.append(self._words.refusal(refusal))

    @property
    def is_refused(self) -> bool:
        in_lines = (line.errors for part in self.parts for line in part.lines)
        return bool(self.errors) or any(part.errors for part in self.parts) or any(in_lines)

    # Reading a post.

    def _value(self, name: str) -> str:
        return next(iter(self._posted.get(name, ())), "")

    def _typed(self, at: str) -> tuple[Declaration, list[str]]:
        """With its rows' keys."""
        rows = dict.fromkeys(self._posted.get(f"{at}/extra#", ()))
        keys = [key for key in rows if key.isalnum() and f"{at}/{key}" != self._dropped]
        actions = [self._line(f"{at}/{key}") for key in keys]
        if added := self._value(f"{at}/add"):
            actions.append(_decoded(added))
        if main := self._value(f"{at}/main"):
            actions.append(self._line(f"{at}/{main}"))
        stance, row = (self._value(f"{at}/{key}") or None for key in ("stance", "row"))
        text = self._value(f"{at}/text").replace("\r\n", "\n")
        typed: Json = {"text": text, "actions": tuple(actions), "stance": stance, "row": row}
        return Declaration(**typed), keys

    def _line(self, at: str) -> Json:
        names = (name.removeprefix(f"{at}/") for name in self._posted if name.startswith(f"{at}/"))
        inputs = [(*name.partition("/")[::2], self._value(f"{at}/{name}")) for name in names]
        return _order(self._value(at), inputs)

    # Drawing it.

    def _lay_out(self, part: Part, keys: list[str]) -> None:
        """A row keeps its key, or removing two in a row would remove the wrong one."""
        outlook = outlook_of(self.desk, part.character)
        extras, main = list(part.written.actions), None
        mains = [offer for offer in outlook.proposed() if offer.main]
        for n in reversed(range(len(extras))):
            if _offer_of(extras[n], mains):
                main = extras.pop(n)
                break
        unused = (key for key in map(str, count()) if key not in keys)
        for order, key in zip(extras, chain(keys, unused), strict=False):
            part.extras.append(self._written(outlook, order, key))
        open_ones = outlook.offers()
        part.addable = list(self._addable([offer for offer in open_ones if not offer.main]))
        lines = [self._offered(o, o.begun(), _key_of(o), chosen=False) for o in open_ones if o.main]
        if main and (chosen := _offer_of(main, mains)):
            lines.append(self._written(outlook, main, _key_of(chosen)))
        part.mains = list({line.key: line for line in lines}.values())
        casts = (outlook.read(line.order) for line in part.extras if not line.warnings)
        part.overrides = any(map(self.desk.known.game.overrider, filter(None, casts)))
        actions = tuple(line.order for line in part.lines)
        part.written = replace(part.written, actions=actions)

    def _written(self, outlook: Outlook, order: Json, key: str) -> Line:
        """An answer that is no longer open stays, with the warning that says why."""
        if offer := _offer_of(order, list(outlook.proposed())):
            narrowed = outlook.narrowed(offer)
            fits = narrowed and answered(narrowed, order) is not None
            line = self._offered(narrowed if narrowed and fits else offer, order, key)
        else:
            line = Line(key, _encoded(order), self._as_written(outlook, order))
        line.warnings = [self._words.refusal(each) for each in outlook.add(line.order)]
        return line

    def _as_written(self, outlook: Outlook, order: Json) -> str:
        if (action := outlook.read(order)) is None:
            raise MalformedError.of("bad_csrf")
        return ordering.in_a_line(plain(action), (), self.desk.known, self._words)

    def _offered(self, offer: Offer, order: Json, key: str, *, chosen: bool = True) -> Line:
        words, given = self._words, answered(offer, order) or [None] * len(offer.asks)
        asked = zip(offer.asks, given, strict=True)
        inputs = [self._input(ask, answer) for ask, answer in asked if ordering.is_asked(ask)]
        price = ordering.fixed_price(offer, words)
        title, said = (
            ordering.named(offer.terms, words),
            ordering.help_for(offer, self.desk.known, words),
        )
        return Line(key, _encoded(offer.order), title, price, said, inputs, chosen)

    def _input(self, ask: Ask, given: Option | int | str | None) -> Input:
        words, label = self._words, ordering.question(ask, self._words)
        if isinstance(ask, Blank):
            value = ask.samples[0] if given is None and ask.preset else given
            text = "" if value is None else str(value)
            if isinstance(ask.samples[0], int):
                return Input("number", ask.field, label, text, ask.required)
            return Input("text", ask.field, label, text, ask.required)
        blank = words.say("console.orders.choose" if ask.required else "console.orders.no_answer")
        options = [] if ask.required and ask.preset else [("", blank)]
        for option in ask.options:
            price = ordering.price_with(option, ask, words)
            options.append(
                (_encoded(option.fields), _with(ordering.named(option.terms, words), price))
            )
        chosen = _encoded(given.fields) if isinstance(given, Option) else options[0][0]
        return Input("pick", ask.field, label, chosen, ask.required, options)

    def _addable(self, offers: list[Offer]) -> Iterator[tuple[str, list[tuple[str, str]]]]:
        """In groups, where several are of one kind."""
        words = self._words
        for term, alike in groupby(offers, lambda each: each.terms[1:] and each.terms[0]):
            options = [
                (
                    _encoded(each.begun()),
                    _with(
                        ordering.named(each.terms[1:] or each.terms, words),
                        ordering.price_of(each, words),
                    ),
                )
                for each in alike
            ]
            yield ordering.named([term], words) if term else "", options


def outlook_of(desk: Desk, character: str) -> Outlook:
    viewer = orders.viewer_for(desk.access, character)
    return Outlook(desk.known, viewer, character, for_now=desk.for_now)


def _offer_of(order: Json, offers: Sequence[Offer]) -> Offer | None:
    return next((offer for offer in offers if answered(offer, order) is not None), None)


def _key_of(offer: Offer) -> str:
    return f"main-{digest(offer.order)[:8]}"


def _with(label: str, price: str) -> str:
    return f"{label} ({price})" if price else label
