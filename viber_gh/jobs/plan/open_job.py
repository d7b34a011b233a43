"""`plan open`: has the user edit a plan, and lints what they saved."""

from collections.abc import Callable
from dataclasses import dataclass

from viber_gh.jobs.context import Context
from viber_gh.jobs.plan import lookup, read_job
from viber_gh.system import files
from viber_gh.text.findings import LintResult


@dataclass(frozen=True)
class OpenPlanOptions:
    """Which plan to open, and how."""

    name: str | None
    edit: Callable[[str], None]
    """Gets the plan's path from the root, and returns when the editor has closed."""


@dataclass(frozen=True)
class OpenPlanResult:
    """The plan and what lint found in it, which is None in a dry run."""

    path: str
    lint: LintResult | None


def run(ctx: Context, options: OpenPlanOptions) -> OpenPlanResult:
    path = lookup.plan_path(ctx, options.name)
    if ctx.dry_run:
        return OpenPlanResult(path, None)
    options.edit(path)
    return OpenPlanResult(path, read_job.lint_plans(ctx, [files.relative(ctx.root / path, ctx.folder)]))
