"""Prints the results of `viber-gh spec new --agent` and `--draft`."""

from viber_gh.cli import terminal
from viber_gh.cli.views import findings, spec
from viber_gh.jobs.spec.draft_job import DraftedRun
from viber_gh.text.counts import counted

_LAST_LINES = 15


def show(result: DraftedRun, *, dry_run: bool) -> None:
    spec.show_started(result.started, dry_run=dry_run)
    draft, name = result.draft, spec.short_name(result.started)
    if result.instructions:
        terminal.say(f"\n{result.instructions}")
    elif not draft:
        terminal.say("This was a dry run, so no agent was started.")
    elif draft.exit_code:
        findings.show_each(draft.findings)
        terminal.warn(f"After {counted(draft.rounds, 'round')}, the plan is not finished. {draft.fault}")
        terminal.quoted("\n".join(draft.output.split("\n")[-_LAST_LINES:]), err=True)
        terminal.say(f"Next: run this again, or finish it yourself with: viber-gh plan open {name}")
    else:
        findings.show_each(draft.findings)
        terminal.say(
            f"The agent wrote the spec and the plan in {counted(draft.rounds, 'round')}, and lint passes."
        )
        terminal.say(f"Next: read them, and say yes or no, with: viber-gh plan approve {name}")
