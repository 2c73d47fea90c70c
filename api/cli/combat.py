"""`grail check` and `grail fight`."""

from functools import partial
from pathlib import Path

import click
from msgspec import to_builtins
from msgspec.structs import asdict, replace

from api.cli import tables
from api.cli.files import FILE, SEQ, file_argument, opened, rules_option, rules_source
from api.cli.terminal import Terminal, command, safe
from api.texts import labels, markup, narration
from domain.refusals import MalformedError
from domain.values import Json
from projections.engine.battle_log import BattleLog
from projections.engine.game import AnyGame
from projections.games import resolve_rules
from projections.views import documents
from projections.views.answers import EventView, NoticeView, PostingView
from replays.files.journals import play_script
from replays.files.source import open_source
from replays.queries import sheets
from replays.queries.sheets import BillView
from replays.scenes import battles


@command()
@click.argument("sheet_file", type=FILE)
@rules_option
def check(terminal: Terminal, sheet_file: Path, rules: str | None) -> None:
    """Price and check one sheet, and name every fault."""
    source = open_source(sheet_file)
    rule_set = sheets.usual_rules(source.data)
    if rules is not None:
        with (overlay := rules_source(rules)).blamed():
            rule_set = resolve_rules(overlay.data, rule_set)
        terminal.warn(rule_set.faults_beyond())
    try:
        result = sheets.check(source.data, rule_set, terminal.words)
    except MalformedError as error:
        faults = [documents.refusal(refusal, terminal.words) for refusal in error.refusals]
        result = BillView(False, faults, {}, [], {})
    placed = [replace(fault, place=source.place(fault.pointer or "")) for fault in result.faults]
    terminal.show(replace(result, faults=placed), _bill)
    if not result.ok:
        raise SystemExit(1)


def _bill(terminal: Terminal, result: BillView) -> None:
    words = terminal.words
    for budget, total in result.budgets.items():
        rows = ([c.part_of or "", c.text, c.points] for c in result.bill if c.budget == budget)
        title = f"{words.term('field', budget)} {total.spent}/{total.limit}"
        tables.table(terminal, ["", *labels.headings(words, "bought", "points")], rows, title)
    terminal.console.print()
    for fault in result.faults:
        terminal.console.print(safe(terminal.fault_line(fault)), soft_wrap=True)
    terminal.say("sheet.ok" if result.ok else "sheet.faults", count=len(result.faults))


class _Fought(BattleLog, kw_only=True):
    action: Json
    postings: list[PostingView]
    notices: list[NoticeView]
    warnings: list[str]


@command()
@file_argument
@click.option("--seq", type=SEQ, help="Show the battle that this entry of a campaign carries.")
@click.option("--steps", is_flag=True, help="Show each hit's arithmetic.")
def fight(terminal: Terminal, file: Path, seq: int | None, steps: bool) -> None:
    """Play the battle in a file of sheets and cards."""
    if seq is None:
        journal, played = play_script(open_source(file))
        seq = journal.present.seq
    else:
        journal = opened(terminal, file)
        played = battles.from_evidence(journal, seq)
    words = terminal.words = journal.present.speaking(terminal.words)
    postings, notices, warnings = documents.effects(journal.present.outcome(seq), words)
    action = to_builtins(journal.records[seq].action)
    document = _Fought(
        **asdict(played.calculator.log(words)),
        action=action,
        postings=postings,
        notices=notices,
        warnings=warnings,
    )
    terminal.show(document, partial(_log, steps=steps, game=journal.game))


def _log(terminal: Terminal, document: _Fought, *, steps: bool, game: AnyGame) -> None:
    words, console = terminal.words, terminal.console
    for turn in document.log:
        console.print(safe("\n" + words.say("battle.turn", turn=turn.turn)), style="bold")
        for move in turn.moves:
            console.print(safe(f"  {move.text}"))
        for hit in turn.hits:
            console.print(safe(f"    {hit.text}"))
            for step in hit.steps if steps else ():
                console.print(safe(f"      {step.text}  [{step.rule}]"), style="dim")
    accounts = ("hp", "mana", "merit", "command_spells")
    rows = (
        [words.who(key), *(fighter.held(a) for a in accounts)]
        for key, fighter in document.fighters.items()
    )
    tables.table(
        terminal,
        [*labels.headings(words, "character"), *(words.term("account", a) for a in accounts)],
        rows,
    )
    event = EventView(action=document.action, postings=document.postings, notices=document.notices)
    console.print(safe("\n" + markup.split(list(narration.blocks(event, game, words)), "text")[0]))
