"""The address at which players reach the server, and with which their links begin."""

from ipaddress import ip_address
from typing import Literal

import httpx

from api.service.access import GmAccess
from api.service.storage.events import AddressSet
from api.service.webhooks import targets
from domain.refusals import MalformedError

Reach = Literal["machine", "network", "anywhere"]
_LONGEST = 270  # a host's name has up to 253 characters


def origin(typed: str) -> str:
    """A scheme, a host and perhaps a port. The console is served only at the root of a host."""
    text = typed.strip()
    refusal = MalformedError.of("bad_address", "/address")
    try:
        url = targets.parse(text if "://" in text else f"https://{text}")
    except MalformedError:
        raise refusal from None
    is_odd = url.raw_path != b"/" or url.userinfo or url.fragment or b"%" in url.raw_host
    if is_odd or len(text) > _LONGEST:
        raise refusal
    if "://" not in text and reach(str(url)) != "anywhere":
        return origin(f"http://{text}")  # such a host has no certificate
    return f"{url.scheme}://{url.netloc.decode()}"


def reach(address: str) -> Reach:
    """From how far away it can be opened, as far as its host's name tells."""
    host = httpx.URL(address).host.removesuffix(".")
    try:
        number = ip_address(host)
    except ValueError:
        if host.rpartition(".")[2] == "localhost":
            return "machine"
        return "network" if "." not in host or host.endswith(".local") else "anywhere"
    if number.is_loopback or number.is_unspecified:
        return "machine"
    return "anywhere" if targets.is_public(number) else "network"


def chosen(access: GmAccess) -> str | None:
    """The GM's choice, or else the operator's. No GM decides where another's links lead."""
    return access.administration.address or access.ledger.settings.public_url


async def choose(access: GmAccess, typed: str) -> None:
    """A blank one takes the GM's choice back."""
    event = AddressSet(origin(typed) if typed.strip() else None)
    await access.write(lambda change: access.note(change, event))
