"""Buttons above every window, which the hand works without a click reaching the desktop."""

import sys
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPoint, QRect, Qt, Signal
from PySide6.QtGui import QCursor, QGuiApplication, QScreen
from PySide6.QtWidgets import QGridLayout, QPushButton

from kinegest.control.actions.desktop.base import is_wayland
from kinegest.control.following.clicker import Area, Pixel, clicker
from kinegest_app.gui.widgets.controls import button
from kinegest_app.gui.widgets.floating import Floating

GAP_PX = 4


def desktop_pixel(point: QPoint, screen: QScreen) -> Pixel:
    """Qt scales within each screen. The pointer goes by true pixels, except on macOS."""
    scale = 1.0 if sys.platform == "darwin" else screen.devicePixelRatio()
    corner = screen.geometry().topLeft()
    pixel = corner + (point - corner) * scale
    return pixel.x(), pixel.y()


def pointer_point() -> QPoint:
    """On Wayland, Qt loses sight of the pointer over other programs' windows."""
    if not is_wayland():
        return QCursor.pos()
    pixel = QPoint(*clicker.pixel)
    for screen in QGuiApplication.screens():
        corner = screen.geometry().topLeft()
        point = corner + (pixel - corner) / screen.devicePixelRatio()
        if screen.geometry().contains(point):
            return point
    return pixel


class Panel(Floating):
    """It never takes the keyboard. A real mouse can press its buttons too."""

    _pressed = Signal(QPushButton)

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setWindowFlag(Qt.WindowType.WindowTransparentForInput, False)
        self.setAccessibleName(name)
        self.setStyleSheet("QPushButton { padding: 0; }")
        self.buttons: dict[str, QPushButton] = {}
        self.grid = QGridLayout(self)
        self.grid.setContentsMargins(GAP_PX, GAP_PX, GAP_PX, GAP_PX)
        self.grid.setSpacing(GAP_PX)
        self.grid.setSizeConstraint(QGridLayout.SizeConstraint.SetFixedSize)
        self._pressed.connect(self._press)

    def add(self, text: str, on_click: Callable[[], object], *size_px: int) -> QPushButton:
        added = self.buttons[text] = button(text, on_click)
        added.setFixedSize(*size_px)
        added.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        return added

    def targets(self) -> list[tuple[Area, Callable[[], object]]]:
        """Each button with the gap round it. Any thread may call what is given for it."""
        return [
            (self._area(each), partial(self._pressed.emit, each))
            for each in self.buttons.values()
            if each.isVisible()
        ]

    def _area(self, of: QPushButton) -> Area:
        gap = GAP_PX + self.frameWidth()
        box = QRect(of.mapToGlobal(QPoint()), of.size()).adjusted(-gap, -gap, gap + 1, gap + 1)
        left, top = desktop_pixel(box.topLeft(), self.screen())
        right, bottom = desktop_pixel(box.bottomRight(), self.screen())
        return Area(left, top, right - left, bottom - top)

    def _press(self, which: QPushButton) -> None:
        which.click()
