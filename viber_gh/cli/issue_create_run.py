"""`viber-gh issue-create`: chooses, fills, previews and sends, and keeps the draft until that is done."""

import shlex
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from viber_gh.cli import terminal
from viber_gh.cli.given import Flags
from viber_gh.cli.session import Session
from viber_gh.cli.templates import Finder, warn_of_unreadable
from viber_gh.cli.views import issue_create as view
from viber_gh.config.conventions import Conventions
from viber_gh.errors import BadInput, InvalidAnswers, ViberError
from viber_gh.formats.forms import catalog, titles
from viber_gh.formats.forms.answers import FormAnswers, GivenAnswer
from viber_gh.formats.forms.model import BLANK, BODY, ContactLink, Template, folded
from viber_gh.github.reads.repos import Repository, newest_number
from viber_gh.github.writes.creating import Attempt
from viber_gh.jobs.issue_create import create, draft
from viber_gh.jobs.issue_create.compose import Extras, NewIssue, compose
from viber_gh.system import files


@dataclass(frozen=True)
class Options:
    flags: Flags
    extras: Extras
    resume: str | None
    force: bool


def run(
    session: Session,
    labels: tuple[str, ...],
    assignees: tuple[str, ...],
    projects: tuple[str, ...],
    kind: str,
    parent: str,
    resume: str | None,
    force: bool,
    **answers: Any,
) -> int:
    options = Options(
        Flags(**answers), Extras(labels, assignees, projects, kind.strip(), parent), resume, force
    )
    earlier = draft.load(Path(options.resume)) if options.resume else draft.IssueDraft()
    if earlier is None:
        raise BadInput(f"There is no draft {options.resume}.", "A draft is removed once its issue exists.")
    if earlier.attempts and session.repo and not earlier.repo.lower().endswith(f"/{session.repo.lower()}"):
        raise BadInput(f"This draft was sent to {earlier.repo}.", "Leave out --repo.")
    session.repo = session.repo or earlier.repo or None
    with Finder(session) as finder:
        return _Creation(session, options, finder, earlier).run()


def _chosen(
    found: catalog.Catalog, name: str | None, flags: Flags, may_prompt: bool
) -> Template | ContactLink:
    blank = [BLANK] if found.chooser.allows_blank else []
    if name and (folded(name) != BLANK.path or not blank):
        return found.named(name)
    if name or (blank and (not found.templates or (flags.text is not None and not flags.has_answers))):
        return BLANK
    if len(found.templates) == 1 and (flags.has_answers or not may_prompt):
        return found.templates[0]
    offered: list[Template | ContactLink] = [*found.templates, *blank, *found.chooser.links]
    if may_prompt and offered:
        from viber_gh.cli import prompts

        return offered[prompts.select("What kind of issue is it?", list(map(view.offer, offered)))]
    if not found.templates:
        links = "; ".join(f"{link.name}: {link.url}" for link in found.chooser.links)
        raise BadInput(f"There is no template in {found.source}, and blank issues are turned off.", links)
    cause = "Blank issues are turned off here." if flags.text is not None else "No template is chosen."
    raise BadInput(cause, f"Add --template with one of: {catalog.listed([*found.templates, *blank])}.")


class _Creation:
    def __init__(self, session: Session, options: Options, finder: Finder, earlier: draft.IssueDraft) -> None:
        self._session, self._options, self._finder = session, options, finder
        self._draft = replace(earlier, extras=options.extras.over(earlier.extras))
        self._path = Path(options.resume) if options.resume else None
        self._is_worth_saving = False

    @cached_property
    def _repository(self) -> Repository:
        return create.tracker_of(self._finder.client, self._finder.target)

    def run(self) -> int:
        session, flags = self._session, self._options.flags
        found = self._finder.find(
            catalog.issue_templates, lambda: self._repository.repo, may_be_offline=session.dry_run
        )
        warn_of_unreadable(found)
        template = _chosen(found, flags.template_name or self._draft.template, flags, session.may_prompt)
        if isinstance(template, ContactLink):
            terminal.say(f"That goes elsewhere: {template.url}")
            return 0
        sheet = self._sheet(template)
        try:
            if session.may_prompt:
                self._ask(sheet)
            return self._send(sheet)
        except BaseException:
            if self._is_worth_saving and not session.dry_run:
                self._tell_how_to_resume(self._save(sheet))
            raise

    def _sheet(self, template: Template) -> FormAnswers:
        sheet, flags = FormAnswers(template), self._options.flags
        sheet.take(GivenAnswer(key, value, str(self._path)) for key, value in self._draft.answers.items())
        self._draft.title = flags.fill(sheet) or self._draft.title
        if flags.text is not None and template.kind == "form":
            raise BadInput(
                f"{template.file} is a form, so it takes no body.", "Answer it with --field or --answers."
            )
        if flags.text is not None:
            sheet.take([GivenAnswer(BODY, flags.text, "--body")])
        if sheet.mistakes:
            self._composed(sheet)
        return sheet

    def _composed(self, sheet: FormAnswers) -> NewIssue:
        conventions = self._session.conventions if self._finder.is_here else Conventions()
        issue = compose(sheet, self._draft.title, self._draft.extras, conventions.issue_title)
        if issue.mistakes:
            remedy = (
                "Answer with --field KEY=VALUE or --answers FILE; `viber-gh forms list --json` has the keys."
            )
            raise InvalidAnswers(issue.mistakes, remedy if sheet.mistakes or sheet.lacking else "")
        return issue

    def _ask(self, sheet: FormAnswers) -> None:
        from viber_gh.cli import prompts

        if not self._session.dry_run:
            # A missing token should show before the typing, not after it.
            terminal.say(f"A new issue in {self._repository.repo}: {sheet.template.name}")
        if not self._draft.title:
            self._ask_title(sheet.template)
        only_lacking = self._options.flags.has_answers
        for field in sheet.template.fields:
            if field in sheet.lacking or not (only_lacking or field.key in sheet.given):
                prompts.ask(sheet, field)
                self._is_worth_saving = True

    def _ask_title(self, template: Template) -> None:
        from viber_gh.cli import prompts

        start = self._draft.title or titles.prefix_of(template)
        if template.title.strip() != start.strip() and template.title and not self._draft.title:
            terminal.say(f"The template's title is: {template.title}")
        self._draft.title = prompts.line("Title:", start, lambda text: titles.without_prefix(template, text))
        self._is_worth_saving = True

    def _send(self, sheet: FormAnswers) -> int:
        session, issue = self._session, self._composed(sheet)
        if session.dry_run:
            view.dry_run(issue, sheet.template, self._draft.extras.parent, session.as_json)
            return 0
        self._is_worth_saving |= session.yes or session.may_prompt
        prepared = self._approved(sheet)
        client, repo = self._finder.client, self._repository.repo
        self._draft.repo = f"{client.host.name}/{repo}"
        attempt = Attempt(newest_number(client, repo), prepared.issue.title, prepared.issue.body)
        kin = self._kin(sheet)
        tries = {each for other in (self._draft, *kin.values()) for each in other.attempts}
        earlier = [] if self._options.force else sorted(tries, key=lambda each: each.newest_number)
        self._draft.attempts = (*earlier, attempt)
        path = self._save(sheet)
        created = create.create(session, prepared, self._draft.attempts)
        is_needed = created.failures or created.has_other_text
        view.result(prepared, created, sheet.template, path if is_needed else None, session.as_json)
        if created.failures:
            self._tell_how_to_resume(path)
        if not is_needed:
            for spent in (
                path,
                *(each for each, other in kin.items() if other.has_the_words_of(self._draft)),
            ):
                spent.unlink(missing_ok=True)
        return max((each.error.exit_code if each.error else 1 for each in created.failures), default=0)

    def _approved(self, sheet: FormAnswers) -> create.PreparedIssue:
        session = self._session
        while True:
            issue = self._composed(sheet)
            prepared = create.prepare(session, self._repository, issue, self._draft.extras)
            view.prepared(prepared, in_full=not session.yes and not session.as_json)
            question = (
                f"Create this issue in {prepared.subject.repo} as {prepared.subject.viewer.rest_login}?"
            )
            if not session.may_prompt:
                session.confirm(question)
                return prepared
            from viber_gh.cli import prompts

            if approved := prompts.approve(question):
                return prepared
            if approved is not None:
                raise ViberError("Nothing was posted.")
            fields = sheet.template.fields
            if chosen := prompts.select("Change what?", ["Title", *(each.name for each in fields)]):
                prompts.ask(sheet, fields[chosen - 1])
            else:
                self._ask_title(sheet.template)

    def _kin(self, sheet: FormAnswers) -> dict[Path, draft.IssueDraft]:
        self._draft.template, self._draft.answers = sheet.template.file, dict(sheet.given)
        self._draft.repo = self._draft.repo or self._session.repo or ""
        return draft.kin_of(self._draft, self._session.root)

    def _save(self, sheet: FormAnswers) -> Path:
        for path, other in self._kin(sheet).items():
            if other.has_the_words_of(self._draft) and not self._path:
                self._path, self._draft.attempts = path, self._draft.attempts or other.attempts
        self._path = self._path or draft.new_path(self._session.root)
        self._draft.save(self._path, self._session.root)
        return self._path

    def _tell_how_to_resume(self, path: Path) -> None:
        command = f"viber-gh issue-create --resume {shlex.quote(files.relative(path))}"
        terminal.note(f"Your draft is saved. To go on, without making a second issue: {command}")
