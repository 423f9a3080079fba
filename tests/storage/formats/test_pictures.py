"""Places in a picture, as pose trackers write them, come back as the body that was filmed."""

import re

import numpy as np
import pytest

from kinegest import STARTER_MODEL, load_model
from kinegest.errors import FileError
from kinegest.rig import Finger
from kinegest.skeleton import Joint, Take
from kinegest.storage.formats import read_take, take_from_csv, take_to_csv, write_take
from kinegest.storage.formats.point_names import FLAT_ORDERS
from kinegest.synthetic import Script

FILMED = Script(seed=3).stand(1).gesture("swipe_left").stand(1).take()
NAMES = [name for name in FLAT_ORDERS[17][1] if name]
WRIST, SHOULDERS = Joint.WRIST_RIGHT, [Joint.SHOULDER_LEFT, Joint.SHOULDER_RIGHT]


def filmed(points, aspect=16 / 9, depth=3):
    """As MediaPipe gives them, in a picture that is 2.5 m high at the hips."""
    hips = points[:, [Joint.HIP_LEFT, Joint.HIP_RIGHT]].mean(axis=1, keepdims=True)
    places = (points - np.nanmedian(hips, axis=0)) / 2.5
    places[..., :2] /= 1 + places[..., 2:]
    places[..., 2] = depth * (points - hips)[..., 2] / 2.5
    return places * (-1 / aspect, -1, 1 / aspect) + (0.5, 0.5, 0)


SHARES = filmed(FILMED.points)
PIXELS = SHARES * (1280, 720, 1280)


def table(titles, rows):
    return "".join(f"{','.join(map(str, row))}\n" for row in [titles, *rows])


def wide(places, parts="xyz", title="{name}_{part}", names=NAMES, times=FILMED.times):
    """A column for each part of each point. A part that is no axis is a score of 0.9."""
    cells = [
        places[:, Joint[name.upper() or "HEAD"], "xyz".index(part)]
        if part in "xyz"
        else np.full(len(places), 0.9)
        for name in names
        for part in parts
    ]
    titles = [title.format(name=name, n=n, part=p) for n, name in enumerate(names) for p in parts]
    return table(["time", *titles], np.column_stack([times, *cells]).round(5))


def numbered(count):
    return wide(PIXELS, "xyc", "kp{n}_{part}", FLAT_ORDERS[count][1])


def a_row_a_point(titles, cells):
    rows = (
        [time, n, *cells(frame, Joint[name.upper() or "HEAD"])]
        for frame, time in enumerate(FILMED.times)
        for n, name in enumerate(FLAT_ORDERS[33 if "World_X" in titles else 17][1])
    )
    return table(["Time", "ID", *titles], rows)


def in_two_rows(text):
    titles, rows = text.split("\n", 1)
    upper, lower = zip(*(title.rpartition("_")[::2] for title in titles.split(",")), strict=True)
    return table([name * (p == "x") for name, p in zip(upper, lower, strict=True)], [lower]) + rows


FILES = {
    "MediaPipe, wide": wide(SHARES),
    "MediaPipe, 4:3": wide(filmed(FILMED.points, 4 / 3)),
    "MediaPipe, on a phone": wide(filmed(FILMED.points, 9 / 16)),
    "MediaPipe, with no hips": wide(SHARES, names=NAMES[:7]),
    "MediaPipe, in pixels": wide(PIXELS),
    "pixels, with z as it came": wide(SHARES * (1280, 720, 1)),
    "a depth of zero": wide(PIXELS * (1, 1, 0)),
    "YOLO": wide(PIXELS, ["x", "y", "conf"]),
    "YOLO, as shares": wide(SHARES, "xy"),
    "MoveNet": wide(filmed(FILMED.points, 1), ["y", "x", "score"]),
    "pixels in the titles": wide(PIXELS, "xy", "{name}_{part} (px)"),
    "two header rows": in_two_rows(wide(PIXELS, ["x", "y", "likelihood"])),
    **{f"{count} numbered points": numbered(count) for count in (17, 18, 25, 26, 33)},
    "a row a point": a_row_a_point(["x", "y", "score"], lambda *at: [*PIXELS[at][:2], 0.9]),
    "pixels beside metres": a_row_a_point(
        ["Pixel_X", "Pixel_Y", "World_X", "World_Y", "World_Z"],
        lambda *at: [1, 1, *(FILMED.points[at] * (-1, -1, 1))],
    ),
}


def from_the_chest(take):
    return take.points[:, WRIST] - take.points[:, SHOULDERS].mean(axis=1)


def assert_as_filmed(path):
    errors = np.abs(from_the_chest(read_take(path, upside_down=True)) - from_the_chest(FILMED))
    assert (errors.mean(axis=0) < (0.05, 0.05, 0.12)).all()


@pytest.mark.parametrize("layout", FILES)
def test_the_wrist_moves_as_it_did_in_the_room(saved, layout):
    assert_as_filmed(saved(FILES[layout]))


@pytest.mark.parametrize("count", [17, 18, 25])
def test_the_line_advised_for_points_with_no_header_works(saved, count):
    rows = numbered(count).split("\n", 1)[1]
    with pytest.raises(FileError, match=FLAT_ORDERS[count][0]) as refusal:
        read_take(saved(rows))
    assert_as_filmed(saved(f"{re.search('# .*', str(refusal.value))[0]}\n{rows}"))


def test_a_picture_gets_the_advice_to_turn_it(saved, caplog):
    read_take(saved(FILES["YOLO"]))
    assert "give --upside-down" in caplog.text


def test_a_point_with_a_low_score_is_untracked(saved):
    take = read_take(saved(FILES["YOLO"].replace(",0.9,", ",0.05,", 1)))
    assert take.tracked[:2, Joint.HEAD].tolist() == [False, True]


def test_a_lone_point_with_no_depth_has_no_scale(saved):
    with pytest.raises(FileError, match="both shoulders or a whole hand"):
        read_take(saved("time,x,y\n0,640,360\n0.03,650,360\n"))


@pytest.mark.parametrize("axes", ["xy", "xyz"])
def test_a_hand_alone_is_scaled_by_its_palm(saved, caplog, axes):
    hand = np.tile([0.0, -0.05, 0], (len(Finger), 1))
    hand[[Finger.WRIST, Finger.MIDDLE_MCP], 1] = 0, -0.093
    hand[[Finger.INDEX_MCP, Finger.PINKY_MCP], 0] = -0.03, 0.035
    moved = np.array([hand, hand + np.array([0.2, 0, 0])]) * (9 / 16, 1, 1) / 0.5 + (0.4, 0.6, 0)
    titles = [f"{axis}{point}" for point in range(len(Finger)) for axis in axes]
    wrists = read_take(saved(table(titles, moved[..., : len(axes)].reshape(2, -1)))).points[
        :, WRIST
    ]
    assert wrists[1] - wrists[0] == pytest.approx([0.2, 0, 0])
    assert "Give --upside-down" in caplog.text


def test_a_stored_take_is_never_taken_for_a_picture(tmp_path):
    take = Take(SHARES)
    np.testing.assert_array_equal(take_from_csv(take_to_csv(take), "take").points, SHARES)
    write_take(tmp_path / "take.csv", take)
    np.testing.assert_array_equal(read_take(tmp_path / "take.csv").points, SHARES)


@pytest.mark.parametrize("parts", ["xyz", "xy"])
def test_real_commands_fire_from_a_picture(saved, real_data, parts):
    model, found = load_model(STARTER_MODEL), []
    paths = real_data.glob("people/utd/*/*/1.csv.gz")
    for path in sorted(path for path in paths if path.parent.name.startswith(("swipe", "circle"))):
        take = read_take(path)
        rows = np.r_[[0] * 20, : len(take), [-1] * 20]
        times = np.arange(len(rows)) * np.median(np.diff(take.times))
        text = wide(filmed(take.points[rows]), parts, times=times).replace("nan", "")
        fired = [each.label for each in model.spot(read_take(saved(text), upside_down=True))]
        found.append(fired == [path.parent.name])
    assert len(found) == 16 and sum(found) >= 12
