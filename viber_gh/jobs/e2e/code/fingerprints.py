"""Reduces a test to what a formatter leaves alone, so that an edit can be told from reformatting."""

import ast
import io
import re
import tokenize

_STRING = r""""(?>[^"\\\n]|\\.)*+"|'(?>[^'\\\n]|\\.)*+'"""
_TYPESCRIPT_TOKEN = re.compile(
    rf"//(?P<comment>.*)|(?P<string>{_STRING})|(?P<other>/(?>[^/\\\n]|\\.)++/|`[^`]*+`|\(\s*\)|\w+|[^\s(),;])"
)
_FORMATTING = re.compile(r"""[\s(),;"'\\]""")


def python(code: str) -> str:
    """Reduce Python to its syntax tree, with the imports in order, and its comments."""
    try:
        body = ast.parse(code).body
        tokens = list(tokenize.generate_tokens(io.StringIO(code).readline))
        imports = [each for each in body if isinstance(each, ast.Import | ast.ImportFrom)]
        for each in imports:
            each.names.sort(key=lambda alias: alias.name)
        tree = [*sorted(map(_tree, imports)), *(_tree(each) for each in body if each not in imports)]
    except (SyntaxError, ValueError, RecursionError, tokenize.TokenError):
        return code
    comments = (each.string[1:] for each in tokens if each.type == tokenize.COMMENT)
    return " ".join([*tree, *_words(" ".join(comments))])


def _words(comment: str) -> list[str]:
    return comment.replace("'", '"').split()


def _tree(node: object) -> str:
    """Dump a node without its empty fields, which differ between versions of Python."""
    if isinstance(node, list):
        return f"[{','.join(map(_tree, node))}]"
    if not isinstance(node, ast.AST):
        return ascii(node)
    fields = (f"{name}={_tree(value)}" for name, value in ast.iter_fields(node) if value not in (None, []))
    return f"{type(node).__name__}({','.join(fields)})"


def typescript(code: str) -> str:
    """Reduce TypeScript to its tokens, with the imports in order and no brackets, commas or semicolons."""
    lines = code.splitlines()
    imports = sorted(_tokens(each) for each in lines if each.startswith("import "))
    return "\n".join([*imports, _tokens("\n".join(each for each in lines if not each.startswith("import ")))])


def _tokens(code: str) -> str:
    found = []
    for token in _TYPESCRIPT_TOKEN.finditer(code):
        if token["string"]:
            text = _content(token["string"])
            # A formatter takes the quotes off a key.
            is_key = code.startswith(":", token.end()) and text.isidentifier()
            found.append(text if is_key else f'"{text}"')
        else:
            found += _words(token["comment"]) if token["comment"] is not None else [token["other"]]
    return " ".join(found)


def _content(literal: str) -> str:
    """Return the inside of a string, whichever quotes it has."""
    return re.sub(r"""\\(["'])|(\\.)""", lambda escape: escape[1] or escape[2], literal[1:-1])


def first_version(code: str) -> str:
    """Reduce code as stamps of format 1 did, which drops spaces and punctuation inside strings too."""
    lines = code.split("\n")
    imports = sorted(each for each in lines if each.startswith(("import ", "from ")))
    return _FORMATTING.sub("", "".join([*imports, *(each for each in lines if each not in imports)]))


def has_respelled_text(old: str, new: str) -> bool:
    """Tell whether `old` has a text that `new` has only with other spaces or punctuation."""

    def texts(code: str) -> set[str]:
        statements = (line for line in code.splitlines() if not line.lstrip().startswith(("#", "//")))
        return {_content(each) for line in statements for each in re.findall(_STRING, line)}

    fresh = texts(new)
    squeezed = {_FORMATTING.sub("", each) for each in fresh}
    return any(_FORMATTING.sub("", each) in squeezed for each in texts(old) - fresh)
