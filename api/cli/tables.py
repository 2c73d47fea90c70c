"""Documents laid out for a terminal. Rich counts a Korean letter as two cells, so they align."""

from collections.abc import Iterable, Sequence

from rich import box
from rich.table import Table

from api.cli.terminal import Terminal, safe
from api.texts import arithmetic, differences, labels
from api.texts.labels import headings
from projections.views.answers import Conflict, StateView
from replays.corrections.answers import DifferenceView
from replays.queries.answers import Explanation


def table(
    terminal: Terminal, columns: Sequence[str], rows: Iterable[Sequence[object]], title: str = ""
) -> None:
    """Prints a table, unless it has no rows. Columns of numbers are set to the right."""
    if not (cells := list(rows)):
        return
    grid = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False, collapse_padding=True)
    for column, heading in enumerate(columns):
        numbers = all(str(row[column]).strip("+-/0123456789") == "" for row in cells)
        grid.add_column(safe(heading), justify="right" if numbers else "left", overflow="fold")
    for row in cells:
        grid.add_row(*map(safe, row))
    terminal.console.print()
    if title:
        terminal.console.print(safe(title), style="bold")
    terminal.console.print(grid)


def state(
    terminal: Terminal, document: StateView, name: str, groups: Sequence[Sequence[str]]
) -> None:
    words, characters = terminal.words, document.characters
    status = words.term("status", document.status)
    scene = labels.scene_title(document.scene, words)
    title = f"{name} · {scene} · {status} · seq {document.seq}"
    terminal.console.print(safe(title), style="bold")
    for fields in groups:
        rows = [
            [f"{entry.name} ({key})" if entry.name != key else key, *values]
            for key, entry in characters.items()
            if any(values := [labels.cell(entry, field, words) for field in fields])
        ]
        titles = [words.term("account", field) for field in fields]
        table(terminal, [words.say("heading.character"), *titles], rows)
    conflicts(terminal, document.conflicts or [])


def conflicts(terminal: Terminal, found: list[Conflict]) -> None:
    words = terminal.words
    rows = (
        [
            c.seq,
            words.term("action", c.type),
            words.term("resolution", c.resolution),
            c.message,
        ]
        for c in found
    )
    table(
        terminal, [*headings(words, "seq", "action"), "", ""], rows, words.say("heading.conflicts")
    )


def explanation(terminal: Terminal, document: Explanation) -> None:
    words = terminal.words
    terminal.console.print(safe(arithmetic.title(document, words)), style="bold")
    columns = headings(words, "arithmetic", "basis", "rule")
    for posting in document.postings:
        table(
            terminal,
            columns,
            labels.step_rows(posting, words),
            labels.posting_title(posting, words),
        )
        warnings(terminal, (correction.message for correction in posting.corrections or ()))
    rows = ([labels.cause(notice, words), notice.message] for notice in document.why_not)
    table(terminal, headings(words, "action", "why_not"), rows)
    rows = ([f"#{gone.seq}", gone.corrections[-1].message] for gone in document.removed or ())
    table(terminal, headings(words, "action", "removed"), rows)


def difference(terminal: Terminal, document: DifferenceView) -> None:
    words = terminal.words
    terminal.console.print(safe(document.summary), style="bold")
    columns = headings(words, "character", "account", "before", "after", "first_seq")
    table(terminal, columns, labels.change_rows(document.changes, words))
    columns = ["", "", *headings(words, "before", "after")]
    table(terminal, columns, differences.other_rows(document, words))
    columns = headings(words, "rule", "seq", "scene", "action", "character")
    firings = labels.firing_rows(document.firings or (), words)
    table(terminal, columns, firings, words.say("heading.firings"))
    conflicts(terminal, document.conflicts)
    rows = ([labels.disclosure(entry, words)] for entry in document.disclosures)
    table(terminal, headings(words, "disclosures"), rows)
    warnings(terminal, document.warnings)


def warnings(terminal: Terminal, lines: Iterable[str]) -> None:
    for line in lines:
        terminal.console.print(safe(f"! {line}"), style="yellow")
