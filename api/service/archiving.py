"""Exporting, importing and checking stored campaigns."""

from collections.abc import AsyncIterator
from functools import partial

from api.service import founding
from api.service.access import GmAccess
from api.service.callers import Operator
from api.service.founding import Founded
from api.service.ledger import Ledger
from api.service.storage.campaign import Campaign
from api.service.storage.directory import STREAM, journal_stream
from domain.input.spelling import nearest
from domain.refusals import LedgerError, NotFoundError
from domain.values import Json, as_id
from projections.engine.fold import FoldError
from replays.files import archives
from replays.files.journals import parse_journal
from replays.journal.entries import DamagedError, Request
from replays.journal.replay import Progress


async def export(access: GmAccess) -> bytes:
    return await access.work(partial(_archive, access.ledger, access.campaign.id))


async def export_stored(ledger: Ledger, campaign_id: str) -> bytes:
    """Without opening it: a campaign that this version fails to replay can still be taken out."""
    return await ledger.database.work(partial(_archive, ledger, campaign_id))


def _archive(ledger: Ledger, campaign_id: str) -> bytes:
    return archives.write(ledger.database.store.read(journal_stream(campaign_id)))


async def import_file(
    ledger: Ledger,
    caller: Operator,
    name: str,
    data: bytes,
    request: Request | None = None,
    progress: Progress = iter,
) -> Founded:
    """Stores an archive, with its hashes and times, or a campaign file, as a new campaign."""
    return await founding.found(ledger, lambda: parse_journal(name, data, progress)[:2], request)


async def find(ledger: Ledger, wanted: str) -> str:
    """A campaign's id, from its id or from a name that only it has."""
    await ledger.refresh()
    names = ledger.directory.names
    matches = [key for key, name in names.items() if as_id(wanted) in (key, as_id(name))]
    if len(matches) > 1:
        raise NotFoundError.of("ambiguous_campaign", value=wanted, choices=matches)
    if not matches:
        similar = nearest(wanted, [*names, *names.values()])
        raise NotFoundError.of("not_found", thing="campaign", nearest=similar)
    return matches[0]


async def rebuild(ledger: Ledger) -> AsyncIterator[tuple[Json, LedgerError | None]]:
    """Verifies and refolds every campaign. Nothing derived is stored, so nothing is written."""
    await ledger.refresh()
    streams = await ledger.database.io(ledger.database.store.lengths)
    stored = (stream.partition("/")[0] for stream in streams if stream != STREAM)
    for key in dict.fromkeys([*ledger.directory.campaigns, *stored]):
        report = {"id": key, "name": ledger.directory.names.get(key, "")}
        try:
            present = (await Campaign.load(ledger.database, key)).journal.present
        except (DamagedError, FoldError) as damage:
            yield report | {"ok": False}, damage
        else:
            counts = {"seq": present.seq, "conflicts": len(present.conflicts)}
            yield report | {"ok": True, "head": present.last.hash, **counts}, None
