"""Logs one JSON object a line, with the delivery that it is about and no secret."""

import json
import logging
from collections.abc import Sequence
from contextvars import ContextVar
from datetime import UTC, datetime

from viber_gh.text.redact import REDACTED, redact

delivery_id = ContextVar("delivery_id", default="")
_logger = logging.getLogger("viber_gh")


class _JsonFormatter(logging.Formatter):
    """Hides the server's secrets. Only the log does, as a password may be a word that people write."""

    def __init__(self, secrets: Sequence[str]) -> None:
        super().__init__()
        self._secrets = secrets

    def _hidden(self, text: str) -> str:
        for secret in self._secrets:
            text = text.replace(secret, REDACTED)
        return redact(text)

    def format(self, record: logging.LogRecord) -> str:
        facts = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "message": record.getMessage(),
            "delivery": delivery_id.get(),
            "traceback": self.formatException(record.exc_info) if record.exc_info else None,
            **getattr(record, "facts", {}),
        }
        return json.dumps(
            {
                name: self._hidden(each) if isinstance(each, str) else each
                for name, each in facts.items()
                if each
            }
        )


def start(secrets: Sequence[str]) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_JsonFormatter(secrets))
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logging.captureWarnings(True)
    _logger.setLevel(logging.INFO)
    # DBOS adds a handler of its own where it finds none.
    dbos = logging.getLogger("dbos")
    dbos.handlers, dbos.propagate = [handler], False


def info(message: str, **facts: object) -> None:
    _logger.info(message, extra={"facts": facts})


def warning(message: str, *, with_traceback: bool = False, **facts: object) -> None:
    _logger.warning(message, extra={"facts": facts}, exc_info=with_traceback)
