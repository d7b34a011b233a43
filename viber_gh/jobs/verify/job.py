"""Examines a branch: runs its tests with and without its change, and reports what they prove."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from viber_gh.errors import BadInput
from viber_gh.formats.plans.results import Command
from viber_gh.formats.plans.tasks import Plan
from viber_gh.git import working
from viber_gh.git.snapshot import CommitTree
from viber_gh.jobs import trust
from viber_gh.jobs.context import Context
from viber_gh.jobs.verify import choosing, criteria, leftovers, saved
from viber_gh.jobs.verify.acceptance import TRAILER, Acceptance, acceptances_in, sort_out
from viber_gh.jobs.verify.change import Change
from viber_gh.jobs.verify.comment import VerifySection
from viber_gh.jobs.verify.examination import CannotRun, examine
from viber_gh.jobs.verify.handover import from_output, to_output
from viber_gh.jobs.verify.layout import is_a_setting
from viber_gh.jobs.verify.report import ExaminedTest, FailedTest, Outcome, Report, WeakenedTest
from viber_gh.jobs.verify.results.model import Status
from viber_gh.jobs.verify.steps import StepTests
from viber_gh.jobs.verify.wording import as_markdown, verdict
from viber_gh.text.counts import first_of

__all__ = [
    "TRAILER",
    "Acceptance",
    "CannotRun",
    "Change",
    "ExaminedTest",
    "FailedTest",
    "Outcome",
    "Report",
    "StepTests",
    "VerifyOptions",
    "VerifyPreview",
    "VerifySection",
    "WeakenedTest",
    "acceptances_in",
    "as_markdown",
    "current_report",
    "from_output",
    "is_a_setting",
    "report_on",
    "run",
    "sort_out",
    "test_command",
    "to_output",
    "verdict",
]


@dataclass(frozen=True)
class VerifyOptions:
    """What to examine, against what, and with which command."""

    revision: str | None = None
    base: str | None = None
    test: str | None = None
    uncommitted: bool = False
    accept: Sequence[Acceptance] = ()


@dataclass(frozen=True)
class VerifyPreview:
    """What would be run, as the result of a dry run."""

    base: str
    head: str
    command: str
    exit_code = 0

    def to_json(self) -> dict[str, object]:
        return {"base": self.base, "head": self.head, "command": self.command}


def run(ctx: Context, options: VerifyOptions) -> Report | VerifyPreview:
    """Find the change and its test command, and examine it."""
    checkout, tip = ctx.clone, choosing.head_named(ctx.clone, options.revision)
    is_checked_out = tip.commit == checkout.head
    if options.uncommitted and not is_checked_out:
        raise BadInput("--uncommitted cannot be combined with another branch.", "Leave one out.")
    bases = [name for each in ctx.conventions.work for name in (each.base, each.target) if name]
    base = CommitTree(ctx.root, choosing.fork_point(checkout, tip.commit, options.base, bases))
    change = Change(base, CommitTree(ctx.root, working.tree_now(ctx.root)) if options.uncommitted else tip)
    dirty = (
        sorted(checkout.uncommitted_paths(or_untracked=True))
        if is_checked_out and not options.uncommitted
        else []
    )
    if not change.paths:
        remedy = (
            "Commit your change, or add --uncommitted." if dirty else "Name an earlier commit with --base."
        )
        raise BadInput(f"Nothing has changed since {base.commit[:7]}, the base.", remedy)
    if dirty:
        ctx.user.warn(f"Uncommitted changes are left out, unless you add --uncommitted: {first_of(dirty, 3)}")
    command = test_command(ctx, base, change.head, change.paths, options.test)
    if ctx.dry_run:
        return VerifyPreview(base.commit, tip.commit, command)
    plan = criteria.plan_of(change, ctx.conventions, ctx.branch if is_checked_out else options.revision)
    try:
        report = report_on(ctx, change, command, plan, ctx.user.note, tip=tip.commit, accept=options.accept)
    except CannotRun as failure:
        ctx.user.quote("\n".join(failure.output.split("\n")[-15:]))
        raise
    for unused in (each for each in options.accept if not any(map(each.is_for, report.accepted))):
        ctx.user.warn(f"--accept names {unused.test}, which is no weakened test.")
    return report


def test_command(
    ctx: Context, base: CommitTree, head: CommitTree, paths: Sequence[str], typed: str | None
) -> str:
    """Choose the command that tests those paths. The base's comes first, so no branch picks its judge."""
    if typed is not None:
        if not typed.strip():
            raise BadInput("--test is empty.", "Give the command that runs the project's tests.")
        return typed.strip()
    own = ctx.config.test_command
    if of_base := choosing.configured_command(base):
        if own != of_base:
            ctx.user.warn(f"The config's test command has changed. The base's is used: {of_base}")
        return of_base
    if own and not ctx.dry_run:
        trust.require_trusted(ctx.user, ctx.root, [own], flag="--yes")
    return own or choosing.detected_command(head, paths)


def report_on(
    ctx: Context,
    change: Change,
    command: str,
    plan: Plan | None,
    notify: Callable[[str], None],
    *,
    tip: str,
    accept: Sequence[Acceptance] = (),
) -> Report:
    """Examine a change whose last commit is `tip`, and keep the report for `pr-create`."""
    with StepTests(ctx.root, ctx.config.plans.verify_timeout, notify).lab(
        change, [Command(command)], tip
    ) as lab:
        found = examine(lab, change)
    weakened, accepted = sort_out(found.weakened, change, tip, accept)
    proofs = [each for each in found.proofs if each.is_worth_listing]
    proofs.sort(key=lambda each: list(Outcome).index(each.test.outcome))
    report = Report(
        base=change.base.commit,
        head=tip,
        uncommitted=change.head.commit != tip,
        command=command,
        passed=sum(each.status is Status.PASSED for each in found.head.cases) if found.head.cases else None,
        skipped=sum(each.status is Status.SKIPPED for each in found.head.cases),
        tests=tuple(each.test for each in proofs),
        weakened=tuple(weakened),
        accepted=tuple(accepted),
        new_failures=tuple(found.new_failures),
        old_failures=tuple(found.old_failures),
        leftovers=tuple(leftovers.find(change, _spec_folders(ctx))),
        notes=tuple(found.notes),
    )
    if plan:
        report = replace(
            report,
            plan=plan.path,
            criteria=tuple(criteria.shown(plan, change, tip, proofs)),
            outside_plan=tuple(criteria.outside(plan, change, [*_spec_folders(ctx), ctx.config.e2e.tests])),
        )
    saved.save(change.head, report)
    return report


def current_report(ctx: Context, base: str, head: str) -> Report | None:
    """Return what an earlier run found for exactly this change, if there was one."""
    report = saved.current(CommitTree(ctx.root, head), base, _spec_folders(ctx))
    # The same files may have been examined before they were committed, or under an amended commit.
    return replace(report, head=head, uncommitted=False) if report else None


def _spec_folders(ctx: Context) -> list[str]:
    return [ctx.conventions.runs, ctx.conventions.archive]
