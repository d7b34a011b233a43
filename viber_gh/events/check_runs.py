"""Gives a pull request's results as check runs, since the App has no job summary."""

from functools import partial

from viber_gh.errors import BadInput
from viber_gh.github.writes.checks import ANNOTATION_LIMIT, Conclusion, ReportCheck
from viber_gh.jobs.event_context import EventContext
from viber_gh.text import escape
from viber_gh.text.counts import counted

FEEDBACK, FILES = "viber-gh / Review feedback", "viber-gh / Specs and forms"


def report(ctx: EventContext, *, has_linted: bool, is_refresh: bool) -> None:
    """Post the check runs for review feedback and for changed files."""
    result, event = ctx.result, ctx.event
    mistakes = [each for each in result.errors if isinstance(each, BadInput)]
    # Other errors are tried again, and a command's mistake is answered in a comment.
    if result.errors and not (mistakes and is_refresh):
        return
    check = partial(ReportCheck, subject=ctx.pull, commit=ctx.checked_commit, occasion=event.rerun)
    checks = []
    if mistakes:
        told = "\n\n".join(escape.line(str(each)) for each in mistakes)
        checks.append(
            check(
                key=FILES if has_linted else FEEDBACK,
                conclusion="failure",
                title="Could not run",
                summary=told,
            )
        )
    elif has_linted:
        found = sorted(result.findings, key=lambda each: each.level)
        errors = sum(each.level == "error" for each in found)
        lines = [result.reports[name] for name in ("lint", "specs") if name in result.reports]
        if len(found) > ANNOTATION_LIMIT:
            lines.append(f"Only the first {ANNOTATION_LIMIT} of {len(found)} findings are shown.")
        checks.append(
            check(
                key=FILES,
                conclusion="failure" if errors else "success",
                title=counted(errors, "error", zero="No"),
                summary="\n\n".join(lines) or "No plan, run or template was changed.",
                findings=found,
            )
        )
    if not mistakes and (summary := result.reports.get("feedback")):
        problems = result.outputs.problems or 0
        unanswered: Conclusion = "failure" if ctx.config.feedback.status else "neutral"
        title = counted(problems, "unanswered problem", zero="No")
        checks.append(
            check(
                key=FEEDBACK, conclusion=unanswered if problems else "success", title=title, summary=summary
            )
        )
    ctx.apply(checks)
