"""Which event and which command starts which job. A new job adds its rows here."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from viber_gh.events import form_jobs, issue_jobs, pull_jobs, qa_jobs, spec_jobs
from viber_gh.events.context import Context
from viber_gh.github.payload import RERUNS, Event
from viber_gh.text import slash


@dataclass(frozen=True)
class Job:
    name: str
    run: Callable[[Context], None]
    for_bots: bool
    is_for: Callable[[Event], bool] = lambda _: True
    is_refresh: bool = False
    """It works from the pull request as it is, so one run stands for all the events before it."""
    only_in_workflows: bool = False


@dataclass(frozen=True)
class SlashCommand:
    """Its least role is the config key of the same name."""

    run: Callable[[Context, Sequence[str]], None] | None
    on: Literal["an issue", "a pull request"] | None
    for_author: bool = False
    """Whoever opened the issue or the pull request needs no role."""


_TRIAGE = Job("triage", issue_jobs.triage_if_configured, for_bots=False)
# Review bots give feedback, and Dependabot pushes.
_FEEDBACK = Job("feedback", pull_jobs.catch_up, for_bots=True, is_refresh=True)


def _is_remark(event: Event) -> bool:
    """An ACK or an answer in the conversation changes what is owed."""
    body = event.said.body if event.said else ""
    return event.is_pull and not body.startswith("<!-- viber") and not slash.is_only_commands(body)


_ANSWERS = Job(
    "answers",
    form_jobs.parse_answers,
    for_bots=True,
    is_for=lambda event: event.has_headings,
    only_in_workflows=True,
)
_LINT = Job("lint", form_jobs.lint_changed, for_bots=True, is_refresh=True)
SPECS = Job("specs", spec_jobs.check_changed, for_bots=True, is_refresh=True)
# A merge queue and auto-merge are bots.
_ARCHIVE = Job("archive", spec_jobs.archive_on_merge, for_bots=True, is_for=lambda event: event.is_merged)

_STATUS = Job("feedback", pull_jobs.report_to_queue, for_bots=True)

_ON_PUSH = (_FEEDBACK, _LINT, SPECS)
# A review's run reports under the same name as a push's, so it must not pass where that one failed.
_ON_REVIEW = (_FEEDBACK, replace(_LINT, only_in_workflows=True), replace(SPECS, only_in_workflows=True))
_ON_PULL: dict[str, tuple[Job, ...]] = {
    **dict.fromkeys(["opened", "reopened", "synchronize"], _ON_PUSH),
    "closed": (_ARCHIVE,),
}

JOBS: dict[str, dict[str, tuple[Job, ...]]] = {
    "issues": {
        "opened": (_TRIAGE, _ANSWERS),
        "edited": (_ANSWERS,),
        "reopened": (_ANSWERS,),
        "labeled": (_ANSWERS,),
    },
    "issue_comment": dict.fromkeys(["created", "edited"], (replace(_FEEDBACK, is_for=_is_remark),)),
    "pull_request": _ON_PULL,
    "pull_request_target": _ON_PULL,
    "merge_group": {"checks_requested": (_STATUS, SPECS)},
    **{name: {"rerequested": _ON_PUSH} for name in RERUNS},
    "pull_request_review": dict.fromkeys(["submitted", "edited", "dismissed"], _ON_REVIEW),
    "pull_request_review_comment": dict.fromkeys(["created", "edited", "deleted"], _ON_REVIEW),
    "pull_request_review_thread": dict.fromkeys(["resolved", "unresolved"], (_FEEDBACK,)),
}

AFTER_E2E = (Job("e2e", qa_jobs.report, for_bots=True), Job("qa", qa_jobs.post_qa_documents, for_bots=True))

CARRY_COMMANDS = {
    "issue_comment": ("created", "edited"),
    "pull_request_review": ("submitted", "edited"),
    "pull_request_review_comment": ("created", "edited"),
}

COMMANDS = {
    "triage": SlashCommand(issue_jobs.triage, "an issue", for_author=True),
    "feedback": SlashCommand(pull_jobs.feedback, "a pull request", for_author=True),
    "reply": SlashCommand(pull_jobs.reply, "a pull request"),
    "defer": SlashCommand(pull_jobs.defer, "a pull request"),
    "dismiss": SlashCommand(pull_jobs.dismiss, "a pull request"),
    "e2e": SlashCommand(qa_jobs.run_again, "a pull request"),
    "archive": SlashCommand(spec_jobs.archive, "a pull request"),
    "help": SlashCommand(None, None),
}
