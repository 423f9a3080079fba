"""The loop of grouping takes, asking about one, and spreading the answers."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from kinegest.gesture import check_name
from kinegest.lab.labelling.clustering import (
    Answers,
    Indices,
    affinities_of,
    constrained,
    spectral_clusters,
)
from kinegest.skeleton import Floats

PURITY_CONFIDENCE = 0.9
OTHER_CLUSTER_PENALTY = 1.3
"""An answer from another cluster names a take only if it is this many times nearer."""
DOUBT_THRESHOLD = 0.35
"""A group is marked for review past this. Lower marks more; at 0.5 two answers are as near."""
MAX_GESTURE_DISTANCE = 1.7
"""A take this far from every answer is no gesture. Unrelated shapes lie 2 to 4 apart."""
SETTLED_AFTER = 5
"""So many answers in a row that were predicted suggest that more would change little."""


@dataclass(frozen=True)
class Group:
    """Alike takes that share a label.

    Attributes
    ----------
    label : str or None
        None for no gesture.
    members : tuple of int
        The takes, the most doubtful first.
    n_answers : int
        How many of them were asked about. With none, the label is that of the nearest answer.
    doubt : float
        Of the first member: 0 where it was answered, 0.5 where another answer is as near.
    """

    label: str | None
    members: tuple[int, ...]
    n_answers: int
    doubt: float

    @property
    def doubtful(self) -> bool:
        return self.doubt > DOUBT_THRESHOLD

    @property
    def evidence(self) -> str:
        """Why the group has its label, in plain words."""
        count = self.n_answers
        if count == len(self.members):
            return "you answered"
        source = f"from {count} answer{'s' * (count > 1)}" if count else "guessed"
        return f"{source}; worth a look" if self.doubtful else source

    @property
    def purity_bound(self) -> float:
        """The Clopper-Pearson lower bound on the share of the group that has its label."""
        return (1 - PURITY_CONFIDENCE) ** (1 / self.n_answers) if self.n_answers else 0.0


@dataclass(frozen=True, eq=False)
class Labeller:
    """One state of the loop. Each answer gives a new state, so undoing is keeping the old one.

    Attributes
    ----------
    distances : ndarray of shape (n_takes, n_takes)
    skipped : frozenset of int
        Takes that the user could not name, and is not asked about again.
    streak : int
        How many of the latest answers in a row were predicted.
    """

    distances: Floats
    affinities: Floats
    answers: Answers
    skipped: frozenset[int] = frozenset()
    streak: int = 0

    @classmethod
    def of(cls, distances: Floats) -> "Labeller":
        return cls(distances, affinities_of(distances), {})

    def answer(self, take: int, label: str | None) -> "Labeller":
        """The state once the user has said which gesture a take shows, or None for none."""
        if label is not None:
            check_name(label)
        streak = self.streak + 1 if self._predicts(take, label) else 0
        return replace(self, answers={**self.answers, take: label}, streak=streak)

    def skip(self, take: int) -> "Labeller":
        return replace(self, skipped=self.skipped | {take})

    @property
    def settled(self) -> bool:
        return self.streak >= SETTLED_AFTER

    @cached_property
    def groups(self) -> list[Group]:
        """Every take in one group, the least certain groups first."""
        # The number of gestures is unknown, so there are always more clusters than answers.
        count = len(self.answers) + math.isqrt(len(self.distances))
        clusters = spectral_clusters(constrained(self.affinities, self.answers), count)
        groups = [group for cluster in clusters for group in self._propagate_labels(cluster)]
        return sorted(groups, key=lambda group: -group.doubt * (1 - group.purity_bound))

    @cached_property
    def labels(self) -> list[str | None]:
        """The label of each take, as the answers so far spread."""
        labels = {take: group.label for group in self.groups for take in group.members}
        return [labels[take] for take in range(len(labels))]

    @cached_property
    def question(self) -> int | None:
        """The take whose answer is worth most, or None if none is left to ask about.

        Its worth is how much nearer it brings its group's takes to an answer, times the share of
        that group which may be wrong.
        """
        to_answer = self.distances[:, list(self.answers)].min(axis=1, initial=self.distances.max())
        worth = np.empty(len(self.distances))
        for group in self.groups:
            members = list(group.members)
            gains = to_answer[members, None] - self.distances[np.ix_(members, members)]
            worth[members] = np.maximum(gains, 0).sum(axis=0) * (1 - group.purity_bound)
        worth[[*self.answers, *self.skipped]] = -1
        return int(worth.argmax()) if worth.max() >= 0 else None

    def _predicts(self, take: int, label: str | None) -> bool:
        """Whether the take already had this label. One far from every answer has none yet."""
        to_answer = self.distances[take, list(self.answers)].min(initial=np.inf)
        return bool(to_answer <= MAX_GESTURE_DISTANCE) and self.labels[take] == label

    def _propagate_labels(self, cluster: Indices) -> Iterator[Group]:
        """Give a cluster the label of its answers, and split it where they disagree."""
        if not self.answers:
            yield Group(None, tuple(cluster.tolist()), 0, 1.0)
            return
        asked = np.array(list(self.answers))
        names = np.array(list(self.answers.values()), dtype=object)
        distances = self.distances[np.ix_(cluster, asked)]
        nearest = (distances * np.where(np.isin(asked, cluster), 1, OTHER_CLUSTER_PENALTY)).argmin(
            axis=1
        )
        spread = names[nearest]
        spread[distances.min(axis=1) > MAX_GESTURE_DISTANCE] = None
        labels = [
            self.answers.get(take, name)
            for take, name in zip(cluster.tolist(), spread, strict=True)
        ]
        for label in dict.fromkeys(labels):
            rows = np.array([each == label for each in labels])
            own = distances[rows][:, names == label].min(axis=1, initial=MAX_GESTURE_DISTANCE)
            other = distances[rows][:, names != label].min(axis=1, initial=MAX_GESTURE_DISTANCE)
            doubts = own / np.maximum(own + other, 1e-12)
            members = cluster[rows][np.argsort(-doubts, kind="stable")]
            n_answers = int(np.isin(members, asked).sum())
            yield Group(label, tuple(members.tolist()), n_answers, float(doubts.max()))
