"""`grail check`."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import click

from api.cli import tables
from api.cli.files import FILE, rules_option, rules_source
from api.cli.terminal import Terminal, command, safe
from api.texts import labels
from api.texts import sheets as texts
from projections.engine.game import AnyGame
from projections.games import game_of, resolve_rules
from replays.files import sheets
from replays.files.source import read_bytes
from replays.queries.sheets import BillView


@command()
@click.argument("sheet_file", type=FILE)
@rules_option
def check(terminal: Terminal, sheet_file: Path, rules: str | None) -> None:
    """Price and check one sheet, and name every fault.

    The file has an `add_…` action in YAML, JSON or TOML, or is a .txt as a player posted it.
    """
    name, data = str(sheet_file), read_bytes(sheet_file)
    rule_set = sheets.usual_rules(name, data)
    if rules is not None:
        with (overlay := rules_source(rules)).blamed():
            rule_set = resolve_rules(overlay.data, rule_set)
        terminal.warn(rule_set.faults_beyond())
    written = sheets.parse(name, data, rule_set)
    result = sheets.check(written, rule_set, terminal.words)
    terminal.show(result, partial(_show, game=game_of(rule_set), is_post=bool(written.transcript)))
    if not result.ok:
        raise SystemExit(1)


def _show(terminal: Terminal, result: BillView, *, game: AnyGame, is_post: bool) -> None:
    words = terminal.words
    _section(terminal, "sheet.as_read", texts.as_read(result, game, words) if is_post else ())
    for budget, total in result.budgets.items():
        rows = ([c.part_of or "", c.text, c.points] for c in result.bill if c.budget == budget)
        title = f"{words.term('field', budget)} {total.spent}/{total.limit}"
        tables.table(terminal, ["", *labels.headings(words, "bought", "points")], rows, title)
    _section(terminal, "sheet.inferred", texts.inferred(result, words))
    _section(terminal, "sheet.unread", texts.unread(result, words))
    terminal.console.print()
    tables.warnings(terminal, result.warnings)
    for fault in result.faults:
        terminal.console.print(safe(terminal.fault_line(fault)), soft_wrap=True)
    terminal.say("sheet.ok" if result.ok else "sheet.faults", count=len(result.faults))
    if result.unread:
        terminal.say("sheet.unread_count", count=len(result.unread))


def _section(terminal: Terminal, heading: str, lines: Sequence[str]) -> None:
    if lines:
        terminal.console.print(safe("\n" + terminal.words.say(heading)), style="bold")
    for line in lines:
        terminal.console.print(safe("  " + line.replace("\n", "\n    ")), soft_wrap=True)
