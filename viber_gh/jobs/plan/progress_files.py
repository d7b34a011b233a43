"""Gives the new text, by path, of the files that record a plan's progress. It writes nothing."""

import json
from dataclasses import replace

from viber_gh.formats.plans import progress as status_file
from viber_gh.formats.plans.standing import HELD, PlanProgress
from viber_gh.formats.sources import Source, text_of
from viber_gh.jobs.plan.active_step import ActiveStep
from viber_gh.text import escape


def with_state(source: Source, progress: PlanProgress, task: str, *, is_done: bool) -> dict[str, str]:
    """Mark the task as done or as set aside. In the latter case it stays open, and its run unfinished."""
    path = progress.file
    text = text_of(source, path)
    if progress.is_viber_1:
        state = json.loads(text or "{}")
        tasks = state.setdefault("tasks", {})
        tasks.setdefault(task if task in tasks else task[1:], {})["state"] = "done" if is_done else HELD
        return {path: json.dumps(state, indent=2, ensure_ascii=False) + "\n"}
    old = status_file.Progress() if text is None else status_file.parse(text)
    done, aside = ([each for each in ids if each != task] for ids in (old.done, old.set_aside))
    (done if is_done else aside).append(task)
    new = replace(old, done=tuple(done), set_aside=tuple(aside))
    return {path: status_file.dump(new, len(progress.plan.tasks))}


def with_ruling(source: Source, progress: PlanProgress, record: ActiveStep) -> dict[str, str]:
    """Add a line to rulings.md that says why the task was set aside."""
    tries = len(record.failures)
    ruling = f"set aside after {tries} {'try' if tries == 1 else 'tries'}"
    if record.patch:
        ruling += f", with its diff in {record.patch}"
    why = escape.one_line(record.failures[-1]).replace("|", "¦")
    line = f"- {record.task}: {ruling} | why: {why} | cost if wrong: it and what waits for it stay undone\n"
    text = (text_of(source, progress.rulings_file) or "# Rulings\n\n").removesuffix("\n") + "\n"
    return {progress.rulings_file: text if line in text else text + line}
