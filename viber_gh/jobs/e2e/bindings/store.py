"""Keeps each scenario's bindings in a file beside the tests."""

import hashlib
import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import yaml
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from viber_gh.errors import BadInput
from viber_gh.jobs.e2e import replaced
from viber_gh.jobs.e2e.bindings import notation
from viber_gh.jobs.e2e.bindings.binding import Binding, Bindings, Moment, StepKey, keys_of
from viber_gh.jobs.e2e.bindings.operations import Refusal
from viber_gh.jobs.e2e.code.literals import ascii_only
from viber_gh.jobs.e2e.scenario import BINDINGS_ENDING, Scenario, home_of
from viber_gh.system import files
from viber_gh.system.lazy import cached_property
from viber_gh.text import yamltree
from viber_gh.text.slugs import slug

_VERSION = 1
_SIZE_LIMIT = 1_000_000
_HEADER = (
    "# What each sentence of this scenario is bound to. viber-gh writes the test from this file.\n"
    "# To bind a sentence anew, delete its entry.\n"
)
_REMEDY = "Correct it, or delete the entry and run: viber-gh e2e bind"


class _Step(BaseModel):
    model_config = ConfigDict(extra="forbid", defer_build=True)

    step: str
    data: str = ""
    occurrence: int = 1

    @property
    def key(self) -> StepKey:
        return StepKey(" ".join(self.step.split()), self.data, self.occurrence)


class _Moment(_Step):
    action: int


class _Entry(_Step):
    by: str = ""
    checked_after: _Moment | None = Field(None, alias="checked-after")
    follows_rules: bool = Field(False, alias="follows-rules")
    operations: list[str] = []
    verdict: Literal["nothing", "failed", "manual"] | None = None
    reason: str = ""
    not_checked: str = Field("", alias="not-checked")
    held_before: bool = Field(False, alias="held-before")


class _Document(BaseModel):
    model_config = ConfigDict(extra="forbid", defer_build=True)

    version: int
    source: str
    scenario: str
    steps: list[_Entry] = []


@dataclass
class _File:
    path: Path
    text: str
    bindings: dict[StepKey, Binding]


class BindingStore:
    """The files in `bindings/`. Each is known by what it says of its scenario, whatever its name."""

    def __init__(self, root: Path, tests: Path) -> None:
        self._root, self._folder = root, tests / "bindings"

    @cached_property
    def _files(self) -> dict[tuple[str, str], _File]:
        found = {}
        for path in sorted(self._folder.glob(f"*{BINDINGS_ENDING}")):
            name = files.relative(path, self._root)
            text = files.read_text(path, limit=_SIZE_LIMIT, name=Path(name)) or ""
            document = _parsed(text, name)
            bindings = {entry.key: _binding(entry, name) for entry in document.steps}
            found[home_of(document.source), document.scenario] = _File(path, text, bindings)
        return found

    def _file_of(self, scenario: Scenario) -> _File | None:
        return self._files.get((home_of(scenario.source), scenario.id))

    def of(self, scenario: Scenario) -> dict[StepKey, Binding]:
        """Return the bindings of the steps that the scenario has now, in its order."""
        saved = file.bindings if (file := self._file_of(scenario)) else {}
        return {key: saved[key] for key in keys_of(scenario) if key in saved}

    def saved_text(self, scenario: Scenario) -> str:
        return file.text if (file := self._file_of(scenario)) else ""

    def path_of(self, scenario: Scenario) -> Path | None:
        return file.path if (file := self._file_of(scenario)) and file.text else None

    def offers_for(self, sentence: str) -> list[Binding]:
        """List the different operations that these words are bound to anywhere, the commonest first."""
        alike = [
            binding
            for file in self._files.values()
            for key, binding in file.bindings.items()
            if key.text == sentence and binding.operations
        ]
        uses = [each.operations for each in alike]
        return sorted(
            {each.operations: each for each in alike}.values(), key=lambda each: -uses.count(each.operations)
        )

    def digest_of(self, scenario: Scenario) -> str:
        """Hash what the test is written from. It is empty for a scenario that has no binding."""
        facts = [
            (key, list(map(notation.written, each.operations)), each.verdict, each.follows_rules, each.moment)
            for key, each in self.of(scenario).items()
            if not each.is_open
        ]
        plain = [
            (key.text, key.occurrence, *rest, moment and (moment.step.text, moment.action))
            for key, *rest, moment in facts
        ]
        return hashlib.sha256(ascii(plain).encode()).hexdigest() if plain else ""

    def update(self, scenario: Scenario, bindings: Bindings, *, dry_run: bool) -> None:
        """Replace a scenario's bindings, and save those that are complete."""
        identity = (home_of(scenario.source), scenario.id)
        file = self._files.setdefault(
            identity, self._file_of(scenario) or _File(self._free_path(scenario), "", {})
        )
        old, file.bindings = _text_of(scenario, file.bindings), dict(bindings)
        new = _text_of(scenario, bindings)
        if new == old:
            return
        if not dry_run:
            present = files.read_text(file.path, limit=_SIZE_LIMIT) if file.path.exists() else None
            has_comments = re.search(r"(?:^|\s)#", file.text.replace(_HEADER, "")) and file.text != old
            # Rewriting would lose a person's comments, and edits made during the walk.
            if present and (has_comments or present != file.text):
                replaced.keep_copy(self._root, file.path)
            files.write_text(files.inside(self._folder.parent, file.path), new)
        file.text = new

    def _free_path(self, scenario: Scenario) -> Path:
        name = ascii_only(slug(scenario.name)) or "scenario"
        taken = {each.path for each in self._files.values()}
        paths = (
            self._folder / f"{name}{f'-{n}' if n > 1 else ''}{BINDINGS_ENDING}" for n in range(1, 10_000)
        )
        return next(path for path in paths if path not in taken and not os.path.lexists(path))


def _parsed(text: str, name: str) -> _Document:
    plain = yamltree.plain(yamltree.load(text, name))
    version = str(plain.get("version")) if isinstance(plain, dict) else ""
    if version.isdecimal() and int(version) > _VERSION:
        raise BadInput(f"{name} is from a newer viber-gh.", "Upgrade viber-gh.")
    try:
        return _Document.model_validate(plain)
    except ValidationError as error:
        first = error.errors()[0]
        raise BadInput(f"{name}: `{'.'.join(map(str, first['loc']))}`: {first['msg']}.", _REMEDY) from error


def _binding(entry: _Entry, name: str) -> Binding:
    try:
        operations = tuple(map(notation.read, entry.operations))
    except Refusal as refusal:
        raise BadInput(
            f"{name}: an operation of “{entry.step}” cannot be read. {refusal}", _REMEDY
        ) from refusal
    after = entry.checked_after
    return Binding(
        operations=operations,
        verdict=entry.verdict,
        reason=entry.reason,
        by=entry.by,
        follows_rules=entry.follows_rules,
        moment=Moment(after.key, after.action) if after else None,
        not_checked=entry.not_checked,
        held_before=entry.held_before,
    )


def _key_fields(key: StepKey) -> dict[str, object]:
    return {"step": key.text, "data": key.data, "occurrence": key.occurrence if key.occurrence > 1 else None}


def _without_defaults(fields: dict[str, object]) -> dict[str, object]:
    return {name: value for name, value in fields.items() if value}


def _text_of(scenario: Scenario, bindings: Bindings) -> str:
    entries = []
    for key in (each for each in keys_of(scenario) if each in bindings and not bindings[each].is_open):
        binding, moment = bindings[key], bindings[key].moment
        fields = {
            "by": binding.by,
            "checked-after": moment
            and _without_defaults(_key_fields(moment.step) | {"action": moment.action}),
            "follows-rules": binding.follows_rules,
            "operations": list(map(notation.written, binding.operations)),
            "verdict": binding.verdict,
            "reason": binding.reason,
            "not-checked": binding.not_checked,
            "held-before": binding.held_before,
        }
        entries.append(_without_defaults(_key_fields(key) | fields))
    document = {"version": _VERSION, "source": scenario.source, "scenario": scenario.id, "steps": entries}
    return _HEADER + yaml.safe_dump(document, sort_keys=False, allow_unicode=True, width=_SIZE_LIMIT)
