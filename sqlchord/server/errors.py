"""Every refusal is `{"detail": "the cause, and the remedy"}`."""

import json
import logging

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from sqlchord.core.errors import (
    ConflictError,
    InputError,
    NotFoundError,
    SqlchordError,
    UnavailableError,
)
from sqlchord.core.submissions import explain

RETRY_AFTER = {"Retry-After": "5"}

logger = logging.getLogger("sqlchord")


def handle_errors(app: FastAPI) -> None:
    app.exception_handler(HTTPException)(_refused)
    app.exception_handler(RequestValidationError)(_invalid)
    app.exception_handler(SqlchordError)(_expected)
    app.exception_handler(Exception)(_unexpected)


def problem(status: int, detail: str, headers: dict[str, str] | None = None) -> Response:
    # In ASCII, since a detail may quote text that is not valid Unicode.
    return Response(json.dumps({"detail": detail}), status, headers, "application/json")


async def _refused(request: Request, error: HTTPException) -> Response:
    detail = error.detail
    if detail in ("Not Found", "Method Not Allowed"):
        detail = "There is no such path and method. They are listed at /docs."
    elif error.status_code == 400 and error.__cause__:
        return problem(422, "The body cannot be read. Send one JSON object, in UTF-8.")
    return problem(error.status_code, detail, dict(error.headers or {}))


async def _invalid(request: Request, error: RequestValidationError) -> Response:
    fault = error.errors()[0]
    if fault["type"] == "json_invalid":
        cause = f"{fault['ctx']['error']}, at character {fault['loc'][-1]}"
        return problem(422, f"The body is not JSON ({cause}). Send one JSON object.")
    if tuple(fault["loc"]) == ("body",):
        return problem(422, "Send one JSON object, with Content-Type: application/json")
    return problem(422, explain(fault | {"loc": fault["loc"][1:]}))


async def _expected(request: Request, error: SqlchordError) -> Response:
    if isinstance(error, ConflictError):
        return problem(409, "This Idempotency-Key was used for another request. Use a new one.")
    if isinstance(error, NotFoundError):
        return problem(404, "It has just been pruned from the audit store. Ask again.")
    if isinstance(error, InputError):
        return problem(422, str(error))
    logger.error("%s", error)
    # These name hosts, files, roles and datasets, which are not a key's to know.
    is_local = not request.app.state.service.settings.api_keys
    if isinstance(error, UnavailableError):
        detail = "Something that the server needs is away, and its log says what. Try again."
        return problem(503, str(error) if is_local else detail, RETRY_AFTER)
    detail = "The server's settings are at fault, and its log says how. Tell its operator."
    return problem(500, str(error) if is_local else detail)


async def _unexpected(request: Request, error: Exception) -> Response:
    return problem(500, "A fault in sqlchord stopped this request. The server's log has it.")
