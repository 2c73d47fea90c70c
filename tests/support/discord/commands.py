"""Slash commands: which Discord lets a bot register, and what it lets a member type."""

import re

from tests.support.discord import limits
from tests.support.discord.limits import BOOLEAN, INTEGER, STRING, USER, translations, wordings
from tests.support.discord.refusals import require

BRANCHES = (1, 2)  # a subcommand, a group of them
BOT_DM = 1


def check(commands):
    limits.within("commands", len(commands), 0, 100)
    _check_siblings(commands)
    for command in commands:
        limits.within(f"characters in /{command['name']}", _size(command), 0, 8000)


def _check_siblings(parts):
    for locale in {None}.union(*(translations(part, "name") for part in parts)):
        # A translation may not take a sibling's base name either.
        names = [{p["name"], translations(p, "name").get(locale, p["name"])} for p in parts]
        limits.unique("a name", [name for both in names for name in both])
    for part in parts:
        for name in wordings(part, "name"):
            require(re.fullmatch(r"[-\w]{1,32}", name) and name == name.lower(), f"name {name!r}")
        for description in wordings(part, "description"):
            limits.sized(f"{part['name']}'s description", description, 1, 100)
        limits.check_choices(part.get("choices", []), part.get("type"))
        require(not (part.get("choices") and part.get("autocomplete")), "choices and autocomplete")
        options = part.get("options", [])
        limits.within(f"options of {part['name']}", len(options), 0, 25)
        optional = [not option.get("required") for option in options]
        require(optional == sorted(optional), f"required options come first in {part['name']}")
        _check_siblings(options)


def _size(part):
    """Of each text, the longest translation counts."""
    own = sum(max(map(limits.length, wordings(part, f))) for f in ("name", "description"))
    inner = part.get("options", []) + part.get("choices", [])
    return own + len(str(part.get("value", ""))) + sum(map(_size, inner))


def invocation(channel, name, values, focused=None):
    """The data of the interaction. It fails where Discord's client would not send it."""
    path, known = [], channel.discord.commands
    for word in name.split():
        path.append(_named(word, known))
        known = path[-1].get("options", [])
    assert all(option["type"] not in BRANCHES for option in known), f"/{name} is a group."
    contexts = path[0].get("contexts") or [BOT_DM]
    assert channel.guild or BOT_DM in contexts, f"/{name} is not offered in direct messages."
    missing = [o["name"] for o in known if o.get("required") and o["name"] not in values]
    assert focused or not missing, f"/{name} needs {missing}."

    options = [_option(_named(key, known), value, key == focused) for key, value in values.items()]
    for part in reversed(path):
        options = [{"name": part["name"], "type": part.get("type", 1), "options": options}]
    people = [value for key, value in values.items() if _named(key, known)["type"] == USER]
    resolved = {"users": {str(person.id): person.payload() for person in people}}
    if channel.guild:
        resolved["members"] = {str(person.id): person.membership() for person in people}
    return options[0] | {"id": path[0]["id"], "resolved": resolved}


def focus(data):
    """The option that is being typed."""
    inner = [option for option in data["options"] if "options" in option or "focused" in option]
    return inner[0] if "focused" in inner[0] else focus(inner[0])


def _named(name, parts):
    by_name = {part["name"]: part for part in parts}
    assert name in by_name, f"There is no {name!r} among {list(by_name)}."
    return by_name[name]


def _option(option, value, focused):
    name, kind = option["name"], option["type"]
    given = {"name": name, "type": kind}
    if focused:
        assert option.get("autocomplete"), f"{name} has no autocomplete."
        return given | {"value": str(value), "focused": True}  # text, even for an integer
    if kind == USER:
        return given | {"value": str(value.id)}
    expected = {STRING: str, INTEGER: int, BOOLEAN: bool}[kind]
    assert type(value) is expected, f"{name} takes {expected.__name__}, not {value!r}."
    choices = [choice["value"] for choice in option.get("choices", [])]
    assert not choices or value in choices, f"{name} takes one of {choices}, not {value!r}."
    if kind == STRING:
        assert option.get("min_length", 0) <= len(value) <= option.get("max_length", 6000), name
    if kind == INTEGER:
        assert option.get("min_value", -(2**53)) <= value <= option.get("max_value", 2**53), name
    return given | {"value": value}
