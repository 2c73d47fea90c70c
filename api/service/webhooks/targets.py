"""Where a webhook may point. A GM must not be able to reach into the server's own network."""

import asyncio
import socket
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

import httpx

from domain.refusals import MalformedError, RefusedError

_CARRIES_IPV4 = (ip_network("64:ff9b::/96"), ip_network("::/96"))


def parse(text: str) -> httpx.URL:
    try:
        url = httpx.URL(text)
        if url.scheme in ("http", "https") and url.host and 0 < (url.port or 1) < 2**16:
            return url
    except (httpx.InvalidURL, UnicodeError):
        pass
    raise MalformedError.of("bad_url", "/url")


def is_public(address: IPv4Address | IPv6Address) -> bool:
    if isinstance(address, IPv6Address):
        if inner := address.ipv4_mapped or address.sixtofour:
            return is_public(inner)
        if any(address in network for network in _CARRIES_IPV4):
            return is_public(IPv4Address(int(address) % 2**32))
        if address.is_site_local or address.is_reserved:
            return False
    return address.is_global and not address.is_multicast


async def addresses(url: httpx.URL, *, allow_private: bool) -> list[str]:
    """The host's addresses, every one allowed. Raises OSError if it has none."""
    try:
        async with asyncio.timeout(10):
            found = await asyncio.get_running_loop().getaddrinfo(
                url.raw_host.decode(), None, type=socket.SOCK_STREAM
            )
    except UnicodeError as error:
        raise OSError from error
    hosts = list(dict.fromkeys(str(info[4][0]) for info in found))
    if not (allow_private or all(is_public(ip_address(host)) for host in hosts)):
        raise RefusedError.of("private_target", "/url")
    return hosts
