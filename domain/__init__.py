"""The vocabulary of the games: actions, sheets, rule sets and the rules' arithmetic."""

from domain.actions import Action
from domain.refusals import LedgerError, MalformedError, Refusal, RefusedError

__all__ = ["Action", "LedgerError", "MalformedError", "Refusal", "RefusedError"]
