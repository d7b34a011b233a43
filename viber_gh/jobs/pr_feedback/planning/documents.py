"""Writes the picked items down, in plan.md, review.md and threads.md."""

import re
from collections.abc import Mapping, Sequence
from pathlib import PurePosixPath

from viber_gh.formats.plans.sent import Sent
from viber_gh.formats.plans.tasks import Task, in_file_order
from viber_gh.formats.plans.verification import NO_STRAY_MARKERS
from viber_gh.jobs.ci import job as ci
from viber_gh.jobs.pr_feedback.entries import FeedbackEntry
from viber_gh.jobs.pr_feedback.judging.classify import ItemClass
from viber_gh.jobs.pr_feedback.locating import clone
from viber_gh.jobs.pr_feedback.locating.place import Excerpt, LineStatus
from viber_gh.jobs.pr_feedback.planning.tasks import NOT_PICKED, PlanUpdate
from viber_gh.jobs.pr_feedback.review import PullFeedback
from viber_gh.jobs.pr_feedback.workspace import TaskRecord, by_task
from viber_gh.templating.render import render
from viber_gh.text import escape, markdown

_EXCERPT_LINES = 40
_EXCERPT_WIDTH = 240
_USUAL_CHECK = f"{NO_STRAY_MARKERS} -> prints nothing"
# viber allows no prefix such as "fix:" in a task's title.
_LABEL = re.compile(r"[A-Za-z-]{1,12}(?:[ ]?\([\w ,-]{1,24}\))?!?: +(?=\S)")
_THREADS_HEADING = re.compile(r"^(?=## \d+ - |### \S+ - \d|comment-id:)", re.MULTILINE)


def write(
    review: PullFeedback, picked: Sequence[FeedbackEntry], update: PlanUpdate, failures: Sequence[ci.Failure]
) -> list[str]:
    """Write the plan and the files beside it. Return a notice for each file that had to be moved aside."""
    workspace, records = review.workspace, by_task(update.state.tasks)
    plan = _plan(review, records, picked, failures)
    summary = render(
        "feedback/review.md", pull=review.pull, entries=picked, replies=workspace.folder / "replies"
    )
    threads = render("feedback/threads.md", entries=review.entries, whole=_whole_comment)
    with workspace.locked():
        # The ids go first: after a crash, a plan with ids that are not recorded would pass for the user's.
        workspace.save_progress(update.progress, len(records))
        workspace.save_state(update.state)
        notices = [
            workspace.refresh("plan.md", plan),
            workspace.refresh("review.md", summary),
            workspace.refresh("threads.md", threads),
        ]
        for entry in picked:
            if (sent := review.drafts.by_key[entry.key].sent).texts:
                workspace.write(Sent.file_for(entry.key), sent.dump())
        workspace.path("replies").mkdir(exist_ok=True)
    return list(filter(None, notices))


def _plan(
    review: PullFeedback,
    records: Mapping[str, Sequence[TaskRecord]],
    picked: Sequence[FeedbackEntry],
    failures: Sequence[ci.Failure],
) -> str:
    failed = {each.key: each for each in failures}
    entries = {entry.key: entry for entry in picked}
    tasks = []
    for task_id, members in records.items():
        if sharing := [entries[each.key] for each in members if each.key in entries]:
            tasks.append(_task(task_id, sharing, review))
        elif failure := failed.get(members[0].key):
            tasks.append(ci.task_for(task_id, failure))
        else:
            tasks.append(_closed_task(members))
    tasks = in_file_order(tasks)
    paths = dict.fromkeys(path for task in tasks for path in task.files)
    caveat, folder = clone.caveat(review.code, review.pull), review.workspace.shown("")
    return render(
        "feedback/plan.md", pull=review.pull, tasks=tasks, paths=paths, caveat=caveat, folder=folder
    )


def _whole_comment(body: str) -> str:
    """Indent the lines of a comment that would pass for headings of threads.md."""
    return _THREADS_HEADING.sub(" ", escape.printable(body).strip("\n"))


def _title(headline: str) -> str:
    label = _LABEL.match(headline)
    text = headline[label.end() :] if label else headline
    return markdown.edit_prose(text, lambda prose: escape.unlinked(prose).replace("<", "&lt;"))


def _task(task_id: str, sharing: Sequence[FeedbackEntry], review: PullFeedback) -> Task:
    """Describe the task for one item, or for several that make the same point."""
    workspace, verify = review.workspace, review.config.verify
    entry, *others = sharing
    place, keys = entry.place, ", ".join(each.key for each in sharing)
    reply_file = workspace.shown(f"replies/{entry.key}.md")
    reviewers = list(dict.fromkeys(each.item.opening.author.login for each in sharing))
    reviewer = " and ".join(reviewers)
    trailer = f"a pushed commit has the trailer `Addresses: {keys}`"
    if entry.planned_class is ItemClass.PROBLEM:
        verb = "ask" if len(reviewers) > 1 else "asks"
        delivers = f"The change that {reviewer} {verb} for, or the reason against it."
        if all(each.is_probably_fixed for each in sharing):
            delivers = f"Only a reply to {reviewer}, if the code now does what was asked."
        # Not redacted, since it is run as it is written here.
        verification = f"{' '.join(verify.split())} -> passes" if verify else _USUAL_CHECK
        done_when = (
            "every point in the conversation is dealt with",
            f"{trailer}, or `{reply_file}` holds the reply",
        )
    else:
        delivers = f"An answer to {reviewer}."
        verification = f"test -s {reply_file} -> succeeds"
        done_when = ("every question in the conversation is answered", f"`{reply_file}` holds the reply")
    language = PurePosixPath(place.path).suffix[1:] if place else ""
    notes = render(
        "feedback/task.md",
        entry=entry,
        pull=review.pull,
        others=others,
        draft=review.drafts.by_key[entry.key],
        threads=workspace.shown("threads.md"),
        listing=lambda excerpt: markdown.fenced(_listing(excerpt), language if language.isalnum() else ""),
    )
    return Task(
        id=task_id,
        title=_title(entry.headline),
        delivers=delivers,
        verification=verification,
        done_when=done_when,
        covers=("AC1",),
        files=(escape.one_line(place.path),) if place and place.status is not LineStatus.FILE_GONE else (),
        addresses=keys,
        notes=notes.strip(),
    )


def _closed_task(members: Sequence[TaskRecord]) -> Task:
    record = members[0]
    return Task(
        id=record.id,
        title=_title(record.title),
        delivers=f"Nothing, because {record.closed_as or NOT_PICKED}.",
        verification="true -> nothing to check",
        done_when=("nothing is left to do",),
        covers=("AC1",),
        addresses=", ".join(each.key for each in members),
    )


def _listing(excerpt: Excerpt) -> str:
    """Number an excerpt's lines, so that none of them can pass for one of the plan's own."""
    width = len(str(excerpt.first_line + len(excerpt.lines)))
    rows = []
    for number, line in enumerate(excerpt.lines, excerpt.first_line):
        code = escape.printable(line).replace("\n", " ")
        code = code if len(code) <= _EXCERPT_WIDTH else code[:_EXCERPT_WIDTH] + "…"
        rows.append(f"{'>' if number in excerpt.marked else ' '} {number:>{width}} | {code}".rstrip())
    if len(rows) > _EXCERPT_LINES:
        half = _EXCERPT_LINES // 2
        rows[half:-half] = [f"  … {len(rows) - _EXCERPT_LINES} more lines"]
    return "\n".join(rows)
