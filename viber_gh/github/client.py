"""The connection to GitHub. Reads are retried. A write is sent once, and only the writer may try it again."""

import re
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from datetime import datetime
from functools import cache, partial
from pathlib import Path
from types import ModuleType
from typing import Any, ParamSpec, Protocol, Self, TypeVar
from urllib.parse import urlsplit

import httpx
from githubkit import GitHub, Response, UnauthAuthStrategy
from githubkit.exception import RequestError, RequestFailed
from githubkit_schemas.core import LATEST_VERSION, VERSIONS

from viber_gh import __version__
from viber_gh.errors import BadInput, ViberError
from viber_gh.github.decoding import parse_json
from viber_gh.github.failures import RateLimited, Refused, ServerFault, TimedOut, Unreachable
from viber_gh.github.host import Host, Token
from viber_gh.github.http_errors import error_for, rate_limit_wait
from viber_gh.system import encoding

Json = dict[str, Any]
T = TypeVar("T")
P = ParamSpec("P")

PAGE_SIZE = 100
_READ_PAUSES = (0.5, 1.5)
_LONGEST_READ_WAIT = 10
# A token may not see the fork or the parent of its repository, or the pull request that closed an issue.
_MAY_BE_HIDDEN = {"parent", "headRepository", "closer", "source", "duplicateOf", "canonical", "issueType"}
# Nor need it have the permissions for checks, for workflows or for a branch's protection.
_MAY_BE_HIDDEN |= {"checksSummary", "workflowRun", "refUpdateRule", "app"}
# What a snapshot of a pull request may not see is asked for again, by the job that needs it.
_MAY_BE_HIDDEN |= {"ownersRepository", "configFolder", "templateFolder", "viberFolder", "lastCommit"}
_PIECE_BYTES = 1 << 18
_NEWER_FIELD = re.compile(r".*# not on older servers")

# Making one takes longer than most requests.
_ssl_context = cache(httpx.create_ssl_context)


class AnswerCache(Protocol):
    """Keeps the answers that can never change, because their keys hold a git hash."""

    def get(self, key: str) -> Any: ...

    def put(self, key: str, answer: Any) -> None: ...


class _NoModels(ModuleType):
    """Takes the place of githubkit's pydantic models, which only `parsed_data` and body validation need.

    We use neither, but each `rest` method imports its models anyway, at a cost of about 0.1 s.
    """

    def __getattr__(self, name: str) -> type:
        if name.startswith("_"):
            raise AttributeError(name)
        return object


_MODELS = f"githubkit_schemas.{VERSIONS[LATEST_VERSION]}.models"
sys.modules.setdefault(_MODELS, _NoModels(_MODELS))


class _ParsedResponse(Response[Any, Any]):
    """A response whose JSON is already parsed, so that a broken one fails while it can still be retried."""

    def __init__(self, response: httpx.Response) -> None:
        super().__init__(response, object)
        self._json = parse_json(encoding.strict(response.content, "The answer")) if response.content else None

    def json(self, **kwargs: Any) -> Any:
        return self._json


class Client(GitHub[UnauthAuthStrategy]):
    """githubkit's client for one host and token, with our own retries and errors.

    REST calls are `client.rest.AREA.METHOD(...).json()`. githubkit does not escape the parts of a path, so
    a caller quotes any name that may hold a character such as `#`. In `issues` and `pulls` a method
    named `list` hides the built-in from mypy, so a caller has to name the type of a list that they return.
    """

    def __init__(
        self,
        host: Host,
        token: Token,
        *,
        timeout: float,
        notify: Callable[[str], None],
        sleep: Callable[[float], None] = time.sleep,
        waits_for_limits: bool = True,
        answers: AnswerCache | None = None,
    ) -> None:
        super().__init__(
            ssl_verify=_ssl_context(),
            base_url=host.rest_url,
            user_agent=f"viber-gh/{__version__}",
            timeout=timeout,
            http_cache=False,
            auto_retry=False,  # githubkit would send a write again after a 502.
            rest_api_validate_body=False,
        )
        self.host = host
        self.token = token
        self.notify = notify
        self.sleep = sleep
        self._timeout = timeout
        self._waits_for_limits = waits_for_limits
        self._answers = answers
        self._api_name = urlsplit(host.rest_url).netloc
        self._is_older_server = False

    def __enter__(self) -> Self:
        super().__enter__()  # type: ignore[no-untyped-call]
        return self

    def query(self, document: str, /, **variables: object) -> Json:
        """Run a query from `queries/`. Whatever GitHub could not find is null in the answer.

        The answer's `hidden` has the names of the fields that are null because the token may not see them.
        """
        read = partial(self._graphql, document, variables, tolerated="NOT_FOUND")
        try:
            return self._with_retries(read)
        except Refused as refusal:
            if self._is_older_server or "doesn't exist on type" not in refusal.cause:
                raise
            self._is_older_server = True
            return self._with_retries(read)

    def read_once(self, key: str, read: Callable[[], T]) -> T:
        """Make a read whose answer can never change, or take that from the cache if there is one."""
        if not self._answers:
            return read()
        answer: T | None = self._answers.get(key)
        if answer is None:
            self._answers.put(key, answer := read())
        return answer

    def mutate(self, document: str, /, **variables: object) -> Json:
        """Send a mutation from `queries/`, once."""
        return self._graphql(document, variables)

    def pages(
        self, method: Callable[P, Response[Any, list[T]]], *args: P.args, **kwargs: P.kwargs
    ) -> Iterator[list[T]]:
        """Call a `rest` method that returns a list, and yield its pages. Each is read when it is needed."""
        first_page: Callable[..., Response[Any, Any]] = partial(method, *args, **kwargs)
        return self.rest.paginate(first_page, lambda response: [response.json()], per_page=PAGE_SIZE)

    def list_all(
        self, method: Callable[P, Response[Any, list[T]]], *args: P.args, **kwargs: P.kwargs
    ) -> Iterator[T]:
        """Call a `rest` method that returns a list, and yield the items of all its pages."""
        for page in self.pages(method, *args, **kwargs):
            yield from page

    def request(self, method: str, url: httpx.URL | str, **options: Any) -> Response[Any]:
        """Send a request. githubkit calls this for each `rest` method and for each further page."""
        send = partial(self._send, method, url, options.get("params"), options.get("json"))
        return self._with_retries(send) if method == "GET" else send()

    def download(self, path: str) -> Iterator[bytes]:
        """Yield a large file in pieces. GitHub redirects to another server, and httpx sends that no token."""
        headers = {"Authorization": f"Bearer {self.token.value}"} if self.token.value else {}
        with self.get_sync_client() as http:
            request = http.build_request("GET", path, headers=headers)
            response = self._with_retries(partial(self._open, http, request))
            try:
                yield from response.iter_bytes(_PIECE_BYTES)
            except httpx.HTTPError as failure:
                raise self._broken(failure, response.url.host) from failure
            finally:
                response.close()

    def _open(self, http: httpx.Client, request: httpx.Request) -> httpx.Response:
        try:
            response = http.send(request, stream=True, follow_redirects=True)
            if not response.is_error:
                return response
            response.read()
        except httpx.HTTPError as failure:
            raise self._broken(failure, failure.request.url.host) from failure
        if response.history and response.status_code != httpx.codes.NOT_FOUND:
            # The other server's refusal says nothing about the token, and the next link may work.
            raise ServerFault(
                f"{response.url.host} answered {response.status_code} {response.reason_phrase}."
            )
        raise error_for(response, self.host, self.token)

    def _broken(self, failure: Exception, server: str) -> ViberError:
        if isinstance(failure, httpx.ConnectError | httpx.ProxyError):
            return Unreachable(
                f"Could not connect to {server}: {failure}", "Check your network and try again."
            )
        if isinstance(failure, httpx.TimeoutException):
            return TimedOut(server, self._timeout)
        return ServerFault(f"The connection to {server} broke.")

    def _with_retries(self, read: Callable[[], T]) -> T:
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
        """Sleep until a rate limit ends, or raise it if this client must not wait."""
        if not self._waits_for_limits:
            raise limit
        self.notify(f"GitHub's rate limit was reached; waiting {limit.wait:.0f} s.")
        self.sleep(limit.wait)

    def _graphql(self, document: str, variables: Mapping[str, object], tolerated: str = "") -> Json:
        text = _NEWER_FIELD.sub("", _document(document)) if self._is_older_server else _document(document)
        body = {"query": text, "variables": variables}
        response = self.request("POST", self.host.graphql_url, json=body)
        answer = response.json() or {}
        hidden: set[str] = set()
        for error in answer.get("errors") or []:
            hidden |= _MAY_BE_HIDDEN.intersection(error.get("path") or ())
            kind, message = error.get("type"), error.get("message", "")
            if kind in ("RATE_LIMITED", "RATE_LIMIT") or "rate limit" in message.lower():
                raise RateLimited(rate_limit_wait(response.headers))
            if kind == "RESOURCE_LIMITS_EXCEEDED" or (
                kind is None and message.startswith("Something went wrong")
            ):
                raise ServerFault(f"{self._api_name} could not finish the request.")
            if kind != tolerated and not _MAY_BE_HIDDEN & set(error.get("path") or ()):
                raise Refused(message, lacks_permission=kind in ("FORBIDDEN", "INSUFFICIENT_SCOPES"))
        if not isinstance(data := answer.get("data"), dict) and not answer.get("errors"):
            raise ServerFault(f"{self._api_name} sent an answer with no data.")
        return (data or {}) | {"hidden": hidden}

    def _send(self, method: str, url: httpx.URL | str, params: Json | None, body: object) -> Response[Any]:
        # githubkit's headers are left out: they ask for its newest API version, which older servers refuse.
        headers = {"Authorization": f"Bearer {self.token.value}"} if self.token.value else {}
        query = {name: _parameter(value) for name, value in params.items()} if params else None
        try:
            response = super().request(method, url, params=query, json=body, headers=headers).raw_response
        except RequestFailed as failure:
            raise error_for(failure.response.raw_response, self.host, self.token) from failure
        except RequestError as failure:
            raise self._broken(failure.exc, self._api_name) from failure
        _keep_next_page_on(httpx.URL(url), response)
        try:
            return _ParsedResponse(response)
        except (ValueError, BadInput) as error:
            raise ServerFault(f"{self._api_name} did not answer as GitHub's API does.") from error


def _keep_next_page_on(url: httpx.URL, response: httpx.Response) -> None:
    """Keep only the query of the link to the next page, so that the token never goes to another host."""
    next_page = response.links.get("next")
    response.headers.pop("link", None)
    if next_page:
        query = urlsplit(next_page["url"]).query
        response.headers["link"] = f'<{url.copy_with(query=None)}?{query}>; rel="next"'


def _parameter(value: Any) -> Any:
    """Write a time, which must be in UTC, in the form that GitHub documents."""
    return f"{value:%Y-%m-%dT%H:%M:%SZ}" if isinstance(value, datetime) else value


@cache
def _document(name: str) -> str:
    """Read a query, with the fragments that its `# uses:` line names."""
    text = encoding.packaged(Path(__file__).parent / "queries" / f"{name}.graphql")
    first_line = text.partition("\n")[0]
    fragments = first_line.split()[2:] if first_line.startswith("# uses:") else []
    return "\n".join([text, *map(_document, fragments)])
