"""Why a request is turned away before the rules are asked."""

from domain.refusals import LedgerError


class UnauthorizedError(LedgerError):
    """Nobody knows who is asking."""


class ForbiddenError(LedgerError):
    """The caller may not do this."""


class StaleError(LedgerError):
    """The caller acted on a state that has moved on."""


class TooLargeError(LedgerError):
    """The request is over a size limit."""


class BusyError(LedgerError):
    """Too much at once. The refusal's `retry_after` says how many seconds to wait."""
