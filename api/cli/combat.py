"""`grail fight`."""

from functools import partial
from pathlib import Path

import click
from msgspec import to_builtins
from msgspec.structs import asdict

from api.cli import tables
from api.cli.files import SEQ, file_argument, opened
from api.cli.terminal import Terminal, command, safe
from api.texts import labels
from api.texts.narration import Narrator
from domain.values import Json
from projections.engine.battle_log import BattleLog
from projections.views import documents
from projections.views.answers import EventView, NoticeView, PostingView
from replays.files.journals import play_script
from replays.files.source import open_source
from replays.scenes import battles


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
    terminal.show(document, partial(_log, steps=steps, narrator=Narrator(journal.present, words)))


def _log(terminal: Terminal, document: _Fought, *, steps: bool, narrator: Narrator) -> None:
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
    console.print(safe("\n" + narrator.text(event)))
