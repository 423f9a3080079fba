"""Counting gestures on the Live page, with the buttons that reset and export the counts."""

from datetime import datetime
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QHBoxLayout, QWidget

from kinegest.errors import KinegestError
from kinegest.events import Detection
from kinegest.gesture import shown_name
from kinegest.session.reports import Level, Sighting
from kinegest_app.gui.widgets.controls import ask_file, button
from kinegest_app.gui.widgets.text import ElidedLabel, PlainLabel
from kinegest_app.gui.workspace import Workspace
from kinegest_app.state.tally import Event, Tally


class CountLabel(PlainLabel):
    def __init__(self, gesture: str) -> None:
        super().__init__(role="title")
        self._gesture = gesture
        self._shown: dict[int, int] | None = None

    def show_count(self, tally: Tally) -> None:
        counts = tally.by_player(self._gesture)
        if counts == self._shown:
            return
        self._shown, total = counts, sum(counts.values())
        shares = (f"Player {player}: {count}" for player, count in counts.items())
        self.setText(str(total))
        self.setEnabled(total > 0)
        self.setToolTip("\n".join(["Made since the last reset", *shares]))
        self.setAccessibleName(f"{shown_name(self._gesture)}: count {total}")


class CountBar(QWidget):
    """The demo is counted apart, so that its synthetic person never enters anyone's record."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._tallies = {False: Tally(), True: Tally()}
        self.reset = button("Reset", self._reset, "flat")
        self.reset.setAccessibleName("Reset the counts")
        self.export = button("Export…", self._export, "flat")
        self.export.setAccessibleName("Export the counted events")
        self.export.setToolTip("Save each counted gesture as a row of a CSV file")
        row = QHBoxLayout(self)
        row.setContentsMargins(4, 0, 0, 0)
        row.setSpacing(0)
        row.addWidget(ElidedLabel("Counts", "muted"), 1)
        row.addWidget(self.reset)
        row.addWidget(self.export)
        workspace.sighted.connect(self._count)

    @property
    def tally(self) -> Tally:
        return self._tallies[self._in_demo]

    @property
    def _in_demo(self) -> bool:
        return self._workspace.sources.is_demo

    def _count(self, sighting: Sighting) -> None:
        if isinstance(sighting.event, Detection) and not self._workspace.teaching:
            self.tally.add(Event(sighting.event, datetime.now(), self._workspace.sources.title))

    def _reset(self) -> None:
        earlier = self.tally
        if earlier.events:
            self._tallies[self._in_demo] = Tally()
            undo = partial(self._restore, self._in_demo, earlier)
            self._workspace.notify("The counts are back at 0.", action=("Undo", undo))

    def _restore(self, in_demo: bool, earlier: Tally) -> None:
        earlier.extend(self._tallies[in_demo])
        self._tallies[in_demo] = earlier

    def _export(self) -> None:
        workspace, tally = self._workspace, self.tally
        if not tally.events:
            workspace.notify("No gesture has been counted since the last reset.")
            return
        suggestion = Path.home() / f"events-{datetime.now():%Y-%m-%d-%H%M}.csv"
        with workspace.paused():
            path = ask_file(self, "Export the events", "Tables (*.csv)", suggestion)
        if path is None:
            return
        try:
            tally.export(path)
        except KinegestError as error:
            workspace.notify(str(error), Level.ERROR)
        else:
            workspace.notify(f"Saved {path}. Events: {len(tally.events)}.")
