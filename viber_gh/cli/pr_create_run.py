"""`viber-gh pr-create`: surveys the branch, previews, and on a yes pushes and opens the pull request."""

import json
import shlex
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from viber_gh.cli import terminal
from viber_gh.cli.given import Flags
from viber_gh.cli.pr_create_text import Text, chosen
from viber_gh.cli.session import Session
from viber_gh.cli.templates import Finder, warn_of_unreadable
from viber_gh.cli.views import pr_create as view
from viber_gh.errors import BadInput, NotAuthenticated, ViberError
from viber_gh.formats.forms import catalog
from viber_gh.formats.sources import Folder, OnGitHub
from viber_gh.git import branch as branches
from viber_gh.git.checkout import Checkout
from viber_gh.github.failures import TimedOut, Unreachable
from viber_gh.github.model import WORKFLOWS
from viber_gh.github.reads.labels import Sorted, sort_labels, unique
from viber_gh.jobs.pr_create import create, route
from viber_gh.jobs.pr_create.create import NewPull
from viber_gh.jobs.pr_create.facts import Online, PullFacts, survey
from viber_gh.system import files
from viber_gh.text.redact import redact


@dataclass(frozen=True)
class Options:
    flags: Flags
    base: str | None
    draft: bool | None
    issues: tuple[str, ...] | None
    labels: tuple[str, ...]
    reviewers: tuple[str, ...]


def run(
    session: Session,
    base: str | None,
    draft: bool | None,
    issues: tuple[str, ...],
    no_issue: bool,
    labels: tuple[str, ...],
    reviewers: tuple[str, ...],
    **answers: Any,
) -> int:
    if issues and no_issue:
        raise BadInput("--issue and --no-issue are both given.", "Keep one.")
    options = Options(Flags(**answers), base, draft, None if no_issue else issues, labels, reviewers)
    route.current_branch(checkout := session.clone)
    with Finder(session) as finder:
        online = _connect(session, options, finder, checkout)
        found = survey(checkout, session.conventions, finder.target, online, options.base, options.issues)
        # Our own text is still on disk if the run that opened it did not get to finish it.
        if found.existing and (
            session.dry_run or not create.saved_text(checkout.root, found.existing.body).exists()
        ):
            is_pushed = route.standing(checkout, found.head, ask_remote=True) in ("pushed", "behind")
            view.existing(found.existing, is_pushed, session.as_json)
            return 0
        return _Proposal(session, options, checkout, online, found).run()


def _connect(session: Session, options: Options, finder: Finder, checkout: Checkout) -> Online | None:
    try:
        return Online.of(finder.client, finder.target, checkout)
    except (NotAuthenticated, Unreachable, TimedOut) as error:
        if session.dry_run:
            terminal.warn(f"This is from the clone alone, with nothing checked on GitHub. {error.cause}")
            return None
        # A token would not mend a wrong branch, so that is said first.
        survey(checkout, session.conventions, finder.target, None, options.base, None)
        raise


class _Proposal:
    def __init__(
        self, session: Session, options: Options, checkout: Checkout, online: Online | None, found: PullFacts
    ) -> None:
        self._session, self._options, self._checkout = session, options, checkout
        self._online, self._found = online, found
        self._text = self._first_text()
        self._labels = self._sorted_labels()

    def _first_text(self) -> Text:
        session, flags, story, template = self._session, self._options.flags, self._found.story, None
        if record := self._found.existing:
            flags = Flags(None, record.title, (), (), None, record.body, None)
            story = replace(story, links=())
        elif flags.text is None:
            there = [OnGitHub(self._online.client, story.base.repo)] if self._online else []
            templates = catalog.pull_templates(
                Folder(session.root), *there, *(each.owners_defaults for each in there)
            )
            warn_of_unreadable(templates)
            template = chosen(templates, flags.template_name, story, session.may_prompt)
        return Text(flags, template, story, session.conventions.pull_title)

    def _sorted_labels(self) -> Sorted:
        preset = (*self._text.sheet.template.labels, *self._session.config.pulls.labels)
        if not self._online:
            return Sorted(unique(*preset, *self._options.labels))
        return sort_labels(self._online.client, self._found.story.base.repo, preset, self._options.labels)

    @property
    def _pull(self) -> NewPull:
        config, options = self._session.config.pulls, self._options
        author = self._online.viewer.login.lower() if self._online else ""
        reviewers = unique(*(name.lstrip("@") for name in (*config.reviewers, *options.reviewers)))
        return NewPull(
            title=redact(self._text.title),
            body=redact(self._text.body.text),
            head=self._found.head,
            base=self._found.story.base,
            is_draft=config.draft if options.draft is None else options.draft,
            labels=self._labels.usable,
            reviewers=tuple(name for name in reviewers if name.lower() != author),
            assignees=tuple(name for name in self._text.sheet.template.assignees if "/" not in name),
        )

    def run(self) -> int:
        session, head = self._session, self._found.head
        standing = route.standing(self._checkout, head, ask_remote=bool(self._online))
        if standing == "diverged" and not self._found.existing:
            raise BadInput(
                f"{head.remote}/{head.branch} has commits that your branch lacks.",
                "Pull them or, after a rebase, run `git push --force-with-lease`. Then run this again.",
            )
        if standing == "behind":
            self._found.warnings.append(f"{head.remote} has newer commits, which the text does not tell of.")
        self._text.sheet.mistakes += self._labels.mistakes
        must_push = standing == "unpushed" and not self._found.existing
        try:
            if session.may_prompt and not self._text.sheet.mistakes:
                self._text.ask(only_lacking=self._options.flags.has_answers)
            self._approve(must_push)
            if session.dry_run or not self._online:
                view.dry_run(self._pull, self._found.story, self._text.template, must_push, session.as_json)
                return 0
            self._text.is_typed_here = True
            return self._send(self._online, must_push)
        except BaseException:
            if self._text.is_typed_here and not session.dry_run:
                self._tell_how_to_resume(create.save(session.root, self._pull.body))
            raise

    def _approve(self, must_push: bool) -> None:
        session, head = self._session, self._found.head
        while True:
            self._text.require_valid()
            if not session.as_json and (session.dry_run or not session.yes):
                view.preview(self._pull, self._found.story)
            else:
                view.issues_of(self._found.story)
            for warning in (*self._found.warnings, *self._labels.skipped, *self._text.warnings()):
                terminal.warn(warning)
            if session.dry_run or not self._online:
                return
            deed = f"Push to {head.remote} and open" if must_push else "Open"
            deed = "Finish" if self._found.existing else deed
            question = f"{deed} this pull request as {self._online.viewer.rest_login}?"
            if not session.may_prompt:
                session.confirm(question)
                return
            from viber_gh.cli import prompts

            if approved := prompts.approve(question):
                return
            if approved is not None:
                raise ViberError("Nothing was pushed or posted.")
            self._text.edit()

    def _send(self, online: Online, must_push: bool) -> int:
        session, pull = self._session, self._pull
        path = create.save(session.root, pull.body)
        if must_push:
            branches.push(session.root, pull.head.remote, pull.head.branch, may_prompt=session.may_prompt)
            terminal.note(f"Pushed {pull.head.branch} to {pull.head.remote}.")
        subject = online.repository.subject(online.viewer, pull.title)
        opened = create.open_pull(session, subject, pull)
        view.result(pull, self._found.story, self._text.template, opened, must_push, session.as_json)
        if opened.record and online.viewer.same_as(WORKFLOWS):
            terminal.warn(
                "Its checks wait for your approval, since a workflow's token opened it. An App's would not."
            )
        if opened.record and all(each.is_final for each in opened.failures):
            path.unlink(missing_ok=True)
            path.with_suffix(".json").unlink(missing_ok=True)
        else:
            self._tell_how_to_resume(path)
        return max((each.error.exit_code if each.error else 1 for each in opened.failures), default=0)

    def _tell_how_to_resume(self, path: Path) -> None:
        pull, session = self._pull, self._session
        flags = [f"--title={pull.title}", f"--base={pull.base.branch}"]
        if self._text.sheet.template.kind == "form":
            # As answers, so that the form still demands what it lacks.
            answers = path.with_suffix(".json")
            given = self._text.sheet.given.items()
            cleared = {key: redact(each) if isinstance(each, str) else each for key, each in given}
            files.write_text(answers, json.dumps(cleared, indent=2, ensure_ascii=False))
            flags += [f"--template={self._text.sheet.template.path}", f"--answers={files.relative(answers)}"]
            flags += (f"--issue={each}" for each in self._options.issues or ())
        else:
            flags.append(f"--body-file={files.relative(path)}")
        flags += [f"--repo={session.repo}"] if session.repo else []
        flags += ["--draft" if pull.is_draft else "--no-draft"] * (self._options.draft is not None)
        flags += ["--no-issue"] * (self._options.issues is None)
        flags += [
            *(f"--label={each}" for each in pull.labels),
            *(f"--reviewer={each}" for each in pull.reviewers),
        ]
        terminal.note(f"The text is saved. To go on: viber-gh pr-create {shlex.join(flags)}")
