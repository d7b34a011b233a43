"""Finds the files that an issue points at outright, which may be tests, documents or settings."""

from viber_gh.git.snapshot import CommitTree
from viber_gh.jobs.triage import mentions
from viber_gh.jobs.triage.clues import Clues
from viber_gh.jobs.triage.index import CodeIndex
from viber_gh.jobs.triage.mentions import Mention
from viber_gh.jobs.triage.passages import Reading
from viber_gh.jobs.triage.roles import FileRole, ending_of, endings
from viber_gh.jobs.triage.signals import Signals
from viber_gh.text import symbols

MOST = 10
"""No report lists more files than this, so no more are read."""


def add(found: Signals, clues: Clues, index: CodeIndex, tree: CommitTree) -> None:
    """Note the files that the issue's sentences name, and the side files in its logs."""
    _add_from_logs(found, clues, index)
    written = mentions.without_template(clues.mentions, tree)
    found.named = mentions.named_files(written, index.paths, index.roles)
    found.mentions |= found.named
    # A log may give the line that the sentence does not.
    for frame in clues.frames if found.named else ():
        path = index.paths.named_by(frame.path)
        if path in found.named and path not in index.sources:
            found.frames.setdefault(path, frame)


def read_side_files(tree: CommitTree, found: Signals, index: CodeIndex) -> dict[str, Reading]:
    """Read the tests, documents and settings that the issue points at."""
    pointed_at = dict.fromkeys([*found.named, *found.frames, *found.mentions])
    paths = [path for path in pointed_at if path not in index.sources][:MOST]
    readings = {}
    for path, text in tree.texts(paths).items():
        content = text.encode()
        is_code = ending_of(path) not in endings("prose") | endings("data")
        definitions = symbols.definitions(content, ending_of(path)) if is_code else []
        readings[path] = Reading(content, definitions)
    return readings


def _add_from_logs(found: Signals, clues: Clues, index: CodeIndex) -> None:
    """Note the tests, documents and settings that a log names, or that a compiler complains of."""

    def side_file(spelled: str) -> str | None:
        files, depth = index.paths.ending_like(spelled)
        if len(files) != 1 or index.roles[files[0]] not in (FileRole.SIDE, FileRole.TEST):
            return None
        # A bare `test.c` is more often the reporter's own than our `tests/test.c`.
        return files[0] if depth > files[0].count("/") or depth > spelled.count("/") > 0 else None

    for frame in clues.complaints:
        if path := side_file(frame.path):
            found.frames.setdefault(path, frame)
    # A test in a trace is where the fault showed, and not where it is.
    traced = {frame.path for frame in clues.frames}
    for spelled, line in clues.paths.items():
        if spelled not in traced and (path := side_file(spelled)):
            found.mentions.setdefault(path, Mention(spelled, line, in_title=False))
