"""The sample campaigns."""

from functools import partial
from importlib.resources import files

from api.service import battles, founding
from api.service.callers import OPERATOR
from api.service.ledger import Ledger
from api.service.visit import Visit
from domain.values import Json
from domain.wording import Words
from replays import campaigns
from replays.entries import Stamp
from replays.files import source

SAMPLES = ("fuyuki.yaml", "bridge-battle.yaml", "misty-lake.yaml")


async def load(ledger: Ledger) -> dict[str, str]:
    """Loads each sample that the database lacks. Returns the id of each, by its name."""
    await ledger.refresh()
    for sample in SAMPLES:
        if not any(r.action.demo == sample for r in ledger.directory.campaigns.values()):
            campaign = source.parse(sample, (files("api") / "demo" / sample).read_bytes()).data
            script = campaign.pop("battle", None)
            build = partial(campaigns.begin, campaign, Stamp("demo"), lenient=True)
            founded = await founding.found(ledger, build, demo=sample)
            if script:
                await _fight(await Visit.begin(ledger, OPERATOR, founded["id"], Words()), script)
    listed = (record.action for record in ledger.directory.campaigns.values())
    return {campaign.name: campaign.id for campaign in listed if campaign.demo}


async def _fight(visit: Visit, script: Json) -> None:
    battle = (await battles.open_battle(visit, script["opening"], lenient=True))["id"]
    for turn in script["turns"]:
        await battles.play_turn(visit, battle, turn, lenient=True)
    await battles.end(visit, battle, script["closing"], lenient=True)
