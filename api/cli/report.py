"""`grail report`, for tables that play on a forum and host nothing."""

from pathlib import Path
from typing import get_args

import click
from msgspec.structs import replace

from api.cli.files import file_argument, opened
from api.cli.terminal import Terminal, command, safe
from api.texts import reports
from api.texts.markup import Format
from api.texts.narration import Narrator
from api.texts.reports import Chronicle, Layout, Report, Reporter
from domain.input.times import zone_of
from domain.refusals import NotFoundError
from domain.values import as_id
from projections.engine.ids import unknown_id
from projections.views.viewers import Viewer


@command()
@file_argument
@click.option("--scene", type=click.IntRange(0), metavar="N", help="By default, the last.")
@click.option("--chronicle", is_flag=True, help="The whole story, instead of one scene.")
@click.option("--ending", is_flag=True, help="The ending, which holds every secret.")
@click.option(
    "--for",
    "characters",
    multiple=True,
    metavar="CHARACTER",
    help="Only this reader's text; repeat it for a player with several.",
)
@click.option("--public", is_flag=True, help="Only the public post.")
@click.option("--format", "style", type=click.Choice(get_args(Format)), default="text")
@click.option("--max-length", type=click.IntRange(reports.MIN_LENGTH), help="Split at this length.")
def report(
    terminal: Terminal,
    file: Path,
    scene: int | None,
    chronicle: bool,
    ending: bool,
    characters: tuple[str, ...],
    public: bool,
    style: Format,
    max_length: int | None,
) -> None:
    """Print a scene's public post and private messages. The whole file counts as published."""
    if public and characters:
        raise click.UsageError("--public does not go with --for.")
    if ending and (public or characters or chronicle or scene is not None):
        raise click.UsageError("--ending holds every secret, and goes with no choice of text.")
    journal = opened(terminal, file)
    present, layout, words = journal.present, Layout(style, max_length), terminal.words
    characters = tuple(map(as_id, characters))
    if stranger := next((key for key in characters if key not in present.state.characters), None):
        raise NotFoundError(unknown_id(present.state, stranger, "character"))
    narrator = Narrator(present, words, zone_of(journal.created.time_zone))
    reporter = Reporter(journal, narrator, layout)
    if chronicle or ending:
        viewer = Viewer(frozenset(characters), present.state.revealed)
        terminal.show(reporter.ending() if ending else reporter.chronicle(viewer), _print_chronicle)
        return
    readers = [] if public else reports.unplayed(present, [])
    if characters:
        readers = [(", ".join(present.state.names()[key] for key in characters), characters)]
    document = reporter.scene(present.state.scene if scene is None else scene, readers)
    terminal.show(replace(document, public=[]) if characters else document, _print_report)


def _print_chronicle(terminal: Terminal, chronicle: Chronicle) -> None:
    _print([("", chronicle.parts)])


def _print_report(terminal: Terminal, report: Report) -> None:
    say = terminal.words.say
    private = [
        (say("report.only_for", name=message.name), message.parts) for message in report.private
    ]
    _print([(say("report.public"), report.public), *private])


def _print(texts: list[tuple[str, list[str]]]) -> None:
    """Each part under a line that says whom it is for, so that none is pasted wrongly."""
    alone = sum(len(parts) for _, parts in texts) == 1
    for label, parts in texts:
        for number, part in enumerate(parts, 1):
            if not alone:
                click.echo(safe(f"\n======== {label} {number}/{len(parts)} ========").plain)
            click.echo(part)
