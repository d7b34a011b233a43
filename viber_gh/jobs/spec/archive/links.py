"""Finds the relative links in Markdown, and points them elsewhere without changing another byte."""

import html
import posixpath
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from urllib.parse import quote, unquote

from viber_gh.system.encoding import codec_of, decode, encode, well_formed, without_mark
from viber_gh.text import markdown

_GAP = r"[ \t]*+(?:(?:\r\n?|\n)[ \t>]*+)?"
_PLAIN = r"(?:[^\s()\\]|\\.)"
# Whatever might be a destination. The parser then says which of them are.
_CANDIDATE = re.compile(
    rf"""\][(:]{_GAP}(?=<(?P<bracketed>(?>[^<>\r\n\\]|\\.){{1,2000}}+)>
                       |(?P<bare>(?>{_PLAIN}|\((?>{_PLAIN}|\({_PLAIN}{{0,200}}+\)){{0,200}}+\)){{1,2000}}+))
      | (?:(?<=\s)(?:href|src|srcset|poster|to)\s*+=\s*+\{{?+(?!require\()
          | (?:^import\b[^"'\r\n]{{0,200}}+|\brequire\()(?=["']\.))
        (?="(?P<double>[^"<]++)"|'(?P<single>[^'<]++)'|(?P<unquoted>[^\s"'<>={{}}]++))""",
    re.VERBOSE | re.IGNORECASE | re.ASCII | re.MULTILINE,
)
_IN_SRCSET = re.compile(r"(?:^|(?<=,))\s*+([^\s,]++)")
_ELSEWHERE = re.compile(r"[a-z][a-z\d+.-]*+:|//", re.IGNORECASE)
_PATH = re.compile(r"(?>&#\w+;|[^#?])*+")
_ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~])")
# GitHub reads these as footnotes, which go on as list items do. CommonMark sees a link definition.
_FOOTNOTE = re.compile(r"^( {0,3})\[\^[^\]\n]++\]:", re.MULTILINE)
# The call-outs, tabs and definitions of MkDocs indent their text as a list item does.
_CALL_OUT = re.compile(
    r"""^([ \t>]*+)(?:!!!|\?\?\?\+?|===[!+]*+(?= +["'])|:(?=[ \t]))[ \t]*+(?=\S)""", re.MULTILINE
)
_ATTACHMENTS = re.compile(r"^## Attachments[ \t]*\r?(?:\n(?!#|```|~~~).*)*", re.MULTILINE | re.IGNORECASE)
# After `<`, a letter would start an HTML tag.
_PROBE = "0viberghprobe"
_PROBED = re.compile(rf"{_PROBE}(\d+)x")


@dataclass(frozen=True)
class Link:
    """A relative link's destination in a page."""

    start: int
    written: str
    """The path as it is spelled."""
    rest: str
    """Its query and anchor."""
    target: str
    """From the repository's root."""


def _decoded(written: str) -> str:
    unescaped = re.sub(r"&#?\w+;", lambda entity: html.unescape(entity[0]), _ESCAPE.sub(r"\1", written))
    return unquote(unescaped, errors="surrogateescape")


def _resolved(written: str, document: str) -> str:
    path = _decoded(written)
    base = "" if path.startswith("/") else posixpath.dirname(document)
    return posixpath.normpath(posixpath.join(base, path.lstrip("/")))


def _candidates(text: str, document: str) -> Iterator[Link]:
    for match in _CANDIDATE.finditer(text):
        group = match.lastgroup or ""
        start, value = match.start(group), match[group]
        is_set = match[0].lower().startswith("srcset")
        parts = [(each.start(1), each[1]) for each in _IN_SRCSET.finditer(value)] if is_set else [(0, value)]
        for offset, part in parts:
            if not _ELSEWHERE.match(part) and (path := _PATH.match(part)) and path[0]:
                yield Link(start + offset, path[0], part[path.end() :], _resolved(path[0], document))


def find(text: str, document: str, is_wanted: Callable[[Link], bool]) -> list[Link]:
    """Find the wanted links. Each candidate is tagged, and the parser shows which tags are in links."""
    if not (wanted := sorted(filter(is_wanted, _candidates(text, document)), key=lambda link: link.start)):
        return []
    starts = [link.start for link in wanted]
    pieces = (text[start:end] for start, end in zip(starts, [*starts[1:], None], strict=True))
    probe = text[: starts[0]] + "".join(f"{_PROBE}{place}x{piece}" for place, piece in enumerate(pieces))
    probe = markdown.normalise(without_mark(well_formed(probe)))
    probe = _CALL_OUT.sub(r"\1-   ", _FOOTNOTE.sub(r"\1-   note", probe))
    if document.lower().endswith(".mdx") or markdown.has_components(probe):
        targets = markdown.mdx_outside_code(probe)
    else:
        targets = markdown.link_targets(probe)
    real = {place for target in targets for place in _PROBED.findall(target)}
    return [link for place, link in enumerate(wanted) if str(place) in real]


def repaired(content: bytes, was_at: str, is_at: str, where_now: Callable[[str], tuple[str, str]]) -> bytes:
    """Repair a page's links. `where_now` gives a path's new place, and an anchor if that is another file."""

    def is_broken(link: Link) -> bool:
        return where_now(link.target)[0] != _resolved(link.written, is_at)

    codec = codec_of(content)
    text = decode(content, codec)
    pieces, position = [], 0
    for link in find(text, was_at, is_broken):
        if link.start >= position:
            target, anchor = where_now(link.target)
            path = _spelled(link, target, is_at, is_other=bool(anchor))
            pieces += [text[position : link.start], path, anchor]
            position = link.start + len(link.written) + len(link.rest if anchor else "")
    return encode("".join([*pieces, text[position:]]), codec)


def with_attachments_moved(spec: bytes, source: str, destination: str) -> bytes:
    """Update the spec's attachments, which viber lists as bare paths from the repository's root."""
    listed = re.compile(rf"^((?:[-*+] +)?){re.escape(source)}/", re.MULTILINE)

    def moved(section: re.Match[str]) -> str:
        return listed.sub(lambda line: f"{line[1]}{destination}/", section[0])

    return encode(_ATTACHMENTS.sub(moved, decode(spec)))


def _spelled(link: Link, target: str, document: str, *, is_other: bool) -> str:
    """Write the path to the target. Each part that was there before keeps its spelling."""
    spellings = {_decoded(part): part for part in link.written.split("/")}
    is_rooted = link.written.startswith("/")
    here = [] if is_rooted else document.split("/")[:-1]
    there = [] if target == "." else target.split("/")
    while here and there and here[0] == there[0]:
        del here[0], there[0]
    parts = [".."] * len(here) + [
        spellings.get(each) or quote(each, errors="surrogateescape") for each in there
    ]
    if is_rooted:
        parts.insert(0, "")
    elif not parts or (link.written.startswith("./") and not here):
        parts.insert(0, ".")
    if link.written.endswith("/") and not is_other:
        parts.append("")
    return "/".join(parts)
