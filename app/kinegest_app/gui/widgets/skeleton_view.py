"""A person on a floor grid with the trails of their hands, as in a mirror; or their picture."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import QElapsedTimer, QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QSizePolicy, QStackedLayout, QWidget

from kinegest.skeleton import Take
from kinegest.sources.camera_view import has_picture
from kinegest.tracker import Zone
from kinegest_app.gui.display import opengl_works
from kinegest_app.gui.widgets.canvas_2d import Canvas2D
from kinegest_app.gui.widgets.sensor_view import SensorView
from kinegest_app.state.preferences import PICTURE
from kinegest_app.state.scene import LiveScenes, Scene, TakeScenes, tagged

if TYPE_CHECKING:
    from kinegest.recognition.engine import Step
    from kinegest_app.gui.workspace import Workspace

PLAY_INTERVAL_MS = 33


class SkeletonView(QWidget):
    """In 3D where OpenGL works, else in 2D. `scene` is what it shows.

    One that follows a camera shows the user's own picture instead, unless that is switched off.
    """

    def __init__(self) -> None:
        super().__init__()
        self.scene = Scene()
        self._live = LiveScenes()
        self._take: TakeScenes | None = None
        self._workspace: Workspace | None = None
        self._played = QElapsedTimer()
        self._player = QTimer(self, interval=PLAY_INTERVAL_MS)
        self._player.timeout.connect(self._play_on)
        if opengl_works():
            from kinegest_app.gui.widgets.canvas_3d import Canvas3D

            self.canvas: Canvas2D | Canvas3D = Canvas3D()
        else:
            self.canvas = Canvas2D()
        self.camera: SensorView | None = None
        self._stack = QStackedLayout(self)
        self._stack.addWidget(self.canvas)
        self.setMinimumSize(160, 80)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setAccessibleName("Skeleton")

    def follow(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self.camera = SensorView(workspace)
        self._stack.addWidget(self.camera)
        workspace.stepped.connect(self._show_if_visible)
        workspace.source_changed.connect(self.resume)
        workspace.picture_toggled.connect(self.resume)

    def resume(self) -> None:
        """Go back to the stream that it follows."""
        self.clear()
        if (workspace := self._workspace) is None or self.camera is None:
            return
        if has_picture(workspace.source) and workspace.preferences.get(PICTURE, True):
            self._stack.setCurrentWidget(self.camera)
        elif (step := workspace.view.step) is not None:
            self._show_if_visible(step)

    def show_step(self, step: Step, zone: Zone | None = None) -> None:
        self._player.stop()
        scene = self._live.advance(step.frame, step.body, zone)
        if [player.number for player in step.players] not in ([], [1]):
            numbers = {player.body: player.number for player in step.players if player.body}
            scene = tagged(scene, step.frame, step.body, numbers)
        self._draw(scene)

    def show_take(self, take: Take, frame_index: int = -1) -> None:
        self._player.stop()
        if self._take is None or self._take.take is not take:
            self._take = TakeScenes(take)
        self._draw(self._take.at(frame_index))

    def play(self, take: Take) -> None:
        """Play a take over and over."""
        self.show_take(take, 0)
        if len(take):
            self._played.start()
            self._player.start()

    def show_moment(self, elapsed_s: float) -> None:
        """Show the take that is playing as it is so long after its start."""
        if self._take is not None:
            self._draw(self._take.at(self._take.index_after(elapsed_s)))

    def clear(self) -> None:
        self._player.stop()
        self._live = LiveScenes()
        self._draw(Scene())

    def showEvent(self, event: QShowEvent) -> None:
        if self._workspace is not None and not self._player.isActive():
            self.resume()

    def _show_if_visible(self, step: Step) -> None:
        if self._workspace is not None and self.canvas.isVisible() and not self._player.isActive():
            self.show_step(step, self._workspace.settings.zone)

    def _play_on(self) -> None:
        if self.isVisible():
            self.show_moment(self._played.elapsed() / 1000)

    def _draw(self, scene: Scene) -> None:
        self.scene = scene
        self._stack.setCurrentWidget(self.canvas)
        self.canvas.draw(scene)
