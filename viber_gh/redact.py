"""Takes credentials out of text before it is posted, stored or logged."""

import re
from collections import deque

REDACTED = "[redacted]"

# Only shapes that name their issuer: a rule for "long and random" would also hit commit hashes.
_SECRET = re.compile(
    r"""
      -----BEGIN\ [A-Z ]{0,30}PRIVATE\ KEY(?:\ BLOCK)?-----
      (?:(?:(?!-----)[\w\s+/=\\:,>"#-])*+-----END\ [A-Z ]{0,30}PRIVATE\ KEY(?:\ BLOCK)?-----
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
_SHORTEST_TOKEN = 8
_known: set[str] = set()
# A server mints tokens for as long as it runs, and each is good for an hour.
_passing: deque[str] = deque(maxlen=500)


def remember(secret: str, *, expires: bool = False) -> None:
    """Redact this exact value too: older Enterprise Server tokens have no telling prefix."""
    if len(secret) >= _SHORTEST_TOKEN and secret not in _secrets():
        (_passing.append if expires else _known.add)(secret)


def _secrets() -> list[str]:
    """Copied in one step, since another thread may add to them."""
    return [*_known.copy(), *_passing.copy()]


def holds_known_secret(text: str) -> bool:
    return any(secret in text for secret in _secrets())


def redact(text: str) -> str:
    for secret in _secrets():
        text = text.replace(secret, REDACTED)
    return _SECRET.sub(REDACTED, text)
