"""A duel's course: declaring, turn order, activating and breaking cards, and the result."""

from collections.abc import Iterator

from domain.spell_cards import actions as act
from projections.engine.mechanics import by_all
from projections.spell_cards import decks, dice, sessions, tokens
from projections.spell_cards.state import Duelist, Seat, Story, StoryBook, StoryMechanic


def _check_start(book: StoryBook, action: act.StartDuel) -> None:
    named = [key for side in action.sides for key in side.duelists]
    for key in dict.fromkeys(key for key in named if named.count(key) > 1):
        book.reject("fights_twice", "duel.conduct", "/sides", character=key)


def _start(book: StoryBook, action: act.StartDuel) -> None:
    book.state.seats = {
        key: Seat(side=n) for n, side in enumerate(action.sides) for key in side.duelists
    }


def seat_of(
    book: StoryBook, duelist: str, pointer: str, *, beaten_too: bool = False
) -> Seat | None:
    if (seat := book.state.seats.get(duelist)) is None:
        book.reject("not_dueling", "duel.conduct", pointer, character=duelist)
    elif seat.beaten and not beaten_too:
        book.refuse("beaten", "duel.conduct", pointer, character=duelist)
    return seat


def pick_target(book: StoryBook, target: str, choices: list[str], pointer: str) -> bool:
    """Takes it out of the `choices`, so that nobody is attacked twice."""
    if target not in choices:
        book.reject("choose_one", "duel.conduct", pointer, field="target", choices=list(choices))
        return False
    choices.remove(target)
    seat_of(book, target, pointer)
    return True


def _check_declare(book: StoryBook, action: act.DeclareCards) -> None:
    duelist, seat = book.state.characters[action.actor], seat_of(book, action.actor, "/actor")
    if seat and book.state.turn:
        book.refuse("declared_too_late", "duel.declaring", "/actor")
    low, high = len(set(action.names)), len(duelist.cards)
    if not low <= action.count <= high:
        book.refuse("out_of_range", "duel.declaring", "/count", field="count", low=low, high=high)
    for n, name in enumerate(action.names):
        decks.find_card(book, duelist, name, f"/names/{n}")


def _declare(book: StoryBook, action: act.DeclareCards) -> None:
    book.state.seats[action.actor].cards_left = action.count
    book.state.characters[action.actor].named.update(action.names)


def _check_order(book: StoryBook, action: act.RollOrder) -> None:
    seat_of(book, action.actor, "/actor")
    dice.check(book, action.roll, "/roll")
    tokens.check(book, book.state.characters[action.actor], "/boost", order=action.boost)


def _roll_order(book: StoryBook, action: act.RollOrder) -> None:
    """A roll in mid-duel starts a new round."""
    seat = book.state.seats[action.actor]
    tokens.spend(book, book.state.characters[action.actor], order=action.boost)
    seat.order = sum(action.roll) + action.boost + (seat.active.initiative if seat.active else 0)
    book.state.new_round = True
    book.state.rolled |= {action.actor}
    book.tell("order_rolled", "duel.order", action.actor, "public", total=seat.order)


def next_up(story: Story) -> str | None:
    order = story.turn_order()
    start = order.index(story.turn) + 1 if story.turn and not story.new_round else 0
    return next((key for key in order[start:] + order[:start] if not story.seats[key].beaten), None)


def _check_turn(book: StoryBook, action: act.TakeTurn) -> None:
    story = book.state
    if not seat_of(book, action.actor, "/actor"):
        return
    if waiting := [key for key, seat in story.seats.items() if seat.cards_left is None]:
        book.refuse("not_declared", "duel.declaring", "", characters=waiting)
    if waiting := [key for key, seat in story.seats.items() if seat.order is None]:
        book.refuse("not_rolled", "duel.order", "", characters=waiting)
    elif (due := next_up(story)) not in (None, action.actor):
        book.refuse("not_its_turn", "duel.order", "/actor", character=due)


def _take_turn(book: StoryBook, action: act.TakeTurn) -> None:
    story = book.state
    duelist, seat = story.characters[action.actor], story.seats[action.actor]
    story.turn, story.attacked, story.new_round = action.actor, False, False
    story.rolled, story.exchange = frozenset(), None
    for other in story.seats.values():
        other.may_barrier = False
    seat.active_turns += 1
    if rule := next(_timers_run_out(book, duelist, seat), None):
        break_card(book, duelist, rule)
    tokens.from_beauty(book, duelist, seat)


def _timers_run_out(book: StoryBook, duelist: Duelist, seat: Seat) -> Iterator[str]:
    """A last spell counts the turn of its activation, and a survival card does not."""
    card = seat.active
    if (
        card
        and card.last_spell
        and seat.active_turns >= duelist.owner.last_spell(book.rules).breaks_on_turn
    ):
        yield "last_spell.npc" if duelist.sheet.npc else "last_spell.player"
    if card and card.type == "survival" and seat.active_turns > card.turns:
        yield "duel.survival"


def check_on_turn(book: StoryBook, duelist: str) -> None:
    if book.state.turn != duelist:
        book.refuse("take_turn_first", "duel.order", "/actor", character=duelist)


def _check_activate(book: StoryBook, action: act.ActivateCard) -> None:
    duelist, rule = book.state.characters[action.actor], "duel.activation"
    seat = seat_of(book, action.actor, "/actor", beaten_too=action.last_barrier)
    card = decks.find_card(book, duelist, action.card, "/card")
    if not (seat and card):
        return
    if not action.last_barrier:
        check_on_turn(book, action.actor)
    elif not seat.may_barrier:
        book.refuse("no_barrier_now", "tokens.last_barrier", "/last_barrier", character=duelist.id)
    tokens.check(book, duelist, "/last_barrier", last_barrier=action.last_barrier)
    if seat.active:
        book.reject("card_active", rule, "/card", character=duelist.id)
    if card.name in seat.played:
        book.refuse("card_played", rule, "/card", card=card.name)
    if not seat.cards_left:
        book.refuse("no_cards_left", "duel.declaring", "/card", character=duelist.id)
    elif card.last_spell and seat.cards_left > 1:
        book.refuse("last_spell_last", "last_spell.last", "/card", card=card.name)


def _activate(book: StoryBook, action: act.ActivateCard) -> None:
    duelist, seat = book.state.characters[action.actor], book.state.seats[action.actor]
    tokens.spend(book, duelist, last_barrier=action.last_barrier)
    card = seat.active = duelist.shown[action.card] = duelist.cards[action.card]
    seat.played.add(card.name)
    seat.cards_left, seat.active_turns = max(0, (seat.cards_left or 0) - 1), 1
    seat.beaten = seat.may_barrier = False
    book.post(duelist, "spell_hp", "duel.activation", card.hp)
    if book.state.turn == duelist.id:
        tokens.from_beauty(book, duelist, seat)
    if card.last_spell and duelist.sheet.npc:
        seat.conceded = True
        book.tell("conceded", "last_spell.last", duelist.id, "public")
        _reward_opponents(book, duelist, "drawn_out")


def _reward_opponents(book: StoryBook, npc: Duelist, deed: str) -> None:
    for key in book.state.opponents(npc.id):
        if not (opponent := book.state.characters[key]).sheet.npc:
            book.post(
                opponent, "experience", f"last_spell.{deed}", getattr(book.rules.last_spell, deed)
            )


def break_card(book: StoryBook, duelist: Duelist, rule: str) -> None:
    """Its owner is back in the normal state at full HP, or without cards left is beaten."""
    seat = book.state.seats[duelist.id]
    card, seat.active = seat.active, None
    assert card
    book.tell("card_breaks", rule, duelist.id, "public", card=card.name)
    if card.last_spell and duelist.sheet.npc and rule == "duel.breaking":
        _reward_opponents(book, duelist, "broken")
    if seat.cards_left:
        _recover(book, duelist, "duel.breaking")
    else:
        _drop_spell_hp(book, duelist, rule)
        beat(book, duelist)


def _drop_spell_hp(book: StoryBook, duelist: Duelist, rule: str) -> None:
    if left := duelist.balances.get("spell_hp"):
        book.post(duelist, "spell_hp", rule, -left, (0, rule))


def _recover(book: StoryBook, duelist: Duelist, rule: str) -> None:
    _drop_spell_hp(book, duelist, rule)
    if lost := duelist.max_hp - duelist.balances["hp"]:
        book.post(duelist, "hp", rule, lost, (duelist.max_hp, "duelists.hp"))


def beat(book: StoryBook, duelist: Duelist) -> None:
    seat = book.state.seats[duelist.id]
    seat.beaten, seat.may_barrier = True, bool(seat.cards_left)
    book.tell("duelist_beaten", "duel.breaking", duelist.id, "public")


def _check_end(book: StoryBook, action: act.EndDuel) -> None:
    if not book.state.seats:
        book.reject("no_duel", "duel.conduct", "")
    elif action.winner:
        seat_of(book, action.winner, "/winner", beaten_too=True)


def _end(book: StoryBook, action: act.EndDuel) -> None:
    story = book.state
    standing = {seat.side for seat in story.seats.values() if not (seat.beaten or seat.conceded)}
    won = {story.seats[action.winner].side} if action.winner else standing
    winners = [key for key, seat in story.seats.items() if {seat.side} == won]
    book.tell(
        "duel_won" if winners else "duel_drawn",
        "duel.conduct",
        next(iter(winners or story.seats)),
        "public",
        winners=winners,
    )
    for key in story.seats:
        _recover(book, story.characters[key], "duel.recovery")
    story.last_sides = {key: seat.side for key, seat in story.seats.items()}
    story.seats, story.turn, story.rolled, story.exchange = {}, None, frozenset(), None


# A duel is fought in the open, but for the tokens that are spent.
mechanic = StoryMechanic()

mechanic.declare(
    act.StartDuel,
    checks=[sessions.check_running, sessions.check_no_duel, _check_start],
    effects=[_start],
    seen=by_all("sides"),
    example={"sides": [{"duelists": ["akari"]}, {"duelists": ["shizuku"]}]},
)
mechanic.declare(
    act.DeclareCards,
    checks=[_check_declare],
    effects=[_declare],
    seen=by_all("actor", "count", "names"),
    declarable=True,
    example={"actor": "akari", "count": 1},
)
mechanic.declare(
    act.RollOrder,
    checks=[_check_order],
    effects=[_roll_order],
    draw=dice.draw,
    seen=by_all("actor", "roll"),
    example={"actor": "akari", "roll": [6, 5]},
)
mechanic.declare(
    act.TakeTurn,
    checks=[_check_turn],
    effects=[_take_turn],
    seen=by_all("actor"),
    example={"actor": "akari"},
)
mechanic.declare(
    act.ActivateCard,
    checks=[_check_activate],
    effects=[_activate],
    seen=by_all("actor", "card", "last_barrier"),
    declarable=True,
    example={"actor": "akari", "card": "灯符「宵の提灯」"},
)
mechanic.declare(
    act.EndDuel, checks=[_check_end], effects=[_end], seen=by_all("winner"), example={}
)
