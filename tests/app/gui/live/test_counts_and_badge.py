"""Several people, the counts and the badge, in the window."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from PySide6.QtCore import Qt, QTimer

from crowd import person, together
from kinegest import STARTER_MODEL
from kinegest.control.actions.control import Control
from kinegest.control.bindings.arming import ArmState
from kinegest.control.bindings.binding import Binding, Bindings, Rules, Wake
from kinegest.profile import create_profile
from kinegest.recognition.engine import Player, Step
from kinegest.skeleton import Body, Frame, Joint
from kinegest.storage.formats import write_recording
from kinegest.storage.recording import Recording
from kinegest.synthetic import Script
from kinegest.synthetic.desk import desk_take
from kinegest_app.gui.bindings.badge import BADGE, Badge, badge_words
from kinegest_app.state.preferences import Preferences
from kinegest_app.state.sources import usual_settings


@pytest.fixture
def played(app, tmp_path):
    """Two players have each swiped once."""
    menu = app.window.top_bar.source_menu.button.menu()
    menu.aboutToShow.emit()
    (people,) = (each.menu() for each in menu.actions() if each.text().startswith("People"))
    people.actions()[1].trigger()
    swipe = Script(seed=7).stand(1).gesture("swipe_left").stand(1)
    frames = together(person(5, swipe), person(6, swipe, x=1))
    write_recording(tmp_path / "two.csv", Recording.of_frames(frames))
    app.replay(tmp_path / "two.csv")
    return app


def shown(app):
    return {row.name: row.count.text() for row in app.live.gestures.rows}


def test_the_number_of_people_is_remembered_and_each_is_tagged(played):
    assert usual_settings(Preferences(), "demo").people == 2
    played.until(lambda: len(played.live.stage.view.scene.tags) == 2)
    tags = played.live.stage.view.scene.tags
    assert tags[2][0] > tags[1][0] + 0.5


def test_the_counts_follow_a_rename_and_stay_with_their_profile(played):
    played.until(lambda: shown(played) == {"swipe_left": "2", "circle_clockwise": "0"})
    played.workspace.edit(lambda profile: profile.rename("swipe_left", "back"))
    played.until(lambda: shown(played) == {"back": "2", "circle_clockwise": "0"})
    played.workspace.undo()
    assert played.workspace.tally.today("swipe_left") == {1: 1, 2: 1}
    played.workspace.open_profile(create_profile("other", starter=True))
    assert played.workspace.tally.today("swipe_left") == {}


def test_neither_the_demo_nor_a_lesson_adds_to_the_counts(played, tmp_path):
    workspace = played.workspace
    workspace.sources.open("demo", speed=20)
    played.until(lambda: workspace.tally.today("swipe_left") == {1: 1})
    workspace.set_teaching(True)
    played.replay(tmp_path / "two.csv")
    assert workspace.tally.today("swipe_left") == {1: 1, 2: 1}


def test_the_badge_follows_the_state(app):
    workspace, badge = app.workspace, app.window.top_bar.armed_switch.feedback.badge
    badge.refresh()
    assert not badge.isVisible()
    workspace.preferences.set(BADGE, True)
    sensor = app.sensor()

    def says(words):
        app.until(lambda: badge.isVisible() and words in badge.label.text())

    says("Nobody in view")
    sensor.items.put(together(person(5))[0])
    says("Nothing is bound")
    workspace.edit_bindings(lambda file: file.add([Binding(Rules("swipe_left"), Control("arm"))]))
    says("Armed")
    app.play(sensor, together(person(5, Script(seed=7).stand(1).gesture("swipe_left"))))
    says("✓ swipe left")
    says("Armed")
    (body,) = workspace.view.step.frame.bodies
    app.play(sensor, [Frame(0, (replace(body, inferred=frozenset({Joint.HAND_RIGHT})),))])
    says("Right hand out of view")
    assert badge.windowFlags() & Qt.WindowType.WindowDoesNotAcceptFocus
    app.play(sensor, [Frame(0, (body,))])
    workspace.edit_bindings(lambda file: file.set_wake(Wake("swipe_left")))
    says("Asleep")
    sensor.items.put(Frame(99))
    says("Nobody in view")
    workspace.set_armed(False)
    says("Disarmed")
    workspace.close()
    assert not badge.isVisible()


@pytest.mark.parametrize(
    ("has_hand", "noticed", "words"),
    [(False, False, "Show a hand"), (True, False, "open hand"), (True, True, "Armed")],
)
def test_at_a_desk_the_badge_is_green_only_while_a_swipe_would_count(has_hand, noticed, words):
    (body,) = next(desk_take("open_palm").frames()).bodies
    if not has_hand:
        body = Body(np.full((25, 3), np.nan), fingers=np.full((2, 21, 3), np.nan))
    step = Step(Frame(0, (body,)), body, players=(Player(1, 0, body, noticed=noticed),))
    bindings = Bindings((Binding(Rules("swipe_left"), Control("arm")),))
    session = SimpleNamespace(
        control=SimpleNamespace(state=ArmState.ARMED, bindings=bindings),
        view=SimpleNamespace(someone_in_view=True, step=step),
    )
    text, role = badge_words(session, "")
    assert words in text and (role == "good") == noticed


def test_run_shows_the_badge_until_it_ends_and_passes_on_a_fault(qapp, kinegest, session, tmp_path):
    said, watch = [], QTimer(interval=20)
    watch.timeout.connect(
        lambda: said.extend(
            each.label.text()
            for each in qapp.topLevelWidgets()
            if isinstance(each, Badge) and each.isVisible()
        )
    )
    watch.start()
    run = "run", "--badge", "--source", f"replay:{session}", "--speed", 8, "--model"
    assert "swipe_left" in kinegest(*run, STARTER_MODEL).stdout
    watch.stop()
    assert said
    failed = kinegest(*run, tmp_path / "absent.kgm")
    assert failed.exit_code == 1 and "absent.kgm" in failed.stderr
