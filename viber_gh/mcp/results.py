"""Builds what the server tells a client: a tool's hints, and the result of a call."""

import json
from collections.abc import Mapping
from typing import Any

from mcp.types import CallToolResult, TextContent, ToolAnnotations

from viber_gh.system.encoding import well_formed

SIZE_LIMIT = 24_000
# The user says yes to these.
_NEVER_CUT = ("writes", "parts", "steps", "commands")


def annotations(
    *, writes: bool, on_github: bool = False, destroys: bool = False, repeatable: bool = True
) -> ToolAnnotations:
    return ToolAnnotations(
        read_only_hint=not writes,
        destructive_hint=destroys,
        idempotent_hint=repeatable,
        open_world_hint=on_github,
    )


def fitted(answer: Mapping[str, Any]) -> dict[str, Any]:
    """Shorten an answer's longest lists until a model can take it, and count what is left out under `cut`."""
    shortened, cut = dict(answer), dict[str, int]()
    while len(json.dumps(shortened, ensure_ascii=False)) > SIZE_LIMIT:
        lists = [
            name
            for name, value in shortened.items()
            if isinstance(value, list | tuple) and len(value) > 1 and name not in _NEVER_CUT
        ]
        if not lists:
            break
        longest = max(lists, key=lambda name: len(json.dumps(shortened[name])))
        shortened[longest] = shortened[longest][: len(shortened[longest]) * 3 // 4]
        cut[longest] = len(answer[longest]) - len(shortened[longest])
    return shortened | {"cut": cut} if cut else shortened


def result(answer: Mapping[str, Any], *, is_error: bool) -> CallToolResult:
    text = TextContent(
        type="text", text=well_formed(json.dumps(answer, ensure_ascii=False, separators=(",", ":")))
    )
    return CallToolResult(content=[text], structured_content=dict(answer), is_error=is_error)
