"""What the user has written, kept until the issue is known to exist."""

import json
import os
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from viber_gh.errors import BadInput
from viber_gh.formats.forms.model import Answer
from viber_gh.github.writes.creating import Attempt
from viber_gh.jobs.issue_create.compose import Extras
from viber_gh.system import files
from viber_gh.text.redact import is_same_text, redact

_FOLDER = files.SCRATCH / "issue-create"
_SIZE_LIMIT = 10_000_000
_VERSION = 1


@dataclass
class IssueDraft:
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

    def save(self, path: Path, root: Path) -> None:
        files.hide_scratch_from_git(root)
        document = asdict(self) | {
            "title": redact(self.title),
            "answers": {
                key: redact(each) if isinstance(each, str) else each for key, each in self.answers.items()
            },
        }
        files.write_text(path, json.dumps(document, indent=2, ensure_ascii=False) + "\n")


def new_path(root: Path) -> Path:
    return files.inside(root, root / _FOLDER / f"{os.urandom(4).hex()}.json")


def kin_of(draft: IssueDraft, root: Path) -> dict[Path, IssueDraft]:
    """The saved drafts of what may be the same issue. People rerun a command as often as they resume."""
    found: dict[Path, IssueDraft] = {}
    for path in sorted((root / _FOLDER).glob("*.json")):
        with suppress(BadInput, OSError):
            if (other := load(path)) and is_same_text(other.title, draft.title):
                names = sorted((f"/{draft.repo}".lower(), f"/{other.repo}".lower()), key=len)
                found |= {path: other} if names[1].endswith(names[0].rstrip("/")) else {}
    return found


def load(path: Path) -> IssueDraft | None:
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
