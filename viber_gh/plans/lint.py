"""Checks a plan by the rules of its layout."""

from viber_gh.findings import Finding
from viber_gh.plans import task_rules, viper_rules
from viber_gh.plans.tasks import Layout, Plan


def lint(plan: Plan) -> list[Finding]:
    found = list(plan.flaws)
    if not plan.tasks:
        mend = "Head each `### T1 - Title` or `### Step 1 - Explore: …`, or number them under `## Steps`."
        return [Finding(plan.path, 1, "error", "The plan has no tasks or steps.", mend)]
    mend = "Give it a heading like the others', with a blank line above, and close any fence before it."
    found += (
        Finding(plan.path, each.line, "error", f"No task or step is read from {each.title}.", mend)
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
    else:
        found += task_rules.check(plan)
    return sorted(found, key=lambda each: (each.path, each.line))
