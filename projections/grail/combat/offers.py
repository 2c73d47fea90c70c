"""A fighter's hand: each card, Phantasm and spell, with what it does and costs.

Each is tried out with its own team's plays alone, so it can neither differ from the rules nor tell
of another team.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, TypeVar

from msgspec.structs import replace

from domain.grail.phantasms import power, scale_of
from domain.grail.sheets import Phantasm
from domain.refusals import Refusal, RefusedError
from domain.values import Json
from domain.wording import Words
from projections.engine.offers import Fields, Offer, Repertoire
from projections.grail.combat import attacks
from projections.grail.combat.attacks import Attack
from projections.grail.combat.battlefield import Battlefield
from projections.grail.combat.cards import CardBattle
from projections.grail.combat.dice import DiceBattle
from projections.grail.combat.fighter import Fighter

B = TypeVar("B", bound=Battlefield)

Trial = Callable[[Sequence[Json]], tuple[Battlefield, Sequence[Attack]]]
"""The battle and the cards as those plays would leave them. Raises RefusedError."""

# What these refuse may be open in a later turn. Any other refusal is for good.
_FOR_NOW = (
    "not_enough", "card_used_up", "out_of_reach", "still_releasing", "flees_while_releasing",
    "one_field_at_a_time", "unhurt",
)  # fmt: skip


class _Tried(NamedTuple):
    costs: dict[str, int]
    cards: Sequence[Attack] = ()
    spell: str | None = None  # its Master's, without which it is refused


@dataclass
class _Hand(ABC, Generic[B]):
    battle: B
    fighter: Fighter
    trial: Trial
    words: Words

    @abstractmethod
    def repertoire(self) -> Repertoire: ...

    def _try(self, play: Json) -> _Tried | Refusal:
        """Alone, or else beside the command spell that makes it possible."""
        fighter, master = self.fighter, self.battle.partner(self.fighter)
        helps: list[str | None] = [None]
        if master and fighter.entrant.is_servant:
            helps = ["summon"] if fighter.row is None else [None]
            helps += ["empower"] if fighter.row and ("phantasm" in play or "army" in play) else []
        refusals = []
        for spell in helps:
            beside = [{"actor": master.id, "spells": [spell]}] if master and spell else []
            try:
                after, cards = self.trial([{"actor": fighter.id} | play, *beside])
                # Another's released Phantasm goes on by itself, and is among them.
                own = [card for card in cards if card.actor.id == fighter.id]
                return _Tried(self._spent(self.trial(beside)[0], after), own, spell)
            except RefusedError as error:
                refusals.append(error.refusals[0])
        return refusals[0]

    def _spent(self, idle: Battlefield, after: Battlefield) -> dict[str, int]:
        """Beyond what the turn costs anyway, such as a field's upkeep."""
        was, now = (each.fighters[self.fighter.id] for each in (idle, after))
        spent = {"mana": was.mana - now.mana, "merit": now.used["merit",] - was.used["merit",]}
        return {account: cost for account, cost in spent.items() if cost > 0}

    def _offer(self, offer: Offer, tried: _Tried | Refusal | None = None) -> Iterator[Offer]:
        tried = tried or self._try(offer.play)
        if isinstance(tried, _Tried):
            needs = [self.words.say("offer.needs_spell", spell=tried.spell)] * bool(tried.spell)
            yield replace(offer, costs=offer.costs | tried.costs, does=[*offer.does, *needs])
        elif tried.code in _FOR_NOW:
            yield replace(offer, why_not=self.words.refusal(tried))

    def _option(self, field: str, *does: str) -> Offer:
        title = self.words.term("field", field)
        return Offer(key=field, play={field: True}, title=title, kind="option", does=does)

    def _sentence(self, rule: str) -> str:
        return self.battle.rules.sentence(rule, self.words)

    def _phantasm(self, phantasm: Phantasm, play: Json, does: Iterable[str] = ()) -> Offer:
        form, scale = self.words.term("form", phantasm.form), scale_of(phantasm)
        what = f"{phantasm.rank} · {self.words.term('scale', scale)} · {form}"
        key, title = f"phantasm {phantasm.id}", phantasm.title
        return Offer(key=key, play=play, title=title, kind="phantasm", does=[what, *does])

    def _spells(self) -> Iterator[Offer]:
        terms = self.battle.rules.command_spells
        for kind in () if self.fighter.entrant.is_servant else terms.in_battle:
            yield from self._offer(
                Offer(
                    key=f"spell {kind}",
                    play={"spells": [kind]},
                    title=self.words.term("spell", kind),
                    kind="spell",
                    does=[self._sentence(f"command_spells.{kind}")],
                    costs={"command_spells": terms.cost},
                )
            )

    def _foes(self, *rows: Any) -> list[str]:
        return [
            f.id for row in rows or ("front", "back") for f in self.battle.foes(self.fighter, row)
        ]

    def _named(self, characters: Iterable[str]) -> list[tuple[str, str]]:
        return [(key, self.words.who(key)) for key in characters]


class CardHand(_Hand[CardBattle]):
    def repertoire(self) -> Repertoire:
        picks, extras = [*self._cards(), *self._releases(), *self._flight()], [*self._extras()]
        return Repertoire(
            picks=[*picks, self._nothing()] if picks or extras else [],
            extras=extras,
            details={} if self.battle.decided else self._details(extras),
            max_hp=self.fighter.entrant.max_hp,
        )

    def _nothing(self) -> Offer:
        key = "goes_on" if self.fighter.releasing is not None else "waits"
        key = "lets_be" if self.battle.decided else key
        title, does = (self.words.say(f"offer.{key}.{part}") for part in ("title", "does"))
        return Offer(key="nothing", play={}, title=title, kind="option", does=[does])

    def _flight(self) -> Iterator[Offer]:
        if self.fighter.standing:
            yield from self._offer(self._option("flee", self.words.say("offer.flee")))

    def _cards(self) -> Iterator[Offer]:
        for name, card in self.battle.rules.cards.items():
            if self._foes() and card.skill in (None, *self.fighter.entrant.skills):
                yield from self._card(name)

    def _card(self, name: str) -> Iterator[Offer]:
        words, rules, card = self.words, self.battle.rules, self.battle.rules.cards[name]
        play, targets, tried = self._aimed(name)
        does = []
        if isinstance(tried, _Tried):
            part = words.term("part", tried.cards[0].part)
            does.append(words.say("offer.damage", part=part, amount=tried.cards[0].base))
        beaten = [words.term("kind", kind) for kind in getattr(rules.combat.beats, card.kind)]
        if beaten := beaten + [words.term("card", other) for other in card.beats]:
            does.append(words.say("offer.beats", beaten=beaten))
        does += [self._sentence(f"cards.{name}")] * bool(card.skill or card.text)
        does += [words.term("hand", play["arm"])] if "arm" in play else []
        offer = Offer(
            key=f"card {name}",
            play=play,
            title=words.term("card", name),
            kind=card.kind,
            does=does,
            left=attacks.cards_left(self.battle, self.fighter, name),
            targets=targets,
        )
        yield from self._offer(offer, tried)

    def _aimed(self, card: str) -> tuple[Json, list[str], _Tried | Refusal]:
        """With the first arm that reaches anyone. Reach depends on the target's row alone."""
        rows, refusals = [foes for row in ("front", "back") if (foes := self._foes(row))], []
        for arm in ({}, {"arm": "secondary"}, {"arm": "unarmed"}):
            play = {"card": card} | arm
            tries = [(foes, self._try(play | {"target": foes[0]})) for foes in rows]
            if reached := [(foes, tried) for foes, tried in tries if isinstance(tried, _Tried)]:
                return play, [foe for foes, _ in reached for foe in foes], reached[0][1]
            refusals.append(tries[0][1])
            if not self.fighter.entrant.is_servant:  # a Master has no arms
                break
        return {"card": card}, self._foes(), refusals[0]

    def _releases(self) -> Iterator[Offer]:
        going, rules, foes = self.fighter.releasing, self.battle.rules, self._foes()
        for phantasm in (p for p in self.fighter.entrant.phantasms if p.form != "army" and foes):
            offer = self._phantasm(phantasm, {"phantasm": phantasm.id}, self._effect(phantasm))
            if phantasm.form == "attack" and rules.scales[scale_of(phantasm)].targets:
                offer = replace(offer, targets=foes)
            if going is not None and self.fighter.uses[going].phantasm == phantasm.id:
                yield replace(offer, why_not=self.words.say("offer.goes_on.does"))
            else:
                yield from self._offer(offer, self._try(offer.play | {"target": foes[0]}))

    def _effect(self, phantasm: Phantasm) -> Iterator[str]:
        for field in ("hp_damage", "mana_damage", "hp_blocked", "mana_blocked"):
            if built := getattr(phantasm, field):
                amount = power(phantasm, built, self.battle.rules)
                yield f"{self.words.term('field', field)} {amount}"
        if phantasm.form in ("attack", "defense"):
            yield self.words.say("offer.lasts", turns=self.battle.rules.phantasms.cards)
        elif phantasm.form == "field":
            yield self.words.say("offer.field")
        yield self.words.say("offer.exposes")

    def _extras(self) -> Iterator[Offer]:
        fighter, words, foes = self.fighter, self.words, self._foes()
        yield from self._spells()
        for army in (p for p in fighter.entrant.phantasms if p.form == "army"):
            play = {"army": {"phantasm": army.id}}
            yield from self._offer(self._phantasm(army, play, [words.say("offer.army")]))
        if self.battle.decided or not foes:
            return
        any_card = {"card": next(iter(self.battle.rules.cards)), "target": foes[0]}
        plus = self._option(
            "plus", words.say("offer.plus", factor=self.battle.rules.combat.plus.factor)
        )
        if isinstance(tried := self._try(any_card | plus.play), _Tried):
            yield replace(plus, costs={"merit": tried.costs.get("merit", 0)})
        yield from self._offer(self._option("gaze", self._sentence("combat.gaze")))
        if fighter.row == "front" and any(a.row == "back" for a in self.battle.allies(fighter)):
            yield self._option("cover", words.say("offer.cover"))
        if fighter.active_field is not None:
            yield self._option("end_field")

    def _details(self, extras: Sequence[Offer]) -> Fields:
        entrant, keys = self.fighter.entrant, {key for offer in extras for key in offer.play}
        details: Fields = {}
        if any(offer.key == "spell summon" for offer in extras):
            details["summon_to"] = None
        if entrant.is_servant:
            details |= {"arm": None, "more_targets": self._named(self._foes())}
        if entrant.skills:
            details["hold"] = [(key, self.words.term("skill", key)) for key in entrant.skills]
        if "army" in keys or self.fighter.troopers:
            details |= {"army": None, "army_targets": None}
        if isinstance(self._try({"support_spells": 1}), _Tried):
            details["support_spells"] = None
        return details


class DiceHand(_Hand[DiceBattle]):
    def repertoire(self) -> Repertoire:
        fighter, extras = self.fighter, [*self._spells()]
        may_come = fighter.row is None and fighter.entrant.is_servant
        if self.battle.decided or not (fighter.standing or may_come):
            return Repertoire(extras=extras, max_hp=fighter.entrant.max_hp)
        foes = self._named(self._foes("front"))
        stated: Fields = {"total": None, "dice": None, **({"target": foes} if foes[1:] else {})}
        details: Fields = {"shares" if self.battle.is_free_for_all else "late": None}
        details |= {"rolls": None, "luck_rolls": None}
        if fighter.entrant.phantasms:
            details |= {"phantasm_damage": None, "spare": foes}
        extras += self._strikes()
        return Repertoire(
            extras=extras, stated=stated, details=details, max_hp=fighter.entrant.max_hp
        )

    def _strikes(self) -> Iterator[Offer]:
        for phantasm in self.fighter.entrant.phantasms:
            damage = self.battle.built_damage(phantasm)
            does = [f"{self.words.term('field', 'hp_damage')} {damage}"] * bool(damage)
            yield from self._offer(self._phantasm(phantasm, {"phantasm": phantasm.id}, does))
        yield from self._offer(self._option("luck", self._sentence("dice.luck")))
        for stat in ("combat", "magic"):
            title = (
                f"{self.words.term('use', 'master_strike')} ({self.words.term('account', stat)})"
            )
            offer = Offer(
                key=f"strike {stat}", play={"master_strike": stat}, title=title, kind="option"
            )
            if isinstance(tried := self._try(offer.play), _Tried):
                part, amount = (
                    self.words.term("part", "special"),
                    self.battle.master_damage(self.fighter, stat),
                )
                does = [f"{part} {amount}"]
                yield from self._offer(replace(offer, does=does), tried) if amount else ()
