"""The library page: the gestures, the takes of the selected one, and its settings."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import QHBoxLayout, QScrollArea, QStackedWidget, QWidget

from kinegest.gesture import Gesture, shown_name
from kinegest.profile.catalogue import add_ready_signs, add_starter_gestures, lacking_signs
from kinegest_app.gui.library.fields import counted, made_of
from kinegest_app.gui.library.pictures import Picture, PictureList
from kinegest_app.gui.library.recognition_panel import RecognitionPanel
from kinegest_app.gui.library.selection import Selection
from kinegest_app.gui.library.settings_panel import SettingsPanel
from kinegest_app.gui.library.take_panel import ORDINARY, TakePanel
from kinegest_app.gui.widgets.boxes import STRETCH, fill, hbox, vbox
from kinegest_app.gui.widgets.controls import Card, button
from kinegest_app.gui.widgets.empty_state import EmptyState
from kinegest_app.gui.widgets.text import PlainLabel, plain_tooltip
from kinegest_app.gui.workspace import Workspace

LIST_PX, SIDE_PX = 260, 250


class LibraryPage(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.selection = selection = Selection(workspace, self)
        self.gestures = PictureList(48)
        self.takes = TakePanel(selection)
        self.settings = SettingsPanel(selection)
        self.recognition = RecognitionPanel(selection)
        self.undo = button("Undo", workspace.undo, "flat")
        self.redo = button("Redo", workspace.redo, "flat")
        self.teach = button("Teach a gesture", workspace.teach, "primary")
        self.starter = button(
            "Use the ready gestures", partial(selection.edit, add_starter_gestures)
        )
        self.signs = button("Add the ready hand signs", partial(selection.edit, add_ready_signs))
        self.empty = EmptyState(
            "No gestures yet",
            "Teach one in about twenty seconds, or begin with the ready gestures.",
        )
        self._details = self._details_of_selection()
        self._stack = QStackedWidget()
        self._stack.addWidget(self.empty)
        self._stack.addWidget(self._details)
        hbox(self._list_card(), (self._stack, 1), on=self, spacing=14, margins=20)
        self._add_shortcuts()
        self.gestures.currentRowChanged.connect(selection.select)
        selection.changed.connect(self._refresh)
        workspace.profile_changed.connect(selection.follow_profile)
        workspace.model_changed.connect(selection.follow_profile)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        selection, profile = self.selection, self._workspace.profile
        pictures = [self._picture(gesture) for gesture in selection.gestures]
        if selection.negatives:
            count = counted(len(selection.negatives), "recording")
            pictures.append(Picture(selection.negatives[0], f"{ORDINARY}\n{count}"))
        self.gestures.show_pictures(pictures, selection.row)
        for control, keys, change in (
            (self.undo, "Ctrl+Z", profile and profile.undo_description),
            (self.redo, "Ctrl+Y", profile and profile.redo_description),
        ):
            control.setEnabled(change is not None)
            control.setToolTip(
                plain_tooltip(f"{control.text()}: {change} ({keys})") if change else ""
            )
        self.teach.setEnabled(not self._workspace.read_only)
        self.starter.setVisible(not selection.gestures and not self._workspace.read_only)
        lacks_signs = bool(profile and selection.gestures and lacking_signs(profile))
        self.signs.setVisible(lacks_signs and not self._workspace.read_only)
        self._stack.setCurrentWidget(self._details if pictures else self.empty)
        if pictures:
            for panel in (self.takes, self.settings, self.recognition):
                panel.refresh()

    def _picture(self, gesture: Gesture) -> Picture:
        facts = [made_of(gesture)]
        facts += [] if gesture.settings.kind == "movement" else [gesture.settings.kind]
        facts = facts if self.selection.is_on(gesture) else ["Switched off", *facts]
        name = " ".join(shown_name(gesture.name).split())
        return Picture(self._workspace.picture_of(gesture), f"{name}\n{' · '.join(facts)}")

    def _list_card(self) -> Card:
        self.gestures.setAccessibleName("Gestures")
        self.gestures.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        top = QHBoxLayout()
        top.setContentsMargins(4, 0, 0, 0)
        top.addWidget(PlainLabel("Gestures", "heading"), 1)
        top.setSpacing(0)
        top.addWidget(self.undo)
        top.addWidget(self.redo)
        card = Card()
        card.setFixedWidth(LIST_PX)
        fill(card.body, top, (self.gestures, 1), self.starter, self.signs, self.teach, margins=10)
        return card

    def _details_of_selection(self) -> QWidget:
        side, details = QWidget(), QWidget()
        vbox(self.settings, self.recognition, STRETCH, on=side, spacing=14, margins=0)
        scroller = QScrollArea(widgetResizable=True)
        scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        scroller.setAccessibleName("Settings")
        scroller.setFixedWidth(SIDE_PX)
        scroller.setWidget(side)
        hbox((self.takes, 1), scroller, on=details, spacing=14, margins=0)
        return details

    def _add_shortcuts(self) -> None:
        for key, focus, control in (
            (Qt.Key.Key_F2, self.gestures, self.takes.rename),
            (Qt.Key.Key_Delete, self.gestures, self.takes.delete_gesture),
            (Qt.Key.Key_Delete, self.takes.takes, self.takes.delete_take),
        ):
            shortcut = QShortcut(QKeySequence(key), focus)
            shortcut.setContext(Qt.ShortcutContext.WidgetShortcut)
            shortcut.setAutoRepeat(False)
            shortcut.activated.connect(control.click)
