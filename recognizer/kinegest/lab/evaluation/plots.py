"""The plots of a report, as SVG in which every label is text."""

import io
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from kinegest.lab.evaluation.live import LiveComparison
from kinegest.lab.evaluation.results import ClassifierResult

INK = "#2f6fde"
OUTCOMES = {"hits": INK, "missed": "#aab2c0", "false": "#e0812b"}
MARKERS = "osD^v"
MOST_ANNOTATED_GESTURES = 40
LONGEST_TICK = 28


def accuracy_plot(results: Sequence[ClassifierResult]) -> str:
    """Each classifier's accuracy, with its interval."""
    with _axes(7.5, 1.0 + 0.32 * len(results)) as axes:
        accuracies = np.array([result.accuracy for result in results])
        margins = np.abs(np.array([result.interval for result in results]).T - accuracies)
        rows = np.arange(len(results))
        axes.errorbar(accuracies, rows, xerr=margins, fmt="o", color=INK, capsize=3)
        axes.set_yticks(rows, [result.config.title for result in results])
        axes.set_ylim(len(results) - 0.5, -0.5)
        axes.set_xlabel("accuracy, %, with its 95 % interval")
        axes.grid(axis="x", alpha=0.3)
        return _svg(axes)


def curve_plot(results: Sequence[ClassifierResult]) -> str:
    """Accuracy against the number of training takes."""
    with _axes(7.5, 4.0) as axes:
        for number, result in enumerate(results):
            marker = MARKERS[number % len(MARKERS)]
            style = "-" if number < 10 else "--"
            takes, accuracies = list(result.curve), list(result.curve.values())
            axes.plot(
                takes, accuracies, style, marker=marker, markersize=4, label=result.config.title
            )
        axes.set_xticks(sorted({takes for result in results for takes in result.curve}))
        axes.set_xlabel("training takes a gesture")
        axes.set_ylabel("accuracy, %")
        axes.grid(alpha=0.3)
        axes.legend(loc="upper left", bbox_to_anchor=(1.01, 1), frameon=False)
        return _svg(axes)


def confusion_plot(result: ClassifierResult) -> str:
    """What share of each gesture's tests went to each name."""
    matrix = result.matrix()
    shares = 100 * matrix / np.maximum(matrix.sum(axis=1, keepdims=True), 1)
    names = [_shortened(label) for label in result.take_set.labels]
    side = min(3.5 + 0.16 * len(names), 16)
    with _axes(side, side) as axes:
        # Squares, because some viewers blur an image.
        rows, columns = np.nonzero(matrix)
        shades = matplotlib.colormaps["Blues"](0.12 + 0.88 * shares[rows, columns] / 100)
        axes.bar(columns, 1, 1, rows - 0.5, color=shades)
        axes.set(xlim=(-0.5, len(names) - 0.5), ylim=(len(names) - 0.5, -0.5), aspect="equal")
        size = min(9, 500 / len(names))
        upright = max(map(len, names)) <= 2
        axes.set_xticks(range(len(names)), names, rotation=0 if upright else 90, fontsize=size)
        axes.set_yticks(range(len(names)), names, fontsize=size)
        axes.set(xlabel="named as", ylabel="shown", title=f"{result.config.title}: % of each row")
        if len(names) <= MOST_ANNOTATED_GESTURES:
            for row, column in np.argwhere(shares >= 0.5).tolist():
                share = shares[row, column]
                colour = "white" if share > 55 else "black"
                font = {"color": colour, "size": min(9, 220 / len(names))}
                axes.text(column, row, f"{share:.0f}", font, ha="center", va="center")
        return _svg(axes)


def live_plot(comparison: LiveComparison) -> str:
    """Each classifier's hits, misses and false detections in a session."""
    titles = [config.title for config, _ in comparison.scores]
    counts = np.array([(each.hits, each.missed, each.false) for _, each in comparison.scores]).T
    with _axes(7.5, 1.2 + 0.32 * len(titles)) as axes:
        lefts = counts.cumsum(axis=0) - counts
        for (name, colour), widths, left in zip(OUTCOMES.items(), counts, lefts, strict=True):
            axes.barh(titles, widths, 0.6, left, color=colour, label=name)
        axes.set(ylim=(len(titles) - 0.5, -0.5), xlabel="events")
        axes.legend(loc="upper left", bbox_to_anchor=(1.01, 1), frameon=False)
        return _svg(axes)


@contextmanager
def _axes(width_inches: float, height_inches: float) -> Iterator[Axes]:
    with (
        matplotlib.rc_context(
            {"svg.fonttype": "none", "svg.hashsalt": "kinegest", "text.parse_math": False}
        ),
        warnings.catch_warnings(),
    ):
        # The browser draws the text, with fonts that have the glyphs.
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield Figure((width_inches, height_inches), layout="constrained").subplots()


def _svg(axes: Axes) -> str:
    drawing = io.StringIO()
    figure = axes.get_figure()
    assert isinstance(figure, Figure)
    figure.savefig(
        drawing, format="svg", metadata=dict.fromkeys(["Creator", "Date", "Format", "Type"])
    )
    document = drawing.getvalue()
    return document[document.index("<svg") :]


def _shortened(label: str) -> str:
    label = "".join(each if each.isprintable() else " " for each in label)
    return label if len(label) <= LONGEST_TICK else f"{label[: LONGEST_TICK - 1]}…"
