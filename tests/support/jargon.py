"""What a Korean or Japanese page shows that was written for programs."""

import re
from html.parser import HTMLParser
from zoneinfo import available_timezones

PROPER_NAMES = (
    "Grail Ledger",
    "English",
    "Discord",
    "AutoMod",
    "Markdown",
    "BBCode",
    "Webhook",
    "Cloudflare Tunnel",
    "ngrok",
)
# For an operator who is locked out.
_COMMANDS = ("grail serve --open", "Start.cmd (Windows)", "grail token reset")
_SAID_BY = ("title", "alt", "placeholder", "aria-label", "aria-description", "label", "data-sure")
_NOT_TEXT = ("hidden", "checkbox", "radio", "range", "datetime-local")
_TO_COPY = re.compile(r"https?://\S*|[0-9a-f]{64}|\bgrail_\S+")  # addresses, hashes and tokens
_ZONE = re.compile(r"[A-Z]\w+(/[A-Z][\w+-]+)+")
_ZONES = available_timezones()
_JARGON = re.compile(r"`[^`]*`|\d{4}-\d\d-\d\d[T ]\d\d|[\w.-]*[a-z]{2}[\w.-]*|\bID\b", re.ASCII)


class _Shown(HTMLParser):
    def __init__(self):
        super().__init__()
        self.texts, self._in_datalist = [], False

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        self.texts += [given[name] for name in _SAID_BY if given.get(name)]
        self._in_datalist |= tag == "datalist"
        is_typed = tag == "input" and given.get("type") not in _NOT_TEXT
        # An expression is a program, which its author chose to write.
        if (is_typed and not given.get("name", "").endswith("/expression")) or self._in_datalist:
            self.texts.append(given.get("value") or "")

    def handle_endtag(self, tag):
        self._in_datalist &= tag != "datalist"

    def handle_data(self, data):
        self.texts.append(data)


def jargon(html, written=()):
    """Each key, keyword, id or ISO time, with the text around it. `written` is users' own text."""
    (parser := _Shown()).feed(html)
    found = {}
    for text in filter(_JARGON.search, parser.texts):
        rest = _ZONE.sub(lambda zone: "" if zone[0] in _ZONES else zone[0], _TO_COPY.sub("", text))
        for allowed in sorted((*PROPER_NAMES, *_COMMANDS, *written), key=len, reverse=True):
            rest = rest.replace(allowed, " ")
        found |= dict.fromkeys(_JARGON.findall(rest), text.strip()[:120])
    return found
