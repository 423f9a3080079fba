"""From an empty home to a key in a second application, with the movements of real people."""

from contextlib import closing
from itertools import cycle

import pytest

from control.actions.receivers import OtherApplication
from kinegest.storage.formats import read_take

MAX_CLICKS = 8
MAX_TRIES = 9


def standing(data):
    person = data / "people" / "utd" / "s1"
    return "kinect:v2", {
        name: [read_take(path) for path in sorted((person / name).iterdir())]
        for name in ("swipe_right", "swipe_left")
    }


def at_a_desk(data):
    """The clips pass through the webcam's tracker once, and are then played again and again."""
    pytest.importorskip("mediapipe", reason="the webcam's packages are not installed")
    from kinegest.sources.webcam.video import read_video

    clips = {
        "swipe_right": "jester-gif4-swipe_right.mp4",
        "swipe_left": "jester-gif3-swipe_left.mp4",
    }
    return "webcam:name=Desk", {
        name: [read_video(data / "desk-videos" / clip).take()] for name, clip in clips.items()
    }


@pytest.mark.parametrize("person", [standing, at_a_desk])
def test_a_newcomer_turns_a_real_slide(real_data, newcomer, person):
    spec, takes = person(real_data)
    tries = {name: cycle(each) for name, each in takes.items()}
    welcome, practise = newcomer.welcome, newcomer.welcome.practise
    newcomer.choose(spec, "slides")

    for name in ("swipe_right", "swipe_left"):
        practice = practise.practice
        assert practice.gesture.name == name
        for _ in range(MAX_TRIES):
            if practise.learn.isVisible():
                newcomer.click(practise.learn)
                newcomer.until(lambda: not newcomer.workspace.activities)
                newcomer.trained()
                practise.refresh()
            if not practice.is_done:
                newcomer.make(next(tries[name]))
        assert practice.is_done, practice.reason
        newcomer.wait_out_the_praise()

    assert welcome.step is welcome.trial
    newcomer.make(next(tries["swipe_right"]))
    assert welcome.trial.practice_screen.words()[0] == "Slide 2"
    newcomer.click(welcome.onward)

    with closing(OtherApplication()) as slides:
        newcomer.until(lambda: not newcomer.window.isActiveWindow())
        newcomer.until(lambda: not newcomer.workspace.switchboard.preparing)
        newcomer.sightings.clear()
        newcomer.make(next(tries["swipe_right"]))
        assert "swipe_right" in [each.label for each in newcomer.detections]
        newcomer.until(lambda: newcomer.workspace.control.recent)
        assert slides.presses() == ["Next"]  # X11's name for Page Down
    assert newcomer.n_clicks <= MAX_CLICKS
