"""Trust (신뢰도): one number for each pair, which stands under both of them."""

from domain.grail.actions import DailyLife
from projections.grail.state import Character, WarBook


def daily_life(book: WarBook, action: DailyLife) -> None:
    if not action.trust_change or action.activity not in ("outing", "romance"):
        return
    war = book.state
    actor = war.characters[action.actor]
    for companion in dict.fromkeys(action.companions):
        if action.activity == "outing" and companion != war.partners.get(actor.id):
            book.why_not("without_partner", "daily_life.outing", actor, ("trust", companion, None))
        else:
            bound = war.clock < war.bound_until.get(frozenset((actor.id, companion)), 0)
            move(book, actor, companion, "trust.move", action.trust_change, held=bound)


def bind(book: WarBook, master: Character, servant: Character, to: str) -> None:
    rules = book.rules
    target = rules.trust.max if to == "max" else rules.trust.min
    now = master.balances.get(("trust", servant.id, None), rules.trust.start)
    move(book, master, servant.id, "command_spells.bind", target - now)
    until = book.state.clock + 2 * rules.command_spells.bind.days
    book.state.bound_until[frozenset((master.id, servant.id))] = until


def move(
    book: WarBook, one: Character, other: str, rule: str, change: int, *, held: bool = False
) -> None:
    """Moves a pair's trust within its bounds, or not at all if a bind has it `held`."""
    rules = book.rules.trust
    for holder, subject in ((one, other), (book.state.characters.get(other), one.id)):
        if holder is None:
            continue
        account = ("trust", subject, None)
        if account not in holder.balances:
            book.post(holder, account, "trust.start", rules.start)
        if held:
            bound = (holder.balances[account], "command_spells.bind")
        else:
            bound = (rules.max, "trust.max") if change > 0 else (rules.min, "trust.min")
        book.post(holder, account, rule, change, bound)
