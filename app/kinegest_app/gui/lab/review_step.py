"""The groups, the least certain first, for the user to put right before they are kept."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QSize, Qt, Signal
from PySide6.QtGui import QColor, QIcon
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from kinegest.gesture import shown_name
from kinegest.skeleton import Take
from kinegest_app.gui.lab.name_picker import NamePicker
from kinegest_app.gui.theme import colours
from kinegest_app.gui.widgets.boxes import STRETCH, fill, hbox, vbox
from kinegest_app.gui.widgets.controls import Card, button
from kinegest_app.gui.widgets.skeleton_view import SkeletonView
from kinegest_app.gui.widgets.text import ElidedLabel, PlainLabel, plain_tooltip
from kinegest_app.gui.widgets.thumbnail import trail_pixmap
from kinegest_app.gui.workspace import Workspace

if TYPE_CHECKING:
    from kinegest.lab.labelling.review import Review

GROUP_ICON = 44
TAKE_ICON = 84
GROUPS_WIDTH = 300
SIDE_WIDTH = 290


class ReviewStep(QWidget):
    questions_wanted = Signal()
    accepted = Signal(object)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._review: Review | None = None
        self.groups = QListWidget()
        self.groups.setIconSize(QSize(GROUP_ICON, GROUP_ICON))
        self.groups.setAccessibleName("Groups")
        self.groups.setFixedWidth(GROUPS_WIDTH)
        self.groups.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.groups.currentRowChanged.connect(self._show_group)
        self.takes = QListWidget()
        self.takes.setIconSize(QSize(TAKE_ICON, TAKE_ICON))
        self.takes.setAccessibleName("The group's takes")
        self.takes.setViewMode(QListWidget.ViewMode.IconMode)
        self.takes.setMovement(QListWidget.Movement.Static)
        self.takes.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.takes.setGridSize(QSize(TAKE_ICON + 24, TAKE_ICON + 36))
        self.takes.setSelectionMode(QListWidget.SelectionMode.ExtendedSelection)
        self.takes.itemSelectionChanged.connect(self._show_selection)
        self.view = SkeletonView()
        self.view.setMinimumHeight(100)
        self.scope = PlainLabel(role="heading")
        self.picker = NamePicker("Change")
        self.picker.picked.connect(self._relabel)
        self.summary = ElidedLabel(role="muted")
        self.add_button = button("Add to the profile", self._accept, "primary")

        side = Card()
        side.setFixedWidth(SIDE_WIDTH)
        fill(side.body, (self.view, 1), self.scope, (self.picker, 1))
        middle = hbox(self.groups, (self.takes, 1), side, spacing=12)
        back = button("Back to the questions", self.questions_wanted.emit)
        bottom = hbox(back, STRETCH, self.summary, self.add_button)
        advice = "The least certain groups come first. Change a whole group, or select takes in it."
        vbox(PlainLabel(advice, "muted"), (middle, 1), bottom, on=self, spacing=10, margins=0)

    def show_review(self, review: Review, row: int = 0) -> None:
        self.groups.clear()
        self._review = review
        for group in review.groups:
            item = QListWidgetItem(_icon(review.movements[group.members[-1]].take, GROUP_ICON), "")
            if group.doubtful:
                item.setForeground(QColor(colours().warning))
            self.groups.addItem(item)
        self._show_labels()
        self.groups.setCurrentRow(row)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and self._review:
            self.show_review(self._review, self.groups.currentRow())
        super().changeEvent(event)

    def _show_labels(self) -> None:
        assert self._review is not None
        for row, group in enumerate(self._review.groups):
            title = shown_name(self._review.title_of(group))
            self.groups.item(row).setText(f"{title}\n{group.evidence}")
        self.summary.setText(self._review.summary)
        self.add_button.setEnabled(any(self._review.labels.values()))

    def _show_group(self, row: int) -> None:
        self.takes.clear()
        if self._review is None or row < 0:
            return
        for member in self._review.groups[row].members:
            movement = self._review.movements[member]
            name = shown_name(self._review.name_of(member))
            item = QListWidgetItem(_icon(movement.take, TAKE_ICON), name)
            item.setToolTip(plain_tooltip(movement.origin))
            item.setData(Qt.ItemDataRole.UserRole, member)
            self.takes.addItem(item)
        self._show_selection()

    def _targets(self) -> list[int]:
        """The selected takes, or else the whole group."""
        items = self.takes.selectedItems() or map(self.takes.item, range(self.takes.count()))
        return [item.data(Qt.ItemDataRole.UserRole) for item in items]

    def _show_selection(self) -> None:
        if self._review is None or not (targets := self._targets()):
            return
        count = len(self.takes.selectedItems())
        self.scope.setText(f"{count} selected take{'s' * (count > 1)}" if count else "This group")
        self.view.play(self._review.movements[targets[0]].take)
        names = filter(None, self._review.labels.values())
        self.picker.offer(names, self._workspace.profile, self._review.labels[targets[0]])

    def _relabel(self, label: str | None) -> None:
        if self._review is not None:
            self._review.relabel(self._targets(), label)
            self._show_labels()
            self._show_group(self.groups.currentRow())

    def _accept(self) -> None:
        self.accepted.emit(self._review)


def _icon(take: Take, size: int) -> QIcon:
    pixmap = trail_pixmap(take, size)
    icon = QIcon(pixmap)
    icon.addPixmap(pixmap, QIcon.Mode.Selected)
    return icon
