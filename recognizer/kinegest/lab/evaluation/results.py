"""What a comparison found."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from kinegest.lab.evaluation.splits import Indices, SplitPlan
from kinegest.lab.evaluation.take_set import TakeSet
from kinegest.lab.evaluation.trials import ClassifierConfig, Trial
from kinegest.recognition.classifiers.registry import make_classifier
from kinegest.recognition.preprocessing.distance import take_distances
from kinegest.skeleton import Take

SIGNIFICANCE = 0.05


@dataclass(frozen=True)
class Confusion:
    """`count` times, which is `percent` of its tests, the gesture `shown` was `named` wrongly."""

    shown: str
    named: str
    count: int
    percent: float


@dataclass(frozen=True, eq=False)
class ClassifierResult:
    """How one classifier did.

    Attributes
    ----------
    accuracy : float
        In percent, like its 95 % `interval`.
    p_value : float or None
        Of the paired test against the best classifier; None for that one.
    curve : mapping
        The accuracy for each number of training takes a gesture; empty unless asked for.
    """

    config: ClassifierConfig
    take_set: TakeSet
    trials: tuple[Trial, ...]
    accuracy: float
    interval: tuple[float, float]
    p_value: float | None
    curve: Mapping[int, float]

    @property
    def time_s(self) -> float:
        """The time spent on training and naming, summed over the splits."""
        return sum(trial.time_s for trial in self.trials)

    @property
    def verdict(self) -> str:
        """The paired test in plain words."""
        if self.p_value is None:
            return "highest"
        figure = "p < 0.001" if self.p_value < 0.001 else f"p = {self.p_value:.3f}"
        return f"{'worse' if self.p_value < SIGNIFICANCE else 'no clear gap'} ({figure})"

    @property
    def best_options(self) -> dict[str, object]:
        """The options that were set, with those that the search picked most often."""
        picked = [choice for choice, _ in self.choices()]
        return {**self.config.options, **(picked[0] if picked else {})}

    def matrix(self) -> Indices:
        """How often each gesture (row) was named as each (column), over all the splits."""
        counts = np.zeros((len(self.take_set.labels),) * 2, np.intp)
        for trial in self.trials:
            np.add.at(counts, (trial.truths, trial.guesses), 1)
        return counts

    def confusions(self) -> list[Confusion]:
        """Every kind of mistake, the commonest first."""
        matrix, labels = self.matrix(), self.take_set.labels
        tests = matrix.sum(axis=1).tolist()
        found = [
            Confusion(labels[row], labels[column], count, 100 * count / tests[row])
            for row, counts in enumerate(matrix.tolist())
            for column, count in enumerate(counts)
            if count and row != column
        ]
        return sorted(found, key=lambda confusion: -confusion.count)

    def choices(self) -> list[tuple[Mapping[str, object], int]]:
        """What the search picked and in how many splits, the commonest first."""
        picks = [trial.choice for trial in self.trials]
        tally = [(choice, picks.count(choice)) for choice in self.config.choices() if choice]
        return sorted((pair for pair in tally if pair[1]), key=lambda pair: -pair[1])

    def example(self, confusion: Confusion) -> tuple[Take, Take]:
        """The take most often mistaken in this way, and the nearest take of the wrong gesture."""
        take_set = self.take_set
        shown, named = map(take_set.labels.index, (confusion.shown, confusion.named))
        mistaken = Counter(
            int(index)
            for trial in self.trials
            for index in trial.split.test[(trial.truths == shown) & (trial.guesses == named)]
        )
        take = take_set.takes[mistaken.most_common(1)[0][0]]
        rivals = take_set.pick(np.flatnonzero(take_set.codes == named))
        return take, rivals[take_distances([take, *rivals])[0, 1:].argmin()]


@dataclass(frozen=True, eq=False)
class Comparison:
    """Classifiers tried on the same splits. `results` are in the order asked for."""

    take_set: TakeSet
    plan: SplitPlan
    results: tuple[ClassifierResult, ...]

    @property
    def ranking(self) -> list[ClassifierResult]:
        return sorted(self.results, key=lambda result: -result.accuracy)

    @property
    def untested(self) -> list[str]:
        """The gestures that had no take to spare for a test."""
        tests = self.results[0].matrix().sum(axis=1)
        return [name for name, count in zip(self.take_set.labels, tests, strict=True) if not count]

    @property
    def caution(self) -> str:
        """What the figures leave out, if anything."""
        names = ", ".join(self.untested)
        return names and f"Not tested, for want of takes: {names}."

    @property
    def summary(self) -> str:
        take_set = self.take_set
        method = self.plan.describe(take_set.codes, len(self.results[0].trials))
        return f"{len(take_set.takes)} takes of {len(take_set.labels)} gestures; {method}."


def rules_of(result: ClassifierResult, seed: int) -> str | None:
    """The rules of a result's classifier, trained on all the takes; None if it has no rules."""
    config, take_set = result.config, result.take_set
    classifier = make_classifier(config.classifier, result.best_options, seed)
    if not hasattr(classifier, "rules"):
        return None
    classifier.fit(*take_set.examples(np.arange(len(take_set.takes))))
    return classifier.rules()
