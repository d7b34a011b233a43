"""Describes a branch by repeating its commits, its issues and its spec. It adds no claim of its own."""

import re
import textwrap
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from urllib.parse import quote

from viber_gh.config import conventions
from viber_gh.config.conventions import Work
from viber_gh.formats.plans.standing import State
from viber_gh.formats.plans.tasks import UNWRITTEN
from viber_gh.formats.runs.of_branch import Spec
from viber_gh.formats.runs.run import open_boxes
from viber_gh.git.branch import Message
from viber_gh.github.model import TITLE_LIMIT
from viber_gh.jobs.pr_create.links import KEYWORD, REFERENCE, IssueLink
from viber_gh.jobs.pr_create.route import PullBase
from viber_gh.text import escape, markdown
from viber_gh.text.counts import first_of

_TRAILER = re.compile(
    rf"^(?:(?:[\w-]+-by|change-id|addresses): .*|(?:{KEYWORD}|refs?):? +(?:{REFERENCE}[,. ]*)+)$\n?",
    re.IGNORECASE | re.MULTILINE,
)
_TESTED = re.compile(r"(?:tested|testing|tests?|test plan):\s+(.*)", re.IGNORECASE | re.DOTALL)
_CONVENTIONAL = re.compile(
    r"(feat|fix|docs|chore|refactor|perf|test|build|ci|style|revert)(?:\([^()]*\))?!?: +"
)
_NO_NEWS = ("fixup! ", "squash! ", "amend! ", "chore(viber): ", "docs(viber): ")
_WRAPPED = re.compile(r"^(?=[^\s>#|].{49,}$)(.*)\n(?=[^\W\d]|[`(\"\0])", re.MULTILINE)
_PART_LIMIT = 15_000
_LIST_LIMIT = 4_000
_COMMITS_TOLD_IN_FULL = 10
_LISTED_TESTS = 10


@dataclass(frozen=True)
class BranchSummary:
    """A branch's commits, issues and spec, and the texts that are made from them."""

    branch: str
    base: PullBase
    messages: Sequence[Message]
    paths: Sequence[str]
    links: Sequence[IssueLink]
    spec: Spec | None
    work: Work | None
    files_url: str
    """Where the pushed commit's files are shown."""
    verified: str = ""
    """What `verify` found for exactly this change, as Markdown."""
    has_proofs: bool = False
    """Whether that lists the criteria."""

    @property
    def _commits(self) -> Sequence[Message]:
        return [each for each in self.messages if not each.subject.startswith(_NO_NEWS)] or self.messages

    @property
    def placeholders(self) -> dict[str, str]:
        closing = [each for each in self.links if each.closes and each.repo.same_as(self.base.repo)]
        first = self._commits[0].subject
        issue_title = closing[0].title if closing else ""
        by_issue = issue_title if len(closing) == 1 and len(self._commits) > 1 else ""
        tag = _CONVENTIONAL.match(first)
        is_fix = self.branch.startswith(("fix/", "hotfix/", "bugfix/")) or first.lower().startswith("fix")
        guessed_type = "fix" if is_fix else "feat"
        spec_title = self.spec.title if self.spec else ""
        return {
            "type": tag[1] if tag else guessed_type,
            "summary": spec_title or by_issue or first,
            "issue-number": str(closing[0].number) if closing else "",
            "issue-title": issue_title,
            "entry": self.work.key if self.work else "",
            "branch": self.branch,
        }

    def title(self, pattern: str) -> str:
        values = self.placeholders
        if "{type}" in pattern and (tag := _CONVENTIONAL.match(values["summary"])):
            values["summary"] = values["summary"][tag.end() :]
        # An issue's title is a stranger's text, and a squash puts ours where closing keywords count.
        for key in ("summary", "issue-title"):
            if values[key] == values["issue-title"]:
                values[key] = escape.unlinked(values[key])
        return escape.one_line(conventions.fill(pattern, values))[:TITLE_LIMIT]

    @property
    def _is_part_of_a_run(self) -> bool:
        """Whether the plan is unfinished. One with nothing marked as done may just not be kept up to date."""
        if not self.spec or not (progress := self.spec.standing):
            return False
        if any(map(open_boxes, progress.having(State.DONE))):
            return True
        if not progress.having(State.OPEN):
            return False
        folder = progress.plan.path.removesuffix("plan.md")
        return bool(progress.having(State.DONE)) or all(path.startswith(folder) for path in self.paths)

    def closing_lines(self, links: Sequence[IssueLink] | None = None) -> list[str]:
        """Write a line for each issue. GitHub closes one only on a merge into the default branch."""
        may_close = self.base.is_default and not self._is_part_of_a_run
        return [
            f"{'Closes' if each.closes and may_close else 'Refs'} {each.reference(self.base.repo)}"
            for each in (self.links if links is None else links)
        ]

    def parts(self, roles: Collection[str | None]) -> dict[str, str]:
        """Write the Markdown for each role. What the template has no heading for joins the summary."""
        if "testing" in roles:
            messages = [_without_testing(each) for each in self.messages]
            if messages != list(self.messages):
                return replace(self, messages=messages).parts(roles) | {"testing": self._testing()}
        only = self._commits[0] if len(self._commits) == 1 else None
        goal, why = self._from_spec("goal"), self._from_spec("problem") or self._from_spec("root cause")
        bodies = filter(None, map(_body_of, self._commits[:_COMMITS_TOLD_IN_FULL]))
        told, _ = markdown.fit(bodies, _PART_LIMIT, "\n\n")
        # A commit's body gives its reasons. It is told once: as the motivation, the summary or a change.
        if "motivation" in roles and not why:
            why, told = told, ""
        elif only and not goal:
            goal, told = told, ""
        changes = self._changes(with_bodies=bool(told))
        is_listed_here = "changes" not in roles and (not only or bool(told))
        headline = "" if is_listed_here else escape.line(self.placeholders["summary"])
        summary = [goal or headline, "" if "motivation" in roles else why, changes if is_listed_here else ""]
        titles = [
            f"- {each.reference(self.base.repo)}: {escape.line(each.title)}"
            for each in self.links
            if each.title
        ]
        summary.append(self._tasks(are_commits_listed=is_listed_here or "changes" in roles))
        if self.spec and self.spec.is_committed:
            summary.append(f"Spec: [{escape.line(self.spec.path)}]({self.files_url}/{quote(self.spec.path)})")
        if "testing" not in roles:
            summary.append(self.verified)
        return {
            "summary": "\n\n".join(filter(None, summary)),
            "changes": changes,
            "motivation": why or "\n".join(titles),
            "testing": self._testing(),
        }

    def _from_spec(self, heading: str) -> str:
        text = self.spec.sections.get(heading, "") if self.spec else ""
        return "" if text.startswith(UNWRITTEN) else _prose(markdown.without_comments(text))

    def _tasks(self, *, are_commits_listed: bool) -> str:
        if not self.spec or not (progress := self.spec.standing):
            return ""
        # `plan done` names each commit for its task.
        listed = {each.subject for each in self._commits if are_commits_listed}
        tasks = [
            task
            for task in progress.plan.tasks
            if progress.state_of(task) is not State.DONE or task.name not in listed
        ]
        lines = (f"- {task.id}: {escape.line(task.title)} ({progress.state_of(task)})" for task in tasks)
        text, left_out = markdown.fit(lines, _LIST_LIMIT)
        if not text:
            return ""
        heading = "The plan's other tasks:" if len(tasks) < len(progress.plan.tasks) else "The plan's tasks:"
        more = f"\n- … and {left_out} more" if left_out else ""
        return f"{heading}\n\n{text}{more}"

    def _criteria(self) -> str:
        """List the plan's criteria, with only those results that the run's own files record."""
        if self.has_proofs or not (self.spec and self.spec.standing):
            return ""
        lines = []
        for each in self.spec.standing.plan.criteria:
            results = (f"{one.id}: {one.result}" for one in self.spec.qa_results if each.id in one.covers)
            if not each.text.startswith(UNWRITTEN):
                lines.append(
                    f"- {each.id}: {escape.line(each.text)} "
                    f"({escape.line('; '.join(results)) or 'no QA scenario'})"
                )
        text, left_out = markdown.fit(lines, _LIST_LIMIT)
        return f"{text}\n- … and {left_out} more" if left_out else text

    def _changes(self, *, with_bodies: bool) -> str:
        in_full = with_bodies and len(self._commits) <= _COMMITS_TOLD_IN_FULL
        items = [
            f"- {escape.line(each.subject)}"
            + (f"\n\n{textwrap.indent(told, '  ')}" if in_full and (told := _body_of(each)) else "")
            for each in self._commits
        ]
        text, left_out = markdown.fit(items, 2 * _PART_LIMIT)
        return f"{text}\n- … and {left_out} more commits" if left_out else text

    def _testing(self) -> str:
        blocks = (
            block.strip() for each in self._commits for block in markdown.blocks(_TRAILER.sub("", each.body))
        )
        notes = [_prose(match[1]) for block in blocks if (match := _TESTED.fullmatch(block))]
        if self.verified:
            notes.append(self.verified)
        elif tests := [escape.code(path) for path in self.paths if conventions.TEST_FILE.search(path)]:
            notes.append(f"Test files changed: {first_of(tests, _LISTED_TESTS)}.")
        return markdown.fit(dict.fromkeys(filter(None, [*notes, self._criteria()])), 2 * _PART_LIMIT, "\n\n")[
            0
        ]


def _without_testing(message: Message) -> Message:
    blocks = markdown.blocks(_TRAILER.sub("", message.body))
    kept = [block for block in blocks if not _TESTED.fullmatch(block.strip())]
    return message if kept == blocks else replace(message, body="\n".join(kept))


def _body_of(message: Message) -> str:
    return _prose(_TRAILER.sub("", message.body))


def _prose(text: str) -> str:
    # GitHub shows every line break, and commit messages are wrapped at 72 columns.
    text = markdown.edit_prose(markdown.normalise(text), lambda prose: _WRAPPED.sub(r"\1 ", prose))
    kept, left_out = markdown.fit(markdown.blocks(escape.prose(text)), _PART_LIMIT)
    return f"{kept}\n\n_The rest is cut._".strip() if left_out else kept
