"""The gestures that can be bound: the profile's, and ready gestures that binding adds to it."""

from __future__ import annotations

from collections.abc import Collection
from functools import cache
from typing import TYPE_CHECKING

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QComboBox

from kinegest.gesture import Gesture, shown_name, spelled_as
from kinegest.profile import Profile
from kinegest.recognition.starter import starter_gestures
from kinegest_app.gui.widgets.thumbnail import trail_pixmap

if TYPE_CHECKING:
    from kinegest_app.gui.workspace import Workspace

ICON_PX = 22
PRESENCE = {"comes": "Someone comes", "leaves": "Someone leaves"}
starters = cache(starter_gestures)


def taught(workspace: Workspace) -> dict[str, Gesture]:
    return {each.name: each for each in workspace.profile.gestures} if workspace.profile else {}


def on_offer(workspace: Workspace) -> dict[str, Gesture]:
    """Those that can fire, which a dial cannot."""
    own = taught(workspace)
    offered = own | {each.name: each for each in starters() if each.name not in own}
    return {name: each for name, each in offered.items() if not each.settings.dial}


def starters_needed(workspace: Workspace, names: Collection[str]) -> list[Gesture]:
    """Those of the named gestures that are only starters so far."""
    new = set(names) - taught(workspace).keys()
    return [each for each in starters() if each.name in new]


def adopt_starters(workspace: Workspace, names: Collection[str]) -> None:
    """Add those of the named ready gestures that the profile lacks, and switch them on."""
    wanted, profile = starters_needed(workspace, names), workspace.profile
    ready = [name for name, each in taught(workspace).items() if each.settings.ready]
    off = [name for name in ready if name in names and profile and not profile.is_on(name)]

    def adopt(profile: Profile) -> None:
        with profile.one_change("add ready gestures"):
            for gesture in wanted:
                profile.add_takes(gesture.name, gesture.takes, gesture.settings)
            for name in off:
                profile.switch(name, True)

    if wanted or off:
        workspace.edit(adopt)


class GestureBox(QComboBox):
    """Each item's data is a gesture's name."""

    def __init__(self) -> None:
        super().__init__()
        self.setIconSize(QSize(ICON_PX, ICON_PX))
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(12)
        self.setMaxVisibleItems(16)

    def fill(self, workspace: Workspace, chosen: str | None, extra: tuple[str, str | None]) -> None:
        """`extra` is the caption and data of a last item that is no gesture."""
        self.clear()
        own = taught(workspace)
        for name, gesture in on_offer(workspace).items():
            self.addItem(shown_name(name) + ("" if name in own else " (ready)"), name)
            if (picture := workspace.picture_of(gesture)) is not None:
                self.setItemIcon(self.count() - 1, trail_pixmap(picture, ICON_PX))
        self.addItem(*extra)
        chosen = chosen and spelled_as(chosen, own)
        if chosen not in map(self.itemData, range(self.count())):
            self.addItem(f"{shown_name(chosen or '')} (not taught)", chosen)
        self.setCurrentIndex([*map(self.itemData, range(self.count()))].index(chosen))
