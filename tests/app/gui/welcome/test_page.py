from contextlib import closing

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QLabel, QPushButton

from app.gui.test_fit import SMALL, overflow, unnamed
from kinegest.control.bindings.arming import ArmState
from kinegest.control.bindings.ready_sets import READY_SETS
from kinegest.profile import Profile, default_folder
from kinegest.recognition.starter import starter_gestures
from kinegest.synthetic import Script
from kinegest_app.gui.welcome import practise


@pytest.fixture(autouse=True)
def short_praise(monkeypatch):
    monkeypatch.setattr(practise, "PRAISE_MS", 1)


def swipe(name="swipe_right", seed=0, **manner):
    return Script(seed=seed).stand(1).gesture(name, **manner).stand(1.2).take()


def own_way(seed):
    """A slow hook to the right, which nobody else would call a swipe."""
    hook = [(-0.1, 0.0), (-0.1, 0.2), (0.1, 0.2), (0.25, 0.2), (0.25, 0.05), (0.1, 0.05)]
    return Script(seed=seed).stand(1).path(hook, speed=0.7).stand(1.2).take()


def test_the_first_start_asks_opens_nothing_and_binds_nothing(newcomer):
    workspace, sensor = newcomer.workspace, newcomer.welcome.sensor
    newcomer.until(lambda: sensor.tiles)
    assert list(sensor.tiles) == ["webcam:name=Desk", "kinect:v2", "demo"]
    words = {each.text(): each.textFormat() for each in sensor.findChildren(QLabel)}
    (lacking,) = (each for each in sensor.findChildren(QPushButton) if "v1" in each.text())
    newcomer.click(lacking)
    assert sensor.note.text() == "Install its runtime."
    assert words["<b>Desk</b> & camera"] == Qt.TextFormat.PlainText
    assert newcomer.opened == [] and workspace.source is None
    assert [each.name for each in workspace.gestures] == [each.name for each in starter_gestures()]
    assert not workspace.control.bindings.entries


@pytest.mark.parametrize("n_steps", [0, 1, 4])
def test_it_can_be_skipped_at_any_step_and_leaves_nothing_bound(newcomer, start, n_steps):
    welcome = newcomer.welcome
    if n_steps:
        newcomer.choose(job="slides" if n_steps > 2 else None)
    while welcome.steps.index(welcome.step) < n_steps:
        newcomer.click(welcome.onward)
    newcomer.click(welcome.skip)
    assert newcomer.live.isVisible() and newcomer.window.top_bar.isVisible()
    assert newcomer.workspace.source is not None
    assert not newcomer.workspace.control.bindings.entries
    assert n_steps == 0 or newcomer.workspace.control.state is ArmState.ARMED
    newcomer.window.close()
    with closing((again := start()).workspace):
        assert again.live.isVisible()


def test_someone_with_a_profile_is_not_stopped_and_finds_it_in_the_menu(start):
    with Profile(default_folder(), write=True) as profile:
        binding = READY_SETS["Slides"][0].binding("wave")
        profile.edit_bindings("bind", lambda file: file.add([binding]))
    with closing((user := start()).workspace):
        assert user.live.isVisible()
        user.pick(user.window.top_bar.more, "Welcome: set up a job…")
        user.choose(job="slides")
        assert user.welcome.practise.practice.gesture.name == "wave"
        user.make(swipe("wave"))
        assert user.welcome.practise.ticks.count == 1
        assert {each.result for each in user.workspace.control.recent} == {"rehearsed"}


def test_the_keyboard_alone_goes_through_it_and_every_step_fits(newcomer):
    window, welcome = newcomer.window, newcomer.welcome
    window.resize(*SMALL)
    newcomer.until(lambda: welcome.sensor.tiles)
    for step in (*welcome.steps[:4], welcome.practise, welcome.trial):
        newcomer.reaches(step)
        for _ in range(3):
            QApplication.processEvents()
        assert (overflow(window, "welcome"), unnamed(window)) == ((0, 0), [])
        newcomer.qtbot.keyClick(window.focusWidget(), Qt.Key.Key_Return)
    assert newcomer.workspace.control.bindings.summary("swipe_right") == "Press Page Down"
    assert len(newcomer.live.stage.legend.entries) == 2


def test_the_view_says_what_to_change_and_marks_the_edge(newcomer):
    newcomer.choose()
    step = newcomer.welcome.view
    newcomer.make(Script(place=(1.3, 2.2)).stand(0.2).take())
    newcomer.until(lambda: step.advice.text() == "Move to your left")
    assert list(step.view.framing.crowded_edges) == [False, False, True, False]
    newcomer.make(Script().stand(2).take())
    newcomer.until(lambda: step.advice.text() == "✓ In view")


def test_each_try_gets_a_tick_or_a_reason_and_one_press_learns_the_users_way(newcomer):
    newcomer.choose(job="slides")
    step = newcomer.welcome.practise
    newcomer.make(swipe())
    assert (step.ticks.count, step.reason.text()) == (1, "")
    newcomer.make(swipe("swipe_left"))
    assert "swipe left" in step.reason.text() and not step.practice.misses
    for seed in (1, 2):
        assert not step.learn.isVisible()
        newcomer.make(own_way(seed))
        newcomer.until(lambda seed=seed: len(step.practice.misses) == seed)
    newcomer.until(step.learn.isVisible)
    assert (step.ticks.count, step.verdict.text()) == (1, "Not quite")

    newcomer.click(step.learn)
    newcomer.banner("learned your way")
    newcomer.trained()
    assert newcomer.workspace.profile.gesture("swipe_right").takes
    newcomer.make(own_way(3))
    assert step.ticks.count == 2


def test_the_mouse_is_practised_inside_the_window_and_bound_only_at_the_end(newcomer):
    newcomer.choose(job="mouse")
    welcome, workspace = newcomer.welcome, newcomer.workspace
    raised = Script().stand(1).path([(0.05, 0.0), (0.06, 0.02)], lower=False).stand(2).take()
    newcomer.make(raised)
    newcomer.until(lambda: welcome.practise.ticks.count == 1)
    newcomer.click(welcome.onward)
    newcomer.make(raised)
    newcomer.until(lambda: welcome.trial.practice_screen.aim)
    assert not workspace.control.pointer_on
    newcomer.click(welcome.onward)
    assert workspace.control.pointer_on


@pytest.mark.parametrize(("job", "page"), [("own", "teaching"), ("exercises", "exercises")])
def test_the_jobs_that_have_a_page_of_their_own_lead_there(newcomer, job, page):
    newcomer.choose(job=job)
    assert newcomer.window.page(page).isVisible()
    assert newcomer.workspace.control.state is not ArmState.REHEARSING
