"""One classifier trained and tested on one split."""

import itertools
import math
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from kinegest.errors import KinegestError
from kinegest.lab.evaluation.splits import Indices, Split, SplitMethod, SplitPlan
from kinegest.lab.evaluation.take_set import TakeSet
from kinegest.limits import MAX_SEARCH_COMBINATIONS
from kinegest.recognition.classifiers.registry import make_classifier, options_of

SEARCH_FOLDS = 3


@dataclass(frozen=True)
class ClassifierConfig:
    """A classifier with its options, as one row of a comparison.

    Attributes
    ----------
    options : mapping
        Its fixed options.
    search : mapping
        The values to try for other options. Each split picks among their combinations by
        cross-validation within its own training takes.
    """

    classifier: str
    options: Mapping[str, object] = field(default_factory=dict)
    search: Mapping[str, Sequence[object]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        count = math.prod(len(values) for values in self.search.values())
        if not 1 <= count <= MAX_SEARCH_COMBINATIONS:
            raise KinegestError(
                f"A search tries 1 to {MAX_SEARCH_COMBINATIONS} combinations, not {count}. "
                "Change the lists of values."
            )
        for choice in self.choices():
            make_classifier(self.classifier, {**self.options, **choice})

    @property
    def title(self) -> str:
        """The classifier's name, and the options that were set."""
        options = (f"{name}={str(value).lower()}" for name, value in self.options.items())
        return " ".join([self.classifier, *options])

    def choices(self) -> list[dict[str, object]]:
        combinations = itertools.product(*self.search.values())
        return [dict(zip(self.search, values, strict=True)) for values in combinations]


def configs_of(
    classifiers: Sequence[str],
    options: Mapping[str, object] = {},
    search: Mapping[str, Sequence[object]] = {},
) -> list[ClassifierConfig]:
    """A config for each classifier, given those of the options that it has."""
    known = {name: options_of(name) for name in classifiers}
    for option in [*options, *search]:
        if option in options and option in search:
            raise KinegestError(f"The option {option!r} is both set and searched. Choose one.")
        if not any(option in own for own in known.values()):
            offers = (f"{name} has {', '.join(own)}" for name, own in known.items())
            raise KinegestError(f"There is no option {option[:40]!r}: {'; '.join(offers)}.")
    return [
        ClassifierConfig(
            name,
            {option: value for option, value in options.items() if option in own},
            {option: values for option, values in search.items() if option in own},
        )
        for name, own in known.items()
    ]


@dataclass(frozen=True, eq=False)
class Trial:
    """The gesture that each test take was, and was named; `choice` is what the search picked."""

    split: Split
    truths: Indices
    guesses: Indices
    choice: Mapping[str, object]
    time_s: float

    @property
    def hits(self) -> Indices:
        return (self.guesses == self.truths).astype(np.intp)


def run_trial(take_set: TakeSet, config: ClassifierConfig, split: Split, seed: int) -> Trial:
    choices = config.choices()
    classifier = make_classifier(config.classifier, config.options, seed)
    began_s = time.perf_counter()
    choice = choices[0] if len(choices) == 1 else best_choice(take_set, config, split.train, seed)
    if choice:
        classifier = make_classifier(config.classifier, {**config.options, **choice}, seed)
    classifier.fit(*take_set.examples(split.train))
    names = classifier.predict(take_set.pick(split.test))
    guesses = np.array([take_set.labels.index(name) for name in names])
    return Trial(split, take_set.codes[split.test], guesses, choice, time.perf_counter() - began_s)


def accuracy(trials: Sequence[Trial]) -> float:
    """The percentage of all test takes that were named rightly."""
    return 100 * float(np.concatenate([trial.hits for trial in trials]).mean())


def best_choice(
    take_set: TakeSet, config: ClassifierConfig, train: Indices, seed: int
) -> dict[str, object]:
    """The first of the best choices, judged on the training takes alone."""
    codes = take_set.codes[train]
    if np.bincount(codes).max() < 2:
        raise KinegestError(
            "A search needs two training takes of a gesture, to keep off the test takes. "
            "Train on more takes."
        )
    inner = SplitPlan(SplitMethod.K_FOLD, folds=SEARCH_FOLDS, seed=seed).splits(codes)
    folds = [Split(train[fold.train], train[fold.test]) for fold in inner]

    def merit(choice: dict[str, object]) -> float:
        fixed = ClassifierConfig(config.classifier, {**config.options, **choice})
        return accuracy([run_trial(take_set, fixed, fold, seed) for fold in folds])

    return max(config.choices(), key=merit)
