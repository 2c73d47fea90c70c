"""`python -m api` is the `grail` command."""

from api.cli import main

main(prog_name="grail")
