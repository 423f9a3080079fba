"""What the Live page shows without its details, and the user's own picture."""

import numpy as np
import pytest
from PySide6.QtGui import QColor

from app.gui.conftest import Sensor
from kinegest.control.bindings.ready_sets import READY_SETS
from kinegest.session.reports import Level
from kinegest.skeleton import PALMS
from kinegest.sources.camera_view import CameraView
from kinegest.synthetic import Script
from kinegest_app.gui.widgets.canvas_2d import Canvas2D
from kinegest_app.state.scene import TakeScenes


class Camera(Sensor):
    """Its picture is red on the left and blue on the right."""

    n_pictures = 0

    def camera_view(self):
        self.n_pictures += 1
        pixels = np.zeros((48, 64, 3), np.uint8)
        pixels[:, :32, 0] = pixels[:, 32:, 2] = 255
        return CameraView(pixels, np.full((25, 2), np.nan), np.full((2, 21, 2), np.nan))


def test_it_shows_what_a_gesture_did_and_the_meters_are_one_press_away(drive, profile, session):
    app = drive(profile, details=False)
    live, stage = app.live, app.live.stage
    assert stage.legend.set_up.isVisible()
    binding = READY_SETS["Slides"][0].binding("swipe_left")
    app.workspace.edit_bindings(lambda file: file.add([binding]))
    app.workspace.rehearse("test", True)
    app.replay(session)
    assert app.detections[-1].label == "circle_clockwise"
    assert (app.headline, stage.caption.text()) == (
        "swipe left",
        "Press Page Down (not sent)",
    )
    assert len(stage.legend.entries) == 1 and not stage.legend.set_up.isVisible()
    tuning = live.gestures, live.timeline, live.events
    assert not any(each.isVisible() for each in tuning)
    stage.details.click()
    assert all(each.isVisible() for each in tuning)
    app.until(lambda: len(live.events.rows) >= 2)


def test_a_notice_moves_no_button(app):
    def places():
        app.qtbot.wait(20)
        buttons = [app.live.gestures.teach, *app.window.banners.shown[:1]]
        return [each.mapToGlobal(each.rect().center()) for each in buttons]

    (before,) = places()
    app.workspace.notify("The disk is full. " * 20, Level.ERROR)
    app.banner("The disk")
    with_one = places()
    app.workspace.notify("Saved.")
    app.banner("Saved")
    assert with_one[0] == before and places() == with_one


@pytest.mark.parametrize("size", [(900, 240), (400, 600)])
def test_raised_hands_are_not_cropped(qtbot, size):
    take = Script().stand(0.2).path([(0, 0.5, -0.1), (0, 0.8, -0.1)], hand="both").take()
    scenes, canvas = TakeScenes(take), Canvas2D()
    canvas.resize(*size)
    hands = np.array([scenes.at(index).person[PALMS] for index in range(len(take))])
    assert canvas._project(hands + np.array([0, 0.25, 0]))[0][..., 1].min() > 0


def test_a_cameras_picture_is_shown_until_it_is_switched_off(app):
    camera, stage = Camera(), app.live.stage
    assert not stage.picture.isVisible()
    app.workspace.sources.use(camera, "webcam")
    view = stage.view.camera
    app.until(lambda: view.picture is not None)
    image, middle = view.grab().toImage(), view.rect().center()
    seen = [image.pixelColor(middle.x() + offset, middle.y()) for offset in (-40, 40)]
    assert seen == [QColor("red"), QColor("blue")]

    stage.picture.click()
    n_pictures = camera.n_pictures
    app.qtbot.wait(100)
    assert stage.view.canvas.isVisible() and view.picture is None
    assert camera.n_pictures == n_pictures
