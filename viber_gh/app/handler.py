"""Makes one attempt at a delivery, with the same jobs as the Action, and says whether to try again."""

import time
from dataclasses import dataclass
from functools import partial
from typing import Literal

from viber_gh.app import logs
from viber_gh.app.auth import Tokens
from viber_gh.app.clones import Clones
from viber_gh.app.delivery import CHANGES_OF_ACCESS, Delivery
from viber_gh.app.file_cache import FileCache
from viber_gh.app.refreshes import Refreshes
from viber_gh.app.settings import ServerSettings
from viber_gh.app.store import Store
from viber_gh.config.schema import ModelConfig, ModelsConfig
from viber_gh.errors import BadInput, NotAuthenticated, ViberError
from viber_gh.events import dispatch
from viber_gh.github.client import Client
from viber_gh.github.failures import RateLimited, Refused, TimedOut
from viber_gh.github.payload import read_event
from viber_gh.github.writer import WriteOutcome, WriteStatus
from viber_gh.github.writes.acknowledgements import React
from viber_gh.github.writes.checks import ReportCheck
from viber_gh.jobs.event_context import AppServices, EventSettings
from viber_gh.jobs.event_result import EventResult
from viber_gh.templating import render
from viber_gh.text.counts import counted
from viber_gh.text.redact import redact

# A write that timed out may still be on its way.
_AFTER_TIME_OUT = 30
_NO_CHECKS = "No check run was posted, because the installation lacks `checks: write`."


@dataclass(frozen=True)
class DeliveryResult:
    """How an attempt ended. After `limited` or `failed`, the next comes in `wait` seconds or more."""

    kind: Literal["done", "limited", "failed", "hopeless"]
    detail: str
    wait: float = 0


class DeliveryHandler:
    """Runs deliveries, and holds what they share: tokens, files, clones and the store."""

    def __init__(self, settings: ServerSettings) -> None:
        self.tokens = Tokens(settings)
        self.clones = Clones(settings)
        self.files = FileCache()
        self.refreshes = Refreshes()
        self.store = Store(settings.database)
        self._settings = settings
        model = ModelConfig.model_validate({"model": settings.model, "base-url": settings.model_url})
        self._models = ModelsConfig(default=model if settings.model else None)

    def attempt(self, delivery: Delivery) -> DeliveryResult:
        """Try a delivery once and log the outcome. This never raises."""
        logs.delivery_id.set(delivery.id)
        render.is_confined.set(True)
        started, head = time.time(), None
        try:
            if delivery.event in CHANGES_OF_ACCESS:
                outcome = self._forget_access(delivery)
            else:
                result = self._handle(delivery)
                outcome, head = self._judge(delivery, result), result.head
        except ViberError as error:
            outcome = self._failed(delivery, [error])
        except Exception as error:  # One job's fault must not take the others' server down.
            logs.warning("Unexpected error.", with_traceback=True)
            kind: Literal["failed", "hopeless"] = "failed" if isinstance(error, OSError) else "hopeless"
            outcome = DeliveryResult(kind, redact(f"Unexpected {type(error).__name__}: {error}"))
        if outcome.kind in ("done", "hopeless"):
            self.refreshes.note(delivery, started, head, is_parked=outcome.kind == "hopeless")
        log = logs.info if outcome.kind == "done" else logs.warning
        log(
            outcome.detail,
            subject=delivery.subject,
            result=outcome.kind,
            seconds=round(time.time() - started, 3),
        )
        return outcome

    def _forget_access(self, delivery: Delivery) -> DeliveryResult:
        """Remove what we hold for an installation or for repositories that the App has lost."""
        repositories = delivery.payload["repositories"] if delivery.event != "installation" else None
        self.tokens.forget(delivery.installation)
        self.files.forget(delivery.installation)
        self.clones.remove(delivery.installation, repositories)
        # A suspension can be lifted, and its deliveries can then be retried.
        if delivery.payload["action"] in ("deleted", "removed"):
            lost = [
                each.id
                for each in self.store.parked_deliveries()
                if each.installation == delivery.installation
                and (repositories is None or each.is_about(repositories))
            ]
            self.store.discard(lost)
        return DeliveryResult(
            "done", "Forgot the tokens, and the clones and parked deliveries of what it has lost."
        )

    def _handle(self, delivery: Delivery) -> EventResult:
        repo = read_event(delivery.event, delivery.payload).repo
        token = self.tokens.for_repository(delivery.installation, repo.name)
        connect = partial(self.tokens.client, token, answers=self.files.of(delivery.installation))
        with self.clones.lend(delivery.installation, connect) as fetch:
            settings = EventSettings(
                dry_run=False,
                write_interval=self._settings.write_interval,
                model_timeout=self._settings.model_timeout,
                config_path=None,
                clone=None,
                app=AppServices(fetch, partial(self._connect_to_owners, delivery), self._models),
            )
            return dispatch.handle(delivery.event, delivery.payload, connect, settings)

    def _judge(self, delivery: Delivery, result: EventResult) -> DeliveryResult:
        for warning in result.warnings:
            logs.warning(warning)
        if failures := _failures(result):
            return self._failed(delivery, failures)
        if any(map(_is_forbidden_check, result.outcomes)):
            # A new token has the permission as soon as it is granted.
            self.tokens.forget(delivery.installation)
            logs.warning(_NO_CHECKS)
            return DeliveryResult("done", f"{_describe(result)} {_NO_CHECKS}")
        return DeliveryResult("done", _describe(result))

    def _connect_to_owners(self, delivery: Delivery) -> Client | None:
        token = self.tokens.to_read(delivery.installation, ".github")
        return self.tokens.client(token, answers=self.files.of(delivery.installation)) if token else None

    def _failed(self, delivery: Delivery, errors: list[ViberError]) -> DeliveryResult:
        """Decide from an attempt's errors whether and when to try again."""
        detail = redact(
            " ".join(dict.fromkeys(str(each) if _is_lasting(each) else each.cause for each in errors))
        )
        if any(isinstance(each, NotAuthenticated | Refused) for each in errors):
            self.tokens.forget(delivery.installation)
        if waits := [each.wait for each in errors if isinstance(each, RateLimited)]:
            return DeliveryResult("limited", detail, max(waits))
        if all(map(_is_lasting, errors)):
            return DeliveryResult("hopeless", detail)
        timed_out = any(isinstance(each, TimedOut) for each in errors)
        return DeliveryResult("failed", detail, _AFTER_TIME_OUT if timed_out else 0)


def _is_lasting(error: ViberError) -> bool:
    """Tell whether an error stays until a person fixes its cause."""
    return isinstance(error, BadInput | Refused)


def _is_forbidden_check(outcome: WriteOutcome) -> bool:
    """Tell whether a check run lacked its permission. Owners may withhold that, and comments still work."""
    error = outcome.error
    return isinstance(outcome.write, ReportCheck) and isinstance(error, Refused) and error.lacks_permission


def _failures(result: EventResult) -> list[ViberError]:
    refused = (
        Refused(f"could not {each.write.action}. {each.note.removeprefix('GitHub refused: ')}")
        for each in result.outcomes
        if each.is_final and not isinstance(each.write, React) and not _is_forbidden_check(each)
    )
    return [
        *result.errors,
        *refused,
        *(each.error for each in result.outcomes if each.error and not each.is_final),
    ]


def _describe(result: EventResult) -> str:
    writes = sum(each.status is WriteStatus.DONE for each in result.outcomes)
    ran = ", ".join(result.jobs) or ("an answer" if "answer" in result.reports else "no job")
    text = f"Ran {ran}, with {counted(writes, 'write')}."
    return f"{text} {result.warnings[0]}" if result.is_gone else text
