"""What differs between two replays besides their balances: sheets, rules, actions and the map."""

from bisect import bisect_right
from collections.abc import Iterator
from typing import Any

from domain.input.patches import narrowed, plain
from domain.rules.house import TABLES
from domain.rules.rule_set import RuleSet, as_shipped, differing
from domain.values import Json
from domain.wording import Caution
from projections.views import documents
from replays.corrections.answers import FieldChange
from replays.journal.replay import Replay


def _fields(before: Json, after: Json, **whose: Any) -> Iterator[FieldChange]:
    for field in before | after:
        if (old := before.get(field)) != (new := after.get(field)):
            yield FieldChange(field=field, before=old, after=new, **whose)


def _in_both(before: Replay, after: Replay) -> list[str]:
    return [key for key in before.state.characters if key in after.state.characters]


def sheets(before: Replay, after: Replay) -> list[FieldChange]:
    """As upgrades and items have left them."""
    return [
        field
        for key in _in_both(before, after)
        for field in _fields(
            *(plain(r.game.sheet(r.state, r.rules, key)) for r in (before, after)), character=key
        )
    ]


def amended_fields(before: Replay, after: Replay) -> list[FieldChange]:
    versions = (
        (seq, before.outcome(seq), after.outcome(seq))
        for seq in sorted(before.marks.amended | after.marks.amended)
    )
    return [
        field
        for seq, old, new in versions
        if old and new and old.action is not new.action
        for field in _fields(plain(old.action), plain(new.action), seq=seq)
    ]


def situation(before: Replay, after: Replay) -> list[FieldChange]:
    """The rest of what a GM is shown. Of a thing that only one has, just the `id` is listed."""
    old, new = (_things(replay, _in_both(before, after)) for replay in (before, after))
    found: list[FieldChange] = []
    for thing, key in old | new:
        pair = [things.get((thing, key), {}) for things in (old, new)]
        shown = pair if all(pair) else [{"id": key} if fields else {} for fields in pair]
        found += _fields(*shown, thing=thing, id=key)
    return found


def _things(replay: Replay, characters: list[str]) -> dict[tuple[str, str | None], Json]:
    game, state = replay.game, replay.state
    things: dict[tuple[str, str | None], Json] = {
        ("campaign", None): documents.progress(state, replay.rules).as_json()
        | {"reveal": state.revealed}
    }
    things |= {("npc", key): {"name": name} for key, name in state.npcs.items()}
    for region in game.regions(state, secrets=True) or ():
        things["region", region.id] = plain(region)
    for key in characters:
        standing = game.standing(state, key)
        things["character", key] = {field: standing.held(field) for field in game.circumstances}
    return things


def cautions(before: Replay, after: Replay) -> Iterator[Caution]:
    for seq in sorted(after.marks.unfit - before.marks.unfit):
        yield "unfit_patch", {"seq": seq}
    for old, new in changed_ids(before, after):
        yield "id_changed", {"before": old, "after": new}
    yield from _rule_cautions(before, after)


def changed_ids(before: Replay, after: Replay) -> Iterator[tuple[str, str]]:
    """Of a character or a region that is added by an amended action."""
    for change in amended_fields(before, after):
        if change.field == "id" and change.before and change.after:
            yield change.before, change.after


def _rule_cautions(before: Replay, after: Replay) -> Iterator[Caution]:
    """What a change of the rules does beyond the values that are in force at the end."""
    if before.periods == after.periods:
        return
    old, new = before.periods[-1], after.periods[-1]
    moved = differing(old.rules, new.rules)
    yield from (("idle_key", {"rule": key}) for key in new.idle if key not in old.idle)
    were_idle = {key for period in before.periods for key in period.idle}.union(new.idle)
    for key in dict.fromkeys(key for period in after.periods for key in period.idle):
        if key not in were_idle:
            yield "idle_earlier", {"rule": key}
    yield from _back_dated(before, after, moved)
    if old.base_seq == new.base_seq:
        return
    for rule in differing(as_shipped(old.base), old.base):
        if rule in moved and new.rules.parameter(rule) == as_shipped(new.rules).parameter(rule):
            yield "drops", _values(rule, old.rules, new.rules)
    covered = differing(new.base, new.rules)
    for rule in differing(old.base, new.base):
        if rule in covered:
            yield "covered", _values(rule, new.base, new.rules)


def _back_dated(before: Replay, after: Replay, moved: list[str]) -> Iterator[Caution]:
    """The rules that end as they did, and are others for some of the past."""
    said = set(moved)
    for seq in sorted({period.seq for period in before.periods + after.periods}):
        old, new = _rules_at(before, seq), _rules_at(after, seq)
        for rule in differing(old, new):
            if rule not in said:
                said.add(rule)
                if rule.partition(".")[0] in TABLES:
                    name = getattr(new.held(rule) or old.held(rule), "name", None)
                    yield "back_dates_entry", {"name": name or rule}
                else:
                    yield "back_dates", _values(rule, old, new)


def _rules_at(replay: Replay, seq: int) -> RuleSet:
    return replay.periods[bisect_right(replay.periods, seq, key=lambda p: p.seq) - 1].rules


def _values(rule: str, before: RuleSet, after: RuleSet) -> Json:
    old, new = narrowed(before.parameter(rule), after.parameter(rule))
    return {"rule": rule, "before": old, "after": new}
