"""Errors as RFC 9457 problem documents."""

import logging
from http import HTTPStatus
from typing import Any

from litestar import Request, Response
from litestar.exceptions import HTTPException

from api.http.language import words_for
from api.service.errors import (
    BusyError,
    ForbiddenError,
    StaleError,
    TooLargeError,
    UnauthorizedError,
)
from domain.refusals import (
    ConflictError,
    LedgerError,
    MalformedError,
    NotFoundError,
    RefusedError,
)
from domain.values import Json
from domain.wording import Words
from projections import documents
from replays.correcting import UnresolvedError
from replays.entries import DamagedError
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
}
_HEADERS = {401: {"WWW-Authenticate": "Bearer"}, 503: {"Retry-After": "1"}}

log = logging.getLogger("grail")


def document(error: LedgerError, status: int, words: Words) -> Json:
    """The first refusal stands at the top, and all of them under `errors`."""
    errors = [documents.refusal(refusal, words) for refusal in error.refusals]
    problem = {"type": "about:blank", "title": HTTPStatus(status).phrase, "status": status}
    problem |= {"detail": " ".join(dict.fromkeys(each["message"] for each in errors))}
    problem |= {key: value for key, value in errors[0].items() if key != "message"}
    if error.index is not None:
        problem["index"] = error.index
    if error.places:
        problem["place"] = error.places[0]
    if isinstance(error, UnresolvedError):
        problem["conflicts"] = documents.conflicts(error.conflicts, words)
    return problem | {"errors": errors}


def diagnose(failure: Exception) -> tuple[LedgerError, int, dict[str, str]]:
    """What to tell the client of any exception: the error, its status and its headers."""
    if isinstance(failure, LedgerError):
        status = next(STATUSES[kind] for kind in type(failure).__mro__ if kind in STATUSES)
        if status == 503:
            log.error(Words().refusal(failure.refusals[0]))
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


def respond(request: Request[Any, Any, Any], failure: Exception) -> Response[Json]:
    error, status, headers = diagnose(failure)
    problem = document(error, status, words_for(request))
    return Response(problem, status_code=status, media_type=MEDIA_TYPE, headers=headers)
