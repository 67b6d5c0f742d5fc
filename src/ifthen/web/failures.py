"""The one shape of every error: `{"error": {"code", "message"}}`."""

import json
import logging
import re
from collections.abc import Mapping
from http import HTTPStatus
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from ifthen.errors import IfThenError, InputError, StorageError

logger = logging.getLogger(__name__)

_UNION_MEMBER = re.compile(r"constrained-|(?:list|dict)?\[")
_NAME_CHARACTERS = 60
_CALLED = {"about": "The name", "people": "A name", "context": "The context", "to": "The goal"}


class RefusedError(IfThenError):
    """A request that is turned away with a status of its own."""

    def __init__(
        self, status: int, code: str, message: str, headers: Mapping[str, str] | None = None
    ) -> None:
        super().__init__(message)
        self.status, self.code, self.headers = status, code, headers

    def response(self) -> Response:
        # ASCII, because a message may quote a lone surrogate, which UTF-8 cannot hold.
        body = json.dumps({"error": {"code": self.code, "message": str(self)}})
        return Response(body, self.status, self.headers, media_type="application/json")


def explain_errors(app: FastAPI) -> None:
    """Make an app answer ifthen's errors and the framework's own in the one shape."""

    async def respond(_: Request, error: Exception) -> Response:
        return as_refusal(error).response()

    for kind in (IfThenError, RequestValidationError, HTTPException):
        app.add_exception_handler(kind, respond)


def as_refusal(error: Exception) -> RefusedError:
    """Give an error its status, and a message that is fit for a client."""
    match error:
        case RefusedError():
            return error
        case StorageError():
            logger.error("%s", error)  # It names a path, which is no business of the client's.
            return RefusedError(503, error.code, "The server cannot use its data. See its log.")
        case IfThenError():
            return RefusedError(422, error.code, str(error))
        case RequestValidationError():
            return _invalid_request(error)
        case HTTPException(__cause__=UnicodeDecodeError()):
            return _invalid_json("it is not UTF-8")
        case HTTPException(__cause__=RecursionError() | ValueError()):
            return _invalid_json("it is nested too deeply, or has too long a number")
        case HTTPException():
            code = HTTPStatus(error.status_code).name.lower()
            return RefusedError(error.status_code, code, f"{error.detail}.", error.headers)
    return RefusedError(500, "internal", "The server failed on this request. See its log.")


def _invalid_request(error: RequestValidationError) -> RefusedError:
    first, *others = error.errors()
    if first["type"] == "json_invalid":
        return _invalid_json(f"{first['ctx']['error'].removesuffix(' at')} at {first['loc'][1]}")
    if isinstance(first.get("input"), bytes):
        message = "Send the body as JSON, with the header Content-Type: application/json."
        return RefusedError(415, "not_json", message)
    # A field that takes several types fails once as each. Tell of the type that it came closest to.
    attempts = [first, *(other for other in others if other["loc"][:2] == first["loc"][:2])]
    closest = max(attempts, key=lambda one: (len(one["loc"]), not one["type"].endswith("_type")))
    return RefusedError(422, InputError.code, _describe(closest))


def _invalid_json(reason: str) -> RefusedError:
    return RefusedError(400, "invalid_json", f"The body is not valid JSON: {reason}.")


def _describe(problem: Mapping[str, Any]) -> str:
    place, *path = (str(part)[:_NAME_CHARACTERS] for part in problem["loc"])
    field = ".".join(part for part in path if not _UNION_MEMBER.match(part)) or f"The {place}"
    match problem["type"]:
        case "missing":
            return f"{field} is missing."
        case "extra_forbidden":
            return f"Unknown field {field!r}."
        case "string_unicode":
            return f"{field} is not valid Unicode: it has a lone surrogate."
        case "model_attributes_type" | "model_type":
            return f"{field} must be a JSON object."
        case "value_error":
            return str(problem["ctx"]["error"])
    return _past_limit(field, problem) or f"{field}: {problem['msg']}."


def _past_limit(field: str, problem: Mapping[str, Any]) -> str | None:
    """Word a limit for whoever typed into a page, as well as for a program's author."""
    name, _, item = field.partition(".")
    limits, given = problem.get("ctx", {}), problem.get("input", "")
    match problem["type"]:
        case "string_too_long":
            what = _CALLED.get(name, f"One of the {name}" if item else f"The {name}")
            most = f"at most {limits['max_length']:,} characters"
            return f"{what} is too long: it may have {most}, and has {len(given):,}."
        case "too_long":
            return f"{field} may have at most {limits['max_length']:,} items, not {len(given):,}."
        case "too_short":
            return f"{field} needs at least {limits['min_length']:,}, and has {len(given):,}."
        case "less_than_equal":
            return f"{field} may be at most {limits['le']:,}."
        case "greater_than_equal":
            return f"{field} must be at least {limits['ge']:,}."
    return None
