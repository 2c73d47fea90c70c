"""The `grail` command."""

import click

from api.cli import files, serve


@click.group()
@click.version_option(package_name="grail-ledger")
def main() -> None:
    """A campaign ledger for play-by-post games."""


for command in (serve.serve, files.replay, files.explain):
    main.add_command(command)
