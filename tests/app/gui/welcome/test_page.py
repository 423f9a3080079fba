from contextlib import closing

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QPushButton

from app.gui.test_fit import SMALL, overflow, settle, unnamed
from control.actions.receivers import OtherApplication
from kinegest.control.bindings.arming import ArmState
from kinegest.control.bindings.ready_sets import READY_SETS
from kinegest.profile import Profile, default_folder
from kinegest.recognition.starter import starter_gestures
from kinegest.synthetic import Script, gesture_take
from kinegest_app.gui.bindings.choices import adopt_starters
from teaching.pupil import performance
from workouts import acted, exercise, repetition, squat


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
    (safety := window.page("bindings").safety).refresh()
    newcomer.until(lambda: welcome.sensor.tiles)
    for step in (*welcome.steps[:4], welcome.practise, welcome.trial):
        newcomer.reaches(step)
        assert (overflow(window, "welcome"), unnamed(window)) == ((0, 0), [])
        newcomer.qtbot.keyClick(window.focusWidget(), Qt.Key.Key_Return)
    assert newcomer.workspace.control.bindings.summary("swipe_right") == "Press Page Down"
    assert len(newcomer.live.stage.legend.entries) == 2
    assert not isinstance(window.focusWidget(), QPushButton)
    window.show_page("bindings")
    assert safety.badge.isChecked()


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
        assert len(step.practice.misses) == seed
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
    newcomer.until(lambda: welcome.practise.practice.n_ticks == 1)
    newcomer.click(welcome.onward)
    newcomer.make(raised)
    newcomer.until(lambda: welcome.trial.practice_screen.aim)
    assert not workspace.control.pointer_on
    newcomer.click(welcome.onward)
    assert workspace.control.pointer_on


def take_the_lesson(newcomer, takes, **kind):
    """With the one key that Start needs, on the smallest screen."""
    window = newcomer.window
    page = window.page("teaching")
    assert page.setup.isVisible() and newcomer.workspace.control.state is ArmState.ARMED
    settle(window)
    assert all(is_whole(each) for each in (page.setup.start, *page.setup.steps))
    newcomer.qtbot.keyClick(window.focusWidget(), Qt.Key.Key_Return)
    newcomer.until(lambda: page.coach.lesson)
    newcomer.play(newcomer.workspace.source, performance(takes, **kind))
    newcomer.until(lambda: page.coach.clashes is not None)
    newcomer.trained()
    return page


def is_whole(widget):
    return widget.visibleRegion().boundingRect().size() == widget.size()


@pytest.mark.parametrize("movement", ["wave", "circle_clockwise"])
def test_an_own_gesture_is_taught_tried_and_bound_and_no_ready_one_steals_it(
    newcomer, answer, movement
):
    newcomer.window.resize(*SMALL)
    newcomer.choose(job="own")
    page = take_the_lesson(newcomer, [gesture_take(movement, seed=seed) for seed in range(3)])
    profile = newcomer.workspace.profile
    assert [each.name for each in profile.gestures if not profile.is_on(each.name)] == [movement]
    newcomer.banner("Switched off the ready")
    newcomer.make(swipe(movement, seed=9))
    assert page.trial.headline.text() == "It works"

    answer(lambda editor: editor.settings.fields["keys"].field.setText("a"))
    newcomer.click(page.trial.bind)
    with closing(OtherApplication()) as program:
        newcomer.until(lambda: not newcomer.window.isActiveWindow())
        newcomer.make(swipe(movement, seed=10))
        newcomer.until(lambda: newcomer.workspace.control.recent)
        assert program.presses() == ["a"]
    assert newcomer.n_clicks <= 4


def test_a_ready_gesture_comes_back_if_the_lesson_is_discarded_or_it_gets_a_job(newcomer):
    newcomer.window.resize(*SMALL)
    newcomer.choose(job="own")
    workspace = newcomer.workspace
    page = take_the_lesson(newcomer, [gesture_take("wave", seed=seed) for seed in range(3)])
    newcomer.click(page.trial.discard)
    assert "my gesture" not in workspace.profile and workspace.profile.is_on("wave")
    workspace.undo()
    assert "my gesture" in workspace.profile and not workspace.profile.is_on("wave")
    adopt_starters(workspace, ["wave"])
    assert workspace.profile.is_on("wave")


def test_a_ready_gesture_that_has_a_job_stays_on_and_its_clash_fits(newcomer):
    newcomer.window.resize(*SMALL)
    newcomer.choose(job="own")
    newcomer.workspace.edit_bindings(
        lambda file: file.add([READY_SETS["Media"][0].binding("wave")])
    )
    page = take_the_lesson(newcomer, [gesture_take("wave", seed=seed) for seed in range(3)])
    assert [each.other.name for each in page.coach.clashes] == ["wave"]
    assert newcomer.workspace.profile.is_on("wave")
    assert overflow(newcomer.window, "teaching") == (0, 0)


def test_an_exercise_is_taught_tried_and_counted_in_a_workout(newcomer):
    newcomer.window.resize(*SMALL)
    newcomer.choose(job="exercises")
    teaching = take_the_lesson(newcomer, exercise(squat).takes, exercise=True)
    newcomer.make(acted(squat, repetition()))
    assert teaching.trial.headline.text() == "It works"
    newcomer.click(teaching.trial.bind)
    page = newcomer.window.page("exercises")
    newcomer.click(page.plan.start)
    newcomer.make(acted(squat, repetition(), repetition()))
    assert page.workout.number.text() == "2/10" and newcomer.n_clicks <= 5

    newcomer.workspace.teach()
    assert teaching.setup.movement.isChecked()
    newcomer.window.show_page("welcome")
    newcomer.choose(job="exercises")
    assert page.isVisible()


def test_nothing_is_learned_from_the_demo(newcomer):
    newcomer.choose(job="own")
    page = newcomer.window.page("teaching")
    newcomer.click(page.setup.rehearse)
    newcomer.workspace.sources.open("demo")
    assert page.setup.isVisible() and "demo" in page.setup.note.text()
    assert not (page.setup.start.isEnabled() or page.setup.rehearse.isEnabled())
