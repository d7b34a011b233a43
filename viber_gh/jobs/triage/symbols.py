"""Finds definitions and imports by the shapes that most languages share. It may miss some."""

import codecs
import re
from dataclasses import dataclass

# Each pattern starts at a line break, which the engine finds much faster than `^`.
_PYTHON = re.compile(
    rb"\n(?:[ \t]*+(?:async )?(def|class|cdef class|cpdef|cdef) +(\w+)"
    rb"|()([A-Za-z_]\w++) *(?::[^=\n]{1,60})?=(?!=))"
)
_KEYWORD = re.compile(
    rb"\n[ \t]*+(?:(?:export|default|pub(?:\([\w ]+\))?|public|private|protected|internal|static|abstract"
    rb"|final|sealed|partial|async|unsafe|const|extern|open|data|override|suspend"
    rb"|typedef|local|declare) ){0,5}+"
    rb"(class|struct|enum|trait|interface|record|object|module|defmodule|protocol|type|union|def|defp|fn|fun|func"
    rb"|function\*?|sub|proc|macro_rules!|# *define) +(?:\([^()\n]{1,80}\) *)?(?:self\.)?(\w+)\b"
    rb"(?! *[;,*&>]| +\w+ *[;,=)])"
)
_BRACED = re.compile(
    rb"\n[ \t]*+(?!(?:if|else|for|foreach|while|switch|catch|return|new|using|lock|try|do"
    rb"|synchronized|function)\b)"
    rb"(?:[\w:<>,*&\[\]?.]++[ \t]++){0,8}+[*&]*+(?:[\w<>]++::)*+()~?(\w++)[ \t]*+"
    rb"\((?:[^;{}()\"']|\([^;{}()]{0,80}+\)){0,300}+\)"
    rb"(?:\s{1,40}+(?=throws\b))?[\w \t,.:<>&*\[\]|-]{0,120}+\s{0,40}+\{"
)
_ASSIGNED = re.compile(
    rb"\n[ \t]*+(?:export )?(?:(?:const|let|var) )?(?:[\w$]++\.){0,3}+()(\w++) *+[=:] *+(?:async )?"
    rb"(?:function\b|(?:\([^()]{0,200}+\)|\w++)(?::[^=\n]{1,60})? *+=>)"
)
_SCRIPTS = frozenset(["js", "jsx", "mjs", "cjs", "ts", "tsx", "mts", "vue", "svelte"])
_WITH_KEYWORD_ONLY = frozenset(
    ["go", "rs", "rb", "ex", "exs", "lua", "pl", "pm", "kt", "swift", "scala", "php"]
)

_IMPORT_BYTES = 5000
_IMPORT = re.compile(
    rb"\n[ \t]*+(?:from ([\w.]+) import (\([^()]{0,600}\)|.{0,300})"
    rb"|(?:import(?: static)?|(?:pub )?use|using|(?:pub )?mod) ([\w.:\\]+)(?![\w.:\\]|.{0,200}\bfrom\b)"
    rb"|(?:# *include|require(?:_relative|_once)?|import|\t(?:\w+ )?) *+[\"'<]([\w./@-]+)[\"'>]\r?;?\r?$"
    rb"|(?:import\b|export\b|\}|const |let |var ).{0,300}?(?:from |require\()[\"']([\w./@-]+))",
    re.MULTILINE,
)
_GO_IMPORT = re.compile(rb'\n\t(?:\w+ )?"([\w./-]+)"')
_FILE_ENDING = re.compile(r"\.(?:h|hh|hpp|hxx|c|js|jsx|mjs|ts|tsx|rb|php|vue)$")


@dataclass(frozen=True, slots=True)
class Definition:
    """A function, class or constant that a file defines."""

    name: str
    offset: int
    """Of its line, in bytes."""


def _as_lines(content: bytes) -> bytes:
    """Put a line break before the first line too. Files are searched as bytes, which is quicker."""
    return b"\n" + content.removeprefix(codecs.BOM_UTF8)


def _patterns(ending: str) -> tuple[re.Pattern[bytes], ...]:
    if ending in ("py", "pyi", "pyx"):
        return (_PYTHON,)
    if ending in _WITH_KEYWORD_ONLY:
        return (_KEYWORD,)
    return (_KEYWORD, _BRACED, _ASSIGNED) if ending in _SCRIPTS else (_KEYWORD, _BRACED)


def definitions(content: bytes, ending: str) -> list[Definition]:
    text = _as_lines(content)
    found = {
        match.start(): Definition(match[match.lastindex or 0].decode(), match.start())
        for pattern in reversed(_patterns(ending))
        for match in pattern.finditer(text)
    }
    return [found[offset] for offset in sorted(found)]


def defined_names(content: bytes, ending: str) -> set[str]:
    text = _as_lines(content)
    return {
        (groups[1] or groups[-1]).decode()
        for pattern in _patterns(ending)
        for groups in pattern.findall(text)
    }


def imports(content: bytes, ending: str) -> set[str]:
    """List what the top of a file imports, each as a path without its ending: `shop/cart`, `../tax`."""
    head = _as_lines(content[:_IMPORT_BYTES])
    found = {path.decode() for path in _GO_IMPORT.findall(head)} if ending == "go" else set()
    for package, members, dotted, *quoted in _IMPORT.findall(head):
        if package:
            name = package.decode().lstrip(".")
            dots = len(package) - len(name)
            base = ("./" + "../" * (dots - 1) if dots else "") + name.replace(".", "/")
            # `from shop import cart` may name a module.
            modules = (
                each.decode() for each in members.replace(b",", b" ").strip(b"()").split() if each.islower()
            )
            found.update([base, *(f"{base.rstrip('/')}/{module}" for module in modules)])
        elif dotted:
            found.add(dotted.decode().replace("::", "/").replace(".", "/").replace("\\", "/").rstrip("/"))
        else:
            found.add(_FILE_ENDING.sub("", b"".join(quoted).decode()))
    return found
