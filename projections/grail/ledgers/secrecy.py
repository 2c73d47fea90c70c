"""Secrecy (신비은닉도): what battles cost, and when the Church steps in."""

from collections.abc import Iterator

from domain.grail.phantasms import Release, scale_of
from domain.grail.rules import GrailRules
from domain.tally import Tally, loss
from domain.wording import Caution
from projections.engine.book import Bound, VeiledPosting, is_bounded
from projections.engine.state import AccountKey
from projections.grail.fight import Fight, Participant
from projections.grail.state import Character, War, WarAccount, WarBook


class _Secrecy(WarAccount):
    def open(self, book: WarBook, holder: Character) -> None:
        book.post(holder, self.name, "secrecy.start", book.rules.secrecy.start)

    def ceiling(self, rules: GrailRules, holder: Character, key: AccountKey) -> Bound:
        return (rules.secrecy.start, "secrecy.start")

    def award(
        self, book: WarBook, holder: Character, key: AccountKey, rule: str, amount: int
    ) -> None:
        if amount < 0:
            lose(book, holder, rule, loss(rule, -amount), discreet=True)
            return
        had, top = holder.balances[key], self.ceiling(book.rules, holder, key)
        gain, bound = book.altered(holder, key, rule, amount, top)
        book.enter(holder, key, rule, gain, bound)
        if isinstance(gain, Tally) and gain.size < 0:  # a house rule has made a loss of it
            _count(book, holder, had, -gain.size, discreet=True)


ACCOUNT = _Secrecy(
    "secrecy", floor=(0, "secrecy.floor"), charted=True, table="points", beside=("sanctions",)
)


def battle(book: WarBook, fight: Fight) -> None:
    war, region = book.state, fight.battle.region
    if rule := _exemption(war, fight):
        for fighter in fight.fighters.values():
            book.why_not("unnoticed", rule, fighter.character, "secrecy")
        return
    earlier, last_losses = war.battles.get(region, (0, {}))
    losses = {}
    for name, fighter in fight.fighters.items():
        cost = _battle_cost(book, fight.as_met_by(fighter), fighter)
        _repeat(book, cost, earlier, last_losses.get(name, 0))
        lose(book, fighter.character, "secrecy.exposed", cost)
        losses[name] = max(0, cost.size)
        if name in last_losses and book.may_hide("secrecy") and is_bounded(book.postings[-1]):
            # Its steps could have the last loss, which a house rule may have altered.
            book.postings[-1] = VeiledPosting.with_only_its_result(book.postings[-1])
    war.battles[region] = (earlier + 1, losses)


def _exemption(war: War, fight: Fight) -> str | None:
    """The rule by which a battle costs nothing and is not counted, if there is one."""
    if war.regions[fight.battle.region].exposure == "none":
        return "secrecy.unseen"
    magic = fight.battle.magic or any(fight.battle.support_spells.values())
    servants = any(fighter.character.is_servant for fighter in fight.fighters.values())
    return None if magic or servants else "secrecy.mundane"


def _battle_cost(book: WarBook, fight: Fight, fighter: Participant) -> Tally:
    rules, battle = book.rules.secrecy, fight.battle

    # 1. How long it was in the battle.
    cost = loss("secrecy.turns", fighter.stay.length(battle.turns) // rules.turns)
    if fighter.front:
        cost.times("secrecy.front_row", rules.front_row)
    else:
        cost.times("secrecy.back_row", rules.back_row)

    # 2. A crowd in the front rows.
    if sum(party.fronts for party in fight.parties) > rules.crowd.above:
        heads = sum(len(party.members) for party in fight.parties)
        cost.times("secrecy.crowd", heads).over("secrecy.crowd", rules.crowd.divisor)

    # 3. Its own support spells.
    spells = battle.support_spells.get(fighter.character.id, 0)
    cost.plus("secrecy.support_spell", spells * rules.support_spell)

    # 4. Its own Noble Phantasms.
    for release in fighter.releases:
        cost.plus(*_phantasm_cost(book, release))

    # 5. Daylight.
    if in_daylight(book.state, battle.region):
        cost.times("secrecy.day_factor", rules.day_factor)
        if fighter.front and fighter.character.is_servant:
            cost.times("secrecy.day_front_factor", rules.day_front_factor)
            cost.plus("secrecy.day_front_flat", rules.day_front_flat)
    return cost


def _repeat(book: WarBook, cost: Tally, earlier: int, last_loss: int) -> None:
    """6. Each battle in a region draws more eyes than the one before."""
    rules, alone = book.rules.secrecy, cost.size
    # More doublings than the limit has bits cannot matter, and would be slow to work out.
    factor = rules.repeat_factor ** min(earlier, rules.repeat_limit.bit_length())
    if factor > rules.repeat_limit:
        cost.times("secrecy.repeat_limit", rules.repeat_limit)
    else:
        cost.times("secrecy.repeat_factor", factor)
    if cost.size < last_loss:
        cost.becomes("secrecy.escalation", last_loss)
        cost.plus("secrecy.escalation", rules.escalation * alone)


def _phantasm_cost(book: WarBook, release: Release) -> tuple[str, int]:
    rules = book.rules.secrecy
    if release.phantasm.form == "field":
        return "secrecy.field_turn", release.turns * rules.field_turn
    if release.phantasm.form == "army":
        blocks = release.turns // rules.army.turns
        return "secrecy.army", release.units * rules.army.per_unit * blocks
    scale = scale_of(release.phantasm)
    return f"scales.{scale}", release.cards * release.rank * book.rules.scales[scale].secrecy


def in_daylight(war: War, region: str) -> bool:
    return war.now.phase == "day" and war.regions[region].exposure != "secluded"


def lose(
    book: WarBook, character: Character, rule: str, cost: Tally, *, discreet: bool = False
) -> None:
    """A `discreet` loss may rest on something hidden, so a sanction does not say all of it."""
    had = character.balances["secrecy"]
    book.post(character, "secrecy", rule, cost, ACCOUNT.floor)
    _count(book, character, had, cost.size, discreet=discreet)


def _count(book: WarBook, character: Character, had: int, size: int, *, discreet: bool) -> None:
    """House rules may add losses to an action. They count together, for one sanction at most."""
    limit = book.rules.secrecy.sanction_at
    earlier = book.totals.get(("secrecy_lost", character.id), 0)
    total = book.totals["secrecy_lost", character.id] = earlier + max(0, size)
    if (0 < had <= size or total >= limit) and ("sanctioned", character.id) not in book.totals:
        book.totals["sanctioned", character.id] = 1
        character.sanctions += 1
        character.sanctioned_in = book.state.scene
        if discreet or book.may_hide("secrecy"):
            total = min(total, max(earlier + had, limit))  # more could tell what a house rule read
        book.tell("sanction", "secrecy.sanction_at", character.id, changes="sanctions", loss=total)


def warnings(war: War, character: Character, rules: GrailRules) -> Iterator[Caution]:
    if (left := character.balances["secrecy"]) <= rules.secrecy.sanction_at:
        yield "low_secrecy", {"secrecy": left}
    # The GM has the next scene to play a sanction out. After that it is only a count.
    if character.sanctions and war.scene <= character.sanctioned_in + 1:
        yield "sanctioned", {"count": character.sanctions, "scene": character.sanctioned_in}
