"""Fills in a pull request for the current branch, previews it, and on a yes pushes and opens it."""

import shlex
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from viber_gh.errors import BadInput, NotAuthenticated, ViberError
from viber_gh.formats.forms import catalog
from viber_gh.formats.forms.given import AnswerInput, Prompter
from viber_gh.formats.forms.model import Template
from viber_gh.formats.sources import Folder, OnGitHub, Source
from viber_gh.git import branch as branches
from viber_gh.github.failures import TimedOut, Unreachable
from viber_gh.github.reads.labels import Sorted, sort_labels, unique
from viber_gh.github.reads.repos import IssueRecord
from viber_gh.github.target import Target
from viber_gh.jobs.context import Context
from viber_gh.jobs.pr_create import create, route
from viber_gh.jobs.pr_create.create import NewPull, OpenedPull
from viber_gh.jobs.pr_create.facts import Online, PullFacts, gather_facts
from viber_gh.jobs.pr_create.summary import BranchSummary
from viber_gh.jobs.pr_create.text import PullText, choose_template
from viber_gh.jobs.verify import job as verify
from viber_gh.system import cancellation, files
from viber_gh.text import escape


@dataclass(frozen=True)
class PrCreateOptions:
    """What the user gave, and how to ask for the rest."""

    given: AnswerInput
    base: str | None = None
    draft: bool | None = None
    """With None, the config decides."""
    issues: Sequence[str] | None = ()
    """To close, beside those that are found. With None, no issue is linked."""
    labels: Sequence[str] = ()
    reviewers: Sequence[str] = ()
    prompter: Prompter | None = None
    preview: Callable[[NewPull, BranchSummary], None] | None = None


@dataclass(frozen=True)
class PrCreateResult:
    """The pull request as it was sent, or as a dry run would send it."""

    pull: NewPull
    summary: BranchSummary
    template: Template | None
    must_push: bool
    opened: OpenedPull | None = None
    resume_note: str = ""
    """How to go on, if something failed that another try may fix."""

    @property
    def exit_code(self) -> int:
        failures = self.opened.failures if self.opened else []
        return max((each.error.exit_code if each.error else 1 for each in failures), default=0)


@dataclass(frozen=True)
class ExistingPull:
    """The result when the branch has an open pull request already, which is left as it is."""

    record: IssueRecord
    is_pushed: bool
    exit_code = 0


def run(ctx: Context, options: PrCreateOptions) -> PrCreateResult | ExistingPull:
    """Open a pull request for the current branch, or finish the one that an earlier run began."""
    route.current_branch(ctx.clone)
    target = ctx.target()
    online = _connect(ctx, options, target)
    facts = gather_facts(ctx.clone, ctx.conventions, target, online, options.base, options.issues)
    # Our own text is still on disk if the run that opened it did not get to finish it.
    if facts.existing and (ctx.dry_run or not create.saved_text(ctx.root, facts.existing.body).exists()):
        state = route.push_state(ctx.clone, facts.head, ask_remote=True)
        return ExistingPull(facts.existing, is_pushed=state in ("pushed", "behind"))

    facts = _with_verification(ctx, facts)
    text = _first_text(ctx, options, facts, online)
    pull = _with_settings(ctx, options, facts, online, text)
    result = PrCreateResult(pull, facts.summary, text.template, _must_push(ctx, facts, online))
    try:
        if options.prompter and not text.form.mistakes:
            text.ask(options.prompter, only_lacking=options.given.has_answers)
        result = _preview(ctx, options, facts, text, result)
        if ctx.dry_run or not online:
            return result
        while not _is_approved(ctx, options, text, _question(facts, online, result.must_push)):
            result = _preview(ctx, options, facts, text, result)
        text.is_worth_saving = True
        return _send(ctx, options, online, text, result)
    except BaseException:
        if text.is_worth_saving and not ctx.dry_run:
            pull = text.put_into(pull)
            ctx.user.note(_resume_note(ctx, options, text, pull, create.save(ctx.root, pull.body)))
        raise


def _connect(ctx: Context, options: PrCreateOptions, target: Target) -> Online | None:
    """Read the repository on GitHub. Only a dry run can do without it."""
    try:
        return Online.of(ctx.connect(target.host), target, ctx.clone)
    except (NotAuthenticated, Unreachable, TimedOut) as error:
        if ctx.dry_run:
            ctx.user.warn(f"This is from the clone alone, with nothing checked on GitHub. {error.cause}")
            return None
        # A token would not fix a wrong branch, so that error comes first.
        gather_facts(ctx.clone, ctx.conventions, target, None, options.base, None)
        raise


def _with_verification(ctx: Context, facts: PullFacts) -> PullFacts:
    """Add what `verify` found, if it was run on exactly this change."""
    summary = facts.summary
    if not (report := verify.current_report(ctx, summary.base.commit, ctx.clone.head or "")):
        return facts
    if report.exit_code:
        facts.warnings.append(f"{verify.verdict(report)} `viber-gh verify` has the details.")
    return replace(
        facts,
        summary=replace(
            summary, verified=verify.as_markdown(report, ctx.root), has_proofs=bool(report.criteria)
        ),
    )


def _first_text(ctx: Context, options: PrCreateOptions, facts: PullFacts, online: Online | None) -> PullText:
    """Take the existing pull request's text or the user's own, and otherwise fill in a template."""
    given, summary, template = options.given, facts.summary, None
    if facts.existing:
        given = AnswerInput(given.read, title=facts.existing.title, body=facts.existing.body)
        summary = replace(summary, links=())
    elif given.whole_body is None:
        sources: list[Source] = [Folder(ctx.root)]
        if online:
            base = OnGitHub(online.client, summary.base.repo)
            sources += [base, base.owners_defaults]
        found = catalog.pull_templates(*sources)
        found.report_unreadable(ctx.user.warn)
        template = choose_template(found, given.template_name, summary, options.prompter)
    return PullText(given, template, summary, ctx.conventions.pull_title, ctx.user.warn)


def _with_settings(
    ctx: Context, options: PrCreateOptions, facts: PullFacts, online: Online | None, text: PullText
) -> NewPull:
    """Make the pull request, with the labels and the people that the template, config and user ask for."""
    config, template, base = ctx.config.pulls, text.form.template, facts.summary.base
    preset = (*template.labels, *config.labels)
    if online:
        labels = sort_labels(online.client, base.repo, preset, options.labels)
    else:
        labels = Sorted(unique(*preset, *options.labels))
    text.form.mistakes += labels.mistakes
    author = online.viewer.login.lower() if online else ""
    reviewers = unique(*(name.lstrip("@") for name in (*config.reviewers, *options.reviewers)))
    return NewPull(
        head=facts.head,
        base=base,
        is_draft=config.draft if options.draft is None else options.draft,
        labels=labels.usable,
        label_warnings=labels.skipped,
        reviewers=tuple(name for name in reviewers if name.lower() != author),
        assignees=tuple(name for name in template.assignees if "/" not in name),
    )


def _must_push(ctx: Context, facts: PullFacts, online: Online | None) -> bool:
    """Compare the branch with its remote copy, and refuse one that could only be pushed by force."""
    head = facts.head
    state = route.push_state(ctx.clone, head, ask_remote=bool(online))
    if state == "diverged" and not facts.existing:
        raise BadInput(
            f"{head.remote}/{head.branch} has commits that your branch lacks.",
            "Pull them or, after a rebase, run `git push --force-with-lease`. Then run this again.",
        )
    if state == "behind":
        facts.warnings.append(f"{head.remote} has newer commits, which the text does not tell of.")
    return state == "unpushed" and not facts.existing


def _preview(
    ctx: Context, options: PrCreateOptions, facts: PullFacts, text: PullText, result: PrCreateResult
) -> PrCreateResult:
    """Check the text as it now stands, show it with its warnings, and return the result with that text."""
    text.require_valid()
    pull, summary = text.put_into(result.pull), facts.summary
    if options.preview and (ctx.dry_run or ctx.user.wants_previews):
        options.preview(pull, summary)
    else:
        for link, line in zip(summary.links, summary.closing_lines(), strict=True):
            ctx.user.note(escape.one_line(f"{line} {link.title} (from {link.source})"))
    for warning in (*facts.warnings, *pull.label_warnings, *text.warnings()):
        ctx.user.warn(warning)
    return replace(result, pull=pull)


def _question(facts: PullFacts, online: Online, must_push: bool) -> str:
    if facts.existing:
        action = "Finish"
    elif must_push:
        action = f"Push to {facts.head.remote} and open"
    else:
        action = "Open"
    return f"{action} this pull request as {online.viewer.rest_login}?"


def _is_approved(ctx: Context, options: PrCreateOptions, text: PullText, question: str) -> bool:
    """Ask for a yes, and raise on a no. Return False if the user edited the text instead."""
    if not options.prompter:
        ctx.user.confirm(question)
        return True
    approved = options.prompter.approve(question)
    if approved is None:
        text.edit(options.prompter)
        return False
    if not approved:
        raise ViberError("Nothing was pushed or posted.")
    return True


def _send(
    ctx: Context, options: PrCreateOptions, online: Online, text: PullText, result: PrCreateResult
) -> PrCreateResult:
    """Save the text, push, open the pull request, and remove the text unless another try needs it."""
    pull = result.pull
    path = create.save(ctx.root, pull.body)
    cancellation.check()
    if result.must_push:
        branches.push(ctx.root, pull.head.remote, pull.head.branch, may_prompt=ctx.user.may_prompt)
        ctx.user.note(f"Pushed {pull.head.branch} to {pull.head.remote}.")
    opened = create.open_pull(ctx, online.repository.subject(online.viewer, pull.title), pull)
    if opened.record and all(each.is_final for each in opened.failures):
        path.unlink(missing_ok=True)
        path.with_suffix(".json").unlink(missing_ok=True)
        return replace(result, opened=opened)
    return replace(result, opened=opened, resume_note=_resume_note(ctx, options, text, pull, path))


def _resume_note(ctx: Context, options: PrCreateOptions, text: PullText, pull: NewPull, path: Path) -> str:
    """Give the command that goes on from the body saved at `path`. A form's answers are saved beside it."""
    flags = [f"--title={pull.title}", f"--base={pull.base.branch}"]
    if text.form.template.kind == "form":
        # As answers, so that the form still demands what it lacks.
        answers = path.with_suffix(".json")
        text.save_answers(answers)
        flags += [f"--template={text.form.template.path}", f"--answers={files.relative(answers, ctx.folder)}"]
        flags += (f"--issue={each}" for each in options.issues or ())
    else:
        flags.append(f"--body-file={files.relative(path, ctx.folder)}")
    if ctx.repo:
        flags.append(f"--repo={ctx.repo}")
    if options.draft is not None:
        flags.append("--draft" if options.draft else "--no-draft")
    if options.issues is None:
        flags.append("--no-issue")
    flags += (f"--label={each}" for each in pull.labels)
    flags += (f"--reviewer={each}" for each in pull.reviewers)
    return f"The text is saved. To go on: viber-gh pr-create {shlex.join(flags)}"
