"""Trying several classifiers on the same splits, in parallel."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
from joblib import Parallel, delayed, effective_n_jobs

from kinegest.lab.evaluation.results import ClassifierResult, Comparison
from kinegest.lab.evaluation.splits import Split, SplitMethod, SplitPlan
from kinegest.lab.evaluation.statistics import accuracy_interval, paired_p_value
from kinegest.lab.evaluation.take_set import TakeSet
from kinegest.lab.evaluation.trials import ClassifierConfig, Trial, accuracy, run_trial

CURVE_TAKES = (1, 2, 3, 5, 8, 13, 21)
CURVE_ROUNDS = 10
MIN_PARALLEL_TAKES = 20_000
"""Fewer takes than this, summed over all trials, are done before workers would have started."""
MAX_BATCH = 20
"""The takes go to a worker once a batch; a larger batch would make progress jump."""


def compare(
    take_set: TakeSet,
    configs: Sequence[ClassifierConfig],
    plan: SplitPlan = SplitPlan(),  # noqa: B008 (frozen)
    *,
    curve: bool = False,
    jobs: int | None = None,
    progress: Callable[[int, int], object] = lambda done, total: None,
) -> Comparison:
    """Train and test every config on every split of the plan.

    Parameters
    ----------
    curve : bool
        Also measure the learning curves.
    jobs : int or None
        The number of processes, on which no figure but the time depends. By default, every
        core where there is enough to do.
    progress : callable
        Told the trials done and their total. What it raises stops the comparison.
    """
    splits = plan.splits(take_set.codes, take_set.people)
    curve_splits = _curve_splits(take_set, plan) if curve else {}
    series = [(config, splits) for config in configs]
    for config in configs:
        # A search cross-validates, so it needs at least two takes a gesture.
        series += [(config, each) for n, each in curve_splits.items() if n > bool(config.search)]
    trials = iter(_run(take_set, series, plan.seed, jobs, progress))
    main = [next(trials) for _ in configs]
    best = max(main, key=accuracy)
    results = (
        ClassifierResult(
            config,
            take_set,
            tuple(own),
            accuracy(own),
            accuracy_interval(own, by_person=plan.method == SplitMethod.PERSON),
            None if own is best else paired_p_value(best, own, len(take_set.takes)),
            {n: accuracy(next(trials)) for n in curve_splits if n > bool(config.search)},
        )
        for config, own in zip(configs, main, strict=True)
    )
    return Comparison(take_set, plan, tuple(results))


def _curve_splits(take_set: TakeSet, plan: SplitPlan) -> dict[int, list[Split]]:
    """Splits for each number of training takes that leaves every tested gesture a test."""
    counts = np.bincount(take_set.codes)
    most = counts[counts > 1].min() - 1
    if plan.method != SplitMethod.PERSON:
        plan = replace(plan, method=SplitMethod.RANDOM, rounds=min(plan.rounds, CURVE_ROUNDS))
    else:
        splits = replace(plan, takes=None).splits(take_set.codes, take_set.people)
        most = min(np.bincount(take_set.codes[split.train]).max() for split in splits)
    sizes = sorted({min(takes, int(most)) for takes in CURVE_TAKES})
    return {n: replace(plan, takes=n).splits(take_set.codes, take_set.people) for n in sizes}


def _run(
    take_set: TakeSet,
    series: Sequence[tuple[ClassifierConfig, Sequence[Split]]],
    seed: int,
    jobs: int | None,
    progress: Callable[[int, int], object],
) -> list[list[Trial]]:
    """The trials of each series. Every split has its own seed, which the configs share."""
    tasks = [
        delayed(run_trial)(take_set, config, split, seed + number)
        for config, splits in series
        for number, split in enumerate(splits)
    ]
    if jobs is None:
        jobs = -1 if len(tasks) * len(take_set.takes) > MIN_PARALLEL_TAKES else 1
    workers = effective_n_jobs(jobs)
    batch = 1 if workers == 1 else int(np.clip(len(tasks) // (4 * workers), 1, MAX_BATCH))
    done: list[Trial] = []
    progress(0, len(tasks))
    for trial in Parallel(workers, batch_size=batch, return_as="generator")(tasks):
        done.append(trial)
        progress(len(done), len(tasks))
    trials = iter(done)
    return [[next(trials) for _ in splits] for _, splits in series]
