"""The compiled warps against dynamic time warping written the slow and obvious way."""

from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kinegest.recognition.preprocessing.distance import cheapest_warp
from kinegest.recognition.segmenting.matcher import SLIP, warp_one_step


def naive_subsequence(cells, slip):
    """For each step of the stream, the cost and first step of the best path that ends there."""

    @cache
    def best(step, row):
        if row == -1:
            return 0.0, step + 1
        if step == -1:
            return np.inf, 0
        ways = [best(step - 1, row - 1), add(best(step - 1, row), slip)]
        ways += [add(best(step, row - 1), slip)] if row else []
        return add(min(ways), cells[step, row])

    def add(way, cost):
        return way[0] + cost, way[1]

    return [best(step, cells.shape[1] - 1) for step in range(len(cells))]


@pytest.mark.parametrize("seed", range(10))
def test_the_matcher_finds_the_cheapest_stretch_that_ends_at_each_step(seed):
    cosines = np.random.default_rng(seed).uniform(-1, 1, (80, 14)).astype(np.float32)
    costs, starts, found = np.full(14, 1e6, np.float32), np.zeros(14, np.int64), []
    for step, own in enumerate(cosines):
        warp_one_step(costs, starts, step, own)
        found.append((costs[-1], starts[-1]))
    expected = naive_subsequence(1 - cosines, SLIP)
    assert [cost for cost, _ in found] == pytest.approx([cost for cost, _ in expected], abs=1e-3)
    assert [start for _, start in found] == [start for _, start in expected]


@given(seed=st.integers(0, 10**6), size=st.integers(1, 12), band=st.integers(0, 12))
def test_the_banded_warp_is_the_cheapest_way_within_its_band(seed, size, band):
    cells = np.random.default_rng(seed).random((size, size), dtype=np.float32)

    @cache
    def best(row, column):
        if min(row, column) < 0 or abs(row - column) > band:
            return 0.0 if (row, column) == (-1, -1) else np.inf
        ways = best(row - 1, column - 1), best(row - 1, column), best(row, column - 1)
        return cells[row, column] + min(ways)

    assert cheapest_warp(cells, band) == pytest.approx(best(size - 1, size - 1) / size, rel=1e-5)
