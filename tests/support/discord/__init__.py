"""A stand-in for Discord on this machine, which a bot on real discord.py can be run against."""

from tests.support.discord.stand_in import Discord

__all__ = ["Discord"]
