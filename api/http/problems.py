"""Errors as RFC 9457 problem documents."""

import logging
from http import HTTPStatus
from typing import Any

from litestar import Request, Response
from litestar.exceptions import HTTPException

from api.http.language import words_for
from api.service.callers import Caller
from api.service.errors import (
    BusyError,
    ForbiddenError,
    StaleError,
    TooLargeError,
    UnauthorizedError,
)
from domain.answers import Answer
from domain.refusals import (
    ConflictError,
    LedgerError,
    MalformedError,
    NotFoundError,
    RefusedError,
)
from domain.values import Json
from domain.wording import Words
from projections.engine.fold import FoldError
from projections.views import documents
from projections.views.answers import Conflict, Fault
from replays.corrections.accepting import UnresolvedError
from replays.journal.entries import DamagedError
from replays.store import UnavailableError

MEDIA_TYPE = "application/problem+json"
STATUSES: dict[type[LedgerError], int] = {
    MalformedError: 400,
    UnauthorizedError: 401,
    ForbiddenError: 403,
    NotFoundError: 404,
    ConflictError: 409,
    StaleError: 412,
    TooLargeError: 413,
    RefusedError: 422,
    BusyError: 429,
    UnavailableError: 503,
    DamagedError: 503,
    FoldError: 500,
}
_HEADERS = {401: {"WWW-Authenticate": "Bearer"}, 503: {"Retry-After": "1"}}

log = logging.getLogger("grail")


class Problem(Answer, kw_only=True):
    """An RFC 9457 problem. The first fault stands at the top, and all of them under `errors`."""

    type: str
    title: str
    status: int
    detail: str
    code: str
    params: Json
    pointer: str | None = None
    rule: str | None = None
    waivable: bool | None = None
    index: int | None = None
    place: str | None = None
    conflicts: list[Conflict] | None = None
    errors: list[Fault]


def document(error: LedgerError, status: int, words: Words) -> Problem:
    first, *_ = errors = [documents.refusal(refusal, words) for refusal in error.refusals]
    unresolved = error.conflicts if isinstance(error, UnresolvedError) else ()
    return Problem(
        type="about:blank",
        title=HTTPStatus(status).phrase,
        status=status,
        detail=" ".join(dict.fromkeys(each.message for each in errors)),
        code=first.code,
        params=first.params,
        pointer=first.pointer,
        rule=first.rule,
        waivable=first.waivable,
        index=error.index,
        place=error.places[0] if error.places else None,
        conflicts=documents.conflicts(unresolved, words) or None,
        errors=errors,
    )


def _discreet(error: LedgerError, caller: Caller | None, words: Words) -> LedgerError:
    """What went wrong inside may name a hidden entry or the database's host. The log has it all."""
    if isinstance(error, DamagedError | FoldError) and not (caller and caller.is_gm):
        return LedgerError.of("campaign_closed")
    if error.refusals[0].code == "database_failed" and not (caller and caller.role == "operator"):
        return LedgerError.of("database_failed", cause=words.say("phrase.see_the_log"))
    return error


def diagnose(
    failure: Exception, caller: Caller | None, words: Words
) -> tuple[LedgerError, int, dict[str, str]]:
    """What to tell the client of any exception: the error, its status and its headers."""
    if isinstance(failure, LedgerError):
        status = next(STATUSES[kind] for kind in type(failure).__mro__ if kind in STATUSES)
        if status >= 500:
            trace = failure if isinstance(failure, FoldError) else None
            log.error("%s", Words().refusal(failure.refusals[0]), exc_info=trace)
            failure = _discreet(failure, caller, words)
        if status == 429:
            return failure, status, {"Retry-After": str(failure.refusals[0].params["retry_after"])}
        return failure, status, _HEADERS.get(status, {})
    if isinstance(failure, HTTPException) and failure.status_code < 500:
        code = {404: "no_route", 405: "wrong_method"}.get(failure.status_code, "bad_request")
        return (
            LedgerError.of(code, cause=failure.detail),
            failure.status_code,
            failure.headers or {},
        )
    log.error("A request failed", exc_info=failure)
    return LedgerError.of("internal"), 500, {}


def respond(
    request: Request[Any, Any, Any],
    failure: Exception,
    caller: Caller | None = None,
    words: Words | None = None,
) -> Response[Problem]:
    error, status, headers = diagnose(failure, caller, words := words or words_for(request))
    problem = document(error, status, words)
    return Response(problem, status_code=status, media_type=MEDIA_TYPE, headers=headers)
