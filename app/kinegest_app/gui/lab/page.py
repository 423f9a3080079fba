"""The lab's page: a tab for each of its two jobs."""

from PySide6.QtWidgets import QScrollArea, QTabWidget, QWidget

from kinegest_app.gui.lab.compare_tab import CompareTab
from kinegest_app.gui.lab.label_tab import LabelTab
from kinegest_app.gui.widgets.boxes import vbox
from kinegest_app.gui.workspace import Workspace


class LabPage(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.compare = CompareTab(workspace)
        self.label = LabelTab(workspace)
        self.tabs = QTabWidget()
        scroller = QScrollArea(widgetResizable=True)
        self.tabs.tabBar().setAccessibleName("Jobs of the Lab")
        scroller.setAccessibleName("Comparison")
        scroller.setWidget(self.compare)
        self.tabs.addTab(scroller, "Compare classifiers")
        self.tabs.addTab(self.label, "Label a recording")
        vbox(self.tabs, on=self, margins=(20, 8, 20, 12))
