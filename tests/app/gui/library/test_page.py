import pytest
from PySide6.QtWidgets import QAbstractButton

from app.gui.conftest import Driver
from kinegest.gesture import SIGN_NAMES, GestureSettings
from kinegest.profile import Profile
from kinegest.profile.catalogue import add_starter_gestures
from kinegest.synthetic import gesture_take, pose_take, still_take
from kinegest_app.gui.library import take_panel
from kinegest_app.gui.workspace import Workspace


@pytest.fixture
def page(studio):
    studio.workspace.show_page("library")
    return studio.library


def saved(studio):
    return Profile(studio.profile.folder)


def captions(pictures):
    return [pictures.item(row).text() for row in range(pictures.count())]


def test_an_empty_library_offers_the_starter_gestures(open_studio):
    studio = open_studio()
    studio.workspace.show_page("library")
    assert studio.library.empty.isVisible()
    studio.click(studio.library.starter)
    assert studio.library.gestures.count() == 16 and not studio.library.empty.isVisible()
    assert not studio.library.signs.isVisible()


def test_one_press_adds_the_ready_hand_signs_and_nothing_else(studio, page):
    before = [each.name for each in studio.profile.gestures]
    studio.click(page.signs)
    assert [each.name for each in saved(studio).gestures] == [*before, *SIGN_NAMES]
    assert not page.signs.isVisible()


def test_the_selected_take_is_the_one_trimmed_and_deleted(studio, page):
    lengths = [len(take) for take in studio.profile.gesture("push").takes]
    page.gestures.setCurrentRow(1)
    page.takes.takes.setCurrentRow(2)
    page.takes.first.setValue(4)
    studio.click(page.takes.trim)
    assert [len(take) for take in saved(studio).gesture("push").takes] == [
        *lengths[:2],
        lengths[2] - 4,
    ]
    studio.click(page.takes.delete_take)
    assert [len(take) for take in saved(studio).gesture("push").takes] == lengths[:2]
    studio.click(page.undo)
    studio.click(page.undo)
    assert [len(take) for take in saved(studio).gesture("push").takes] == lengths
    assert page.takes.takes.count() == 3 and not page.undo.isEnabled()
    studio.click(page.redo)
    studio.click(page.redo)
    assert page.takes.takes.count() == 2 and not page.redo.isEnabled()


def test_a_ready_gesture_plays_an_example_and_takes_a_take(studio, page):
    studio.workspace.edit(add_starter_gestures)
    assert captions(page.gestures)[2] == "circle clockwise\nReady"
    assert page.takes.about_ready.isVisible() and not page.takes.trim.isVisible()
    assert page.takes.view.scene.person is not None and not page.gestures.item(2).icon().isNull()
    studio.teach("circle_clockwise", [gesture_take("circle_clockwise", seed=9)])
    assert studio.coach.clashes == []
    studio.workspace.show_page("library")
    assert captions(page.gestures)[2] == "circle clockwise\nReady, and 1 take"
    studio.click(page.takes.delete_take)
    assert captions(page.gestures)[2] == "circle clockwise\nReady"


def test_limbs_and_a_least_size_are_saved_and_reach_recognition(studio, page):
    for limb in ("Head", "Right arm", "Head"):
        Driver.pick(page.settings.limbs.button, limb)
    page.settings.least_size.setValue(85)
    expected = GestureSettings(limbs=("right_arm",), least_size=0.85)
    assert saved(studio).gesture("swipe_left").settings == expected
    studio.trained()
    for size in (0.7, 1.05):
        studio.perform(gesture_take("swipe_left", size=size, seed=8))
    assert studio.fired == ["swipe_left"]


def test_the_classifier_is_chosen_here_and_one_that_cannot_work_live_says_so(studio, page):
    box = page.recognition.classifier
    studio.workspace.edit(lambda profile: profile.set_classifier("knn"))
    assert "knn cannot work live" in page.recognition.note.text()
    for name in ("svm", "cnc"):
        box.textActivated.emit(name)
        studio.trained()
        assert studio.workspace.model.live_classifier == box.currentText() == name
    assert not page.recognition.note.isVisible()


def test_trimming_away_the_movement_is_refused(studio, page):
    page.takes.last.setValue(2)
    studio.click(page.takes.trim)
    assert studio.notice("nothing moves") and studio.profile.undo_description is None


def test_a_deleted_gesture_comes_back_from_the_notice(studio, page):
    studio.click(page.takes.delete_gesture)
    assert captions(page.gestures) == ["push\n3 takes"]
    studio.notice("Deleted “swipe left”").action[1]()
    assert page.takes.title.text() == "swipe left" and "swipe_left" in saved(studio)


def test_a_renamed_gesture_stays_selected_and_bound(studio, page, monkeypatch):
    bindings = studio.profile.bindings_path
    bindings.write_text('[[binding]]\ngesture = "push"\nkeys = "right"\n', encoding="utf-8")
    monkeypatch.setattr(take_panel, "ask_name", lambda *_: "<b>推")
    page.gestures.setCurrentRow(1)
    studio.click(page.takes.rename)
    assert page.takes.title.text() == "<b>推" and "<b>推" in bindings.read_text(encoding="utf-8")


def test_settings_are_saved_and_reach_recognition(studio, page):
    studio.click(page.settings.either_hand)
    studio.click(page.settings.start_anywhere)
    studio.click(page.settings.start_anywhere)
    page.settings.sensitivity.slider.setValue(24)
    page.recognition.sensitivity.slider.setValue(22)
    page.gestures.setCurrentRow(1)
    assert not page.settings.either_hand.isChecked()
    studio.click(page.settings.on)
    expected = GestureSettings(either_hand=True, sensitivity=1.2)
    assert saved(studio).gesture("swipe_left").settings == expected
    assert saved(studio).sensitivity == 1.1 and "Switched off" in captions(page.gestures)[1]
    studio.trained()
    studio.perform(gesture_take("swipe_left", hand="left", seed=8))
    studio.perform(gesture_take("push", seed=8))
    assert studio.fired == ["swipe_left"]


def test_a_pose_has_a_dwell_time_and_no_starting_point(studio, page):
    pose = GestureSettings(pose=True)
    studio.workspace.edit(lambda profile: profile.add_takes("up", [pose_take("hands_up")], pose))
    assert page.settings.dwell.isVisible() and not page.settings.start_anywhere.isVisible()
    page.settings.dwell.setValue(2.5)
    assert saved(studio).gesture("up").settings.dwell_s == 2.5


def test_ordinary_movement_can_be_seen_and_deleted(studio, page):
    studio.workspace.edit(lambda profile: profile.add_negative(still_take(1)))
    page.gestures.setCurrentRow(2)
    assert not page.takes.delete_gesture.isVisible()
    studio.click(page.takes.delete_take)
    assert saved(studio).negatives == () and page.takes.title.text() == "push"


def test_a_gesture_whose_takes_are_all_damaged_can_still_be_managed(studio, open_studio):
    studio.window.close()
    for path in (studio.profile.folder / "takes").iterdir():
        path.write_bytes(b"")
    reopened = open_studio()
    reopened.workspace.show_page("library")
    assert "damaged" in captions(reopened.library.gestures)[0]
    reopened.click(reopened.library.takes.delete_gesture)
    assert "swipe_left" not in reopened.profile


@pytest.mark.parametrize("fixed_model", [False, True])
def test_a_window_that_cannot_save_only_shows(studio, open_studio, fixed_model):
    model = studio.workspace.model
    second = open_studio(Workspace(model=model) if fixed_model else Workspace(saved(studio)))
    second.workspace.show_page("library")
    assert second.library.gestures.count() == 2
    controls = second.library.findChildren(QAbstractButton)
    assert [each.text() for each in controls if each.isVisible() and each.isEnabled()] == []
