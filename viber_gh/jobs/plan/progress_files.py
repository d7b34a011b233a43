"""The new text of the files beside a plan that record its progress."""

import json
import posixpath
from dataclasses import replace

from viber_gh.formats.plans import progress as status_file
from viber_gh.formats.plans.standing import HELD, VIBER_1_STATE, PlanProgress, status_path
from viber_gh.formats.sources import Source, text_of
from viber_gh.text import escape


def progress_path(progress: PlanProgress) -> str:
    path = progress.plan.path
    return (
        posixpath.join(posixpath.dirname(path), VIBER_1_STATE) if progress.is_viber_1 else status_path(path)
    )


def rulings_path(progress: PlanProgress) -> str:
    return posixpath.join(posixpath.dirname(progress.plan.path), "rulings.md")


def with_state(source: Source, progress: PlanProgress, task: str, *, is_done: bool) -> dict[str, str]:
    """A task that is not done is set aside. It stays open, so its run is not taken for finished."""
    path = progress_path(progress)
    text = text_of(source, path)
    if progress.is_viber_1:
        state = json.loads(text or "{}")
        tasks = state.setdefault("tasks", {})
        tasks.setdefault(task if task in tasks else task[1:], {})["state"] = "done" if is_done else HELD
        return {path: json.dumps(state, indent=2, ensure_ascii=False) + "\n"}
    old = status_file.Progress() if text is None else status_file.parse(text)
    done, aside = (tuple(each for each in ids if each != task) for ids in (old.done, old.set_aside))
    new = replace(old, done=done + (task,) * is_done, set_aside=aside + (task,) * (not is_done))
    return {path: status_file.dump(new, len(progress.plan.tasks))}


def with_ruling(
    source: Source, progress: PlanProgress, task: str, ruling: str, why: str, cost: str
) -> dict[str, str]:
    path = rulings_path(progress)
    text = (text_of(source, path) or "# Rulings\n\n").removesuffix("\n") + "\n"
    line = f"- {task}: {ruling} | why: {escape.one_line(why).replace('|', '¦')} | cost if wrong: {cost}\n"
    return {path: text if line in text else text + line}
