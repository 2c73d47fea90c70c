"""Command spells (령주): when each may be cast, in any battle or outside one, and its effect."""

from collections.abc import Container, Iterator

from msgspec import Struct

from domain.actions import Action
from domain.bills import fault
from domain.grail.actions import CommandSpell
from domain.grail.battles import BattleSpell
from domain.grail.rules import GrailRules
from domain.refusals import Refusal, shortfall
from domain.wording import Caution
from projections.engine.mechanics import by_team
from projections.grail import whereabouts
from projections.grail.fight import Fight, Participant
from projections.grail.ledgers import trust, vitals
from projections.grail.mechanics import contracts
from projections.grail.state import Character, War, WarBook, WarMechanic

_CAST_TOGETHER = ("assault", "guard", "restore")


class Casting(Struct, frozen=True, kw_only=True):
    """A spell about to be cast. It is its Master's `nth` that is not paid for yet."""

    kind: str
    master: str
    servant: str | None
    spells_left: int
    used_up: bool
    nth: int = 1
    price: int | None = None  # of one, as house rules alter it
    fighting: Container[str] | None = None  # who is in the battle, if it is cast in one


def _limit(kind: str, rules: GrailRules) -> int:
    """How often in a war, or 0 for as often as there are spells."""
    spells = rules.command_spells
    return {"retreat": spells.retreat.limit, "restore": spells.restore.limit}.get(kind, 0)


def is_used_up(master: Character, kind: str, rules: GrailRules) -> bool:
    return 0 < _limit(kind, rules) <= master.counted(("spell", kind))


def faults(casting: Casting, rules: GrailRules, at: str = "") -> Iterator[Refusal]:
    kind, master, servant = casting.kind, casting.master, casting.servant
    rule = f"command_spells.{kind}"

    # 1. Each spell has its time.
    when = "outside_battle" if casting.fighting is None else "in_battle"
    if kind not in (kinds := getattr(rules.command_spells, when)):
        offer = {"kind": kind, "choices": kinds}
        yield Refusal(f"spell_not_{when}", offer, f"{at}/kind", f"command_spells.{when}")
        return

    # 2. The Master has one to spend, and may still spend it on this.
    each = rules.command_spells.cost if casting.price is None else casting.price
    cost, left = casting.nth * each, casting.spells_left
    yield from shortfall(
        master, "command_spells", cost, left, "command_spells.count", f"{at}/actor"
    )
    if casting.used_up:
        yield fault(
            "spell_used_up", rule, f"{at}/kind", kind=kind, limit=max(1, _limit(kind, rules))
        )

    # 3. It is for its own Servant, and both are where the spell needs them.
    if servant is None:
        yield Refusal(
            "no_contract", {"character": master}, f"{at}/actor", "command_spells.contract"
        )
    elif casting.fighting is not None and servant not in casting.fighting:
        yield Refusal("not_fighting", {"character": servant}, at, "command_spells.contract")
    elif code := _misplaced(casting):
        yield fault(code, rule, at, character=master, partner=servant, kind=kind)


def _misplaced(casting: Casting) -> str | None:
    if casting.fighting is None:
        return None
    if casting.master in casting.fighting:
        return "master_present" if casting.kind == "retreat" else None
    return "master_absent" if casting.kind in ("summon", "empower") else None


def _casting(
    book: WarBook, spell: CommandSpell | BattleSpell, nth: int = 1, fight: Fight | None = None
) -> Casting:
    master, rule = book.state.characters[spell.actor], f"command_spells.{spell.kind}"
    return Casting(
        kind=spell.kind,
        master=master.id,
        servant=book.state.partners.get(master.id),
        spells_left=master.balances.get("command_spells", 0),
        used_up=is_used_up(master, spell.kind, book.rules),
        nth=nth,
        price=book.price(master, "command_spells", book.rules.command_spells.cost, rule),
        fighting=fight.fighters if fight else None,
    )


def _check(book: WarBook, spell: CommandSpell) -> None:
    book.refusals += faults(casting := _casting(book, spell), book.rules)
    master = book.state.characters[spell.actor]
    book.quote(master, "command_spells", casting.price or 0)
    if not book.can_stand or (servant := book.state.partner(master)) is None:
        return
    if spell.kind in _CAST_TOGETHER and not whereabouts.together(book.state, master, servant):
        book.refuse("apart", "scenes.together", "/kind", character=master.id, partner=servant.id)
    if spell.kind == "bind" and spell.trust_to is None:
        choices = ("max", "min")
        book.reject(
            "choose_one", "command_spells.bind", "/trust_to", field="trust_to", choices=choices
        )


def _charge(book: WarBook, spell: CommandSpell | BattleSpell) -> Character:
    master, rule = book.state.characters[spell.actor], f"command_spells.{spell.kind}"
    book.post(master, "command_spells", rule, -book.rules.command_spells.cost)
    master.count(("spell", spell.kind))
    return master


def _cast(book: WarBook, spell: CommandSpell) -> None:
    master, rule = _charge(book, spell), f"command_spells.{spell.kind}"
    servant = book.state.characters[book.state.partners[master.id]]
    if spell.kind == "assault":
        book.state.now.assault.add(servant.id)
    elif spell.kind == "guard":
        hp = servant.maximum("hp") + book.rules.command_spells.guard.surplus
        book.post(servant, "hp", rule, hp - servant.balances["hp"])
    elif spell.kind == "restore":
        for account in ("hp", "mana"):
            lost = max(0, servant.maximum(account) - servant.balances[account])
            vitals.heal(book, servant, account, rule, lost)
    elif spell.kind == "bind" and spell.trust_to:
        trust.bind(book, master, servant, spell.trust_to)


def overrider(action: Action) -> str | None:
    return action.actor if isinstance(action, CommandSpell) and action.kind == "override" else None


# In a reported battle. What a spell does to the blows and to a Phantasm's cost is in `vitals`.


def check_battle(book: WarBook, fight: Fight) -> None:
    spells = fight.battle.command_spells
    for n, spell in enumerate(spells):
        at, so_far = f"/command_spells/{n}", spells[: n + 1]
        casting = _casting(book, spell, sum(each.actor == spell.actor for each in so_far), fight)
        book.refusals += (found := list(faults(casting, book.rules, at)))
        if _misplaced(casting) or not all(each.waivable for each in found):
            continue
        servant = fight.fighters[book.state.partners[spell.actor]]
        if code := _in_vain(book, fight, spell, servant, so_far.count(spell)):
            rule = f"command_spells.{spell.kind}"
            book.refuse(
                code, rule, at, character=spell.actor, partner=casting.servant, kind=spell.kind
            )


def _in_vain(
    book: WarBook, fight: Fight, spell: BattleSpell, servant: Participant, nth: int
) -> str | None:
    if spell.kind == "empower" and nth > len(servant.releases):
        return "nothing_to_empower"
    if spell.kind == "retreat" and (nth > 1 or not vitals.would_fall(book, fight, servant)):
        return "does_not_fall"
    return None


def battle(book: WarBook, fight: Fight) -> None:
    for spell in fight.battle.command_spells:
        _charge(book, spell)
    book.state.now.assault.difference_update(fight.fighters)


def carry_off(book: WarBook, servant: Character) -> None:
    """A retreat: the Servant does not fall, if it is healed in time."""
    scenes = book.rules.command_spells.retreat.scenes
    servant.retreat_ends = book.state.scene + scenes if scenes else None
    book.tell("retreated", "command_spells.retreat", servant.id)
    if scenes:
        book.tell("must_heal", "command_spells.retreat", servant.id, by_scene=servant.retreat_ends)


def end_retreats(book: WarBook, _: object) -> None:
    for servant in book.state.active_servants():
        if servant.retreat_ends is not None and servant.retreat_ends <= book.state.scene:
            servant.retreat_ends = None
            if servant.balances["hp"] <= 0:
                book.tell("not_healed", "command_spells.retreat", servant.id)
                contracts.fall(book, servant, "command_spells.retreat")


def warnings(war: War, character: Character, rules: GrailRules) -> Iterator[Caution]:
    if character.retreat_ends is not None and character.balances["hp"] <= 0:
        yield "retreating", {"scene": character.retreat_ends}


mechanic = WarMechanic()

mechanic.declare(
    CommandSpell,
    checks=[_check],
    effects=[_cast],
    seen=by_team("kind", "trust_to"),
    declarable=True,
    example={"actor": "seoyeon", "kind": "bind", "trust_to": "max"},
)
