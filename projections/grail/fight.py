"""A reported battle, read once into the terms that the ledgers ask about."""

from msgspec import Struct
from msgspec.structs import replace

from domain.grail.battles import Battle, Side, Stay
from domain.grail.phantasms import Release, madness_faults
from domain.grail.sheets import Phantasm
from domain.input.spelling import nearest
from domain.values import pointer_to
from projections.grail.state import Character, War, WarBook


class Party(Struct):
    """One side, counted."""

    members: list["Participant"]
    fronts: int
    front_servants: int
    teams: int
    won: bool

    @classmethod
    def of(cls, members: list["Participant"], *, won: bool) -> "Party":
        front = [member.character.is_servant for member in members if member.front]
        return cls(members, len(front), sum(front), len({each.team for each in members}), won)

    @property
    def is_alliance(self) -> bool:
        return self.teams > 1


class Participant(Struct):
    character: Character
    side: int
    front: bool
    team: str  # the same for two partners
    stay: Stay
    won: bool  # who fled has not, whatever its side did
    releases: list[Release] = []
    passives: list[Phantasm] = []
    spells: list[str] = []  # the command spells cast for it
    hp_taken: int = 0
    mana_taken: int = 0
    down: bool = False  # set when the blows have landed

    @property
    def would_escape(self) -> bool:
        """Whether a command spell carries it off, if it goes down."""
        return "retreat" in self.spells


class Fight(Struct):
    battle: Battle
    fighters: dict[str, Participant]
    parties: list[Party]
    exchanges: dict[tuple[str, str], int] = {}

    def opposing(self, side: int) -> list[Party]:
        return self.parties[:side] + self.parties[side + 1 :]

    def opponents(self, fighter: Participant) -> list[Participant]:
        """Those whom it met."""
        return [
            other
            for other in self.fighters.values()
            if other.side != fighter.side and other.stay.meets(fighter.stay)
        ]

    def witnesses(self, fighter: Participant, phantasm: str) -> list[Participant]:
        """The opponents who saw a use of its Phantasm."""
        used = (fighter.character.id, phantasm)
        uses = [use for use in self.battle.phantasms if (use.actor, use.phantasm) == used]
        return [
            opponent
            for opponent in self.opponents(fighter)
            if any(opponent.character.id not in use.unseen_by for use in uses)
        ]

    def as_met_by(self, fighter: Participant) -> "Fight":
        """With sides of only those whom it met. Its points could otherwise tell of the others."""
        if not self.battle.has_comings_and_goings:
            return self
        parties = [
            Party.of([m for m in party.members if m.stay.meets(fighter.stay)], won=party.won)
            for party in self.parties
        ]
        return replace(self, parties=parties)

    def exchanges_between(self, one: str, other: str) -> int:
        return self.exchanges.get((one, other), 0) + self.exchanges.get((other, one), 0)

    def victor_over(self, victim: Participant) -> Participant | None:
        return self.fighters.get(self.battle.victor_over(victim.character.id) or "")


def read_fight(book: WarBook, battle: Battle) -> Fight:
    fight = Fight(battle, {}, [])
    for number, side in enumerate(battle.sides):
        _line_up(book, fight, number, side)
    _check_named(book, fight)
    _check_stays(book, battle)
    if book.can_stand:
        _read_blows(book, fight)
        _read_phantasms(book, fight)
        _read_spells(book.state, fight)
    return fight


def _line_up(book: WarBook, fight: Fight, number: int, side: Side) -> None:
    war, battle, members = book.state, fight.battle, []
    won = battle.winner in side.front or battle.winner in side.back
    for row, names in (("front", side.front), ("back", side.back)):
        for name in names:
            if name in fight.fighters:
                book.reject(
                    "fights_twice", "battle.report", f"/sides/{number}/{row}", character=name
                )
            fighter = fight.fighters[name] = Participant(
                war.characters[name],
                number,
                front=row == "front",
                team=min(name, war.partners.get(name, name)),
                stay=battle.stay(name),
                won=won and name not in battle.fled,
            )
            members.append(fighter)
    fight.parties.append(Party.of(members, won=won))


def _check_named(book: WarBook, fight: Fight) -> None:
    """Everyone that the report speaks of must have fought. A Master may cast a spell from afar."""
    battle = fight.battle
    for field, names in (
        ("winner", [battle.winner] if battle.winner else []),
        ("support_spells", battle.support_spells),
        ("blows", [name for blow in battle.blows for name in (blow.from_, blow.to)]),
        ("fallen", battle.fallen),
        ("phantasms", [use.actor for use in battle.phantasms]),
        ("mana_spent", battle.mana_spent),
        ("merit_spent", battle.merit_spent),
        ("healed", battle.healed),
        ("skill_uses", [use.actor for use in battle.skill_uses]),
        ("joined", battle.joined),
        ("fled", battle.fled),
    ):
        for name in names:
            if name not in fight.fighters:
                book.reject("not_fighting", "battle.report", f"/{field}", character=name)


def _check_stays(book: WarBook, battle: Battle) -> None:
    """One may join after the last turn, if the battle is then ended."""
    bounds = [("joined", name, 1, battle.turns + 1) for name in battle.joined]
    bounds += [("fled", name, battle.stay(name).first, battle.turns) for name in battle.fled]
    for field, name, first, last in bounds:
        if not first <= (turn := getattr(battle, field)[name]) <= last:
            at, turns = pointer_to(field, name), {"first": first, "last": last}
            book.reject("turn_outside_battle", "battle.report", at, turn=turn, **turns)


def _read_blows(book: WarBook, fight: Fight) -> None:
    for n, blow in enumerate(fight.battle.blows):
        if blow.from_ == blow.to:
            book.refuse("own_blow", "battle.report", f"/blows/{n}/to", character=blow.to)
        pair = (blow.from_, blow.to)
        fight.exchanges[pair] = fight.exchanges.get(pair, 0) + blow.exchanges
        fight.fighters[blow.to].hp_taken += blow.hp_damage
        fight.fighters[blow.to].mana_taken += blow.mana_damage


def _read_phantasms(book: WarBook, fight: Fight) -> None:
    turns = fight.battle.turns
    for n, use in enumerate(fight.battle.phantasms):
        fighter = fight.fighters[use.actor]
        phantasm = find_phantasm(book, fighter.character, use.phantasm, "phantasms", n, "phantasm")
        if use.turns is not None and use.turns > turns:
            pointer = f"/phantasms/{n}/turns"
            book.refuse("outlasts_battle", "battle.report", pointer, turns=use.turns, limit=turns)
        if phantasm and not phantasm.is_passive:
            stayed = fighter.stay.length(turns)
            fighter.releases.append(Release.of(phantasm, use, stayed, book.rules))
        elif phantasm and phantasm not in fighter.passives:
            fighter.passives.append(phantasm)


def _read_spells(war: War, fight: Fight) -> None:
    for spell in fight.battle.command_spells:
        if servant := fight.fighters.get(war.partners.get(spell.actor, "")):
            servant.spells.append(spell.kind)


def find_phantasm(
    book: WarBook, servant: Character, wanted: str, *path: str | int
) -> Phantasm | None:
    """A Servant's Phantasm, with the refusals that any use of it may meet."""
    sheet = servant.servant_sheet
    phantasm = sheet.phantasm(wanted)
    if phantasm is None:
        book.reject(
            "unknown_phantasm",
            "cast.known",
            pointer_to(*path),
            character=servant.id,
            id=wanted,
            nearest=nearest(wanted, [known.id for known in sheet.phantasms]),
        )
    else:
        madness = servant.skill("madness", book.rules)
        book.refusals += madness_faults(
            servant.id, madness, phantasm, book.rules, pointer_to(*path)
        )
    return phantasm
