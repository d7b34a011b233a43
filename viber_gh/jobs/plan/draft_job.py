"""`spec new --agent`: has the user's agent write a run's spec and plan, until lint finds nothing to mend."""

import posixpath
import shlex
from collections.abc import Sequence
from dataclasses import dataclass

from viber_gh.errors import BadInput
from viber_gh.formats.plans.read import SIZE_LIMIT
from viber_gh.formats.plans.tasks import UNWRITTEN
from viber_gh.formats.runs import spec_rules
from viber_gh.formats.sources import Folder, text_of
from viber_gh.jobs.agent import Agent
from viber_gh.jobs.context import Context
from viber_gh.jobs.plan import lookup, read_job, rules
from viber_gh.jobs.plan.active_step import ActiveStepStore
from viber_gh.jobs.plan.approved_text import require_approval_of
from viber_gh.jobs.plan.scratch import Scratch
from viber_gh.jobs.plan.watched import Watch
from viber_gh.templating.render import render_uncached
from viber_gh.text.counts import counted
from viber_gh.text.findings import Finding

_MOST_FINDINGS = 40


@dataclass(frozen=True)
class DraftResult:
    """What lint still finds in the plan that the agent wrote."""

    plan: str
    rounds: int
    findings: Sequence[Finding]
    fault: str = ""
    """What was wrong with the agent's last round, apart from the findings."""
    output: str = ""

    @property
    def exit_code(self) -> int:
        return 1 if self.fault or any(each.level == "error" for each in self.findings) else 0

    def to_json(self) -> dict[str, object]:
        findings = [each.to_json() for each in self.findings]
        return {"plan": self.plan, "rounds": self.rounds, "findings": findings, "fault": self.fault or None}


def instructions(
    ctx: Context, folder: str, *, for_agent: bool, findings: Sequence[Finding] = (), fault: str = ""
) -> str:
    """Say how to write the run's spec and plan. Without `for_agent`, the reader runs our commands itself."""
    return render_uncached(
        "work/planning.md",
        folder=folder,
        run=shlex.quote(posixpath.basename(folder)),
        for_agent=for_agent,
        tests=ctx.config.test_command,
        has_scenarios=(ctx.root / folder / "qa.e2e.md").exists(),
        rules=rules.for_paths(ctx.root, ()),
        findings=[str(each) for each in findings[:_MOST_FINDINGS]],
        fault=fault,
    ).strip()


def mark(ctx: Context, folder: str) -> None:
    """Note that an agent is about to write the plan, so that it needs the user's approval."""
    path = f"{folder}/plan.md"
    if (ctx.root / path).exists() and _has_begun(ctx, path):
        raise BadInput(
            f"Work on {path} has begun, so it is not drafted again.", "Edit it with: viber-gh plan open"
        )
    require_approval_of(ctx.root, path)


def _has_begun(ctx: Context, path: str) -> bool:
    try:
        return bool(lookup.progress_at(ctx.root, path).closed_ids)
    except BadInput:
        return False


def run(ctx: Context, folder: str, agent: Agent) -> DraftResult:
    """Give the agent up to `plans.tries` rounds. Each later one gets lint's findings."""
    path, scratch = f"{folder}/plan.md", Scratch.of(ctx.root, f"{folder}/plan.md")
    pages = [f"{folder}/{name}" for name in ("spec.md", "plan.md", "qa.e2e.md")]
    watch = Watch(agent, "planner", scratch, ctx.user.note, pages.__contains__)
    source = Folder(ctx.root, limit=SIZE_LIMIT)
    result = DraftResult(path, 0, ())
    with ActiveStepStore(ctx.root).locked():
        for number, page in enumerate(pages[:2]):
            if text := text_of(source, page):
                scratch.save_anew(("spec", "plan")[number], ".md", text.encode())
        for number in range(1, ctx.config.plans.tries + 1):
            ctx.user.note(f"round {number}: the agent writes the spec and the plan")
            prompt = instructions(ctx, folder, for_agent=True, findings=result.findings, fault=result.fault)
            done = watch.run("smart", "plan", prompt)
            findings = _findings(ctx, folder)
            is_unchanged = list(result.findings) == findings
            result = DraftResult(path, number, findings, done.fault, done.output)
            # A warning is put to the agent once, and may then stand.
            if not result.exit_code and (not findings or number > 1):
                break
            if is_unchanged and not done.changed:
                break
            ctx.user.note(f"{done.fault} Lint has {counted(len(findings), 'finding', zero='no')}.".lstrip())
    return result


def _findings(ctx: Context, folder: str) -> list[Finding]:
    """Lint the draft. Whatever is still unwritten is an error in it."""
    path = f"{folder}/plan.md"
    try:
        found = read_job.lint_plans(ctx, [str(ctx.root / path)]).findings
        plan = lookup.plan_at(ctx.root, path)
    except BadInput as error:
        return [Finding.of(error, path)]
    source = Folder(ctx.root, limit=SIZE_LIMIT)
    taken = {(each.path, each.line) for each in found if each.level == "error"}
    unwritten = [
        Finding(page, number, "error", f"A {UNWRITTEN} is left.", "Replace it.")
        for page in (path, f"{folder}/qa.e2e.md")
        for number, line in enumerate((text_of(source, page) or "").split("\n"), 1)
        if f" {UNWRITTEN}: " in line and (page, number) not in taken
    ]
    missing = list(spec_rules.missing_parts(source, plan))
    lines = {(each.path, each.line) for each in unwritten}
    return [*(each for each in found if (each.path, each.line) not in lines), *unwritten, *missing]
