"""The Exercises page: the plan and the progress, or the workout while one is under way."""

from PySide6.QtWidgets import QTabWidget, QWidget

from kinegest_app.gui.exercises.plan_tab import PlanTab
from kinegest_app.gui.exercises.progress_tab import ProgressTab
from kinegest_app.gui.exercises.workout_view import WorkoutView
from kinegest_app.gui.widgets.boxes import vbox
from kinegest_app.gui.workspace import Workspace


class ExercisesPage(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.plan, self.progress = PlanTab(workspace), ProgressTab(workspace)
        self.workout = WorkoutView(workspace)
        self.tabs = QTabWidget()
        self.tabs.tabBar().setAccessibleName("Plan or progress")
        self.tabs.addTab(self.plan, "Plan")
        self.tabs.addTab(self.progress, "Progress")
        vbox(self.tabs, self.workout, on=self, margins=(14, 6, 14, 10))
        self.workout.hide()
        self.plan.start.clicked.connect(self._start)
        self.workout.closed.connect(self._come_back)

    def _start(self) -> None:
        self.tabs.hide()
        self.workout.begin(self.plan.ready_items())
        self.workout.show()
        self.workout.setFocus()

    def _come_back(self, is_finished: bool) -> None:
        self.workout.hide()
        self.tabs.setCurrentWidget(self.progress if is_finished else self.plan)
        self.tabs.show()
