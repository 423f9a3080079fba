"""The dialog with the hand mouse's settings, in plain words, beside a live preview."""

import math
from collections.abc import Callable, Mapping

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QComboBox, QSlider, QTabWidget, QWidget

from kinegest.control.following.clicker import clicker
from kinegest.control.following.follow import Follow, FollowRules, Reading
from kinegest.control.following.mouse_pointer import MousePointer
from kinegest.errors import KinegestError
from kinegest.settings import settings_of
from kinegest.values.aim import Aim
from kinegest.values.hand_track import ARM_REACH_M, DESK_REACH_M
from kinegest.values.own_range import MIN_RANGE
from kinegest.values.pointer import ACROSS, DWELL_S, UP
from kinegest.values.reach import Span
from kinegest_app.gui.bindings.dialog import Dialog
from kinegest_app.gui.bindings.form import SettingsForm, add_row, form_layout
from kinegest_app.gui.widgets.boxes import hbox, vbox
from kinegest_app.gui.widgets.controls import button
from kinegest_app.gui.widgets.reading_view import LiveReadings, ReadingView
from kinegest_app.gui.widgets.text import PlainLabel
from kinegest_app.gui.workspace import Workspace
from kinegest_app.state.preview import RANGE_READY_S, RANGE_SHOWN_S, RangeWatcher

PREVIEW_HEIGHT_PX = 162
HANDS = {"hand": "Either hand", "hand_right": "The right hand", "hand_left": "The left hand"}
CLICKING = {
    "auto": "Closing the hand, or else holding still",
    "close": "Closing or pinching the hand",
    "dwell": "Holding the pointer still",
    "never": "Only a gesture that is bound to a click",
}
HOW_TO_POINT = "To point, hold one open hand up in front of its shoulder, still, for a second."
HOW_TO_POINT_AT_DESK = "To point, show the camera your palm, and hold it still for a second."
_CONDITIONS = "hand", "pose", "player"


class Slider(QWidget):
    """A number in hundredths, with what it means beside it."""

    def __init__(self, title: str, ends: Span, step: float, words: Callable[[float], str]) -> None:
        super().__init__()
        self.title, self._words = title, words
        self.bar = QSlider(Qt.Orientation.Horizontal)
        self.bar.setPageStep(round(100 * step))
        self.bar.setRange(round(100 * ends[0]), round(100 * ends[1]))
        self.bar.setAccessibleName(title)
        self.bar.setFixedHeight(30)
        self.caption = PlainLabel(role="muted")
        self.caption.setFixedWidth(96)
        hbox((self.bar, 1), self.caption, on=self, margins=0)

    @property
    def number(self) -> float:
        return self.bar.value() / 100

    @number.setter
    def number(self, number: float) -> None:
        self.bar.setMaximum(max(self.bar.maximum(), round(100 * number)))
        self.bar.setValue(round(100 * number))

    def describe(self) -> None:
        self.caption.setText(self._words(self.number))
        self.bar.setAccessibleDescription(self.caption.text())


class RangeSliders:
    """One axis of the range, as its size and its middle. Untouched, it keeps its exact ends."""

    def __init__(self, size: Slider, middle: Slider, span: Span) -> None:
        self.size, self.middle = size, middle
        self.span = span

    @property
    def span(self) -> Span:
        size, middle = self.size.number, self.middle.number
        if (size, middle) == self._shown:
            return self._given
        low = round(min(max(middle - size / 2, 0), 1 - size), 3)
        return low, round(low + size, 3)

    @span.setter
    def span(self, span: Span) -> None:
        self._given, self._shown = span, (math.nan, math.nan)
        self.size.number, self.middle.number = span[1] - span[0], sum(span) / 2
        self._shown = self.size.number, self.middle.number


class MouseEditor(Dialog):
    """`follow` is what the form now describes."""

    def __init__(self, parent: QWidget, workspace: Workspace, given: Follow) -> None:
        super().__init__(parent, "Mouse", "Save", 830)
        output = given.action
        assert isinstance(output, MousePointer)
        self.follow, self._workspace = given, workspace
        self._watcher: RangeWatcher | None = None
        self._at_desk = self._was_pressed = False
        self._n_clicks = 0
        self.hand = _choice(HANDS, given.value)
        self.clicking = _choice(CLICKING, output.click)
        self.screens = _choice(_screens(output), output.pointer)
        self.dwell = Slider("Hold still for", (0.2, 3), 0.2, lambda seconds: f"{seconds:.1f} s")
        self.dwell.number = output.dwell_s
        self.across = self._range("Sideways", "Centre", ("left", "right"), output.across)
        self.up = self._range("Up and down", "Height", ("below", "above"), output.up)
        rules = settings_of(FollowRules)
        self.rules = SettingsForm([rules[name] for name in _CONDITIONS], given.table())
        self.preview = ReadingView("the pointer", True, PREVIEW_HEIGHT_PX)
        self.advice, self.verdict = PlainLabel(wrap=True), PlainLabel(wrap=True)
        self.show_range = button("Show my range", self._watch_range)
        self.show_range.setToolTip("For a short reach: fit the screen to where your hand goes")
        self.usual = button("Usual settings", self._use_usual, "flat")
        self._lay_out()
        self._check()
        for box in (self.hand, self.clicking, self.screens):
            box.currentIndexChanged.connect(self._check)
        for slider in self.findChildren(Slider):
            slider.bar.valueChanged.connect(self._check)
        self.rules.changed.connect(self._check)
        self.finished.connect(self._stop_watching)
        self._live = LiveReadings(self, workspace, lambda: [self.follow])
        self._live.measured.connect(self._show)

    def _range(self, size: str, middle: str, sides: tuple[str, str], span: Span) -> RangeSliders:
        def place(value: float) -> str:
            if self._at_desk:
                return "anywhere"
            cm = round(100 * ARM_REACH_M * (value - 0.5))
            return f"{abs(cm)} cm {sides[cm > 0]}" if cm else "at shoulder"

        def length(value: float) -> str:
            return f"{100 * value * (DESK_REACH_M if self._at_desk else ARM_REACH_M):.0f} cm"

        sliders = Slider(size, (MIN_RANGE, 1), 0.04, length), Slider(middle, (0, 1), 0.04, place)
        return RangeSliders(*sliders, span)

    def _lay_out(self) -> None:
        page = QWidget()
        form = form_layout(page)
        form.setContentsMargins(0, 8, 0, 0)
        form.setSpacing(4)
        add_row(form, "Point with", self.hand)
        if self.screens.count() > 1:
            add_row(form, "On", self.screens)
        add_row(form, "Click by", self.clicking)
        add_row(form, self.dwell.title, self.dwell)
        for heading, sliders in (
            ("How far the hand moves to cross the screen", (self.across.size, self.up.size)),
            ("Where the middle is, from your shoulder", (self.across.middle, self.up.middle)),
        ):
            form.addRow(PlainLabel(heading, "muted"))
            for slider in sliders:
                add_row(form, slider.title, slider)
        self.rules.setContentsMargins(0, 8, 0, 0)
        tabs = QTabWidget()
        tabs.setAccessibleName("Settings")
        tabs.addTab(page, "Pointing")
        tabs.addTab(self.rules, "Only while…")
        side = vbox(PlainLabel("Try it here", "heading"))
        for widget in (self.preview, self.advice, self.verdict):
            widget.setFixedWidth(self.preview.minimumWidth())
            side.addWidget(widget)
        side.addStretch()
        columns = hbox((tabs, 1), side, spacing=20)
        self.body.addLayout(columns)
        for place, each in enumerate((self.show_range, self.usual)):
            each.setAutoDefault(False)
            self.footer.insertWidget(place, each)

    def _check(self) -> None:
        self.follow = Follow.of_table(
            self.rules.values()
            | {
                "value": self.hand.currentData(),
                "enabled": self.follow.rules.enabled,
                "pointer": self.screens.currentData(),
                "click": self.clicking.currentData(),
                "dwell_s": self.dwell.number,
                "across": self.across.span,
                "up": self.up.span,
            }
        )
        self.dwell.setEnabled(self.clicking.currentData() in ("auto", "dwell"))
        for slider in self.findChildren(Slider):
            slider.describe()
        for axis in (self.across, self.up):
            axis.middle.setEnabled(not self._at_desk)

    def _use_usual(self) -> None:
        self.across.span, self.up.span, self.dwell.number = ACROSS, UP, DWELL_S
        self.hand.setCurrentIndex(0)
        self.clicking.setCurrentIndex(0)
        self._check()

    def _show(self, readings: Mapping[Follow, Reading]) -> None:
        aim, step = readings.get(self.follow), self._workspace.view.step
        if step and step.body and step.body.at_desk is not self._at_desk:
            self._at_desk = step.body.at_desk
            self._check()
        self.preview.show_reading(aim)
        if isinstance(aim, Aim):
            self._n_clicks += aim.pressed and not self._was_pressed
            self._was_pressed = aim.pressed
            advice, role = f"Your hand has the pointer. Clicks so far: {self._n_clicks}", "good"
        elif self._live.pointer_hint:
            advice, role = self._live.pointer_hint, "warning"
        else:
            advice, role = HOW_TO_POINT_AT_DESK if self._at_desk else HOW_TO_POINT, "muted"
        self.advice.say(advice, role)
        self.advice.setVisible(self._watcher is None)
        if self._watcher is not None:
            self._guide(self._watcher)

    def _guide(self, watcher: RangeWatcher) -> None:
        ready_in_s = RANGE_READY_S - watcher.elapsed_s
        if watcher.is_over:
            self._use_range(watcher)
        elif not watcher.elapsed_s:
            self.verdict.say("Waiting for someone to come into view.", "accent")
        elif ready_in_s > 0:
            self.verdict.say(f"Get your hand ready: {math.ceil(ready_in_s)}", "accent")
        else:
            left_s = math.ceil(ready_in_s + RANGE_SHOWN_S)
            self.verdict.say(f"Draw circles, as large as is comfortable: {left_s}", "accent")

    def _watch_range(self) -> None:
        self._stop_watching()
        self._watcher = RangeWatcher()
        self._workspace.add_listener(self._watcher)
        clicker.rest(self)

    def _stop_watching(self) -> None:
        if self._watcher is not None:
            self._workspace.remove_listener(self._watcher)
            clicker.rest(self, False)
        self._watcher = None

    def _use_range(self, watcher: RangeWatcher) -> None:
        self._stop_watching()
        try:
            hand, self.across.span, self.up.span = watcher.finder.own_range()
        except KinegestError as error:
            self.verdict.say(f"✕ {error}", "danger")
            return
        self.hand.setCurrentIndex(self.hand.findData(hand))
        self._check()
        self.verdict.say("✓ That is your range now.", "good")


def _choice(captions: Mapping[str, str], chosen: str) -> QComboBox:
    box = QComboBox()
    for data, caption in captions.items():
        box.addItem(caption, data)
    box.setCurrentIndex(box.findData(chosen))
    return box


def _screens(output: MousePointer) -> dict[str, str]:
    """Those that are plugged in, where there are several, and the one that is chosen."""
    n_screens = min(len(QGuiApplication.screens()), 6)
    numbers = {*range(1, n_screens + 1)} if n_screens > 1 else set()
    numbers |= {output.screen_number} if output.screen_number else set()
    each = {f"screen {n}": f"Screen {n}, counted from the left" for n in sorted(numbers)}
    return {"all screens": "All screens"} | each
