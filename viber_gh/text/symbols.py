"""Finds definitions and imports by the shapes that most languages share. It may miss some."""

import codecs
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

# Each pattern starts at a line break, which the engine finds much faster than `^`.
# They are compiled on first use, since most repositories need only one or two.
_PYTHON = (
    rb"\n(?:[ \t]*+(?:async )?(def|class|cdef class|cpdef|cdef) +(\w+)"
    rb"|()([A-Za-z_]\w++) *(?::[^=\n]{1,60})?=(?!=))"
)
_KEYWORD = (
    rb"\n[ \t]*+(?>(?:export|default|pub(?:\([\w ]+\))?|public|private|protected|internal|static|abstract"
    rb"|final|sealed|partial|async|unsafe|const|extern|open|data|override|suspend"
    rb"|typedef|local|declare) ){0,5}+"
    rb"(class|struct|enum|trait|interface|record|object|module|defmodule|protocol|type|union|def|defp|fn|fun|func"
    rb"|function\*?|sub|proc|macro_rules!|# *define) +(?:\([^()\n]{1,80}\) *)?(?:self\.)?(\w+)\b"
    rb"(?! *[;,*&>]| +\w+ *[;,=)])"
)
_BRACED = (
    rb"\n[ \t]*+(?!(?:if|else|for|foreach|while|switch|catch|return|new|using|lock|try|do"
    rb"|synchronized|function)\b)"
    rb"(?>[\w:<>,*&\[\]?.]++[ \t]++){0,8}+[*&]*+(?>[\w<>]++::)*+()~?(\w++)[ \t]*+"
    rb"\((?>[^;{}()\"']|\([^;{}()]{0,80}+\)){0,300}+\)"
    rb"(?:\s{1,40}+(?=throws\b))?[\w \t,.:<>&*\[\]|-]{0,120}+\s{0,40}+\{"
)
_ASSIGNED = (
    rb"\n[ \t]*+(?:export )?(?:(?:const|let|var) )?(?>[\w$]++\.){0,3}+()(\w++) *+[=:] *+(?:async )?"
    rb"(?:function\b|(?:\([^()]{0,200}+\)|\w++)(?::[^=\n]{1,60})? *+=>)"
)
_PYTHON_ENDINGS = frozenset(["py", "pyi", "pyx"])
_SCRIPTS = frozenset(["js", "jsx", "mjs", "cjs", "ts", "tsx", "mts", "vue", "svelte"])
_WITH_KEYWORD_ONLY = frozenset(
    ["go", "rs", "rb", "ex", "exs", "lua", "pl", "pm", "kt", "swift", "scala", "php"]
)

_TRIPLE_QUOTED = re.compile(rb'"""(?<![\'\\]""")(?>[^"]++|"(?!""))*+"""')
_MACRO = re.compile(rb"[ \t]*#[ \t]*define\b(?:.*\\\r?\n)*.*\n?")
_DIRECTIVE = re.compile(rb"#[ \t]*(?:if|ifn?def|else|elif|endif|undef|pragma)\b")
_CLOSED = re.compile(rb"\n\}")
_DEEPEST = 200

_IMPORT_BYTES = 5000
_PYTHON_IMPORT = r"\n[ \t]*+(?:from ([\w.]+) import (\([^()]{0,600}\)|.{0,300})|import ([\w.]+))"
_IMPORT = (
    r"\n[ \t]*+(?:(?:import(?: static)?|(?:pub )?use|using|(?:pub )?mod) ([\w.:\\]+)"
    r"(?![\w.:\\]|.{0,200}\bfrom\b)"
    r"|(?:# *include|require(?:_relative|_once)?|import|\t(?:\w+ )?) *+[\"'<]([\w./@-]+)[\"'>]\r?;?\r?$"
    r"|(?:import\b|export\b|\}|const |let |var ).{0,300}?(?:from |require\()[\"']([\w./@-]+))"
)
_GO_IMPORT = r'\n\t(?:\w+ )?"([\w./-]+)"'
_FILE_ENDING = r"\.(?:h|hh|hpp|hxx|c|js|jsx|mjs|ts|tsx|rb|php|vue)$"


class Definition(NamedTuple):
    """A function, class or constant that a file defines."""

    name: str
    offset: int
    """Of its line, in bytes."""


def _as_lines(content: bytes) -> bytes:
    """Put a line break before the first line too. Files are searched as bytes, which is quicker."""
    return b"\n" + content.removeprefix(codecs.BOM_UTF8)


def _patterns(ending: str) -> tuple[bytes, ...]:
    if ending in _PYTHON_ENDINGS:
        return (_PYTHON,)
    if ending in _WITH_KEYWORD_ONLY:
        return (_KEYWORD,)
    return (_KEYWORD, _BRACED, _ASSIGNED) if ending in _SCRIPTS else (_KEYWORD, _BRACED)


def definitions(content: bytes, ending: str) -> list[Definition]:
    text = _as_lines(content)
    found = {
        match.start(): Definition(match[match.lastindex or 0].decode(), match.start())
        for pattern in reversed(_patterns(ending))
        for match in re.finditer(pattern, text)
    }
    in_order = [found[offset] for offset in sorted(found)]
    return list(_outside_docstrings(content, in_order)) if ending in _PYTHON_ENDINGS else in_order


def _outside_docstrings(content: bytes, in_order: Sequence[Definition]) -> Iterator[Definition]:
    """Leave out the functions that are only examples in a docstring."""
    strings = (match.span() for match in _TRIPLE_QUOTED.finditer(content))
    start = end = 0
    for definition in in_order:
        while end <= definition.offset:
            start, end = next(strings, (len(content) + 1, len(content) + 1))
        if definition.offset <= start:
            yield definition


def end_of_macro(content: bytes, definition: Definition) -> int | None:
    """Find where a `#define` ends. Unlike a function, it does not hold the indented lines after it."""
    macro = _MACRO.match(content, definition.offset)
    return macro.end() if macro else None


def names_around(content: bytes, definitions: Sequence[Definition], line: int) -> list[str]:
    """Name the definition that holds a line, after the one that holds that, judged by indentation."""
    lines = content.split(b"\n", line)[:line]
    offset = sum(map(len, lines[:-1])) + line - 1

    def indent(start: int) -> int:
        text = content[start : start + _DEEPEST]
        # The stars of a block comment stand one column to the right of its start.
        is_in_comment = text.lstrip(b" \t").startswith((b"* ", b"*\n", b"*/"))
        return len(text) - len(text.lstrip(b" \t")) - (1 if is_in_comment else 0)

    around: list[str] = []
    # A preprocessor's line is not indented, wherever it stands.
    depth = indent(offset) if lines[-1].strip() and not _DIRECTIVE.match(lines[-1]) else _DEEPEST
    for each in reversed([each for each in definitions if each.offset <= offset]):
        if (end := end_of_macro(content, each)) is not None:
            if offset < end:
                return [each.name]
        elif indent(each.offset) < depth or each.offset == offset:
            if depth == _DEEPEST and _CLOSED.search(content, each.offset, offset):
                break
            around.append(each.name)
            depth = indent(each.offset)
    return around[:2][::-1]


def defined_names(content: bytes, ending: str) -> set[str]:
    text = _as_lines(content)
    return {
        (groups[1] or groups[-1]).decode()
        for pattern in _patterns(ending)
        for groups in re.findall(pattern, text)
    }


def imports(content: bytes, ending: str) -> set[str]:
    """List what the top of a file imports, each as a path without its ending: `shop/cart`, `../tax`."""
    head = _as_lines(content[:_IMPORT_BYTES]).decode("ascii", errors="replace")
    if ending in _PYTHON_ENDINGS:
        return _python_imports(head)
    found = set(re.findall(_GO_IMPORT, head)) if ending == "go" else set()
    for dotted, *quoted in re.findall(_IMPORT, head, re.MULTILINE):
        if dotted:
            found.add(dotted.replace("::", "/").replace(".", "/").replace("\\", "/").rstrip("/"))
        else:
            found.add(re.sub(_FILE_ENDING, "", "".join(quoted)))
    return found


def _python_imports(head: str) -> set[str]:
    found = set()
    for package, members, module in re.findall(_PYTHON_IMPORT, head):
        name = (package or module).lstrip(".")
        base = name.replace(".", "/")
        if package.startswith("."):
            base = "/".join([".", *[".."] * (len(package) - len(name) - 1), base])
        found.add(base)
        # `from shop import cart` may name a module.
        for member in filter(str.islower, members.replace(",", " ").strip("()").split()):
            found.add(f"{base.rstrip('/')}/{member}")
    return found
