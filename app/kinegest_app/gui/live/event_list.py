"""Recent detections and near misses, each with its trail, its reason and a way to correct it."""

import time
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QCursor
from PySide6.QtWidgets import (
    QApplication,
    QCheckBox,
    QFrame,
    QGridLayout,
    QHBoxLayout,
    QVBoxLayout,
    QWidget,
)

from kinegest.gesture import shown_name
from kinegest.session.reports import Sighting
from kinegest_app.gui.live.corrections import Correction, Precedents
from kinegest_app.gui.live.rows import Rows
from kinegest_app.gui.widgets.boxes import fill, hbox
from kinegest_app.gui.widgets.controls import Card, button, menu_button
from kinegest_app.gui.widgets.empty_state import EmptyState
from kinegest_app.gui.widgets.tasks import every
from kinegest_app.gui.widgets.text import ElidedLabel, PlainLabel, plain_tooltip
from kinegest_app.gui.widgets.thumbnail import TrailThumbnail
from kinegest_app.gui.workspace import Workspace
from kinegest_app.state.sightings import RecentSightings, movement_of, wording

REFRESH_MS = 150
AIMING_S = 3.0
"""Rows stay put for this long after the pointer moves over them, so that a click cannot stray."""


class EventRow(QFrame):
    def __init__(self, workspace: Workspace, precedents: Precedents, sighting: Sighting) -> None:
        super().__init__()
        self.setProperty("role", "entry")
        self.sighting = sighting
        self.correction = Correction(workspace, precedents, partial(movement_of, sighting), self)
        self.correction.told.connect(self._show_news)
        several = workspace.settings.people > 1
        words = wording(sighting)
        self._why = (f"Player {sighting.event.player}. " if several else "") + words.reason
        self.reason = PlainLabel(self._why, "muted", wrap=True)
        self.verdict = PlainLabel(words.verdict, words.role)
        self.answers = self._answers(sighting.event.label)
        grid = QGridLayout(self)
        grid.setContentsMargins(4, 6, 6, 6)
        grid.setHorizontalSpacing(10)
        grid.setVerticalSpacing(1)
        self.time = PlainLabel(f"{sighting.seen_at:%H:%M:%S}", "muted")
        picture = QVBoxLayout()
        picture.addWidget(TrailThumbnail(sighting.take, 48), 0, Qt.AlignmentFlag.AlignHCenter)
        picture.addWidget(self.time)
        picture.addStretch()
        grid.addLayout(picture, 0, 0, 2, 1)
        grid.addWidget(ElidedLabel(shown_name(sighting.event.label), "strong"), 0, 1)
        grid.addWidget(self.verdict, 0, 2)
        grid.addWidget(self.reason, 1, 1, 1, 2, Qt.AlignmentFlag.AlignTop)
        grid.addWidget(self.answers, 2, 0, 1, 3)
        grid.setColumnStretch(1, 1)
        self.answers.setVisible(workspace.can_keep_takes and len(sighting.take) > 0)

    def _answers(self, label: str) -> QWidget:
        self.confirm = button("this", partial(self.correction.was_known, label), "flat")
        name = shown_name(label)
        self.confirm.setToolTip(plain_tooltip(f"That was “{name}”: keep it as a take"))
        self.other = menu_button("other…", self.correction.fill, "flat")
        self.nothing = button("nothing", partial(self.correction.was, None), "flat")
        self.nothing.setToolTip("That was ordinary movement: it should not fire")
        self.confirm.setAccessibleName(f"That was {name}")
        self.other.setAccessibleName(f"That was not {name}, but another gesture")
        self.nothing.setAccessibleName(f"That was not {name}, but ordinary movement")
        answers = QWidget()
        row = QHBoxLayout(answers)
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(0)
        row.addWidget(PlainLabel("That was", "muted"), 1)
        for widget in (self.confirm, self.other, self.nothing):
            row.addWidget(widget)
        return answers

    def _show_news(self, news: str, is_settled: bool) -> None:
        self.reason.setText(news or self._why)
        self.answers.setEnabled(not is_settled)


class EventList(Card):
    def __init__(self, workspace: Workspace, precedents: Precedents) -> None:
        super().__init__()
        self._workspace = workspace
        self._row_for = partial(EventRow, workspace, precedents)
        self._recent = RecentSightings()
        self._pointer = QCursor.pos()
        self._aimed_at = -AIMING_S
        self.rows: list[EventRow] = []
        self.near_misses = QCheckBox("Near misses")
        self.near_misses.setChecked(workspace.preferences.get("near_misses", True))
        self.near_misses.toggled.connect(self._toggle_near_misses)
        advice = "Gestures appear here as they are made, and near misses with their reason."
        self._rows = Rows(EmptyState("Nothing yet", advice))
        header = hbox((PlainLabel("Recent", "heading"), 1), self.near_misses, margins=(4, 0, 4, 0))
        fill(self.body, header, (self._rows, 1), margins=(10, 12, 10, 10))
        self.setMinimumWidth(290)
        workspace.sighted.connect(self._add)
        workspace.source_changed.connect(self._start_afresh)
        workspace.profile_switched.connect(self._start_afresh)
        workspace.renamed.connect(self._rename)
        workspace.model_changed.connect(self._offer_answers)
        every(REFRESH_MS, self._refresh, self)

    def _add(self, sighting: Sighting) -> None:
        self._recent.add(sighting)

    def _start_afresh(self) -> None:
        self._recent = RecentSightings()
        self._show_recent()

    def _rename(self, old: str, new: str) -> None:
        self._recent.rename(old, new)
        self._show_recent()

    def _offer_answers(self) -> None:
        for row in self.rows:
            row.answers.setVisible(self._workspace.can_keep_takes and len(row.sighting.take) > 0)

    def _toggle_near_misses(self, shown: bool) -> None:
        self._workspace.preferences.set("near_misses", shown)
        self._show_recent()

    def _refresh(self) -> None:
        if self._rows.underMouse() and QCursor.pos() != self._pointer:
            self._pointer, self._aimed_at = QCursor.pos(), time.monotonic()
        is_aiming = self._rows.underMouse() and time.monotonic() - self._aimed_at < AIMING_S
        is_answering = QApplication.activePopupWidget() or QApplication.activeModalWidget()
        if self.isVisible() and not (is_aiming or is_answering):
            self._show_recent()

    def _show_recent(self) -> None:
        wanted = self._recent.newest_first(self.near_misses.isChecked())
        known = {row.sighting: row for row in self.rows}
        if wanted != list(known):
            self.rows = [known.get(each) or self._row_for(each) for each in wanted]
            self._rows.show_rows(self.rows)
