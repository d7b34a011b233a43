"""The edits that a task about a bug does not allow: code before there is a test, and that test afterwards."""

from viber_gh.formats.plans.tasks import Role, Task
from viber_gh.git import history
from viber_gh.git.snapshot import CommitTree
from viber_gh.jobs.hook.hosts import Edit
from viber_gh.jobs.verify.job import Change, is_a_setting
from viber_gh.system import encoding

# The other files of such a folder count as tests from the moment that a test is put there.
_MAY_HOLD_TESTS = {"test", "tests", "testing", "spec", "specs", "e2e", "fixtures"}


def refusal(base: CommitTree, task: Task, path: str, edit: Edit) -> str | None:
    """Say why the task, which began at the commit `base`, does not allow the edit of that path."""
    if task.role is Role.REPRODUCE:
        if _may_be_for_tests(base, path):
            return None
        return f"{task.id} may only add a test, and {path} is not one. The fix is the next task."
    if path in task.repro:
        if path in base.entries and (not task.role or _touches_the_reproduction(base, task, path, edit)):
            return f"{path} reproduces the bug of {task.id}, so that test is frozen. Fix the code instead."
        return None
    is_hidden = any(part.startswith(".") for part in path.split("/"))
    if (is_hidden or is_a_setting(path)) and not task.claims(path):
        return (
            f"{task.id} may change neither settings nor hidden folders. "
            f"If the fix needs {path}, the user must list the fix's files as the task's Files."
        )
    return None


def _may_be_for_tests(base: CommitTree, path: str) -> bool:
    # Rust keeps tests in its source files.
    if path.endswith(".rs") or _MAY_HOLD_TESTS.intersection(path.split("/")[:-1]):
        return True
    return Change(base, base).layout.is_for_tests(path)


def _touches_the_reproduction(base: CommitTree, task: Task, path: str, edit: Edit) -> bool:
    """Tell an edit of the frozen test from one of an older test in its file, which the fix may correct."""
    [commit] = history.log(base, 1, *task.repro)
    change = Change(CommitTree.of(base.directory, f"{commit.sha}^"), base)
    if path not in change.paths_with_tests:
        return False
    tests = [(pair.new.text, pair.is_changed) for pair in change.pairs if pair.new and pair.new.path == path]
    if path in change.test_paths and all(is_new for _, is_new in tests):
        return True
    frozen = [text.replace("\r\n", "\n") for text, is_new in tests if is_new]
    if edit.content is not None:
        return any(text not in edit.content.replace("\r\n", "\n") for text in frozen)
    whole = encoding.lossy(edit.file.read_bytes())
    removed = filter(None, map(str.strip, edit.removed))
    return any(0 < whole.count(line) == sum(text.count(line) for text in frozen) for line in removed)
