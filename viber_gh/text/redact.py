"""Takes credentials out of text before it is posted, stored or logged."""

import os
import re
from collections import deque
from collections.abc import Mapping
from functools import cache
from urllib.parse import unquote

from viber_gh.text.secret_names import holds_secret, is_placeholder

REDACTED = "[redacted]"

# Only shapes that name their issuer: a rule for "long and random" would also hit commit hashes.
_SECRET = re.compile(
    r"""
      -----BEGIN\ [A-Z ]{0,30}PRIVATE\ KEY(?:\ BLOCK)?-----
      (?:(?>(?!-----)[\w\s+/=\\:,>"#-])*+-----END\ [A-Z ]{0,30}PRIVATE\ KEY(?:\ BLOCK)?-----
        |(?:\s+[A-Za-z0-9+/=]{40,})+)
    | (?<![A-Za-z0-9])(?:
        ghs_\d+_[\w-]{8,}(?:\.[\w-]+){0,2}  # an installation token may hold a JWT
      | gh[pousr]_[A-Za-z0-9_]{20,}
      | github_pat_[A-Za-z0-9_]{20,}
      | glpat-[\w-]{20,}
      | (?:AKIA|ASIA)[A-Z0-9]{16}\b
      | AIza[\w-]{35}
      | sk-(?:ant|proj|svcacct)-[\w-]{20,}
      | sk-[A-Za-z0-9]{32,}
      | [rs]k_live_[A-Za-z0-9]{16,}
      | xox[abeprs]-[A-Za-z0-9-]{10,}
      | npm_[A-Za-z0-9]{36}
      | pypi-AgE[\w-]{40,}
      | hf_[A-Za-z0-9]{34,}
    )
    | (?<![\w-])eyJ[\w-]{10,}+\.eyJ[\w-]{10,}+\.[\w-]{10,}
    """,
    re.VERBOSE | re.DOTALL | re.ASCII,
)
# What follows a host's colon is a port, and `image:tag@sha256:` is no login.
_LOGIN_PASSWORD = re.compile(
    r"""(?P<before>://[^\s/:?#\[\]"'`<>]*+:)(?!\d++[?#,;)\]|])(?P<password>[^\s/"`<>]+)(?=@(?!sha256:))"""
)
# A raw `/` makes a password look like a port and a path, so the login may be no host, drive or `git@host`.
_LOGIN_PASSWORD_WITH_SLASH = re.compile(
    r"""(?P<before>://(?:[\w-]{2,}+)?:)(?!(?:\d++|port)/)(?=[\w+=-]*+/)
        (?P<password>[\w+=/-]{4,200}+)(?=@(?!sha256:)\w)""",
    re.VERBOSE | re.IGNORECASE,
)
_QUERY_PASSWORD = re.compile(
    r"""(?P<before>[?&;](?:password|passwd|pwd|client_secret|access_token|api_?key)=)
        (?P<password>(?>\$\{\w*+\}|[^\s&;#"'`<>()\[\]{}\\])++)""",
    re.VERBOSE | re.IGNORECASE,
)
_MARKER = r"<!-- /?viber(?:-gh)?:[^<>\n]*-->"
_SHORTEST_TOKEN = 8
_known: set[str] = set()
# A server mints tokens for as long as it runs, and each is good for an hour.
_passing: deque[str] = deque(maxlen=500)


def remember(secret: str, *, expires: bool = False) -> None:
    """Redact this exact value too: older Enterprise Server tokens have no telling prefix."""
    if len(secret) >= _SHORTEST_TOKEN and secret not in _secrets():
        if expires:
            _passing.append(secret)
        else:
            _known.add(secret)


def _secrets() -> list[str]:
    """Copy the known secrets in one step, since another thread may add to them."""
    return [*_known.copy(), *_passing.copy()]


def holds_known_secret(text: str) -> bool:
    return any(secret in text for secret in _secrets())


@cache
def _environment_pattern() -> re.Pattern[str] | None:
    """Match the secrets in the environment, and our markers, whose ids a secret may resemble."""
    values = set()
    for name, value in os.environ.items():
        if holds_secret(name, value.strip()):
            values.add(value.strip())
        logins = (*_LOGIN_PASSWORD.finditer(value), *_LOGIN_PASSWORD_WITH_SLASH.finditer(value))
        passwords = (unquote(match["password"]) for match in logins)
        values.update(each for each in passwords if not is_placeholder(each))
    secrets = sorted((each for each in values if len(each) >= _SHORTEST_TOKEN), key=len, reverse=True)
    if not secrets:
        return None
    return re.compile("|".join([f"(?P<marker>{_MARKER})", *map(_as_pattern, secrets)]))


def _as_pattern(secret: str) -> str:
    """Match a secret, but a plain word or number not inside a longer one."""
    if secret.isalpha() or secret.isdigit():
        return rf"(?<![A-Za-z0-9]){secret}(?![A-Za-z0-9])"
    return re.escape(secret)


def _without_password(match: re.Match[str]) -> str:
    return match[0] if is_placeholder(match["password"]) else match["before"] + REDACTED


def redact(text: str) -> str:
    """Replace each known secret, and whatever has a credential's shape, with `[redacted]`."""
    for secret in _secrets():
        text = text.replace(secret, REDACTED)
    text = _SECRET.sub(REDACTED, text)
    if pattern := _environment_pattern():
        text = pattern.sub(lambda match: match["marker"] or REDACTED, text)
    for pattern in (_LOGIN_PASSWORD, _LOGIN_PASSWORD_WITH_SLASH, _QUERY_PASSWORD):
        text = pattern.sub(_without_password, text)
    return text


def is_same_text(one: str, other: str) -> bool:
    """Tell whether two texts are equal but for secrets. What is redacted differs from run to run."""
    if REDACTED not in one and REDACTED not in other:
        return one == other
    ours, theirs = redact(one).split(), redact(other).split()
    return len(ours) == len(theirs) and all(
        word == twin or _may_stand_for(word, twin) or _may_stand_for(twin, word)
        for word, twin in zip(ours, theirs, strict=True)
    )


def _may_stand_for(redacted: str, word: str) -> bool:
    parts = redacted.split(REDACTED)
    is_long_enough = len(word) >= len(parts[0]) + _SHORTEST_TOKEN + len(parts[-1])
    return len(parts) > 1 and is_long_enough and word.startswith(parts[0]) and word.endswith(parts[-1])


def redact_json(document: Mapping[str, object]) -> dict[str, object]:
    """Redact every string in a JSON object, at any depth."""
    return {key: _redact_value(value) for key, value in document.items()}


def _redact_value(value: object) -> object:
    if isinstance(value, Mapping):
        return redact_json(value)
    if isinstance(value, list | tuple):
        return [_redact_value(each) for each in value]
    return redact(value) if isinstance(value, str) else value
