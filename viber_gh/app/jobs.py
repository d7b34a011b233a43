"""One try at a delivery, through the same table as the Action, and the verdict on it."""

import shutil
import threading
import time
from collections import OrderedDict
from dataclasses import dataclass
from functools import partial
from typing import Literal

from viber_gh import files, render
from viber_gh.app import logs
from viber_gh.app.auth import Tokens
from viber_gh.app.clones import Clones
from viber_gh.app.delivery import CHANGES_OF_ACCESS, Delivery
from viber_gh.app.settings import ServerSettings
from viber_gh.config import ModelConfig, ModelsConfig
from viber_gh.counts import counted
from viber_gh.errors import BadInput, NotAuthenticated, ViberError
from viber_gh.events import dispatch
from viber_gh.events.context import Hosted, Settings
from viber_gh.events.payload import RERUNS, read_event
from viber_gh.events.result import Result
from viber_gh.github import contents
from viber_gh.github.event_writes import React
from viber_gh.github.failures import RateLimited, Refused, TimedOut
from viber_gh.github.model import Repo
from viber_gh.github.writer import Status
from viber_gh.redact import redact

_REMEMBERED_REFRESHES = 5_000
# A write that timed out may still be on its way.
_AFTER_TIME_OUT = 30


@dataclass(frozen=True)
class Verdict:
    kind: Literal["done", "limited", "failed", "hopeless"]
    detail: str
    wait: float = 0


def refreshes_of(delivery: Delivery) -> list[str] | None:
    """Its jobs, if they only bring a pull request up to date. Empty if it has nothing to do at all."""
    if delivery.event in (*CHANGES_OF_ACCESS, *RERUNS, "merge_group"):
        return None
    jobs, commands = dispatch.work_for(read_event(delivery.event, delivery.payload), is_hosted=True)
    return [job.name for job in jobs] if all(job.is_refresh for job in jobs) and not commands else None


class Jobs:
    def __init__(self, settings: ServerSettings) -> None:
        self.tokens = Tokens(settings)
        self.clones = Clones(settings.folder, settings.host, settings.clone_bytes)
        self._settings = settings
        model = ModelConfig.model_validate({"model": settings.model, "base-url": settings.model_url})
        self._models = ModelsConfig(default=model if settings.model else None)
        self._lock = threading.Lock()
        self._refreshed: OrderedDict[tuple[str, str], float] = OrderedDict()

    def is_covered(self, delivery: Delivery, refreshes: list[str]) -> bool:
        """A refresh that began after the event has seen what it tells of."""
        return all(
            self._refreshed.get((delivery.subject, name), 0) > delivery.received_at for name in refreshes
        )

    def attempt(self, delivery: Delivery) -> Verdict:
        logs.delivery_id.set(delivery.id)
        render.is_confined.set(True)
        started = time.time()
        try:
            verdict = (
                self._remove(delivery) if delivery.event in CHANGES_OF_ACCESS else self._handle(delivery)
            )
        except ViberError as error:
            verdict = self._verdict(delivery, [error])
        except Exception as error:  # One job's fault must not take the others' server down.
            logs.warning("Unexpected error.", with_traceback=True)
            kind: Literal["failed", "hopeless"] = "failed" if isinstance(error, OSError) else "hopeless"
            verdict = Verdict(kind, redact(f"Unexpected {type(error).__name__}: {error}"))
        if verdict.kind == "done":
            self._note_refresh(delivery, started)
        log = logs.info if verdict.kind == "done" else logs.warning
        log(
            verdict.detail,
            subject=delivery.subject,
            result=verdict.kind,
            seconds=round(time.time() - started, 3),
        )
        return verdict

    def _note_refresh(self, delivery: Delivery, started: float) -> None:
        with self._lock:
            for name in refreshes_of(delivery) or ():
                self._refreshed[delivery.subject, name] = started
                self._refreshed.move_to_end((delivery.subject, name))
            while len(self._refreshed) > _REMEMBERED_REFRESHES:
                self._refreshed.popitem(last=False)

    def _remove(self, delivery: Delivery) -> Verdict:
        self.forget(
            delivery.installation,
            delivery.payload["repositories"] if delivery.event != "installation" else None,
        )
        return Verdict("done", "Forgot the tokens, and any clones that it has lost.")

    def forget(self, installation: int, repositories: list[str] | None = None) -> None:
        self.tokens.forget(installation)
        # Triage's index holds words of the code, and does not know whose.
        if self.clones.remove(installation, repositories) and (
            index := files.cache_folder("triage", create=False)
        ):
            shutil.rmtree(index, ignore_errors=True)

    def _handle(self, delivery: Delivery) -> Verdict:
        repo = read_event(delivery.event, delivery.payload).repo
        token = self.tokens.for_repository(delivery.installation, repo.name)
        with self.clones.lent(delivery.installation, lambda: token.value) as fetch:
            settings = Settings(
                dry_run=False,
                write_interval=self._settings.write_interval,
                model_timeout=self._settings.model_timeout,
                config_path=None,
                clone=None,
                hosted=Hosted(fetch, partial(self._owners_config, delivery), self._models),
            )
            result = dispatch.handle(
                delivery.event, delivery.payload, partial(self.tokens.client, token), settings
            )
        for warning in result.warnings:
            logs.warning(warning)
        return (
            self._verdict(delivery, _failures(result))
            if _failures(result)
            else Verdict("done", _account(result))
        )

    def _owners_config(self, delivery: Delivery, path: str) -> bytes | None:
        if not (token := self.tokens.to_read(delivery.installation, ".github")):
            return None
        with self.tokens.client(token) as client:
            return contents.read_file(client, Repo(delivery.owner, ".github"), path)

    def _verdict(self, delivery: Delivery, errors: list[ViberError]) -> Verdict:
        detail = redact(
            " ".join(dict.fromkeys(str(each) if _is_lasting(each) else each.cause for each in errors))
        )
        if any(isinstance(each, NotAuthenticated | Refused) for each in errors):
            self.tokens.forget(delivery.installation)
        if waits := [each.wait for each in errors if isinstance(each, RateLimited)]:
            return Verdict("limited", detail, max(waits))
        if all(map(_is_lasting, errors)):
            return Verdict("hopeless", detail)
        return Verdict("failed", detail, _AFTER_TIME_OUT * any(isinstance(each, TimedOut) for each in errors))


def _is_lasting(error: ViberError) -> bool:
    """It needs a person."""
    return isinstance(error, BadInput | Refused)


def _failures(result: Result) -> list[ViberError]:
    refused = (
        Refused(f"could not {each.write.action}. {each.note.removeprefix('GitHub refused: ')}")
        for each in result.outcomes
        if each.is_final and not isinstance(each.write, React)
    )
    return [
        *result.errors,
        *refused,
        *(each.error for each in result.outcomes if each.error and not each.is_final),
    ]


def _account(result: Result) -> str:
    writes = sum(each.status is Status.DONE for each in result.outcomes)
    ran = ", ".join(result.jobs) or ("an answer" if "answer" in result.reports else "no job")
    return " ".join([f"Ran {ran}, with {counted(writes, 'write')}.", *result.warnings[: result.is_gone]])
