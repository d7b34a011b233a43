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
    """Make each new function among `names` only return that expression. Return None if nothing is new.

    A function that has gained a parameter gets its old body back, and so ignores the new argument.
    """
    try:
        with warnings.catch_warnings(action="ignore"):
            before, module = ast.parse(old), ast.parse(new)
    except (SyntaxError, ValueError, RecursionError):
        return None
    known, removed = dict(_functions(before)), _defined_in(before) - _defined_in(module)
    added = [each for name, each in _functions(module) if name not in known and each.name in names]
    for function in added:
        function.body = ast.parse(f"return {returning}").body
    extended = False
    for name, function in _functions(module):
        if name in known and _parameters(known[name]) < _parameters(function):
            # The old body could fail merely because the change removes something that it used.
            used = {each.id for each in ast.walk(known[name]) if isinstance(each, ast.Name)}
            if not used & removed:
                function.body, extended = known[name].body, True
    return ast.unparse(module).encode() if added or extended else None


def _parameters(function: _Function) -> set[str]:
    return {each.arg for each in ast.walk(function.args) if isinstance(each, ast.arg)}


def _defined_in(module: ast.Module) -> set[str]:
    """Name what a module imports, defines or assigns at its top."""
    names = {each.name for each in module.body if isinstance(each, _Function | ast.ClassDef)}
    for statement in (each for each in module.body if not isinstance(each, _Function | ast.ClassDef)):
        for node in ast.walk(statement):
            if isinstance(node, ast.alias):
                names.add((node.asname or node.name).partition(".")[0])
            elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                names.add(node.id)
    return names


def _functions(scope: ast.Module | ast.ClassDef, prefix: str = "") -> Iterator[tuple[str, _Function]]:
    for node in scope.body:
        if isinstance(node, _Function):
            yield prefix + node.name, node
        elif isinstance(node, ast.ClassDef):
            yield from _functions(node, f"{prefix}{node.name}.")
