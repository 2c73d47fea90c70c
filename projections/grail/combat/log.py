"""A played battle's log, with what its reader has not learnt taken out."""

from collections.abc import Iterator, Set
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from msgspec.structs import replace

from domain.grail.battles import WHOLE_BATTLE, Stay
from domain.values import Json
from domain.wording import Words
from projections.engine.battle_log import (
    BattleLog,
    DamageStep,
    FighterView,
    HitView,
    MoveView,
    TurnLog,
)
from projections.engine.calculator import Knowledge
from projections.grail.combat.battlefield import Played
from projections.grail.combat.cards import CardBattle
from projections.grail.combat.damage import Hit, Term, Why
from projections.grail.combat.dice import DiceBattle
from projections.grail.combat.fighter import Move

_OWN_MOVES = ("command_spell", "disengage")


def log_of(
    battle: CardBattle | DiceBattle, words: Words, team: Set[str] | None, known: Knowledge
) -> BattleLog:
    """`team` is None for the GM."""
    reader = _Reader(battle, words, team, {key: seen.as_json() for key, seen in known.items()})
    seen = [played for played in battle.log if reader.was_there(played.number)]
    if reader.was_there(battle.turn + 1):
        turn, balances = battle.turn, battle.balances()
    else:  # for a team that has fled, the battle stands as it left it
        turn, balances = seen[-1].number, seen[-1].balances
    decided, turns = battle.decided and turn == battle.turn, list(map(reader.turn, seen))
    return BattleLog(battle.lineup.region, turn, decided, reader.balances(balances), turns)


@dataclass
class _Reader:
    battle: CardBattle | DiceBattle
    words: Words
    team: Set[str] | None
    known: dict[str, Json]

    @cached_property
    def stays(self) -> list[Stay]:
        return [WHOLE_BATTLE] if self.team is None else self.battle.stays(self.team)

    def was_there(self, turn: int) -> bool:
        """A battle that is ended before its first turn has a turn 0."""
        return any(stay.has(max(1, turn)) for stay in self.stays)

    def met(self, character: str) -> bool:
        return any(map(self.battle.fighters[character].stay.meets, self.stays))

    def owns(self, character: str | None) -> bool:
        return self.team is None or character is None or character in self.team

    def balances(self, everyone: dict[str, FighterView]) -> dict[str, FighterView]:
        """An absent partner is known only to its own team."""
        return {
            key: f
            if self.owns(key)
            else FighterView(side=f.side, row=f.row, down=f.down, units=f.units, fled=f.fled)
            for key, f in everyone.items()
            if (f.row and self.met(key)) or self.owns(key)
        }

    def turn(self, played: Played) -> TurnLog:
        moves = [
            self.move(m)
            for m in played.moves
            if self.owns(m.actor) or (m.card not in _OWN_MOVES and self.met(m.actor))
        ]
        hits = [
            self.hit(hit) for hit in played.hits if self.owns(hit.target) or self.met(hit.target)
        ]
        return TurnLog(played.number, moves, hits, self.balances(played.balances))

    def notes(self, keys: tuple[str, ...], target: str | None) -> tuple[str, ...]:
        return tuple(self.words.say(f"battle.note.{key}", target=target) for key in keys)

    def card(self, owner: str, card: str) -> str:
        """A card that only a skill gives would give the skill away."""
        rule = self.battle.rules.cards.get(card)
        return (
            rule.kind
            if rule and rule.skill and not self.knows(Why(f"skills.{rule.skill}", owner))
            else card
        )

    def move(self, move: Move) -> MoveView:
        card = self.card(move.actor, move.card)
        title = None
        name = self.words.term("card" if card in self.battle.rules.cards else "move", card)
        if move.phantasm:
            title = self.battle.fighters[move.actor].phantasm(move.phantasm).title
            name += f" “{title}”"
        text = f"{self.words.who(move.actor)}: {name}"
        text += f" → {self.words.who(move.target)}" if move.target else ""
        if move.result:
            vocabulary = "spell" if card == "command_spell" else "result"
            text += f" ({self.words.term(vocabulary, move.result)})"
        if not self.owns(move.actor):  # its dice would tell what was added to them
            move = replace(move, rolls=(), luck_rolls=(), notes=())
        for field in ("rolls", "luck_rolls"):
            if faces := getattr(move, field):
                text += f" · {self.words.say(f'battle.{field}', faces=faces, sum=sum(faces))}"
        notes = self.notes(move.notes, move.target)
        return MoveView(
            actor=move.actor,
            card=card,
            target=move.target,
            result=move.result,
            title=title,
            rolls=move.rolls,
            luck_rolls=move.luck_rolls,
            notes=notes,
            text=" · ".join((text, *notes)),
        )

    def hit(self, hit: Hit) -> HitView:
        cause = self.card(hit.source, hit.cause)
        dealt: dict[str, int] = {part: n for part, n in hit.damage.parts.items() if n}
        name = self.words.term("card" if cause in self.battle.rules.cards else "move", cause)
        parts = [f"{self.words.term('part', part)} {n}" for part, n in dealt.items()] or ["0"]
        text = self.words.say(
            "battle.hit", source=hit.source, target=hit.target, cause=name, damage=parts
        )
        steps = list(self.steps(hit.damage.terms))
        notes = self.notes(hit.notes, hit.target)
        shown = HitView(
            from_=hit.source,
            to=hit.target,
            cause=cause,
            damage=dealt,
            notes=notes,
            text=" · ".join((text, *notes)),
            steps=steps,
        )
        # Where magic fell tells how much mana was left.
        return replace(shown, hp=hit.hp, mana=hit.mana) if self.owns(hit.target) else shown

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

    def steps(self, terms: list[Term]) -> Iterator[DamageStep]:
        """What is not known is run together, so that not even the number of causes shows."""
        for known, run in groupby(terms, key=lambda term: self.knows(term.why)):
            if known:
                yield from map(self.known_step, run)
            else:
                yield from map(self.hidden_step, {term.part: term for term in run}.values())

    def known_step(self, term: Term) -> DamageStep:
        rules, words, rule = self.battle.rules, self.words, term.why.rule
        arithmetic = words.say(f"step.{term.op}", operand=term.operand, value=term.value)
        return DamageStep(
            part=term.part,
            op=term.op,
            operand=term.operand,
            value=term.value,
            rule=rule,
            basis=rules.basis.get(rule, "house"),
            sentence=rules.sentence(rule, words),
            text=f"{words.term('part', term.part)} {arithmetic}",
        )

    def hidden_step(self, term: Term) -> DamageStep:
        return DamageStep(
            part=term.part,
            op="set",
            operand=term.value,
            value=term.value,
            sentence=self.words.say("battle.hidden"),
            text=f"{self.words.term('part', term.part)} → {term.value}",
        )
