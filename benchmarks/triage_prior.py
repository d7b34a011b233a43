"""Fits the prior, which guesses an issue's kind where there is no history, and rewrites rules/prior.json."""

import argparse
import csv
import gzip
import json
from collections import Counter
from pathlib import Path

import numpy as np
from scipy import sparse

from viber_gh.jobs.triage.learning.features import features_of
from viber_gh.jobs.triage.words import RULES
from viber_gh.text.markdown import normalise

KINDS = ("bug", "feature", "question")
SHARES = {"own": 0.54, "title": 0.22, "opening": 0.16, "shape": 0.08}
PENALTY = 0.6
KEPT = 8000
# Model-written. The public issues are long and in English, and teach little about a bare title.
SHORT_TITLES = Path(__file__).parent / "labels" / "kinds.tsv"


def read_issues(path):
    csv.field_size_limit(10**8)
    with gzip.open(path, "rt", encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def fit(issues):
    """Ridge regression on TF-IDF. Each feature's rarity and its group's share are folded into its weights."""
    titles = csv.DictReader(SHORT_TITLES.read_text(encoding="utf-8").splitlines(), delimiter="\t")
    issues = [*issues, *(row | {"body": ""} for row in titles)]
    described = [features_of(issue["title"], normalise(issue["body"])) for issue in issues]
    names, scales, blocks = [], [], []
    for group, share in SHARES.items():
        holders = Counter(name for features in described for name in features[group])
        columns = {name: place for place, name in enumerate(sorted(n for n in holders if holders[n] > 1))}
        counts = np.array([holders[name] for name in columns])
        rarity = np.log((1 + len(issues)) / (1 + counts)) + 1
        scale = rarity * np.sqrt(share / np.average(rarity**2, weights=counts))
        cells = [
            (scale[columns[name]] / len(features[group]) ** 0.5, row, columns[name])
            for row, features in enumerate(described)
            for name in features[group] & columns.keys()
        ]
        values, *places = zip(*cells, strict=True)
        blocks.append(sparse.csr_array((values, places), shape=(len(issues), len(columns))))
        names += [(group, name) for name in columns]
        scales += list(scale)
    rows = sparse.hstack(blocks, format="csr")
    targets = np.array([[issue["label"] == kind for kind in KINDS] for issue in issues]) - 1 / 3
    weights = rows.T @ np.linalg.solve((rows @ rows.T).toarray() + PENALTY * np.eye(len(issues)), targets)

    effect = np.abs(weights).max(axis=1) * np.sqrt((rows * rows).sum(axis=0))
    prior = {group: {} for group in SHARES}
    for column in sorted(np.argsort(-effect, kind="stable")[:KEPT]):
        group, name = names[column]
        prior[group][name] = [round(each, 3) for each in (weights[column] * scales[column]).tolist()]
    return prior


def write(prior, path):
    text = json.dumps(prior, ensure_ascii=False, separators=(",", ":"))
    path.write_text(text.replace('],"', '],\n"') + "\n", encoding="utf-8")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labels", type=Path, help="the training half of NLBSE'24, as issues.csv.gz")
    write(fit(read_issues(parser.parse_args().labels)), RULES / "prior.json")


if __name__ == "__main__":
    main()
