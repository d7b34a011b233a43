"""Tells what setup cannot do itself: the repository's settings, and what is left to edit or to commit."""

from collections.abc import Iterator, Sequence

from viber_gh.formats.workflows import choice, workflow
from viber_gh.formats.workflows.choice import Job
from viber_gh.formats.workflows.workflow import PACKED, PACKED_FOLDER, Uses
from viber_gh.git import working
from viber_gh.github.failures import ALLOW_PULLS
from viber_gh.jobs.context import Context
from viber_gh.jobs.setup.changes import FileChange, FileStatus, Wanted

_ACTIONS = "Settings → Actions → General"


def settings_for(wanted: Wanted, main_workflow: str) -> Iterator[str]:
    """Name each of the repository's settings that the chosen jobs need."""
    is_local = wanted.uses.reference.startswith("./")
    home = "/".join(wanted.uses.reference.partition("@")[0].split("/")[:2])
    others = "" if is_local else f" and {home}"
    yield f"Under {_ACTIONS}, Actions must be on, and may use GitHub's own actions{others}."
    if not is_local:
        yield f"If {home} is private, it must share its action, under its own {_ACTIONS} → Access."
    if choice.has(wanted.parts.chosen, Job.TRIAGE):
        yield "For triage, Issues must be on, under Settings → General → Features."
    if wanted.parts.has_relay:
        yield f"A fork's pull request is handled once its runs may start. {_ACTIONS} says who needs approval."
    if workflow.opens_pulls(main_workflow, wanted.config):
        yield f"A finished run is archived by a pull request. {ALLOW_PULLS}."


def on_files(ctx: Context, wanted: Wanted, decided: Sequence[FileChange]) -> None:
    """Tell of what the user should know about the files that were written."""
    uses, folder = wanted.uses, PACKED_FOLDER.as_posix()
    created = {each.path for each in decided if each.status is FileStatus.NEW}
    if uses.can_change and decided[0].is_written:
        ctx.user.warn(
            f"{uses.reference} can be moved to other code. A full commit hash after the @ is safer."
        )
    is_kept = Uses.found_in(decided[0].old) == uses and uses != PACKED
    if is_kept and workflow.RELAY_PATH in created and wanted.parts.chosen is None:
        ctx.user.warn(
            f"These workflows need an Action as new as this viber-gh. If {uses.reference} is older, "
            f"name a newer one with --uses, or have this one packed: viber-gh setup --uses {PACKED.reference}"
        )
    if PACKED_FOLDER / "action.yml" in created:
        ctx.user.note(f"The workflows run a copy of this installation, which is packed into {folder}.")
    if uses != PACKED and decided[0].is_written and (ctx.root / PACKED_FOLDER).is_dir():
        ctx.user.note(f"Setup's workflows no longer use {folder}. If none of yours does, delete it.")
    if workflow.VERIFY_PATH in created:
        ctx.user.note(f"{workflow.VERIFY_PATH.as_posix()} marks the place to install what your tests need.")


def ignored_among(ctx: Context, decided: Sequence[FileChange]) -> list[str]:
    """List the files of the packed copy that `git add` would leave out."""
    paths = [each.path for each in decided if PACKED_FOLDER in each.path.parents]
    return [each.as_posix() for each in paths if working.is_ignored(ctx.root, each.as_posix())]


def on_ignored(ctx: Context, before: Sequence[str], after: Sequence[str]) -> None:
    """Tell how the packed copy gets past the repository's ignore rules."""
    folder = PACKED_FOLDER.as_posix()
    if after and not ctx.dry_run:
        ctx.user.warn(f"git ignores {after[0]}, which the Action needs. Add it: git add --force {folder}")
    elif before:
        ctx.user.note(f"Your ignore rules match {before[-1]}, so {folder}/.gitignore makes an exception.")
