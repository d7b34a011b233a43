"""Shows failed checks in a terminal, and what to do next."""

import shlex
from collections.abc import Sequence
from typing import TYPE_CHECKING

from viber_gh.cli import terminal
from viber_gh.jobs.ci.failure import Cause, Failure
from viber_gh.text import escape
from viber_gh.text.counts import counted, first_of

if TYPE_CHECKING:
    from viber_gh.jobs.ci.job import CiOptions, CiResult, RerunResult
    from viber_gh.jobs.context import Context

_MOST_NAMED = 8


def show_log(failures: Sequence[Failure]) -> None:
    for failure in failures:
        _show_failure(failure)
    if not failures:
        terminal.say("The log shows no failure.")
    elif not failures[0].symptoms.is_checked:
        terminal.say(
            "Next: run this in a clone of the code, to check the tests and places and to get a command."
        )
    elif any(each.reproduction for each in failures):
        terminal.say("Next: reproduce it with the command above.")
    else:
        terminal.say("Next: to be given a command as well, set plans.test or ci.commands in the config.")


def show_checks(ctx: "Context", result: "CiResult") -> None:
    revision, standing = result.revision, result.standing
    title = f"  {revision.subject.title}" if revision.number else ""
    terminal.say(escape.one_line(f"{revision.subject.name} at {revision.commit[:7]}{title}"), "bold")
    terminal.say()
    for failure in result.failures:
        _show_failure(failure)
    for why in dict.fromkeys(each.why for each in standing.unfinished):
        alike = [each for each in standing.unfinished if each.why is why]
        names = [f"{each.name} (required)" if each.is_required else each.name for each in alike]
        link = f" {alike[0].url}" if why == "waiting for approval" else ""
        terminal.say(escape.one_line(f"{why.capitalize()}: {first_of(names, _MOST_NAMED)}{link}"), "yellow")
    if left_out := first_of(result.left_out, _MOST_NAMED):
        terminal.say(escape.one_line(f"Left out, as they only follow from a failure: {left_out}"))
    if standing.awaits_replies:
        terminal.say("viber-gh's own check is red, because reviewers wait for an answer.", "yellow")
    terminal.say(_summary(result))
    if ctx.checkout and ctx.checkout.present([revision.commit]) and (head := ctx.checkout.head):
        is_on_top = head != revision.commit and not ctx.checkout.missing_from(head, [revision.commit])
        if is_on_top and ctx.checkout.commits_beyond(head, [revision.commit], or_any_remote=True):
            terminal.say("This clone has later commits that are not pushed, and so not checked.", "yellow")


def _summary(result: "CiResult") -> str:
    if result.state == "none":
        return "No check has reported on this commit."
    passed = f"{counted(result.standing.passed, 'check', zero='No')} passed."
    if not result.failures:
        return passed
    jobs = sum(len(each.checks) for each in result.failures)
    grouped = f" in {jobs} checks" if jobs > len(result.failures) else ""
    return f"{counted(len(result.failures), 'failure')}{grouped}; {passed.lower()}"


def show_next_step(
    ctx: "Context", result: "CiResult", rerun: "RerunResult | None", options: "CiOptions"
) -> None:
    named = [*filter(None, [options.pull]), *(["--repo", ctx.repo] if ctx.repo else [])]
    command, feedback = (shlex.join(["viber-gh", name, *named]) for name in ("ci", "pr-feedback"))
    if rerun:
        _show_rerun(rerun)
    if rerun and rerun.outcomes and ctx.dry_run:
        terminal.say("This was a dry run, so nothing was started. Next: run it again without --dry-run.")
    elif any(each.may_be_the_authors for each in result.failures) and not result.revision.number:
        terminal.say(f"Next: fix it, push, and run: {command} --watch")
    elif any(each.may_be_the_authors for each in result.failures) or result.standing.awaits_replies:
        terminal.say(f"Next: {feedback} puts that in a plan, with the review.")
    elif any(each.is_nobodys_fault for each in result.failures) and not rerun:
        terminal.say(f"Next: {command} --rerun")
    elif (rerun and any(each.url for each in rerun.outcomes)) or result.state in ("pending", "none"):
        terminal.say(f"Next: {command} --watch")
    elif any(each.verdict.cause is Cause.BASE for each in result.failures):
        terminal.say(
            escape.one_line(f"Next: once {result.revision.base} is fixed, merge or rebase, and push.")
        )
    elif result.state != "passed":
        terminal.say(f"Next: look into it, or start it again, at {result.revision.subject.url}")
    else:
        terminal.say(f"Next: {feedback}" if result.revision.number else "Next: viber-gh pr-create")


def _show_rerun(rerun: "RerunResult") -> None:
    for each in rerun.outcomes:
        line = f"{each.status}: run again {each.write.key}: {each.note or each.url or ''}".removesuffix(": ")
        terminal.say(escape.one_line(line), "red" if each.error else None, err=bool(each.error))
    for note in rerun.notes:
        terminal.say(escape.one_line(f"not started: {note}"))
    if not (rerun.outcomes or rerun.notes):
        terminal.say("Nothing was started again, because no failure is flaky or the infrastructure's.")


def _show_failure(failure: Failure) -> None:
    symptoms, reproduction = failure.symptoms, failure.reproduction
    required = " (required)" if failure.is_required else ""
    step = f", step: {failure.step}" if failure.step else ""
    terminal.say(escape.one_line(f"FAILED {failure.name}{required}{step}"), "red")
    terminal.quoted(symptoms.excerpt.text)
    places = [f"{each} (changed)" if failure.touches(each) else str(each) for each in symptoms.places]
    facts = {
        "Also in": first_of([each.name for each in failure.checks[1:]], _MOST_NAMED),
        "Note": failure.note,
        "Tests": first_of(symptoms.test_names, _MOST_NAMED),
        "Places": first_of(places, _MOST_NAMED),
        "Cause": f"{failure.verdict.cause}. {failure.verdict.evidence} {failure.verdict.url}",
        "Details": failure.url,
    }
    for name, value in facts.items():
        if value:
            terminal.say(f"  {name}: {escape.one_line(value)}")
    if reproduction:
        caution = " (read it first, since a step may deploy)" if reproduction.source == "workflow" else ""
        terminal.say(f"  To reproduce it, from the {reproduction.source}{caution}:")
        terminal.say("    " + reproduction.command.replace("\n", "\n    "))
    terminal.say()
