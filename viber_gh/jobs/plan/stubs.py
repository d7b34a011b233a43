"""Empties the functions that a change adds to a Python file, so that only their names are left."""

import ast
from collections.abc import Iterator, Set

_Function = ast.FunctionDef | ast.AsyncFunctionDef


def with_stubs(old: bytes, new: bytes, names: Set[str], returning: str) -> bytes | None:
    """Make each new function among `names` only return that expression. Return None if there is none."""
    try:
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
