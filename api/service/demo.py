"""The sample campaigns."""

from functools import partial
from importlib.resources import files

from api.service import battles, founding
from api.service.access import Access, GmAccess
from api.service.callers import OPERATOR
from api.service.ledger import Ledger
from domain.input.reading import Loose, read
from domain.wording import Words
from replays.files import campaigns, source
from replays.journal.entries import Stamp
from replays.scenes.battles import Script

SAMPLES = ("fuyuki.yaml", "bridge-battle.yaml", "misty-lake.yaml")


async def load(ledger: Ledger) -> dict[str, str]:
    """Loads each sample that the database lacks. Returns the id of each, by its name."""
    await ledger.refresh()
    for sample in SAMPLES:
        if not any(r.action.demo == sample for r in ledger.directory.campaigns.values()):
            campaign = source.parse(sample, (files("api") / "demo" / sample).read_bytes()).data
            script = campaign.pop("battle", None)
            build = partial(campaigns.begin, campaign, Stamp("demo"))
            founded = await founding.found(ledger, build, demo=sample)
            if script:
                access = await Access.begin(ledger, OPERATOR, founded.id, Words())
                await _fight(access.as_gm(), read(Loose(script), Script))
    listed = (record.action for record in ledger.directory.campaigns.values())
    return {campaign.name: campaign.id for campaign in listed if campaign.demo}


async def _fight(access: GmAccess, script: Script) -> None:
    battle = (await battles.open_battle(access, script.opening)).id
    for turn in script.turns:
        await battles.play_turn(access, battle, turn)
    await battles.end(access, battle, script.closing)
