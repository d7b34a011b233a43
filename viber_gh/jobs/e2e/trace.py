"""Makes a copy of a Playwright trace that may be shared. It keeps only what is known to be harmless."""

import io
import json
import re
import zipfile
from collections.abc import Callable, Iterator
from typing import Any

from viber_gh.jobs.e2e import url_tokens
from viber_gh.system import encoding
from viber_gh.text.redact import REDACTED

Event = dict[str, Any]
SECRET_NAME = (
    r"[\w-]{0,40}(?:token|secret|passw|pwd|session|cookie|csrf|xsrf|authoriz|api[_-]?key|nonce)[\w-]{0,40}"
)

_EVENTS = ("context-options", "before", "input", "after", "log", "error", "event", "console")
_RECORDINGS = ("frame-snapshot", "resource-snapshot", "screencast-frame")
_OPTIONS = ("baseURL", "viewport", "deviceScaleFactor", "isMobile")
_PARAMETERS = ("selector", "url", "method", "key", "expectedText", "expectedNumber", "isNot", "timeout")
_HEADERS = ("accept", "cache-control", "content-length", "content-type", "date")
_DRAWN = ("stylesheet", "image", "font")
_ATTRIBUTES = re.compile(
    r"class|style|id|href|src|srcset|sizes|alt|title|placeholder|d|points|transform|viewBox|xmlns|__playwright_.*"
)
_LONGEST_OTHER_ATTRIBUTE = 20
# The viewer needs these as they are, even if a password happens to be a part of one.
_STRUCTURE = ("type", "class", "method", "callId", "pageId", "frameId", "sha1", "_sha1", "file", "_file")
_QUERY_VALUE = re.compile(r"""([?&#][\w.%\[\]-]{1,80}=)[^&#\s"'<>)]+""")
_LOGGED_HEADER = re.compile(r" +[\w-]+: ")
_SHORTEST_SECRET = 8


class Trace:
    """A trace archive, with its event logs parsed."""

    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        self._logs = {
            name: [json.loads(line) for line in archive.read(name).splitlines() if line.strip()]
            for name in archive.namelist()
            if name.endswith((".trace", ".network")) and "/" not in name
        }

    def secrets(self) -> set[str]:
        """Find the trace's cookies, tokens and passwords, which a page or a message may repeat."""
        found: list[str] = []
        snapshots = (each["snapshot"] for log in self._logs.values() for each in log if "snapshot" in each)
        for snapshot in snapshots:
            for message in (snapshot.get("request", {}), snapshot.get("response", {})):
                found += (each["value"] for each in message.get("cookies", ()))
                headers = (each for each in message.get("headers", ()) if _is_secret(each["name"]))
                found += (each["value"].rpartition(" ")[2] for each in headers if "ookie" not in each["name"])
            for _, attributes in _elements(snapshot.get("html")):
                if attributes.get("type") == "password":
                    found.append(attributes.get("__playwright_value_", ""))
        return {each for each in found if len(each) >= _SHORTEST_SECRET}

    def path_tokens(self) -> set[str]:
        """Find what looks like a token in the paths of the trace's URLs."""
        return {token for text in _texts(self._logs) for token in url_tokens.found_in(text)}

    def shareable(self, clear: Callable[[str], str]) -> bytes:
        """Copy the trace without cookies, request bodies or app data. `clear` redacts each text left."""
        mentioned: set[str] = set()

        def cleared(value: Any, key: str = "") -> Any:
            if isinstance(value, dict):
                return {name: cleared(each, name) for name, each in value.items()}
            if isinstance(value, list):
                return [cleared(each) for each in value]
            if isinstance(value, str) and key in _STRUCTURE:
                mentioned.add(value.rpartition("/")[2])
            elif isinstance(value, str):
                return clear(_QUERY_VALUE.sub(r"\1redacted", value))
            return value

        output = io.BytesIO()
        with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED) as copy:
            for name, log in self._logs.items():
                events = (cleared(_reduced(each)) for each in log if _is_kept(each))
                copy.writestr(name, "".join(f"{json.dumps(each)}\n" for each in events))
            for name in self._archive.namelist():
                if name.endswith(".stacks") or re.match(r"src/|resources/src@", name):
                    copy.writestr(name, clear(encoding.lossy(self._archive.read(name))))
                elif name.rpartition("/")[2] in mentioned and name not in self._logs:
                    copy.writestr(name, self._archive.read(name))
        return output.getvalue()


def _texts(value: object) -> Iterator[str]:
    """Yield each text in some events, except those that hold the trace together."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict):
        yield from _texts([each for key, each in value.items() if key not in _STRUCTURE])
    elif isinstance(value, list):
        for each in value:
            yield from _texts(each)


def _is_secret(name: str) -> bool:
    return bool(re.fullmatch(SECRET_NAME, name, re.IGNORECASE))


def _only(names: tuple[str, ...], given: Event) -> Event:
    return {name: value for name, value in given.items() if name in names}


def _is_kept(event: Event) -> bool:
    if event["type"] == "console":
        return bool(event.get("messageType") == "error")
    if event["type"] == "log":
        return not _LOGGED_HEADER.match(event["message"])
    if event["type"] == "event":
        return event.get("method") in ("page", "pageClosed", "pageError", "dialog")
    return event["type"] in (*_EVENTS, *_RECORDINGS)


def _reduced(event: Event) -> Event:
    match event["type"]:
        case "context-options":
            event["options"] = _only(_OPTIONS, event.get("options", {}))
        case "before":
            given = event.get("params", {})
            typed = dict.fromkeys(_only(("value", "text"), given), REDACTED)
            event["params"] = typed | _only(_PARAMETERS, given)
        case "after":
            event.pop("result", None)
            event.pop("attachments", None)
        case "console":
            event["args"] = []
        case "resource-snapshot":
            _reduce_exchange(event["snapshot"])
        case "frame-snapshot":
            for tag, attributes in _elements(event["snapshot"]["html"]):
                _reduce_attributes(tag, attributes)
    return event


def _reduce_exchange(exchange: Event) -> None:
    """Drop a request's private parts. A body is kept only if the viewer draws the page with it."""
    request, response = exchange["request"], exchange["response"]
    for message in (request, response):
        message["cookies"] = []
        message["headers"] = [each for each in message["headers"] if each["name"].lower() in _HEADERS]
    request["queryString"] = []
    request.pop("postData", None)
    exchange.pop("_webSocketMessages", None)
    kind = response["content"].get("mimeType", "")
    is_drawn = exchange.get("_resourceType", "image") in _DRAWN and re.search("css|image/|font|octet", kind)
    if not is_drawn:
        response["content"] = _only(("size", "mimeType"), response["content"])


def _elements(root: Any) -> Iterator[tuple[str, Event]]:
    """Yield each element's tag and attributes. A snapshot has it as `[tag, attributes, *children]`."""
    waiting = [root]
    while waiting:
        node = waiting.pop()
        if isinstance(node, list) and len(node) > 1 and isinstance(node[1], dict):
            yield node[0], node[1]
            waiting += node[2:]


def _reduce_attributes(tag: str, attributes: Event) -> None:
    """Redact hidden fields, meta tags and data attributes, where pages hand tokens to their scripts."""
    is_unseen = attributes.get("type", "").lower() in ("hidden", "password") or tag == "META"
    for name, value in attributes.items():
        if name in ("value", "content", "__playwright_value_"):
            is_private = is_unseen and attributes.get("name") != "viewport"
        else:
            is_long = len(value) > _LONGEST_OTHER_ATTRIBUTE or "{" in value
            is_private = not _ATTRIBUTES.fullmatch(name) and (is_long or _is_secret(name))
        if is_private and value:
            attributes[name] = REDACTED
