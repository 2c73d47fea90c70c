"""Contracts (계약): forming and ending them, a Servant's upkeep, and falling."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from domain.grail.actions import DissolveContract, FormContract
from domain.grail.rules import GrailRules
from domain.refusals import Refusal
from domain.tally import Tally, loss
from domain.wording import Caution
from projections.engine.book import Audience
from projections.engine.mechanics import by_team, one_by_one
from projections.grail import whereabouts
from projections.grail.ledgers import intel, inventory
from projections.grail.ledgers.vitals import NO_MANA
from projections.grail.state import Character, War, WarBook, WarDraft, WarMechanic


def check_unbound(book: WarBook, master: str, servant: str) -> None:
    for field, party in (("master", master), ("servant", servant)):
        if party in book.state.partners:
            book.reject("has_contract", "contracts.partners", f"/{field}", character=party)
        elif party in book.state.now.dissolved:
            book.refuse("just_dissolved", "contracts.same_scene", f"/{field}", character=party)


def form(book: WarBook, master: str, servant: str) -> None:
    war = book.state
    war.partners = {**war.partners, master: servant, servant: master}
    for one, other in ((master, servant), (servant, master)):
        book.tell("contract_formed", "contracts.partners", one, changes="partner", partner=other)
    inventory.fit(book, war.characters[master])
    intel.pool(book, war.characters[master])


def _check_form(book: WarBook, action: FormContract) -> None:
    whereabouts.check_free(book, action.master, "/master")
    whereabouts.check_free(book, action.servant, "/servant")
    check_unbound(book, action.master, action.servant)


def _form(book: WarBook, action: FormContract) -> None:
    for party in action.actors:
        whereabouts.occupy(book.state, party, action.region)
    form(book, action.master, action.servant)


def _sign(draft: WarDraft, offers: Sequence[FormContract]) -> None:
    """A contract takes the main action of both, so both must have declared it."""
    by_pair = defaultdict(list)
    for offer in offers:
        by_pair[offer.master, offer.servant].append(offer)
    signed = {(a.master, a.servant) for a in draft.posted if isinstance(a, FormContract)}
    for first, *others in (each for pair, each in by_pair.items() if pair not in signed):
        if all(other.declaration == first.declaration for other in others):
            draft.set_aside(first, Refusal("one_sided_contract", rule="contracts.partners"))
        else:
            one_by_one(draft, [first] if draft.passes(first) else [first, *others])


def _check_dissolve(book: WarBook, action: DissolveContract) -> None:
    if action.actor not in book.state.partners:
        book.reject("no_contract", "contracts.partners", "/actor", character=action.actor)


def _dissolve(book: WarBook, action: DissolveContract) -> None:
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
            inventory.fit(book, one)
            one.count("contracts_ended")


def _needs_no_master(war: War, servant: Character) -> bool:
    """An NPC that has never had one lives on something else."""
    return servant.npc and servant.id not in war.partners and not servant.counted("contracts_ended")


def upkeep_of(war: War, servant: Character, rules: GrailRules) -> Tally:
    stated, terms = servant.servant_sheet.upkeep, rules.contracts
    if _needs_no_master(war, servant):
        return loss("contracts.npc", stated or 0)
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
        if not cost.size and _needs_no_master(book.state, servant):
            continue
        paid = -book.post(servant, "mana", "contracts.upkeep", cost, NO_MANA)
        if paid < cost.size and cost.size > 0:
            book.totals["upkeep_unpaid", servant.id] = cost.size - paid
            told: Audience = "gm" if book.may_hide("mana") else "team"
            book.tell("starving", "vitals.mana_floor", servant.id, told, needs=cost.size, has=paid)


def fall(book: WarBook, character: Character, rule: str) -> None:
    character.fallen = True
    book.state.nameable -= character.mentions()
    book.tell("fell", rule, character.id, "public", changes="status")
    _end(book, character)


def warnings(war: War, character: Character, rules: GrailRules) -> Iterator[Caution]:
    has = character.balances["mana"]
    if character.is_servant and (needs := upkeep_of(war, character, rules).size) > has:
        yield "starving", {"needs": needs, "has": has}


mechanic = WarMechanic()

mechanic.declare(
    DissolveContract,
    checks=[whereabouts.check_main_action, _check_dissolve],
    effects=[whereabouts.take_main_action, _dissolve],
    seen=by_team("region"),
    declarable=True,
    example={"actor": "azure"},
)
mechanic.declare(
    FormContract,
    checks=[_check_form],
    effects=[_form],
    seen=by_team("master", "servant", "region"),
    declarable=True,
    draft=_sign,
    example={"master": "seoyeon", "servant": "crimson"},
)
