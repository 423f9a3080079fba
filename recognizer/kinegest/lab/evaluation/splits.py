"""Seeded, stratified ways to split takes into a training set and a test set."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

import numpy as np
from numpy.typing import NDArray

from kinegest.errors import KinegestError
from kinegest.gesture import Gesture
from kinegest.limits import MAX_ROUNDS

Indices = NDArray[np.intp]

USUAL_TAKES = 3
HOLDOUT_SHARE = 0.3


class SplitMethod(StrEnum):
    RANDOM = "random"
    HOLDOUT = "holdout"
    K_FOLD = "k-fold"
    LEAVE_ONE_OUT = "leave-one-out"
    PERSON = "person"


@dataclass(frozen=True, eq=False)
class Split:
    """The indices of the takes that train, and of those that test."""

    train: Indices
    test: Indices


@dataclass(frozen=True)
class SplitPlan:
    """How to split. A gesture with no take to spare always trains, and is not tested.

    Attributes
    ----------
    takes : int or None
        Training takes a gesture. Random splits default to 3, or to as many as leave one to test;
        the other methods to all that they do not hold out.
    rounds : int
        The number of random splits.
    folds : int
        The k of k-fold.
    """

    method: SplitMethod = SplitMethod.RANDOM
    takes: int | None = None
    rounds: int = 20
    folds: int = 5
    seed: int = 0

    def __post_init__(self) -> None:
        if not 1 <= self.rounds <= MAX_ROUNDS:
            raise KinegestError(f"Choose 1 to {MAX_ROUNDS} rounds, not {self.rounds}.")
        if self.folds < 2:
            raise KinegestError(f"Choose 2 folds or more, not {self.folds}.")
        if self.takes is not None and self.takes < 1:
            raise KinegestError(f"Choose 1 training take a gesture or more, not {self.takes}.")

    def splits(self, codes: Indices, people: Indices | None = None) -> list[Split]:
        """Split takes, given the number of each one's gesture and person."""
        rng = np.random.default_rng(self.seed)
        everything = np.arange(len(codes))
        splits = []
        for held_out in self._held_out(codes, people, rng):
            train = np.setdiff1d(everything, held_out)
            test = np.sort(held_out[np.isin(codes[held_out], codes[train])])
            if self.takes is not None:
                train = train[_ranks(codes[train], rng) < self.takes]
            if len(test):
                splits.append(Split(train, test))
        if not splits:
            raise KinegestError(self._why_nothing_is_tested(codes))
        return splits

    def describe(self, codes: Indices, n_splits: int) -> str:
        """The plan in plain words."""
        takes = self._training_takes(codes) if self.method == SplitMethod.RANDOM else self.takes
        method = {
            SplitMethod.RANDOM: f"{n_splits} random split{'s' * (n_splits > 1)}",
            SplitMethod.HOLDOUT: f"{HOLDOUT_SHARE:.0%} of the takes held out",
            SplitMethod.K_FOLD: f"{n_splits}-fold cross-validation",
            SplitMethod.LEAVE_ONE_OUT: "each take left out in turn",
            SplitMethod.PERSON: f"each of {n_splits} people left out in turn",
        }[SplitMethod(self.method)]
        return f"{method}, {takes} training take{'s' * (takes > 1)} a gesture" if takes else method

    def _held_out(
        self, codes: Indices, people: Indices | None, rng: np.random.Generator
    ) -> list[Indices]:
        counts = np.bincount(codes)[codes]
        match SplitMethod(self.method):
            case SplitMethod.RANDOM:
                takes = self._training_takes(codes)
                return [np.flatnonzero(_ranks(codes, rng) >= takes) for _ in range(self.rounds)]
            case SplitMethod.HOLDOUT:
                tested = np.minimum(np.maximum(np.round(HOLDOUT_SHARE * counts), 1), counts - 1)
                return [np.flatnonzero(_ranks(codes, rng) < tested)]
            case SplitMethod.K_FOLD:
                deck = np.lexsort((rng.random(len(codes)), codes))
                deck = deck[counts[deck] > 1]
                return [deck[fold :: self.folds] for fold in range(min(self.folds, len(deck)))]
            case SplitMethod.LEAVE_ONE_OUT:
                return list(np.flatnonzero(counts > 1)[:, None])
            case SplitMethod.PERSON:
                if people is None:
                    return []
                return [np.flatnonzero(people == person) for person in np.unique(people)]

    def _training_takes(self, codes: Indices) -> int:
        spare = [int(count) - 1 for count in np.bincount(codes) if count > 1]
        return self.takes or min([USUAL_TAKES, *spare])

    def _why_nothing_is_tested(self, codes: Indices) -> str:
        most = np.bincount(codes).max()
        if self.method == SplitMethod.PERSON:
            return (
                "Leaving one person out needs two people who share a gesture. "
                "Give the takes of each person apart, or choose another split."
            )
        if most == 1:
            return "Every gesture has one take, which leaves none to test. Add a second take."
        return (
            f"No gesture has more than {most} takes, so training on {self.takes} leaves none to "
            f"test. Train on {most - 1} or fewer."
        )


def can_be_tested(gestures: Sequence[Gesture]) -> bool:
    """Whether there are two movements to tell apart, and a take to spare."""
    counts = [
        len(each.takes) for each in gestures if each.takes and each.settings.kind == "movement"
    ]
    return len(counts) >= 2 and max(counts) >= 2


def _ranks(codes: Indices, rng: np.random.Generator) -> Indices:
    """The place of each take in a shuffle of its own gesture's takes."""
    order = np.lexsort((rng.random(len(codes)), codes))
    ranks = np.empty_like(order)
    ranks[order] = np.arange(len(codes)) - np.searchsorted(codes[order], codes[order])
    return ranks
