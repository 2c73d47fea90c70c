"""The state, postings and notices as the GM sees them, with nothing held back."""

from collections.abc import Container, Iterable
from typing import Any, TypeVar

from msgspec.structs import replace

from domain.answers import with_extras
from domain.refusals import Refusal
from domain.rules.rule_set import RuleSet
from domain.values import Json
from domain.wording import Words
from projections.engine.answers import CharacterView, Standing
from projections.engine.book import Notice, Posting
from projections.engine.house.told import Told
from projections.engine.outcome import Outcome
from projections.engine.state import State, account_fields, parts
from projections.games import game_of
from projections.views.answers import Conflict, Fault, NoticeView, PostingView, StateView, StepView

N = TypeVar("N", bound=NoticeView)


def progress(state: State[Any], rules: RuleSet) -> StateView:
    """How far the campaign has come, which everyone may know."""
    scene = game_of(rules).scene(state) if state.scene else None
    return StateView(status="ended" if state.ended else "running", scene=scene, characters={})


def standings(state: State[Any], rules: RuleSet) -> dict[str, Standing]:
    return {character: standing(state, rules, character) for character in state.characters}


def standing(state: State[Any], rules: RuleSet, character: str) -> Standing:
    shipped, holder = game_of(rules).standing(state, character), state.characters[character]
    if not rules.has_mechanics:
        return shipped
    return replace(
        shipped,
        accounts={key: holder.balances[key] for key in rules.accounts if key in holder.balances},
        marks={key: held.region for key, held in holder.marks.items()},
    )


def character(
    state: State[Any], rules: RuleSet, wanted: str, leave: Container[str] = ()
) -> CharacterView:
    game = game_of(rules)
    fields = standing(state, rules, wanted).as_json() | game.sheet(state, rules, wanted)
    return game.character_type.from_json({k: held for k, held in fields.items() if k not in leave})


def npc(state: State[Any], wanted: str) -> CharacterView:
    """All that there is to an NPC, which everyone may know."""
    return CharacterView(id=wanted, name=state.npcs[wanted], role="npc")


def conflicts(outcomes: Iterable[Outcome], words: Words) -> list[Conflict]:
    return [
        Conflict(
            seq=outcome.seq,
            type=outcome.action.type,
            code=outcome.refusals[0].code,
            rule=outcome.refusals[0].rule,
            message=" ".join(words.refusal(refusal) for refusal in outcome.refusals),
            resolution="skipped" if outcome.skipped else "kept",
        )
        for outcome in outcomes
    ]


def refusal(refusal: Refusal, words: Words) -> Fault:
    return Fault(
        code=refusal.code,
        message=words.refusal(refusal),
        params=refusal.params,
        pointer=refusal.pointer or None,
        rule=refusal.rule,
        waivable=refusal.waivable if refusal.rule else None,
    )


def posting(posting: Posting, rules: RuleSet, seq: int | None = None) -> PostingView:
    """Only the GM may see the `seq`."""
    basis, (account, subject, track) = rules.basis, parts(posting.account)
    return PostingView(
        seq=seq,
        scene=posting.scene,
        character=posting.character,
        account=account,
        subject=subject,
        track=track,
        amount=posting.amount,
        balance=posting.balance,
        rule=posting.rule,
        steps=[
            StepView(s.rule, basis.get(s.rule, "house"), s.op, s.operand, s.value)
            for s in posting.steps
        ],
    )


def notice(notice: Notice, words: Words, kind: type[N]) -> N:
    about = account_fields(notice.account) if notice.account else {}
    params: Json = {"character": notice.character, **about, **(notice.params or {})}
    if isinstance(notice, Told):
        params["text"] = notice.text_in(words)
    message = words.say(f"notice.{notice.code}", **params)
    return with_extras(kind, params)(code=notice.code, rule=notice.rule, message=message, **params)


def effects(
    outcome: Outcome | None, words: Words
) -> tuple[list[PostingView], list[NoticeView], list[str]]:
    """An action's postings, notices and warnings."""
    if outcome is None:
        return [], [], []
    return (
        [posting(each, outcome.rules, outcome.seq) for each in outcome.postings],
        [notice(each, words, NoticeView) for each in outcome.notices if each.audience != "warning"],
        warnings(outcome, words),
    )


def warnings(outcome: Outcome, words: Words) -> list[str]:
    return [words.say("difference.idle_waiver", rule=rule) for rule in outcome.idle_waivers] + [
        words.say(f"warning.{each.code}", character=each.character, **(each.params or {}))
        for each in outcome.notices
        if each.audience == "warning"
    ]
