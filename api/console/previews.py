"""What an action would do, and whether that is still what its GM has seen."""

from collections.abc import Iterator
from hashlib import sha256
from random import Random

import msgspec
from msgspec import Struct

from api.service import by_hand, posting
from api.service.access import GmAccess
from domain.actions import Action, EndCampaign, Publish, Rename, StartScene
from domain.corrections import Amend, Correction, Insert
from domain.input.patches import merge_patch, plain
from domain.input.reading import Loose
from domain.input.spelling import bare
from replays.corrections.answers import DifferenceView
from replays.journal.decoding import read_action
from replays.journal.journal import Journal
from replays.journal.receipts import ReceiptView


def _digest(value: object) -> str:
    return sha256(msgspec.json.encode(value, enc_hook=str, order="sorted")).hexdigest()[:24]


class Seen(Struct, frozen=True):
    """What a preview was of, when it was made, and what it showed. Its form sends this back."""

    typed: str = ""
    seq: str = ""
    result: str = ""

    @classmethod
    def parse(cls, text: str) -> "Seen":
        return cls(*text.split(".")[:3])

    def __str__(self) -> str:
        return f"{self.typed}.{self.seq}.{self.result}"

    def still_holds(self, action: Action, seq: int) -> bool:
        """Without working it out again: neither the action nor the journal is another."""
        return (self.typed, self.seq) == (_digest(action), str(seq))


class Preview(Struct, frozen=True):
    result: DifferenceView | ReceiptView | None
    """None where it depends on a draw, which is made only when the action is recorded."""
    questions: list[str]
    """What its GM must have read before it is recorded."""
    seen: Seen
    jumps_the_draft: bool = False

    def objection(self, seen: Seen, *, correction: bool) -> str | None:
        """Why it is shown instead of being recorded, as the key of those words."""
        if not seen.typed:
            return "first_read" if self.questions else "unseen" if correction else None
        if seen.typed != self.seen.typed:
            return "changed"
        return "moved" if seen.seq != self.seen.seq and seen.result != self.seen.result else None


async def foresee(access: GmAccess, action: Action) -> Preview:
    """Raises what recording it would raise, but lists a correction's conflicts."""
    typed = _digest(action)
    seq, result = access.journal.present.seq, await _tried(access, action)
    played = _played(action, access.journal)
    questions = [*_questions(action, played, result, access)]
    if waiting := await access.work(lambda: _orders_jumped(action, access)):
        questions.append(access.words.say("console.recording.before_the_draft", count=waiting))
    if played and await _is_left_to_chance(access, action, played, result):
        return Preview(None, questions, Seen(typed, str(seq), _digest(questions)), bool(waiting))
    shown = _digest([questions, _without_own_seq(plain(result), seq + 1)])
    return Preview(result, questions, Seen(typed, str(seq), shown), bool(waiting))


def _orders_jumped(action: Action, access: GmAccess) -> int:
    """A battle that is recorded by hand would come before the spells that were ordered for it."""
    present = access.journal.present
    procedure = present.game.procedures.get(type(action))
    is_play = procedure and not (procedure.outside_scenes or isinstance(action, StartScene))
    return by_hand.unrecorded(access, present) if is_play and not present.game.live_play else 0


async def _tried(access: GmAccess, action: Action) -> DifferenceView | ReceiptView:
    if isinstance(action, Correction):
        return await posting.what_if(access, [action])
    return await posting.post(access, action, dry_run=True)


def _without_own_seq(shown: object, own: int) -> object:
    """Any other entry moves it on, whether or not that changes what it does."""
    if isinstance(shown, dict):
        kept = ((k, v) for k, v in shown.items() if not (k.endswith("seq") and v == own))
        return {key: _without_own_seq(inner, own) for key, inner in kept}
    return [_without_own_seq(each, own) for each in shown] if isinstance(shown, list) else shown


def _played(action: Action, journal: Journal) -> Action | None:
    """The game action that it is, brings, or leaves once it has amended it."""
    if isinstance(action, Amend) and action.patch and isinstance(action.target, int):
        standing = journal.history(journal.present.seq).version(action.target)
        return read_action(Loose(merge_patch(plain(standing), action.patch)), journal.game)
    return action.brings if isinstance(action, Correction) else action


async def _is_left_to_chance(
    access: GmAccess, action: Action, played: Action, result: DifferenceView | ReceiptView
) -> bool:
    present = access.journal.present
    if present.game.draw(played, present.rules, Random) != played:
        return True
    # A chance table is drawn by the luck of the entry, which a new one does not have yet.
    if isinstance(action, Insert) and present.rules.tables:
        trial = msgspec.structs.replace(action, on_conflict="skip")
        result = await posting.post(access, trial, dry_run=True)
    return isinstance(result, ReceiptView) and any(n.code == "drew" for n in result.notices)


def _why_for_good(action: Action, scene: int) -> str | None:
    """Why it has no Undo, as the key of those words."""
    if isinstance(action, EndCampaign) and action.reveal:
        return "reveal"
    if isinstance(action, StartScene) and scene:
        return "scene"
    return "publish" if isinstance(action, Publish) else None


def _questions(
    action: Action, played: Action | None, result: DifferenceView | ReceiptView, access: GmAccess
) -> Iterator[str]:
    present, words = access.journal.present, access.words
    if why := _why_for_good(action, present.state.scene):
        yield words.say(f"console.recording.for_good.{why}")
    if isinstance(action, StartScene | EndCampaign):
        yield from result.warnings
    if isinstance(action, StartScene):
        yield from map(words.warning, present.game.before_next_scene(present.state))
    renames = not isinstance(action, Amend) or "name" in (action.patch or ())
    if played and renames and (name := _name_in_use(played, access)):
        yield words.say("console.recording.same_name", name=name)


def _name_in_use(action: Action, access: GmAccess) -> str | None:
    """That of someone or somewhere else, if the action gives it a second time."""
    if isinstance(action, Rename):
        own, is_region = action.character or action.region, bool(action.region)
    else:
        own, is_region = getattr(action, "id", None), hasattr(action, "adjacent")
    if not (own and (name := getattr(action, "name", None))):
        return None
    state, words = access.journal.present.state, access.words
    role, called = ("region", words.where) if is_region else ("subject", words.who)
    others = (called(key) for key in state.ids(role) if key != own)
    return next((other for other in others if (bare(other) or other) == (bare(name) or name)), None)
