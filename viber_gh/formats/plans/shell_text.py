"""Reads just enough of a shell command to see its parts."""

import re

_QUOTED = re.compile(r"""\\.|'[^']*+'|"(?>[^"\\]|\\.)*+"|`[^`]*+`|\$\((?>[^()]|\([^()]*+\))*+\)""", re.DOTALL)
_COMPOUND = re.compile(r"<<|[(){}]|[\\|&;]$|(?:^|[;&|]\s*+)(?:if|for|while|case|until)\b|['\"]|\$\?")
_COMMENT = re.compile(r"\s#")
_NEGATED_LINE = re.compile(r"^[ \t]*+! [^#\\\n]*+(?<![|&])$", re.MULTILINE)
_PIPE = re.compile(r"(?<!\|)\|(?!\|)")
_OPERATOR = re.compile(r"&&|\|\|?|;|\n")


def masked(text: str) -> str:
    """Replace each character that is quoted, escaped or substituted with an underscore."""
    return _QUOTED.sub(lambda quoted: "_" * len(quoted[0]), text)


def split(text: str, separator: re.Pattern[str]) -> list[str]:
    """Split at the separators that are outside quotes."""
    parts, start = [], 0
    for match in separator.finditer(masked(text)):
        parts.append(text[start : match.start()].strip())
        start = match.end()
    return [*parts, text[start:].strip()]


def simple_commands(text: str) -> list[str]:
    return list(filter(None, split(text, _OPERATOR)))


def has_pipe(text: str) -> bool:
    return bool(_PIPE.search(masked(text)))


def is_compound(line: str) -> bool:
    """Tell whether a line is more than commands in a row, or goes on in the next."""
    return bool(_COMPOUND.search(masked(line))) or "$?" in line


def chained(script: str) -> str:
    """Join lines and `;` with `&&`, because `set -e` overlooks a failure in `make && echo ok; true`."""
    lines = [each.strip() for each in script.split("\n") if each.strip() and not each.strip().startswith("#")]
    lines = [each[2:] for each in lines if each.startswith("$ ")] or lines
    lines = [split(each, _COMMENT)[0] for each in lines]
    if any(map(is_compound, lines)):
        # `set -e` overlooks a negated command too.
        return lines[0] if len(lines) == 1 else _NEGATED_LINE.sub(r"\g<0> || exit 1", script)
    commands = [each for line in lines for each in split(line, re.compile(";")) if each]
    if len(commands) == 1:
        return commands[0]
    return " && ".join(f"{{ {each}; }}" if "||" in masked(each) else each for each in commands)
