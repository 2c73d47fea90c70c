"""Building a Noble Phantasm: its price, the rank that follows from it, and its faults."""

from collections.abc import Iterator

from domain.bills import Charge, fault, over_budget
from domain.grail import ranks
from domain.grail.rules import GrailRules
from domain.grail.sheets import BOUGHT, Ability, Phantasm, Trait
from domain.refusals import Refusal
from domain.values import divide_up

_TRAIT_KINDS = {"attack": ("normal", "magic"), "defense": ("normal", "technique", "magic")}


def abilities(phantasm: Phantasm) -> tuple[Ability, ...]:
    """A special Phantasm that lists none is one ability of its own rank."""
    if phantasm.form == "special" and not phantasm.abilities:
        return (Ability(ranks.count(phantasm.rank)),)
    return phantasm.abilities


def _measures(phantasm: Phantasm, rules: GrailRules) -> dict[str, tuple[int, int]]:
    """For each number that decides the rank: its price, and how much of it one rank allows."""
    if phantasm.form in ("attack", "defense"):
        released, (hp, mana) = getattr(rules.builds, phantasm.form), BOUGHT[phantasm.form]
        return {
            hp: (divide_up(getattr(phantasm, hp), released.hp_per_point), released.hp_per_rank),
            mana: (
                divide_up(getattr(phantasm, mana), released.mana_per_point),
                released.mana_per_rank,
            ),
        }
    if phantasm.form in ("passive_attack", "passive_defense"):
        passive = getattr(rules.builds, phantasm.form)
        return {"amount": (phantasm.amount * passive.price, passive.per_rank)}
    return {}


def _trait_price(trait: Trait, rules: GrailRules) -> int:
    field = rules.builds.field
    price = field.phantasm_price if trait.trait == "phantasm_defense" else field.price
    return price * ranks.count(trait.rank)


def charges(phantasm: Phantasm, rules: GrailRules) -> list[Charge]:
    builds, rank = rules.builds, phantasm.rank
    lines: list[tuple[str, str, str | int, int]] = [
        ("field", field, getattr(phantasm, field), price)
        for field, (price, _) in _measures(phantasm, rules).items()
        if getattr(phantasm, field)
    ]
    if phantasm.form == "passive_defense" and (blocked := phantasm.hp_blocked):
        lines.append(
            ("field", "hp_blocked", blocked, blocked * builds.passive_defense.phantasm_price)
        )
    if phantasm.form == "field":
        lines += [("trait", t.trait, t.rank, _trait_price(t, rules)) for t in phantasm.traits]
    if phantasm.form == "army":
        lines.append(
            ("form", "army", ranks.letter(ranks.count(rank)), ranks.count(rank) * builds.army.price)
        )
    for ability in abilities(phantasm):
        price = (
            ranks.count(ability.rank) * builds.ability.price
            if ability.cost is None
            else ability.cost
        )
        factor = builds.ability.always_on_factor if ability.always_on else 1
        lines.append(("form", "special", ability.name or ability.rank, price * factor))
    if rank == ranks.EX:
        lines.append(("field", "rank", rank, builds.ex.price))
    elif ranks.pluses(rank):
        lines.append(("field", "rank", rank, ranks.pluses(rank) * _plus_price(rank, rules)))
    return [Charge("phantasms", *line, part_of=phantasm.id) for line in lines]


def _plus_price(rank: str, rules: GrailRules) -> int:
    return next((price for letter, price in rules.builds.plus.items() if letter == rank[0]), 0)


def rank_that_follows(phantasm: Phantasm, rules: GrailRules) -> int:
    """The count of the rank that the build has, at most A. An army's is chosen."""
    measures = _measures(phantasm, rules).items()
    needed = max(
        (divide_up(getattr(phantasm, field), each) for field, (_, each) in measures), default=0
    )
    counts = [ranks.count(ability.rank) for ability in abilities(phantasm)]
    if phantasm.form == "army":
        needed = ranks.count(phantasm.rank)
    elif phantasm.form == "field" and len({trait.trait for trait in phantasm.traits}) == 1:
        needed = sum(ranks.count(trait.rank) for trait in phantasm.traits)
    elif phantasm.form == "field" and phantasm.traits:
        points = sum(_trait_price(trait, rules) for trait in phantasm.traits)
        needed = divide_up(points, rules.builds.field.points_per_rank)
    elif counts and not needed:
        needed = sum(counts) - (len(counts) > 1)
    return max(1, min(needed, ranks.TOP))


def faults(phantasm: Phantasm, rules: GrailRules, at: str) -> Iterator[Refusal]:
    yield from _form_faults(phantasm, at)
    yield from _rank_faults(phantasm, rules, at)
    count = ranks.count(phantasm.rank)
    for field, (_, each) in _measures(phantasm, rules).items():
        if (value := getattr(phantasm, field)) > count * each:
            limit = {"value": value, "limit": count * each, "rank": phantasm.rank}
            yield fault(
                "over_rank_limit", f"builds.{phantasm.form}", f"{at}/{field}", field=field, **limit
            )
    for n, ability in enumerate(phantasm.abilities):
        if ranks.count(ability.rank) > count:
            yield fault(
                "ability_outranks", "builds.ability", f"{at}/abilities/{n}/rank", rank=phantasm.rank
            )
    points = count + (rules.builds.ex.unit_points if phantasm.rank == ranks.EX else 0)
    for n, unit in enumerate(phantasm.units):
        spent = {"hp_damage": unit.hp_damage, "mana_damage": unit.mana_damage, "hp": unit.hp}
        yield from over_budget(spent, points, "builds.army", f"{at}/units/{n}")
    yield from _trait_faults(phantasm, at)


def _form_faults(phantasm: Phantasm, at: str) -> Iterator[Refusal]:
    form = phantasm.form
    for field in dict.fromkeys(field for fields in BOUGHT.values() for field in fields):
        if getattr(phantasm, field) and field not in BOUGHT[form]:
            yield fault("not_of_form", "builds.fits_form", f"{at}/{field}", field=field, form=form)
    if "kind" in BOUGHT[form] and phantasm.kind is None:
        yield fault("missing_field", f"builds.{form}", f"{at}/kind", field="kind")
    if form == "passive_defense" and phantasm.hp_blocked not in (0, phantasm.amount):
        choices = (0, phantasm.amount)
        yield fault(
            "choose_one", f"builds.{form}", f"{at}/hp_blocked", field="hp_blocked", choices=choices
        )
    if form in ("field", "army") and phantasm.scale not in (None, "anti_army"):
        yield fault(
            "choose_one", "builds.fits_form", f"{at}/scale", field="scale", choices=["anti_army"]
        )


def _rank_faults(phantasm: Phantasm, rules: GrailRules, at: str) -> Iterator[Refusal]:
    rank, follows = phantasm.rank, rank_that_follows(phantasm, rules)
    if follows != ranks.count(rank):
        yield fault(
            "wrong_rank", "builds.rank", f"{at}/rank", rank=rank, follows=ranks.letter(follows)
        )
    if ranks.pluses(rank) and rank[0] not in rules.builds.plus:
        yield fault(
            "no_plus_at_rank", "builds.plus", f"{at}/rank", choices=sorted(rules.builds.plus)
        )
    if rank == ranks.EX and phantasm.is_passive:
        yield fault("passive_ex", "builds.ex", f"{at}/rank")
    if phantasm.scale in rules.builds.ex_only and rank != ranks.EX:
        yield fault("scale_needs_ex", "builds.ex_only", f"{at}/scale", scale=phantasm.scale)


def _trait_faults(phantasm: Phantasm, at: str) -> Iterator[Refusal]:
    raised = set()
    for n, trait in enumerate(phantasm.traits):
        pointer, kinds = f"{at}/traits/{n}", _TRAIT_KINDS.get(trait.trait)
        if kinds and trait.kind not in (None, *kinds):
            yield fault(
                "choose_one", "builds.field", f"{pointer}/kind", field="kind", choices=kinds
            )
        if trait.boost in ("stat", "skill") and getattr(trait, trait.boost) is None:
            yield fault(
                "missing_field", "builds.field", f"{pointer}/{trait.boost}", field=trait.boost
            )
        if trait.skill and (trait.skill in raised or ranks.count(trait.rank) > 1):
            yield fault("skill_raised_twice", "builds.field", pointer, skill=trait.skill)
        raised.add(trait.skill)
