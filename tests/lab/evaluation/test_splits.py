import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kinegest.errors import KinegestError
from kinegest.lab.evaluation.splits import SplitMethod, SplitPlan

CODES = np.repeat([0, 1, 2], [10, 5, 5])


def counts(indices):
    return np.bincount(CODES[indices], minlength=3).tolist()


@given(
    st.lists(st.tuples(st.integers(0, 3), st.integers(0, 2)), min_size=1, max_size=20),
    st.sampled_from(SplitMethod),
    st.none() | st.integers(1, 4),
)
def test_no_take_both_trains_and_tests_and_what_is_tested_was_taught(rows, method, takes):
    codes, people = np.array(rows).T
    try:
        splits = SplitPlan(method, takes, rounds=3).splits(codes, people)
    except KinegestError:
        return
    for split in splits:
        assert not set(split.train) & set(split.test)
        assert set() < set(codes[split.test]) <= set(codes[split.train])


def test_random_splits_are_stratified_varied_and_seeded():
    def trained(seed):
        return [tuple(each.train) for each in SplitPlan(takes=2, rounds=5, seed=seed).splits(CODES)]

    assert [counts(list(train)) for train in trained(0)] == [[2, 2, 2]] * 5
    assert len(set(trained(0))) == 5
    assert trained(0) == trained(0) != trained(1)


def test_random_splits_leave_a_take_to_test_by_default():
    assert counts(SplitPlan().splits(CODES)[0].train) == [3, 3, 3]
    assert len(SplitPlan().splits(np.array([0, 0, 1, 1, 2]))[0].test) == 2


def test_holdout_keeps_back_a_share_of_each_gesture():
    (split,) = SplitPlan(SplitMethod.HOLDOUT).splits(CODES)
    assert counts(split.test) == [3, 2, 2]


@pytest.mark.parametrize(
    ("method", "n_splits"), [(SplitMethod.K_FOLD, 5), (SplitMethod.LEAVE_ONE_OUT, 20)]
)
def test_folds_test_every_take_once(method, n_splits):
    splits = SplitPlan(method).splits(CODES)
    assert len(splits) == n_splits
    assert sorted(np.concatenate([split.test for split in splits])) == list(range(20))


def test_folds_are_stratified():
    assert [counts(split.test) for split in SplitPlan(SplitMethod.K_FOLD).splits(CODES)] == [
        [2, 1, 1]
    ] * 5


def test_a_person_never_teaches_their_own_test():
    people = np.arange(20) % 3
    splits = SplitPlan(SplitMethod.PERSON).splits(CODES, people)
    assert [set(people[split.test]) for split in splits] == [{0}, {1}, {2}]
    assert [set(people[split.train]) for split in splits] == [{1, 2}, {0, 2}, {0, 1}]


@pytest.mark.parametrize(
    ("settings", "codes", "message"),
    [
        ({"takes": 10}, CODES, "Train on 9 or fewer"),
        ({}, np.arange(3), "Add a second take"),
        ({"method": SplitMethod.PERSON}, CODES, "needs two people"),
        ({"rounds": 10**9}, CODES, "1 to 10000 rounds"),
        ({"folds": 1}, CODES, "2 folds or more"),
    ],
)
def test_an_impossible_plan_says_what_to_do(settings, codes, message):
    with pytest.raises(KinegestError, match=message):
        SplitPlan(**settings).splits(codes, np.zeros_like(codes))
