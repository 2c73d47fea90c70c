"""What scenes, accounts and values are called, for every door that shows them to people."""

from domain.values import Json
from domain.wording import Words


def headings(words: Words, *keys: str) -> list[str]:
    return [words.say(f"heading.{key}") for key in keys]


def scene_title(scene: Json | None, words: Words) -> str:
    if scene is None:
        return words.say("phrase.before_first_scene")
    title = words.say("phrase.scene", **scene)
    return f"{title} · {words.say('phrase.day', **scene)}" if "day" in scene else title


def subject_name(account: str, subject: str, words: Words) -> str:
    return words.term("item", subject) if account == "items" else words.who(subject)


def account_title(fields: Json, words: Words) -> str:
    named = [words.term("account", fields["account"])]
    if fields.get("subject"):
        named.append(subject_name(fields["account"], fields["subject"], words))
    if fields.get("track"):
        named.append(words.term("track", fields["track"]))
    return " · ".join(named)


def cause(entry: Json, words: Words) -> str:
    """The action behind a posting, as far as its reader may know it."""
    parts = [f"#{entry['seq']}"] if "seq" in entry else []
    parts.append(words.say("phrase.scene", number=entry["scene"]) if entry.get("scene") else "")
    if action := entry.get("action"):
        parts.append(words.term("action", action["type"]))
        parts.append(f"({action['ref']})" if "ref" in action else "")
    return " ".join(filter(None, parts)) or words.say("phrase.before_first_scene")


def posting_title(posting: Json, words: Words) -> str:
    change = f"{account_title(posting, words)} {posting['amount']:+} → {posting['balance']}"
    return f"{cause(posting, words)}: {change}"


def step_rows(posting: Json, words: Words) -> list[list[str]]:
    return [
        [step["text"], words.term("basis", step["basis"]), f"{step['sentence']} [{step['rule']}]"]
        for step in posting["steps"]
    ]


def change_rows(changes: list[Json], words: Words) -> list[list[str]]:
    return [
        [
            words.who(change["character"]),
            account_title(change, words),
            value(change["account"], change["before"], words) or "-",
            value(change["account"], change["after"], words) or "-",
            str(change.get("first_seq") or ""),
        ]
        for change in changes
    ]


def disclosure(entry: Json, words: Words) -> str:
    return words.say(f"difference.{entry['change']}", **entry)


def cell(entry: Json, field: str, words: Words) -> str:
    """One field of a character's standing, in a few words."""
    if f"max_{field}" in entry:
        return f"{entry[field]}/{entry[f'max_{field}']}"
    return value(field, entry.get(field), words)


def value(field: str, held: object, words: Words) -> str:
    if isinstance(held, dict):
        return "\n".join(
            _by_subject(field, subject, inner, words) for subject, inner in held.items()
        )
    if isinstance(held, list):
        return "\n".join(map(words.who, held))
    if isinstance(held, str):
        return words.term("status", held) if field == "status" else words.who(held)
    return "" if held is None else str(held)


def _by_subject(account: str, subject: str, held: int | Json, words: Words) -> str:
    name = subject_name(account, subject, words)
    if isinstance(held, int):
        return f"{name} {held}"
    return f"{name}: " + ", ".join(f"{words.term('track', t)} {n}" for t, n in held.items())
