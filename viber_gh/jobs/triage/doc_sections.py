"""Finds the section of the repository's documentation that may answer a question."""

import math
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache

from viber_gh.git.snapshot import CommitTree
from viber_gh.jobs.triage import words
from viber_gh.jobs.triage.report import DocSection
from viber_gh.jobs.triage.roles import FileRole, ending_of

_ENDINGS = ("md", "markdown", "mdx", "rst", "adoc")
_DOCS_FOLDER = re.compile(r"(?i)(?:^|/)(?:docs?|documentation)/")
_NOT_A_MANUAL = re.compile(
    r"(?i)change|history|news|releas|licen[cs]e|conduct|\.github/|\.claude/|\.temp/|agents\.md|claude\.md|specs/"
)
_HEADING = re.compile(
    r"^(?:(```).*?^```|(?:#{1,6}|={1,6}) ++([^\n]++)|([^\s=~#-][^\n]{0,120}+)\n"
    r"(?:={3,}+|-{3,}+|~{3,}+|\^{3,}+)[ \t\r]*+$)",
    re.MULTILINE | re.DOTALL,
)
_DOCUMENTS = 2_000
_SECTION_CHARACTERS = 3_000
_COMMON, _FEW_SECTIONS = 0.2, 3
_COVERED = 0.6
_HEADING_COVERED = 0.35


@dataclass(frozen=True)
class _Section:
    place: DocSection
    text: str


def section_for(title: str, tree: CommitTree, roles: Mapping[str, FileRole]) -> DocSection | None:
    """Find a section whose heading is about what the title asks, and whose text has most of its words."""
    if title.lower().startswith("why "):
        return None  # That is about the reporter's own trouble, which a section on the topic seldom explains.
    asked = _subject_of(title)
    paths = [path for path, role in roles.items() if role is FileRole.SIDE and _is_manual(path)]
    texts = tree.texts(sorted(paths, key=len)[:_DOCUMENTS]) if asked else {}
    sections = [section for path, text in texts.items() for section in _sections(path, text)]
    lowered = [
        f"{section.place.heading}\n{section.text[:_SECTION_CHARACTERS]}".lower() for section in sections
    ]

    @cache
    def share(term: str) -> float:
        """Estimate how many of the sections have a term. A stem may end in `i` where its word has `y`."""
        return sum(term.removesuffix("i") in text for text in lowered) / len(lowered)

    def weight(terms: set[str]) -> float:
        return math.fsum(math.log(1 + 1 / (share(term) + 1 / len(lowered))) for term in terms)

    scored = []
    for section in sections:
        heading = _subject_of(section.place.heading)
        if not (in_heading := heading & asked):
            continue
        # The project's own name is in most sections, and makes none of them the answer.
        rarest = min(map(share, in_heading))
        if rarest > max(_COMMON, _FEW_SECTIONS / len(sections)):
            continue
        said = words.telling_terms(f"{section.place.path} {section.text[:_SECTION_CHARACTERS]}")
        shared = asked & (heading | said.keys())
        covered, on_topic = weight(shared) / weight(asked), weight(in_heading) / weight(heading)
        is_telling = len(shared) > 1 or in_heading == heading
        if is_telling and covered >= _COVERED and on_topic >= _HEADING_COVERED:
            scored.append((covered + on_topic + weight(in_heading) / weight(asked), section.place))
    return max(scored, key=lambda each: each[0])[1] if scored else None


def _subject_of(text: str) -> set[str]:
    return words.telling_terms(text).keys() - words.vague_terms()


def _is_manual(path: str) -> bool:
    is_text = ending_of(path) in _ENDINGS or (ending_of(path) == "txt" and _DOCS_FOLDER.search(path))
    return bool(is_text) and not _NOT_A_MANUAL.search(path)


def _sections(path: str, text: str) -> Iterator[_Section]:
    """Split Markdown, reStructuredText or AsciiDoc at its headings."""
    headings = [match for match in _HEADING.finditer(text) if not match[1]]
    line, counted_to = 1, 0
    for heading, end in zip(headings, [*(each.start() for each in headings[1:]), len(text)], strict=False):
        line += text.count("\n", counted_to, heading.start())
        counted_to = heading.start()
        if body := text[heading.end() : end].strip():
            yield _Section(DocSection(path, line, (heading[2] or heading[3]).strip(" #\r")), body)
