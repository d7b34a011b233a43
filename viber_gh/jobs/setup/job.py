"""Writes or upgrades the workflows, the config and the other files that viber-gh needs in a repository."""

from collections.abc import Callable, Sequence, Set
from dataclasses import dataclass, replace
from pathlib import Path

from viber_gh.formats.workflows import choice, workflow
from viber_gh.formats.workflows.choice import Choice, Job
from viber_gh.formats.workflows.workflow import PACKED, PACKED_FOLDER, Parts, Uses
from viber_gh.jobs.context import Context
from viber_gh.jobs.setup import (
    address,
    advice,
    changes,
    hook_entry,
    mcp_entry,
    packed_copy,
    selection,
    skills,
    starters,
)
from viber_gh.jobs.setup.changes import FileChange, FileStatus, Wanted
from viber_gh.system import files


@dataclass(frozen=True, kw_only=True)
class SetupOptions:
    """The flags of `setup`, and what it may need from a terminal."""

    uses: str | None
    jobs: Sequence[str]
    forms: bool
    pull_template: bool
    e2e: bool
    verify: bool
    mcp: Sequence[str]
    skills: bool
    hook: Sequence[str]
    """The agents that are to call the hook, or `all`."""
    force: bool
    ask_jobs: selection.AskJobs
    show_preview: Callable[[Set[Job]], None]
    show_diff: Callable[[str], None]

    @property
    def is_only_for_agents(self) -> bool:
        wants_more = any([self.uses, self.jobs, self.forms, self.pull_template, self.e2e, self.verify])
        return bool(self.mcp or self.skills or self.hook) and not wants_more


@dataclass(frozen=True)
class SetupResult:
    """What became of each file. `wanted` is None if only files for coding agents were asked for."""

    wanted: Wanted | None
    files: Sequence[FileChange]
    settings: Sequence[str]
    """A sentence on each of the repository's settings that the jobs need."""

    @property
    def has_conflict(self) -> bool:
        return any(each.status is FileStatus.CONFLICT for each in self.files)

    @property
    def exit_code(self) -> int:
        return 1 if self.has_conflict else 0


def run(ctx: Context, options: SetupOptions) -> SetupResult:
    """Settle the jobs, decide what each file needs, ask before replacing an edited one, and write them."""
    root = ctx.clone.root
    ctx.config  # noqa: B018 - A broken config is reported before anything is asked.
    wanted = None if options.is_only_for_agents else _settle(ctx, options)
    proposed = _for_repository(ctx, options, wanted) if wanted else []
    proposed += _for_agents(ctx, options, upgrades_skills=bool(wanted))
    decided = _held_back([_resolve_conflict(ctx, each, options) for each in proposed])

    ignored = advice.ignored_among(ctx, decided)
    if not ctx.dry_run:
        for change in decided:
            if backup := changes.apply(root, change):
                ctx.user.note(f"Your version is saved as {backup.as_posix()}")
    if not wanted:
        return SetupResult(None, decided, [])
    advice.on_files(ctx, wanted, decided)
    if ignored:
        advice.on_ignored(ctx, ignored, advice.ignored_among(ctx, decided))
    return SetupResult(wanted, decided, list(advice.settings_for(wanted, decided[0].new)))


def fault_in_copy(root: Path) -> str | None:
    """Say what keeps the repository's packed copy of the Action from running, if anything does."""
    return packed_copy.fault(root)


def is_copy_current(root: Path) -> bool:
    """Tell whether the repository's packed copy of the Action is that of this installation."""
    return not any(each.is_written for each in packed_copy.decide(root))


def _settle(ctx: Context, options: SetupOptions) -> Wanted:
    """Work out where the Action is and which jobs it runs, and preview those that are new."""
    present = Uses.found_in(workflow.read(ctx.root, workflow.main_path(ctx.root)) or "")
    uses = address.choose(ctx, options.uses, present)
    added = {job for job, is_given in ((Job.E2E, options.e2e), (Job.VERIFY, options.verify)) if is_given}
    chosen: Choice
    new: Set[Job]
    if options.jobs:
        chosen = selection.completed(ctx, choice.parse(",".join(options.jobs), "--jobs") | added)
        new = chosen - (selection.earlier(ctx) if present else set())
        options.show_preview(new)
    elif present:
        chosen, new = selection.remembered(ctx, added), set()
    else:
        options.show_preview({Job.TRIAGE, Job.FEEDBACK})
        new = chosen = selection.for_new_setup(ctx, added, options.ask_jobs)
    config = choice.narrowed(ctx.config, chosen)
    parts = Parts.of(ctx.root, config, chosen, added)
    on_open = config.triage.on_open or Job.TRIAGE in new
    return Wanted(uses=uses, parts=parts, config=config, triages_on_open=on_open)


def _for_repository(ctx: Context, options: SetupOptions, wanted: Wanted) -> list[FileChange]:
    proposed = list(changes.decide(ctx.root, wanted))
    config = next(each for each in proposed if each.path in files.CONFIG_PATHS)
    if config.status is FileStatus.THEIRS and wanted.triages_on_open and not wanted.config.triage.on_open:
        ctx.user.warn(
            f"To have each new issue triaged, set `triage.on-open: true` in {config.path.as_posix()}."
        )
    if options.forms:
        proposed += starters.forms(ctx)
    if options.pull_template:
        proposed.append(starters.pull_template(ctx.root))
    if wanted.uses == PACKED:
        proposed += packed_copy.decide(ctx.root)
    return proposed


def _for_agents(ctx: Context, options: SetupOptions, *, upgrades_skills: bool) -> list[FileChange]:
    proposed = [mcp_entry.entry_for(ctx.root, client) for client in dict.fromkeys(options.mcp)]
    hooked = hook_entry.CLIENTS if "all" in options.hook else dict.fromkeys(options.hook)
    proposed += [hook_entry.entry_for(ctx.root, client) for client in hooked]
    if options.skills or upgrades_skills:
        proposed += skills.decide(ctx.root, add_missing=options.skills)
    if {"codex", "copilot"}.intersection(hooked):
        ctx.user.note(
            "Codex and Copilot run hooks only in a folder that you trust. Codex also asks, in /hooks."
        )
    return proposed


def _resolve_conflict(ctx: Context, change: FileChange, options: SetupOptions) -> FileChange:
    """Show the diff of an edited file, and replace it on a yes or with `force`."""
    is_forced = options.force and change.status is FileStatus.THEIRS and change.new
    if change.status is not FileStatus.CONFLICT and not is_forced:
        return change
    options.show_diff(change.diff)
    question = f"{change.path.as_posix()} was edited. Replace it?"
    if options.force or (not ctx.dry_run and ctx.user.ask(question)):
        return replace(change, status=FileStatus.REPLACED)
    return change


def _held_back(decided: list[FileChange]) -> list[FileChange]:
    """Keep what a file that was not replaced still needs: the other workflows, or the rest of the copy."""
    conflicts = [each.path for each in decided if each.status is FileStatus.CONFLICT]
    keeps_copy = any(PACKED_FOLDER in path.parents for path in conflicts)

    def is_needed(change: FileChange) -> bool:
        if PACKED_FOLDER in change.path.parents:
            return keeps_copy and change.is_written and change.status is not FileStatus.REPLACED
        return change.status is FileStatus.REMOVED and decided[0].path in conflicts

    return [replace(each, status=FileStatus.THEIRS) if is_needed(each) else each for each in decided]
