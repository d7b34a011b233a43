"""The part of our comment on a pull request that tells of its failed checks."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass
from urllib.parse import quote

from viber_gh.formats.workflows.workflow import RELAY_NAME
from viber_gh.github.failures import Refused
from viber_gh.github.reads.checks import Check, read_checks
from viber_gh.jobs.ci.diagnosis import Diagnoser
from viber_gh.jobs.ci.failure import Failure
from viber_gh.jobs.ci.revision import Revision
from viber_gh.jobs.ci.standing import standing_of
from viber_gh.jobs.event_context import EventContext
from viber_gh.templating.render import render_comment
from viber_gh.text import escape

SIZE_LIMIT = 25_000
_MOST_FAILURES = 20
_MOST_NAMED = 5
_NAME_WIDTH = 150
_SECTION = re.compile(
    r"^<!-- viber-gh:checks (\w+) (\w+) -->\n(.*?)\n<!-- /viber-gh:checks -->$", re.M | re.S
)


@dataclass(frozen=True)
class ChecksSection:
    """The text, with what it was made from, so that later events need not read the logs again."""

    commit: str
    digest: str
    text: str

    @classmethod
    def found_in(cls, comment: str) -> "ChecksSection | None":
        match = _SECTION.search(comment)
        return cls(*match.groups()) if match else None

    def __str__(self) -> str:
        return f"<!-- viber-gh:checks {self.commit} {self.digest} -->\n{self.text}\n<!-- /viber-gh:checks -->"


def section_for(
    ctx: EventContext, old: ChecksSection | None, *, was_asked_for: bool, explained: Sequence[str]
) -> ChecksSection | None:
    """Bring the section up to date, or return None if no check is red.

    `explained` names the checks to leave out, because another part of the comment says why they failed.
    """
    pull = ctx.pull
    if not (pull.may_have_failed_checks and (ctx.config.ci.comment or was_asked_for or old)):
        return None
    if not was_asked_for and ctx.snapshot and ctx.snapshot.checks:
        # The whole checks are read only if there is something new to explain.
        seen = _to_explain(standing_of(ctx.snapshot.checks).failed, explained)
        if old and (old.commit, old.digest) == (pull.head_sha, _digest(seen)):
            return old
        if not any(each.run for each in seen):
            return None
    try:
        failed = standing_of(read_checks(ctx.client, pull.repo, pull.head_sha, pull.number)).failed
    except Refused as refusal:
        if was_asked_for or not refusal.lacks_permission:
            raise
        ctx.user.warn(f"{refusal.cause} {refusal.remedy}")
        return old if old and old.commit == pull.head_sha else None
    failed = _to_explain(failed, explained)
    digest = _digest(failed)
    if old and (old.commit, old.digest) == (pull.head_sha, digest) and not was_asked_for:
        return old
    # No event tells us when another service's check turns green, so it alone starts no section.
    is_worth_telling = ctx.config.ci.comment and any(each.run for each in failed)
    if not failed or not (is_worth_telling or was_asked_for):
        return None
    # Our comment must not recommend a command that the pull request's author wrote.
    failures = Diagnoser(ctx, Revision.of(pull), trusts_workflow=False).diagnose(failed).failures
    return ChecksSection(pull.head_sha, digest, _text(ctx, failures))


def _to_explain(failed: Sequence[Check], explained: Sequence[str]) -> list[Check]:
    return [each for each in failed if each.name not in explained and not _is_the_relays(each)]


def _is_the_relays(check: Check) -> bool:
    """The relay's checks land on the default branch's commit, which can be a pull request's head too."""
    return bool(check.run and (check.run.event, check.run.workflow) == ("workflow_run", RELAY_NAME))


def _digest(failed: Sequence[Check]) -> str:
    return hashlib.sha256(ascii([(each.id, each.name, each.url) for each in failed]).encode()).hexdigest()[
        :12
    ]


def _text(ctx: EventContext, failures: Sequence[Failure]) -> str:
    """Render the failures. If that is too long, the last ones lose their excerpts, and then their entries."""
    shown = [_facts(each) for each in failures[:_MOST_FAILURES]]
    while True:
        text = render_comment(
            "checks.md",
            ctx.root,
            failures=shown,
            left_out=len(failures) - len(shown),
            commit=ctx.pull.head_sha,
            pull_number=ctx.pull.number,
        )
        if len(text) <= SIZE_LIMIT or not shown:
            return text
        if with_excerpt := [each for each in shown if each["excerpt"]]:
            with_excerpt[-1]["excerpt"] = ""
        else:
            shown.pop()


def _facts(failure: Failure) -> dict[str, object]:
    symptoms, reproduction = failure.symptoms, failure.reproduction
    return {
        "check": escape.code(failure.name, _NAME_WIDTH),
        "others": len(failure.checks) - 1,
        "required": failure.is_required,
        "step": escape.code(failure.step, _NAME_WIDTH) if failure.step else "",
        "url": _link(failure.url),
        "cause": failure.verdict.cause,
        "evidence": escape.line(failure.verdict.evidence.replace("`", "'")),
        "evidence_url": _link(failure.verdict.url),
        "tests": [escape.code(each, _NAME_WIDTH) for each in symptoms.test_names[:_MOST_NAMED]],
        "more_tests": max(len(symptoms.test_names) - _MOST_NAMED, 0),
        "files": [escape.code(str(each), _NAME_WIDTH) for each in symptoms.places[:_MOST_NAMED]],
        "command": escape.code_block(reproduction.command, "sh") if reproduction else "",
        "excerpt": escape.code_block(symptoms.excerpt.text, "text") if symptoms.excerpt.text else "",
        "note": escape.line(failure.note),
    }


def _link(url: str) -> str:
    """Make a link's target of an address that another service gave."""
    return quote(url, safe=":/?#&=%+@,;~") if url.startswith(("https://", "http://")) else ""
