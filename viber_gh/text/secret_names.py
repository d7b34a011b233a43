"""Tells which environment variables hold a secret, by their names and the shape of their values."""

import re

# The last word that fits decides, so TOKEN_FILE is no secret and FILE_TOKEN is one.
_SECRET_WORD = re.compile(
    r"""\w*(?:TOKEN|SECRET|PASSWORD|PASSWD|PASSPHRASE|(?:API|ACCESS|PRIVATE|SECRET)KEY)
      | SECRETS | PASS | PWD | PW | CREDENTIALS?""",
    re.VERBOSE,
)
_VAGUE_WORDS = frozenset(["KEY", "KEYS", "AUTH", "PAT"])
_ABOUT_A_SECRET = re.compile(
    r"""(?:FILE|PATH|DIR|FOLDER|SOCK|SOCKET|URL|URI|ENDPOINT|HOST|DOMAIN|REGION|NAME|ID|ARN|REF|USER|USERNAME
      |EMAIL|TYPE|KIND|MODE|METHOD|SCHEME|SCOPE|HEADER|PREFIX|FIELD|VAR|ENV|CMD|COMMAND|HELPER|PROVIDER|BACKEND
      |STORE|SOURCE|ISSUER|AUDIENCE|ALGORITHM|POLICY|LENGTH|LIMIT|TTL|TIMEOUT|EXPIRY|EXPIRES|VERSION|ENABLED)S?""",
    re.VERBOSE,
)
_SECRET_KEY = re.compile(r"(?:API|ACCESS|PRIVATE|SECRET|SIGNING|ENCRYPTION|MASTER|MODEL)_KEY")
_OTHER_KEY = re.compile(
    r"""^KEY$ | PUBLI(?:C|SHABLE)
      | (?:CACHE|SORT|PRIMARY|FOREIGN|PARTITION|ROUTING|OBJECT|CONFIG
        |PROJECT|ISSUE|TICKET|RUN|SPEC|GPG|HOST)_KEY""",
    re.VERBOSE,
)
_PLACE = re.compile(
    r"(?:~|\.\.?|/[a-z]+|/Users|[A-Za-z]:)[/\\].*|[a-z][a-z\d+]*://.*|[\w./-]+\.(?:json|pem|key|p12|ya?ml|txt)"
)
# Defaults and placeholders, which guard nothing and are words of ordinary text.
_STOCK = re.compile(
    r"""(?:my|your|the)?[-_]?(?:pass(?:word|wd)?|pwd?|secret|token|(?:api[-_]?)?key) | change[-_]?(?:me|it)
      | postgres(?:ql)? | rabbitmq | keycloak | wordpress | database | localhost | administrator
      | development | production | disabled | required | optional | undefined | placeholder | x+ | \W+
      | \$[{(].*[})] | (?-i:\$[A-Z_]+|\$[a-z_]+) | <.*> | \{.*\} | %[sv] | %\w+% | .*redacted.*""",
    re.VERBOSE | re.IGNORECASE,
)
_LONG_KEY = 20


def is_placeholder(value: str) -> bool:
    is_json = value.startswith("{") and '"' in value
    return not is_json and bool(_STOCK.fullmatch(value))


def holds_secret(name: str, value: str) -> bool:
    if name == "PWD" or is_placeholder(value) or _PLACE.fullmatch(value):
        return False
    words = re.findall(r"[A-Z]+", re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name).upper())
    for word in reversed(words):
        if _SECRET_WORD.fullmatch(word):
            return True
        if word in _VAGUE_WORDS:
            return _is_secret_key("_".join(words), value)
        if _ABOUT_A_SECRET.fullmatch(word):
            break
    return False


def _is_secret_key(name: str, value: str) -> bool:
    """Tell a secret key from other things that are called a key. An unknown kind must look random."""
    if _OTHER_KEY.search(name):
        return False
    return bool(_SECRET_KEY.search(name)) or len(value) >= _LONG_KEY or any(map(str.isdigit, value))
