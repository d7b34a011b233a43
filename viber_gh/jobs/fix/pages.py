"""Writes the spec and the plan of a bug's fix. The issue is a stranger's text, and is escaped here."""

from viber_gh.formats.plans import progress
from viber_gh.formats.plans.tasks import Role, Task
from viber_gh.github.model import Issue
from viber_gh.jobs.spec.job import Branch, Seed
from viber_gh.templating.render import render_uncached
from viber_gh.text import escape, markdown, slash

_SUBJECT_WIDTH = 60


def report_of(issue: Issue) -> list[str]:
    """Quote the issue's body, and each comment by its reporter, without what a browser would hide."""
    own = (each.body for each in issue.comments if each.author.same_as(issue.author) and not each.hidden)
    # A question of ours starts with its marker, and the reporter may be the user.
    texts = [issue.body, *(each for each in own if not each.startswith("<!-- viber"))]
    shown = (escape.prose(markdown.without_comments(slash.without_command_lines(each))) for each in texts)
    return [escape.with_whole_links(markdown.quote(each)) for each in shown if each]


def pages(seed: Seed, issue: Issue, branch: Branch | None, command: str) -> dict[str, str]:
    """Render the run's files. Of the issue, only the title reaches the plan."""
    title, verification = escape.line(seed.title), f"{markdown.code_span(command)} -> "
    subject = (
        escape.line(seed.title[:_SUBJECT_WIDTH].rpartition(" ")[0] + " …")
        if len(seed.title) > _SUBJECT_WIDTH
        else title
    )
    tasks = [
        Task(
            id="T1",
            title=f"Reproduce: {subject}",
            role=Role.REPRODUCE,
            covers=("AC1",),
            delivers="A test that fails because of the bug.",
            verification=f"{verification}only the new test starts to fail",
            done_when=("the test is committed",),
        ),
        Task(
            id="T2",
            title=f"Fix: {subject}",
            role=Role.FIX,
            covers=("AC1",),
            depends_on=("T1",),
            delivers="The smallest change that removes the bug's cause.",
            verification=f"{verification}that test passes",
            done_when=("the test is unchanged", "no other test is the worse for it"),
        ),
    ]
    shown = (
        [file for file in seed.triage.shown if escape.one_line(file.path) == file.path] if seed.triage else []
    )
    values = {"seed": seed, "title": title, "shown": shown}
    return {
        "spec.md": render_uncached("specs/bug_spec.md", **values, report=report_of(issue)),
        "plan.md": render_uncached("specs/bug_plan.md", **values, branch=branch, tasks=tasks),
        "status.md": progress.dump(progress.Progress(), len(tasks)),
    }
