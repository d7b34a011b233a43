"""Ridge regression on vectors of features, which scores all kinds and labels in one fit."""

import math
from array import array
from collections import defaultdict
from collections.abc import Iterable
from itertools import count

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from viber_gh.jobs.triage.learning.features import Features

Matrix = NDArray[np.float64]

_SHARES = {
    "prose": 0.4,
    "lines": 0.2,
    "title": 0.12,
    "opening": 0.1,
    "letters": 0.08,
    "code": 0.06,
    "shape": 0.04,
}
_INTERCEPT = 0.3
_PRIOR_SCALE = 0.2
_PENALTY = 0.2


class Vectorizer:
    """Turns features into rows of a matrix. A row depends on no other issue, so a replay sees no future."""

    def __init__(self) -> None:
        self._columns: dict[str, dict[str, int]] = {group: {} for group in _SHARES}
        self._width = 0

    def rows(self, described: Iterable[tuple[Features, list[float]]], *, grow: bool) -> sparse.csr_array:
        """Make a row of each issue's features and prior scores. With `grow`, new features get columns."""
        values, columns, starts, extras = array("d"), array("i"), [0], []
        for features, prior in described:
            for group, share in _SHARES.items():
                known, names = self._columns[group], features[group]
                if grow:
                    new = [name for name in names if name not in known]
                    known.update(zip(new, count(self._width)))
                    self._width += len(new)
                found = [known[name] for name in known.keys() & names]
                columns.extend(found)
                values.extend([math.sqrt(share / (len(names) or 1))] * len(found))
            starts.append(len(values))
            extras.append([_INTERCEPT, *(_PRIOR_SCALE * score for score in prior)])
        words = sparse.csr_array((values, columns, starts), shape=(len(extras), self._width))
        return sparse.hstack([words, sparse.csr_array(extras)], format="csr")


def fit(similarities: Matrix, targets: Matrix) -> Matrix:
    """Weigh the examples for each column of targets, in which NaN means that the answer is not known.

    `similarities` holds the dot products of the examples. A new issue's scores are its dot products with
    the examples, times the result.
    """
    is_known = ~np.isnan(targets)
    # Most columns are known for the same examples, and share one solution of the system.
    alike = defaultdict(list)
    for column in range(targets.shape[1]):
        alike[is_known[:, column].tobytes()].append(column)
    weights = np.zeros(targets.shape)
    for columns in alike.values():
        rows = np.flatnonzero(is_known[:, columns[0]])
        system = similarities[np.ix_(rows, rows)]
        system[np.diag_indices(len(rows))] += _PENALTY
        cells = np.ix_(rows, np.array(columns))
        weights[cells] = np.linalg.solve(system, targets[cells])
    return weights
