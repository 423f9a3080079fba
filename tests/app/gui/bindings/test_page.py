import pytest
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QLabel

from kinegest.control.actions.registry import ACTIONS
from kinegest.control.bindings.arming import ArmState
from kinegest.control.bindings.binding import Wake
from kinegest.profile import create_profile
from kinegest.synthetic import gesture_take
from kinegest_app.gui.bindings import countdown
from kinegest_app.gui.bindings.choices import adopt_starters
from kinegest_app.gui.bindings.editor import BindingEditor
from kinegest_app.gui.bindings.form import from_lines, to_lines
from kinegest_app.gui.bindings.key_recorder import KeyRecorder
from kinegest_app.gui.shell.cautions import Cautions
from session.rig import write_bindings

PATIENCE_MS = 120_000
Key, Held = Qt.Key, Qt.KeyboardModifier
EXAMPLES = {
    "keys": {"keys": "Ctrl + W", "hold_s": 0.125},
    "text": {"text": "two\nlines"},
    "click": {"click": "double"},
    "scroll": {"scroll": "up", "steps": 9},
    "run": {"run": ["tool", "", " a "], "wait": False},
    "osc": {"osc": "desk:9000/go", "arguments": []},
    "midi": {"midi": "note 60", "channel": 3},
    "http": {"http": "http://lamp/on", "method": "PUT", "body": "", "headers": ["A: b"]},
    "control": {"control": "toggle"},
    "profile": {"profile": "Media"},
}


@pytest.fixture
def given_bindings(qtbot, workspace, page):
    def write(*tables):
        workspace.edit(lambda each: write_bindings(each.bindings_path, *tables))
        qtbot.waitUntil(lambda: len(page.rows) == len(tables))

    return write


@pytest.fixture
def editor(qtbot, page, workspace):
    editor = BindingEditor(page, workspace, "push")
    editor.show()
    return editor


def texts(widget):
    return " ".join(label.text() for label in widget.findChildren(QLabel))


def test_a_new_user_gets_next_and_previous_slide_in_two_clicks(qtbot, workspace, page, answer):
    assert "No gesture does anything yet" in texts(page)
    answer()
    page.sets["Slides"].click()
    taught = [gesture.name for gesture in workspace.profile.gestures]
    assert {name: workspace.control.bindings.summary(name) for name in taught} == {
        "swipe_right": "Press Page Down",
        "swipe_left": "Press Page Up",
    }
    qtbot.waitUntil(lambda: len(page.rows) == 2)


def test_only_the_chosen_ready_gesture_is_added_beside_the_users_own_gestures(workspace):
    workspace.edit(lambda profile: profile.add_takes("hello", [gesture_take("wave")]))
    adopt_starters(workspace, ["swipe_left"])
    assert {gesture.name for gesture in workspace.profile.gestures} == {"hello", "swipe_left"}


def test_keys_are_recorded_and_saved_with_gestures_paused_meanwhile(qtbot, page, board, answer):
    def fill(dialog):
        assert board.dispatcher.state is ArmState.PAUSED
        assert not dialog.confirm.isEnabled()
        record = dialog.settings.fields["keys"].record
        record.click()
        qtbot.keyClick(record, Key.Key_Right, Held.ControlModifier)
        dialog.rules.fields["cooldown_s"].setValue(2)

    board.set_armed(True)
    answer(fill)
    page.bind("wave")
    saved = {"gesture": "wave", "keys": "ctrl+right", "cooldown_s": 2}
    assert [binding.table() for binding in board.file.load()] == [saved]
    assert board.dispatcher.state is ArmState.ARMED


@pytest.mark.parametrize(
    ("key", "held", "text"),
    [
        (Key.Key_Escape, Held.NoModifier, "esc"),
        (Key.Key_Return, Held.NoModifier, "enter"),
        (Key.Key_Tab, Held.NoModifier, "tab"),
        (Key.Key_Space, Held.NoModifier, "space"),
        (Key.Key_PageDown, Held.NoModifier, "page_down"),
        (Key.Key_Shift, Held.NoModifier, "shift"),
        (Key.Key_A, Held.ControlModifier | Held.ShiftModifier, "ctrl+shift+a"),
        (Key.Key_Plus, Held.ControlModifier | Held.ShiftModifier, "ctrl+plus"),
    ],
)
def test_any_key_can_be_recorded_without_acting_on_the_dialog(qtbot, editor, key, held, text):
    recorder = editor.settings.fields["keys"]
    recorder.record.click()
    qtbot.keyClick(recorder.record, key, held)
    assert editor.binding.action.keys == text
    assert editor.isVisible()
    assert not recorder.record.isChecked()


def test_a_mistake_is_explained_and_cannot_be_saved(editor):
    editor.settings.fields["keys"].field.setText("ctrl+rigth")
    assert "Did you mean 'right'" in editor.verdict.text()
    assert not editor.confirm.isEnabled()


def test_an_action_is_tested_from_the_editor(qtbot, editor, osc, monkeypatch):
    monkeypatch.setattr(countdown, "TICK_MS", 1)
    editor.kind.setCurrentText(ACTIONS["osc"].title)
    editor.settings.fields["osc"].setText(f"127.0.0.1:{osc.port}/cue")
    editor.settings.fields["arguments"].setPlainText('1\n"2"\ngo')
    editor.test.click()
    qtbot.waitUntil(lambda: "Tested" in editor.verdict.text(), timeout=PATIENCE_MS)
    assert osc.everything() == [("/cue", 1, "2", "go")]


@pytest.mark.parametrize("word", ACTIONS)
def test_opening_and_saving_a_binding_changes_nothing(page, board, given_bindings, answer, word):
    given_bindings({"gesture": "<b>x", "enabled": False, "hand": "left open"} | EXAMPLES[word])
    before, saveable = board.file.text(), []
    answer(lambda dialog: saveable.append(dialog.confirm.isEnabled()))
    page.bind("<b>x")
    assert saveable == [True]
    assert board.file.text() == before


@given(st.lists(st.text(min_size=1) | st.integers() | st.booleans() | st.floats(0, 9)))
def test_osc_arguments_survive_the_form(values):
    assert from_lines(to_lines(values, typed=True), typed=True) == values


def test_test_counts_down_then_sends_the_keys(
    qtbot, page, workspace, given_bindings, other_application, monkeypatch
):
    monkeypatch.setattr(countdown, "TICK_MS", 1)
    given_bindings({"gesture": "push", "keys": "right"})
    with qtbot.waitSignal(workspace.performed, timeout=PATIENCE_MS):
        page.rows[0].test.click()
        assert page.rows[0].test.text() == "in 3…"
        assert other_application.presses() == []
    assert other_application.presses() == ["Right"]


def test_a_failure_shows_on_its_row_and_as_a_notice(qtbot, workspace, page, given_bindings, web):
    Cautions(workspace)
    given_bindings({"gesture": "*", "http": f"{web.url}/status/404"})
    with qtbot.waitSignal(workspace.noticed, timeout=PATIENCE_MS) as notice:
        workspace.test(page.rows[0].binding)
    shown = (notice.args[0].text, page.rows[0].status.text(), page.recent.list.item(0).text())
    assert all("answered 404" in text for text in shown)


def test_a_binding_is_switched_off_deleted_and_brought_back(
    qtbot, workspace, page, board, given_bindings
):
    given_bindings({"gesture": "push", "keys": "a"})
    page.rows[0].on.click()
    qtbot.waitUntil(lambda: not page.rows[0].binding.rules.enabled)
    before = board.file.text()
    with qtbot.waitSignal(workspace.noticed) as notice:
        page.rows[0].delete.click()
    assert board.bindings.items == ()
    notice.args[0].action[1]()
    assert board.file.text() == before
    workspace.redo()
    assert board.bindings.items == ()


def test_recent_actions_belong_to_the_open_profile(qtbot, workspace, page, board, given_bindings):
    create_profile("other")
    given_bindings({"gesture": "a", "control": "arm"}, {"gesture": "b", "profile": "other"})
    for binding in board.bindings:
        with qtbot.waitSignal(workspace.performed, timeout=PATIENCE_MS):
            board.dispatcher.test(binding)
        assert page.recent.list.count() == (binding.gesture == "a")
    assert workspace.profile.name == "other"


def test_only_the_imported_commands_that_are_ticked_are_allowed(
    page, board, given_bindings, answer
):
    board.file.mark_imported()
    given_bindings({"gesture": "a", "run": ["one"]}, {"gesture": "b", "run": ["two"]})
    assert not page.rows[0].test.isEnabled()
    page.rows[1].on.click()
    answer(lambda dialog: next(iter(dialog.boxes.values())).click())
    page.review()
    assert [binding.allowed for binding in board.bindings] == [True, False]


def test_a_slip_in_a_hand_edit_is_shown_and_the_old_bindings_stay(
    qtbot, page, board, given_bindings
):
    given_bindings({"gesture": "push", "keys": "a"})
    write_bindings(board.file.path, {"gesture": "push", "kyes": "b c"})
    qtbot.waitUntil(lambda: "Did you mean 'keys'" in texts(page), timeout=PATIENCE_MS)
    assert board.bindings.summary("push") == "Press A"
    write_bindings(board.file.path, {"gesture": "push", "keys": "b"})
    qtbot.waitUntil(lambda: board.bindings.summary("push") == "Press B", timeout=PATIENCE_MS)


def test_a_wake_gesture_is_chosen(qtbot, switch, workspace, page, board):
    board.set_armed(True)
    page.safety.wake.setCurrentIndex(page.safety.wake.findData("wave"))
    page.safety.wake.activated.emit(0)
    assert board.file.load().wake == Wake("wave")
    assert "wave" in workspace.profile
    qtbot.waitUntil(lambda: switch.text() == "Asleep")


def test_a_binding_for_a_player_who_comes_is_made_and_edited(qtbot, workspace, page, board, answer):
    def fill(dialog):
        dialog.gesture.setCurrentText("Someone comes")
        dialog.kind.setCurrentText(ACTIONS["osc"].title)
        dialog.settings.fields["osc"].setText("127.0.0.1:9000/hello")
        dialog.settings.fields["details"].findChildren(QCheckBox)[1].setChecked(True)
        dialog.rules.fields["player"].setValue(2)

    answer(fill)
    page.add.click()
    table = {"when": "comes", "osc": "127.0.0.1:9000/hello", "details": ("player",), "player": 2}
    assert [each.table() for each in board.bindings] == [table]
    qtbot.waitUntil(lambda: "Someone comes" in texts(page) and "no player 2" in texts(page))
    (binding,) = board.bindings
    assert BindingEditor(page, workspace, binding.gesture, binding).binding == binding


def test_the_arm_key_cannot_be_the_disarm_key(page, board, answer):
    for typed, kept in (("shift+f9", ("ctrl", "shift", "f7")), ("alt+f8", ("alt", "f8"))):
        answer(lambda dialog, typed=typed: dialog.findChild(KeyRecorder).field.setText(typed))
        page.safety.arm_key.click()
        assert board.arm_key.chord == kept


def test_tab_reaches_each_field_of_another_action_in_turn(editor):
    editor.kind.setCurrentText(ACTIONS["http"].title)
    editor.settings.show()
    editor.kind.setFocus()
    reached = [editor.focusNextChild() and editor.focusWidget().accessibleName() for _ in range(6)]
    assert reached == ["URL", "Method", "Body", "Headers", "Pass on person", "Pass on player"]
