"""Writes the message of a task's commit."""

from dataclasses import dataclass, replace
from pathlib import Path

from viber_gh.errors import BadInput
from viber_gh.formats.plans.sent import for_a_commit
from viber_gh.formats.plans.tasks import Role
from viber_gh.git import working
from viber_gh.jobs.plan import fixup
from viber_gh.jobs.plan.describe import describe
from viber_gh.jobs.plan.step import PlanStep
from viber_gh.jobs.plan.subject import SUBJECT_LIMIT, agents_cause, agents_subject, split_message
from viber_gh.text import escape


@dataclass(frozen=True)
class CommitMessage:
    """The parts of a commit's message. As a string it is the whole."""

    subject: str
    body: str = ""
    trailer: str = ""
    fixup: str | None = None
    """The `fixup!` line, which goes above the subject."""

    def __str__(self) -> str:
        return "\n\n".join(filter(None, [self.fixup, self.subject, for_a_commit(self.body), self.trailer]))


@dataclass(frozen=True)
class CommitOptions:
    """How the step is to be committed."""

    message: str = ""
    """What the user gave with `-m`."""
    agent_output: str = ""
    as_fixup: bool = False


@dataclass(frozen=True)
class CommitWording:
    """A task's commit message, and the words that go elsewhere."""

    message: CommitMessage | None
    """None if the task gets no commit."""
    for_the_reply_file: str = ""
    """Words of `-m` that would not reach the reviewer otherwise."""
    note: str = ""
    """For the user."""


def compose(root: Path, step: PlanStep, tree: str, reply: str, options: CommitOptions) -> CommitWording:
    """Word the commit that turns HEAD into `tree`. `reply` is what is new in the task's reply file."""
    given, reply = escape.printable(options.message).strip(), escape.printable(reply)
    has_change = bool(working.changed(root, "HEAD", tree))
    if options.as_fixup and step.may_write and not has_change:
        return _without_a_commit(step, given)
    if step.task.fixes_a_check:
        wording = _for_a_check(root, step, tree if has_change else None, given, options.agent_output)
    elif step.is_review:
        wording = _for_a_review(root, step, tree if has_change else None, given, reply, options.agent_output)
    else:
        body = given or (agents_cause(options.agent_output) if step.task.role is Role.FIX else "")
        wording = CommitWording(CommitMessage(escape.one_line(step.task.name), body))
    if not (options.as_fixup and has_change and wording.message):
        return wording
    choice = fixup.choose_target(root, step.plan, step.task, tree)
    return replace(wording, message=replace(wording.message, fixup=choice.subject), note=choice.note)


def _for_a_check(root: Path, step: PlanStep, tree: str | None, given: str, output: str) -> CommitWording:
    """Word the commit that fixes a check. `tree` is None if it changes nothing."""
    if not tree and not given:
        note = "Nothing changed, so there is no commit. If the check stays red, it fails only on its runner."
        return CommitWording(None, note=note)
    subject, body = split_message(given)
    subject = subject or agents_subject(output, step.task) or describe(root, "HEAD", tree or "HEAD")
    return CommitWording(CommitMessage(subject, body))


def _for_a_review(
    root: Path, step: PlanStep, tree: str | None, given: str, reply: str, output: str
) -> CommitWording:
    """Word a review task's commit. `tree` is None if it changes nothing."""
    # A reply does not quote the subject of a commit that changes nothing, so there `-m` is the answer.
    subject, rest = split_message(given) if tree or reply else ("", given)
    body = "\n\n".join(filter(None, [reply, rest]))
    if tree:
        subject = subject or agents_subject(output, step.task) or describe(root, "HEAD", tree)
        message = CommitMessage(subject, body, step.task.trailer)
    elif body:
        subject = subject or _on_its_file("Answer a review comment", step)
        message = CommitMessage(subject, body, f"{step.task.trailer} (no change)")
    else:
        message = CommitMessage(_on_its_file("Make no change for a review comment", step))
    # Where there is a reply file, it is posted in place of the commit's body.
    return CommitWording(message, for_the_reply_file=rest if reply else "")


def _without_a_commit(step: PlanStep, given: str) -> CommitWording:
    if given and not step.is_review:
        raise BadInput(
            f"{step.task.id} changed nothing, so with --fixup there is no commit for the message.",
            "Leave out --fixup or the message.",
        )
    return CommitWording(None, given, "Nothing changed, so there is no commit.")


def _on_its_file(subject: str, step: PlanStep) -> str:
    if len(step.task.files) != 1:
        return subject
    with_file = escape.one_line(f"{subject} on {step.task.files[0]}")
    return with_file if len(with_file) <= SUBJECT_LIMIT else subject
