"""Spectral clustering under must-link and cannot-link constraints."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.linalg import eigh

from kinegest.skeleton import Floats

Indices = NDArray[np.intp]
Answers = Mapping[int, str | None]
"""The gesture that each take asked about shows, or None for no gesture."""

_SCALE_NEIGHBOUR = 7
"""The distance to this nearest neighbour is a take's local scale."""
_LINKED_NEIGHBOURS = 10
"""More links join more of a gesture's takes, and more takes of different gestures."""
_SHARPNESS = 3.0
"""How fast a link weakens with distance. Higher gives tighter, smaller clusters."""
_FAINT_LINK = 1e-9
"""Added between all takes, so that none is left with a degree of zero."""


def affinities_of(distances: Floats) -> Floats:
    """Links to near takes, scaled to how close each one's neighbours are.

    The local scale (Zelnik-Manor and Perona) lets neat and sloppy gestures both form groups.
    """
    nearest, last = np.sort(distances, axis=1), len(distances) - 1
    scales = np.sqrt(np.maximum(nearest[:, min(_SCALE_NEIGHBOUR, last)], 1e-12))
    linked = distances <= nearest[:, [min(_LINKED_NEIGHBOURS, last)]]
    return np.exp(-_SHARPNESS * distances / np.outer(scales, scales)) * (linked | linked.T)


def constrained(affinities: Floats, answers: Answers) -> Floats:
    """Takes of one name must link, and takes with different answers cannot."""
    affinities = affinities.copy()
    for take, answer in answers.items():
        for other, other_answer in answers.items():
            # Two takes that are no gesture need not be alike.
            if answer is not None or other_answer is not None:
                affinities[take, other] = answer == other_answer
    return affinities


def spectral_clusters(affinities: Floats, count: int) -> list[Indices]:
    """Up to `count` clusters, by Ward's method in the embedding of Ng, Jordan and Weiss."""
    n_takes = len(affinities)
    if count >= n_takes:
        return list(np.arange(n_takes)[:, None])
    links = affinities + _FAINT_LINK
    np.fill_diagonal(links, 0)
    weights = 1 / np.sqrt(links.sum(axis=1))
    _, places = eigh(
        links * np.outer(weights, weights), subset_by_index=(n_takes - count, n_takes - 1)
    )
    places /= np.maximum(np.linalg.norm(places, axis=1, keepdims=True), 1e-12)
    numbers = fcluster(linkage(places, "ward"), count, "maxclust")
    return [np.flatnonzero(numbers == number) for number in np.unique(numbers)]
