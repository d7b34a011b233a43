"""Finds the files that an issue names in its own sentences, as opposed to those in a pasted log."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from viber_gh.git.snapshot import CommitTree
from viber_gh.jobs.triage import words
from viber_gh.jobs.triage.roles import FileRole, is_named_as_test
from viber_gh.text import traces
from viber_gh.text.paths import Paths

_SHORT_PARAGRAPH = 2
_SAMPLE_DEPTH = 3
_LONGEST_LINE = 10_000
_SMALL_WORDS_OF_FRAMES = {"at", "by", "from", "in"}
_LINK = re.compile(r"https?://[^\s)>\]]+")
_LINKED_FILE = re.compile(r"/(?:blob|blame|tree|raw)/[^/\s]+/([^\s#?]+)(?:[^\s#]*#L(\d{1,7}))?")
_PATH = r"(?<![\w./\\-])[\w./\\-]++"
_LINE_AFTER = re.compile(r"`?(?::|#L|\(|,? \(?(?:at |on |in )?line )(\d{1,7})\b")
# A prompt, a log's prefix, a compiler's message, a stack frame, or a command with a flag.
_OUTPUT = re.compile(
    r"[\s>]*+(?:[$%+] |\[[^\]]{2,40}\](?!\()|\d\d[\d:-]{5}|[\w./-]+(?:\[\d+\]: |: \*\*\*)"
    r"|\S+:\d+(?::\d+)?(?::\s*(?:fatal|error|warning|note|in)\b| in )"
    r"|(?:In file included |from \S+:\d|File \"|at .*:\d|#\d+ |--> |[-+]{3} )"
    r"|[\w./+-]+:? (?:\S+ ){0,2}--?[A-Za-z])"
)
_LIST_ITEM = re.compile(r"[\s>]*(?:[-*]|\d+\.) ")
# What comes before a file that is the reporter's own, or that is only run.
_NOT_THE_SUBJECT = re.compile(r"\b(?:my|your|python[\d.]*|node|ruby|bash|sh)(?: own)? `?$", re.IGNORECASE)


class Mention(NamedTuple):
    """A path or a file's name, as the title or a sentence of the issue spells it."""

    spelled: str
    line: int | None
    in_title: bool
    sentence: str = ""


def paths_in(text: str) -> list[str]:
    """List all that looks like a path: whatever has a dot or a slash inside."""
    found = (_tidied(match[0]) for match in _path_like(text))
    return [each for each in found if "." in each or "/" in each]


def linked_files(text: str) -> dict[str, int | None]:
    """Map the path of each link to a file on GitHub to the line that it gives."""
    found = (_LINKED_FILE.search(link) for link in _LINK.findall(text))
    return {match[1]: int(match[2]) if match[2] else None for match in found if match}


def without_links(text: str) -> str:
    return _LINK.sub(" ", text)


def read(title: str, prose: str) -> list[Mention]:
    """Find what may name a file, in the title and in the sentences of a text that has no code blocks."""
    found = list(_mentions_in(title, in_title=True))
    for sentence in _sentences(prose):
        found += _mentions_in(sentence, in_title=False)
    return found


def without_template(mentions: Sequence[Mention], tree: CommitTree) -> list[Mention]:
    """Drop the mentions that an issue template put there, as in "Please read CONTRIBUTING.md first"."""
    if not any(mention.spelled.endswith(".md") for mention in mentions):
        return list(mentions)
    templates = tree.texts([path for path in tree.files if "issue_template" in path.lower()]).values()
    lines = {line.strip() for template in templates for line in template.split("\n")}
    return [mention for mention in mentions if mention.sentence.strip() not in lines or mention.in_title]


def named_files(
    mentions: Sequence[Mention], paths: Paths, roles: Mapping[str, FileRole]
) -> dict[str, Mention]:
    """Map each file that a mention stands for beyond doubt to its first mention, with any line given."""
    named: dict[str, Mention] = {}
    for mention in mentions:
        path = paths.named_by(mention.spelled)
        if (
            path
            and roles[path] is not FileRole.LEFT_OUT
            and not _may_be_their_own(mention, path, roles[path])
        ):
            first = named.get(path, mention)
            named[path] = first._replace(line=first.line or mention.line)
    return named


def _may_be_their_own(mention: Mention, path: str, role: FileRole) -> bool:
    """Tell whether a bare name fits only a sample project deep in the tests or docs, as users' files do."""
    is_sample = (
        role is not FileRole.SOURCE and path.count("/") >= _SAMPLE_DEPTH and not is_named_as_test(path)
    )
    return is_sample and "/" not in mention.spelled and not mention.in_title


def _path_like(text: str) -> Iterator[re.Match[str]]:
    yield from re.finditer(_PATH, text, re.ASCII)
    # Chinese and Japanese put no space around a path, but a path may also be written in them.
    if not text.isascii():
        yield from re.finditer(_PATH, text)


def _tidied(spelled: str) -> str:
    return spelled.rstrip(".").replace("\\", "/")


def _sentences(prose: str) -> Iterator[str]:
    """Yield the lines that a person wrote. Logs are often pasted with no fence around them."""
    for _, group in groupby(prose.split("\n"), key=lambda line: not line.strip()):
        paragraph = list(group)
        for line in paragraph:
            if not _is_output(line) and (len(paragraph) <= _SHORT_PARAGRAPH or _reads_as_sentence(line)):
                yield line


def _is_output(line: str) -> bool:
    is_call = any(frame.function for frame in traces.frames(line))
    return bool(_OUTPUT.match(line)) or (is_call and _small_words(line) <= _SMALL_WORDS_OF_FRAMES)


def _reads_as_sentence(line: str) -> bool:
    return bool(_small_words(line) or "`" in line or not line.isascii() or _LIST_ITEM.match(line))


def _small_words(line: str) -> set[str]:
    return {word for word in line.split() if len(word) > 1 and words.is_stopword(word)}


def _mentions_in(sentence: str, *, in_title: bool) -> Iterator[Mention]:
    for spelled, line in linked_files(sentence).items():
        yield Mention(spelled, line, in_title, sentence)
    text = without_links(sentence[:_LONGEST_LINE])
    for match in _path_like(text):
        spelled, start, end = _tidied(match[0]), match.start(), match.end()
        is_quoted = text[start - 1 : start] == "`" == text[end : end + 1]
        # `Makefile` and `LICENSE` have no ending, and still are no plain words.
        is_name = (spelled.endswith("file") and spelled[0].isupper()) or (in_title and spelled.isupper())
        if not ("." in spelled or "/" in spelled or is_name or is_quoted):
            continue
        if _NOT_THE_SUBJECT.search(text, max(start - 20, 0), start):
            continue
        number = _LINE_AFTER.match(text, end)
        # In `gcc -c cart.c` the file is a part of a command.
        is_in_command = text.count("`", 0, start) % 2 and text[start - 1] != "`"
        if in_title or not is_in_command:
            yield Mention(spelled, int(number[1]) if number else None, in_title, sentence)
