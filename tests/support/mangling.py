"""Seeded damage, for the readers' tests. GRAIL_FUZZ=50 makes each run 50 times as long."""

import copy
import json
import os
from hashlib import sha256

LONGER = int(os.environ.get("GRAIL_FUZZ", 1))
SCRAPS = (
    *"[]{}:,-#&*!|>'\"%@`\\=.\t\n\r\0 ",
    *("```\n", "---\n", "<<: ", "? ", "&a ", "*a", "!!binary ", "%YAML 9.9\n", "%TAG ! !\n"),
    *('"\\UFFFFFFFF"', '"\\ud800"', '"\\x"', "0x" + "f" * 5000, "9" * 5000, "1e999", "nan", "-0"),
    *("2030-01-01", "2030-13-01T25:00:00Z", "a." * 50, "[" * 50, "\ufeff", "\u2028", "\x85", "😀"),
)
ODD = (
    *(None, True, 0, -1, 1, 1001, 2**63, -(2**70), 0.5, "", " ", "Z", "a", "azure", "x/y", "{0}"),
    *("\ud800", "EX", "current", [], [[]], [None], ["azure"], {}, {"": {}}, {"type": "rest"}),
)


def mangled_text(pick, text):
    for _ in range(pick.randint(1, 3)):
        at = pick.randrange(len(text) + 1)
        end = at + pick.choice((0, 0, 1, 5, 50))
        text = text[:at] + pick.choice(("", pick.choice(SCRAPS), text[at:end] * 2)) + text[end:]
    return text


def mangled_data(pick, data):
    """With one value somewhere replaced, dropped or repeated."""
    parent = data = copy.deepcopy(data)
    while True:
        key = pick.choice(list(parent) if isinstance(parent, dict) else range(len(parent)))
        if not (isinstance(parent[key], dict | list) and parent[key] and pick.random() < 0.85):
            break
        parent = parent[key]
    if (chance := pick.random()) < 0.2:
        del parent[key]
    elif chance < 0.3 and isinstance(parent, list):
        parent.append(parent[key])
    else:
        parent[key] = pick.choice(ODD)
    return data


def chained(entries):
    """An archive in which every hash holds, whatever the entries say."""
    previous, lines = None, []
    for entry in entries:
        text = json.dumps(entry | {"previous_hash": previous})
        previous = sha256(text.encode()).hexdigest()
        lines.append(f'{{"hash":"{previous}","entry":{text}}}')
    return "\n".join(lines).encode()
