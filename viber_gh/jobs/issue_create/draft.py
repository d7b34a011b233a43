"""Keeps what the user has written in a file, until the issue is known to exist."""

import json
import os
import shlex
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from viber_gh.errors import BadInput
from viber_gh.formats.forms.answers import FormAnswers, redacted
from viber_gh.formats.forms.model import Answer
from viber_gh.github.writes.creating import Attempt
from viber_gh.jobs.context import Context
from viber_gh.jobs.issue_create.compose import Extras
from viber_gh.system import files
from viber_gh.text.redact import is_same_text, redact

_FOLDER = files.SCRATCH / "issue-create"
_SIZE_LIMIT = 10_000_000
_VERSION = 1


@dataclass
class IssueDraft:
    """A draft as it is stored. The fields' names are the keys of its file."""

    version: int = _VERSION
    repo: str = ""
    """As --repo takes it. Empty for the clone's own."""
    template: str = ""
    title: str = ""
    answers: dict[str, Answer] = field(default_factory=dict)
    extras: Extras = field(default_factory=Extras)
    attempts: tuple[Attempt, ...] = ()

    def has_the_words_of(self, other: "IssueDraft") -> bool:
        return (
            (self.template, self.answers.keys()) == (other.template, other.answers.keys())
            and is_same_text(self.title, other.title)
            and all(is_same_text(str(each), str(other.answers[key])) for key, each in self.answers.items())
        )


@dataclass
class OpenDraft:
    """The draft that this run works on: its form, and the file that it is saved in."""

    ctx: Context
    draft: IssueDraft
    form: FormAnswers
    path: Path | None
    is_worth_saving: bool = False
    """Whether the user has typed something, or has asked for it to be sent."""

    def _updated_draft(self) -> IssueDraft:
        draft = self.draft
        draft.template, draft.answers = self.form.template.file, dict(self.form.given)
        draft.repo = draft.repo or self.ctx.repo or ""
        return draft

    def related(self) -> dict[Path, IssueDraft]:
        """Find the saved drafts of what may be the same issue. People rerun as often as they resume."""
        draft, found = self._updated_draft(), {}
        for path in sorted((self.ctx.root / _FOLDER).glob("*.json")):
            with suppress(BadInput, OSError):
                other = load(path)
                if other and is_same_text(other.title, draft.title) and _may_be_same(draft.repo, other.repo):
                    found[path] = other
        return found

    def save(self) -> Path:
        """Save the draft. A new one takes the file and the attempts of an earlier one with the same words."""
        draft, root = self._updated_draft(), self.ctx.root
        for path, other in self.related().items():
            if other.has_the_words_of(draft) and not self.path:
                self.path, draft.attempts = path, draft.attempts or other.attempts
        self.path = self.path or files.inside(root, root / _FOLDER / f"{os.urandom(4).hex()}.json")
        files.hide_scratch_from_git(root)
        document = asdict(draft) | {"title": redact(draft.title), "answers": redacted(draft.answers)}
        files.write_text(self.path, json.dumps(document, indent=2, ensure_ascii=False) + "\n")
        return self.path


def _may_be_same(repo: str, other: str) -> bool:
    """Compare two repositories, of which either may lack its host or be empty."""
    shorter, longer = sorted((f"/{repo}".lower(), f"/{other}".lower()), key=len)
    return longer.endswith(shorter.rstrip("/"))


def tell_how_to_resume(ctx: Context, path: Path) -> None:
    command = f"viber-gh issue-create --resume {shlex.quote(files.relative(path, ctx.folder))}"
    ctx.user.note(f"Your draft is saved. To go on, without making a second issue: {command}")


def load(path: Path) -> IssueDraft | None:
    """Read a saved draft. Return None if there is no such file."""
    if (text := files.read_text(path, limit=_SIZE_LIMIT)) is None:
        return None
    try:
        draft = TypeAdapter(IssueDraft).validate_json(text)
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"][:2]))
        raise BadInput(f"{path} is not a draft. {where} {first['msg']}.", "Mend that in the file.") from error
    if draft.version > _VERSION:
        raise BadInput(f"{path} is from a later release.", "Upgrade viber-gh.")
    if not draft.template:
        raise BadInput(f"{path} is not a draft.", "A file of answers goes with --answers.")
    return draft
