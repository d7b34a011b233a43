"""Learns a repository's kinds and labels from its examples, and tests itself by replaying the latest."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime

import numpy as np

from viber_gh.jobs.triage import kinds
from viber_gh.jobs.triage.learning import prior, regression, thresholds
from viber_gh.jobs.triage.learning.examples import Example
from viber_gh.jobs.triage.learning.features import Features, features_of
from viber_gh.jobs.triage.learning.regression import Matrix
from viber_gh.jobs.triage.learning.thresholds import Replay
from viber_gh.jobs.triage.report import Classification, IssueKind
from viber_gh.system import cancellation
from viber_gh.system.lazy import cached_property
from viber_gh.text import escape

_REPLAYED = 500
_REPLAYED_SHARE = 0.9
_REFITS = 12
_LABEL_LIMIT = 100
_FEWEST_OF_A_KIND = 5
_KINDS = len(prior.KINDS)
_END_OF_TIME = datetime.max.replace(tzinfo=UTC)


class Learner:
    """A model of one repository. Its scores have a column for each kind, and then one for each label."""

    def __init__(self, examples: Sequence[Example]) -> None:
        self._examples = examples
        uses = Counter(name for example in examples for name in example.labels)
        self._labels = sorted(uses, key=lambda name: (-uses[name], name))[:_LABEL_LIMIT]
        closed = [row for row, example in enumerate(examples) if not example.issue.is_open]
        self._replayed = closed[len(closed) - min(int(len(closed) * _REPLAYED_SHARE), _REPLAYED) :]

        self._vectorizer = regression.Vectorizer()
        priors: list[list[float]] = []
        texts = ((example.issue.title, example.issue.body) for example in examples)
        self._rows = self._vectorizer.rows(_described(texts, priors), grow=True)
        self._similarities: Matrix = (self._rows @ self._rows.T).toarray()
        self._priors = priors
        self._baseline = self._baseline_of(priors)
        self._kind_counts = Counter(example.kind_at(_END_OF_TIME) for example in examples)

    def _baseline_of(self, priors: Sequence[list[float]]) -> Matrix:
        """Give the scores that the prior alone would. The model learns how this repository differs."""
        baseline = np.zeros((len(priors), _KINDS + len(self._labels)))
        baseline[:, :_KINDS] = 1 / 3 + np.array(priors)
        for column, name in enumerate(self._labels, _KINDS):
            if kind := kinds.kind_named_by(name):
                baseline[:, column] = baseline[:, prior.KINDS.index(kind)]
        return baseline

    def _fit(self, before: datetime) -> Matrix:
        """Weigh the examples by what people had decided about them before a time."""
        cancellation.check()
        targets = np.full(self._baseline.shape, np.nan)
        for row, example in enumerate(self._examples):
            if example.settled_at >= before:
                continue
            if kind := example.kind_at(before):
                targets[row, :_KINDS] = [each is kind for each in prior.KINDS]
            targets[row, _KINDS:] = [_target(example, name, before) for name in self._labels]
        return regression.fit(self._similarities, targets - self._baseline)

    @cached_property
    def replay(self) -> Replay:
        """The test. The model is fitted again a dozen times, as the replay moves forward in time."""
        scores = self._baseline.copy()
        for rows in np.array_split(self._replayed, _REFITS):
            if len(rows):
                scores[rows] += self._similarities[rows] @ self._fit(self._examples[rows[0]].issue.created_at)
        replayed = [(self._examples[row], scores[row].tolist()) for row in self._replayed]

        kinds_right = [
            self._kind(scored, self._priors[row])[0] is kind
            for row, (example, scored) in zip(self._replayed, replayed, strict=True)
            if (kind := example.kind_at(_END_OF_TIME)) and not kinds.labelled_kind(example.preset)
        ]
        trials: dict[str, list[tuple[float, bool]]] = {name: [] for name in self._labels}
        for example, scored in replayed:
            for name, score in zip(self._labels, self._label_scores(scored), strict=True):
                if name not in example.automatic and name not in example.preset:
                    trials[name].append((score, name in example.labels))
        tests = [thresholds.judge(name, trials[name]) for name in self._labels]
        return Replay(len(replayed), len(kinds_right), sum(kinds_right), tests)

    def _label_scores(self, scored: list[float]) -> list[float]:
        """Give each label's score. One that names a kind is measured against the likeliest other kind."""
        by_kind = dict(zip(prior.KINDS, scored, strict=False))
        found = []
        for name, score in zip(self._labels, scored[_KINDS:], strict=True):
            if kind := kinds.kind_named_by(name):
                rival = max(value for other, value in by_kind.items() if other is not kind)
                score = (score + 1 - max(rival, 0)) / 2
            found.append(score)
        return found

    @cached_property
    def _weights(self) -> tuple[list[int], Matrix]:
        """The columns of the kinds and of the labels that passed, and each feature's weight for those."""
        passed = [column for column, test in enumerate(self.replay.labels, _KINDS) if test.passed]
        columns = [*range(_KINDS), *passed]
        return columns, self._rows.T @ self._fit(_END_OF_TIME)[:, columns]

    def _kind(self, scored: list[float], guessed: list[float]) -> tuple[IssueKind, bool]:
        """Pick the kind. Many trackers never label questions, and the model would then never see one."""
        guess, is_sure = prior.guess(guessed)
        if self._kind_counts[guess] < _FEWEST_OF_A_KIND:
            return guess, is_sure
        return prior.leading_kind(scored[:_KINDS])

    def classify(self, texts: Sequence[tuple[str, str]]) -> list[Classification]:
        """Give the kind and the labels of issues, each a title and a body."""
        priors: list[list[float]] = []
        rows = self._vectorizer.rows(_described(texts, priors), grow=False)
        scores = self._baseline_of(priors)
        columns, weights = self._weights
        scores[:, columns] += rows @ weights
        return [
            self._classification(title, scored, guessed)
            for (title, _), scored, guessed in zip(texts, scores.tolist(), priors, strict=True)
        ]

    def _classification(self, title: str, scored: list[float], guessed: list[float]) -> Classification:
        kind, is_sure = self._kind(scored, guessed)
        labels = tuple(
            test.name
            for test, score in zip(self.replay.labels, self._label_scores(scored), strict=True)
            if test.threshold is not None
            and score >= test.threshold
            and kinds.kind_named_by(test.name) in (None, kind)
        )
        tagged = kinds.tagged_kind(title)
        if tagged and tagged[0] is kind:
            reason = f"its title starts with {escape.code(tagged[1])}"
        else:
            reason = f"it reads like the {kind}s of this and other projects"
        if kind is IssueKind.OTHER and not tagged:
            reason = "it reads like earlier chores and changes to the documentation"
        return Classification(kind, reason, is_sure, labels)


def _described(
    texts: Iterable[tuple[str, str]], priors: list[list[float]]
) -> Iterator[tuple[Features, list[float]]]:
    """Yield each issue's features and prior scores, and add the scores to `priors`. Features are large."""
    for title, body in texts:
        features = features_of(title, body)
        priors.append(prior.scores(title, features))
        yield features, priors[-1]


def _target(example: Example, label: str, before: datetime) -> float:
    """Say whether people had given a label. A program's label is no evidence, unless someone removed it."""
    if label in example.automatic:
        return np.nan if label in example.issue.labels else 0
    return float(label in example.labels and example.labels[label] < before)
