"""Sends requests. Reads are retried; a write is sent once, and only the writer may try it again."""

import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack
from functools import cache
from itertools import count
from pathlib import Path
from typing import Any, Self
from urllib.parse import urlsplit

import httpx
from githubkit import GitHub
from githubkit.exception import RequestError, RequestFailed

from viber_gh import __version__
from viber_gh.errors import NotAuthenticated, ViberError
from viber_gh.github.decoding import parse_json
from viber_gh.github.failures import NotFound, RateLimited, Refused, ServerFault, TimedOut, Unreachable
from viber_gh.github.host import Host, Token

Json = dict[str, Any]

PAGE_SIZE = 100
_READ_PAUSES = (0.5, 1.5)
_LONGEST_READ_WAIT = 10
_UNSTATED_WAIT = 60
_OTHER_REPOSITORIES = {"parent", "headRepository"}


@cache
def _document(name: str) -> str:
    """A query, with the fragments that its `# uses:` line names."""
    text = (Path(__file__).parent / "queries" / f"{name}.graphql").read_text(encoding="utf-8")
    first_line = text.partition("\n")[0]
    fragments = first_line.split()[2:] if first_line.startswith("# uses:") else []
    return "\n".join([text, *map(_document, fragments)])


# Making one takes longer than most requests.
_ssl_context = cache(httpx.create_ssl_context)


class Client:
    def __init__(
        self,
        host: Host,
        token: Token,
        *,
        timeout: float,
        notify: Callable[[str], None],
        sleep: Callable[[float], None] = time.sleep,
        waits_for_limits: bool = True,
    ) -> None:
        self._waits_for_limits = waits_for_limits
        self.host = host
        self.notify = notify
        self.sleep = sleep
        self.token = token
        self._timeout = timeout
        self._api_name = urlsplit(host.rest_url).netloc
        self._open = ExitStack()
        self._github = GitHub(
            ssl_verify=_ssl_context(),
            base_url=host.rest_url,
            user_agent=f"viber-gh/{__version__}",
            timeout=timeout,
            http_cache=False,
            auto_retry=False,  # githubkit would send a write again after a 502.
        )

    def __enter__(self) -> Self:
        self._open.enter_context(self._github)
        return self

    def __exit__(self, *_: object) -> None:
        self._open.close()

    def query(self, document: str, /, **variables: object) -> Json:
        """Whatever GitHub could not find is null in the answer."""
        answer: Json = self._with_retries(lambda: self._graphql(document, variables, tolerated="NOT_FOUND"))
        return answer

    def get(self, path: str, **parameters: str | int) -> Any:
        return self._with_retries(lambda: self._json(self._request("GET", path, parameters=parameters)))

    def get_with_headers(self, path: str, **parameters: str | int) -> tuple[Any, Mapping[str, str]]:
        response = self._with_retries(lambda: self._request("GET", path, parameters=parameters))
        return self._json(response), response.headers

    def get_all(self, path: str, **parameters: str | int) -> Iterator[Json]:
        for page in count(1):
            items = self.get(path, **parameters, per_page=PAGE_SIZE, page=page)
            yield from items
            if len(items) < PAGE_SIZE:
                return

    def mutate(self, document: str, /, **variables: object) -> Json:
        return self._graphql(document, variables)

    def send(self, method: str, path: str, body: Json | None = None) -> Any:
        return self._json(self._request(method, path, body=body))

    def _with_retries(self, read: Callable[[], Any]) -> Any:
        for pause in _READ_PAUSES:
            try:
                return read()
            except ServerFault:
                self.sleep(pause)
            except RateLimited as limit:
                if limit.wait > _LONGEST_READ_WAIT:
                    raise
                self.wait_out(limit)
        return read()

    def wait_out(self, limit: RateLimited) -> None:
        if not self._waits_for_limits:
            raise limit
        self.notify(f"GitHub's rate limit was reached; waiting {limit.wait:.0f} s.")
        self.sleep(limit.wait)

    def _graphql(self, document: str, variables: Mapping[str, object], tolerated: str = "") -> Json:
        response = self._request(
            "POST", self.host.graphql_url, body={"query": _document(document), "variables": variables}
        )
        answer = self._json(response) or {}
        for error in answer.get("errors") or []:
            kind, message = error.get("type"), error.get("message", "")
            if kind in ("RATE_LIMITED", "RATE_LIMIT") or "rate limit" in message.lower():
                raise RateLimited(_rate_limit_wait(response.headers))
            if kind == "RESOURCE_LIMITS_EXCEEDED" or (
                kind is None and message.startswith("Something went wrong")
            ):
                raise ServerFault(f"{self._api_name} could not finish the request.")
            # A token for one repository may not see the fork or the parent beside it.
            if kind != tolerated and not _OTHER_REPOSITORIES & set(error.get("path") or ()):
                raise Refused(message, lacks_permission=kind in ("FORBIDDEN", "INSUFFICIENT_SCOPES"))
        if not isinstance(data := answer.get("data"), dict) and not answer.get("errors"):
            raise ServerFault(f"{self._api_name} sent an answer with no data.")
        return data or {}

    def _request(
        self,
        method: str,
        url: str,
        *,
        parameters: Mapping[str, str | int] | None = None,
        body: Json | None = None,
    ) -> httpx.Response:
        try:
            headers = {"Authorization": f"Bearer {self.token.value}"} if self.token.value else {}
            return self._github.request(
                method, url, params=parameters, json=body, headers=headers
            ).raw_response
        except RequestFailed as failure:
            raise self._explain(failure.response.raw_response) from failure
        except RequestError as failure:
            if isinstance(failure.exc, httpx.ConnectError | httpx.ProxyError):
                raise Unreachable(
                    f"Could not connect to {self._api_name}: {failure.exc}",
                    "Check your network and try again.",
                ) from failure
            if isinstance(failure.exc, httpx.TimeoutException):
                raise TimedOut(self._api_name, self._timeout) from failure
            raise ServerFault(f"The connection to {self._api_name} broke.") from failure

    def _json(self, response: httpx.Response) -> Any:
        try:
            return parse_json(response.content.decode("utf-8-sig")) if response.content else None
        except ValueError as error:
            raise ServerFault(f"{self._api_name} did not answer as GitHub's API does.") from error

    def _explain(self, response: httpx.Response) -> ViberError:
        status, headers, reason = response.status_code, response.headers, _reason(response)
        if status >= httpx.codes.INTERNAL_SERVER_ERROR:
            return ServerFault(f"{self._api_name} answered {status} {response.reason_phrase}.")
        if status == httpx.codes.UNAUTHORIZED:
            return NotAuthenticated(
                f"GitHub did not accept the token from {self.token.source}: it is wrong or has expired.",
                f"Set {self.host.token_variables[0]} to a valid token, or unset it and run `gh auth login`.",
            )
        # A secondary limit may show in the message alone, and one on new content comes as a 422.
        limited = "retry-after" in headers or "rate limit" in reason.lower() or "too quickly" in reason
        exhausted = status == httpx.codes.FORBIDDEN and headers.get("x-ratelimit-remaining") == "0"
        if status == httpx.codes.TOO_MANY_REQUESTS or limited or exhausted:
            return RateLimited(_rate_limit_wait(headers))
        return (NotFound if status in (httpx.codes.NOT_FOUND, httpx.codes.GONE) else Refused)(
            reason,
            lacks_permission=status in (httpx.codes.FORBIDDEN, httpx.codes.NOT_FOUND),
            accepted_permissions=headers.get("x-accepted-github-permissions", ""),
            invalid_fields=frozenset(each["field"] for each in _errors(response) if each.get("field")),
        )


def _errors(response: httpx.Response) -> list[Json]:
    try:
        return [
            {"message": each} if isinstance(each, str) else dict(each) for each in response.json()["errors"]
        ]
    except (ValueError, KeyError, TypeError):
        return []


def _reason(response: httpx.Response) -> str:
    details = (
        each.get("message") or (each.get("field") and f"{each['field']} is {each.get('code', 'invalid')}")
        for each in _errors(response)
    )
    try:
        return ": ".join(filter(None, [response.json()["message"], *details]))
    except (ValueError, KeyError, TypeError):
        return f"{response.status_code} {response.reason_phrase}"


def _rate_limit_wait(headers: httpx.Headers) -> float:
    if (seconds := headers.get("retry-after", "")).isdecimal():
        return float(seconds)
    if (
        headers.get("x-ratelimit-remaining") == "0"
        and (reset := headers.get("x-ratelimit-reset", "")).isdecimal()
    ):
        return max(float(reset) - time.time(), 0) + 1
    return _UNSTATED_WAIT
