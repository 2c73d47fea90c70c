"""What using a Noble Phantasm needs, and what it costs in mana."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from domain.bills import fault
from domain.grail import ranks
from domain.grail.battles import PhantasmUse
from domain.grail.rules import GrailRules
from domain.grail.sheets import Phantasm, Scale
from domain.refusals import Refusal
from domain.tally import Tally, loss
from domain.values import divide_up


class Release(Struct, frozen=True):
    """A use of a Phantasm that is not passive, with its defaults filled in."""

    phantasm: Phantasm
    rank: int
    cards: int
    turns: int
    units: int
    empowered: bool

    @classmethod
    def of(cls, phantasm: Phantasm, use: PhantasmUse, turns: int, rules: GrailRules) -> "Release":
        return cls(
            phantasm,
            rank=ranks.count(phantasm.rank, rules.ranks.ex_phantasm),
            cards=use.cards or rules.phantasms.cards,
            turns=turns if use.turns is None else use.turns,
            units=use.units or included_units(phantasm, rules),
            empowered=use.empowered,
        )


def scale_of(phantasm: Phantasm) -> Scale:
    if phantasm.form in ("field", "army"):
        return "anti_army"
    return phantasm.scale or "anti_unit"


def included_units(phantasm: Phantasm, rules: GrailRules) -> int:
    army = rules.phantasms.army
    return army.ex_units if phantasm.rank == ranks.EX else army.units


def mana_costs(releases: Sequence[Release], empowered: int, rules: GrailRules) -> list[Tally]:
    """The cost of each of one Servant's releases in a battle. So many are `empowered`."""
    marked_first = sorted(range(len(releases)), key=lambda n: not releases[n].empowered)
    costs = []
    fields = repeats = first = 0
    for n, release in enumerate(releases):
        if release.phantasm.form == "field":
            cost = _field_cost(release, fields > 0, rules)
            own = cost.size
            fields += 1
        else:
            cost = _own_cost(release, rules)
            own = cost.size
            if repeats:
                cost.plus("phantasms.repeat_factor", first)
                cost.times("phantasms.repeat_factor", rules.phantasms.repeat_factor**repeats)
            else:
                first = own
            repeats += 1
        if n in marked_first[:empowered]:
            cost.plus("command_spells.empower", -own)
        costs.append(cost)
    return costs


def field_upkeep(release: Release, second: bool, rules: GrailRules) -> int:
    """Each begun block of turns costs one share more than the block before."""
    field = rules.phantasms.field
    blocks = divide_up(release.turns, field.turns)
    upkeep = release.rank * field.upkeep * blocks * (blocks + 1) // 2
    return upkeep * rules.phantasms.second_field.upkeep_factor if second else upkeep


def _field_cost(release: Release, second: bool, rules: GrailRules) -> Tally:
    rule = "phantasms.second_field" if second else "phantasms.field"
    chant = rules.phantasms.second_field.chant if second else rules.phantasms.field.chant
    return (
        loss(rule, chant).times(rule, release.rank).plus(rule, field_upkeep(release, second, rules))
    )


def _own_cost(release: Release, rules: GrailRules) -> Tally:
    if release.phantasm.form == "army":
        army = rules.phantasms.army
        extra = max(0, release.units - included_units(release.phantasm, rules))
        cost = loss("phantasms.army", army.mana).plus("phantasms.army", extra * army.extra_unit)
        return cost.times("phantasms.army", release.rank)
    scale = scale_of(release.phantasm)
    return loss(f"scales.{scale}", rules.scales[scale].mana).times(f"scales.{scale}", release.rank)


def power(phantasm: Phantasm, built: int, rules: GrailRules) -> int:
    """An EX Phantasm's sheet states an A build, which works as one of a higher rank."""
    return built * rules.ranks.ex_phantasm // ranks.TOP if phantasm.rank == ranks.EX else built


def madness_faults(
    servant: str, madness: int, phantasm: Phantasm, rules: GrailRules, pointer: str = ""
) -> Iterator[Refusal]:
    """`madness` is the count of that skill's rank."""
    if madness >= rules.phantasms.madness and not phantasm.is_passive:
        yield fault("too_mad", "phantasms.madness", pointer, character=servant)
