"""Opens a campaign file or an archive as a journal."""

from pathlib import Path
from random import Random
from typing import NamedTuple

from domain.input.fields import key_for
from domain.input.reading import Loose, read
from domain.refusals import MalformedError, located
from domain.values import Json
from replays.files import archives, campaigns, expectations, source
from replays.files.campaigns import CampaignFile
from replays.journal.drafts import Draft
from replays.journal.entries import Stamp
from replays.journal.journal import Journal
from replays.journal.replay import Progress, Replay
from replays.queries.sheets import usual_rules
from replays.scenes.battles import PlayedBattle, from_script


def open_journal(path: str | Path, progress: Progress = iter) -> Journal:
    """Replays a file, with no server or database."""
    return open_file(Path(path), progress).journal


class Opened(NamedTuple):
    journal: Journal
    lines: list[bytes]  # to store for it
    written: source.Source | None = None  # unless it is an archive

    def check(self, replay: Replay) -> int:
        """Holds a replay to what the file expects, and returns how many values that is."""
        if self.written is None:
            return 0
        with self.written.blamed():
            return expectations.check(read(self.written.data, CampaignFile).expect, replay)


def open_file(path: Path, progress: Progress = iter) -> Opened:
    return parse_journal(str(path), source.read_bytes(path), progress)


def parse_journal(name: str, data: bytes, progress: Progress = iter) -> Opened:
    if archives.is_archive(data):
        return Opened(*archives.read(name, data, progress))
    written = source.parse(name, data)
    with written.blamed():
        return Opened(*campaigns.begin(written.data, Stamp("file"), progress=progress), written)


def without_battle(written: source.Source) -> tuple[Json, object]:
    """A fight file is a campaign file with a `battle`: here are the two."""
    campaign = Loose(written.data if isinstance(written.data, dict) else {})
    if (battle := key_for(campaign, "battle")) not in campaign:
        raise MalformedError.of("missing_field", "/battle", field="battle")
    for field, usual in (("name", written.name), ("rules", usual_rules(None).name)):
        campaign.setdefault(key_for(campaign, field), usual)
    return campaign, Loose.like(campaign, campaign.pop(battle))


def play_script(written: source.Source) -> tuple[Journal, PlayedBattle]:
    """Plays a fight file. The journal ends with the battle's action."""
    with written.blamed():
        campaign, script = without_battle(written)
        journal, _ = campaigns.begin(campaign, Stamp("file"))
        with located("/battle"):
            played, action = from_script(journal.present, script, Random(journal.created.name))
            draft = Draft(journal, Stamp("file"), campaigns.dice_of(journal.created.name))
            draft.add(action)
    draft.commit()
    return journal, played
