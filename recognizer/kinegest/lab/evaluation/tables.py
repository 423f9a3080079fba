"""Findings as rows of plain text, the same for the terminal, the report and the window."""

from typing import NamedTuple

from kinegest.lab.evaluation.live import LiveComparison, LiveScore
from kinegest.lab.evaluation.results import ClassifierResult, Comparison


class Table(NamedTuple):
    header: list[str]
    rows: list[list[str]]


def ranking_table(comparison: Comparison) -> Table:
    """A row for each of `comparison.ranking`."""
    header = ["classifier", "accuracy %", "95 % interval", "time s", "against the highest"]
    rows = [
        [
            result.config.title,
            f"{result.accuracy:.1f}",
            "{:.1f} to {:.1f}".format(*result.interval),
            f"{result.time_s:.1f}",
            result.verdict,
        ]
        for result in comparison.ranking
    ]
    return Table(header, rows)


def curve_table(comparison: Comparison) -> Table:
    sizes = sorted({takes for result in comparison.results for takes in result.curve})
    rows = [
        [result.config.title, *(_figure(result.curve.get(takes), 1) for takes in sizes)]
        for result in comparison.ranking
    ]
    return Table(["accuracy % with takes:", *map(str, sizes)], rows)


def search_table(comparison: Comparison) -> Table:
    rows = [
        [
            result.config.title,
            " ".join(f"{name}={value}" for name, value in choice.items()),
            f"{count} of {len(result.trials)}",
        ]
        for result in comparison.ranking
        for choice, count in result.choices()
    ]
    return Table(["classifier", "the search picked", "in splits"], rows)


def confusion_table(result: ClassifierResult, most: int | None = None) -> Table:
    """A row for each of the first `most` of `result.confusions()`."""
    rows = [
        [each.shown, each.named, str(each.count), f"{each.percent:.1f}"]
        for each in result.confusions()[:most]
    ]
    return Table(["shown", "named as", "times", "% of its tests"], rows)


def live_table(comparison: LiveComparison) -> Table:
    header = ["classifier", "F1 %", "hits", "missed", "false", "false a minute", "delay ms"]
    rows = [
        [
            config.title,
            _figure(score.f1, 1),
            *map(str, (score.hits, score.missed, score.false)),
            _figure(score.false_per_min, 2),
            _figure(score.delay_ms, 0),
        ]
        for config, score in comparison.scores
    ]
    return Table(header, rows)


def mistake_table(score: LiveScore) -> Table:
    rows = [[f"{each.time:.1f}", each.kind, each.label] for each in score.mistakes]
    return Table(["time s", "mistake", "gesture"], rows)


def _figure(value: float | None, decimals: int) -> str:
    return "-" if value is None else f"{value:.{decimals}f}"
