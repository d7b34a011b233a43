"""What an issue's text offers to a search: terms, names, paths, stack frames and runs of exact words."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass

from viber_gh.jobs.triage import mentions, words
from viber_gh.jobs.triage.mentions import Mention
from viber_gh.system.lazy import cached_property
from viber_gh.text import escape, markdown, traces
from viber_gh.text.traces import Frame

PHRASE_WORDS = 4
CODE_BLOCK = re.compile(r"```.*?(?:```|\Z)", re.DOTALL)
"""A fenced block, found roughly. It is much quicker than the Markdown parser on thousands of issues."""
_OPENING_WORDS = 40
# A form's headings, its ticked promises, and dumps of versions say nothing about this issue.
_BOILERPLATE = re.compile(
    r"^[ \t]*+(?:#{2,6} .{0,80}|\*\*(?>[^*\s]++ ?){1,5}+\*\*:?|\*\*[^*\n]{1,80}(?:[:?]\*\*|\*\*:)"
    r"|_No response_|[-*] \[[ xX]\] "
    r"(?=.*?\b(?i:i|my|you|yes|searched|checked|read|agree|confirm\w*|latest)\b).*"
    r"|[-*]? ?[\w./() -]{1,40}?(?:==|:| {2})[ \t]*+(?:v?\d+\.\d\S*.{0,60}|None))[ \t]*$",
    re.MULTILINE,
)
_QUALIFIED = re.compile(r"(?<![\w.:])[A-Za-z_]\w*+(?>(?:\.|::|#|->)[A-Za-z_]\w*+)++", re.ASCII)
_CALLED = re.compile(r"(?<!\w)\w++(?=\()", re.ASCII)
_ERROR_LINE = re.compile(
    r"error|exception|panic|fail|fatal|warn|invalid|cannot|错误|异常|失败|エラー|失敗", re.IGNORECASE
)
_UNSPACED_PHRASE = re.compile("[\u3040-\u30ff\u3400-\u9fff]{5,60}")


@dataclass(frozen=True)
class Clues:
    """What there is to search the code for. A name is a word as it is spelled, and a term is its stem."""

    title_terms: Counter[str]
    prose_terms: Counter[str]
    code_terms: Counter[str]
    opening_terms: Counter[str]
    joined_terms: Counter[str]
    title_names: frozenset[str]
    body_names: Counter[str]
    """Every word of the body, as it is spelled."""
    code_names: frozenset[str]
    """Those that are set or spelled as code in the title or the prose."""
    qualified: Sequence[tuple[str, ...]]
    paths: Mapping[str, int | None]
    """With the line, if a link gave one."""
    title_paths: frozenset[str]
    mentions: Sequence[Mention]
    """What may name a file in the title or a sentence, and so not in code or a log."""
    frames: Sequence[Frame]
    complaints: Sequence[Frame]
    """The places of a compiler's errors and warnings."""
    runs: Set[tuple[str, ...]]
    """Every PHRASE_WORDS words in a row."""
    phrases: Mapping[tuple[str, ...], bool]
    """The runs that are not mostly small words, and whether each is from a line that reads as an error."""
    unspaced_phrases: Sequence[str]

    @cached_property
    def terms(self) -> frozenset[str]:
        return frozenset().union(self.title_terms, self.prose_terms, self.code_terms, self.joined_terms)


def plain(text: str) -> str:
    """Remove a pasted log's colours, and spell accents in one way."""
    return unicodedata.normalize("NFC", escape.uncoloured(text))


def visible(body: str) -> str:
    """Remove the HTML comments, which GitHub does not show."""
    return markdown.COMMENT.sub("", markdown.normalise(body))


def own_words(body: str) -> str:
    """Remove what a template put there, and keep what the reporter wrote."""
    return _BOILERPLATE.sub("", visible(body))


def _heading_only(boilerplate: re.Match[str]) -> str:
    """Keep a heading, in which the reporter may name a file. A ticked box names the project's guides."""
    return boilerplate[0] if boilerplate[0].lstrip().startswith(("##", "**")) else ""


def _code_lines(text: str) -> list[bool]:
    in_fence = {number for fence in markdown.fences(text) for number in fence.lines}
    return [
        number in in_fence or line.startswith(("    ", "\t", ">>>", "In ["))
        for number, line in enumerate(text.split("\n"))
    ]


def read(title: str, body: str) -> Clues:
    """Find all that an issue offers to a search."""
    shown = traces.unescaped(visible(body))
    text = mentions.without_links(_BOILERPLATE.sub("", shown))
    lines = text.split("\n")
    is_code = _code_lines(shown)
    prose = "\n".join(line for line, code in zip(lines, is_code, strict=True) if not code)
    code = "\n".join(line for line, code in zip(lines, is_code, strict=True) if code)
    written = zip(_BOILERPLATE.sub(_heading_only, shown).split("\n"), is_code, strict=True)
    sentences = "\n".join("" if code else line for line, code in written)
    spoken = f"{title}\n{prose}"
    set_as_code = words.names_in(
        " ".join([*spoken.split("`")[1::2], *_CALLED.findall(spoken), *_QUALIFIED.findall(spoken)])
    )

    runs = set()
    phrases: dict[tuple[str, ...], bool] = {}
    for line in [title, *lines]:
        said, is_error = words.names_in(line), bool(_ERROR_LINE.search(line))
        for phrase in zip(*(said[start:] for start in range(PHRASE_WORDS)), strict=False):
            runs.add(phrase)
            if sum(map(words.is_stopword, phrase)) <= PHRASE_WORDS // 2:
                phrases[phrase] = is_error or phrases.get(phrase, False)
    return Clues(
        title_terms=words.telling_terms(title),
        prose_terms=words.telling_terms(prose),
        code_terms=words.telling_terms(code),
        opening_terms=words.telling_terms(" ".join(prose.split(maxsplit=_OPENING_WORDS)[:_OPENING_WORDS])),
        joined_terms=words.joined_pairs(title) + words.joined_pairs(spoken),
        title_names=frozenset(words.names_in(title)),
        body_names=Counter(words.names_in(text)),
        code_names=frozenset([*set_as_code, *filter(words.looks_like_code, words.names_in(spoken))]),
        qualified=[
            tuple(words.names_in(each)) for each in dict.fromkeys(_QUALIFIED.findall(f"{title}\n{text}"))
        ],
        paths=dict.fromkeys(mentions.paths_in(f"{title}\n{text}")) | mentions.linked_files(shown),
        title_paths=frozenset(mentions.paths_in(title)),
        mentions=mentions.read(title, sentences),
        frames=traces.frames(shown),
        complaints=traces.complaints(shown),
        runs=runs,
        phrases=phrases,
        unspaced_phrases=list(dict.fromkeys(_UNSPACED_PHRASE.findall(f"{title}\n{text}")))[:100],
    )
