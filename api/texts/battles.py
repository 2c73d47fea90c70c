"""A played battle in sentences. It is told from its reader's log alone, so it can leak nothing."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from api.texts.markup import Bullet, Heading, Line, Paragraph
from domain.wording import Words
from projections.engine.battle_log import BattleLog, FighterView, HitView, MoveView, TurnLog

_AFTER_THE_HITS = ("down", "fled", "disengage")


def turn_by_turn(log: BattleLog, words: Words) -> list[Line]:
    """Its headings are of the third level, to stand inside a scene's message."""
    lines: list[Line] = []
    for turn in (turn for turn in log.log if turn.turn):
        lines.append(Heading(words.say("battle.turn", turn=turn.turn), 3))
        lines += map(Bullet, [*story(turn, words)] or [words.say("tale.nothing")])
        if left := [*_left(turn.fighters, words)]:
            lines.append(Paragraph(" / ".join(left)))
    return lines


def title(log: BattleLog, scene: int, words: Words) -> str:
    """When, where and who, which tells it from any other battle in a list."""
    named = (words.format_field([*side], "who") for side in sides(log))
    return f"{setting(log, scene, words)} · {words.say('tale.against').join(named)}"


def setting(log: BattleLog, scene: int, words: Words) -> str:
    return f"{words.say('phrase.scene', number=scene)} · {words.where(log.region)}"


def sides(log: BattleLog) -> list[dict[str, FighterView]]:
    """Those who are on the field or have been, each side's front row first."""
    present = sorted(
        ((key, fighter) for key, fighter in log.fighters.items() if fighter.row),
        key=lambda each: (each[1].side, each[1].row != "front"),
    )
    return [dict(side) for _, side in groupby(present, key=lambda each: each[1].side)]


def page(log: BattleLog, taken_back: Iterable[int], words: Words) -> list[Line]:
    """The same as a text of its own."""
    lines: list[Line] = [Heading(words.say("tale.title", region=log.region))]
    lines += turn_by_turn(log, words) or [Paragraph(words.say("tale.not_begun"))]
    lines += (Paragraph(words.say("tale.taken_back", turn=turn)) for turn in taken_back)
    return lines + [Paragraph(words.say("tale.decided"))] * log.decided


def story(turn: TurnLog, words: Words) -> Iterator[str]:
    last = [m for m in turn.moves if m.card in _AFTER_THE_HITS or m.result == "retreat"]
    moves = [move for move in turn.moves if move not in last]
    while moves:
        move = moves.pop(0)
        if answer := next((other for other in moves if _are_an_exchange(move, other)), None):
            moves.remove(answer)
            yield _exchange(move, answer, words)
        else:
            yield _move(move, words)
    yield from _hits(turn, words)
    yield from (_move(move, words) for move in last)


def _are_an_exchange(one: MoveView, other: MoveView) -> bool:
    at_each_other = (one.actor, one.target) == (other.target, other.actor)
    return at_each_other and {one.result, other.result} in ({"won", "lost"}, {"tied"})


def _card(card: str, title: str | None, words: Words) -> str:
    if card == "phantasm":
        return words.say("tale.phantasm", title=title) if title else words.term("move", card)
    vocabulary = "move" if words.has(f"term.move.{card}") else "card"
    return words.say("tale.card", card=words.term(vocabulary, card))


def _exchange(one: MoveView, other: MoveView, words: Words) -> str:
    if one.result == "lost":
        one, other = other, one
    return words.say(
        f"tale.exchange.{one.result}",
        actor=one.actor,
        card=_card(one.card, one.title, words),
        target=other.actor,
        answer=_card(other.card, other.title, words),
    )


def _move(move: MoveView, words: Words) -> str:
    if move.card == "roll":
        key = "move.roll_with_phantasm" if move.title else "move.roll"
    else:
        key = f"attack.{move.result}" if move.target else f"move.{move.card}"
    sentence = words.say(
        f"tale.{key}",
        actor=move.actor,
        target=move.target,
        card=_card(move.card, move.title, words),
        title=move.title,
        spell=move.result,
    )
    dice = (
        words.say(f"tale.{field}", faces=faces, sum=sum(faces))
        for field, faces in (("rolls", move.rolls), ("luck_rolls", move.luck_rolls))
        if faces
    )
    return " ".join((sentence, *dice, *move.notes))


def _hits(turn: TurnLog, words: Words) -> Iterator[str]:
    """An army's units, or several throws, are told as one."""
    alike: dict[tuple[str, str, str], list[HitView]] = {}
    for hit in turn.hits:
        alike.setdefault((hit.from_, hit.to, hit.cause), []).append(hit)
    for (source, target, cause), hits in alike.items():
        parts = dict.fromkeys(part for hit in hits for part in hit.damage)
        damage = [
            words.say(f"tale.part.{part}", amount=sum(hit.damage.get(part, 0) for hit in hits))
            for part in parts
        ]
        key = f"tale.cause.{cause}"
        sentence = words.say(
            "tale.hit" if damage else "tale.harmless",
            target=target,
            cause=words.say(
                key if words.has(key) else "tale.cause.card",
                source=source,
                card=_card(cause, None, words),
            ),
            damage=damage,
        )
        yield " ".join((sentence, *_shields(hits, words), *hits[0].notes))


def _shields(hits: list[HitView], words: Words) -> Iterator[str]:
    """What stood in the way for all to see."""
    steps = (step for hit in hits for step in hit.steps if step.op in ("subtract", "set"))
    keys = dict.fromkeys(f"tale.shield.{step.rule}" for step in steps)
    return (words.say(key) for key in keys if words.has(key))


def _left(fighters: dict[str, FighterView], words: Words) -> Iterator[str]:
    """Of those on the field whose balances the reader sees."""
    for key, fighter in fighters.items():
        if fighter.row and fighter.hp is not None and not fighter.fled:
            hp = f"{fighter.hp} + {fighter.extra_hp}" if fighter.extra_hp else fighter.hp
            yield words.say("tale.left", character=key, hp=hp, mana=fighter.mana)
