"""Fits triage's weights: once without each repository, for measuring, and once on all, for shipping."""

import json
from concurrent.futures import ProcessPoolExecutor

import numpy as np
from scipy.optimize import minimize
from scipy.special import softmax

from benchmarks.triage_data import parser, print_accuracy, read_issues, weights_without
from viber_gh.git.snapshot import CommitTree
from viber_gh.jobs.triage import clues, ranking
from viber_gh.jobs.triage.words import RULES

# Evidence may never count against a file. Only these traits of a file may.
MAY_BE_NEGATIVE = {"header", "length", "style_file", "tooling", "defines_little", "depth"}
# Few issues here quote an error or a trace, or name the file. A reader still expects such a file to lead.
FLOORS = {"error_text": 0.7, "in_trace": 0.2, "file_in_title": 2, "rare_name_in_title": 2}
PRIOR, PULL = 0.5, 5
# Some fixes lie where nothing in the issue points. This loss gives up on those instead of bending for them.
TOLERANCE = 0.3
HIGH_PRECISION, UNPLACED_SHARE = 0.93, 0.04


def features_of(issue):
    snapshot = CommitTree.of(issue["clone"], issue["base_commit"])
    return dict(ranking.search(snapshot, clues.read(issue["title"], issue["body"]), may_write=True).features)


def fit(names, values, right, present):
    """`values` is by issue, file and signal; `right` and `present` are by issue and file."""
    prior = np.array([0 if name in MAY_BE_NEGATIVE else PRIOR for name in names])
    reachable = right.any(axis=1)
    x, y, mask = values[reachable], right[reachable], present[reachable]

    def loss(weights):
        beliefs = softmax(np.where(mask, x @ weights, -99), axis=1)
        hit = (beliefs * y).sum(axis=1, keepdims=True)
        slope = ((beliefs - beliefs * y / hit) * hit**TOLERANCE).reshape(-1) @ x.reshape(-1, len(names))
        drift = weights - prior
        return ((1 - hit**TOLERANCE) / TOLERANCE).sum() + PULL * drift @ drift / 2, slope + PULL * drift

    bounds = [(None if name in MAY_BE_NEGATIVE else FLOORS.get(name, 0), None) for name in names]
    weights = minimize(loss, prior + 0.3, jac=True, method="L-BFGS-B", bounds=bounds).x

    beliefs = softmax(np.where(present, values @ weights, -99), axis=1)
    top = np.argsort(-beliefs, axis=1)[:, :3]
    lead, is_right = (
        np.take_along_axis(beliefs, top, 1).sum(axis=1),
        np.take_along_axis(right, top, 1).any(axis=1),
    )
    order = np.argsort(-lead)
    precision = is_right[order].cumsum() / np.arange(1, len(order) + 1)
    return {
        "high": round(lead[order][np.nonzero(precision >= HIGH_PRECISION)[0].max()], 3),
        "low": round(np.quantile(lead, UNPLACED_SHARE), 3),
        "weights": {name: round(weight, 3) for name, weight in zip(names, weights, strict=True)},
    }


def main():
    arguments = parser(__doc__).parse_args()
    issues = read_issues(arguments)
    with ProcessPoolExecutor() as pool:
        features = list(pool.map(features_of, issues, chunksize=8))
    names = sorted({name for files in features for signals in files.values() for name in signals})
    values = np.zeros((len(issues), max(map(len, features)), len(names)))
    right, present = np.zeros((2, *values.shape[:2]), dtype=bool)
    for row, (issue, files) in enumerate(zip(issues, features, strict=True)):
        for column, (path, signals) in enumerate(files.items()):
            values[row, column] = [signals.get(name, 0) for name in names]
            right[row, column], present[row, column] = path in issue["files"], True

    arguments.work.mkdir(parents=True, exist_ok=True)
    repos = np.array([issue["repo"] for issue in issues])
    models = {
        repo: fit(names, values[repos != repo], right[repos != repo], present[repos != repo])
        for repo in set(repos)
    }
    for repo, model in models.items():
        weights_without(repo, arguments.work).write_text(json.dumps(model))
    if not arguments.design:
        (RULES / "weights.json").write_text(json.dumps(fit(names, values, right, present), indent=1) + "\n")
    rankings = [
        list(ranking.RankingModel(**models[repo]).beliefs(files))
        for repo, files in zip(repos, features, strict=True)
    ]
    print_accuracy("the fit alone", issues, rankings)


if __name__ == "__main__":
    main()
