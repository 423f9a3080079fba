"""The learning curves, with the chosen classifier's picked out."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import pyqtgraph as pg
from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QWidget

from kinegest_app.gui.theme import colours, faded
from kinegest_app.gui.widgets.boxes import vbox
from kinegest_app.gui.widgets.text import PlainLabel

if TYPE_CHECKING:
    from kinegest.lab.evaluation.results import ClassifierResult


class CurveView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._shown: tuple[Sequence[ClassifierResult], ClassifierResult] | None = None
        self.caption = PlainLabel(role="muted", wrap=True)
        self.plot = pg.PlotWidget(enableMenu=False)
        self.plot.setAccessibleName("Learning curve")
        for part in (self.plot, self.plot.viewport()):
            part.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.plot.setMouseEnabled(False, False)
        self.plot.hideButtons()
        self.plot.showGrid(y=True, alpha=0.15)
        vbox(self.caption, (self.plot, 1), on=self, margins=(0, 8, 0, 0))

    def show_results(self, results: Sequence[ClassifierResult], chosen: ClassifierResult) -> None:
        self._shown, theme = (results, chosen), colours()
        others = " The faint lines are the other classifiers." * (len(results) > 1)
        self.caption.setText(f"How {chosen.config.classifier} gains from more takes.{others}")
        self.plot.clear()
        self.plot.setBackground(theme.surface)
        for side, title in (("bottom", "training takes a gesture"), ("left", "accuracy, %")):
            axis = self.plot.getAxis(side)
            axis.setPen(theme.muted)
            axis.setTextPen(theme.muted)
            axis.setLabel(title)
        sizes = sorted({takes for result in results for takes in result.curve})
        self.plot.getAxis("bottom").setTicks([[(takes, str(takes)) for takes in sizes]])
        lowest = min((value for result in results for value in result.curve.values()), default=0)
        self.plot.setRange(xRange=(0.8, max(sizes, default=1) + 0.2), yRange=(min(lowest, 90), 100))
        for result in sorted(results, key=lambda result: result is chosen):
            colour = faded(theme.accent, 1) if result is chosen else faded(theme.muted, 0.5)
            self.plot.plot(
                list(result.curve),
                list(result.curve.values()),
                pen=pg.mkPen(colour, width=3 if result is chosen else 1),
                symbol="o",
                symbolSize=9 if result is chosen else 4,
                symbolBrush=colour,
                symbolPen=None,
                antialias=True,
            )

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and self._shown:
            self.show_results(*self._shown)
        super().changeEvent(event)
