"""Talks to the workflow's runner through the event file, the job summary, outputs and annotations."""

import json
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from viber_gh.action.account import Remark
from viber_gh.errors import BadInput
from viber_gh.github.decoding import parse_json
from viber_gh.github.payload import repository_named
from viber_gh.system import files
from viber_gh.text import escape
from viber_gh.text.redact import redact

# GitHub sends no payload over 25 MB.
_PAYLOAD_LIMIT = 30_000_000
_PLACE = re.compile(r"([\w./-]+):(\d+): ")


def read_event(environ: Mapping[str, str]) -> tuple[str, dict[str, Any]]:
    for variable in ("GITHUB_EVENT_NAME", "GITHUB_EVENT_PATH"):
        if not environ.get(variable):
            raise BadInput(
                f"{variable} is not set.", "This command is for a workflow; `viber-gh setup` writes one."
            )
    path = Path(environ["GITHUB_EVENT_PATH"])
    remedy = "Point GITHUB_EVENT_PATH at the event's JSON payload."
    if (text := files.read_text(path, limit=_PAYLOAD_LIMIT)) is None:
        raise BadInput(f"There is no file {path}.", remedy)
    try:
        payload = parse_json(text)
    except (ValueError, RecursionError) as error:
        raise BadInput(f"{path} is not JSON: {error}.", remedy) from error
    if not isinstance(payload, dict):
        raise BadInput(f"{path} holds no JSON object.", remedy)
    return environ["GITHUB_EVENT_NAME"], payload


def repository(environ: Mapping[str, str], payload: Mapping[str, Any]) -> str:
    """Name the workflow's repository. A scheduled event's payload may leave it out."""
    if name := environ.get("GITHUB_REPOSITORY") or repository_named(payload):
        return name
    raise BadInput("The event names no repository.", "Set GITHUB_REPOSITORY to OWNER/NAME.")


def annotations(remarks: list[Remark]) -> Iterator[str]:
    """Yield a workflow command for each remark. An error that starts with `path:line:` points there."""
    for remark in remarks:
        text = escape.for_terminal(escape.one_line(remark.text)).replace("%", "%25")
        path, line = remark.path, remark.line
        if remark.level == "error" and not path and (place := _PLACE.match(text)):
            path, line = place[1], int(place[2])
        where = f",file={_property(path)},line={line}" if path else ""
        yield f"::{remark.level} title=viber-gh{where}::{text}"


def _property(text: str) -> str:
    return re.sub(r"[%,:\r\n]", lambda match: f"%{ord(match[0]):02X}", escape.for_terminal(text))


def write_summary(environ: Mapping[str, str], text: str) -> None:
    _append(environ.get("GITHUB_STEP_SUMMARY"), text)


def write_outputs(environ: Mapping[str, str], outputs: Mapping[str, object]) -> None:
    """Set the step's outputs. Each stays on one line, so that no value can start another output."""
    lines = (
        f"{name}={escape.one_line(value) if isinstance(value, str) else json.dumps(value)}\n"
        for name, value in outputs.items()
    )
    _append(environ.get("GITHUB_OUTPUT"), "".join(lines))


def _append(path: str | None, text: str) -> None:
    if path:
        with Path(path).open("a", encoding="utf-8", errors="replace") as file:
            file.write(redact(text))
