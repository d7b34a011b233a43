"""Asks the user for a yes through the client, where the client can ask."""

import hashlib
from collections.abc import Iterator, Mapping

from mcp.server.mcpserver import Context
from mcp.types import ElicitRequest, ElicitRequestFormParams, ElicitResult, InputRequiredResult

from viber_gh.text import escape

# From this version of the protocol, the server ends the call with its question, and is called again.
_ASKS_BY_RETURNING = "2026-07-28"
_NO_FIELDS: dict[str, object] = {"type": "object", "properties": {}}
# What a person needs from a preview. The rest is for programs.
_SHOWN = (
    *("repository", "pull_request", "issue", "plan", "head", "base", "action", "key", "id", "title"),
    *("labels", "reviewers", "assignees", "body", "text", "commands"),
)
_PARTS = ("writes", "parts", "steps")
_MESSAGE_LIMIT = 30_000


def can_ask(client: Context) -> bool:
    offered = client.client_capabilities.elicitation if client.client_capabilities else None
    # A client that names neither mode takes forms.
    return offered is not None and (offered.form is not None or offered.url is None)


def question_about(tool: str, preview: Mapping[str, object]) -> str:
    text = escape.printable("\n".join([f"Let viber-gh go ahead with {tool}?", *_lines(preview)]))
    if len(text) > _MESSAGE_LIMIT:
        return f"{text[:_MESSAGE_LIMIT]}\n… and {len(text) - _MESSAGE_LIMIT:,} more characters"
    return text


def _lines(facts: Mapping[str, object]) -> Iterator[str]:
    for name, value in ((each, facts.get(each)) for each in _SHOWN):
        if isinstance(value, list | tuple):
            yield from (f"{name}: {each}" for each in value if isinstance(each, str))
        elif name in ("body", "text") and isinstance(value, str) and value:
            yield from (f"  | {line}" for line in value.split("\n") if not line.startswith("<!-- viber"))
        elif isinstance(value, str | int) and value:
            yield f"{name.replace('_', ' ')}: {value}"
    for name in _PARTS:
        parts = facts.get(name)
        for part in parts if isinstance(parts, list) else ():
            yield from ["", *_lines(part)]


async def ask(client: Context, question: str) -> bool | InputRequiredResult:
    """Return the user's answer, or the result that has the client ask and call again."""
    if (client.protocol_version or "") < _ASKS_BY_RETURNING:
        given: ElicitResult = await client.session.elicit_form(question, _NO_FIELDS, client.request_id)
        return given.action == "accept"
    # A yes counts only for the words that were shown.
    key = hashlib.sha256(question.encode(errors="replace")).hexdigest()[:16]
    if isinstance(answer := (client.input_responses or {}).get(key), ElicitResult):
        return answer.action == "accept"
    request = ElicitRequest(params=ElicitRequestFormParams(message=question, requested_schema=_NO_FIELDS))
    return InputRequiredResult(input_requests={key: request})
