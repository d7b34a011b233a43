"""Writes or upgrades the workflows, the config and the other files that viber-gh needs in a repository."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from viber_gh.errors import BadInput
from viber_gh.formats.workflows import workflow
from viber_gh.formats.workflows.workflow import Uses
from viber_gh.github.failures import ALLOW_PULLS
from viber_gh.jobs.context import Context
from viber_gh.jobs.setup import changes, hook_entry, mcp_entry, skills
from viber_gh.jobs.setup.changes import FileChange, FileStatus
from viber_gh.jobs.user import User


@dataclass(frozen=True, kw_only=True)
class SetupOptions:
    """The flags of `setup`, and the two things that it may need from a terminal."""

    uses: str | None
    forms: bool
    pull_template: bool
    e2e: bool
    verify: bool
    mcp: Sequence[str]
    skills: bool
    hook: Sequence[str]
    """The agents that are to call the hook, or `all`."""
    force: bool
    ask_uses: Callable[[User], Uses]
    show_diff: Callable[[str], None]


@dataclass(frozen=True)
class SetupResult:
    """What became of each file. `uses` is None if only files for coding agents were asked for."""

    uses: Uses | None
    files: Sequence[FileChange]

    @property
    def has_conflict(self) -> bool:
        return any(each.status is FileStatus.CONFLICT for each in self.files)

    @property
    def exit_code(self) -> int:
        return 1 if self.has_conflict else 0


def run(ctx: Context, options: SetupOptions) -> SetupResult:
    """Decide what each file needs, ask before replacing an edited one, and write them."""
    root, config = ctx.clone.root, ctx.config
    wants_more = options.uses or options.forms or options.pull_template or options.e2e or options.verify
    is_only_for_agents = (options.mcp or options.skills or options.hook) and not wants_more
    uses = None if is_only_for_agents else _choose_uses(ctx, options)
    proposed = [mcp_entry.entry_for(root, client) for client in dict.fromkeys(options.mcp)]
    hooked = hook_entry.CLIENTS if "all" in options.hook else dict.fromkeys(options.hook)
    proposed += [hook_entry.entry_for(root, client) for client in hooked]
    if options.skills or uses:
        proposed += skills.decide(root, add_missing=options.skills)
    if uses:
        own = changes.decide(
            root,
            uses,
            config,
            forms=options.forms,
            pull_template=options.pull_template,
            e2e=options.e2e,
            verify=options.verify,
        )
        proposed = [*own, *proposed]
    decided = [_resolve_conflict(ctx, each, options) for each in proposed]
    if not ctx.dry_run:
        for change in decided:
            if backup := changes.apply(root, change):
                ctx.user.note(f"Your version is saved as {backup.as_posix()}")
    if uses and decided[0].is_written:
        _advise(ctx, uses, decided[0].new)
    if any(each.path == workflow.VERIFY_PATH and each.status is FileStatus.NEW for each in decided):
        ctx.user.note(f"{workflow.VERIFY_PATH.as_posix()} marks the place to install what your tests need.")
    if {"codex", "copilot"}.intersection(hooked):
        ctx.user.note(
            "Codex and Copilot run hooks only in a folder that you trust. Codex also asks, in /hooks."
        )
    return SetupResult(uses, decided)


def _choose_uses(ctx: Context, options: SetupOptions) -> Uses:
    """Take the action's reference from the flag, else from the present workflow, else from the user."""
    known = Uses.found_in(workflow.read(ctx.root, workflow.main_path(ctx.root)) or "")
    if options.uses is not None:
        wanted = Uses.typed(options.uses)
        return known if known and known.reference == wanted.reference else wanted
    if known:
        return known
    if not ctx.user.may_prompt:
        raise BadInput(
            "The workflow must say where this action is, and it has no published home.",
            "Push a copy of viber-gh to GitHub, then add --uses OWNER/NAME@COMMIT.",
        )
    return options.ask_uses(ctx.user)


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


def _advise(ctx: Context, uses: Uses, main_workflow: str) -> None:
    if uses.can_change:
        ctx.user.warn(
            f"{uses.reference} can be moved to other code. A full commit hash after the @ is safer."
        )
    if workflow.opens_pulls(main_workflow, ctx.config):
        ctx.user.note(f"A finished run is archived by a pull request. {ALLOW_PULLS}.")
