"""Fills in an issue form and creates the issue. What the user wrote is kept until the issue exists."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path

from viber_gh.config.conventions import Conventions
from viber_gh.errors import BadInput, InvalidAnswers, ViberError
from viber_gh.formats.forms.answers import FormAnswers, GivenAnswer
from viber_gh.formats.forms.given import AnswerInput, Prompter
from viber_gh.formats.forms.model import BODY, ContactLink, Template
from viber_gh.github.reads.repos import newest_number
from viber_gh.github.writes.creating import Attempt
from viber_gh.jobs.context import Context
from viber_gh.jobs.forms.job import TemplateFinder
from viber_gh.jobs.issue_create import create, draft, questions
from viber_gh.jobs.issue_create.compose import Extras, NewIssue, compose
from viber_gh.jobs.issue_create.create import CreatedIssue, PreparedIssue
from viber_gh.jobs.issue_create.draft import IssueDraft, OpenDraft
from viber_gh.system import cancellation


@dataclass(frozen=True)
class IssueCreateOptions:
    """What the user gave, and how to ask for the rest."""

    given: AnswerInput
    extras: Extras = field(default_factory=Extras)
    resume: Path | None = None
    force: bool = False
    """Ignore the earlier attempts, although a newer issue resembles the draft."""
    prompter: Prompter | None = None
    preview: Callable[[NewIssue, str], None] | None = None
    """Shows the issue and the name of its parent, before the user is asked for a yes."""


@dataclass(frozen=True)
class IssueCreateResult:
    """The issue as it was sent, or as a dry run would send it."""

    template: Template
    issue: NewIssue
    parent: str
    """Its URL, or in a dry run what the user typed."""
    created: CreatedIssue | None = None
    kept_draft: Path | None = None

    @property
    def exit_code(self) -> int:
        failures = self.created.failures if self.created else []
        return max((each.error.exit_code if each.error else 1 for each in failures), default=0)


def run(ctx: Context, options: IssueCreateOptions) -> IssueCreateResult | ContactLink:
    """Create the issue. If the user picks one of the repository's contact links, return that instead."""
    saved = _resumed_draft(ctx, options)
    finder = TemplateFinder(ctx)
    found = finder.issue_templates(lambda: finder.tracker.repo, may_be_offline=ctx.dry_run)
    found.report_unreadable(ctx.user.warn)
    template = questions.choose_template(found, options.given, saved.template, options.prompter)
    if isinstance(template, ContactLink):
        return template
    current = OpenDraft(ctx, saved, FormAnswers(template), options.resume)
    _take_given_answers(ctx, options, current)
    if current.form.mistakes:
        _valid_issue(ctx, finder, current)  # It raises them, with whatever else is wrong.

    try:
        if options.prompter:
            if not ctx.dry_run:
                # A missing token should show before the typing, not after it.
                options.prompter.say(f"A new issue in {finder.tracker.repo}: {template.name}")
            questions.ask_what_is_open(options.prompter, current, only_lacking=options.given.has_answers)
        issue = _valid_issue(ctx, finder, current)
        if ctx.dry_run:
            return IssueCreateResult(template, issue, saved.extras.parent)
        if ctx.user.said_yes or options.prompter:
            current.is_worth_saving = True
        prepared = _get_approval(ctx, options, finder, current, issue)
        return _send(ctx, prepared, current, force=options.force)
    except BaseException:
        if current.is_worth_saving and not ctx.dry_run:
            draft.tell_how_to_resume(ctx, current.save())
        raise


def _resumed_draft(ctx: Context, options: IssueCreateOptions) -> IssueDraft:
    """Load the draft to resume, or start an empty one, and point the context at its repository."""
    saved = draft.load(options.resume) if options.resume else IssueDraft()
    if saved is None:
        raise BadInput(f"There is no draft {options.resume}.", "A draft is removed once its issue exists.")
    if saved.attempts and ctx.repo and not saved.repo.lower().endswith(f"/{ctx.repo.lower()}"):
        raise BadInput(f"This draft was sent to {saved.repo}.", "Leave out --repo.")
    ctx.repo = ctx.repo or saved.repo or None
    return replace(saved, extras=options.extras.over(saved.extras))


def _take_given_answers(ctx: Context, options: IssueCreateOptions, current: OpenDraft) -> None:
    form, saved, given = current.form, current.draft, options.given
    form.take(GivenAnswer(key, value, str(options.resume)) for key, value in saved.answers.items())
    saved.title = given.fill(form, ctx.user.warn) or saved.title
    if given.whole_body is None:
        return
    if form.template.kind == "form":
        raise BadInput(
            f"{form.template.file} is a form, so it takes no body.", "Answer it with --field or --answers."
        )
    form.take([GivenAnswer(BODY, given.whole_body, "--body")])


def _valid_issue(ctx: Context, finder: TemplateFinder, current: OpenDraft) -> NewIssue:
    """Compose the issue, or raise all that is wrong with it."""
    form, conventions = current.form, ctx.conventions if finder.is_here else Conventions()
    issue = compose(form, current.draft.title, current.draft.extras, conventions.issue_title)
    if issue.mistakes:
        remedy = "Answer with --field KEY=VALUE or --answers FILE; `viber-gh forms list --json` has the keys."
        raise InvalidAnswers(issue.mistakes, remedy if form.mistakes or form.lacking else "")
    return issue


def _get_approval(
    ctx: Context, options: IssueCreateOptions, finder: TemplateFinder, current: OpenDraft, issue: NewIssue
) -> PreparedIssue:
    """Check the issue on GitHub and ask for a yes. A person at a prompt may change it first."""
    while True:
        prepared = create.prepare(ctx, finder.tracker, issue, current.draft.extras)
        if options.preview and ctx.user.wants_previews:
            parent = prepared.parent
            options.preview(prepared.issue, f"#{parent.id} {parent.title}" if parent else "")
        for warning in prepared.warnings:
            ctx.user.warn(warning)
        question = f"Create this issue in {prepared.subject.repo} as {prepared.subject.viewer.rest_login}?"
        if not options.prompter:
            ctx.user.confirm(question)
            return prepared
        if approved := options.prompter.approve(question):
            return prepared
        if approved is not None:
            raise ViberError("Nothing was posted.")
        questions.ask_for_a_change(options.prompter, current)
        issue = _valid_issue(ctx, finder, current)


def _send(ctx: Context, prepared: PreparedIssue, current: OpenDraft, *, force: bool) -> IssueCreateResult:
    """Save the attempt, create the issue, and remove the draft unless it is still needed."""
    cancellation.check()
    issue, repo = prepared.issue, prepared.subject.repo
    current.draft.repo = f"{ctx.client.host.name}/{repo}"
    attempt = Attempt(newest_number(ctx.client, repo), issue.title, issue.body)
    related = current.related()
    earlier = {each for other in (current.draft, *related.values()) for each in other.attempts}
    if force:
        earlier.clear()
    current.draft.attempts = (*sorted(earlier, key=lambda each: each.newest_number), attempt)
    path = current.save()

    created = create.create(ctx, prepared, current.draft.attempts)
    is_needed = created.failures or created.has_other_text
    if not is_needed:
        copies = (each for each, other in related.items() if other.has_the_words_of(current.draft))
        for spent in (path, *copies):
            spent.unlink(missing_ok=True)
    parent = prepared.parent.url if prepared.parent else ""
    return IssueCreateResult(current.form.template, issue, parent, created, path if is_needed else None)
