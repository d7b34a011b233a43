"""Shows pr-feedback in a terminal: the list, the picker, previews and what to do next."""

import os
import shlex
from collections import Counter
from collections.abc import Mapping, Sequence, Set

from viber_gh.cli import terminal
from viber_gh.github.writer import WriteOutcome, WriteStatus
from viber_gh.github.writes.creating import OpenIssue
from viber_gh.jobs.context import Context
from viber_gh.jobs.pr_feedback import output
from viber_gh.jobs.pr_feedback.entries import FeedbackEntry, owed
from viber_gh.jobs.pr_feedback.job import FeedbackOptions, FeedbackResult, PlanResult, ReplyResult
from viber_gh.jobs.pr_feedback.judging.classify import ItemClass
from viber_gh.jobs.pr_feedback.judging.turns import Turn
from viber_gh.jobs.pr_feedback.locating.place import LineStatus
from viber_gh.jobs.pr_feedback.planning.suggestions import SuggestionOutcome, SuggestionStatus
from viber_gh.jobs.pr_feedback.review import PullFeedback
from viber_gh.system import files
from viber_gh.text import escape
from viber_gh.text.counts import counted

_DIM = "bright_black"
_CLASS_COLOURS = {ItemClass.PROBLEM: "red", ItemClass.QUESTION: "yellow", ItemClass.NO_ACTION: _DIM}
_STATUS_COLOURS = {WriteStatus.DONE: "green", WriteStatus.FAILED: "red"}
_PLACE_NOTES = {
    LineStatus.EDITED: "edited",
    LineStatus.GONE: "line gone",
    LineStatus.FILE_GONE: "file gone",
    LineStatus.REMOVED: "removed line",
}
_PLACE_WIDTH = 48
_NAMED_UNANSWERED = 5


def show(ctx: Context, result: FeedbackResult, options: FeedbackOptions) -> None:
    """Print the result, and the command to run next."""
    repo = ["--repo", ctx.repo] if ctx.repo else []
    command = shlex.join(["viber-gh", "pr-feedback", *filter(None, [options.pull]), *repo])
    if isinstance(result, ReplyResult):
        _show_replies(ctx, result, command)
    elif result.dismissed and not (options.list_all or options.apply_suggestions or options.pick):
        _show_dismissed(ctx, result, command)
    else:
        _show_list(result, options, command)
        if options.apply_suggestions:
            _show_suggestions(result.suggestions, ctx.dry_run)
        _show_next_step(result, options, command)


def choose(offered: Sequence[FeedbackEntry], ticked: Set[str]) -> list[FeedbackEntry]:
    """Ask which items go into the plan."""
    from viber_gh.cli import prompts  # Its prompt library is slow to load.

    choices = [(_choice(entry), entry.key in ticked) for entry in offered]
    return [offered[index] for index in prompts.choose("Which items go into the plan?", choices)]


def _short_place(entry: FeedbackEntry) -> str:
    note = _PLACE_NOTES.get(entry.place.status) if entry.place else None
    if entry.is_probably_fixed:
        note = "probably fixed"
    place = f"{entry.where} ({note})" if note else entry.where
    return place if len(place) <= _PLACE_WIDTH else "…" + place[1 - _PLACE_WIDTH :]


def _weight(entry: FeedbackEntry) -> str:
    return "blocking" if entry.is_blocking else "optional"


def _choice(entry: FeedbackEntry) -> str:
    name = _short_place(entry).rpartition("/")[2]
    kind = f"{_weight(entry)} {entry.item_class}" if entry.is_owed else entry.reason
    return f"{entry.number} {kind}, {name}, {entry.item.opening.author.login}: {entry.headline}"


def _show_list(result: PlanResult, options: FeedbackOptions, command: str) -> None:
    review, pull = result.review, result.review.pull
    state = "" if pull.state == "OPEN" else f" ({pull.state.lower()})"
    terminal.say(f"{pull.name}{state}  {escape.one_line(pull.title)}", "bold")
    picked = {entry.key for entry in result.picked}
    drafts = review.drafts.by_key
    others = [
        each
        for each in review.entries
        if not each.is_owed and (options.list_all or each.key in picked or drafts[each.key].ready)
    ]
    terminal.say()
    if to_do := owed(review.entries):
        _show_table(to_do, result)
    if others:
        _show_table(others, result)
    if result.checks.failures:
        _show_checks(result)
    terminal.say(_summary(review))
    if failures := result.checks.failures:
        # Without a task, the next step names that command.
        why = f" To read why: {_ci(command)}" if result.task_ids else ""
        terminal.say(f"{counted(len(failures), 'failure')} in the checks.{why}")
    if len(to_do) + len(others) < len(review.entries):
        terminal.say(f"To list what is not your turn: {command} --all")
    of_checks = {result.task_ids[each.key] for each in result.checks.picked}
    if followed_up := [each for each in result.update.reopened if each not in of_checks]:
        terminal.say(f"Reopened by a follow-up: {', '.join(followed_up)}.", "yellow")
    if still_red := [each for each in result.update.reopened if each in of_checks]:
        terminal.say(f"Reopened, since the check is still red: {', '.join(still_red)}.", "yellow")


def _ci(command: str) -> str:
    """Turn a `pr-feedback` command into the `ci` command for the same pull request."""
    return command.replace("pr-feedback", "ci", 1)


def _show_checks(result: PlanResult) -> None:
    done = set(result.update.progress.done)
    rows: list[list[terminal.Cell]] = [
        [(each, _DIM) for each in ("KEY", "CAUSE", "NEED", "TASK", "FAILED CHECK")]
    ]
    for failure in result.checks.failures:
        task = result.task_ids.get(failure.key, "-")
        others = f" and {len(failure.checks) - 1} more" if failure.checks[1:] else ""
        gist = next(iter(failure.symptoms.test_names), failure.step)
        rows.append(
            [
                (failure.key, _DIM),
                (failure.verdict.cause, "red" if failure.may_be_the_authors else "yellow"),
                ("required" if failure.is_required else "optional", None),
                (f"{task} done", "green") if task in done else (task, None),
                (f"{failure.name}{others}: {gist}".removesuffix(": "), None),
            ]
        )
    terminal.table(rows)
    terminal.say()


def _show_next_step(result: PlanResult, options: FeedbackOptions, command: str) -> None:
    review, pull, tasks = result.review, result.review.pull, result.task_ids
    checks_command = _ci(command)
    if result.plan is None:
        terminal.say("This was a dry run, so no file was written.")
    elif tasks:
        terminal.say(f"Plan with {counted(len(set(tasks.values())), 'task')}: {files.relative(result.plan)}")
        if not options.apply_suggestions and any(
            each.suggestion and each.place and each.place.status is LineStatus.SAME for each in result.picked
        ):
            terminal.say(f"To apply reviewers' suggestions: {command} --apply-suggestions")
        last = f"{command} --reply" if result.picked else f"{checks_command} --watch"
        terminal.say(f"Next: viber-gh plan run (or plan next), git push, and {last}")
    elif owed(review.entries):
        terminal.say(f"Nothing was picked. Next: {command} --pick owed")
    elif result.checks.failures:
        terminal.say(f"Next: to see why the checks are red, run: {checks_command}")
    elif pull.state == "MERGED":
        terminal.say(
            f"Next: if its spec is not archived yet, pull {escape.one_line(pull.base_branch)} "
            "and run: viber-gh spec archive"
        )
    else:
        terminal.say(f"Next: after the next review, run: {command}")


def _show_dismissed(ctx: Context, result: PlanResult, command: str) -> None:
    for entry in filter(None, map(result.review.entry, result.dismissed)):
        verb = "would dismiss" if ctx.dry_run else "dismissed"
        terminal.say(
            f"{verb}: {entry.key} ({entry.item.opening.author.login}, {entry.where}) {entry.headline}"
        )
    terminal.say(_summary(result.review))
    if not ctx.dry_run:
        terminal.say(
            "That holds on this machine only, until someone adds to it. "
            f"To take it back: {command} --pick owed,{','.join(result.dismissed)}"
        )


def _show_table(entries: Sequence[FeedbackEntry], result: PlanResult) -> None:
    """Print entries that are either all owed, or all not."""
    tasks = result.task_ids
    are_owed, done = entries[0].is_owed, set(result.update.progress.done)
    headings = ("#", "KEY", "CLASS", "NEED" if are_owed else "NOT YOUR TURN", "TASK", "WHERE", "COMMENT")
    rows: list[list[terminal.Cell]] = [[(heading, _DIM) for heading in headings]]
    for entry in entries:
        task: terminal.Cell = (tasks.get(entry.key, "-"), None)
        if result.review.drafts.by_key[entry.key].ready:
            task = (f"{task[0]} reply ready", "green")
        elif task[0] in done:
            task = (f"{task[0]} done", "green")
        rows.append(
            [
                (str(entry.number), None),
                (entry.key, _DIM),
                (entry.item_class, _CLASS_COLOURS[entry.item_class]),
                (_weight(entry) if are_owed else entry.reason, None),
                task,
                (_short_place(entry), "cyan"),
                (f"{entry.request.comment.author.login}: {entry.headline}", None),
            ]
        )
    terminal.table(rows)
    terminal.say()


def _summary(review: PullFeedback) -> str:
    to_do = owed(review.entries)
    classes = Counter(entry.item_class for entry in to_do)
    parts = [
        counted(classes[each], each) for each in (ItemClass.PROBLEM, ItemClass.QUESTION) if classes[each]
    ]
    summary = " and ".join(parts) + " to answer" if parts else "Nothing to answer"
    of_those = {
        "optional": sum(not entry.is_blocking for entry in to_do),
        "probably fixed": sum(entry.is_probably_fixed for entry in to_do),
    }
    if any(of_those.values()):
        summary += f" ({', '.join(_counts(of_those))})"
    rest = Counter(_why_not_owed(entry) for entry in review.entries if not entry.is_owed)
    closed = {
        "already answered": len(review.items.answered),
        "resolved": len(review.items.resolved),
        "skipped as the author's own or a bot's notice": review.items.passed_over,
    }
    return "; ".join([summary, *_counts(rest), *_counts(closed)]) + "."


def _counts(counts: Mapping[str, int]) -> list[str]:
    return [f"{count} {label}" for label, count in counts.items() if count]


def _why_not_owed(entry: FeedbackEntry) -> str:
    if entry.dismissed_by:
        return "dismissed"
    if entry.turn is Turn.REVIEWER:
        return "waiting for a reviewer"
    return "needing no action" if entry.item_class is ItemClass.NO_ACTION else "approved since"


def _show_suggestions(results: Sequence[SuggestionOutcome], dry_run: bool) -> None:
    for each in results:
        status = "would apply" if dry_run and each.status is SuggestionStatus.APPLIED else each.status
        reason = f": {each.reason}" if each.reason else ""
        colour = "red" if each.status is SuggestionStatus.REFUSED else "green"
        terminal.say(f"{status}: suggestion {each.entry.key} at {each.entry.where}{reason}", colour)
    applied = [each.entry.key for each in results if each.status is SuggestionStatus.APPLIED]
    if applied and not dry_run:
        terminal.say(
            f"Check them with `git diff`, and commit with: --trailer 'Addresses: {', '.join(applied)}'"
        )
    elif not results:
        terminal.say("No picked item has a suggestion.")


def preview(review: PullFeedback, outcomes: Sequence[WriteOutcome]) -> None:
    for each in outcomes:
        terminal.say(f"To send: {output.describe(review, each.write)}", "bold")
        title = f"Title: {each.write.title}\n\n" if isinstance(each.write, OpenIssue) else ""
        terminal.body(title + each.write.body)
    terminal.say()


def show_outcome(review: PullFeedback, outcome: WriteOutcome, *, to_stderr: bool) -> None:
    err = to_stderr or outcome.status is WriteStatus.FAILED
    terminal.say(output.outcome_line(review, outcome), _STATUS_COLOURS.get(outcome.status), err=err)


def _show_replies(ctx: Context, result: ReplyResult, command: str) -> None:
    review, outcomes = result.review, result.outcomes
    drafts = review.drafts.by_key
    waiting = [entry for entry in owed(result.unanswered) if not drafts[entry.key].problem]
    waiting.sort(key=lambda entry: not drafts[entry.key].note)
    for entry in waiting[:_NAMED_UNANSWERED]:
        note = f": {drafts[entry.key].note}" if drafts[entry.key].note else ""
        terminal.say(f"no reply yet: {entry.key} ({entry.item.opening.author.login}, {entry.where}){note}")
    if len(waiting) > _NAMED_UNANSWERED:
        terminal.say(f"no reply yet: {len(waiting) - _NAMED_UNANSWERED} more")

    counts = Counter(each.status for each in outcomes)
    if not outcomes:
        answered = len(review.items.answered)
        terminal.say(
            "Nothing to send" + (f"; {counted(answered, 'item')} already answered." if answered else ".")
        )
        if not review.pull.viewer.same_as(review.pull.author):
            terminal.say("To resolve threads that you opened as a reviewer, add --as-reviewer.")
    elif ctx.dry_run:
        terminal.say("This was a dry run, so nothing was sent. Next: run it again without --dry-run.")
        return
    else:
        terminal.say(", ".join(f"{count} {status}" for status, count in counts.items()).capitalize() + ".")

    if counts[WriteStatus.FAILED] or result.held_back:
        terminal.say("Next: mend what failed and run this again. Nothing is sent twice.")
    elif waiting:
        folder = files.relative(review.workspace.folder / "replies")
        terminal.say(
            f"Next: push a commit with the trailer `Addresses: KEY` or write {folder}{os.sep}KEY.md, "
            f"then run: {command} --reply\n"
            f"Or answer in one line: {command} --pick KEY --reply -m TEXT"
        )
    else:
        terminal.say(f"Next: to see what is still open, run: {command}")
