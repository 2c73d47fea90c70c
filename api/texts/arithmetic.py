"""What an explanation comes to, in words."""

from api.texts import labels
from domain.wording import Words
from projections.engine.house.holdings import MARKS
from replays.queries import settlements
from replays.queries.answers import Explanation


def held(explanation: Explanation, words: Words) -> str:
    """Its balance, or each of several. Their sum means nothing: intel of 3 and 1 is not grade 4."""
    asked, found = explanation, settlements.balances(explanation)
    if asked.account == MARKS and asked.subject:
        return words.say("mark.held" if asked.balance else "mark.not_held")
    if all(key[2:] == (asked.subject, asked.track) for key in found):
        return str(asked.balance)
    parts = []
    for (_, account, subject, track), balance in found.items():
        named = [
            labels.subject_name(account, subject, words) if subject and not asked.subject else "",
            words.term("track", track) if track and not asked.track else "",
            "" if account == MARKS else str(balance),
        ]
        parts += [" ".join(filter(None, named))] if balance else []
    return words.format_field(parts, "")


def title(explanation: Explanation, words: Words) -> str:
    about = f"{words.who(explanation.character)} · {labels.account_title(explanation, words)}"
    return f"{about}: {held(explanation, words)}"
