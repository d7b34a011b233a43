"""Stores the plans of VIPER and Complex Plan as files that an agent reads and edits over MCP."""

import hashlib
import re
import shutil
from collections.abc import Container
from contextlib import suppress
from pathlib import Path

from viber_gh.errors import ViberError
from viber_gh.formats.plans import progress
from viber_gh.formats.plans.homes import PLAIN_HOMES, VIPER_PLANS
from viber_gh.formats.plans.lint import lint
from viber_gh.formats.plans.read import SIZE_LIMIT, parse
from viber_gh.formats.plans.standing import status_path
from viber_gh.system import encoding, files
from viber_gh.text.findings import Finding
from viber_gh.text.markdown import normalise

_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]*")
Facts = dict[str, object]


class StorageFailure(Exception):
    """A refused call. `reason` is one of VIPER's own codes."""

    def __init__(self, reason: str, message: str, **facts: object) -> None:
        super().__init__(message)
        self.reason, self.facts = reason, facts


class Storage:
    """The plans of one workspace. It remembers what the agent has seen, so that no edit is lost."""

    def __init__(self, workspace: Path) -> None:
        self._workspace, self._home = workspace, workspace / VIPER_PLANS
        self._seen: dict[Path, str] = {}
        """The digest of what the agent last read or wrote."""

    @property
    def workspace(self) -> Path:
        return self._workspace

    def write(self, plan: str, artifact: str, content: str) -> Facts:
        _require_content(content)
        file = self._file(plan, artifact)
        return self._facts(file) | self._replace(file, content)

    def create_plain(self, plan: str, content: str, folder: Path) -> Facts:
        """Write a plain plan below `folder`, in the place where it is already if there is one."""
        _require_content(content)
        places = self._plain_places(plan, folder)
        file = next(filter(Path.is_file, places), places[0])
        return {"plan": plan, "path": str(file)} | self._replace(file, content)

    def delete_plain(self, plan: str, folder: Path) -> Facts:
        """Delete a plain plan and its progress. Other files in its folder stay."""
        if not (file := next(filter(Path.is_file, self._plain_places(plan, folder)), None)):
            raise StorageFailure("plan_not_found", f"There is no plan {plan}.")
        facts: Facts = {"plan": plan, "path": str(file)}
        if self._is_unseen(file):
            facts["saved"] = self._keep_copy(file)
        file.unlink()
        _status_of(file).unlink(missing_ok=True)
        with suppress(OSError):
            file.parent.rmdir()
        return facts

    def _plain_places(self, plan: str, folder: Path) -> list[Path]:
        _require_safe(plan)
        homes = [self._safe(folder / home, folder) for home in PLAIN_HOMES]
        return [self._safe(home / name, home) for home in homes for name in (f"{plan}/plan.md", f"{plan}.md")]

    def _is_unseen(self, file: Path) -> bool:
        return file.is_file() and _digest(file.read_bytes()) != self._seen.get(file)

    def _replace(self, file: Path, content: str) -> Facts:
        # VIPER and Complex Plan overwrite what is there. So does this, but what the agent never saw is kept.
        facts: Facts = {"replaced": self._keep_copy(file)} if self._is_unseen(file) else {}
        self._save(file, content)
        if _is_a_plan(file) and (findings := _findings(content, files.relative(file, self._workspace))):
            facts["findings"] = [each.to_json() for each in findings]
        return facts

    def read(self, plan: str, artifact: str) -> Facts:
        file = self._file(plan, artifact)
        content = self._content(file)
        text, self._seen[file] = encoding.decode(content, encoding.ONLY_UTF_8), _digest(content)
        return self._facts(file) | {"content": text}

    def edit(self, plan: str, artifact: str, old: str, new: str, *, every: bool) -> Facts:
        file = self._file(plan, artifact)
        content = self._content(file)
        if file not in self._seen:
            raise StorageFailure("must_read_first", "Read the plan before you edit it.")
        if self._seen[file] != _digest(content):
            raise StorageFailure("stale_read", "The file has changed since you read it. Read it again.")
        if old == new:
            raise StorageFailure("no_change", "oldString and newString are the same.")
        text = encoding.decode(content, encoding.ONLY_UTF_8)
        if not old or not (count := text.count(old)):
            raise StorageFailure("old_string_not_found", "oldString is not in the file.")
        if not every and text.find(old, text.find(old) + 1) != -1:
            message = "oldString is there more than once. Give more of the text around it, or set replaceAll."
            raise StorageFailure("ambiguous_match", message, count=max(count, 2))
        if len(content) + count * (len(new) - len(old)) > SIZE_LIMIT:
            raise _too_large()
        self._save(file, text.replace(old, new))
        return self._facts(file) | {"replacements": count}

    def listed(self) -> Facts:
        home = self._safe(self._home, self._workspace)
        plans = []
        for folder in sorted(home.glob("*")):
            if self._is_listed(folder, folder.name) and folder.is_dir():
                found = (each for each in folder.glob("*.md") if self._is_listed(each, each.stem))
                artifacts = sorted(each.stem for each in found if each.is_file())
                plans.append({"name": folder.name, "artifacts": artifacts})
        return {"plans": plans}

    def delete(self, plan: str) -> Facts:
        if not (folder := self._folder(plan)).is_dir():
            raise StorageFailure("plan_not_found", f"There is no plan {plan}.")
        if folder.is_symlink():
            folder.unlink()
        else:
            shutil.rmtree(folder)
        self._seen = {file: digest for file, digest in self._seen.items() if file.parent != folder}
        return {"plan": plan, "path": str(folder)}

    def _is_listed(self, path: Path, name: str) -> bool:
        return bool(_NAME.fullmatch(name)) and files.is_inside(self._home, path)

    def _safe(self, path: Path, within: Path) -> Path:
        if not files.is_inside(within, path):
            raise StorageFailure("unsafe_path", f"A symbolic link leads {path.name} out of its folder.")
        return path

    def _folder(self, plan: str) -> Path:
        _require_safe(plan)
        return self._safe(self._home / plan, self._safe(self._home, self._workspace))

    def _file(self, plan: str, artifact: str) -> Path:
        folder, name = self._folder(plan), artifact.removesuffix(".md")
        if not _NAME.fullmatch(name):
            raise StorageFailure("invalid_artifact", "An artifact's name has letters, digits, `-` and `_`.")
        return self._safe(folder / f"{name}.md", self._home)

    def _content(self, file: Path) -> bytes:
        if not file.exists():
            raise StorageFailure("not_found", f"There is no {file.name} in the plan {file.parent.name}.")
        if file.stat().st_size > SIZE_LIMIT:
            raise _too_large()
        return file.read_bytes()

    def _save(self, file: Path, text: str) -> None:
        if len(content := text.encode()) > SIZE_LIMIT:
            raise _too_large()
        if _is_a_plan(file) and self._is_outdated(status := _status_of(file), file, text):
            self._keep_copy(status)
            status.unlink()
        files.write_bytes(file, content)
        self._seen[file] = _digest(content)

    def _is_outdated(self, status: Path, plan: Path, new: str) -> bool:
        """Tell whether the new text voids the progress, by putting another step in a done one's place."""
        if status.is_symlink() or not (status.is_file() and plan.is_file()):
            return False
        with suppress(ViberError, ValueError):
            done = progress.parse(encoding.strict(status.read_bytes(), status.name)).done
            old = encoding.strict(plan.read_bytes(), plan.name)
            return _steps(old, done) != _steps(new, done)
        return False

    def _keep_copy(self, file: Path) -> str:
        content = file.read_bytes()
        name = f"{file.parent.name}-{file.stem}-{_digest(content)[:8]}.md"
        copy = self._safe(self._workspace / files.SCRATCH / "replaced" / name, self._workspace)
        files.hide_scratch_from_git(self._workspace)
        files.write_bytes(copy, content)
        return str(copy)

    def _facts(self, file: Path) -> Facts:
        return {"plan": file.parent.name, "artifact": file.stem, "path": str(file)}


def _require_content(content: str) -> None:
    if not content.strip():
        raise StorageFailure("empty_content", "The content is empty.")


def _require_safe(plan: str) -> None:
    if not _NAME.fullmatch(plan):
        raise StorageFailure("invalid_name", "A plan's name has letters, digits, `-` and `_`.")


def _is_a_plan(file: Path) -> bool:
    return file.name == "plan.md" or file.parent.name in PLAIN_HOMES


def _status_of(plan: Path) -> Path:
    return plan.with_name(status_path(plan.name))


def _findings(text: str, path: str) -> list[Finding]:
    try:
        return lint(parse(normalise(text), path))
    except ViberError as error:
        return [Finding.of(error, path)]


def _steps(text: str, ids: Container[str]) -> list[tuple[str | None, str]]:
    return [(task.type, task.title) for task in parse(normalise(text), "plan.md").tasks if task.id in ids]


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _too_large() -> StorageFailure:
    return StorageFailure("io_error", f"A plan may have at most {SIZE_LIMIT:,} bytes.")
