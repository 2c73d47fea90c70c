"""A played battle's log, with what its reader has not learnt taken out."""

from collections.abc import Iterator, Set
from dataclasses import dataclass
from itertools import groupby

from domain.values import Json
from domain.wording import Words
from projections.engine.calculator import Knowledge
from projections.grail.combat.battlefield import Move, Played
from projections.grail.combat.cards import CardBattle
from projections.grail.combat.damage import Hit, Term, Why
from projections.grail.combat.dice import DiceBattle

_SEEN_BY_ALL = ("row", "down", "units")
_OWN_MOVES = ("command_spell", "disengage")


def document(
    battle: CardBattle | DiceBattle, words: Words, team: Set[str] | None, known: Knowledge
) -> Json:
    """`team` is None for the GM."""
    reader = _Reader(battle, words, team, known)
    return {
        "region": battle.lineup.region,
        "turn": battle.turn,
        "decided": battle.decided,
        "fighters": reader.balances(battle.balances()),
        "log": [reader.turn(played) for played in battle.log],
    }


@dataclass
class _Reader:
    battle: CardBattle | DiceBattle
    words: Words
    team: Set[str] | None
    known: Knowledge

    def owns(self, character: str | None) -> bool:
        return self.team is None or character is None or character in self.team

    def balances(self, everyone: dict[str, Json]) -> Json:
        """An absent partner is known only to its own team."""
        return {
            key: {"side": self.battle.fighters[key].entrant.side}
            | (held if self.owns(key) else {field: held[field] for field in _SEEN_BY_ALL})
            for key, held in everyone.items()
            if held["row"] or self.owns(key)
        }

    def turn(self, played: Played) -> Json:
        moves = (
            move for move in played.moves if self.owns(move.actor) or move.card not in _OWN_MOVES
        )
        return {
            "turn": played.number,
            "moves": [self.move(move) for move in moves],
            "hits": [self.hit(hit) for hit in played.hits],
            "fighters": self.balances(played.balances),
        }

    def card(self, owner: str, card: str) -> str:
        """A card that only a skill gives would give the skill away."""
        rule = self.battle.rules.cards.get(card)
        return (
            rule.kind
            if rule and rule.skill and not self.knows(Why(f"skills.{rule.skill}", owner))
            else card
        )

    def move(self, move: Move) -> Json:
        card = self.card(move.actor, move.card)
        shown = {"actor": move.actor, "card": card, "target": move.target, "result": move.result}
        name = self.words.term("card" if card in self.battle.rules.cards else "move", card)
        if move.phantasm:
            shown["title"] = self.battle.fighters[move.actor].phantasm(move.phantasm).title
            name += f" “{shown['title']}”"
        text = f"{self.words.who(move.actor)}: {name}"
        text += f" → {self.words.who(move.target)}" if move.target else ""
        if move.result:
            vocabulary = "spell" if card == "command_spell" else "result"
            text += f" ({self.words.term(vocabulary, move.result)})"
        return shown | {"text": text}

    def hit(self, hit: Hit) -> Json:
        cause, dealt = (
            self.card(hit.source, hit.cause),
            {p: n for p, n in hit.damage.parts.items() if n},
        )
        name = self.words.term("card" if cause in self.battle.rules.cards else "move", cause)
        parts = [f"{self.words.term('part', part)} {n}" for part, n in dealt.items()] or ["0"]
        shown: Json = {"from": hit.source, "to": hit.target, "cause": cause, "damage": dealt}
        if self.owns(hit.target):  # where magic fell tells how much mana was left
            shown |= {"hp": hit.hp, "mana": hit.mana}
        text = self.words.say(
            "battle.hit", source=hit.source, target=hit.target, cause=name, damage=parts
        )
        return shown | {"text": text, "steps": list(self.steps(hit.damage.terms))}

    def knows(self, why: Why) -> bool:
        if self.owns(why.owner):
            return True
        sheet = self.known.get(why.owner or "", {})
        if why.phantasm:
            phantasm = self.battle.fighters[why.owner or ""].phantasm(why.phantasm)
            titles = [shown["title"] for shown in sheet.get("phantasms", ())]
            return not phantasm.is_passive or phantasm.title in titles
        if why.rule.startswith("skills."):
            return why.rule.removeprefix("skills.") in sheet.get("skills", ())
        card = self.battle.rules.cards.get(why.rule.removeprefix("cards."))
        return bool(card and "stats" in sheet and card.skill in (None, *sheet.get("skills", ())))

    def steps(self, terms: list[Term]) -> Iterator[Json]:
        """What is not known is run together, so that not even the number of causes shows."""
        rules = self.battle.rules
        for known, run in groupby(terms, key=lambda term: self.knows(term.why)):
            for term in run if known else {term.part: term for term in run}.values():
                step: Json = {
                    "part": term.part,
                    "op": "set",
                    "operand": term.value,
                    "value": term.value,
                }
                if known:
                    rule = term.why.rule
                    step |= {"op": term.op, "operand": term.operand, "rule": rule}
                    step |= {
                        "basis": rules.basis.get(rule, "house"),
                        "sentence": rules.sentence(rule, self.words),
                    }
                arithmetic = (
                    self.words.say(f"step.{term.op}", **step) if known else f"→ {term.value}"
                )
                text = f"{self.words.term('part', term.part)} {arithmetic}"
                yield {"sentence": self.words.say("battle.hidden")} | step | {"text": text}
