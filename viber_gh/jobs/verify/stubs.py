"""Empties the functions that a change adds to its Python files, so that only their names are left."""

import ast
import re
import warnings
from collections.abc import Iterator, Set

from viber_gh.git.snapshot import CommitTree
from viber_gh.git.staging import Index
from viber_gh.jobs.verify.change import Change
from viber_gh.system import encoding

_Function = ast.FunctionDef | ast.AsyncFunctionDef
# A test may demand a false value or a true one, so one stub alone could pass it by chance.
_STUB_VALUES = ("None", "object()")


def emptied_trees(change: Change) -> Iterator[CommitTree]:
    """Yield versions of the head in which the new functions that its tests name return a fixed value."""
    old, new = change.contents([path for path in change.code_paths if path.endswith(".py")])
    tests = b"\n".join(change.contents(change.test_paths)[1].values())
    named = set(re.findall(r"\w+", encoding.lossy(tests)))
    for value in _STUB_VALUES:
        emptied = {
            path: text for path in new if (text := _with_stubs(old.get(path, b""), new[path], named, value))
        }
        if emptied:
            with Index.private(change.head) as index:
                index.write(emptied, change.head.entries)
                tree = index.snapshot()
            yield tree


def _with_stubs(old: bytes, new: bytes, names: Set[str], returning: str) -> bytes | None:
    """Make each new function among `names` only return that expression. Return None if there is none."""
    try:
        with warnings.catch_warnings(action="ignore"):
            known, module = {name for name, _ in _functions(ast.parse(old))}, ast.parse(new)
    except (SyntaxError, ValueError, RecursionError):
        return None
    added = [each for name, each in _functions(module) if name not in known and each.name in names]
    for function in added:
        function.body = ast.parse(f"return {returning}").body
    return ast.unparse(module).encode() if added else None


def _functions(scope: ast.Module | ast.ClassDef, prefix: str = "") -> Iterator[tuple[str, _Function]]:
    for node in scope.body:
        if isinstance(node, _Function):
            yield prefix + node.name, node
        elif isinstance(node, ast.ClassDef):
            yield from _functions(node, f"{prefix}{node.name}.")
