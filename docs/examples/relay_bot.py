"""A bot that relays a player's orders, and then follows the public story to its end.

python relay_bot.py CAMPAIGN_URL RELAY_TOKEN CHARACTER 'I keep watch at the bridge.'
"""

import json
import sys
import time
from collections.abc import Iterator
from typing import Any
from urllib.parse import quote

import httpx


def relay(client: httpx.Client, scene: int, character: str, text: str) -> None:
    """Safe to repeat: the scene is in the address, so a late retry cannot land in the next."""
    path = f"scenes/{scene}/declarations/{quote(character, safe='')}"
    response = client.put(path, json={"text": text})
    if response.is_error:
        raise SystemExit(response.json()["detail"])


def follow(client: httpx.Client) -> Iterator[dict[str, Any]]:
    """Every event once, however often the connection drops."""
    cursor: dict[str, str] = {}
    while True:
        try:
            # A heartbeat comes every 15 seconds, so a longer silence is a dead connection.
            with client.stream("GET", "stream", headers=cursor, timeout=45) as response:
                if response.status_code in (400, 401, 403, 404):
                    raise SystemExit(json.loads(response.read())["detail"])
                for frame in frames(response):
                    cursor["Last-Event-ID"] = frame["id"]
                    yield json.loads(frame["data"])
        except httpx.TransportError:
            pass
        time.sleep(0.5)


def frames(response: httpx.Response) -> Iterator[dict[str, str]]:
    """Only whole frames: half of one must not move the cursor."""
    pending = b""
    for chunk in response.iter_bytes():
        *whole, pending = (pending + chunk).split(b"\n\n")
        for frame in whole:
            if not frame.startswith(b":"):
                yield dict(line.split(": ", 1) for line in frame.decode().split("\n"))


if __name__ == "__main__":
    url, token, character, text = sys.argv[1:]
    with httpx.Client(base_url=url, headers={"Authorization": f"Bearer {token}"}) as client:
        relay(client, client.get("state").json()["scene"]["number"], character, text)
        for event in follow(client):
            if event.get("history_changed"):
                print("The GM has corrected earlier events.", flush=True)
            for line in [event.get("public_note"), *(n["message"] for n in event["notices"])]:
                if line:
                    print(line, flush=True)
            if event.get("action", {}).get("type") == "end_campaign":
                break
