"""Reads stack frames of Python, JavaScript, Java, Go, Rust, C, C++, C# and Ruby."""

import re
from dataclasses import dataclass

_LONGEST_LINE = 600
_PATH = r"(?P<path>(?:[A-Za-z]:)?(?:/\([\w-]+\)(?=/)|[^\s:()\"'<>`])*\.[A-Za-z]\w{0,5})"
_LINE = r"(?P<line>\d{1,7})\b"
# Python lists the innermost call last; the others list it first.
_OUTERMOST_FIRST = re.compile(
    rf'File "(?P<path>[^"]+)", line {_LINE}(?:, in (?P<function>\w+))?'
    r"|^(?:File )?(?P<notebook>[^\s:]+\.py)(?::\d+,)? in (?:\w+\.)*(?P<called>\w+)\("
    r"|^(?:E +)?(?P<short>[^\s:]+\.py):(?P<number>\d{1,7}): (?:in (?P<within>\w+))?"
)
_JVM = re.compile(rf"\bat (?:\S+/)?(?P<owner>[\w$.]+)\.(?P<function>[\w$<>]+)\((?P<path>\w+\.\w+):{_LINE}")
_INNERMOST_FIRST = (
    re.compile(rf"\bat (?:\S+\.)?(?P<function>\w+)\S*\(.*\) in (?P<path>.+?):line {_LINE}"),  # C#
    re.compile(
        rf"(?<!\S){_PATH}:{_LINE}:in [`'](?:block (?:\(.*\) )?in )?(?:\S+[#.])?(?P<function>\w+)?"
    ),  # Ruby
    re.compile(
        rf"\bat (?:async |new )?(?:\S+\.)?(?P<function>\w+)[^()]*\((?:[a-z-]+://)?{_PATH}:{_LINE}"
    ),  # JavaScript
    re.compile(rf"#\d+ +(?:0x\w+ in )?(?:\S+::)?(?P<function>\w+).* {_PATH}:{_LINE}"),  # gdb, sanitizers
    # Go, Rust, Firefox, valgrind, compilers and assertions.
    re.compile(rf"(?:^|(?<=[\s@('\"]))(?:[a-z-]+://)?{_PATH}[:(]{_LINE}"),
)
_DOTNET_WITHOUT_FILE = re.compile(r"^at (?P<owner>(?:[A-Z]\w*\.)+[A-Z]\w*)(?:`\d)?\.(?P<function>\w+)\(")
_CALL_ABOVE = re.compile(r"(?:\d+: +(?:0x\w+ - )?\S*::|\S+\.)(\w+)(?:\(.*\))?$")


@dataclass(frozen=True)
class Frame:
    """One call in a stack trace."""

    path: str
    line: int | None
    function: str | None


def frames(text: str) -> list[Frame]:
    """Find the stack frames in a text, innermost first."""
    outermost_first, innermost_first = [], []
    previous = ""
    for line in (each.strip(" \t>")[:_LONGEST_LINE] for each in text.split("\n")):
        if "." not in line:
            pass
        elif match := _OUTERMOST_FIRST.search(line):
            path = match["path"] or match["notebook"] or match["short"]
            outermost_first.append(
                _frame(
                    path,
                    match["line"] or match["number"],
                    match["function"] or match["called"] or match["within"],
                )
            )
        elif match := _JVM.search(line):
            package = match["owner"].rpartition(".")[0].replace(".", "/")
            innermost_first.append(_frame(f"{package}/{match['path']}", match["line"], match["function"]))
        elif match := next(filter(None, (pattern.search(line) for pattern in _INNERMOST_FIRST)), None):
            # Go and Rust name the function on the line above.
            called_above = above[1] if (above := _CALL_ABOVE.fullmatch(previous)) else None
            innermost_first.append(
                _frame(match["path"], match["line"], match.groupdict().get("function") or called_above)
            )
        elif match := _DOTNET_WITHOUT_FILE.match(line):
            innermost_first.append(_frame(match["owner"].replace(".", "/") + ".cs", None, match["function"]))
        previous = line
    return list(dict.fromkeys([*reversed(outermost_first), *innermost_first]))


def _frame(path: str, line: str | None, function: str | None) -> Frame:
    return Frame(path.replace("\\", "/"), int(line) if line else None, function)
