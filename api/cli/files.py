"""The commands that work on a file, with no server or database."""

from functools import partial
from pathlib import Path

import click

from api.cli import tables
from api.cli.database import out_option
from api.cli.terminal import Terminal, command
from api.service.posting import Batch
from api.texts import spreadsheets
from domain.input.reading import read
from projections.games import house_faults
from replays.corrections.differences import Difference
from replays.corrections.what_if import under, what_if
from replays.files import archives
from replays.files.journals import Opened, open_file
from replays.files.source import Source, open_source, read_bytes
from replays.files.writing import write_file
from replays.journal.decoding import read_actions
from replays.journal.journal import Journal
from replays.journal.replay import Replay
from replays.queries import explanations

FILE = click.Path(path_type=Path)
SEQ = click.IntRange(0)

file_argument = click.argument("file", type=FILE)
rules_option = click.option(
    "--rules", metavar="RULES", help="A shipped rule set's name, or an overlay in TOML or YAML."
)


def rules_source(rules: str) -> Source:
    """What --rules names: a file if it looks like one, or else a shipped rule set."""
    path = Path(rules)
    return open_source(path) if path.suffix or path.is_file() else Source("", rules, dict)


def _opened_whole(terminal: Terminal, file: Path) -> Opened:
    whole = open_file(file, terminal.progress)
    rules = whole.journal.present.rules
    terminal.warn(rules.faults_beyond() + house_faults(rules))
    return whole


def opened(terminal: Terminal, file: Path) -> Journal:
    return _opened_whole(terminal, file).journal


def _under(terminal: Terminal, journal: Journal, rules: str | None, base: Replay) -> Replay:
    if rules is None:
        return base
    source = rules_source(rules)
    with source.blamed("/rules"):
        result = under(journal, source.data, base)
    terminal.warn(result.rules.faults_beyond(base.rules))
    return result


@command()
@file_argument
@rules_option
@click.option("--at", type=SEQ, metavar="SEQ", help="The state after that action.")
@click.option("--scene", type=SEQ, metavar="N", help="The state at the end of that scene.")
@click.option("--corrected", is_flag=True, help="As later corrections make it, not as it stood.")
def replay(
    terminal: Terminal,
    file: Path,
    rules: str | None,
    at: int | None,
    scene: int | None,
    corrected: bool,
) -> None:
    """Show the state that a campaign file or an archive leads to.

    If the file has `expect`, each balance that differs from it is reported, and the status is 1.
    """
    if (at is not None and scene is not None) or (corrected and rules):
        raise click.UsageError("--at does not go with --scene, nor --corrected with --rules.")
    journal = (whole := _opened_whole(terminal, file)).journal
    result = _under(terminal, journal, rules, journal.travel(at, scene, corrected=corrected))
    result = result.named_as(journal.present)
    terminal.words = result.speaking(terminal.words)
    met = whole.check(result) if at is None and scene is None else 0
    render = partial(
        tables.state, name=journal.created.name, groups=result.game.columns_under(result.rules)
    )
    terminal.show(result.view(terminal.words), render)
    if met and not terminal.as_json:
        terminal.say("replay.as_expected", count=met)


@command()
@file_argument
@click.argument("character")
@click.argument("account")
@click.option("--subject", help="For an account that is kept per subject: on whom, or which.")
@click.option("--track", help="For intel: which track.")
@rules_option
def explain(
    terminal: Terminal,
    file: Path,
    character: str,
    account: str,
    subject: str | None,
    track: str | None,
    rules: str | None,
) -> None:
    """Show every posting of an account, with its arithmetic."""
    journal = opened(terminal, file)
    result = _under(terminal, journal, rules, journal.present)
    question = explanations.ask(result, character, account, subject, track)
    terminal.words = result.speaking(terminal.words)
    explanation = explanations.of_account(
        result, question, terminal.words, None if rules else journal
    )
    terminal.show(explanation, tables.explanation)


@command()
@file_argument
@rules_option
@click.option("--corrections", type=FILE, help="A file whose `actions` are to be tried.")
@click.option("--from", "start", type=SEQ, metavar="SEQ", help="Compare two points, from this one.")
@click.option("--to", "end", type=SEQ, metavar="SEQ", help="With --from; by default the last.")
def diff(
    terminal: Terminal,
    file: Path,
    rules: str | None,
    corrections: Path | None,
    start: int | None,
    end: int | None,
) -> None:
    """Show what other rules or corrections would change, or what changed between two points."""
    if [rules, corrections, start].count(None) != 2 or (end is not None and start is None):
        raise click.UsageError("Give one of --rules, --corrections and --from.")
    journal = opened(terminal, file)
    if corrections:
        source = open_source(corrections)
        with source.blamed():
            listed = read(source.data, Batch).actions
            actions = read_actions(listed, journal.game)
            difference = what_if(journal, actions, "actions")
    elif start is not None:
        difference = Difference.between(journal.at(start), journal.travel(end))
    else:
        difference = Difference.between(
            journal.present, _under(terminal, journal, rules, journal.present)
        )
    terminal.words = difference.speaking(terminal.words)
    terminal.show(difference.view(terminal.words), tables.difference)


@command()
@click.argument("archive", type=FILE)
@click.option("--head", metavar="HASH", help="A hash that the chain must reach.")
def verify(terminal: Terminal, archive: Path, head: str | None) -> None:
    """Check that no entry of an archive was changed, dropped or moved."""
    report = archives.verify(str(archive), read_bytes(archive), head)
    ending = "" if head is None else "_to_end" if report.at_end else "_past_head"
    terminal.report(f"archive.verified{ending}", report.as_json())


@command(json=False)
@file_argument
@click.argument("sheet", type=click.Choice(list(spreadsheets.SHEETS)))
@out_option
@rules_option
def csv(terminal: Terminal, file: Path, sheet: str, out: Path, rules: str | None) -> None:
    """Write the standings or the postings as CSV for Excel."""
    journal = opened(terminal, file)
    write_file(
        out,
        spreadsheets.export(
            sheet, _under(terminal, journal, rules, journal.present), terminal.words
        ),
    )
