"""Who and what is in the war, and whether an action names the right ones."""

from domain.actions import Action
from domain.grail import sheet_check
from domain.grail.sheets import (
    AddMaster,
    AddNpc,
    AddRegion,
    AddServant,
    Sheet,
)
from projections.engine.cast import Mention, mentions, places
from projections.engine.ids import check_new_id, reject_unknown
from projections.engine.mechanics import Procedure, by_all
from projections.grail.ledgers import ACCOUNTS
from projections.grail.mechanics import contracts
from projections.grail.state import Character, WarBook, WarMechanic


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


def _check_id(book: WarBook, action: AddRegion | AddNpc | Sheet) -> None:
    check_new_id(book, action.id, "region" if isinstance(action, AddRegion) else "subject")


def _check_master(book: WarBook, sheet: AddMaster) -> None:
    book.refusals += sheet_check.master_faults(sheet, book.rules)


def _check_servant(book: WarBook, sheet: AddServant) -> None:
    book.refusals += sheet_check.servant_faults(sheet, book.rules)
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


def _enter(book: WarBook, sheet: AddMaster | AddServant) -> None:
    is_servant = isinstance(sheet, AddServant)
    character = book.state.characters[sheet.id] = Character(
        id=sheet.id,
        name=sheet.name or sheet.id,
        role="servant" if is_servant else "master",
        sheet=sheet,
        is_servant=is_servant,
    )
    book.state.nameable |= character.mentions()
    for account in ACCOUNTS:
        if account.role in (None, character.role):
            account.open(book, character)


def _settle_in(book: WarBook, sheet: AddServant) -> None:
    war = book.state
    if sheet.workshop and sheet.class_ == "caster":
        war.workshops[sheet.workshop] = (*war.workshops.get(sheet.workshop, ()), sheet.id)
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
    checks=[_check_id, _check_master],
    effects=[_enter],
    seen=by_all("id", "name"),
    outside_scenes=True,
    example={"id": "seoyeon", "name": "한서연", "backgrounds": ["student"]},
)
mechanic.declare(
    AddServant,
    checks=[_check_id, _check_servant],
    effects=[_enter, _settle_in],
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
