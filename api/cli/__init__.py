"""The `grail` command."""

import click

from api.cli import combat, database, discord, files, report, serve, sheets


@click.group()
@click.version_option(package_name="grail-ledger")
def main() -> None:
    """A campaign ledger for play-by-post games."""


for command in (
    serve.serve,
    discord.discord,
    files.replay,
    files.explain,
    files.diff,
    files.verify,
    files.csv,
    database.export,
    database.import_,
    database.rebuild,
    database.backup,
    database.restore,
    database.token,
    report.report,
    sheets.check,
    combat.fight,
):
    main.add_command(command)
