"""Who and what is in the war, and whether an action names the right ones."""

from domain.actions import Action, Adjust, Disclose, EndCampaign, Publish, StartScene
from domain.grail import ranks, sheet_check
from domain.grail.sheets import (
    MASTER_STATS,
    STATS,
    AddMaster,
    AddNpc,
    AddRegion,
    AddServant,
    Sheet,
)
from projections.accounts import check_new_id, reject_unknown
from projections.cast import Path, mentions, place
from projections.grail.state import Character, WarBook

_OUTSIDE_SCENES = (AddRegion, AddNpc, Sheet, StartScene, Adjust, Disclose, Publish, EndCampaign)
_MAY_NAME_THE_FALLEN = (Disclose, EndCampaign)


def admit(book: WarBook, action: Action) -> None:
    war = book.state
    if not war.scene and not isinstance(action, _OUTSIDE_SCENES):
        book.refuse("no_scene", "scenes.first", "")
    seen = set()
    for named, role, path in mentions(action):
        if (named, role) not in seen:
            seen.add((named, role))
            _check_mention(book, action, named, role, path)


def _check_mention(book: WarBook, action: Action, named: str, role: str, path: Path) -> None:
    war = book.state
    if role == "region":
        if named not in war.regions:
            reject_unknown(book, named, role, place(path))
    elif character := war.characters.get(named):
        if role in ("master", "servant") and role != character.role:
            book.reject("wrong_role", "cast.role", place(path), character=named, role=role)
        elif character.fallen and not isinstance(action, _MAY_NAME_THE_FALLEN):
            book.refuse("fallen", "cast.fallen", place(path), character=named)
    elif named not in war.npcs:
        reject_unknown(book, named, role, place(path))
    elif role != "subject":
        book.reject("npc", "cast.role", place(path), character=named)


def check_id(book: WarBook, action: AddRegion | AddNpc | Sheet) -> None:
    check_new_id(book, action.id, "region" if isinstance(action, AddRegion) else "subject")


def check_master(book: WarBook, sheet: AddMaster) -> None:
    book.refusals += sheet_check.master_faults(sheet, book.rules)


def check_servant(book: WarBook, sheet: AddServant) -> None:
    book.refusals += sheet_check.servant_faults(sheet, book.rules)


def add_region(book: WarBook, region: AddRegion) -> None:
    war = book.state
    war.regions[region.id] = region
    war.adjacent[region.id] = frozenset(region.adjacent)
    for neighbor in region.adjacent:
        war.adjacent[neighbor] |= {region.id}


def add_npc(book: WarBook, npc: AddNpc) -> None:
    book.state.npcs[npc.id] = npc.name or npc.id


def add_master(book: WarBook, sheet: AddMaster) -> None:
    rules = book.rules
    master = _enter(book, sheet)
    master.strategies = {name: ranks.count(rank) for name, rank in sheet.strategies.items()}
    _open(book, master, "hp", "masters.hp", sheet.max_hp, rules.masters.hp)
    _open(book, master, "mana", "masters.mana", sheet.max_mana, rules.masters.mana)
    for stat in MASTER_STATS:
        _open(book, master, stat, "masters.stat", getattr(sheet.stats, stat), rules.masters.stat)
    book.post(master, "command_spells", "command_spells.count", rules.command_spells.count)


def add_servant(book: WarBook, sheet: AddServant) -> None:
    war, rules = book.state, book.rules.servants
    servant = _enter(book, sheet)
    servant.stats = {stat: getattr(sheet.stats, stat) for stat in STATS}
    servant.skills = dict(sheet.skills)
    for skill, rank in sheet_check.free_skills(sheet).items():
        if skill not in sheet_check.skill_prices(sheet, book.rules):
            servant.skills[skill] = rank
    hp = rules.hp.base + rules.hp.per_rank * ranks.count(sheet.stats.endurance)
    mana = rules.mana.base + rules.mana.per_rank * ranks.count(sheet.stats.mana)
    _open(book, servant, "hp", "servants.hp", sheet.max_hp, hp)
    _open(book, servant, "mana", "servants.mana", sheet.max_mana, mana)
    if sheet.workshop and sheet.class_ == "caster":
        war.workshops[sheet.workshop] = (*war.workshops.get(sheet.workshop, ()), sheet.id)


def _enter(book: WarBook, sheet: AddMaster | AddServant) -> Character:
    character = Character(
        id=sheet.id,
        name=sheet.name or sheet.id,
        sheet=sheet,
        is_servant=isinstance(sheet, AddServant),
    )
    book.state.characters[sheet.id] = character
    book.post(character, "secrecy", "secrecy.start", book.rules.secrecy.start)
    return character


def _open(
    book: WarBook, character: Character, account: str, rule: str, stated: int | None, usual: int
) -> None:
    character.maxima[account] = maximum = usual if stated is None else stated
    book.post(character, account, rule, maximum)
