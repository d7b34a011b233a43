"""Parses the JSON that GitHub sends."""

import json
import re
from typing import Any

_ESCAPED_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
_SURROGATE = re.compile("[\ud800-\udfff]")


def parse_json(text: str) -> Any:
    """Parse JSON, with U+FFFD in place of half an emoji. JSON can spell one, but UTF-8 cannot store it."""
    parsed = json.loads(text)
    if not _ESCAPED_SURROGATE.search(text):
        return parsed
    # Parsing has joined the pairs, so any surrogate that is left stands alone.
    return json.loads(_SURROGATE.sub("\ufffd", json.dumps(parsed, ensure_ascii=False)))
