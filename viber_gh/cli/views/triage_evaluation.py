"""Prints the report of `viber-gh triage --evaluate`."""

import shlex

from viber_gh.cli import terminal
from viber_gh.jobs.context import Context
from viber_gh.jobs.triage.classifier import FEWEST_EXAMPLES
from viber_gh.jobs.triage.evaluate_job import DuplicateScore, Evaluation, FileScore
from viber_gh.jobs.triage.learning.thresholds import FEWEST_TRIALS, LabelTest, Replay
from viber_gh.text.counts import counted


def show(ctx: Context, result: Evaluation, issues_file: str | None) -> None:
    source = result.history.repo or "the file"
    terminal.say(f"Read {counted(len(result.history.issues), 'issue', zero='no')} from {source}.", "bold")
    if result.replay and result.replay.issues:
        _labels(result.replay)
    elif result.replay:
        terminal.say("No issue is closed yet, so no label can be tested, and none is applied.")
    else:
        terminal.say(f"People have labelled fewer than {FEWEST_EXAMPLES}, so no label is learned or applied.")
    if result.history.repo:
        terminal.say(f"\nFiles: {_files(result.files)}")
    if result.duplicates:
        terminal.say(f"Duplicates: {_duplicates(result.duplicates)}")

    flags = ["--issues", issues_file] if issues_file else []
    if ctx.repo and not issues_file:
        flags = ["--repo", ctx.repo]
    terminal.say(
        f"\nNext, go through the open issues: {shlex.join(['viber-gh', 'triage', '--backlog', *flags])}"
    )


def _share(right: int, total: int) -> str:
    return f"{right:,} of {total:,} ({right / total:.0%})" if total else "-"


def _labels(replay: Replay) -> None:
    terminal.say(
        f"The latest {replay.issues:,} closed ones were replayed, each with only what was known before it.\n"
    )
    if replay.kinds_known:
        terminal.say(f"Kind: right for {_share(replay.kinds_right, replay.kinds_known)}.\n")
    shown = [test for test in replay.labels if test.given or test.predicted]
    if shown:
        terminal.plain_table(
            ["LABEL", "GIVEN BY PEOPLE", "PREDICTED RIGHT", "APPLIED"],
            ([test.name, test.given, _share(test.right, test.predicted), _verdict(test)] for test in shown),
        )
    if any(test.passed for test in shown):
        terminal.say(
            "A label that passes is applied only if `triage.labels` in the config names it, or is `all`."
        )
    else:
        terminal.say("No label was right nine times in ten, so triage applies none here.")


def _verdict(test: LabelTest) -> str:
    if test.passed:
        return "yes"
    return "no, too seldom predicted" if test.predicted < FEWEST_TRIALS else "no, too often wrong"


def _files(score: FileScore | None) -> str:
    if score is None:
        return "not tested, because this folder is not a clone of the code."
    if not score.issues:
        return "not tested, because no issue was closed by a commit that this clone has."
    return (
        f"a file that the fix changed came first for {_share(score.first, score.issues)}, "
        f"and among the first three for {_share(score.in_top_three, score.issues)}."
    )


def _duplicates(score: DuplicateScore) -> str:
    named = f"among {counted(score.issues, 'closed issue')}, triage named {score.shown or 'none'}"
    if not score.marked:
        return f"{named}. People marked none as a duplicate, so there is nothing to compare with."
    return f"{named} and people marked {score.marked}. They agree on {score.right}."
