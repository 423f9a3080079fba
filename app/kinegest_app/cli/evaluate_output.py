"""What `kinegest evaluate` prints and saves."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

from kinegest.gesture import printable
from kinegest_app.cli.output import print_json, print_table, warn

if TYPE_CHECKING:
    from kinegest.lab.evaluation.live import LiveComparison
    from kinegest.lab.evaluation.results import ClassifierResult, Comparison

MISTAKES_SHOWN = 8


def print_comparison(comparison: Comparison, with_rules: bool, as_json: bool) -> None:
    from kinegest.lab.evaluation.results import rules_of

    if comparison.caution:
        warn(comparison.caution)
    if not as_json:
        _print_tables(comparison)
    for result in comparison.results:
        rules = rules_of(result, comparison.plan.seed) if with_rules else None
        if as_json:
            print_json({**_fields(comparison, result), **({"rules": rules} if rules else {})})
        elif rules:
            click.echo(f"The rules of {result.config.title}, learned from all the takes:")
            click.echo("\n".join(map(printable, rules.split("\n"))))


def print_live(comparison: LiveComparison, as_json: bool) -> None:
    from kinegest.lab.evaluation.tables import live_table

    if comparison.caution:
        warn(comparison.caution)
    if not as_json:
        click.echo(comparison.summary)
        print_table(*live_table(comparison))
        return
    for config, score in comparison.scores:
        figures = {"f1": score.f1, "false_per_min": score.false_per_min, **asdict(score)}
        del figures["mistakes"]
        print_json(
            {
                "classifier": config.classifier,
                "options": config.options,
                **{name: value and round(value, 2) for name, value in figures.items()},
                "mistakes": [
                    {"time": round(each.time, 3), "kind": each.kind, "label": each.label}
                    for each in score.mistakes
                ],
            }
        )


@contextmanager
def reporting(path: Path | None, comparison: Comparison | LiveComparison) -> Iterator[None]:
    """Save the report after the block, even if its output was cut short, as by `| head`."""
    try:
        yield
    finally:
        if path:
            from kinegest.lab.evaluation.report import write_report

            write_report(path, comparison)
            click.echo(f"Wrote {path}.", err=True)


def _print_tables(comparison: Comparison) -> None:
    from kinegest.lab.evaluation import tables

    best = comparison.ranking[0]
    click.echo(comparison.summary)
    print_table(*tables.ranking_table(comparison))
    if any(result.config.search for result in comparison.results):
        print_table(*tables.search_table(comparison))
    if any(result.curve for result in comparison.results):
        print_table(*tables.curve_table(comparison))
    if best.confusions():
        click.echo(f"The commonest mistakes of {best.config.title}:")
        print_table(*tables.confusion_table(best, MISTAKES_SHOWN))


def _fields(comparison: Comparison, result: ClassifierResult) -> dict[str, object]:
    return {
        "classifier": result.config.classifier,
        "accuracy": round(result.accuracy, 2),
        "interval": [round(bound, 2) for bound in result.interval],
        "time_s": round(result.time_s, 3),
        "p_value": result.p_value,
        "split": comparison.plan.method,
        "splits": len(result.trials),
        "options": result.config.options,
        "search": [{"options": choice, "splits": count} for choice, count in result.choices()],
        "curve": [{"takes": n, "accuracy": round(value, 2)} for n, value in result.curve.items()],
        "labels": comparison.take_set.labels,
        "confusion": result.matrix().tolist(),
    }
