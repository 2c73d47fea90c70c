"""What is wrong with a rule set whose every value has the right type.

A parameter that nothing would read is a fault too: its author expects something of it.
"""

from collections.abc import Collection, Iterable, Iterator
from typing import TYPE_CHECKING

from msgspec.structs import replace

from domain.grail import effects
from domain.grail.actions import UPGRADES, Activity
from domain.grail.sheets import Kind
from domain.input.spelling import nearest
from domain.refusals import Refusal
from domain.rules.rule_set import Section, no_effect
from domain.values import MAX_COUNT, choices_of, pointer_to

if TYPE_CHECKING:
    from domain.grail.rules import GrailRules

Faults = Iterator[Refusal]

_KINDS = choices_of(Kind)
_OTHER_HITS = ("phantasm", "unit", "card", "melee", "ranged")
_SPELLS = {
    "in_battle": (
        *("summon", "retreat", "empower", "guard"),
        *("force_attack", "absolute_defense", "max_damage"),
    ),
    "outside_battle": ("assault", "guard", "restore", "bind", "override"),
}

# The fields that each of these reads, besides those that all of its kind do.
_FOR_UNITS = ("amount", "per_rank", "to", "contested", "for_each", "times", "one_count")
_UPGRADES = {
    **dict.fromkeys(("luck", "conviction", "combat", "magic", "card_damage"), ("gain",)),
    **dict.fromkeys(("hp", "mana"), ("gain", "recovery")),
    "strategy_rank": ("per_rank",),
}


def of(rules: "GrailRules") -> Faults:
    low, high = rules.trust.min, rules.trust.max
    if low > high:
        yield Refusal("bounds_crossed", {"low": "trust.min", "high": "trust.max"}, "/trust/min")
    elif not low <= rules.trust.start <= high:
        params = {"field": "trust.start", "low": low, "high": high}
        yield Refusal("out_of_range", params, "/trust/start")
    for when, kinds in _SPELLS.items():
        yield from _idle(
            _each_among(getattr(rules.command_spells, when), kinds, "command_spells", when)
        )
    for method, scouting in rules.scouting.items():
        if scouting.steps and method not in ("clairvoyance", "crystal_ball"):
            yield no_effect("scouting", method, "steps")
    for faults in (_upgrades, _merit_uses, _items, _daily_life, _cards):
        yield from faults(rules)
    for skill, rule in rules.skills.items():
        for n, effect in enumerate(rule.effects):
            yield from _effect(effect, rules, "skills", skill, "effects", n)


def _among(value: str, choices: Collection[str], *path: str | int) -> Faults:
    if value not in choices:
        field = next(part for part in reversed(path) if isinstance(part, str))
        params = {"field": field, "value": value, "choices": list(choices)}
        yield Refusal("unknown_choice", params, pointer_to(*path))


def _idle(faults: Faults) -> Faults:
    """For values that mean something, and do nothing where they stand."""
    return (replace(fault, waivable=True) for fault in faults)


def _each_among(values: Iterable[str], choices: Collection[str], *path: str | int) -> Faults:
    for n, value in enumerate(values):
        yield from _among(value, choices, *path, n)


def _unread(terms: Section, read: Collection[str], *path: str | int) -> Faults:
    """The optional fields that are set, and are not among those that are `read`."""
    optional = zip(terms.__struct_fields__[::-1], terms.__struct_defaults__[::-1], strict=False)
    for field, default in optional:
        if field not in read and getattr(terms, field) != default:
            yield no_effect(*path, field)


def _upgrades(rules: "GrailRules") -> Faults:
    for role, possible in UPGRADES.items():
        for upgrade, terms in getattr(rules.upgrades, role).items():
            if upgrade in possible:
                yield from _unread(terms, _UPGRADES.get(upgrade, ()), "upgrades", role, upgrade)
            else:
                params = {"value": upgrade, "role": role, "choices": possible}
                yield Refusal("upgrade_not_for", params, pointer_to("upgrades", role, upgrade))


def _merit_uses(rules: "GrailRules") -> Faults:
    for use, terms in rules.merit_uses.items():
        if use.startswith("restore_"):
            yield from _idle(_among(terms.who, ["master"], "merit_uses", use, "who"))
        else:
            yield from _unread(terms, (), "merit_uses", use)


def _items(rules: "GrailRules") -> Faults:
    for item, terms in rules.items.items():
        if terms.card:
            yield from _among(
                terms.card, dict.fromkeys([*rules.cards, *_KINDS]), "items", item, "card"
            )
        if terms.damage and not terms.card:
            yield no_effect("items", item, "damage")
        if terms.cards and terms.card not in rules.cards:
            yield no_effect("items", item, "cards")


def _daily_life(rules: "GrailRules") -> Faults:
    for n, item in enumerate(rules.daily_life.consumables):
        if item not in rules.items:
            params = {"item": item, "value": item, "nearest": nearest(item, rules.items)}
            yield Refusal("unknown_item", params, f"/daily_life/consumables/{n}")
    # Study is shipped with both, so either may be turned off alone.
    for activity in (activity for activity in choices_of(Activity) if activity != "study"):
        terms = getattr(rules.daily_life, activity)
        if bool(terms.experience) != ("experience" in terms.rewards):
            place = pointer_to("daily_life", activity, "experience")
            yield Refusal("experience_reward", {}, place, waivable=True)


def _cards(rules: "GrailRules") -> Faults:
    for name, card in rules.cards.items():
        if name in _OTHER_HITS:
            yield Refusal("id_taken", {"id": name}, pointer_to("cards", name), waivable=True)
        if card.skill:
            yield from _among(card.skill, rules.skills, "cards", name, "skill")
        if card.arm:
            yield from _idle(_among(card.arm, ("melee", "ranged"), "cards", name, "arm"))
        yield from _each_among(card.beats, rules.cards, "cards", name, "beats")


def _effect(written: effects.Written, rules: "GrailRules", *path: str | int) -> Faults:
    effect = effects.meant(written)[0]
    read = set(effect.__struct_fields__)
    if isinstance(effect, effects.Add) and effect.to == "units":
        read = set(_FOR_UNITS)
    elif isinstance(effect, effects.InBattle):
        yield from _idle(_among(effect.to, ("self", "allies"), *path, "to"))
    if isinstance(effect, effects.ExtraHp):
        read.remove("for_each")  # nobody has won or lost as a battle starts
    yield from _unread(written, read, *path)
    hits = dict.fromkeys([*rules.cards, *_KINDS, *_OTHER_HITS])
    if isinstance(effect, effects.ForSomeCards):
        yield from _each_among(effect.on, hits, *path, "on")
    if isinstance(effect, effects.Absorb) and hits.keys() >= set(effect.on):
        yield from _idle(_each_among(effect.on, [*_KINDS, "phantasm"], *path, "on"))
    if isinstance(effect, effects.RaiseStat) and effect.stat is None:
        yield Refusal("missing_field", {"field": "stat"}, pointer_to(*path, "stat"), waivable=True)
    if isinstance(effect, effects.Add | effects.RaiseStat):
        return  # only these may lower something
    if isinstance(effect, effects.WithAmount | effects.Shoot) and effects.size(effect, 1) < 0:
        params = {"field": "amount", "low": -effect.per_rank, "high": MAX_COUNT}
        yield Refusal("out_of_range", params, pointer_to(*path, "amount"), waivable=True)
