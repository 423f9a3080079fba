"""Every page fits a small screen, and can be used by keyboard and with a screen reader."""

import os
import subprocess
import sys

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible
from PySide6.QtWidgets import QApplication, QLabel, QTabWidget, QWidget

from kinegest.control.bindings.ready_sets import MOUSE_SET, READY_SETS
from kinegest.control.following.follow import Follow
from kinegest.session.reports import Level
from kinegest_app.gui.bindings.editor import BindingEditor
from kinegest_app.gui.bindings.follow_editor import FollowEditor
from kinegest_app.gui.bindings.mouse_editor import MouseEditor
from kinegest_app.gui.bindings.ready_set import ReadySetDialog
from kinegest_app.gui.main_window import PAGES
from kinegest_app.gui.shell.zone_dialog import ZoneDialog
from kinegest_app.gui.widgets.scroller import Scroller

SMALL = (960, 500)
DEEPEST_NESTING = 20
DOUBLE_SCALE = """
from PySide6.QtWidgets import QApplication
from kinegest_app.gui.display import start_qt
from kinegest_app.gui.main_window import PAGES, MainWindow
from kinegest_app.gui.theme import apply_theme
from kinegest_app.gui.workspace import Workspace

start_qt()
apply_theme("dark")
window = MainWindow(Workspace())
window.show()
for name in PAGES:
    window.show_page(name)
    QApplication.processEvents()
    print(window.width() * window.devicePixelRatio(), window.height() * window.devicePixelRatio())
window.close()
"""


@pytest.fixture
def small(app, session):
    app.replay(session)
    app.until(lambda: len(app.live.events.rows) >= 2)
    app.window.resize(*SMALL)
    app.until(lambda: app.window.size().toTuple() == SMALL)
    return app


def every_page(window):
    for name in PAGES:
        window.show_page(name)
        tabs = window.page(name).findChild(QTabWidget, options=Qt.FindDirectChildrenOnly)
        for index in range(tabs.count() if tabs else 1):
            if tabs:
                tabs.setCurrentIndex(index)
            settle(window)
            yield name


def settle(window):
    """A size comes from the display, and a change of layout climbs one widget in each round."""
    while window.windowHandle().size() != window.size():
        QApplication.processEvents()
    for _ in range(DEEPEST_NESTING):
        QApplication.sendPostedEvents()


def overflow(window, name):
    settle(window)
    scroller = window.page(name).parent().parent().parent()
    assert isinstance(scroller, Scroller)
    return scroller.horizontalScrollBar().maximum(), scroller.verticalScrollBar().maximum()


def unnamed(root):
    """Each with its ancestors, so that a failure says where it is."""
    return [
        " in ".join(type(each).__name__ for each in (control, control.parent(), root))
        for control in root.findChildren(QWidget)
        if control.focusPolicy() & Qt.TabFocus
        and control.focusProxy() is None
        and control.window() is root.window()
        and not any(map(str.isalnum, name_of(control)))
    ]


def name_of(control):
    spoken = QAccessible.queryAccessibleInterface(control).text(QAccessible.Name)
    return control.accessibleName() or spoken


def test_every_page_fits_960_by_500(small):
    window = small.window
    assert {name: overflow(window, name) for name in every_page(window)} == dict.fromkeys(
        PAGES, (0, 0)
    )
    assert window.size().toTuple() == SMALL
    assert window.top_bar.tabs.width() >= window.top_bar.tabs.sizeHint().width()
    window.show_page("live")
    (words,) = (e for e in small.live.events.rows[0].answers.findChildren(QLabel))
    assert words.text() == "That was" and words.width() >= words.sizeHint().width()
    answers = small.live.events.rows[0].answers
    assert answers.visibleRegion().boundingRect().width() >= answers.minimumSizeHint().width()


def test_no_page_needs_more_room_for_having_had_more(small):
    """Such a page would overflow for a moment as the window shrinks."""
    window, needed = small.window, []
    for size in (SMALL, (1280, 1000)):
        window.resize(*size)
        needed.append([window.page(name).minimumSizeHint().height() for name in every_page(window)])
    assert all(after <= before for before, after in zip(*needed, strict=True))


def test_long_names_and_notices_do_not_push_the_window_off_the_screen(small, tmp_path, session):
    small.workspace.edit(lambda profile: profile.rename("swipe_left", "W" * 200))
    small.replay(session.rename(tmp_path / f"{'W' * 100}.csv"))
    small.window.top_bar.profile_menu.button.setText("W" * 100)
    for number in range(3):
        small.workspace.notify(f"Fault {number}. " * 60, Level.ERROR)
    small.until(lambda: len(small.window.banners.shown) == 3)
    for _ in every_page(small.window):
        assert small.window.size().toTuple() == SMALL
        tabs = small.window.top_bar.tabs
        assert tabs.width() >= tabs.sizeHint().width()


@pytest.mark.skipif(sys.platform != "linux", reason="needs Xvfb")
def test_every_page_fits_a_full_hd_screen_at_double_scale():
    screen = ["xvfb-run", "-a", "-s", "-screen 0 1920x1080x24"]
    lines = subprocess.run(
        [*screen, sys.executable, "-c", DOUBLE_SCALE],
        env=os.environ | {"QT_SCALE_FACTOR": "2", "QT_QPA_PLATFORM": "xcb"},
        capture_output=True,
        text=True,
        check=True,
    ).stdout.splitlines()
    sizes = [tuple(map(float, line.split())) for line in lines]
    assert len(sizes) == len(PAGES)
    assert all(1600 < width <= 1920 and height <= 1080 - 48 for width, height in sizes)


def test_every_control_has_a_name(small):
    window = small.window
    bindings = [role.binding("swipe_left") for role in READY_SETS["Slides"]]
    small.workspace.edit_bindings(lambda file: file.add(bindings))
    list(every_page(window))
    editor = BindingEditor(window, small.workspace, "swipe_left", None)
    found = unnamed(window) + unnamed(ZoneDialog(None, window))
    found += unnamed(FollowEditor(window, small.workspace, "New value", {}))
    found += unnamed(MouseEditor(window, small.workspace, Follow.of_table(MOUSE_SET)))
    found += unnamed(ReadySetDialog(window, small.workspace, "Slides"))
    for index in range(editor.kind.count()):
        editor.kind.setCurrentIndex(index)
        found += unnamed(editor)
    assert found == []


def press_tab(app):
    app.qtbot.keyClick(app.window.focusWidget(), Qt.Key_Tab)
    return app.window.focusWidget()


def test_tab_goes_round_every_page_in_reading_order(small):
    window = small.window
    for name in every_page(window):
        window.top_bar.tabs.setFocus()
        visited = []
        while (control := press_tab(small)) is not window.top_bar.tabs:
            assert control not in visited, f"Tab is trapped on the {name} page"
            visited.append(control)
        assert any(window.page(name).isAncestorOf(each) for each in visited)
        if name == "live":
            live = small.live
            answers = [b for row in live.events.rows for b in (row.confirm, row.other, row.nothing)]
            assert visited[-len(answers) - 1 :] == [live.events.near_misses, *answers]
            assert visited.index(live.gestures.rows[1]) < visited.index(live.timeline.plot)


def test_the_keyboard_opens_a_gestures_menu_and_chooses_a_stretch(small):
    live = small.live
    small.qtbot.keyClick(live.gestures.rows[0], Qt.Key_Space)
    menu = QApplication.activePopupWidget()
    assert menu.actions()[0].text() == "Bind to an action…"
    menu.close()

    plot = live.timeline.plot
    small.until(lambda: plot.timeline.moments)
    for modifier in (Qt.NoModifier, Qt.NoModifier, Qt.ShiftModifier):
        small.qtbot.keyClick(plot, Qt.Key_Left, modifier)
    end = plot.timeline.moments[-1].time
    assert plot.timeline.chosen_take().clock[[0, -1]] == pytest.approx(
        [end - 1.8, end - 0.4], abs=0.05
    )
    assert live.timeline.make_take.isVisible()
