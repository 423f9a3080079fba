"""A scene in 3D. Drag turns it, the wheel zooms and a double click puts it back."""

import math
from functools import cache

import numpy as np
from OpenGL import GL
from pyqtgraph import Vector
from pyqtgraph.opengl import GLMeshItem
from pyqtgraph.opengl.GLViewWidget import GLViewMixin
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import (
    QColor,
    QMouseEvent,
    QOffscreenSurface,
    QOpenGLContext,
    QPainter,
    QPaintEvent,
    QVector3D,
)
from PySide6.QtOpenGL import QOpenGLFramebufferObject
from PySide6.QtWidgets import QApplication, QWidget

from kinegest.skeleton import Floats
from kinegest_app.gui.theme import colours
from kinegest_app.gui.widgets.player_tags import draw_tags
from kinegest_app.gui.widgets.ribbons import discs, ribbons
from kinegest_app.state import figure
from kinegest_app.state.scene import Scene

ELEVATION_DEGREES = 11
AZIMUTH_DEGREES = -80
"""A little off the front, which is -90, so that a push can be seen."""
# The stage has y up and pyqtgraph has z up.
SWAP_Y_AND_Z = [0, 2, 1]
PAINTERS_ORDER = {
    GL.GL_DEPTH_TEST: False,
    GL.GL_BLEND: True,
    "glBlendFuncSeparate": (GL.GL_SRC_ALPHA, GL.GL_ONE_MINUS_SRC_ALPHA, GL.GL_ZERO, GL.GL_ONE),
}


class _Mesh(GLMeshItem):
    def update(self) -> None:
        """The mesh is rebuilt during each paint, which must not ask for another."""


@cache
def _context_and_surface() -> tuple[QOpenGLContext, QOffscreenSurface]:
    context = QOpenGLContext(QApplication.instance())
    context.create()
    surface = QOffscreenSurface(None, context)
    surface.setFormat(context.format())
    surface.create()
    return context, surface


class Canvas3D(GLViewMixin, QWidget):
    """Renders off screen and paints the result.

    An OpenGL widget would have Qt compose the whole window in OpenGL for every frame, which costs
    several times more than the scene where there is no graphics card.
    """

    def __init__(self) -> None:
        super().__init__()
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self._buffer: QOpenGLFramebufferObject | None = None
        self._scene = Scene()
        self._mesh = _Mesh(smooth=False, computeNormals=False, glOptions=PAINTERS_ORDER)
        self.addItem(self._mesh)
        self._face_the_stage()

    def draw(self, scene: Scene) -> None:
        self._scene = scene
        self.update()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._face_the_stage()

    def isValid(self) -> bool:
        """pyqtgraph asks whether there is a context in which to prepare an item."""
        return False

    def paintEvent(self, event: QPaintEvent) -> None:
        context, surface = _context_and_surface()
        context.makeCurrent(surface)
        size = self.size() * self.devicePixelRatioF()
        if self._buffer is None or self._buffer.size() != size:
            self._buffer = QOpenGLFramebufferObject(size)
        self._buffer.bind()
        GL.glViewport(0, 0, size.width(), size.height())
        self._render()
        image = self._buffer.toImage()
        image.setDevicePixelRatio(self.devicePixelRatioF())
        with QPainter(self) as painter:
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Source)
            painter.drawImage(0, 0, image)
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceOver)
            draw_tags(painter, self._scene, self._project)

    def _project(self, point: Floats) -> QPointF:
        view = self.getViewport()
        camera = self.projectionMatrix(view, view) * self.viewMatrix()
        seen = camera.map(QVector3D(*point[SWAP_Y_AND_Z]))
        return QPointF((1 + seen.x()) * self.width() / 2, (1 - seen.y()) * self.height() / 2)

    def _render(self) -> None:
        unit_px = figure.unit_px(self.width(), self.height())
        half_width = self.width() / unit_px / 2
        self.opts["fov"] = 2 * math.degrees(math.atan(half_width / figure.EYE_DISTANCE))
        self.opts["bgcolor"] = QColor(colours().surface).getRgbF()
        zoom = figure.EYE_DISTANCE / self.opts["distance"]
        self._build_mesh(pixel=1 / (unit_px * zoom * self.devicePixelRatioF()))
        self.paintGL()

    def _face_the_stage(self) -> None:
        centre = Vector(0, 0, figure.EYE_HEIGHT)
        self.setCameraPosition(centre, figure.EYE_DISTANCE, ELEVATION_DEGREES, AZIMUTH_DEGREES)

    def _build_mesh(self, pixel: float) -> None:
        scene = self._scene
        eye = np.array(self.cameraPosition().toTuple())[SWAP_Y_AND_Z]
        parts = [(each.ink, *ribbons(each, eye, pixel)) for each in figure.lines(scene)]
        parts += [(each.ink, *discs(each, eye, pixel)) for each in figure.dots(scene)]
        corners = np.concatenate([corners for _, corners, _ in parts], dtype=np.float32)
        paints = np.empty((len(corners), 4), dtype=np.float32)
        start = 0
        for ink, _, opacity in parts:
            part = paints[start : start + len(opacity)]
            part[:] = np.array(QColor(getattr(colours(), ink)).getRgbF())
            part[:, 3] = opacity
            start += len(opacity)
        self._mesh.setMeshData(
            vertexes=corners[:, SWAP_Y_AND_Z].reshape(-1, 3, 3),
            vertexColors=paints.reshape(-1, 3, 4),
        )
