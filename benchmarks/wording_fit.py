"""Fits and cross-validates the two classifiers of wording, on the development pull requests."""

import argparse
import json
from collections import defaultdict
from pathlib import Path

import numpy as np
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import expit

from benchmarks.backup import read_histories
from benchmarks.stored_reviews import read_labels
from viber_gh.jobs.pr_feedback.reading import wording
from viber_gh.text.markdown import normalise

FOLDS = 5
PENALTY = 0.1
# A feature of fewer pull requests is about their subject, and not about how people ask.
LEAST_PULLS = 4
SMALLEST_WEIGHT = 0.05
THRESHOLDS = {"asks": wording.ASKS_FROM, "promises": wording.PROMISES_FROM}


def examples(histories):
    """For each question: the pull request, the text and the right answer."""
    posts = {(each.number, post.id): post for each in histories for post in each.posts}
    labels = {(int(row["pull"]), int(row["comment"])): row["label"] for row in read_labels("wording.tsv")}
    found = defaultdict(list)
    for (number, identifier), label in labels.items():
        question = "promises" if label in ("promise", "no promise") else "asks"
        found[question].append(
            (number, normalise(posts[number, identifier].body), label in ("promise", "asks"))
        )
    return found


def unlabelled_requests(histories):
    """A reviewer opens a thread to ask for something, so those comments label themselves."""
    labelled = {int(row["comment"]) for row in read_labels("wording.tsv")}
    return [
        (each.number, normalise(posts[0].body), True)
        for each in histories
        for posts in each.items().values()
        if posts[0].in_thread and posts[0].author != each.author and posts[0].id not in labelled
    ]


def in_enough_pulls(numbers, feature_lists, least):
    pulls = defaultdict(set)
    for number, names in zip(numbers, feature_lists, strict=True):
        for name in names:
            pulls[name].add(number)
    return sorted(name for name, where in pulls.items() if len(where) >= least)


def fit(rows, left_out):
    vectors = [wording.features(text) for _, text, _ in rows]
    names = in_enough_pulls([number for number, _, _ in rows], vectors, LEAST_PULLS)
    names = [name for name in names if not left_out.intersection(name.split())]
    columns = {name: index for index, name in enumerate(names)}
    matrix = sparse.lil_array((len(rows), len(names)))
    for index, vector in enumerate(vectors):
        for name in vector.keys() & columns.keys():
            matrix[index, columns[name]] = vector[name]
    matrix, truth = matrix.tocsr(), np.array([answer for _, _, answer in rows], dtype=float)

    def loss(weights):
        scores = matrix @ weights
        value = np.logaddexp(0, scores).sum() - truth @ scores + PENALTY * weights @ weights / 2
        return value, matrix.T @ (expit(scores) - truth) + PENALTY * weights

    weights = minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B").x
    return {
        name: round(float(weight), 2)
        for name, weight in zip(names, weights, strict=True)
        if abs(weight) >= SMALLEST_WEIGHT
    }


def cross_validate(question, labelled, extra, left_out):
    """Whole pull requests are held out in turn."""
    said = {True: [], False: []}
    for fold in range(FOLDS):
        weights = fit([row for row in labelled + extra if row[0] // 2 % FOLDS != fold], left_out)
        for number, text, answer in labelled:
            if number // 2 % FOLDS == fold:
                said[answer].append(wording.probability(weights, text) >= THRESHOLDS[question])
    print(
        f"{question}: said of {np.mean(said[True]):.0%} of the {len(said[True])} that do, "
        f"and of {np.mean(said[False]):.0%} of the {len(said[False])} that do not"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("backup", type=Path)
    parser.add_argument("--write", action="store_true", help="replace the product's weights")
    arguments = parser.parse_args()
    histories = [each for each in read_histories(arguments.backup) if not each.is_held_out]
    posts = [(each.number, post) for each in histories for post in each.posts]
    logins = {post.author.lower() for _, post in posts if post.author}
    extra = {"asks": unlabelled_requests(histories), "promises": []}

    weights = {}
    for question, labelled in sorted(examples(histories).items()):
        cross_validate(question, labelled, extra[question], logins)
        weights[question] = fit(labelled + extra[question], logins)
    if arguments.write:
        words = (wording.words_of(normalise(post.body)) for _, post in posts)
        known = in_enough_pulls([number for number, _ in posts], words, least=2)
        vocabulary = " ".join(word for word in known if word.isascii() and word not in logins)
        stored = {"weights": weights, "vocabulary": vocabulary}
        wording.MODEL_FILE.write_text(json.dumps(stored, separators=(",", ":")) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
