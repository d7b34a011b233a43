"""Turns a commit's failed checks into failures: reads their logs, groups them, and judges each group."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from viber_gh.formats.workflows.jobs import JobDefinition, Step, find_job
from viber_gh.git.snapshot import CommitTree
from viber_gh.github.reads.checks import Check
from viber_gh.jobs.ci import causes, commands, job_logs
from viber_gh.jobs.ci.code import Code, CodeInClone, CodeOnGitHub
from viber_gh.jobs.ci.failure import Cause, Failure, Symptoms, Verdict, fingerprint
from viber_gh.jobs.ci.job_logs import JobLog
from viber_gh.jobs.ci.logs.excerpt import Excerpt
from viber_gh.jobs.ci.logs.marks import Mark, shape_of
from viber_gh.jobs.ci.other_runs import OtherRuns
from viber_gh.jobs.ci.revision import Revision, changed_files
from viber_gh.jobs.context import Context
from viber_gh.system import cancellation
from viber_gh.system.lazy import cached_property

MOST_LOGS = 60
_LINKED_AMONG = 5
_SHORT_OUTPUT = 15
_MATRIX_VALUES = re.compile(r" \(.*\)")
_SPEAKS_OF_JOBS = re.compile(r"\b(?:needs|jobs?|checks)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Diagnosis:
    """The failures, and the checks that only report one of them."""

    failures: Sequence[Failure]
    echoes: Sequence[Check]


@dataclass
class _Group:
    checks: list[Check]
    log: JobLog
    """That of the first check, which speaks for all."""
    symptoms: Symptoms
    """Those of that log."""


class Diagnoser:
    """Diagnoses the checks of one commit."""

    def __init__(self, ctx: Context, revision: Revision, *, trusts_workflow: bool = True) -> None:
        """Without `trusts_workflow`, commands come from the default branch's workflow, not the commit's."""
        self._ctx, self._revision, self._repo = ctx, revision, revision.subject.repo
        self.other_runs = OtherRuns(ctx.client, revision)
        if ctx.checkout and ctx.checkout.present([revision.commit]):
            self._code: Code = CodeInClone(CommitTree(ctx.root, revision.commit))
        else:
            self._code = CodeOnGitHub(ctx.client, self._repo, revision.commit)
        self._workflows = self._code if trusts_workflow else CodeOnGitHub(ctx.client, self._repo, None)
        self._definitions: dict[tuple[str, str], JobDefinition | None] = {}

    def diagnose(self, failed: Sequence[Check]) -> Diagnosis:
        groups: dict[object, _Group] = {}
        echoes = []
        for index, check in enumerate(self._ctx.user.progress(failed, "Reading logs")):
            cancellation.check()
            if index < MOST_LOGS or not check.run:
                heading = step.heading if (step := self._step(check)) else check.step
                log = job_logs.read_job_log(self._ctx.client, self._repo, check, heading)
            else:
                log = job_logs.without_log(check, f"Only the logs of the first {MOST_LOGS} jobs are read.")
            symptoms = Symptoms.of(log.excerpt, self._code)
            if self._is_echo(check, symptoms, failed):
                echoes.append(check)
            else:
                identity = self._identity(check, symptoms, log.note)
                groups.setdefault(identity, _Group([], log, symptoms)).checks.append(check)
        failures = _with_keys([self._failure(group) for group in groups.values()])
        return Diagnosis(failures, echoes)

    @cached_property
    def _changed(self) -> frozenset[str]:
        return changed_files(self._ctx, self._revision)

    def _definition(self, check: Check) -> JobDefinition | None:
        if not (check.run and check.run.path):
            return None
        key = (check.run.path, check.name)
        if key not in self._definitions:
            self._definitions[key] = find_job(self._workflows.text, *key)
        return self._definitions[key]

    def _step(self, check: Check) -> Step | None:
        definition = self._definition(check)
        return definition.step_named(check.step) if definition else None

    def _is_echo(self, check: Check, symptoms: Symptoms, failed: Sequence[Check]) -> bool:
        """Tell whether a job ran after another had failed, and has no failure of its own to show."""
        earlier = [
            each
            for each in failed
            if each.run
            and each.run == check.run
            and each.started_at < check.started_at
            and each.completed_at <= check.started_at
        ]
        if not earlier or check.state != "FAILURE" or _has_own_failure(symptoms):
            return False
        if definition := self._definition(check):
            needed = definition.follows_failures_of
            return any(job.id in needed for job in map(self._definition, earlier) if job)
        said = "\n".join([check.step, *(line.text for line in symptoms.excerpt.lines)])
        return len(symptoms.excerpt.lines) < _SHORT_OUTPUT and bool(_SPEAKS_OF_JOBS.search(said))

    def _identity(self, check: Check, symptoms: Symptoms, note: str) -> object:
        """Return what checks with one cause share. Those that say nothing are one only within a matrix."""
        if not check.run:
            return check.name, check.service
        marks = frozenset(fingerprint(symptoms.excerpt)) or (_MATRIX_VALUES.sub("", check.name), note)
        is_flaky = bool(self.other_runs.passed_attempt(check))
        # Two packages may each have a test of one name, or the same error in a file of one name.
        if symptoms.tests:
            return marks, frozenset(each.known.path for each in symptoms.tests if each.known), is_flaky
        return marks, frozenset(each.path for each in symptoms.places), shape_of(check.step), is_flaky

    def _failure(self, group: _Group) -> Failure:
        check = group.checks[0]
        comparison = self._comparison(group.checks)
        symptoms = group.symptoms
        if (passed := comparison.passed_job) and group.log.lines:
            excerpt = job_logs.without_noise(self._ctx.client, self._repo, group.log, passed.id)
            symptoms = Symptoms.of(excerpt, self._code)
        verdict = causes.judge(symptoms, check.step, comparison)
        if not check.run and verdict.cause is not Cause.THIS_CHANGE:
            verdict = Verdict(Cause.UNKNOWN, "It has no log here, and no run on the base to compare with.")
        step = self._step(check)
        return Failure(
            name=check.name,
            step=check.step,
            url=_link(check, symptoms.excerpt, step),
            symptoms=symptoms,
            verdict=verdict,
            reproduction=commands.reproduction_of(check.name, step, symptoms, self._ctx.config, self._code),
            checks=group.checks,
            changed=self._changed,
            note=group.log.note,
        )

    def _comparison(self, checks: Sequence[Check]) -> causes.Comparison:
        """Find the other runs of a group's jobs, and read the base's log if it is red there."""
        check = checks[0]
        # If one job of the group passes on the base, the failure is not the base's, though others are red.
        on_base = [self.other_runs.on_base(each) for each in checks]
        base_job = next((job for job in on_base if job and job.conclusion == "success"), on_base[0])
        base_excerpt = None
        if base_job and base_job.conclusion == "failure":
            base_excerpt = job_logs.other_excerpt(self._ctx.client, self._repo, base_job.id)
        return causes.Comparison(
            passed_attempt=self.other_runs.passed_attempt(check),
            base=self._revision.base,
            on_base=base_job,
            base_excerpt=base_excerpt,
            changed=self._changed,
            workflow=check.run.path if check.run else "",
        )


def _has_own_failure(symptoms: Symptoms) -> bool:
    """Tell whether a log names a test, a place or an error that is not about other jobs."""
    if symptoms.tests or symptoms.places or causes.lost_runner(symptoms):
        return True
    return any(
        line.mark is Mark.PLACE or (line.mark is Mark.ERROR and not _SPEAKS_OF_JOBS.search(line.text))
        for line in symptoms.excerpt.lines
    )


def _link(check: Check, excerpt: Excerpt, step: Step | None) -> str:
    """Link to the first of the best lines. GitHub counts from a step's heading, and an action has several."""
    if not (check.run and check.step_number):
        return check.url
    in_log = [line for line in excerpt.best_first if line.number]
    best = min(in_log[:_LINKED_AMONG], key=lambda line: line.number, default=None)
    is_own = best and best.step.name in (check.step, step.heading if step else None)
    line = best.number - best.step.first_line + 1 if best and is_own else 1
    return f"{check.url}#step:{check.step_number}:{line}"


def _with_keys(failures: Sequence[Failure]) -> list[Failure]:
    """Name each failure by its job and step, so that it keeps its task when it fails again."""
    keyed: dict[str, Failure] = {}
    for failure in failures:
        run = failure.checks[0].run
        names = [_MATRIX_VALUES.sub("", failure.name), failure.name, f"{failure.name} {len(keyed)}"]
        texts = (f"{run.workflow if run else ''}\n{name}\n{failure.step}" for name in names)
        keys = (f"check-{hashlib.sha256(text.encode(errors='replace')).hexdigest()[:6]}" for text in texts)
        key = next(each for each in keys if each not in keyed)
        keyed[key] = replace(failure, key=key)
    return list(keyed.values())
