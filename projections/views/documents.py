"""The GM's documents: the state, postings and notices as plain data, with nothing held back."""

from collections.abc import Iterable
from typing import Any

from domain.refusals import Refusal
from domain.rules.rule_set import RuleSet
from domain.values import Json
from domain.wording import Words
from projections.engine.book import Notice, Posting
from projections.engine.fold import Outcome
from projections.engine.state import State, account_fields
from projections.games import game_of


def progress(state: State[Any], rules: RuleSet) -> Json:
    """How far the campaign has come, which everyone may know."""
    return {
        "status": "ended" if state.ended else "running",
        "scene": game_of(rules).scene(state) if state.scene else None,
    }


def standings(state: State[Any], rules: RuleSet) -> Json:
    game = game_of(rules)
    return {character: game.standing(state, character) for character in state.characters}


def npc(state: State[Any], wanted: str) -> Json:
    """All that there is to an NPC, which everyone may know."""
    return {"id": wanted, "name": state.npcs[wanted], "role": "npc"}


def conflicts(outcomes: Iterable[Outcome], words: Words) -> list[Json]:
    return [
        {
            "seq": outcome.seq,
            "type": outcome.action.type,
            "code": outcome.refusals[0].code,
            "rule": outcome.refusals[0].rule,
            "message": " ".join(words.refusal(refusal) for refusal in outcome.refusals),
            "resolution": "skipped" if outcome.skipped else "kept",
        }
        for outcome in outcomes
    ]


def refusal(refusal: Refusal, words: Words) -> Json:
    document: Json = {
        "code": refusal.code,
        "message": words.refusal(refusal),
        "params": refusal.params,
    }
    if refusal.pointer:
        document["pointer"] = refusal.pointer
    if refusal.rule:
        document |= {"rule": refusal.rule, "waivable": refusal.waivable}
    return document


def posting(posting: Posting, rules: RuleSet) -> Json:
    """A posting without its seq, which only the GM may see."""
    basis = rules.basis
    return {
        "scene": posting.scene,
        "character": posting.character,
        **account_fields(posting.account),
        "amount": posting.amount,
        "balance": posting.balance,
        "rule": posting.rule,
        "steps": [
            {
                "rule": step.rule,
                "basis": basis.get(step.rule, "house"),
                "op": step.op,
                "operand": step.operand,
                "value": step.value,
            }
            for step in posting.steps
        ],
    }


def notice(notice: Notice, words: Words) -> Json:
    about = account_fields(notice.account) if notice.account else {}
    params = {"character": notice.character, **about, **(notice.params or {})}
    message = words.say(f"notice.{notice.code}", **params)
    return {"code": notice.code, "rule": notice.rule, **params, "message": message}


def effects(outcome: Outcome | None, words: Words) -> Json:
    if outcome is None:
        return {"postings": [], "notices": [], "warnings": []}
    return {
        "postings": [{"seq": outcome.seq, **posting(p, outcome.rules)} for p in outcome.postings],
        "notices": [notice(n, words) for n in outcome.notices],
        "warnings": [words.say("difference.idle_waiver", rule=r) for r in outcome.idle_waivers],
    }


def rule_set(rules: RuleSet, words: Words) -> Json:
    """The parameters as an overlay would name them, and under `rules` each rule in words."""
    document = rules.as_data()
    document["rules"] = [
        {
            "id": rule,
            "basis": basis,
            "value": rules.parameter(rule),
            "sentence": rules.sentence(rule, words),
        }
        for rule, basis in document.pop("basis").items()
    ]
    return document
