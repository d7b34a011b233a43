"""Builds what the server tells a client: a tool's hints, and the result of a call."""

import json
from collections.abc import Mapping
from typing import Any

from mcp.types import CallToolResult, TextContent, ToolAnnotations


def annotations(
    *, writes: bool, on_github: bool = False, destroys: bool = False, repeatable: bool = True
) -> ToolAnnotations:
    return ToolAnnotations(
        read_only_hint=not writes,
        destructive_hint=destroys,
        idempotent_hint=repeatable,
        open_world_hint=on_github,
    )


def result(answer: Mapping[str, Any], *, is_error: bool) -> CallToolResult:
    text = TextContent(type="text", text=json.dumps(answer))
    return CallToolResult(content=[text], structured_content=dict(answer), is_error=is_error)
