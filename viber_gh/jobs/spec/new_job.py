"""Starts a run from an issue or a title, on a branch of its own if that is wanted."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from viber_gh.errors import BadInput
from viber_gh.formats.sources import text_of
from viber_gh.formats.trees import WorkingTree
from viber_gh.formats.workflows import workflow
from viber_gh.git.branch import switch
from viber_gh.github.model import TITLE_LIMIT
from viber_gh.jobs.context import Context
from viber_gh.jobs.spec import new, new_branch
from viber_gh.jobs.spec.new_branch import Branch
from viber_gh.jobs.spec.seed import Seed
from viber_gh.system import cancellation, files
from viber_gh.text import escape

PageWriter = Callable[[Branch | None, Sequence[str]], Mapping[str, str]]
"""Renders a run's files by their names, for its branch and its attachments."""


@dataclass(frozen=True)
class NewOptions:
    """What the run is about, and its branch. With `branch` left as None, the config decides."""

    issue: str | None = None
    title: str | None = None
    attach: Sequence[Path] = ()
    branch: bool | None = None
    work: str | None = None
    ask_title: Callable[[], str] | None = None
    before_writing: Callable[[str], None] | None = None
    """Gets the spec's text before anything is written, and may refuse by raising an error."""


@dataclass(frozen=True)
class NewResult:
    """The run that was started, or the one that was open already."""

    folder: str
    seed: Seed
    is_new: bool
    branch: Branch | None
    pages: Mapping[str, str]
    attached: Sequence[str]

    @property
    def key(self) -> str:
        return self.folder.rpartition("/")[2]

    @property
    def files(self) -> list[str]:
        return [*self.pages, *(f"attachments/{name}" for name in self.attached)]


def run(ctx: Context, options: NewOptions) -> NewResult:
    """Read the issue, and start its run with pages that are yet to be filled in."""
    seed = _seed(ctx, options)
    verify = ctx.config.test_command if ctx.has_config else ""
    write_pages = partial(new.pages, seed, verify=verify, has_an_app=_has_an_app(ctx))
    if options.before_writing:
        spec = (
            text_of(WorkingTree(ctx.root), f"{folder}/spec.md") if (folder := open_run(ctx, seed)) else None
        )
        options.before_writing(spec or write_pages(None, ())["spec.md"])
    return start(ctx, seed, options, write_pages)


def _has_an_app(ctx: Context) -> bool:
    """Tell whether browser tests could run: the config says where the app is, or their workflow is there."""
    if not ctx.has_config:
        return (ctx.root / files.E2E_WORKFLOW).exists()
    return workflow.has_scenarios(ctx.root, ctx.config)


def open_run(ctx: Context, seed: Seed) -> str | None:
    """Find the folder of the open run for the same issue or title."""
    return new.existing_run(WorkingTree(ctx.root), ctx.conventions, seed)


def start(ctx: Context, seed: Seed, options: NewOptions, write_pages: PageWriter) -> NewResult:
    """Switch to the branch, and write the run. An open run only gets the attachments."""
    checkout, root = ctx.clone, ctx.root
    cancellation.check()
    folder, is_new, attached = _place(ctx, seed, options.attach)
    branch = None
    if _wants_branch(ctx, options, is_new=is_new):
        branch = new_branch.branch_for(ctx.conventions, seed, options.work)
        if not is_new:
            branch = replace(branch, name=new_branch.branch_of(root, folder) or branch.name)
        # An open run may have commits already, so its branch starts from here.
        start = new_branch.start_of(checkout, branch, from_here=not is_new)
        if not is_new:
            new_branch.require_run_follows(root, folder, branch.name, start)
        if not ctx.dry_run:
            switch(root, branch.name, start)
            # The branch may be there from an earlier time, and have the run.
            folder, is_new, attached = _place(ctx, seed, options.attach)

    pages = write_pages(branch, list(attached)) if is_new else {}
    if is_new and not ctx.dry_run:
        new.create(root, folder, pages, attached)
    elif not ctx.dry_run:
        new.attach(root, folder, attached)
        if branch:
            new_branch.name_branch(root, folder, branch)
    return NewResult(folder, seed, is_new, branch, pages, list(attached))


def _seed(ctx: Context, options: NewOptions) -> Seed:
    title = options.title or ""
    if not options.issue and not title.strip():
        if not (options.ask_title and ctx.user.may_prompt):
            raise BadInput("The run needs an issue or a title.", "Give an issue's number, or --title.")
        title = options.ask_title()
    if len(title) > TITLE_LIMIT:
        raise BadInput(f"The title is longer than {TITLE_LIMIT} characters.", "Shorten it.")
    if not options.issue:
        return Seed(escape.one_line(title))
    from viber_gh.jobs.spec.from_issue import seed_of  # It imports githubkit, which a title does not need.

    return seed_of(ctx, ctx.read_issue(options.issue), title)


def _place(ctx: Context, seed: Seed, attach: Sequence[Path]) -> tuple[str, bool, dict[str, Path]]:
    """Return the run's folder, whether it is yet to be made, and the attachments that it lacks."""
    existing = open_run(ctx, seed)
    folder = existing or new.free_folder(ctx.root, ctx.conventions, seed)
    return folder, not existing, new.attachments(attach, ctx.folder, ctx.root / folder)


def _wants_branch(ctx: Context, options: NewOptions, *, is_new: bool) -> bool:
    if options.branch is not None:
        return options.branch
    return bool(options.work) or (is_new and ctx.conventions.needs_branch)
