"""Turns GitHub's error responses into the errors of `failures.py`."""

import time
from typing import Any
from urllib.parse import urlsplit

import httpx

from viber_gh.errors import NotAuthenticated, ViberError
from viber_gh.github.failures import NotFound, RateLimited, Refused, ServerFault
from viber_gh.github.host import Host, Token

_UNSTATED_WAIT = 60


def error_for(response: httpx.Response, host: Host, token: Token) -> ViberError:
    """Return the error that says why a request failed, and what to do about it."""
    status, headers, reason = response.status_code, response.headers, _reason(response)
    if status >= httpx.codes.INTERNAL_SERVER_ERROR:
        return ServerFault(f"{urlsplit(host.rest_url).netloc} answered {status} {response.reason_phrase}.")
    if status == httpx.codes.UNAUTHORIZED:
        return NotAuthenticated(
            f"GitHub did not accept the token from {token.source}: it is wrong or has expired.",
            f"Set {host.token_variables[0]} to a valid token, or unset it and run `gh auth login`.",
        )
    # A secondary limit may show in the message alone, and one on new content comes as a 422.
    limited = "retry-after" in headers or "rate limit" in reason.lower() or "too quickly" in reason
    exhausted = status == httpx.codes.FORBIDDEN and headers.get("x-ratelimit-remaining") == "0"
    if status == httpx.codes.TOO_MANY_REQUESTS or limited or exhausted:
        return RateLimited(rate_limit_wait(headers))
    refusal = NotFound if status in (httpx.codes.NOT_FOUND, httpx.codes.GONE) else Refused
    return refusal(
        reason,
        lacks_permission=status in (httpx.codes.FORBIDDEN, httpx.codes.NOT_FOUND),
        accepted_permissions=headers.get("x-accepted-github-permissions", ""),
        invalid_fields=frozenset(each["field"] for each in _errors(response) if each.get("field")),
    )


def _errors(response: httpx.Response) -> list[dict[str, Any]]:
    try:
        return [
            {"message": each} if isinstance(each, str) else dict(each) for each in response.json()["errors"]
        ]
    except (ValueError, KeyError, TypeError):
        return []


def _reason(response: httpx.Response) -> str:
    details = []
    for error in _errors(response):
        if error.get("message"):
            details.append(error["message"])
        elif error.get("field"):
            details.append(f"{error['field']} is {error.get('code', 'invalid')}")
    try:
        return ": ".join(filter(None, [response.json()["message"], *details]))
    except (ValueError, KeyError, TypeError):
        return f"{response.status_code} {response.reason_phrase}"


def rate_limit_wait(headers: httpx.Headers) -> float:
    """Return the seconds until a rate limit ends."""
    if (seconds := headers.get("retry-after", "")).isdecimal():
        return float(seconds)
    if (
        headers.get("x-ratelimit-remaining") == "0"
        and (reset := headers.get("x-ratelimit-reset", "")).isdecimal()
    ):
        return max(float(reset) - time.time(), 0) + 1
    return _UNSTATED_WAIT
