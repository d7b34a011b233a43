"""Keeps the text of a plan as the user approved it. The approval holds only for that text."""

import difflib
import hashlib
import re
from dataclasses import dataclass
from pathlib import Path

from viber_gh.errors import BadInput, ViberError
from viber_gh.formats.plans.checklists.read import page
from viber_gh.formats.plans.read import SIZE_LIMIT
from viber_gh.formats.plans.tasks import Plan
from viber_gh.formats.sources import Folder, text_of
from viber_gh.git.staging import git_folder
from viber_gh.jobs.user import User
from viber_gh.system import encoding, files

_TICK = re.compile(r"^(\s*(?:[-*+]|\d+[.)])\s+\[)[xX-]\]", re.MULTILINE)
_FROZEN_TEST = re.compile(r"^(- Bugfix: fix\n)- Repro: .*\n", re.MULTILINE)
_SHOWN_OF_A_CHANGE = 60


def require_approval_of(root: Path, path: str) -> None:
    """Mark a plan that an agent writes, so that nothing of it runs until the user has approved it."""
    files.write_text(_file(root, path), "")


def is_a_draft(root: Path, path: str) -> bool:
    """Tell whether an agent has written the plan, and the user has never approved it."""
    return (file := _file(root, path)).is_file() and not file.stat().st_size


def _file(root: Path, path: str) -> Path:
    return (
        git_folder(root)
        / "viber-gh"
        / "approved-plans"
        / hashlib.sha256(encoding.encode(path)).hexdigest()[:16]
    )


@dataclass(frozen=True)
class ApprovedText:
    """A plan with the spec beside it, and what the user last approved of them in this clone."""

    root: Path
    plan: Plan

    @property
    def current(self) -> str:
        source, paths = Folder(self.root, limit=SIZE_LIMIT), [self.plan.path]
        if self.plan.path.endswith("/plan.md"):
            paths.insert(0, self.plan.beside("spec.md"))
        read = page if self.plan.is_checklist else text_of  # Another tool's file need not be UTF-8.
        texts = {path: read(source, path) for path in paths}
        return "\n".join(f"==> {path}\n{text.strip()}\n" for path, text in texts.items() if text)

    @property
    def _approved(self) -> str | None:
        """None if the plan needs no approval, and empty if it has never had one."""
        return files.read_text(_file(self.root, self.plan.path), limit=4 * SIZE_LIMIT)

    @property
    def is_a_draft(self) -> bool:
        return is_a_draft(self.root, self.plan.path)

    @property
    def is_wanting(self) -> bool:
        return (approved := self._approved) is not None and _terms(approved) != _terms(self.current)

    @property
    def why(self) -> str:
        if self.is_a_draft:
            return f"{self.plan.path} was drafted by an agent, and you have not approved it."
        return f"{self.plan.path} or its spec has changed since you approved it."

    @property
    def to_read(self) -> str:
        """What has changed since the last approval, or else the whole text."""
        if not (self.is_wanting and (approved := self._approved)):
            return self.current
        lines = list(difflib.unified_diff(_terms(approved), _terms(self.current), lineterm="", n=2))[2:]
        return "\n".join(lines) if len(lines) <= _SHOWN_OF_A_CHANGE else self.current

    def approve(self, text: str) -> None:
        """Note the user's yes to that text, which is the one they were shown."""
        files.write_text(_file(self.root, self.plan.path), text)

    def require(self, user: User, *, is_approved: bool) -> bool:
        """Ask for a yes if one is wanting. Return whether one was given."""
        if not self.is_wanting:
            return False
        text = self.current
        if not (is_approved or user.said_yes):
            if not user.may_prompt:
                raise BadInput(self.why, "Read it with `viber-gh plan approve`, or add --trust.")
            user.quote(self.to_read)
            user.warn(self.why)
            if not user.ask("Approve it, with its commands?"):
                raise ViberError("Nothing was run.")
        self.approve(text)
        return True


def _terms(text: str) -> list[str]:
    """Leave out what working on the plan changes: ticks, and the name of a bug's frozen test."""
    lines = _TICK.sub(r"\1 ]", _FROZEN_TEST.sub(r"\1", text)).split("\n")
    return [line.rstrip() for line in lines if line.strip()]
