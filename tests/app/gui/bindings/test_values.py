import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton, QAbstractSpinBox, QComboBox, QLineEdit, QWidget

from kinegest.control.bindings.ready_sets import MOUSE_SET
from kinegest.control.following.follow import OUTPUTS, Follow
from kinegest_app.gui.bindings.follow_editor import FollowEditor
from kinegest_app.gui.bindings.mouse_editor import MouseEditor
from puppet import CLOSED, OPEN, Puppet, aiming
from session.rig import Sensor

EXAMPLES = {
    "osc": {"value": "room.x", "osc": "localhost:9000/x", "range": (-0.125, 1000.0)},
    "midi": {"value": "untaught", "midi": "cc 7", "range": (127, 0), "hand": "closed"},
    "scroll": {"value": "head.z", "scroll": "left", "steps": 3, "part": (0.9, 0.1)},
    "keys": {"value": "hands.distance", "keys": "a", "opposite": "b", "player": 2},
    "hold": {"value": "room.z", "hold": "shift", "enabled": False, "pose": "arms up"},
}


@pytest.fixture
def show(qtbot, workspace):
    """Play a puppet on a sensor, and wait until all its frames are in."""
    workspace.sources.use(sensor := Sensor(), "kinect")

    def play(puppet):
        for frame in puppet.frames:
            n_frames = workspace.view.n_frames
            sensor.send(frame)
            while workspace.view.n_frames == n_frames:
                qtbot.wait(0)

    return play


def opened(page, workspace, table):
    editor = FollowEditor(page, workspace, "Edit value", table)
    editor.show()
    return editor


@pytest.mark.parametrize("word", [word for word in OUTPUTS if word != "pointer"])
def test_the_editor_keeps_every_setting_and_names_every_control(page, workspace, word):
    editor = opened(page, workspace, EXAMPLES[word])
    assert editor.follow == Follow.of_table(EXAMPLES[word])
    for control in editor.findChildren(QWidget):
        inner = isinstance(control.parent(), QAbstractSpinBox | QComboBox)
        if control.isVisible() and control.focusPolicy() & Qt.FocusPolicy.TabFocus and not inner:
            if isinstance(control, QAbstractSpinBox | QComboBox | QLineEdit):
                assert control.accessibleName()
            elif isinstance(control, QAbstractButton):
                assert control.text()
    editor.kind.setFocus()
    editor.focusNextChild()
    assert editor.settings.fields[word].isAncestorOf(editor.focusWidget())


def test_a_value_is_added_with_its_meter_running_and_then_deleted(qtbot, page, board, show, answer):
    def fill(editor):
        editor.value.setCurrentIndex(editor.value.findData("room.x"))
        assert not editor.confirm.isEnabled()
        editor.settings.fields["osc"].setText("nowhere")
        assert "not an OSC target" in editor.verdict.text()
        editor.kind.setCurrentIndex(editor.kind.findData("scroll"))
        qtbot.wait(80)
        show(Puppet(place=(1.0, 0.4, 2.5)).wait(0.2))
        qtbot.waitUntil(lambda: editor.meter.reading == 0.75)

    answer(fill)
    page.add_value.click()
    assert [each.table() for each in board.bindings.follows] == [
        {"value": "room.x", "scroll": "up"}
    ]
    qtbot.waitUntil(lambda: len(page.rows) == 1)
    board.set_armed(False)
    qtbot.wait(80)
    show(Puppet(place=(-1.0, 0.4, 2.5)).wait(0.2))
    qtbot.waitUntil(lambda: page.rows[0].meter.reading == 0.25)
    page.rows[0].delete.click()
    assert board.bindings.follows == ()


def test_the_mouse_set_takes_two_clicks_and_is_never_added_twice(page, board, answer):
    for _ in range(2):
        answer()
        page.sets["Mouse"].click()
    assert [follow.table() for follow in board.bindings.follows] == [MOUSE_SET]


def mouse_editor(page, workspace, **settings):
    editor = MouseEditor(page, workspace, Follow.of_table(MOUSE_SET | settings))
    editor.show()
    return editor


def test_the_mouses_settings_are_kept_and_told_in_plain_words(page, workspace):
    given = {"value": "hand_left", "pointer": "screen 2", "up": (0.105, 0.2), "click": "dwell"}
    given |= {"dwell_s": 7.5, "pose": "arms up", "enabled": False}
    editor = mouse_editor(page, workspace, **given)
    assert editor.follow == Follow.of_table(given) and editor.height() <= 500
    editor.across.size.number, editor.across.middle.number = 0.2, 0.95
    assert editor.follow.action.across == (0.8, 1.0)
    captions = [each.caption.text() for each in (editor.across.size, editor.up.middle)]
    assert captions == ["22 cm", "38 cm below"]


def test_the_preview_says_why_a_hand_has_no_pointer(qtbot, page, workspace, show):
    editor = mouse_editor(page, workspace)
    show(puppet := Puppet(state=CLOSED).move(0.7, right=aiming(0.5, 0.5)).wait(1.3))
    qtbot.waitUntil(lambda: "open your hand" in editor.advice.text())
    n_shown = len(puppet.frames)
    puppet.frames = puppet.hand(OPEN, 1.5).frames[n_shown:]
    show(puppet)
    qtbot.waitUntil(lambda: "has the pointer" in editor.advice.text())


def test_a_user_shows_a_range_of_their_own(qtbot, page, workspace, show):
    editor = mouse_editor(page, workspace)
    editor.show_range.click()
    puppet = Puppet()
    for angle in np.linspace(0, 12 * np.pi, 96):
        puppet.move(0.1, left=(0.06 * np.cos(angle), -0.3 + 0.04 * np.sin(angle), -0.25))
    show(puppet)
    qtbot.waitUntil(lambda: editor.follow.value == "hand_left")
    output = editor.follow.action
    assert [*output.across, *output.up] == pytest.approx([0.45, 0.55, 0.19, 0.26], abs=0.015)


def test_an_imported_value_is_reviewed(qtbot, page, workspace, board, answer):
    workspace.edit_bindings(lambda f: (f.add([Follow.of_table(MOUSE_SET)]), f.mark_imported()))
    qtbot.waitUntil(lambda: [row.edit.text() for row in page.rows] == ["Review"])
    assert board.bindings.live_follows == ()
    answer(lambda dialog: [box.setChecked(True) for box in dialog.boxes.values()])
    page.review()
    assert len(board.bindings.live_follows) == 1
