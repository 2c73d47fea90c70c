"""Accepting a correction: completing it, trying it out, and settling its conflicts."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from msgspec.structs import replace

from domain.actions import Action, ReviseSheet, joined_waivers
from domain.corrections import AdoptRules, Amend, ChangeRules, Correction, Insert, Target, Void
from domain.input import patching
from domain.input.patches import merge_patch, patch_between, plain, restated
from domain.input.reading import Loose, read
from domain.input.spelling import nearest
from domain.refusals import ConflictError, MalformedError, Refusal, RefusedError, located
from domain.rules import changes
from projections.engine import recasting
from projections.engine.ids import check_waivers
from projections.engine.outcome import Outcome
from projections.games import house_faults, resolve_rules
from replays.corrections.comparing import changed_ids
from replays.journal.decoding import action_type, game_action_type
from replays.journal.entries import Record, Stamp, seal
from replays.journal.history import History
from replays.journal.replay import Replay


class UnresolvedError(ConflictError):
    """A correction would make other actions fail, and does not say what becomes of them."""

    def __init__(self, conflicts: list[Outcome], *advice: Refusal) -> None:
        seqs = [outcome.seq for outcome in conflicts[:100]]
        super().__init__(
            Refusal("conflicts", {"count": len(conflicts), "seqs": seqs}, "/on_conflict"), *advice
        )
        self.conflicts = conflicts


def find(target: Target, refs: Mapping[str, int], last: int, pointer: str) -> int:
    """The seq that a target names."""
    if isinstance(target, int):
        if target > last:
            raise RefusedError.of("no_such_seq", pointer, seq=target, last=last, nearest=last)
        return target
    if refs.get(target, last + 1) > last:
        raise RefusedError.of(
            "no_such_ref", pointer, ref=target, nearest=nearest(target, list(refs))
        )
    return refs[target]


def accept(
    wanted: Correction,
    before: Replay,
    history: History,
    draw: Callable[[Action], Action],
    luck: int,
) -> tuple[Correction, Replay]:
    """The correction as it is to be stored, and the campaign after it. Raises if it may not be."""
    correction = _complete(wanted, before, history)
    if correction.brings:
        check_waivers(correction.brings.waive, before.rules, "/action")
        with located("/action"):
            drawn = draw(correction.brings)
        correction = _carrying(correction, drawn)
    trial, _ = seal(correction, action_type(before.game), before.last, Stamp(""), luck=luck)
    return correction, _try_out(trial, before, history.then(trial))


def _complete(correction: Correction, now: Replay, history: History) -> Correction:
    """The correction as it is stored: with its patch applied, or its rules resolved."""
    if isinstance(correction, AdoptRules):
        with located("/rules"):
            rules = resolve_rules(correction.rules, now.periods[-1].base)
        if rules.game != now.rules.game:
            raise RefusedError.of("other_game_rules", "/rules", rules=rules.name)
        return replace(correction, rules=rules.as_data())
    if isinstance(correction, ChangeRules):
        with located("/changes"):
            change = changes.understood(correction, now.rules)
            if faults := house_faults(changes.layered(now.rules, [change])[0], now.rules):
                raise MalformedError(*faults)
        return change
    if isinstance(correction, Insert):
        find(correction.after, history.refs, now.seq, "/after")
        return correction
    assert isinstance(correction, Void | Amend)
    if (seq := find(correction.target, history.refs, now.seq, "/target")) == 0:
        raise RefusedError.of("creation_stands", "/target")
    if by := history.marks.voided.get(seq):
        raise RefusedError.of("already_void", "/target", seq=seq, by=by)
    if isinstance(correction, Void):
        return correction
    if (standing := history.version(seq)) is None:
        raise RefusedError.of("amends_correction", "/target", seq=seq)
    return _amending(_with_ids_as_keys(correction, standing, now), standing, now)


def _with_ids_as_keys(amend: Amend[Action], standing: Action, now: Replay) -> Amend[Action]:
    if amend.patch is None:
        return amend
    with located("/patch"):
        patch = patching.keyed(amend.patch, type(standing))
        if isinstance(standing, ReviseSheet) and isinstance(inner := patch.get("patch"), dict):
            character = str(patch.get("character", standing.character))
            patch["patch"] = recasting.amendment(Loose.like(patch, inner), character, now.state)
    return replace(amend, patch=patch)


def _amending(amend: Amend[Action], standing: Action, now: Replay) -> Correction:
    action, patch = amend.action, amend.patch
    if (action is None) == (patch is None):
        raise MalformedError.of("action_or_patch", "/action")
    if patch is not None:
        before, kind = plain(standing), game_action_type(now.game)
        with located("/patch"):
            untouched = before.keys() - patch.keys()
            action = read(Loose.like(patch, merge_patch(before, patch)), kind, stored=untouched)
        patch = restated(patch, before, plain(action))
        patch.pop("ref", None)
    assert action
    if action.ref not in (None, standing.ref):
        raise RefusedError.of("ref_stays", "/action/ref" if amend.action else "/patch/ref")
    return replace(amend, action=replace(action, ref=standing.ref), patch=patch)


def _carrying(correction: Correction, drawn: Action) -> Correction:
    """The correction with its action's draws made. That also gets the correction's waivers."""
    action = replace(drawn, waive=joined_waivers(drawn.waive, correction.waive))
    if isinstance(correction, Amend) and correction.patch is not None:
        more = patch_between(plain(correction.action), plain(drawn))
        return replace(correction, action=action, patch=correction.patch | more)
    return replace(correction, action=action)


def _try_out(record: Record[Any], before: Replay, history: History) -> Replay:
    """Folds the history that a correction makes."""
    correction, own = record.action, history.played_as(record)

    def keeps(seq: int, refusals: list[Refusal]) -> bool:
        earlier = before.outcome(seq)
        if seq == own or (earlier and earlier.skipped):
            return False
        return correction.on_conflict == "keep" or _was_kept(earlier, refusals)

    _check_periods(before, history)
    after = Replay.of(history, record, [before], keeps=keeps)
    if (outcome := after.outcome(own)) and outcome.skipped:
        with located("/action" if correction.brings else ""):
            raise RefusedError(*outcome.refusals)
    if correction.on_conflict == "refuse" and (conflicts := new_conflicts(before, after)):
        raise UnresolvedError(conflicts, *_ids_in_use(before, after))
    return after


def _ids_in_use(before: Replay, after: Replay) -> Iterator[Refusal]:
    """Whoever mends an id mostly wants another name."""
    return (Refusal("id_in_use", {"id": old}) for old, _ in changed_ids(before, after))


def _check_periods(before: Replay, history: History) -> None:
    """Each change was sound on the rules that it was made to. It must be on these too."""
    earlier = [period.rules for period in before.periods]
    for period in (period for period in history.periods if period.rules not in earlier):
        lived_with = (period.base, *earlier)
        if faults := period.rules.faults_beyond(*lived_with) + house_faults(
            period.rules, *lived_with
        ):
            raise RefusedError(Refusal("rules_clash"), *(replace(f, pointer="") for f in faults))


def _was_kept(earlier: Outcome | None, refusals: Sequence[Refusal]) -> bool:
    return earlier is not None and {r.rule for r in refusals} <= {r.rule for r in earlier.refusals}


def new_conflicts(before: Replay, after: Replay) -> list[Outcome]:
    """The actions that fail now and did not fail, or not in this way, before."""
    found = []
    for outcome in after.conflicts:
        earlier = before.outcome(outcome.seq)
        was_skipped = earlier is not None and earlier.skipped
        if not was_skipped and (outcome.skipped or not _was_kept(earlier, outcome.refusals)):
            found.append(outcome)
    return found
