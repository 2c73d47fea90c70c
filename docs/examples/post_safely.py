"""Posts one action so that it is recorded exactly once, whatever the network does.

python post_safely.py CAMPAIGN_URL GM_TOKEN '{"type": "rest", "actor": "azure"}'
"""

import json
import sys
import time
import uuid
from typing import Any

import httpx


def post_safely(client: httpx.Client, action: dict[str, Any], attempts: int = 8) -> Any:
    # One key for all attempts: if the first was recorded and only its answer got lost,
    # the next gets that answer again.
    headers = {"Idempotency-Key": str(uuid.uuid4())}
    for attempt in range(attempts):
        pause = min(0.25 * 2**attempt, 10)
        try:
            response = client.post("actions", json=action, headers=headers)
        except httpx.TransportError:
            time.sleep(pause)
            continue
        if response.is_success:
            return response.json()
        if response.status_code < 500 and response.status_code != 429:
            raise SystemExit(response.json()["detail"])  # a refusal: asking again will not help
        time.sleep(float(response.headers.get("Retry-After", pause)))
    raise SystemExit(f"No answer. Try later with the key {headers['Idempotency-Key']}.")


if __name__ == "__main__":
    url, token, action = sys.argv[1:]
    with httpx.Client(base_url=url, headers={"Authorization": f"Bearer {token}"}) as client:
        print("Recorded as seq", post_safely(client, json.loads(action))["seq"])
