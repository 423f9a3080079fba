"""Setting the part of the floor outside which people are ignored."""

from dataclasses import astuple

from PySide6.QtWidgets import QCheckBox, QDoubleSpinBox, QWidget

from kinegest.errors import KinegestError
from kinegest.tracker import Zone
from kinegest_app.gui.bindings.dialog import Dialog
from kinegest_app.gui.bindings.form import form_layout
from kinegest_app.gui.widgets.text import PlainLabel

USUAL_ZONE = Zone(-1.0, 1.0, 1.5, 3.5)
MAX_REACH_M = 20.0
EDGES = ("Left edge", "Right edge", "Near edge", "Far edge")


class ZoneDialog(Dialog):
    def __init__(self, zone: Zone | None, parent: QWidget) -> None:
        super().__init__(parent, "Zone", "Save", 380)
        self.enabled = QCheckBox("Ignore people outside this zone")
        self.enabled.setChecked(True)
        self.edges = [QDoubleSpinBox(suffix=" m", singleStep=0.1) for _ in EDGES]
        self.problem = PlainLabel(role="danger", wrap=True)
        form = form_layout()
        form.addRow(self.enabled)
        advice = "Measured from the sensor as you face it, so to your left is below zero."
        form.addRow(PlainLabel(advice, "muted", wrap=True))
        for title, edge, value in zip(EDGES, self.edges, astuple(zone or USUAL_ZONE), strict=True):
            edge.setRange(-MAX_REACH_M, MAX_REACH_M)
            edge.setValue(value)
            self.enabled.toggled.connect(edge.setEnabled)
            form.addRow(title, edge)
        form.addRow(self.problem)
        self.body.addLayout(form)

    def zone(self) -> Zone | None:
        return Zone(*(edge.value() for edge in self.edges)) if self.enabled.isChecked() else None

    def accept(self) -> None:
        try:
            self.zone()
        except KinegestError as error:
            self.problem.setText(str(error))
        else:
            super().accept()
