"""Creating, listing, renaming and shelving campaigns."""

from collections.abc import Callable
from functools import partial

from api.service.access import GmAccess, made_before
from api.service.callers import Operator, new_id, new_token, token_hash
from api.service.ledger import Ledger
from api.service.storage.administration import Administration
from api.service.storage.campaign import Campaign
from api.service.storage.directory import STREAM, administration_stream, journal_stream
from api.service.storage.events import (
    CampaignListed,
    CampaignRenamed,
    CampaignShelved,
    DirectoryEvent,
    TokenIssued,
)
from api.service.storage.writer import Change
from domain.answers import Answer
from domain.refusals import MalformedError
from domain.values import Name, Value, as_id
from replays.files import campaigns
from replays.journal.entries import Request, Stamp, seal
from replays.journal.journal import Journal

FIRST_TOKEN = "gm"

Founding = Callable[[], tuple[Journal, list[bytes]]]


class Founded(Answer):
    """A new campaign. Only a hash of the GM's token is kept, so it is shown this once."""

    id: str
    gm_token: str


class ListedCampaign(Answer):
    """A campaign of this service."""

    id: str
    name: str
    game: str
    created_at: str
    shelved: bool | None = None


class CampaignChange(Value, frozen=True):
    """Shelving only sets a campaign apart in the list. It can still be read and played."""

    name: Name | None = None
    shelved: bool | None = None


class Campaigns(Answer):
    """All the campaigns."""

    campaigns: list[ListedCampaign]


async def listing(ledger: Ledger, caller: Operator) -> list[ListedCampaign]:
    await ledger.refresh()
    names, shelved = ledger.directory.names, ledger.directory.shelved
    return [
        ListedCampaign(key, names[key], r.action.game, r.recorded_at, key in shelved or None)
        for key, r in ledger.directory.campaigns.items()
    ]


async def update(access: GmAccess, wanted: CampaignChange) -> None:
    """Kept in the directory, so that listing the campaigns loads none of them."""
    changes: list[DirectoryEvent] = []
    if wanted.name is not None:
        if not (name := as_id(wanted.name)):
            raise MalformedError.of("empty", "/name", field="name")
        changes.append(CampaignRenamed(access.campaign.id, name))
    if wanted.shelved is not None:
        changes.append(CampaignShelved(access.campaign.id, wanted.shelved))
    await access.ledger.note(access.caller.name, *changes)


async def create(
    ledger: Ledger,
    caller: Operator,
    data: object,
    request: Request | None = None,
) -> Founded:
    """Starts a campaign from a campaign file's content: all of it, or none."""
    return await found(ledger, partial(campaigns.begin, data, Stamp(caller.name)), request)


async def found(
    ledger: Ledger, build: Founding, request: Request | None = None, demo: str | None = None
) -> Founded:
    """Stores the journal that `build` makes as a new campaign, with a GM's token."""
    await ledger.refresh()
    if earlier := made_before(request, ledger.directory):
        return await reissue(ledger, earlier[0].action.id)
    journal, lines = await ledger.database.work(build)
    campaign = Campaign(ledger.database, new_id(), journal, Administration())
    token = new_token(campaign.id)
    issued, line = seal(_gm_token(FIRST_TOKEN, token), Administration.kind, None, Stamp("operator"))
    campaign.administration.keep(issued)

    def plan(change: Change) -> str:
        if earlier := made_before(request, ledger.directory):
            return str(earlier[0].action.id)
        listed = CampaignListed(campaign.id, journal.created.name, journal.game.name, demo)
        change.note(STREAM, ledger.directory, listed)
        change.found(journal_stream(campaign.id), lines)
        change.found(administration_stream(campaign.id), [line])
        return campaign.id

    if (founded := await ledger.write(Stamp("operator", request), plan)) != campaign.id:
        return await reissue(ledger, founded)
    ledger.remember(campaign)
    return Founded(campaign.id, token)


async def reissue(ledger: Ledger, campaign_id: str, name: str = FIRST_TOKEN) -> Founded:
    """Replaces a campaign's GM token: only its hash is kept, so it cannot be shown again."""
    campaign, token = await ledger.campaign(campaign_id), new_token(campaign_id)
    stream, issued = administration_stream(campaign_id), _gm_token(name, token)
    await campaign.write(
        Stamp("operator"), lambda change: change.note(stream, campaign.administration, issued)
    )
    return Founded(campaign_id, token)


def _gm_token(name: str, token: str) -> TokenIssued:
    return TokenIssued(name, name, "gm", token_hash(token))
