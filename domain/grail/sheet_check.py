"""Checks a sheet against its budgets and prerequisites, and names every fault."""

from collections.abc import Iterator

from domain.bills import Bill, Charge, fault, over_budget
from domain.grail import builds, ranks
from domain.grail.rules import GrailRules, SkillRule
from domain.grail.sheets import MASTER_STATS, STATS, AddMaster, AddServant
from domain.input.spelling import bare, nearest
from domain.refusals import Refusal
from domain.values import pointer_to
from domain.wording import Caution


def master_faults(sheet: AddMaster, rules: GrailRules) -> Iterator[Refusal]:
    limit = rules.masters.stat_limit
    for stat in MASTER_STATS:
        if (getattr(sheet.stats, stat) or 0) > limit:
            yield fault(
                "out_of_range",
                "masters.stat_limit",
                f"/stats/{stat}",
                field=stat,
                low=0,
                high=limit,
            )


def servant_faults(sheet: AddServant, rules: GrailRules) -> Iterator[Refusal]:
    yield from _identity_faults(sheet, rules)
    yield from _stat_faults(sheet, rules)
    yield from _skill_faults(sheet, rules)
    if sheet.arms.main in ("armor", "magic_armor"):
        yield fault("armor_as_main", "servants.arms", "/arms/main", arm=sheet.arms.main)
    yield from _phantasm_faults(sheet, rules)


def bill(sheet: AddServant, rules: GrailRules) -> Bill:
    budgets = rules.servants
    lines = [
        Charge("stats", "stat", stat, getattr(sheet.stats, stat), price)
        for stat, price in stat_prices(sheet, rules).items()
    ]
    prices = skill_prices(sheet, rules)
    lines += [
        Charge("skills", "skill", skill, rank, prices.get(skill, 0))
        for skill, rank in (free_skills(sheet) | sheet.skills).items()
    ]
    costs = {}
    for phantasm in sheet.phantasms:
        charges = builds.charges(phantasm, rules)
        lines += charges
        costs[phantasm.id] = sum(charge.points for charge in charges)
    limits = {
        "stats": budgets.stat_points,
        "skills": budgets.skill_points,
        "phantasms": rules.builds.points,
    }
    return Bill(
        list(servant_faults(sheet, rules)), costs, lines, limits, [*_cautions(sheet, rules)]
    )


def _cautions(sheet: AddServant, rules: GrailRules) -> Iterator[Caution]:
    stated, best = sheet.stats.phantasm, ranks.best(each.rank for each in sheet.phantasms)
    if stated and stated != best:
        key = "sheet.phantasm_stat" if best else "sheet.phantasm_stat_alone"
        yield key, {"stated": stated, "best": best}
    madness = sheet.skills.get("madness")
    if (
        madness
        and "phantasms.madness" in rules.basis
        and ranks.count(madness, rules.ranks.ex_skill) >= rules.phantasms.madness
        and sheet.phantasms
        and not any(phantasm.is_passive for phantasm in sheet.phantasms)
    ):
        yield "sheet.too_mad", {"rank": madness}
    for field, public in (("id", bare(sheet.id)), ("name", bare(sheet.name or ""))):
        names = (bare(name) for name in (sheet.true_name, *sheet.aliases))
        if any(_is_within(name, public) for name in names):
            yield "sheet.name_within", {"field": field}


def _is_within(name: str, public: str) -> bool:
    """A short name stands in many a word by chance. One that is all of it is a fault."""
    return len(name) >= (4 if name.isascii() else 2) and name in public and name != public


def _phantasm_faults(sheet: AddServant, rules: GrailRules) -> Iterator[Refusal]:
    prices = {}
    for n, phantasm in enumerate(sheet.phantasms):
        if any(other.id == phantasm.id for other in sheet.phantasms[:n]):
            yield Refusal("id_taken", {"id": phantasm.id}, f"/phantasms/{n}/id", "cast.unique")
        yield from builds.faults(phantasm, rules, f"/phantasms/{n}")
        prices[str(n)] = sum(charge.points for charge in builds.charges(phantasm, rules))
    if (count := len(sheet.phantasms)) > (limit := rules.builds.count):
        yield fault("too_many_phantasms", "builds.count", "/phantasms", count=count, limit=limit)
    yield from over_budget(prices, rules.builds.points, "builds.points", "/phantasms")


def stat_prices(sheet: AddServant, rules: GrailRules) -> dict[str, int]:
    return {stat: _price(getattr(sheet.stats, stat), rules) for stat in STATS}


def skill_prices(sheet: AddServant, rules: GrailRules) -> dict[str, int]:
    """The skills that count toward the limits, with their prices."""
    free = free_skills(sheet)
    return {
        skill: _price(rank, rules)
        for skill, rank in sheet.skills.items()
        if skill not in free or _price(rank, rules) > _price(sheet.stats.mana, rules)
    }


def free_skills(sheet: AddServant) -> dict[str, str]:
    return {"magecraft": sheet.stats.mana} if sheet.class_ == "caster" else {}


def _price(rank: str, rules: GrailRules) -> int:
    if rank == ranks.EX:
        return rules.servants.ex_skill_price
    return ranks.count(rank) + ranks.pluses(rank) * rules.servants.plus_price


def _identity_faults(sheet: AddServant, rules: GrailRules) -> Iterator[Refusal]:
    secret = {bare(name) for name in (sheet.true_name, *sheet.aliases)} - {""}
    for field, public in (("id", sheet.id), ("name", sheet.name or "")):
        if bare(public) in secret:
            yield fault("public_true_name", "servants.hidden_name", f"/{field}", field=field)
    classes = rules.servants.classes
    if sheet.class_ not in classes:
        yield fault(
            "unknown_choice",
            "servants.classes",
            "/class",
            field="class",
            value=sheet.class_,
            choices=classes,
            nearest=nearest(sheet.class_, classes),
        )


def _stat_faults(sheet: AddServant, rules: GrailRules) -> Iterator[Refusal]:
    for stat in STATS:
        if getattr(sheet.stats, stat) == ranks.EX:
            yield fault("ex_stat", "servants.stat_points", f"/stats/{stat}", stat=stat)
    yield from over_budget(
        stat_prices(sheet, rules), rules.servants.stat_points, "servants.stat_points", "/stats"
    )


def _skill_faults(sheet: AddServant, rules: GrailRules) -> Iterator[Refusal]:
    prices, limit = skill_prices(sheet, rules), rules.servants.skill_count
    if len(prices) > limit:
        yield fault(
            "too_many_skills", "servants.skill_count", "/skills", count=len(prices), limit=limit
        )
    yield from over_budget(prices, rules.servants.skill_points, "servants.skill_points", "/skills")
    for skill in sheet.skills:
        pointer = pointer_to("skills", skill)
        if (rule := rules.skills.get(skill)) is None:
            similar = nearest(skill, rules.skills)
            yield fault(
                "unknown_skill", "servants.known_skills", pointer, skill=skill, nearest=similar
            )
        else:
            yield from _prerequisite_faults(sheet, skill, rule, pointer)


def _prerequisite_faults(
    sheet: AddServant, skill: str, rule: SkillRule, pointer: str
) -> Iterator[Refusal]:
    for field in ("origin", "lineage"):
        needed = getattr(rule, field)
        if needed and getattr(sheet, field) != needed and not (rule.or_deified and sheet.deified):
            code = "skill_needs_divinity" if rule.or_deified else "skill_needs"
            yield fault(code, f"skills.{skill}", pointer, skill=skill, field=field, value=needed)
