"""Signs the App's JWT, and gets installation tokens that are good for one repository."""

import threading
import time
from collections.abc import Callable
from weakref import WeakValueDictionary

import jwt
from cryptography.hazmat.primitives.asymmetric.rsa import RSAPrivateKey
from cryptography.hazmat.primitives.serialization import load_pem_private_key

from viber_gh.app import logs
from viber_gh.app.settings import ServerSettings
from viber_gh.github import apps
from viber_gh.github.client import AnswerCache, Client
from viber_gh.github.failures import Refused
from viber_gh.github.host import Token
from viber_gh.text import redact

# A job may use its token for this long.
_MARGIN = 15 * 60
_REFUSAL_SECONDS = 30


class Tokens:
    """Gets and caches tokens, and makes the clients that use them."""

    def __init__(self, settings: ServerSettings) -> None:
        self._settings = settings
        key = load_pem_private_key(settings.credentials.private_key.encode(), None)
        assert isinstance(key, RSAPrivateKey)
        self._key = key
        self._lock = threading.Lock()
        self._turns: WeakValueDictionary[tuple[int, str], threading.Lock] = WeakValueDictionary()
        self._known: dict[tuple[int, str, bool], tuple[Token | None, float]] = {}

    def client(
        self,
        token: Token,
        notify: Callable[[str], None] = logs.warning,
        *,
        answers: AnswerCache | None = None,
    ) -> Client:
        settings = self._settings
        return Client(
            settings.host,
            token,
            timeout=settings.timeout,
            notify=notify,
            waits_for_limits=False,
            answers=answers,
        )

    def as_app(self) -> Client:
        """Return a client that acts as the App itself."""
        # GitHub allows ten minutes, and its clock may differ from ours.
        claims = {
            "iat": int(time.time()) - 60,
            "exp": int(time.time()) + 540,
            "iss": self._settings.credentials.app_id,
        }
        return self.client(Token(jwt.encode(claims, self._key, "RS256"), "the App's id and private key"))

    def for_repository(self, installation: int, name: str) -> Token:
        token = self._cached(installation, name, only_reads=False)
        assert token
        return token

    def to_read(self, installation: int, name: str) -> Token | None:
        """Return a token that can only read, or None if the installation does not have the repository."""
        return self._cached(installation, name, only_reads=True)

    def forget(self, installation: int) -> None:
        with self._lock:
            self._known = {key: each for key, each in self._known.items() if key[0] != installation}

    def _cached(self, installation: int, name: str, *, only_reads: bool) -> Token | None:
        """Return the known token, or a new one. Jobs that start together wait for the first to get it."""
        with self._lock:
            turn = self._turns.setdefault((installation, name.lower()), threading.Lock())
        with turn:
            return self._known_or_new(installation, name, only_reads=only_reads)

    def _known_or_new(self, installation: int, name: str, *, only_reads: bool) -> Token | None:
        key = (installation, name.lower(), only_reads)
        token, until = self._known.get(key, (None, 0))
        if until > time.time():
            return token
        try:
            with self.as_app() as client:
                token, expires_at = apps.create_token(client, installation, name, only_reads=only_reads)
            until = expires_at - _MARGIN
            redact.remember(token.value, expires=True)
        except Refused:
            if not only_reads:
                raise
            token, until = None, time.time() + _REFUSAL_SECONDS
        with self._lock:
            self._known = {other: each for other, each in self._known.items() if each[1] > time.time()}
            self._known[key] = (token, until)
        return token
