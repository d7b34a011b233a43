"""The one Markdown scanner: it tells code from prose, as GitHub does."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from viber_gh.system import encoding

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
"""With its ending. Unlike `splitlines`, it counts lines as Markdown does."""
COMMENT = re.compile(r"<!--.*?(?:-->|(?P<unclosed>\Z))", re.DOTALL)
LINK = re.compile(r"!?\[([^\[\]]*+)\]\([^()]*+\)")
"""Or an image. For showing its words alone; `link_targets` says what really is a link."""
_TAG = re.compile(r"""<[A-Za-z](?>[^<>"']|"[^"<]*+"|'[^'<]*+')*+>""")
_COMPONENT = re.compile(r"^[ \t]*+<(?:[A-Z][a-z]|[a-z]++\s[^<>]*?\bmarkdown\b)", re.MULTILINE)
_MDX_COMMENT = re.compile(r"\{/\*.*?(?:\*/\}|\Z)", re.DOTALL)
# In MyST, such a fence holds Markdown.
_DIRECTIVE = re.compile(
    r"\{(?:admonition|attention|caution|danger|dropdown|hint|important|note|seealso|tab-\w+|tip|warning)\}"
)
_DIRECTIVE_DEPTH = 5
_BACKTICKS = re.compile(r"`+")
# NUL cannot be in the text (see `normalise`), so it can stand for the code that was taken out.
_HELD_CODE = re.compile(r"\0(\d+)\0")
_COMMENT_OR_SPAN = re.compile(r"(<!--|-->|`<!--[^`]*+`)")


@dataclass(frozen=True)
class Fence:
    """A fenced code block."""

    language: str
    code: str
    lines: range
    quoted: bool
    closed: bool


@dataclass(frozen=True)
class Heading:
    """A heading and the lines that it takes up."""

    level: int
    text: str
    lines: range


def normalise(text: str) -> str:
    """Turn line ends into `\\n`, and replace NUL as Markdown does."""
    return text.replace("\r\n", "\n").replace("\r", "\n").replace("\0", "\ufffd")


@cache
def _parser(*, inline: bool) -> "MarkdownIt":
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark")
    if not inline:
        parser.disable("inline")
    # markdown-it lists its rules on first use, and another thread would meanwhile parse with half of them.
    parser.parse("A *first* text.")
    return parser


@lru_cache(maxsize=1)  # A reader often wants the headings and the fences of one text.
def tokens(text: str, *, inline: bool = False) -> "list[Token]":
    return _parser(inline=inline).parse(text)


def link_targets(text: str, depth: int = 0) -> list[str]:
    """List the targets of links, images and link definitions, and the whole HTML tags outside comments."""
    found: dict[str, Any] = {}
    blocks = _parser(inline=True).parse(text, found)
    every = [each for token in blocks for each in (token, *(token.children or ()))]
    html = (without_comments(each.content) for each in every if each.type.startswith("html_"))
    definitions = [*found.get("references", {}).values(), *found.get("duplicate_refs", ())]
    directives = (each.content for each in blocks if each.type == "fence" and _DIRECTIVE.match(each.info))
    return [
        *(
            target
            for each in directives
            if depth < _DIRECTIVE_DEPTH
            for target in link_targets(each, depth + 1)
        ),
        *(str(each.attrs[name]) for each in every for name in ("href", "src") if name in each.attrs),
        *(each["href"] for each in definitions),
        *(tag for each in html for tag in _TAG.findall(each)),
    ]


def has_components(text: str) -> bool:
    """Tell whether it has HTML that a site's generator fills with Markdown, such as `<Tabs>`."""
    if not _COMPONENT.search(text):
        return False
    return any(token.type == "html_block" and _COMPONENT.search(token.content) for token in tokens(text))


def mdx_outside_code(text: str) -> list[str]:
    """Return MDX without its code and comments. In MDX neither a tag nor indentation starts a block."""
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark").disable(["code", "html_block", "reference", "link", "image"])
    paragraphs = (
        "".join(each.content for each in token.children or () if each.type != "code_inline")
        for token in parser.parse(text)
    )
    return [COMMENT.sub("", _MDX_COMMENT.sub("", each)) for each in paragraphs]


def inline_tokens(text: str) -> "list[Token]":
    return _parser(inline=True).parseInline(text)


def fences(text: str) -> list[Fence]:
    if "```" not in text and "~~~" not in text:
        return []
    found = []
    quote_depth = 0
    for token in tokens(text):
        if token.tag == "blockquote":
            quote_depth += token.nesting
        elif token.type == "fence" and token.map:
            language = next(iter(token.info.split()), "").lower()
            lines = range(*token.map)
            closed = token.content.count("\n") == len(lines) - 2 and token.content[-1:] in ("", "\n")
            found.append(Fence(language, token.content, lines, quote_depth > 0, closed))
    return found


def headings(text: str) -> list[Heading]:
    """Find the headings at the top level, and so not in a quote, a list or code."""
    return [
        Heading(int(token.tag[1]), inline.content, range(*token.map))
        for token, inline in pairwise(tokens(text))
        if token.type == "heading_open" and token.level == 0 and token.map
    ]


def parted(text: str, at: Sequence[Heading]) -> list[str]:
    """Split the text at these headings: what comes before the first, and then what is under each."""
    lines = text.split("\n")
    starts, ends = [0, *(each.lines.stop for each in at)], [*(each.lines.start for each in at), len(lines)]
    return ["\n".join(lines[start:end]).strip("\n") for start, end in zip(starts, ends, strict=True)]


def without_comments(text: str) -> str:
    """Remove HTML comments. A comment may hold a fence and a fence a comment, so the first to start wins."""
    lines = text.split("\n")
    code = {number for fence in fences(text) for number in fence.lines}
    kept: list[str] = []
    in_comment = False
    last_end = max((number for number, line in enumerate(lines) if "-->" in line), default=-1)
    for number, line in enumerate(lines):
        if not in_comment and (number in code or number > last_end or "<!--" not in line):
            kept.append(line)
            continue
        pieces = []
        for piece in _COMMENT_OR_SPAN.split(line):
            if in_comment or piece == "<!--":
                in_comment = "-->" not in piece
            else:
                pieces.append(piece)
        if rest := "".join(pieces).rstrip():
            kept.append(rest)
    return "\n".join(kept)


def blocks(text: str) -> list[str]:
    """Split the text into its top-level paragraphs, lists and fences."""
    lines = text.split("\n")
    starts = [token.map[0] for token in tokens(text) if token.level == 0 and token.map][1:]
    return ["\n".join(lines[start:end]) for start, end in zip([0, *starts], [*starts, None], strict=True)]


def edit_prose(text: str, edit: Callable[[str], str], *, keep: Callable[[str], str] = str) -> str:
    """Apply `edit` to all but fences and code spans. Those that it leaves in come back through `keep`."""
    held: list[str] = []

    def hold(code: str) -> str:
        held.append(code)
        return f"\0{len(held) - 1}\0"

    lines = text.split("\n")
    pieces: list[str] = []
    position = 0
    for fence in fences(text):
        pieces.extend(_hold_spans(line, hold) for line in lines[position : fence.lines.start])
        pieces.append(hold("\n".join(lines[fence.lines.start : fence.lines.stop])))
        position = fence.lines.stop
    pieces.extend(_hold_spans(line, hold) for line in lines[position:])
    return _HELD_CODE.sub(lambda match: keep(held[int(match[1])]), edit("\n".join(pieces)))


def _hold_spans(line: str, hold: Callable[[str], str]) -> str:
    if "`" not in line:
        return line
    runs = list(_BACKTICKS.finditer(line))
    next_of_length: dict[str, re.Match[str]] = {}
    closers: dict[int, re.Match[str] | None] = {}
    for run in reversed(runs):
        closers[run.start()] = next_of_length.get(run[0])
        next_of_length[run[0]] = run
    pieces = []
    position = 0
    for run in runs:
        if run.start() >= position and (closer := closers[run.start()]):
            pieces += [line[position : run.start()], hold(line[run.start() : closer.end()])]
            position = closer.end()
    return "".join(pieces) + line[position:]


def _ticks_around(code: str, at_least: int) -> str:
    return "`" * max([at_least, *(len(run) + 1 for run in _BACKTICKS.findall(code))])


def fenced(code: str, language: str = "") -> str:
    ticks = _ticks_around(code, 3)
    ending = "" if code.endswith("\n") or not code else "\n"
    return f"{ticks}{language}\n{code}{ending}{ticks}"


def code_span(code: str) -> str:
    code = " ".join(code.splitlines())
    ticks = _ticks_around(code, 1)
    padding = " " if "`" in code else ""
    return f"{ticks}{padding}{code}{padding}{ticks}"


def appended(text: str, addition: str) -> str:
    """Add a paragraph, keeping the text's bytes and line ends, and closing a fence that it left open."""
    plain = normalise(encoding.well_formed(text))
    gap = "" if plain.endswith("\n") else "\n"
    for fence in fences(plain)[-1:]:
        is_open = not fence.closed and not fence.quoted and fence.lines.stop >= plain.count("\n")
        if is_open and (opening := re.match(r"[`~]+", plain.split("\n")[fence.lines.start])):
            gap += f"{opening[0]}\n"
    if not (plain + gap).endswith("\n\n"):
        gap += "\n"
    return text + (gap + addition).replace("\n", encoding.line_ending(text))


def unescaped(text: str) -> str:
    """Undo one line's backslashes and entities, for a place that shows plain text."""
    if "\\" not in text and "&" not in text:
        return text
    from markdown_it.common.utils import unescapeAll

    return edit_prose(normalise(text), unescapeAll)


def naming(paths: Iterable[str]) -> re.Pattern[str]:
    """Make a pattern that finds any of the paths in a text, but not as part of another path."""
    return re.compile(rf"(?<![\w-])(?<![\w-]/)(?:{'|'.join(map(re.escape, paths))})(?:(?<=/)|(?![\w-]|\.\w))")


def quote(text: str) -> str:
    return "\n".join(f"> {line}" if line else ">" for line in text.splitlines())


def fit(items: Iterable[str], limit: int, separator: str = "\n") -> tuple[str, int]:
    """Join as many whole items as the limit allows, and count those left out."""
    every = list(items)
    size = -len(separator)
    for count, item in enumerate(every):
        size += len(separator) + len(item)
        if size > limit:
            return separator.join(every[:count]), len(every) - count
    return separator.join(every), 0
