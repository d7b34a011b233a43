"""Decides which jobs the workflows run: those that were named, remembered or ticked, or the usual ones."""

from collections.abc import Callable, Set

from viber_gh.errors import BadInput
from viber_gh.formats.workflows import choice, stamps, workflow
from viber_gh.formats.workflows.choice import Choice, Job
from viber_gh.jobs.context import Context

AskJobs = Callable[[Set[Job]], Set[Job]]
"""Asks which jobs are wanted. It gets those that start out ticked."""


def for_new_setup(ctx: Context, added: Set[Job], ask: AskJobs) -> frozenset[Job]:
    """Suggest the jobs that suit the repository, and ask if there is someone to answer."""
    suggested = {Job.TRIAGE, Job.FEEDBACK, Job.CHECKS, *added, *_called_for(ctx)}
    suggested |= workflow.jobs_with_own_file(ctx.root)
    return completed(ctx, ask(suggested) if ctx.user.may_prompt else suggested)


def remembered(ctx: Context, added: Set[Job]) -> Choice:
    """Keep the present workflow's choice. One that records none goes on running all that it did."""
    recorded = workflow.chosen_in(ctx.root)
    if recorded is None:
        return None
    jobs = completed(ctx, recorded | added)
    for job, reason in _called_for(ctx).items():
        if job not in jobs:
            flag = f"--jobs {choice.listed(jobs | {job})}"
            ctx.user.note(f"{reason}, but the job `{job}` is off. To add it: viber-gh setup {flag}")
    return jobs


def _called_for(ctx: Context) -> dict[Job, str]:
    """Find the jobs that are of use only in some repositories, each with the sign that this is one."""
    signs = {}
    # Archiving needs the right to push, which a repository with no specs should not hand out.
    if any((ctx.root / each).is_dir() for each in (ctx.conventions.runs, ctx.conventions.archive)):
        signs[Job.ARCHIVE] = "The repository has specs"
    if ctx.config.e2e.base_url or ctx.config.e2e.launch:
        signs[Job.E2E] = "The config names an app to test"
    return signs


def earlier(ctx: Context) -> Set[Job]:
    """Return the jobs that the present workflow runs. Without a record, triage may only answer commands."""
    try:
        recorded = workflow.chosen_in(ctx.root)
    except BadInput:
        recorded = None  # `--jobs` is the way to mend it.
    if recorded is not None:
        return recorded
    return choice.IN_MAIN_WORKFLOW - (set() if ctx.config.triage.on_open else {Job.TRIAGE})


def completed(ctx: Context, wanted: Set[Job]) -> frozenset[Job]:
    """Add the jobs that the wanted ones need, and those whose workflow cannot be removed."""
    jobs = set(wanted)
    for job, path in workflow.OWN_FILES.items():
        text = workflow.read(ctx.root, path)
        if job not in jobs and text is not None and not stamps.is_untouched(text):
            ctx.user.warn(
                f"`{job}` stays on, because {path.as_posix()} was edited. Delete it to turn it off."
            )
            jobs.add(job)
    if Job.FEEDBACK not in jobs and (listed := jobs & choice.IN_THE_LIST):
        ctx.user.note(f"`feedback` is on too, because its list shows the results of `{min(listed)}`.")
        jobs.add(Job.FEEDBACK)
    return frozenset(jobs)
