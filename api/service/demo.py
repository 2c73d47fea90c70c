"""The sample campaigns."""

from functools import partial
from importlib.resources import files

from api.service import founding
from api.service.ledger import Ledger
from replays.files.journals import parse_journal

SAMPLES = ("fuyuki.yaml",)


async def load(ledger: Ledger) -> dict[str, str]:
    """Loads each sample that the database lacks. Returns the id of each, by its name."""
    await ledger.refresh()
    for sample in SAMPLES:
        if not any(r.action.demo == sample for r in ledger.directory.campaigns.values()):
            data = (files("api") / "demo" / sample).read_bytes()
            await founding.found(ledger, partial(parse_journal, sample, data), demo=sample)
    listed = (record.action for record in ledger.directory.campaigns.values())
    return {campaign.name: campaign.id for campaign in listed if campaign.demo}
