"""Short ways to write house rules for the usual cast, and to read what came of them."""

from domain.wording import LANGUAGES, Words
from replays import ask, explain
from tests.support.driver import War, overlay

EVERYONE = ["seoyeon", "azure", "minjun", "crimson", "elise", "violet"]


def war_with(*more, phase="night", cast=None, **tables):
    """The usual cast in its first scene. It has the house account `n`, which has no bounds."""
    rules = overlay(**tables | {"accounts": {"n": {}} | tables.get("accounts", {})})
    return War.at(phase, *more, rules=rules, **cast or {})


def post(account="n", amount=1, **fields):
    return {"post": account, "amount": amount, **fields}


def pay(account, amount, **fields):
    return {"pay": account, "amount": amount, **fields}


def rule(on, *effects, **fields):
    """`for_` stands for `for`. Without effects, it posts 1 to `n`."""
    named = {key.rstrip("_"): value for key, value in fields.items()}
    return {"on": on, "do": list(effects or [post()]), **named}


def altering(account, to, **fields):
    named = {key.rstrip("_"): value for key, value in fields.items()}
    return {"change": {"account": account, "to": to}, **named}


def side_activity(*effects, **fields):
    return {"main": False, "do": list(effects), **fields}


def perform(actor, activity="a", **fields):
    return {"type": "perform", "actor": actor, "activity": activity, **fields}


def rest(actor="azure", **fields):
    return {"type": "rest", "actor": actor, **fields}


def steps(posting):
    return [(step["rule"], step["op"], step["value"]) for step in posting["steps"]]


def explained(war, character, *account, language="en"):
    present = war.journal.present
    return explain(present, ask(present, character, *account), Words(language))


def assert_worded(refusal):
    """In each language, and in words of its own."""
    messages = {Words(language).refusal(refusal) for language in LANGUAGES}
    assert all(messages)
    assert len(messages) == (1 if refusal.code == "house_rule" else len(LANGUAGES))
