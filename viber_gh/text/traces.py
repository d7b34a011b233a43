"""Reads stack frames. In any language a frame is a path with a line number, often beside a function."""

import re
from dataclasses import dataclass

_LONGEST_LINE = 600
_LINE = r"(?P<line>\d{1,7})\b"
_HAS_PLACE = re.compile(r"\.[A-Za-z].*\d|\.py in |^at [A-Z]")
# The other patterns are compiled on first use, since most issues have no trace.
_PATH = r"(?P<path>(?:[A-Za-z]:)?(?:/\([\w-]+\)(?=/)|[^\s:()\[\]\"'<>`])*\.[A-Za-z]\w{0,5})"
_PLACES = (
    rf"[\"'](?P<path>[^\"']+\.\w+)[\"']\W{{1,3}}line\W{_LINE}",  # "a b.py", line 8
    rf"\) \w+ (?P<path>(?:[A-Za-z]:|/)[^:]+\.\w+):\w+ {_LINE}",  # ) in C:\a b.cs:line 8, in any language
    # a.c:8, a.cpp(8), a.cs:Zeile 8, a.pm line 8, a.php on line 8, and a.dart 8:3
    rf"(?:^|(?<=[\s@(\[\]'\"`│]))(?:[a-z-]+://|package:)?{_PATH}"
    rf"(?:[:(]|:[^\W\d]+ |,?(?: on)? line | (?=\d+:\d+\s)){_LINE}",
    r"^(?:File )?(?P<path>[^\s:]+\.py)(?P<line>)(?= in [\w.]+\()",  # A notebook gives no line.
)
_FUNCTION_AFTER = (
    r"(?::\d+)?[:,]? ?in [`']?(?:block (?:\(.*\) )?in )?(?:[\w:]+[#.])*(\w+)"  # in Cart.total
    r"|: (?:\w+\.)+(\w+)[?!]?[(/]"  # : Cart.total/1
    r"|:\d+  +(?:\w+\.)*(\w+)$"  # A column of functions beside the places.
)
_FUNCTION_BEFORE = (
    r"#\d+ +(?:0x\w+ in )?(?:\S+(?:::|\.))?(\w+)"  # #0 0x4f in Cart::total
    r"|\b(?:at|by) (?:async |new |0x\w+: )?(?:\S+(?:::|\.))?(\w+)[^()]*\("  # at Cart.total (
    r"|\.(\w+)(?:\[\w+\])?\(.*\) \w+ $"  # Cart.total(Item item) in
)
_CALL_ABOVE = r"(?:\d+: +(?:0x\w+ - )?\S*::|\S+\.)(\w+)(?:\(.*\))?$"
_JVM = rf"\bat (?:\S+/)?(?P<owner>[\w$.]+)\.(?P<function>[\w$<>]+)\((?P<path>\w+\.\w+):{_LINE}"
_DOTNET_WITHOUT_FILE = r"at (?P<owner>(?:[A-Z]\w*\.)+[A-Z]\w*)(?:`\d)?\.(?P<function>\w+)\("
_COMPLAINT = r"(?:[:,]\d+)?\)? ?: (?:fatal )?(?:error|warning)\b"
_INCLUDED_FROM = r"(?:In file included )?from \S+:\d+[,:]$"
_ESCAPED_BREAK = re.compile(r"\\n(?:\s|\\t|#\d|at )")
_ESCAPED = {"n": "\n", "t": "\t", "r": "", '"': '"', "'": "'", "/": "/", "\\": "\\"}


@dataclass(frozen=True)
class Frame:
    """One call in a stack trace, or the place in a compiler's message."""

    path: str
    line: int | None
    function: str | None


def unescaped(text: str) -> str:
    """Unfold the traces that a log holds as one string, with its line breaks escaped."""
    lines = text.split("\n")
    for number, line in enumerate(lines):
        if _ESCAPED_BREAK.search(line):
            lines[number] = re.sub(r"\\(.)", lambda match: _ESCAPED.get(match[1], match[0]), line)
    return "\n".join(lines)


def frames(text: str) -> list[Frame]:
    """Find the stack frames in a text, innermost first."""
    outermost_first, innermost_first, includers = [], [], []
    previous, ends_innermost = "", False
    for line in map(_trimmed, unescaped(text).split("\n")):
        if "most recent call" in line or line.startswith("```") or not line:
            ends_innermost = "most recent call last" in line
        if frame := _frame_in(line, previous):
            # Python lists the innermost call last, even where the heading that says so was cut off.
            if ends_innermost or frame.path.endswith((".py", ".pyx")):
                outermost_first.append(frame)
            elif re.match(_INCLUDED_FROM, line):
                includers.append(frame)
            else:
                innermost_first.append(frame)
        previous = line
    return list(dict.fromkeys([*reversed(outermost_first), *innermost_first, *includers]))


def complaints(text: str) -> list[Frame]:
    """Find the places of a compiler's or a linter's errors and warnings, in order."""
    found = []
    for line in map(_trimmed, text.split("\n")):
        if (place := _place_in(line)) and re.match(_COMPLAINT, line[place.end() :]):
            found.append(_frame(place["path"], place["line"], None))
    return found


def _trimmed(line: str) -> str:
    return line.strip(" \t>│")[:_LONGEST_LINE]


def _place_in(line: str) -> re.Match[str] | None:
    if not _HAS_PLACE.search(line):
        return None
    return next(filter(None, (re.search(pattern, line) for pattern in _PLACES)), None)


def _frame_in(line: str, previous: str) -> Frame | None:
    if "at " in line and "(" in line:
        if match := re.search(_JVM, line):
            package = match["owner"].rpartition(".")[0].replace(".", "/")
            return _frame(f"{package}/{match['path']}", match["line"], match["function"])
        if (match := re.match(_DOTNET_WITHOUT_FILE, line)) and not _place_in(line):
            return _frame(match["owner"].replace(".", "/") + ".cs", None, match["function"])
    if not (place := _place_in(line)):
        return None
    call = (
        re.match(_FUNCTION_AFTER, line[place.end() :])
        or re.search(_FUNCTION_BEFORE, line[: place.start("path")])
        or re.fullmatch(_CALL_ABOVE, previous)  # Go and Rust name the function on the line above.
    )
    return _frame(place["path"], place["line"], call[call.lastindex or 0] if call else None)


def _frame(path: str, line: str | None, function: str | None) -> Frame:
    return Frame(path.replace("\\", "/"), int(line) if line else None, function)
