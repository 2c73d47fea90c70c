"""One viewer's state, feed and explanations, up to the last publication."""

import copy
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from itertools import islice

from msgspec.structs import replace

from domain.actions import Disclose, EndCampaign
from domain.corrections import Correction
from domain.refusals import NotFoundError
from domain.values import as_id
from domain.wording import Words
from projections.engine.answers import CharacterView
from projections.engine.book import Notice, Posting
from projections.engine.outcome import Outcome
from projections.engine.state import AccountKey
from projections.views import documents, viewers
from projections.views.answers import EventView, StateView
from projections.views.viewers import Viewer
from replays.journal.journal import Journal
from replays.journal.replay import Replay
from replays.queries import explanations
from replays.queries.answers import Arithmetic, ExplainedPosting, Explanation, WhyNot
from replays.queries.explanations import Question
from replays.queries.publications import EVERYONE, corrected, rewritten


class Perspective:
    def __init__(
        self, journal: Journal, published: Replay, characters: Iterable[str], words: Words
    ) -> None:
        self._journal, self.replay = journal, published
        self.viewer = Viewer(frozenset(characters), self.replay.state.revealed)
        self.words = self.replay.speaking(words)

    def at_scene(self, number: int) -> "Perspective":
        """An earlier scene is shown as corrected: what was taken back stays taken back."""
        earlier = copy.copy(self)
        then = self._journal.at_scene(number, corrected=True, known=self.replay)
        earlier.replay = then.named_as(self.replay)
        return earlier

    def state(self) -> StateView:
        state, rules = self.replay.state, self.replay.rules
        standings = viewers.standings(state, rules, self.viewer)
        return replace(documents.progress(state, rules), head=self._head(), characters=standings)

    def character(self, wanted: str) -> CharacterView:
        state, wanted = self.replay.state, as_id(wanted)
        if wanted in state.npcs:
            return documents.npc(state, wanted)
        if wanted not in state.characters:
            raise NotFoundError.of("not_found", thing="character")
        return viewers.character(state, self.replay.rules, self.viewer, wanted)

    def events(self, after: int) -> Iterator[tuple[int, EventView]]:
        """In the journal's order, so that a follower also gets what was inserted earlier on."""
        return self._feed(range(after + 1, self.replay.seq + 1))

    def latest(self, count: int) -> list[tuple[int, EventView]]:
        return list(islice(self._feed(range(self.replay.seq, 0, -1)), count))[::-1]

    def messages(self) -> list[EventView]:
        """What the GM has disclosed to this viewer."""
        told = (o.seq for o in self.replay.outcomes() if isinstance(o.action, Disclose))
        return [event for event in map(self.event, sorted(told)) if event and event.action]

    def _feed(self, seqs: range) -> Iterator[tuple[int, EventView]]:
        publications = self._journal.publications
        for seq in seqs:
            event = self.event(seq)
            if publications[bisect_left(publications, seq)] == seq and (
                event or self._changes_view(seq)
            ):
                event = replace(
                    event or _nothing(),
                    head=self._journal.records[seq].hash,
                    history_changed=self._rewrites_past(seq),
                    corrected=self._is_among(corrected(self._journal, seq)),
                )
            if event:
                yield seq, event

    def event(self, seq: int) -> EventView | None:
        written, outcome = self._journal.records[seq].action, self.replay.outcome(seq)
        event = viewers.event(outcome, self.viewer, self.words) if outcome else None
        if (
            isinstance(written, Correction)
            and written.public_note
            and seq not in self.replay.marks.voided
        ):
            event = event or _nothing()
            notes = dict.fromkeys([event.public_note, written.public_note])
            event = replace(event, public_note="\n".join(filter(None, notes)))
        return event

    def _window(self, publication: int) -> range:
        """The seqs that a publication brought, the last first."""
        publications = self._journal.publications
        return range(publication, publications[bisect_left(publications, publication) - 1], -1)

    def _is_among(self, whose: frozenset[str]) -> bool:
        return not whose.isdisjoint({EVERYONE, *self.viewer.characters})

    def _rewrites_past(self, publication: int) -> bool:
        if self._is_among(rewritten(self._journal, publication)):
            return True
        # The reveal opens all that lies behind the viewer's cursor.
        outcomes = (
            map(self.replay.outcome, self._window(publication)) if self.viewer.revealed else ()
        )
        return any(outcome and isinstance(outcome.action, EndCampaign) for outcome in outcomes)

    def _changes_view(self, publication: int) -> bool:
        return any(map(self.event, self._window(publication))) or self._rewrites_past(publication)

    def _head(self) -> str | None:
        """The hash of the last publication that changed this view. Any later one is hidden."""
        publications = self._journal.publications
        for n in range(bisect_right(publications, self.replay.seq) - 1, 0, -1):
            if self._changes_view(publications[n]):
                return self._journal.records[publications[n]].hash
        return None

    def ask(self, character: str, account: str, subject: str | None, track: str | None) -> Question:
        state, character = self.replay.state, as_id(character)
        if character not in state.characters or not self.viewer.sees_books_of(
            character, state.partners
        ):
            raise NotFoundError.of("not_found", thing="account")
        return explanations.ask(self.replay, character, account, subject, track)

    def explain(self, question: Question) -> Explanation:
        """A partner's postings start at the contract, with the balances carried forward."""
        hidden = _before_contract(self.replay, question.character, self.viewer)
        carried: dict[AccountKey, int] = {}
        postings, why_not = [], []
        for outcome, entry in explanations.entries(self.replay, question):
            if outcome.seq in hidden:
                if isinstance(entry, Posting):
                    carried[entry.account] = entry.balance
            elif isinstance(entry, Posting):
                if told := viewers.posting(entry, self.viewer):
                    postings.append(self._posting(outcome, told))
            elif viewers.hears(entry, outcome, self.viewer):
                why_not.append(self._why_not(outcome, entry))
        openings = [
            explanations.worded(
                Posting.opening(question.character, account, balance, "campaign.carried"),
                self.replay.rules,
                self.words,
            )
            for account, balance in carried.items()
            if balance or self.replay.game.resting_value(self.replay.rules, account)
        ]
        return explanations.summary(self.replay, question, openings + postings, why_not, self.words)

    def explain_action(self, seq: int) -> Arithmetic:
        if (outcome := self.replay.outcome(seq)) is None:
            return Arithmetic(postings=[], why_not=[])
        seen, heard = viewers.perceived(outcome, self.viewer)
        return Arithmetic(
            postings=[self._posting(outcome, posting) for posting in seen],
            why_not=[self._why_not(outcome, notice) for notice in heard if notice.account],
        )

    def _posting(self, outcome: Outcome, posting: Posting) -> ExplainedPosting:
        worded = explanations.worded(posting, outcome.rules, self.words)
        return replace(worded, action=viewers.action(outcome, self.viewer))

    def _why_not(self, outcome: Outcome, notice: Notice) -> WhyNot:
        said = documents.notice(notice, self.words, WhyNot)
        return replace(said, scene=outcome.scene, action=viewers.action(outcome, self.viewer))


def _nothing() -> EventView:
    return EventView(postings=[], notices=[])


def _before_contract(replay: Replay, character: str, viewer: Viewer) -> set[int]:
    """The seqs up to the last time that the viewer could not see that character's books."""
    if character in viewer.characters:
        return set()
    outcomes = list(replay.outcomes())
    while outcomes and viewer.sees_books_of(character, outcomes[-1].partners):
        outcomes.pop()
    return {outcome.seq for outcome in outcomes}
