"""Contracts (계약): forming and ending them, a Servant's upkeep, and falling."""

from domain.grail.actions import DissolveContract, FormContract
from domain.grail.rules import GrailRules
from domain.grail.sheets import AddServant
from domain.tally import Tally, loss
from projections.grail import items
from projections.grail.fight import Fight
from projections.grail.state import Character, War, WarBook
from projections.grail.vitals import NO_MANA


def _parties(action: FormContract | AddServant) -> dict[str, str]:
    servant = action.id if isinstance(action, AddServant) else action.servant
    return {"master": action.master, "servant": servant} if action.master else {}


def check_form(book: WarBook, action: FormContract | AddServant) -> None:
    for field, party in _parties(action).items():
        if party in book.state.partners:
            book.reject("has_contract", "contracts.partners", f"/{field}", character=party)
        elif party in book.state.now.dissolved:
            book.refuse("just_dissolved", "contracts.same_scene", f"/{field}", character=party)


def form(book: WarBook, action: FormContract | AddServant) -> None:
    if parties := _parties(action):
        war = book.state
        master, servant = parties.values()
        war.partners = {**war.partners, master: servant, servant: master}
        for one, other in ((master, servant), (servant, master)):
            book.tell(
                "contract_formed", "contracts.partners", one, changes="partner", partner=other
            )
        items.fit(book, war.characters[master])


def check_dissolve(book: WarBook, action: DissolveContract) -> None:
    if action.actor not in book.state.partners:
        book.reject("no_contract", "contracts.partners", "/actor", character=action.actor)


def dissolve(book: WarBook, action: DissolveContract) -> None:
    actor = book.state.characters[action.actor]
    book.state.now.dissolved.update(member.id for member in book.state.team(actor))
    _end(book, actor)


def _end(book: WarBook, character: Character) -> None:
    war = book.state
    if partner := war.partner(character):
        pair = (character.id, partner.id)
        war.partners = {one: other for one, other in war.partners.items() if one not in pair}
        for one, other in ((character, partner), (partner, character)):
            book.tell(
                "contract_ended", "contracts.partners", one.id, changes="partner", partner=other.id
            )
            items.fit(book, one)


def upkeep_of(war: War, servant: Character, rules: GrailRules) -> Tally:
    stated, terms = servant.servant_sheet.upkeep, rules.contracts
    cost = loss("contracts.upkeep", terms.upkeep if stated is None else stated)
    if servant.id not in war.partners:
        relief = terms.independent_action * servant.skill("independent_action", rules)
        cost.plus("contracts.masterless", terms.masterless)
        cost.plus("contracts.independent_action", -min(relief, terms.masterless))
    return cost


def pay_upkeep(book: WarBook, _: object) -> None:
    if not book.state.scene:
        return
    for servant in book.state.active_servants():
        cost = upkeep_of(book.state, servant, book.rules)
        paid = -book.post(servant, "mana", "contracts.upkeep", cost, NO_MANA)
        if paid < cost.size:
            book.tell("starving", "vitals.mana_floor", servant.id, needs=cost.size, has=paid)


def battle(book: WarBook, fight: Fight) -> None:
    """The last step of a battle, so that its points were given to the teams as they fought."""
    for fighter in fight.fighters.values():
        servant, scenes = fighter.character, book.rules.command_spells.retreat.scenes
        if fighter.down and "retreat" in fighter.spells:
            servant.retreat_ends = book.state.scene + scenes if scenes else None
            book.tell("retreated", "command_spells.retreat", servant.id)
        elif fighter.down:
            fall(book, fighter.character, "battle.fall")


def end_retreats(book: WarBook, _: object) -> None:
    for servant in book.state.active_servants():
        if servant.retreat_ends is not None and servant.retreat_ends <= book.state.scene:
            servant.retreat_ends = None
            if servant.balances["hp"] <= 0:
                fall(book, servant, "command_spells.retreat")


def fall(book: WarBook, character: Character, rule: str) -> None:
    character.fallen = True
    book.tell("fell", rule, character.id, "public", changes="status")
    _end(book, character)
