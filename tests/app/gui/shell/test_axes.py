"""One press mends a source whose axes are wrong, and is remembered."""

import numpy as np

from kinegest.skeleton import Body, Frame, Take
from kinegest.sources import opening
from kinegest.storage.formats import read_take, write_take
from kinegest_app.state.sources import usual_orientation
from storage.samples import person, same_points

STANDING = person().points
ON_ITS_SIDE = STANDING[:, [1, 0, 2]] * (-1, 1, 1)


def press_mend(app, words):
    caption, mend = app.banner(words).notice.action
    assert caption == "Mend the axes"
    turned = app.workspace.source
    mend()
    return turned


def test_a_live_sensor_on_its_side(drive, monkeypatch):
    app = drive()
    sensor = app.sensor()

    def open_again():
        again = type(sensor)()
        again.items.put(Frame(0.0, (Body(ON_ITS_SIDE),)))
        return again

    monkeypatch.setattr("kinegest.sources.replay.Feed", open_again, raising=False)
    monkeypatch.setitem(opening.SOURCES, "kinect", opening.SourceKind("replay:Feed", "Kinect"))
    for index in range(90):
        sensor.items.put(Frame(index / 30, (Body(ON_ITS_SIDE),)))
    app.banner("on its side")
    menu = app.window.top_bar.source_menu.button
    app.pick(menu, "Mend the axes")
    app.until(lambda: app.workspace.source is not sensor and app.workspace.view.step)
    app.until(lambda: np.array_equal(app.workspace.view.step.frame.bodies[0].points, STANDING))
    assert usual_orientation(app.workspace.preferences, "kinect")["axes"] == "down-right-away"
    assert app.workspace.sources.mend is None
    app.pick(menu, "Turned: down-right-away")
    assert not usual_orientation(app.workspace.preferences, "kinect")["axes"]


def test_a_recording_whose_x_is_reversed(drive, tmp_path):
    take = Take([STANDING] * 10)
    write_take(path := tmp_path / "reversed.csv", Take(take.points * (-1, 1, 1)))
    app = drive()
    app.replay(path)
    turned = press_mend(app, "wrong way round")
    app.until(lambda: app.workspace.source is not turned)
    assert same_points(app.workspace.source.recording, take)


def test_a_file_that_is_not_the_source_is_mended_for_next_time(drive, tmp_path):
    write_take(path := tmp_path / "side.csv", Take([ON_ITS_SIDE] * 10))
    app = drive()
    app.sensor()
    read_take(path)
    press_mend(app, "on its side")
    assert not app.workspace.settings.orientation["axes"]
    orientation = usual_orientation(app.workspace.preferences, f"replay:{path}")
    assert same_points(read_take(path, **orientation), Take([STANDING] * 10))
