"""Documents laid out for a terminal. Rich counts a Korean letter as two cells, so they align."""

from collections.abc import Iterable, Sequence

from rich import box
from rich.table import Table

from api.cli.terminal import Terminal, safe
from domain.values import Json
from domain.wording import Words


def table(
    terminal: Terminal, headings: Sequence[str], rows: Iterable[Sequence[object]], title: str = ""
) -> None:
    """Prints a table, unless it has no rows. Columns of numbers are set to the right."""
    if not (cells := list(rows)):
        return
    grid = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False, collapse_padding=True)
    for column, heading in enumerate(headings):
        numbers = all(str(row[column]).strip("+-/0123456789") == "" for row in cells)
        grid.add_column(safe(heading), justify="right" if numbers else "left", overflow="fold")
    for row in cells:
        grid.add_row(*map(safe, row))
    terminal.console.print()
    if title:
        terminal.console.print(safe(title), style="bold")
    terminal.console.print(grid)


def headings(words: Words, *keys: str) -> list[str]:
    return [words.say(f"heading.{key}") for key in keys]


def scene_title(scene: Json | None, words: Words) -> str:
    if scene is None:
        return words.say("phrase.before_first_scene")
    title = words.say("phrase.scene", **scene)
    return f"{title} · {words.say('phrase.day', **scene)}" if "day" in scene else title


def state(terminal: Terminal, document: Json, name: str, groups: Sequence[Sequence[str]]) -> None:
    words, characters = terminal.words, document["characters"]
    status = words.term("status", document["status"])
    title = f"{name} · {scene_title(document['scene'], words)} · {status} · seq {document['seq']}"
    terminal.console.print(safe(title), style="bold")
    for fields in groups:
        rows = [
            [f"{entry['name']} ({key})" if entry["name"] != key else key, *values]
            for key, entry in characters.items()
            if any(values := [cell(entry, field, words) for field in fields])
        ]
        titles = [words.term("account", field) for field in fields]
        table(terminal, [words.say("heading.character"), *titles], rows)
    conflicts(terminal, document["conflicts"])


def conflicts(terminal: Terminal, found: list[Json]) -> None:
    words = terminal.words
    rows = (
        [
            c["seq"],
            words.term("action", c["type"]),
            words.term("resolution", c["resolution"]),
            c["message"],
        ]
        for c in found
    )
    table(
        terminal, [*headings(words, "seq", "action"), "", ""], rows, words.say("heading.conflicts")
    )


def cell(entry: Json, field: str, words: Words) -> str:
    """One field of a character's standing, in a few words."""
    value = entry.get(field)
    if f"max_{field}" in entry:
        return f"{value}/{entry[f'max_{field}']}"
    if isinstance(value, dict):
        return "\n".join(_held(field, subject, held, words) for subject, held in value.items())
    if isinstance(value, list):
        return "\n".join(map(words.who, value))
    if isinstance(value, str):
        return words.term("status", value) if field == "status" else words.who(value)
    return "" if value is None else str(value)


def _held(account: str, subject: str, held: int | Json, words: Words) -> str:
    name = words.term("item", subject) if account == "items" else words.who(subject)
    if isinstance(held, int):
        return f"{name} {held}"
    return f"{name}: " + ", ".join(f"{words.term('track', t)} {n}" for t, n in held.items())


def account_title(fields: Json, words: Words) -> str:
    subject, account = fields.get("subject"), fields["account"]
    named = [words.term("account", account)]
    if subject:
        named.append(words.term("item", subject) if account == "items" else words.who(subject))
    if "track" in fields:
        named.append(words.term("track", fields["track"]))
    return " · ".join(named)


def explanation(terminal: Terminal, document: Json) -> None:
    words, console = terminal.words, terminal.console
    title = f"{words.who(document['character'])} · {account_title(document, words)}"
    console.print(safe(f"{title}: {document['balance']}"), style="bold")
    for posting in document["postings"]:
        change = f"{account_title(posting, words)} {posting['amount']:+} → {posting['balance']}"
        steps = (
            [
                step["text"],
                words.term("basis", step["basis"]),
                f"{step['sentence']} [{step['rule']}]",
            ]
            for step in posting["steps"]
        )
        table(
            terminal,
            headings(words, "arithmetic", "basis", "rule"),
            steps,
            f"{_cause(posting, words)}: {change}",
        )
    rows = ([_cause(notice, words), notice["message"]] for notice in document["why_not"])
    table(terminal, headings(words, "action", "why_not"), rows)


def _cause(entry: Json, words: Words) -> str:
    if "action" not in entry:
        return words.say("phrase.before_first_scene")
    action = entry["action"]
    label = f" ({action['ref']})" if "ref" in action else ""
    return f"#{entry['seq']} {words.term('action', action['type'])}{label}"
