"""An exercise's days as two plots, for the page and for the report."""

from collections.abc import Sequence
from datetime import date
from itertools import count

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt

from kinegest.exercises.history import Day
from kinegest.exercises.wording import joint_name
from kinegest_app.gui.exercises.wording import day_name
from kinegest_app.gui.theme import Colours

MAX_DATES = 5
MAX_LINES = 3
MAX_DOTS = 100
"""Past so many days, dots would hide the line."""
_AXIS_PX = 36


def main_joints(days: Sequence[Day]) -> list[str]:
    """Those of the latest day that has any, the widest range first."""
    latest = next((day.range_deg for day in reversed(days) if day.range_deg), {})
    return sorted(latest, key=lambda joint: -latest[joint])[:MAX_LINES]


class Charts(pg.GraphicsLayoutWidget):
    """How much was done each day, and how far the joints went."""

    def __init__(self, side_by_side: bool = False) -> None:
        super().__init__()
        self.setAntialiasing(True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAccessibleName("Repetitions and range by day")
        self.ci.setContentsMargins(0, 0, 8, 0)
        self.amounts = self.addPlot(0, 0, enableMenu=False)
        self.ranges = self.addPlot(*((0, 1) if side_by_side else (1, 0)), enableMenu=False)
        for plot in (self.amounts, self.ranges):
            plot.setMouseEnabled(False, False)
            plot.hideButtons()
            plot.setTitle(" ")
            plot.showGrid(y=True, alpha=0.15)
            plot.getAxis("left").setWidth(_AXIS_PX)

    def show_days(self, days: Sequence[Day], since: date, is_held: bool, theme: Colours) -> None:
        """`is_held` plots the longest hold in place of the repetitions."""
        self.setBackground(theme.surface)
        places = np.array([day.day.toordinal() for day in days], float)
        for plot in (self.amounts, self.ranges):
            plot.clear()
            _date_axis(plot, since, max([date.today(), *(day.day for day in days[-1:])]), theme)
        amounts = [(day.longest_hold_s or 0) if is_held else day.repetitions for day in days]
        bars = pg.BarGraphItem(x=places, height=amounts, width=0.7, brush=theme.accent)
        bars.setOpts(pen=pg.mkPen(None))
        self.amounts.addItem(bars)
        _scale(
            self.amounts, "Longest hold in seconds" if is_held else "Repetitions", amounts, theme
        )
        self._show_ranges(days, places, theme)

    def _show_ranges(self, days: Sequence[Day], places: np.ndarray, theme: Colours) -> None:
        lines = {
            joint_name(joint): [day.range_deg.get(joint, np.nan) for day in days]
            for joint in main_joints(days)
        }
        title = "Degrees:" if lines else "Per cent of the taught"
        lines = lines or {"depth": [np.nan if d.depth is None else 100 * d.depth for d in days]}
        highest = []
        for (name, values), colour in zip(lines.items(), theme.series, strict=False):
            known = ~np.isnan(values)
            self.ranges.plot(
                places[known],
                np.array(values)[known],
                pen=pg.mkPen(colour, width=2),
                symbol="o" if len(days) <= MAX_DOTS else None,
                symbolSize=5,
                symbolBrush=colour,
                symbolPen=None,
            )
            title += f" &nbsp;<span style='color: {colour}'>{name}</span>"
            highest += np.array(values)[known].tolist()
        _scale(self.ranges, title, highest, theme)


def _date_axis(plot: pg.PlotItem, first: date, last: date, theme: Colours) -> None:
    """The dates are whole weeks apart, and end on the last day."""
    start, end = first.toordinal(), last.toordinal()
    step = 7 * ((end - start) // (7 * MAX_DATES) + 1)
    ticks = [(at, day_name(date.fromordinal(at))) for at in range(end, start - 1, -step)]
    plot.getAxis("bottom").setTicks([ticks])
    plot.setXRange(start - 0.5, end + 0.5, padding=0.05)
    for side in ("left", "bottom"):
        plot.getAxis(side).setPen(theme.border)
        plot.getAxis(side).setTextPen(theme.muted)


def _scale(plot: pg.PlotItem, title: str, values: Sequence[float], theme: Colours) -> None:
    """From zero, so that a small change does not look like a large one."""
    top = 1.1 * max([4, *values])
    step = next(n * 10**power for power in count() for n in (1, 2, 5) if 4 * n * 10**power >= top)
    plot.getAxis("left").setTicks([[(at, str(at)) for at in range(0, int(top) + 1, step)]])
    plot.setTitle(title, color=theme.text, size="9pt", justify="left")
    plot.setYRange(0, top, padding=0.03)
