"""Works out which values of a workflow's matrix a job ran with, from the name of its check."""

import re
from collections.abc import Mapping
from itertools import islice, product
from typing import Any

EXPRESSION = re.compile(r"\$\{\{((?:(?!\$\{\{).)*?)\}\}", re.DOTALL)
# GitHub's own limit.
_MOST_JOBS = 256

Values = Mapping[str, str]
"""By the expression that reads each, such as `matrix.os`."""


def values_for(matrix: object, name_template: str, check: str) -> Values:
    """Return the values on which all combinations that fit the check's name agree."""
    fitting = [each for own, each in _combinations(matrix) if _fits(own, each, name_template, check)]
    if not fitting:
        return {}
    return {
        key: value for key, value in fitting[0].items() if all(each.get(key) == value for each in fitting)
    }


def filled(text: str, values: Values) -> str:
    """Replace the expressions whose values are known."""
    return EXPRESSION.sub(lambda match: values.get(match[1].strip(), match[0]), text)


def could_be(template: str, name: str) -> bool:
    """Tell whether a name can come from a template, whatever its expressions give."""
    first, *rest = EXPRESSION.split(template.strip())[::2]
    if not rest:
        return name == first
    if not name.startswith(first.rstrip()):
        return False
    position = len(first.rstrip())
    for part in (each.strip() for each in rest):
        if (found := name.find(part, position)) < 0:
            return False
        position = found + len(part)
    return name.endswith(rest[-1].strip())


def _fits(own: Values, values: Values, name_template: str, check: str) -> bool:
    if "matrix." in name_template:
        return could_be(filled(name_template, values), check)
    # GitHub then adds the values to the name, in brackets.
    shown = ", ".join(filter(None, own.values()))
    return check.endswith(f" ({shown})") or f" ({shown}, " in check


def _combinations(matrix: object) -> list[tuple[Values, Values]]:
    """List each job's own values, and those with what `include` adds to them."""
    if not isinstance(matrix, dict):
        return []
    axes = {key: each for key, each in matrix.items() if key not in ("include", "exclude")}
    if not all(isinstance(each, list) for each in axes.values()):
        return []
    rows = islice(product(*axes.values()), _MOST_JOBS) if axes else ()
    own = [_flattened("matrix", dict(zip(axes, row, strict=True))) for row in rows]
    combinations: list[tuple[Values, Values]] = [(each, each) for each in own]
    included = matrix.get("include")
    for extra in (_flattened("matrix", each) for each in included) if isinstance(included, list) else ():
        extended = [
            at for at, each in enumerate(own) if all(each.get(key, extra[key]) == extra[key] for key in extra)
        ]
        for at in extended:
            combinations[at] = (own[at], {**combinations[at][1], **extra})
        if not extended:
            combinations.append((extra, extra))
    return combinations


def _flattened(name: str, value: Any) -> dict[str, str]:
    if isinstance(value, dict):
        return {
            path: text
            for key, each in value.items()
            for path, text in _flattened(f"{name}.{key}", each).items()
        }
    return {name: value} if isinstance(value, str) else {}
