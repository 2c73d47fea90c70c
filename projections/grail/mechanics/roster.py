"""Who and what is in the war, and whether an action names the right ones."""

from collections.abc import Iterator

from msgspec.structs import replace

from domain.actions import Action
from domain.grail import sheet_check
from domain.grail.rules import GrailRules
from domain.grail.sheets import (
    AddMaster,
    AddNpc,
    AddRegion,
    AddServant,
)
from domain.refusals import Refusal
from projections.engine.cast import Mention, mentions, places
from projections.engine.ids import check_new_id, reject_unknown
from projections.engine.mechanics import Procedure, by_all
from projections.grail import dossiers, outdating
from projections.grail.ledgers import ACCOUNTS
from projections.grail.mechanics import contracts
from projections.grail.state import Character, War, WarBook, WarMechanic


def admit(book: WarBook, action: Action, procedure: Procedure) -> None:
    war = book.state
    if not war.scene and not procedure.outside_scenes:
        book.refuse("no_scene", "scenes.first", "")
    if not war.nameable.issuperset(mentions(action)):
        first: dict[Mention, str] = {}
        for mention, pointer in places(action):
            first.setdefault(mention, pointer)
        for (named, role), pointer in first.items():
            _check_mention(book, procedure, named, role, pointer)


def _check_mention(
    book: WarBook, procedure: Procedure, named: str, role: str, pointer: str
) -> None:
    war = book.state
    if role == "region":
        if named not in war.regions:
            reject_unknown(book, named, role, pointer)
    elif character := war.characters.get(named):
        if role in ("master", "servant") and role != character.role:
            book.reject("wrong_role", "cast.role", pointer, character=named, role=role)
        elif character.fallen and not procedure.names_the_fallen:
            book.refuse("fallen", "cast.fallen", pointer, character=named)
    elif named not in war.npcs:
        reject_unknown(book, named, role, pointer)
    elif role != "subject":
        book.reject("npc", "cast.role", pointer, character=named)


def _check_id(book: WarBook, action: AddRegion | AddNpc) -> None:
    check_new_id(book, action.id, "region" if isinstance(action, AddRegion) else "subject")


def faults(sheet: AddMaster | AddServant, rules: GrailRules) -> Iterator[Refusal]:
    if isinstance(sheet, AddMaster):
        return sheet_check.master_faults(sheet, rules)
    return sheet_check.servant_faults(sheet, rules)


def _named(war: War, sheet: AddMaster | AddServant) -> AddMaster | AddServant:
    """An NPC that gets a sheet keeps its name, unless that has one."""
    name = sheet.name or war.npcs.get(sheet.id)
    return sheet if name == sheet.name else replace(sheet, name=name)


def _check_sheet(book: WarBook, sheet: AddMaster | AddServant) -> None:
    if not (sheet.npc and sheet.id in book.state.npcs):
        check_new_id(book, sheet.id, "subject")
    book.refusals += faults(_named(book.state, sheet), book.rules)


def _check_contract(book: WarBook, sheet: AddServant) -> None:
    if sheet.master:
        contracts.check_unbound(book, sheet.master, sheet.id)


def _add_region(book: WarBook, region: AddRegion) -> None:
    war = book.state
    war.regions[region.id] = region
    war.nameable |= {(region.id, "region")}
    war.adjacent[region.id] = frozenset(region.adjacent)
    for neighbor in region.adjacent:
        war.adjacent[neighbor] |= {region.id}


def _add_npc(book: WarBook, npc: AddNpc) -> None:
    book.state.npcs[npc.id] = npc.name or npc.id
    book.state.nameable |= {(npc.id, "subject")}


def character_of(sheet: AddMaster | AddServant) -> Character:
    is_servant = isinstance(sheet, AddServant)
    return Character(
        id=sheet.id,
        name=sheet.name or sheet.id,
        role="servant" if is_servant else "master",
        sheet=sheet,
        is_servant=is_servant,
    )


def open_accounts(book: WarBook, character: Character) -> None:
    for account in ACCOUNTS:
        if account.role in (None, character.role):
            account.open(book, character)
    character.written = character.figures


def _enter(book: WarBook, sheet: AddMaster | AddServant) -> None:
    war = book.state
    character = war.characters[sheet.id] = character_of(_named(war, sheet))
    war.nameable |= character.mentions()
    open_accounts(book, character)
    if war.npcs.pop(sheet.id, None):
        _keep_ties(book, character)


def _keep_ties(book: WarBook, npc: Character) -> None:
    """Intel on it stays where it is. Trust stands under both of a pair, once both have accounts."""
    for other in book.state.characters.values():
        if (trust := other.balances.get(("trust", npc.id, None))) is not None:
            book.enter(npc, ("trust", other.id, None), "cast.npc_sheet", trust)
    for team in book.state.teams_standing():
        if npc.id not in team:
            observer = book.state.characters[team[0]]
            dossiers.announce(book, observer, npc.id, dossiers.grades([], npc.id, book.rules))
    if npc.is_servant:
        outdating.name_by_intel(book, npc)


def place_workshop(book: WarBook, sheet: AddServant) -> None:
    workshops, region = book.state.workshops, sheet.workshop if sheet.class_ == "caster" else None
    for left in [key for key, casters in workshops.items() if sheet.id in casters]:
        if left != region:
            workshops[left] = tuple(key for key in workshops[left] if key != sheet.id)
    if region and sheet.id not in workshops.get(region, ()):
        workshops[region] = (*workshops.get(region, ()), sheet.id)


def _settle_in(book: WarBook, sheet: AddServant) -> None:
    if sheet.master:
        contracts.form(book, sheet.master, sheet.id)


mechanic = WarMechanic()

mechanic.declare(
    AddRegion,
    checks=[_check_id],
    effects=[_add_region],
    seen=by_all("id", "name", "adjacent"),
    outside_scenes=True,
    example={"id": "bridge", "name": "대교", "exposure": "normal"},
)
mechanic.declare(
    AddNpc,
    checks=[_check_id],
    effects=[_add_npc],
    seen=by_all("id", "name"),
    outside_scenes=True,
    example={"id": "florist", "name": "꽃집 주인"},
)
mechanic.declare(
    AddMaster,
    checks=[_check_sheet],
    effects=[_enter],
    seen=by_all("id", "name"),
    outside_scenes=True,
    example={"id": "seoyeon", "name": "한서연", "backgrounds": ["student"]},
)
mechanic.declare(
    AddServant,
    checks=[_check_sheet, _check_contract],
    effects=[_enter, place_workshop, _settle_in],
    seen=by_all("id", "name"),
    outside_scenes=True,
    example={
        "id": "azure",
        "class": "saber",
        "master": "seoyeon",
        "true_name": "Roland",
        "stats": {"strength": "A", "endurance": "B", "agility": "D", "mana": "C", "luck": "E"},
        "skills": {"bravery": "C"},
        "phantasms": [
            {
                "id": "horn",
                "title": "The Last Call",
                "true_name": "Olifant",
                "form": "attack",
                "scale": "anti_army",
                "rank": "B",
                "hp_damage": 8,
            }
        ],
    },
)
