"""The commands that work on a file, with no server or database."""

from functools import partial
from pathlib import Path

import click

from api.cli import tables
from api.cli.terminal import Terminal, command
from replays import explanations
from replays.files.journals import open_journal

file_argument = click.argument("file", type=click.Path(path_type=Path))


@command()
@file_argument
@click.option("--at", type=click.IntRange(0), metavar="SEQ", help="The state after that action.")
def replay(terminal: Terminal, file: Path, at: int | None) -> None:
    """Show the state that a campaign file leads to."""
    journal = open_journal(file, terminal.progress)
    result = journal.present if at is None else journal.at(at)
    terminal.words = result.speaking(terminal.words)
    render = partial(tables.state, name=journal.created.name, groups=result.game.columns)
    terminal.show(result.document(terminal.words), render)


@command()
@file_argument
@click.argument("character")
@click.argument("account")
@click.option("--subject", help="For intel, trust and items: on whom, or which.")
@click.option("--track", help="For intel: which track.")
def explain(
    terminal: Terminal,
    file: Path,
    character: str,
    account: str,
    subject: str | None,
    track: str | None,
) -> None:
    """Show every posting of an account, with its arithmetic."""
    present = open_journal(file, terminal.progress).present
    question = explanations.ask(present, character, account, subject, track)
    terminal.words = present.speaking(terminal.words)
    terminal.show(explanations.explain(present, question, terminal.words), tables.explanation)
