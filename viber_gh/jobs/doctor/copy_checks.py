"""Checks the copy of the Action that setup packed into the repository, if the workflow uses one."""

from collections.abc import Iterator

from viber_gh.errors import ViberError
from viber_gh.formats.workflows import workflow
from viber_gh.formats.workflows.workflow import PACKED, PACKED_FOLDER, Uses
from viber_gh.git import working
from viber_gh.jobs.context import Context
from viber_gh.jobs.doctor.diagnosis import Diagnosis, Health
from viber_gh.jobs.setup import job as setup

_RUN_SETUP = "Run: viber-gh setup"


def check_packed_copy(ctx: Context) -> Iterator[Diagnosis]:
    root, folder = ctx.root, PACKED_FOLDER.as_posix()
    if Uses.found_in(workflow.read(root, workflow.main_path(root)) or "") != PACKED:
        return
    try:
        fault = setup.fault_in_copy(root)
        is_current = setup.is_copy_current(root)
    except ViberError as error:
        yield Diagnosis.of("workflows", error)
        return
    if fault:
        yield Diagnosis("workflows", Health.PROBLEM, f"{folder} {fault}.", _RUN_SETUP)
    elif ctx.checkout and working.is_ignored(root, f"{folder}/action.yml"):
        yield Diagnosis(
            "workflows", Health.PROBLEM, f"git ignores {folder}.", f"Run: git add --force {folder}"
        )
    elif not is_current:
        detail = f"{folder} was packed from another version of viber-gh than this one."
        yield Diagnosis("workflows", Health.NOTE, detail, "To replace it with this one: viber-gh setup")
