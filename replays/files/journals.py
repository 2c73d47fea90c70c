"""Opens a campaign file or an archive as a journal."""

from pathlib import Path
from random import Random

from domain.input.reading import Loose
from domain.refusals import MalformedError, located
from domain.values import Json
from replays.files import archives, campaigns, source
from replays.journal.drafts import Draft
from replays.journal.entries import Stamp
from replays.journal.journal import Journal
from replays.journal.replay import Progress
from replays.queries.sheets import usual_rules
from replays.scenes.battles import PlayedBattle, from_script


def open_journal(path: str | Path, progress: Progress = iter) -> Journal:
    """Replays a file, with no server or database."""
    return parse_journal(str(path), source.read_bytes(Path(path)), progress)[0]


def parse_journal(name: str, data: bytes, progress: Progress = iter) -> tuple[Journal, list[bytes]]:
    """The journal in a file's bytes, and the lines to store for it."""
    if archives.is_archive(data):
        return archives.read(name, data, progress)
    written = source.parse(name, data)
    with written.blamed():
        return campaigns.begin(written.data, Stamp("file"), progress=progress)


def without_battle(written: source.Source) -> tuple[Json, object]:
    """A fight file is a campaign file with a `battle`: here are the two."""
    if not isinstance(written.data, dict) or "battle" not in written.data:
        raise MalformedError.of("missing_field", "/battle", field="battle")
    campaign = Loose({"name": written.name, "rules": usual_rules(None).name} | written.data)
    return campaign, Loose.like(campaign, campaign.pop("battle"))


def play_script(written: source.Source) -> tuple[Journal, PlayedBattle]:
    """Plays a fight file. The journal ends with the battle's action."""
    with written.blamed():
        campaign, script = without_battle(written)
        journal, _ = campaigns.begin(campaign, Stamp("file"))
        with located("/battle"):
            played, action = from_script(journal.present, script, Random(journal.created.name))
            (draft := Draft(journal, Stamp("file"))).add(action)
    draft.commit()
    return journal, played
