"""Checks a plan by the rules of its layout."""

import os
from collections.abc import Iterator
from pathlib import Path

from viber_gh.formats.plans import task_rules, viper_rules
from viber_gh.formats.plans.standing import PlanProgress
from viber_gh.formats.plans.tasks import Layout, Plan
from viber_gh.text.findings import Finding


def lint(plan: Plan) -> list[Finding]:
    found = list(plan.flaws)
    if not (plan.tasks or plan.unread) and "pull-request" in plan.header:
        return []  # A review may ask for nothing.
    if not plan.tasks:
        remedy = "Head each `### T1 - Title` or `### Step 1 - Explore: …`, or number them under `## Steps`."
        if plan.is_checklist:
            remedy = "Start each task with a checkbox: `- [ ]`."
        return [Finding(plan.path, 1, "error", "The plan has no tasks or steps.", remedy)]
    remedy = "Give it a heading like the others', with a blank line above, and close any fence before it."
    found += (
        Finding(plan.path, each.line, "error", f"No task or step is read from {each.title}.", remedy)
        for each in plan.unread
    )
    if plan.layout is Layout.VIPER:
        found += viper_rules.check(plan)
    elif plan.layout is Layout.PLAIN:
        found += (
            Finding(
                plan.path, step.line, "warning", f"Step {step.id[1:]} names no file.", "End it with `→ path`."
            )
            for step in plan.tasks
            if not step.files
        )
    elif not plan.is_checklist:
        found += task_rules.check(plan)
    return sorted(found, key=lambda each: (each.path, each.line))


def missing_files(standing: PlanProgress, root: Path) -> Iterator[Finding]:
    """Warn of files that the plan means to change and that are not there, unless work on it has begun."""
    plan = standing.plan
    if standing.recorded:
        return
    for line, path in plan.files_to_change:
        if not os.path.lexists(root / path):
            remedy = "Correct the path, or write `add` for a new file."
            yield Finding(
                plan.path, line, "warning", f"The file map names `{path}`, which is not there.", remedy
            )
