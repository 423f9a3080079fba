"""The card with the wake gesture, the disarm and arm keys, the sound, overlay and badge."""

from functools import partial
from typing import Literal

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QCheckBox, QDoubleSpinBox, QGridLayout

from kinegest.control.actions.chords import Chord, parse_keys, show_chord, write_chord
from kinegest.control.actions.desktop import NO_DISARM_KEY
from kinegest.control.bindings.binding import MAX_AWAKE_S, MIN_AWAKE_S, Wake
from kinegest.session.switchboard import chords_clash
from kinegest.settings import SettingError
from kinegest_app.gui.bindings.badge import BADGE
from kinegest_app.gui.bindings.choices import GestureBox, adopt_starters
from kinegest_app.gui.bindings.dialog import Dialog
from kinegest_app.gui.bindings.feedback import OVERLAY, SOUND
from kinegest_app.gui.bindings.key_recorder import KeyRecorder
from kinegest_app.gui.widgets.boxes import fill, hbox
from kinegest_app.gui.widgets.controls import Card, button
from kinegest_app.gui.widgets.text import PlainLabel, menu_text
from kinegest_app.gui.workspace import Workspace
from kinegest_app.shortcut import log_in_entry, start_at_log_in


class SafetyCard(Card):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.wake = GestureBox()
        self.wake.setAccessibleName("Wake gesture")
        self.wake.activated.connect(self._save_wake)
        self.awake_s = QDoubleSpinBox(
            suffix=" s", decimals=0, minimum=MIN_AWAKE_S, maximum=MAX_AWAKE_S
        )
        self.awake_s.setAccessibleName("Seconds awake")
        self.awake_s.setToolTip("How long gestures work after the wake gesture")
        self.awake_s.setValue(Wake("").duration_s)
        self.awake_s.setKeyboardTracking(False)
        self.awake_s.valueChanged.connect(self._save_wake)
        self.key = button("", partial(self._choose_key, "disarm"))
        self.arm_key = button("", partial(self._choose_key, "arm"))
        self.sound = self._preference("Play a sound on firing", SOUND)
        self.overlay = self._preference("Show what fired, above all windows", OVERLAY)
        self.badge = self._preference("Show the state, above all windows", BADGE)
        self.at_log_in = QCheckBox("Start Kinegest at log-in")
        self.at_log_in.setToolTip("With this profile and source, and the hand mouse if it has one")
        self.at_log_in.setChecked(log_in_entry().exists())
        self.at_log_in.clicked.connect(self._start_at_log_in)
        wake = hbox((self.wake, 1), self.awake_s)
        self.body.addWidget(PlainLabel("Safety", "heading"))
        self.body.addWidget(PlainLabel("Work only after a wake gesture", "muted"))
        self.body.addLayout(wake)
        keys = QGridLayout()
        keys.addWidget(PlainLabel("Disarm anywhere", "muted"), 0, 0)
        keys.addWidget(PlainLabel("Arm anywhere", "muted"), 0, 1)
        keys.addWidget(self.key, 1, 0)
        keys.addWidget(self.arm_key, 1, 1)
        fill(self.body, keys, self.sound, self.overlay, self.badge, self.at_log_in)

    def refresh(self) -> None:
        workspace, wake = self._workspace, self._workspace.control.bindings.wake
        editable = not workspace.read_only and not self._workspace.control.error
        self.wake.fill(workspace, wake.gesture if wake else None, ("No wake gesture", None))
        self.wake.setEnabled(editable)
        self.badge.setChecked(workspace.preferences.get(BADGE, False))
        self.awake_s.setEnabled(editable and wake is not None)
        if wake:
            with QSignalBlocker(self.awake_s):
                self.awake_s.setValue(wake.duration_s)
        board = self._workspace.control
        disarm = show_chord(board.disarm_chord)
        arm = show_chord(board.arm_chord) if board.arm_key_works else "Choose…"
        for key, title, chord in ((self.key, "Disarm", disarm), (self.arm_key, "Arm", arm)):
            text = chord if board.disarm_key_works else f"kinegest {title.lower()}"
            key.setText(menu_text(text))
            key.setAccessibleName(f"{title} key: {text}")
            key.setEnabled(board.disarm_key_works)
            key.setToolTip("" if board.disarm_key_works else NO_DISARM_KEY)

    def _preference(self, title: str, key: str) -> QCheckBox:
        preferences = self._workspace.preferences
        box = QCheckBox(title)
        box.setChecked(preferences.get(key, False))
        box.toggled.connect(partial(preferences.set, key))
        return box

    def _start_at_log_in(self, wanted: bool) -> None:
        workspace = self._workspace
        if workspace.attempt(partial(start_at_log_in, wanted)) and wanted:
            # Either may have come from a flag, which is not remembered.
            if workspace.profile is not None:
                workspace.preferences.set("profile", str(workspace.profile.folder.absolute()))
            if workspace.sources.spec and not workspace.sources.is_replay:
                workspace.preferences.set("source", workspace.sources.spec)
        self.at_log_in.setChecked(log_in_entry().exists())

    def _save_wake(self) -> None:
        name = self.wake.currentData()
        wake = None if name is None else Wake(name, self.awake_s.value())
        if self._workspace.edit_bindings(lambda file: file.set_wake(wake)):
            adopt_starters(self._workspace, [name])

    def _choose_key(self, job: Literal["arm", "disarm"]) -> None:
        disarm, arm = self._workspace.control.disarm_chord, self._workspace.control.arm_chord
        present, other = (arm, disarm) if job == "arm" else (disarm, arm)
        dialog = Dialog(self, f"{job.capitalize()} key", "Save")
        recorder = KeyRecorder(write_chord(present))
        advice = "The application in front receives it too, so choose one that it does not use."
        differ = f"Arming and disarming need different keys. The other is {show_chord(other)}."
        clash = PlainLabel(differ, "danger", wrap=True)
        for widget in (PlainLabel(advice, "muted", wrap=True), recorder, clash):
            dialog.body.addWidget(widget)

        def check() -> None:
            chord = _chord_in(recorder.field.text())
            clashes = chord is not None and chords_clash(chord, other)
            clash.setVisible(clashes)
            dialog.confirm.setEnabled(chord is not None and not clashes)

        recorder.changed.connect(check)
        check()
        with self._workspace.paused():
            if dialog.exec() and (chosen := _chord_in(recorder.field.text())):
                self._workspace.set_key(job, chosen)
        dialog.deleteLater()


def _chord_in(text: str) -> Chord | None:
    try:
        chords = parse_keys(text)
    except SettingError:
        return None
    return chords[0] if len(chords) == 1 else None
